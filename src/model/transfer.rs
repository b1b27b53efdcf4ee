//! What an import did.
