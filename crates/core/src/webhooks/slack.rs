//! An event as one line for Slack's incoming webhooks.

use duan_model::text::webhooks as text;
use duan_model::webhook::EventKind;
use duan_model::{Lang, Text};
use indexmap::IndexSet;
use serde_json::{Value, json};

const PART_CHARS: usize = 200;
const LINKS_NAMED: usize = 3;

/// With markup off and `&`, `<` and `>` escaped, users' text can mention nobody and hide no address. Slack is also told
/// to fetch no previews, which would visit the links.
pub fn body(kind: &str, data: &str, lang: Lang) -> serde_json::Result<String> {
    let line = line(EventKind::named(kind), &serde_json::from_str(data)?);
    let text = html_escape::encode_text(line.get(lang));
    Ok(json!({"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false}).to_string())
}

fn line(kind: Option<EventKind>, data: &Value) -> Text {
    match kind {
        Some(EventKind::Created) => text::line_created(described(&data["link"])),
        Some(EventKind::Updated) => text::line_updated(described(&data["link"])),
        Some(EventKind::Deleted) => text::line_deleted(described(&data["link"])),
        Some(EventKind::Broken) => text::line_broken(described(&data["link"])),
        Some(EventKind::Clicked) => clicked(data["visits"].as_array().map_or(&[], Vec::as_slice)),
        Some(EventKind::ManyChanged) => {
            let count = data["count"].as_i64().unwrap_or_default();
            match data["action"].as_str() {
                Some("created") => text::many_created(count),
                Some("deleted") => text::many_deleted(count),
                _ => text::many_updated(count),
            }
        }
        None => text::line_test(),
    }
}

fn described(link: &Value) -> String {
    let part = |field: &str| {
        let whole = link[field].as_str()?;
        Some(whole.char_indices().nth(PART_CHARS).map_or(whole.to_owned(), |(end, _)| format!("{}…", &whole[..end])))
    };
    let title = part("title").map(|title| format!(" ({title})")).unwrap_or_default();
    format!("{} → {}{title}", link["short_url"].as_str().unwrap_or_default(), part("url").unwrap_or_default())
}

fn clicked(visits: &[Value]) -> Text {
    let links: IndexSet<&str> = visits.iter().filter_map(|visit| visit["short_url"].as_str()).collect();
    let named = links.iter().copied().take(LINKS_NAMED).collect::<Vec<_>>().join(" · ");
    match links.len().saturating_sub(LINKS_NAMED) {
        0 => text::line_clicked(visits.len(), named),
        more => text::line_clicked(visits.len(), text::and_more_links(named, more)),
    }
}
