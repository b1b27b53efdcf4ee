//! How a link is shown wherever it appears.

use duan_model::health::Health;
use duan_model::link::{Condition, Link, RuleDevice, Status};
use duan_model::text::{health, layout as text, link_pages, stats, workspaces};
use duan_model::{Text, utm};
use leptos::prelude::*;

use super::{Badge, CopyButton, Glyph, Icon, Notice, ShareButton, Tab, TabTitle, Tabs, Tone};
use crate::ui::context::{context, t};
use crate::ui::format::rounded_percent;
use crate::ui::place;
use crate::ui::workspace::{link_href, may_edit_link, team, workspace_by_id, workspace_name};

/// An address as people say it: without `https://`, and with its escapes read.
/// Those of separators stay: `%26` is not `&`.
pub fn bare(url: &str) -> String {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://")).unwrap_or(url);
    let mut parts = rest.split('%');
    let mut separators_kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let byte = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        separators_kept += if byte.is_some_and(|byte| b":/\\?#@&=+,;%".contains(&byte)) { "%25" } else { "%" };
        separators_kept += part;
    }
    let read = percent_encoding::percent_decode_str(&separators_kept).decode_utf8().ok();
    // Invisible characters could make the address read as another.
    let plain = |text: &str| {
        let is_blank =
            |c| matches!(c, '\u{ad}' | '\u{2000}'..='\u{200c}' | '\u{200e}'..='\u{206f}' | '\u{3164}' | '\u{feff}');
        !text.chars().any(|c| c.is_control() || is_blank(c))
    };
    read.filter(|read| plain(read)).map_or_else(|| rest.to_owned(), |read| read.replace(' ', "%20"))
}

/// The host of an address, which may lack its scheme.
pub fn host_of(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    rest.split(['/', '?', '#']).next().unwrap_or_default().to_owned()
}

/// A class that gives a name the same colour wherever it appears.
pub fn hue(name: &str) -> String {
    let hash = name.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    format!("hue-{}", hash % 8)
}

/// Where a link's visitors go, on one line and without the campaign's parameters.
pub fn leads_to(link: &Link) -> String {
    link.destinations().map(|url| bare(&utm::without_any(url))).collect::<Vec<_>>().join(", ")
}

pub fn device_name(device: RuleDevice) -> Text {
    match device {
        RuleDevice::Ios => link_pages::ios(),
        RuleDevice::Android => link_pages::android(),
        RuleDevice::Mobile => link_pages::mobile(),
        RuleDevice::Desktop => link_pages::desktop(),
        RuleDevice::Windows => link_pages::windows(),
        RuleDevice::Macos => link_pages::macos(),
        RuleDevice::Linux => link_pages::linux(),
    }
}

/// Who goes where, in the order in which it is decided.
fn destinations(link: &Link) -> AnyView {
    let anchor = |url: &str| {
        let (href, name) = (url.to_owned(), bare(url));
        view! { <a href=href rel="external noreferrer">{name}</a> }.into_any()
    };
    if link.rules.is_empty() && link.split.is_empty() {
        return view! { <p class="muted truncate">{anchor(&link.url)}</p> }.into_any();
    }
    let mut routes = Vec::new();
    for rule in &link.rules {
        let Condition { device, country, language } = rule.when.clone();
        let terms = [device.map(|device| t(device_name(device))), country, language];
        routes.push((terms.into_iter().flatten().collect::<Vec<_>>().join(", "), &rule.url));
    }
    let total: i64 = link.split.iter().map(|target| i64::from(target.weight)).sum();
    for target in &link.split {
        let percent = match rounded_percent(i64::from(target.weight), total) {
            0 => "<1".to_owned(),
            whole => whole.to_string(),
        };
        let share = if link.rules.is_empty() {
            link_pages::share_of_clicks(percent)
        } else {
            link_pages::share_of_the_rest(percent)
        };
        routes.push((t(share), &target.url));
    }
    if link.split.is_empty() {
        routes.push((t(link_pages::everyone_else()), &link.url));
    }
    let routes = routes.into_iter().map(|(who, url)| {
        let anchor = anchor(url);
        view! { <dt>{who}</dt><dd class="truncate">{anchor}</dd> }
    });
    let routes = routes.collect_view();
    view! { <dl class="destinations muted">{routes}</dl> }.into_any()
}

