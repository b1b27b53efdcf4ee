//! What content sits on: a page, a card, a notice, a table, and the states with nothing to show.

use duan_model::text::{layout as text, moderation};
use duan_model::{Error, ErrorCode, Text};
use leptos::prelude::*;
use leptos_meta::Title;

use super::{Glyph, Icon, escaped};
use crate::ui::context::{IN_BROWSER, context, here, set_status, t};
use crate::ui::workspace::scoped;

/// Names the browser's tab. `Page` does so by itself.
#[component]
pub fn TabTitle(#[prop(into)] title: String) -> impl IntoView {
    let frame = context().frame;
    let text = move || {
        let text = frame.with(|frame| format!("{title} · {}", frame.site.name));
        // On the server leptos_meta writes the title into the page as it is.
        if IN_BROWSER { text } else { escaped(&text) }
    };
    view! { <Title text/> }
}

/// A page's heading and its content, in a column. The pages that open without an account are set in a narrow card.
#[component]
pub fn Page(
    #[prop(into)] title: String,
    /// A sentence under the heading.
    #[prop(optional, into)]
    lead: Option<String>,
    /// Beside the heading: `actions=view! { … }.into_any()`.
    #[prop(optional)]
    actions: Option<AnyView>,
    children: Children,
) -> impl IntoView {
    view! {
        <div class="page">
            <TabTitle title=title.clone()/>
            <header class="heading">
                <div><h1>{title}</h1> {lead.map(|lead| view! { <p class="muted">{lead}</p> })}</div>
                {actions.map(|actions| view! { <div class="row">{actions}</div> })}
            </header>
            {children()}
        </div>
    }
}

#[component]
pub fn Card(
    #[prop(optional, into)] title: Option<String>,
    #[prop(optional, into)] lead: Option<String>,
    #[prop(optional)] actions: Option<AnyView>,
    /// `flush` lets a table or list reach the edges; `danger` marks what cannot be undone.
    #[prop(optional)]
    class: &'static str,
    #[prop(optional)] id: Option<&'static str>,
    children: Children,
) -> impl IntoView {
    let heading = title.map(|title| {
        view! {
            <header class="heading">
                <div><h2>{title}</h2> {lead.map(|lead| view! { <p class="muted">{lead}</p> })}</div>
                {actions.map(|actions| view! { <div class="row">{actions}</div> })}
            </header>
        }
    });
    view! { <section class=format!("card {class}") id=id>{heading} {children()}</section> }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Neutral,
    Success,
    Warning,
    Danger,
}

impl Tone {
    fn class(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Success => "success",
            Self::Warning => "warning",
            Self::Danger => "danger",
        }
    }
}

#[component]
pub fn Notice(#[prop(optional)] tone: Tone, children: Children) -> impl IntoView {
    let (glyph, role) = match tone {
        Tone::Neutral => (Glyph::Info, None),
        Tone::Success => (Glyph::Check, Some("status")),
        Tone::Warning => (Glyph::Warning, None),
        Tone::Danger => (Glyph::Warning, Some("alert")),
    };
    view! { <div class=format!("notice {}", tone.class()) role=role><Icon glyph/><div>{children()}</div></div> }
}

#[component]
pub fn Badge(#[prop(into)] label: String, #[prop(optional)] tone: Tone) -> impl IntoView {
    view! { <span class=format!("badge {}", tone.class())>{label}</span> }
}

/// A table that scrolls sideways where it does not fit. Its children are `<thead>` and `<tbody>`; a cell of figures has
/// the class `number`, and one of buttons `actions`.
#[component]
pub fn Table(#[prop(into)] label: String, children: Children) -> impl IntoView {
    view! { <div class="table" role="group" aria-label=label tabindex="0"><table>{children()}</table></div> }
}

/// A table's head, with a hidden heading over the buttons where `with_actions` says so.
pub fn table_head(headings: Vec<Text>, with_actions: bool) -> AnyView {
    let cells = headings.into_iter().map(|heading| view! { <th scope="col">{t(heading)}</th> }).collect_view();
    let actions = with_actions
        .then(|| view! { <th scope="col"><span class="visually-hidden">{t(moderation::actions())}</span></th> });
    view! { <thead><tr>{cells}{actions}</tr></thead> }.into_any()
}

/// Stands where a list has nothing to show, and says what to do about it.
#[component]
pub fn Empty(
    icon: Glyph,
    #[prop(into)] title: String,
    #[prop(optional, into)] text: Option<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="empty">
            <span class="emblem"><Icon glyph=icon/></span>
            <p class="empty-title">{title}</p>
            {text.map(|text| view! { <p class="muted">{text}</p> })}
            {children.map(|children| children())}
        </div>
    }
}

/// Stands where data could not be loaded, and gives the page the error's HTTP status.
#[component]
pub fn Failure(error: Error) -> impl IntoView {
    set_status(error.code.status());
    let (icon, title, href, label) = match error.code {
        ErrorCode::NotFound => (Glyph::Search, text::not_found(), "/".to_owned(), text::go_home()),
        ErrorCode::Forbidden | ErrorCode::Unauthorized => {
            (Glyph::Lock, text::not_allowed(), "/".to_owned(), text::go_home())
        }
        ErrorCode::Unavailable | ErrorCode::Internal | ErrorCode::RateLimited => {
            (Glyph::Warning, text::not_loaded(), untrack(here), text::try_again())
        }
        _ => (Glyph::Warning, text::not_loaded(), scoped(&context().path.get_untracked()), text::start_over()),
    };
    view! {
        <Empty icon title=t(title) text=t(*error.detail)>
            <a class="button" href=href rel="external">{t(label)}</a>
        </Empty>
    }
}
