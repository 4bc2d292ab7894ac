//! RSA. Private operations are blinded, and their arithmetic takes constant time.

use std::sync::Arc;

use getrandom::SysRng;
use rsa::pkcs1::der::Decode;
use rsa::pkcs1::{self, DecodeRsaPrivateKey, DecodeRsaPublicKey, EncodeRsaPrivateKey, EncodeRsaPublicKey};
use rsa::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey};
use rsa::traits::PublicKeyParts;
use rsa::{BoxedUint, Oaep, Pkcs1v15Sign, PrivateKey, Pss, PublicKey};

use super::digest::with_sha;
use super::keys::{Family, KeyPair, Scheme, Shared, private, unsupported};
use super::{Failure, Outcome};

pub static FAMILY: Family = Family { kind: "rsa", generate, from_der, from_parts };

struct Rsa {
    public: PublicKey,
    secret: Option<PrivateKey>,
}

fn of_public(public: PublicKey) -> Shared {
    Arc::new(Rsa { public, secret: None })
}

fn of_secret(secret: PrivateKey) -> Shared {
    Arc::new(Rsa { public: secret.to_public_key(), secret: Some(secret) })
}

fn generate(bits: usize, exponent: u64) -> Outcome<Shared> {
    if !(PublicKey::MIN_SIZE..=PublicKey::MAX_SIZE).contains(&bits)
        || exponent < 3
        || exponent.is_multiple_of(2)
    {
        return Err(Failure::new("An RSA key needs 1024 to 8192 bits, and an odd exponent above 1"));
    }
    Ok(of_secret(PrivateKey::new_with_exp(&mut SysRng, bits, exponent.into())?))
}

fn from_der(format: &str, der: &[u8]) -> Outcome<Shared> {
    match format {
        "spki" => Ok(of_public(PublicKey::from_public_key_der(der)?)),
        "pkcs1-public" => Ok(of_public(PublicKey::from_pkcs1_der(der)?)),
        "pkcs8" => Ok(of_secret(PrivateKey::from_pkcs8_der(der)?)),
        "pkcs1" => Ok(of_secret(PrivateKey::from_pkcs1_der(der)?)),
        _ => unsupported(),
    }
}

fn from_parts(parts: &[Vec<u8>]) -> Outcome<Shared> {
    let number = |bytes: &Vec<u8>| Ok(BoxedUint::from_be_slice(bytes, (bytes.len() as u32 * 8).max(64))?);
    if parts.iter().any(|part| part.len() > PublicKey::MAX_SIZE / 8 + 1) {
        return Err(Failure::new("An RSA key has at most 8192 bits"));
    }
    match &parts.iter().map(number).collect::<Outcome<Vec<_>>>()?[..] {
        [n, e] => Ok(of_public(PublicKey::new(n.clone(), e.clone())?)),
        [n, e, d, p, q, ..] => Ok(of_secret(PrivateKey::from_components(
            n.clone(),
            e.clone(),
            d.clone(),
            vec![p.clone(), q.clone()],
        )?)),
        _ => unsupported(),
    }
}

impl KeyPair for Rsa {
    fn kind(&self) -> &'static str {
        FAMILY.kind
    }

    fn parts(&self) -> Outcome<Vec<Vec<u8>>> {
        let Some(secret) = &self.secret else {
            return Ok(vec![self.public.n_bytes().into(), self.public.e_bytes().into()]);
        };
        let der = secret.to_pkcs1_der()?;
        let key = pkcs1::RsaPrivateKeyRef::from_der(der.as_bytes())?;
        let numbers = [
            key.modulus,
            key.public_exponent,
            key.private_exponent,
            key.prime1,
            key.prime2,
            key.exponent1,
            key.exponent2,
            key.coefficient,
        ];
        Ok(numbers.map(|number| number.as_bytes().to_vec()).into())
    }

    fn to_der(&self, format: &str) -> Outcome {
        match format {
            "spki" => Ok(self.public.to_public_key_der()?.into_vec()),
            "pkcs1-public" => Ok(self.public.to_pkcs1_der()?.into_vec()),
            "pkcs8" => Ok(private(&self.secret)?.to_pkcs8_der()?.as_bytes().into()),
            "pkcs1" => Ok(private(&self.secret)?.to_pkcs1_der()?.as_bytes().into()),
            _ => unsupported(),
        }
    }

    fn sign(&self, scheme: &Scheme, hash: &[u8]) -> Outcome {
        let secret = private(&self.secret)?;
        Ok(if scheme.form == "pss" {
            let longest = ((self.public.n().bit_width() as usize + 6) / 8).saturating_sub(hash.len() + 2);
            let salt = scheme.salt_length.unwrap_or(longest);
            with_sha!(scheme.digest, D => {
                secret.sign_with_rng(&mut SysRng, Pss::<D>::new_blinded_with_salt(salt), hash)
            })?
        } else {
            secret.sign_with_rng(&mut SysRng, with_sha!(scheme.digest, D => Pkcs1v15Sign::new::<D>())?, hash)
        }?)
    }

    fn verify(&self, scheme: &Scheme, hash: &[u8], signature: &[u8]) -> Outcome<bool> {
        let verdict = if scheme.form == "pss" {
            with_sha!(scheme.digest, D => {
                self.public.verify(Pss::<D> { salt_len: scheme.salt_length, ..Pss::new() }, hash, signature)
            })?
        } else {
            self.public.verify(with_sha!(scheme.digest, D => Pkcs1v15Sign::new::<D>())?, hash, signature)
        };
        Ok(verdict.is_ok() && signature.len() == self.public.size())
    }

    fn oaep(&self, encrypts: bool, digest: usize, label: &[u8], data: &[u8]) -> Outcome {
        with_sha!(digest, D => if encrypts {
            self.public.encrypt(&mut SysRng, Oaep::<D>::new_with_label(label), data)?
        } else {
            private(&self.secret)?.decrypt_blinded(&mut SysRng, Oaep::<D>::new_with_label(label), data)?
        })
    }
}
