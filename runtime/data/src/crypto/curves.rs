//! Keys on elliptic curves: ECDSA and ECDH on the NIST curves, Ed25519 and X25519.

use std::sync::Arc;

use ed25519_dalek::{Signer, SigningKey, Verifier, VerifyingKey};

use super::keys::{Family, KeyPair, Scheme, Shared, private, unsupported};
use super::{Failure, Outcome};

fn mismatch() -> Failure {
    Failure::new("The public key does not belong to the private key")
}

macro_rules! nist_curve {
    ($module:ident, $curve:ident, $name:literal) => {
        pub mod $module {
            use $curve::ecdsa::signature::hazmat::{PrehashSigner, PrehashVerifier};
            use $curve::ecdsa::{Signature, SigningKey, VerifyingKey};
            use $curve::elliptic_curve::Generate;
            use $curve::elliptic_curve::sec1::ToSec1Point;
            use $curve::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey};
            use $curve::{FieldBytes, PublicKey, SecretKey};

            use super::*;

            pub static FAMILY: Family = Family {
                kind: $name,
                generate: |_, _| Ok(of_secret(SecretKey::try_generate()?)),
                from_der,
                from_parts,
            };

            struct Pair {
                public: PublicKey,
                secret: Option<SigningKey>,
            }

            fn of_public(public: PublicKey) -> Shared {
                Arc::new(Pair { public, secret: None })
            }

            fn of_secret(secret: SecretKey) -> Shared {
                let secret = SigningKey::from(secret);
                Arc::new(Pair { public: secret.verifying_key().into(), secret: Some(secret) })
            }

            fn from_der(format: &str, der: &[u8]) -> Outcome<Shared> {
                match format {
                    "spki" => Ok(of_public(PublicKey::from_public_key_der(der)?)),
                    "pkcs8" => Ok(of_secret(SecretKey::from_pkcs8_der(der)?)),
                    "sec1" => Ok(of_secret(SecretKey::from_sec1_der(der)?)),
                    _ => unsupported(),
                }
            }

            /// The point may be empty when there is a scalar.
            fn from_parts(parts: &[Vec<u8>]) -> Outcome<Shared> {
                match parts {
                    [point] => Ok(of_public(PublicKey::from_sec1_bytes(point)?)),
                    [point, scalar] => {
                        let pair = of_secret(SecretKey::from_slice(scalar)?);
                        if point.is_empty() || pair.parts()?[0] == *point {
                            Ok(pair)
                        } else {
                            Err(mismatch())
                        }
                    }
                    _ => unsupported(),
                }
            }

            /// A hash that is shorter than the field stands for the same number.
            fn widen(hash: &[u8]) -> Vec<u8> {
                [&vec![0; size_of::<FieldBytes>().saturating_sub(hash.len())], hash].concat()
            }

            impl KeyPair for Pair {
                fn kind(&self) -> &'static str {
                    $name
                }

                fn parts(&self) -> Outcome<Vec<Vec<u8>>> {
                    let point = self.public.to_sec1_point(false).as_bytes().to_vec();
                    Ok([point]
                        .into_iter()
                        .chain(self.secret.as_ref().map(|key| key.to_bytes().to_vec()))
                        .collect())
                }

                fn to_der(&self, format: &str) -> Outcome {
                    let secret = || private(&self.secret).map(SecretKey::from);
                    match format {
                        "spki" => Ok(self.public.to_public_key_der()?.into_vec()),
                        "pkcs8" => Ok(secret()?.to_pkcs8_der()?.as_bytes().into()),
                        "sec1" => Ok(secret()?.to_sec1_der()?.to_vec()),
                        _ => unsupported(),
                    }
                }

                fn sign(&self, scheme: &Scheme, hash: &[u8]) -> Outcome {
                    let signature: Signature = private(&self.secret)?.sign_prehash(&widen(hash))?;
                    Ok(if scheme.form == "der" {
                        signature.to_der().as_bytes().into()
                    } else {
                        signature.to_vec()
                    })
                }

                fn verify(&self, scheme: &Scheme, hash: &[u8], signature: &[u8]) -> Outcome<bool> {
                    let read = if scheme.form == "der" { Signature::from_der } else { Signature::from_slice };
                    let key = VerifyingKey::from(&self.public);
                    Ok(read(signature)
                        .is_ok_and(|signature| key.verify_prehash(&widen(hash), &signature).is_ok()))
                }

                fn agree(&self, point: &[u8]) -> Outcome {
                    let secret = SecretKey::from(private(&self.secret)?);
                    Ok(secret.diffie_hellman(&PublicKey::from_sec1_bytes(point)?).raw_secret_bytes().to_vec())
                }
            }
        }
    };
}

