//! Puts TLS over the stream of a handle.

use std::fmt::Display;
use std::io;
use std::os::fd::BorrowedFd;
use std::sync::{Arc, OnceLock};

use gbc_builtins::support::to_text;
use gbc_core::*;
use gbc_host::bytes::bytes_or_utf8;
use gbc_host::errors::SystemError;
use gbc_host::tls::{provider, roots};
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::{ParsedCertificate, WebPkiClientVerifier};
use rustls::version::{TLS12, TLS13};
use rustls::{
    CertificateError, ClientConfig, CommonState, DigitallySignedStruct, RootCertStore, ServerConfig,
    SignatureScheme, SupportedProtocolVersion,
};
use tokio_rustls::{TlsAcceptor, TlsConnector, TlsStream};

use crate::convert::{During, Failure, Octets, Outcome, Output, field, list, optional};
use crate::handle::{Handle, Opened, Stream, Transport};

impl Transport for TlsStream<Stream> {
    fn socket(&self) -> Option<BorrowedFd<'_>> {
        self.get_ref().0.socket()
    }
}

/// What clients and servers both take. Certificates and keys are PEM.
struct Options {
    authorities: Vec<Vec<u8>>,
    chain: Vec<Vec<u8>>,
    key: Option<Vec<u8>>,
    protocols: Vec<Vec<u8>>,
    versions: Vec<&'static SupportedProtocolVersion>,
    rejects_unauthorized: bool,
}

fn invalid(problem: impl Display) -> Failure {
    Failure::Coded("ERR_TLS_INVALID_CONTEXT", format!("The TLS options cannot be used: {problem}"))
}

fn certificates(texts: &[Vec<u8>]) -> Outcome<Vec<CertificateDer<'static>>> {
    texts
        .iter()
        .flat_map(|text| CertificateDer::pem_slice_iter(text))
        .collect::<Result<_, _>>()
        .map_err(invalid)
}

impl Options {
    fn parse(vm: &Vm, options: Value) -> Completion<Self> {
        let get = |name| field(vm, options, name);
        let versions = list(vm, get("versions")?, to_text)?;
        Ok(Self {
            authorities: list(vm, get("ca")?, bytes_or_utf8)?,
            chain: list(vm, get("cert")?, bytes_or_utf8)?,
            key: optional(vm, get("key")?, bytes_or_utf8)?,
            protocols: list(vm, get("protocols")?, bytes_or_utf8)?,
            versions: versions.iter().map(|name| if name == "TLSv1.3" { &TLS13 } else { &TLS12 }).collect(),
            rejects_unauthorized: get("rejectUnauthorized")?.to_boolean(),
        })
    }

    fn roots(&self) -> Outcome<Arc<RootCertStore>> {
        if self.authorities.is_empty() {
            return Ok(roots());
        }
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(certificates(&self.authorities)?);
        Ok(store.into())
    }

    fn key(&self) -> Outcome<Option<PrivateKeyDer<'static>>> {
        self.key.as_deref().map(PrivateKeyDer::from_pem_slice).transpose().map_err(invalid)
    }
}

#[derive(Debug)]
struct Verifier {
    standard: Arc<WebPkiServerVerifier>,
    authorities: Vec<CertificateDer<'static>>,
    rejects_unauthorized: bool,
    /// False if the program has its own `checkServerIdentity`.
    checks_name: bool,
    /// Why a server that was let through is not authorized.
    fault: OnceLock<rustls::Error>,
}

/// A certificate that is its own authority. The standard verifier has checked its dates, but goes no further.
fn is_self_signed(error: &CertificateError) -> bool {
    matches!(error, CertificateError::Other(other) if other.to_string().contains("CaUsedAsEndEntity"))
}

fn is_wrong_name(error: &CertificateError) -> bool {
    matches!(error, CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. })
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        use rustls::Error::InvalidCertificate;
        let verdict = match self.standard.verify_server_cert(leaf, intermediates, name, ocsp, now) {
            Err(InvalidCertificate(error)) if is_self_signed(&error) && self.authorities.contains(leaf) => {
                rustls::client::verify_server_name(&ParsedCertificate::try_from(leaf)?, name)
            }
            verdict => verdict.map(drop),
        };
        match verdict {
            Err(InvalidCertificate(error)) if is_wrong_name(&error) && !self.checks_name => {}
            Err(error) if !self.rejects_unauthorized => drop(self.fault.set(error)),
            verdict => verdict?,
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.standard.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.standard.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.standard.supported_verify_schemes()
    }
}

/// `(certificate, name)`
pub fn is_certificate_for(vm: &Vm, _: Value, args: Args) -> Completion {
    let (leaf, name) = (CertificateDer::from(bytes_or_utf8(vm, args.get(0))?), to_text(vm, args.get(1))?);
    let parsed = ParsedCertificate::try_from(&leaf).ok().zip(ServerName::try_from(name).ok());
    Ok(parsed.is_some_and(|(leaf, name)| rustls::client::verify_server_name(&leaf, &name).is_ok()).into())
}

