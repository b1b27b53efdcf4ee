//! The page that shortens every URL in a text.

use crate::model::post::{self, Post, TARGET_LENGTH};
use crate::model::text::{layout, link_pages as text};
use crate::ui::kit::*;

/// A browser without JavaScript asks for a `preview` to see what would be shortened.
#[server(prefix = "/app/fn", endpoint = "shorten-post")]
async fn shorten_post(text: String, #[server(default)] preview: bool) -> Result<Option<Post>> {
    let (app, actor) = crate::server::http::call::signed_in().await?;
    if preview { Ok(None) } else { crate::server::links::shorten_post(&app, &actor, &text).await.map(Some) }
}

#[component]
pub fn PostPage() -> impl IntoView {
    let sent = submitted(ShortenPost::PATH, "text").unwrap_or_default();
    let typed = RwSignal::new(sent.clone());
    let shortened = move || result::<ShortenPost>().flatten().map(shortened);
    view! {
        <Page title=t(text::post_title()) lead=t(text::post_lead())>
            <Card>
                <Form action=ShortenPost::PATH>
                    <TextArea
                        name="text" label=t(text::your_text()) value=sent rows=7 required=true autofocus=true
                        on:input=move |event| typed.set(event_target_value(&event))
                    />
                    {move || typed.with(|typed| found(typed))}
                    <div class="row">
                        <Submit label=t(text::shorten_post())/>
                        <Submit label=t(text::find_urls()) class="without-script" name="preview" value="true"/>
                    </div>
                </Form>
            </Card>
            <div aria-live="polite">{shortened}</div>
        </Page>
    }
}

fn found(typed: &str) -> AnyView {
    let urls: Vec<_> = post::find_urls(typed).into_iter().map(|url| typed[url].to_owned()).collect();
    let count = t(text::urls_found(urls.len()));
    let urls = urls.into_iter().map(|url| view! { <li class="truncate">{url}</li> }).collect_view();
    view! {
        <div class="post-found">
            <div class="row between"><span class="muted small">{count}</span>{measure(post::length(typed))}</div>
            <ul>{urls}</ul>
        </div>
    }
    .into_any()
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
        let (href, name, url) = (format!("/app/links/{}", link.id), bare(&link.short_url), bare(&link.url));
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
