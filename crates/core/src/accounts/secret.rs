//! Random secrets for links and cookies. They are too long to guess, so a fast hash is enough to store them under.

use sha2::{Digest, Sha256};

/// 192 random bits that need no escaping in a URL or a cookie. Hexadecimal, because chat programs cut a final `-` or
/// `_` off a link.
pub fn token() -> String {
    hex::encode(rand::random::<[u8; 24]>())
}

pub fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}
