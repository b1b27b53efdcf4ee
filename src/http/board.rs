//! Gathers what a statistics page shows.

use duan_core::stats::{self, Asked, Effort, Topic};
use duan_model::Result;

use super::assets;
use crate::App;
use crate::ui::pages::stats::{Board, World};

/// It has one country on each line.
const MAP: &str = include_str!("../../public/world.svg");
/// The page of tags has the rest.
const TAGS_SHOWN: usize = 100;

pub fn effort(waits: bool) -> Effort {
    if waits { Effort::Whole } else { Effort::Quick }
}

/// As a shared page has it. `asked` is the page's query.
pub async fn board(app: &App, topic: &Topic, asked: &str, waits: bool) -> Result<Board> {
    let asked = Asked::read(asked, topic.usual_range())?;
    let mut page = stats::for_page(&app.links, topic, &asked, effort(waits)).await?;
    page.stats.tags.truncate(TAGS_SHOWN);
    let drawn = |code: &String| Some((code.clone(), outline(code)?.to_owned()));
    let outlines = page.stats.countries.iter().filter_map(|country| drawn(&country.name)).collect();
    Ok(Board { page, world: World { image: assets::url("world.svg"), outlines }, latest: Vec::new(), is_shared: true })
}

/// SVG path data for an ISO code. Sending only those that are needed keeps the map out of the wasm.
fn outline(code: &str) -> Option<&'static str> {
    let of_line = |line: &'static str| line.strip_prefix("<path id=\"")?.strip_prefix(code)?.strip_prefix("\" d=\"");
    MAP.lines().find_map(of_line)?.split('"').next()
}
