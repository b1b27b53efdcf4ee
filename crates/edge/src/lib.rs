//! All that a redirect needs, and no database: links in memory, blocks, domains, certificates, their snapshot, the
//! visitor, the journal of clicks, and [`decide`], which says what a visitor gets.

mod budget;
pub mod certificates;
pub mod client;
mod decide;
mod direct;
mod domains;
mod forward;
pub mod journal;
mod language;
mod link;
pub mod lookup;
mod memory;
pub mod path;
mod policy;
mod read_mostly;
mod replica;
mod route;
pub mod snapshot;
pub mod spelling;
mod visit;
pub mod visitor;

pub use budget::{Budget, Portion};
pub use decide::{Conditions, DeadEnd, Decision, Redirect, decide, ended};
pub use direct::Direct;
pub use domains::Domains;
pub use forward::has_placeholder;
pub use link::{CachedLink, CodeGroup, CodeKey, Options};
pub use memory::{Memory, WhenFull};
pub use policy::{Blocks, Policy};
pub use replica::Edge;
pub use visit::{Visit, Wish};
