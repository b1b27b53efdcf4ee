//! One link in the list.

use duan_model::link::{Link, Status};
use duan_model::text::{dashboard as text, layout, link_pages, workspaces};

use super::qr_dialog::qr_button;
use super::selection::{ChangeLinks, Picked};
use crate::ui::kit::*;

const TAGS_SHOWN: usize = 3;

pub fn row(link: Link, trend: Vec<i64>, picked: Picked) -> AnyView {
    let (id, name, status) = (link.id, bare(&link.short_url), link.status);
    let (host, code) = name.split_at(name.find('/').unwrap_or_default());
    let (host, code) = (host.to_owned(), code.to_owned());
    let host_class = if link.domain.is_some() { "link-host" } else { "link-host usual" };
    let checkbox = may_edit().then(|| picked.checkbox(id, &name));
    let (icon, marks, tags, made, menu) =
        (icon(&link), marks(&link), tags(&link.tags), made(&link), menu(&link, &name));
    let (destination, broken) = (leads_to(&link), broken_badge(&link));
    let title = link.title.map(|title| view! { <span class="link-title">{title}</span>" · " });
    view! {
        <li class="link-row">
            {checkbox}
            {icon}
            <div class="link-head">
                <a class="link-name" href=link_href(id, "")><span class=host_class>{host}</span><span>{code}</span></a>
                {(status != Status::Active).then(|| view! { <StatusBadge status/> })}
                {broken}
                {marks}
            </div>
            <p class="link-facts link-destination truncate">{title}{destination}</p>
            <div class="link-tags">{tags}</div>
            {made}
            <a class="link-clicks number" href=link_href(id, "")><Sparkline values=trend/><span>{t(text::clicks(link.clicks))}</span></a>
            <div class="link-actions">
                <CopyButton text=link.short_url class="quiet icon-only"/>
                {qr_button(id, name, "button quiet icon-only")}
                {menu}
            </div>
        </li>
    }
    .into_any()
}

/// The first letter of the destination's site, on a colour of its own. Fetching its icon would tell that site.
fn icon(link: &Link) -> AnyView {
    let host = host_of(link.destinations().next().unwrap_or_default());
    let site = host.trim_start_matches("www.");
    let letter: String = site.chars().take(1).collect();
    view! { <span class=format!("link-icon {}", hue(site)) aria-hidden="true">{letter}</span> }.into_any()
}

fn marks(link: &Link) -> Vec<AnyView> {
    let is_running = matches!(link.status, Status::Active | Status::Scheduled);
    let end = link.expires_at.map(|end| text::expires_on(date_time(end))).or(link.max_clicks.map(text::has_limit));
    let all = [
        (Glyph::Clock, end.filter(|_| is_running)),
        (Glyph::Lock, link.has_password.then(text::has_password)),
        (Glyph::Users, link.members_only.then(link_pages::members_only)),
        (Glyph::Fork, (!link.rules.is_empty() || !link.split.is_empty()).then(text::is_routed)),
        (Glyph::ArrowRight, link.forward_path.then(text::forwards_path)),
    ];
    let mark = |(glyph, label): (Glyph, Option<Text>)| {
        let label = t(label?);
        let title = label.clone();
        Some(
            view! { <span class="link-mark icon-only" title=title><Icon glyph/><span>{label}</span></span> }.into_any(),
        )
    };
    all.into_iter().filter_map(mark).collect()
}

fn tags(tags: &[String]) -> AnyView {
    let words = query("q").unwrap_or_default();
    let shown: Vec<_> = tags.iter().take(TAGS_SHOWN).map(|tag| tag_filter(tag, &words)).collect();
    let more = |shown: usize, class: &'static str| {
        let others = tags.get(shown..).filter(|others| !others.is_empty())?;
        Some(view! { <span class=class title=others.join(", ")>{t(text::more_tags(others.len()))}</span> })
    };
    (shown, more(1, "badge after-first"), more(TAGS_SHOWN, "badge after-last")).into_any()
}

/// Leads to the links that have `tag`, among those that a search for `words` finds.
pub fn tag_filter(tag: &str, words: &str) -> AnyView {
    let href = href_with(&[("tag", tag), ("q", words), ("cursor", "")]);
    view! { <a class=format!("badge tag {}", hue(tag)) href=href>{tag.to_owned()}</a> }.into_any()
}

/// Its age, and in a team who made it.
fn made(link: &Link) -> AnyView {
    let maker = link.created_by.as_ref().filter(|_| team().is_some()).map(|email| {
        let (letter, label) = (email.chars().take(1).collect::<String>(), t(workspaces::made_by(email)));
        let title = label.clone();
        view! { <span class=format!("link-maker {}", hue(email)) role="img" title=title aria-label=label>{letter}</span> }
    });
    let when = t(link_pages::made_on(date_time(link.created_at)));
    view! { <p class="link-facts link-age">{maker}<span title=when>{age(link.created_at)}</span></p> }.into_any()
}

fn menu(link: &Link, name: &str) -> AnyView {
    let (id, menu) = (link.id, format!("menu-{}", link.id));
    let way =
        |rest: &str, glyph, label: Text| view! { <a href=link_href(id, rest)><Icon glyph/>{t(label)}</a> }.into_any();
    let action = |op: &'static str, glyph, label: Text| {
        view! { <button class=op name="op" value=op><Icon glyph/>{t(label)}</button> }.into_any()
    };
    let mut items = vec![way("", Glyph::Chart, layout::statistics())];
    if may_edit() {
        items.extend([
            way("/edit", Glyph::Edit, layout::edit()),
            way("/duplicate", Glyph::Duplicate, link_pages::duplicate()),
            if link.disabled {
                action("enable", Glyph::Check, text::enable())
            } else {
                action("disable", Glyph::Ban, text::disable())
            },
            action("delete", Glyph::Trash, layout::delete()),
        ]);
    } else {
        items.push(way("/edit", Glyph::Info, workspaces::details()));
    }
    let (label, target) = (t(text::actions_for(name)), menu.clone());
    let choices = view! {
        <button type="button" class="button quiet icon-only" popovertarget=target>
            <Icon glyph=Glyph::More/><span>{label}</span>
        </button>
        <div id=menu class="actions" popover="auto">{items}</div>
    }
    .into_any();
    if !may_edit() {
        return view! { <div class="menu">{choices}</div> }.into_any();
    }
    view! { <Form action=ChangeLinks::PATH key=id.to_string() class="menu"><Hidden name="ids[]" value=id/>{choices}</Form> }
        .into_any()
}
