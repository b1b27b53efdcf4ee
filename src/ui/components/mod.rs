//! The parts that pages are made of.

mod copy;
mod download;
mod fields;
mod icon;
mod link;
mod navigation;
mod one_time_link;
mod sketch;
mod sparkline;
mod surfaces;
mod underway;

pub use copy::*;
pub use download::*;
pub use fields::*;
pub use icon::*;
pub use link::*;
pub use navigation::*;
pub use one_time_link::*;
pub use sketch::*;
pub use sparkline::*;
pub use surfaces::*;
pub use underway::*;

/// `text` for a place where Leptos writes it into the page as it is.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
