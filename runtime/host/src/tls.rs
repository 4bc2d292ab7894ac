//! What `fetch` and `node:tls` share: the cryptography, and the authorities that are trusted.

use std::sync::{Arc, LazyLock};

use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ConfigBuilder, RootCertStore, WantsVerifier};

use crate::console::{Level, print_line};

#[expect(deprecated, reason = "the alternative needs cmake to build")]
pub fn provider() -> Arc<CryptoProvider> {
    static PROVIDER: LazyLock<Arc<CryptoProvider>> =
        LazyLock::new(|| rustls::crypto::ring::default_provider().into());
    PROVIDER.clone()
}

/// Mozilla's authorities, and those in the file that `NODE_EXTRA_CA_CERTS` names.
pub fn roots() -> Arc<RootCertStore> {
    static ROOTS: LazyLock<Arc<RootCertStore>> = LazyLock::new(|| {
        let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.into() };
        if let Some(file) = std::env::var_os("NODE_EXTRA_CA_CERTS").filter(|file| !file.is_empty()) {
            match CertificateDer::pem_file_iter(&file) {
                Ok(extra) => drop(roots.add_parsable_certificates(extra.flatten())),
                Err(error) => {
                    let warning =
                        format!("warning: cannot read NODE_EXTRA_CA_CERTS={}: {error}", file.display());
                    print_line(Level::Warn, &warning);
                }
            }
        }
        roots.into()
    });
    ROOTS.clone()
}

pub fn client_builder() -> ConfigBuilder<ClientConfig, WantsVerifier> {
    let builder = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
    builder.expect("the provider supports the default versions")
}

/// Verifies servers against [`roots`].
pub fn client_config() -> ClientConfig {
    client_builder().with_root_certificates(roots()).with_no_client_auth()
}