nist_curve!(nist_256, p256, "P-256");
nist_curve!(nist_384, p384, "P-384");
nist_curve!(nist_521, p521, "P-521");

/// The last numbers of the two algorithms' identifiers in RFC 8410.
const SIGNING: u8 = 112;
const AGREEING: u8 = 110;

pub static ED25519: Family = Curve25519::<SIGNING>::FAMILY;
pub static X25519: Family = Curve25519::<AGREEING>::FAMILY;

struct Curve25519<const ID: u8> {
    public: [u8; 32],
    secret: Option<[u8; 32]>,
}

impl<const ID: u8> Curve25519<ID> {
    const FAMILY: Family = Family {
        kind: if ID == SIGNING { "Ed25519" } else { "X25519" },
        generate: Self::generate,
        from_der: Self::from_der,
        from_parts: Self::from_parts,
    };

    // With keys of one size, all that stands before them is constant.
    const SPKI: [u8; 12] = [0x30, 42, 0x30, 5, 6, 3, 43, 101, ID, 3, 33, 0];
    const PKCS8: [u8; 16] = [0x30, 46, 2, 1, 0, 0x30, 5, 6, 3, 43, 101, ID, 4, 34, 4, 32];

    fn of_secret(secret: [u8; 32]) -> Self {
        let public = if ID == SIGNING {
            SigningKey::from_bytes(&secret).verifying_key().to_bytes()
        } else {
            x25519_dalek::x25519(secret, x25519_dalek::X25519_BASEPOINT_BYTES)
        };
        Self { public, secret: Some(secret) }
    }

    fn generate(_: usize, _: u64) -> Outcome<Shared> {
        let mut secret = [0; 32];
        getrandom::fill(&mut secret)?;
        Ok(Arc::new(Self::of_secret(secret)))
    }

    fn from_der(format: &str, der: &[u8]) -> Outcome<Shared> {
        match format {
            "spki" if der.starts_with(&Self::SPKI) => Self::from_parts(&[der[Self::SPKI.len()..].into()]),
            // The second version has another length and number, and the public key at its end.
            "pkcs8" if der.len() >= 48 && der[5..16] == Self::PKCS8[5..] => {
                Self::from_parts(&[Vec::new(), der[16..48].into()])
            }
            _ => unsupported(),
        }
    }

    fn from_parts(parts: &[Vec<u8>]) -> Outcome<Shared> {
        match parts {
            [public] => Ok(Arc::new(Self { public: public[..].try_into()?, secret: None })),
            [public, secret] => {
                let pair = Self::of_secret(secret[..].try_into()?);
                if public.is_empty() || *public == pair.public { Ok(Arc::new(pair)) } else { Err(mismatch()) }
            }
            _ => unsupported(),
        }
    }
}

impl<const ID: u8> KeyPair for Curve25519<ID> {
    fn kind(&self) -> &'static str {
        Self::FAMILY.kind
    }

    fn parts(&self) -> Outcome<Vec<Vec<u8>>> {
        Ok([self.public].into_iter().chain(self.secret).map(Vec::from).collect())
    }

    fn to_der(&self, format: &str) -> Outcome {
        match format {
            "spki" => Ok([&Self::SPKI[..], &self.public].concat()),
            "pkcs8" => Ok([&Self::PKCS8[..], private(&self.secret)?].concat()),
            _ => unsupported(),
        }
    }

    fn sign(&self, _: &Scheme, message: &[u8]) -> Outcome {
        if ID != SIGNING {
            return unsupported();
        }
        Ok(SigningKey::from_bytes(private(&self.secret)?).sign(message).to_bytes().into())
    }

    fn verify(&self, _: &Scheme, message: &[u8], signature: &[u8]) -> Outcome<bool> {
        if ID != SIGNING {
            return unsupported();
        }
        let verdict = || VerifyingKey::from_bytes(&self.public)?.verify(message, &signature.try_into()?);
        Ok(verdict().is_ok())
    }

    fn agree(&self, point: &[u8]) -> Outcome {
        if ID != AGREEING {
            return unsupported();
        }
        let shared = x25519_dalek::x25519(*private(&self.secret)?, point.try_into()?);
        if shared.iter().fold(0, |all, byte| all | byte) == 0 {
            return Err(Failure::new("The public key has a small order"));
        }
        Ok(shared.into())
    }
}
