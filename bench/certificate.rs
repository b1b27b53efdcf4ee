//! The one certificate that every server is given: ECDSA with P-256, as those that duan orders are.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rcgen::{CertificateParams, CertifiedKey, KeyPair, PKCS_ECDSA_P256_SHA256};

pub static CERTIFICATE: LazyLock<CertifiedKey<KeyPair>> = LazyLock::new(|| make().expect("an address is a valid name"));

fn make() -> Result<CertifiedKey<KeyPair>, rcgen::Error> {
    // The default is P-384, at which OpenSSL is far slower than rustls.
    let signing_key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
    let cert = CertificateParams::new(["127.0.0.1".to_owned()])?.self_signed(&signing_key)?;
    Ok(CertifiedKey { cert, signing_key })
}

/// Gives the paths of the certificate and its key.
pub fn write_into(folder: &Path) -> std::io::Result<(PathBuf, PathBuf)> {
    let (chain, key) = (folder.join("chain.pem"), folder.join("key.pem"));
    fs::write(&chain, CERTIFICATE.cert.pem())?;
    fs::write(&key, CERTIFICATE.signing_key.serialize_pem())?;
    Ok((chain, key))
}
