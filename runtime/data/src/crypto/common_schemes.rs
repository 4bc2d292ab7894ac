//! The signatures that tokens mostly use, by ring, whose assembly is several times faster.
//!
//! ring hashes the message itself. Each function gives `None`, before any work, for a scheme that ring lacks.

use ring::rand::SystemRandom;
use ring::signature::*;

use super::keys::{KeyPair, Scheme};
use super::{Failure, Outcome};

// The numbers of these hashes in `internal/crypto/common`.
const SHA_256: usize = 1;
const SHA_384: usize = 2;
const SHA_512: usize = 3;

fn refused<E>(_: E) -> Failure {
    Failure::new("The key cannot sign")
}

fn ecdsa(scheme: &Scheme) -> Option<(&'static EcdsaSigningAlgorithm, &'static EcdsaVerificationAlgorithm)> {
    match (scheme.digest, &*scheme.form) {
        (SHA_256, "der") => Some((&ECDSA_P256_SHA256_ASN1_SIGNING, &ECDSA_P256_SHA256_ASN1)),
        (SHA_256, _) => Some((&ECDSA_P256_SHA256_FIXED_SIGNING, &ECDSA_P256_SHA256_FIXED)),
        _ => None,
    }
}

fn rsa(scheme: &Scheme) -> Option<(&'static dyn RsaEncoding, &'static RsaParameters)> {
    Some(match (&*scheme.form, scheme.digest, scheme.salt_length) {
        ("pkcs1", SHA_256, _) => (&RSA_PKCS1_SHA256, &RSA_PKCS1_2048_8192_SHA256),
        ("pkcs1", SHA_384, _) => (&RSA_PKCS1_SHA384, &RSA_PKCS1_2048_8192_SHA384),
        ("pkcs1", SHA_512, _) => (&RSA_PKCS1_SHA512, &RSA_PKCS1_2048_8192_SHA512),
        ("pss", SHA_256, Some(32)) => (&RSA_PSS_SHA256, &RSA_PSS_2048_8192_SHA256),
        ("pss", SHA_384, Some(48)) => (&RSA_PSS_SHA384, &RSA_PSS_2048_8192_SHA384),
        ("pss", SHA_512, Some(64)) => (&RSA_PSS_SHA512, &RSA_PSS_2048_8192_SHA512),
        _ => return None,
    })
}

pub fn sign(key: &dyn KeyPair, scheme: &Scheme, message: &[u8]) -> Option<Outcome> {
    let random = SystemRandom::new();
    match key.kind() {
        "P-256" => {
            let (algorithm, [point, scalar]) =
                (ecdsa(scheme)?.0, <[_; 2]>::try_from(key.parts().ok()?).ok()?);
            let pair =
                EcdsaKeyPair::from_private_key_and_public_key(algorithm, &scalar, &point, &random).ok()?;
            Some(pair.sign(&random, message).map(|signature| signature.as_ref().into()).map_err(refused))
        }
        "rsa" => {
            // ring takes only keys of the usual sizes and exponents.
            let (padding, pair) = (rsa(scheme)?.0, RsaKeyPair::from_der(&key.to_der("pkcs1").ok()?).ok()?);
            let mut signature = vec![0; pair.public().modulus_len()];
            Some(pair.sign(padding, &random, message, &mut signature).map(|()| signature).map_err(refused))
        }
        _ => None,
    }
}

pub fn verify(key: &dyn KeyPair, scheme: &Scheme, message: &[u8], signature: &[u8]) -> Option<bool> {
    let (algorithm, public): (&dyn VerificationAlgorithm, _) = match key.kind() {
        "P-256" => (ecdsa(scheme)?.1, key.parts().ok()?.swap_remove(0)),
        // A signature is as long as its key's modulus.
        "rsa" if signature.len() >= 2048 / 8 => (rsa(scheme)?.1, key.to_der("pkcs1-public").ok()?),
        _ => return None,
    };
    Some(UnparsedPublicKey::new(algorithm, public).verify(message, signature).is_ok())
}
