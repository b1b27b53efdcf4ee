//! A link's preview card: as the tags that chat and social apps read, and as a sketch for people.

use duan_model::link::PreviewCard;
use url::Url;

use super::Escaped;
use crate::ui::components::{Glyph, bare};

pub struct ShownCard {
    short_url: String,
    title: String,
    description: Option<String>,
    image: Option<String>,
    /// Where its visitors go, which every card names.
    hosts: String,
}

impl ShownCard {
    pub fn new<'a>(short_url: String, card: PreviewCard, destinations: impl Iterator<Item = &'a str>) -> Self {
        let mut hosts = Vec::new();
        for url in destinations.filter_map(|url| Url::parse(url).ok()) {
            let host = url.host_str().map_or_else(|| format!("{}:", url.scheme()), str::to_owned);
            if !hosts.contains(&host) {
                hosts.push(host);
            }
        }
        let PreviewCard { title, description, image } = card;
        let title = title.unwrap_or_else(|| bare(&short_url));
        Self { short_url, title, description, image, hosts: hosts.join(", ") }
    }

    /// Many apps leave the site's name out, so the description starts with the hosts too.
    pub(super) fn document(&self) -> String {
        let Self { short_url, title, hosts, .. } = self;
        let description = self.description.as_ref().map_or_else(|| hosts.clone(), |words| format!("{hosts} · {words}"));
        let image = self.image.as_ref().map(|url| format!(r#"<meta property="og:image" content="{}">"#, Escaped(url)));
        let size = if image.is_some() { "summary_large_image" } else { "summary" };
        let [short_url, title, hosts, description] = [short_url, title, hosts, &description].map(|text| Escaped(text));
        format!(
            r#"<!DOCTYPE html><html><head><meta charset="utf-8"><title>{title}</title>
<meta property="og:type" content="website"><meta property="og:url" content="{short_url}">
<meta property="og:site_name" content="{hosts}"><meta property="og:title" content="{title}">
<meta property="og:description" content="{description}"><meta name="description" content="{description}">
{image}<meta name="twitter:card" content="{size}"></head><body><h1>{title}</h1><p>{description}</p></body></html>"#,
            image = image.unwrap_or_default(),
        )
    }

    /// Pages load nothing from outside, so the image's address stands in for it.
    pub(super) fn sketch(&self) -> String {
        let image = self.image.as_ref().map(|url| {
            format!(
                r#"<div class="sketch-image"><svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>
<span class="truncate">{}</span></div>"#,
                Glyph::Picture.path(),
                Escaped(url),
            )
        });
        format!(
            r#"<div class="sketch">{}<p class="muted small">{}</p><strong>{}</strong><p class="small">{}</p></div>"#,
            image.unwrap_or_default(),
            Escaped(&self.hosts),
            Escaped(&self.title),
            Escaped(self.description.as_deref().unwrap_or_default()),
        )
    }
}