pub fn status_name(status: Status) -> Text {
    match status {
        Status::Active => text::active(),
        Status::Scheduled => text::scheduled(),
        Status::Expired => text::expired(),
        Status::Disabled => text::disabled(),
        Status::Blocked => text::blocked(),
    }
}

#[component]
pub fn StatusBadge(status: Status) -> impl IntoView {
    let tone = match status {
        Status::Active => Tone::Success,
        Status::Scheduled | Status::Disabled => Tone::Neutral,
        Status::Expired => Tone::Warning,
        Status::Blocked => Tone::Danger,
    };
    view! { <Badge label=t(status_name(status)) tone/> }
}

pub fn broken_badge(link: &Link) -> Option<AnyView> {
    (link.health == Health::Broken).then(|| view! { <Badge label=t(health::broken()) tone=Tone::Danger/> }.into_any())
}

/// Where the status alone does not say.
fn what_is_wrong(link: &Link) -> Option<Text> {
    let in_date = link.expires_at.is_none_or(|end| end > chrono::Utc::now());
    match link.status {
        Status::Blocked if team().is_some() => Some(workspaces::maybe_banned(text::why_blocked())),
        Status::Blocked => Some(text::why_blocked()),
        Status::Expired if in_date => link.max_clicks.map(text::why_used_up),
        Status::Active if link.health == Health::Broken => Some(health::why_broken()),
        _ => None,
    }
}

/// In place of `Page` on a link's own pages: its heading and their tabs. Put both in a `<div class="page">`.
#[component]
pub fn LinkHeader(
    link: Link,
    /// Beside the tabs.
    #[prop(optional)]
    actions: Option<AnyView>,
) -> impl IntoView {
    let editing = context().path.get_untracked().ends_with("/edit");
    let short = bare(&link.short_url);
    let (destination, broken) = (destinations(&link), broken_badge(&link));
    let [href, edit_href, try_href] = ["", "/edit", "/try"].map(|rest| link_href(link.id, rest));
    let edit_label = t(if may_edit_link(&link) { text::edit() } else { workspaces::details() });
    let current = context().frame.with_untracked(|frame| frame.workspace.as_ref().map(|workspace| workspace.id));
    let moved_to = workspace_by_id(link.workspace_id).filter(|workspace| Some(workspace.id) != current);
    let (to_follow, to_copy) = (link.short_url.clone(), link.short_url.clone());
    let why = what_is_wrong(&link).map(|why| view! { <Notice tone=Tone::Warning>{t(why)}</Notice> });
    view! {
        <header class="link-header">
            <TabTitle title=short.clone()/>
            <a class="back" href=place::list_href><Icon glyph=Glyph::ArrowLeft/>{t(text::links())}</a>
            <div class="heading">
                <div>
                    <div class="row">
                        <h1><a href=to_follow rel="external">{short}</a></h1>
                        <StatusBadge status=link.status/>
                        {broken}
                        {moved_to.map(|workspace| view! { <Badge label=workspace_name(&workspace)/> })}
                    </div>
                    {link.title.map(|title| view! { <p class="truncate">{title}</p> })}
                    {destination}
                </div>
                <div class="row">
                    <a class="button" href=try_href rel="external noreferrer" target="_blank" title=t(stats::try_note())>
                        <Icon glyph=Glyph::External/>{t(stats::try_link())}
                    </a>
                    <CopyButton text=to_copy/><ShareButton url=link.short_url/>
                </div>
            </div>
            {why}
            <div class="tabs-with-actions">
                <Tabs label=t(text::this_link())>
                    <Tab href label=t(text::statistics()) current=!editing/>
                    <Tab href=edit_href label=edit_label current=editing/>
                </Tabs>
                {actions.map(|actions| view! { <div class="row">{actions}</div> })}
            </div>
        </header>
    }
}
