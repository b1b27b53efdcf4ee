//! The page that shortens every URL in a text.

use duan_model::post::{self, Post, TARGET_LENGTH, UrlInText};
use duan_model::text::{layout, link_pages as text, workspaces};

use crate::ui::kit::*;

/// A browser without JavaScript asks for a `preview` to see what would be shortened, and to move an end.
#[server(prefix = "/app/fn", endpoint = "shorten-post")]
async fn shorten_post(text: String, #[server(default)] moves: String, preview: Option<String>) -> Result<Option<Post>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    if preview.is_some() {
        return Ok(None);
    }
    duan_core::links::shorten_post_with_moves(&app.links, &scope, &text, &moves).await.map(Some)
}

#[component]
pub fn PostPage() -> impl IntoView {
    let refusal = || view! { <Failure error=ErrorCode::Forbidden.because(workspaces::editors_only())/> };
    view! {
        <Page title=t(duan_model::text::layout::post()) lead=t(text::post_lead())>
            <Show when=may_edit fallback=refusal><PostForm/></Show>
        </Page>
    }
}

#[component]
fn PostForm() -> impl IntoView {
    let sent = |name| submitted(ShortenPost::PATH, name).unwrap_or_default();
    let first_text = sent("text");
    let typed = RwSignal::new(first_text.clone());
    // An arrow's move is the value of its `preview`.
    let moves = RwSignal::new(format!("{} {}", sent("moves"), sent("preview")));
    let in_force = move || {
        post::urls_in(&typed.get(), &moves.get()).iter().filter_map(UrlInText::moved).collect::<Vec<_>>().join(" ")
    };
    let shortened = move || result::<ShortenPost>().flatten().map(shortened);
    view! {
        <Card>
            <Form action=ShortenPost::PATH>
                <TextArea
                    name="text" label=t(text::your_text()) value=first_text rows=7 required=true autofocus=true
                    on:input=move |event| typed.set(event_target_value(&event))
                />
                {move || typed.with(|typed| found(typed, moves))}
                // A text field, so that the moves are part of the form's draft.
                <input
                    name="moves" hidden value=untrack(in_force) prop:value=in_force
                    on:input=move |event| moves.set(event_target_value(&event))
                />
                <div class="row">
                    <Submit label=t(text::shorten_post())/>
                    <Submit label=t(text::find_urls()) class="without-script" name="preview" value="true"/>
                </div>
            </Form>
        </Card>
        <div aria-live="polite">{shortened}</div>
    }
}

fn found(typed: &str, moves: RwSignal<String>) -> AnyView {
    let urls = post::urls_in(typed, &moves.get());
    let count = t(text::urls_found(urls.len()));
    let hint = (!urls.is_empty()).then(|| view! { <p class="hint">{t(text::moving_ends())}</p> });
    let rows: Vec<_> = urls.iter().zip(1..).map(|(url, number)| row(url, number, moves)).collect();
    view! {
        <div class="post-found">
            <div class="row between"><span class="muted small">{count}</span>{measure(post::length(typed))}</div>
            <ul>{rows}</ul>
            {hint}
        </div>
    }
    .into_any()
}

/// A URL, the first of the text that follows it, and the arrows that move its end.
fn row(url: &UrlInText, number: usize, moves: RwSignal<String>) -> AnyView {
    let arrow = |class: &'static str, label: Text, step: Option<String>| {
        let is_at_limit = step.is_none();
        let value = step.unwrap_or_default();
        let added = format!(" {value}");
        let kind = || if hydrated() { "button" } else { "submit" };
        let (title, label) = (t(label.clone()), t(label));
        view! {
            <button
                type=kind class=class name="preview" value=value disabled=is_at_limit title=title aria-label=label
                on:click=move |_| moves.update(|moves| moves.push_str(&added))
            >
                <Icon glyph=Glyph::ChevronRight/>
            </button>
        }
    };
    let earlier = arrow("button quiet icon-only earlier", text::end_earlier(number), url.shorter());
    let later = arrow("button quiet icon-only", text::end_later(number), url.longer());
    let address = url.as_str().to_owned();
    let following: String = url.following().chars().take(12).collect();
    view! { <li><p data-following=following><mark>{address}</mark></p>{earlier}{later}</li> }.into_any()
}

fn measure(length: usize) -> AnyView {
    let (label, tone) = match length.saturating_sub(TARGET_LENGTH) {
        0 => (text::length(length, TARGET_LENGTH), Tone::Neutral),
        over => (text::too_long_by(length, TARGET_LENGTH, over), Tone::Warning),
    };
    view! { <Badge label=t(label) tone/> }.into_any()
}

fn shortened(Post { text: words, links, length }: Post) -> AnyView {
    let actions = view! { {measure(length)}<CopyButton text=words.clone()/> }.into_any();
    let links = links.into_iter().map(|link| {
        let (href, name, url) = (link_href(link.id, ""), bare(&link.short_url), bare(&link.url));
        view! { <li><a href=href>{name}</a><span class="muted truncate">{url}</span></li> }
    });
    let links = links.collect_view();
    view! {
        <Card title=t(text::shortened_text()) actions>
            <p class="post-text">{words}</p>
            <ul class="post-links" aria-label=t(layout::links())>{links}</ul>
        </Card>
    }
    .into_any()
}
