//! The one certificate that every server is given: ECDSA with P-256, as ACME's are.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rcgen::{CertifiedKey, KeyPair, generate_simple_self_signed};

pub static CERTIFICATE: LazyLock<CertifiedKey<KeyPair>> =
    LazyLock::new(|| generate_simple_self_signed(["127.0.0.1".to_owned()]).expect("an address is a valid name"));

/// Gives the paths of the certificate and its key.
pub fn write_into(folder: &Path) -> std::io::Result<(PathBuf, PathBuf)> {
    let (chain, key) = (folder.join("chain.pem"), folder.join("key.pem"));
    fs::write(&chain, CERTIFICATE.cert.pem())?;
    fs::write(&key, CERTIFICATE.signing_key.serialize_pem())?;
    Ok((chain, key))
}