/// The code that Node.js gives for the same fault.
fn code_of(error: &rustls::Error) -> &'static str {
    use CertificateError::*;
    match error {
        rustls::Error::InvalidCertificate(error) => match error {
            Expired | ExpiredContext { .. } => "CERT_HAS_EXPIRED",
            NotValidYet | NotValidYetContext { .. } => "CERT_NOT_YET_VALID",
            _ if is_wrong_name(error) => "ERR_TLS_CERT_ALTNAME_INVALID",
            _ if is_self_signed(error) => "DEPTH_ZERO_SELF_SIGNED_CERT",
            _ => "UNABLE_TO_VERIFY_LEAF_SIGNATURE",
        },
        _ => "EPROTO",
    }
}

fn handshake_failure(error: io::Error) -> Failure {
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(inner) => Failure::Coded(code_of(inner), error.to_string()),
        None => SystemError::new(error, "read").into(),
    }
}

/// Gives the stream back to its handle, and tells the version, cipher, protocol and the peer's certificate.
fn establish(handle: &Handle, stream: TlsStream<Stream>) -> impl Output + use<> {
    let state: &CommonState = stream.get_ref().1;
    let facts = (
        state.protocol_version().and_then(|version| version.as_str()),
        state.negotiated_cipher_suite().and_then(|suite| suite.suite().as_str()),
        state.alpn_protocol().map(|name| String::from_utf8_lossy(name).into_owned()),
        state.peer_certificates().and_then(<[_]>::first).map(|leaf| Octets(leaf.to_vec())),
    );
    handle.put::<Stream>(Box::new(stream));
    facts
}

fn client_config(options: Options, checks_name: bool) -> Outcome<(ClientConfig, Arc<Verifier>)> {
    let verifier = Arc::new(Verifier {
        standard: WebPkiServerVerifier::builder_with_provider(options.roots()?, provider())
            .build()
            .map_err(invalid)?,
        authorities: certificates(&options.authorities)?,
        rejects_unauthorized: options.rejects_unauthorized,
        checks_name,
        fault: OnceLock::new(),
    });
    let builder = ClientConfig::builder_with_provider(provider()).with_protocol_versions(&options.versions);
    let builder = builder.map_err(invalid)?.dangerous().with_custom_certificate_verifier(verifier.clone());
    let mut config = match options.key()? {
        Some(key) => builder.with_client_auth_cert(certificates(&options.chain)?, key).map_err(invalid)?,
        None => builder.with_no_client_auth(),
    };
    config.alpn_protocols = options.protocols;
    Ok((config, verifier))
}

/// `(handle, options, callback)`. The callback gets the facts, and why the server is not authorized.
pub fn secure_client(vm: &Vm, _: Value, args: Args) -> Completion {
    let (handle, options) = (Handle::of(vm, args)?, Options::parse(vm, args.get(1))?);
    let name = to_text(vm, field(vm, args.get(1), "servername")?)?;
    let (checks_name, stream) = (field(vm, args.get(1), "checksName")?.to_boolean(), handle.take::<Stream>());
    handle.output.clone().start(vm, args.get(2), async move {
        let (config, verifier) = client_config(options, checks_name)?;
        let name = ServerName::try_from(name).map_err(invalid)?;
        let stream = TlsConnector::from(Arc::new(config)).connect(name, stream.during("connect")?).await;
        Outcome::Ok((
            establish(&handle, stream.map_err(handshake_failure)?.into()),
            verifier.fault.get().map(code_of),
        ))
    })
}

fn server_config(options: Options, requests_certificate: bool) -> Outcome<Arc<ServerConfig>> {
    let clients = if requests_certificate {
        let builder = WebPkiClientVerifier::builder_with_provider(options.roots()?, provider());
        if options.rejects_unauthorized { builder } else { builder.allow_unauthenticated() }
            .build()
            .map_err(invalid)?
    } else {
        WebPkiClientVerifier::no_client_auth()
    };
    let key = options.key()?.ok_or_else(|| invalid("a server needs `key` and `cert`"))?;
    let builder = ServerConfig::builder_with_provider(provider()).with_protocol_versions(&options.versions);
    let builder = builder.map_err(invalid)?.with_client_cert_verifier(clients);
    let mut config = builder.with_single_cert(certificates(&options.chain)?, key).map_err(invalid)?;
    config.alpn_protocols = options.protocols;
    Ok(config.into())
}

pub fn server_context(vm: &Vm, _: Value, args: Args) -> Completion {
    let requests_certificate = field(vm, args.get(0), "requestCert")?.to_boolean();
    server_config(Options::parse(vm, args.get(0))?, requests_certificate).map(Opened).into_value(vm)
}

/// `(handle, context, callback)`. The callback gets the facts, and the name that the client asked for.
pub fn secure_server(vm: &Vm, _: Value, args: Args) -> Completion {
    let handle = Handle::of(vm, args)?;
    let context = args.get(1).data::<Handle>().ok_or_else(|| vm.not_a("TLS context", args.get(1)))?;
    let (config, stream) =
        (context.with(|config: &mut Arc<ServerConfig>| config.clone()), handle.take::<Stream>());
    handle.output.clone().start(vm, args.get(2), async move {
        let stream = TlsAcceptor::from(config.during("accept")?).accept(stream.during("accept")?).await;
        let stream = stream.map_err(handshake_failure)?;
        let name = stream.get_ref().1.server_name().map(String::from);
        Outcome::Ok((establish(&handle, stream.into()), name))
    })
}
