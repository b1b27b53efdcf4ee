//! Links in memory.

pub struct Memory {}

impl Memory {
    pub fn new(_bytes: usize) -> Self {
        Self {}
    }
}
