//! What a redirect needs beyond `duan_edge`: codes that are not in memory, passwords and click limits.

mod gate;
mod limited;
mod misses;

pub use gate::Gate;
pub use limited::Admission;
pub use misses::Misses;
