//! What an account's password may be.

use duan_model::account::PASSWORD_CHARS;
use duan_model::text::accounts as text;
use duan_model::{Error, Result};

use crate::limits::Hasher;

/// Refuses what an account's password may not be.
pub(super) fn check_new(password: &str) -> Result<()> {
    let (least, most) = PASSWORD_CHARS.into_inner();
    if (least..=most).contains(&password.chars().count()) {
        Ok(())
    } else {
        Err(Error::invalid("password", text::password_length(least, most)))
    }
}

pub(super) async fn hash_new(password: &str) -> Result<String> {
    check_new(password)?;
    Hasher::for_account().await?.hash(password).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn length_is_counted_in_characters() {
        let allowed = [7, 8, 256, 257].map(|length| check_new(&"短".repeat(length)).is_ok());
        assert_eq!(allowed, [false, true, true, false]);
    }
}
