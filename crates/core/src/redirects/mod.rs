//! What a redirect needs beyond `duan_edge`: codes that are not in memory, passwords, click limits and keys.

mod classifier;
mod gate;
mod limited;
mod misses;

pub use classifier::start_classifier;
pub use gate::Gate;
pub use limited::Admission;
pub use misses::Misses;
