//! The form for a new link.

use duan_model::link::{Audience, Link, Shortened};
use duan_model::link_form::LinkForm;
use duan_model::text::dashboard as text;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};

use super::hints::{AliasHint, UrlHint};
use crate::ui::kit::*;
use crate::ui::pages::links::LinkOptions;

const FORM: &str = "new-link";
const NEVER: &str = "never";

/// Each preset's lifetime in hours, and its name.
fn presets() -> [(&'static str, Text); 4] {
    [("1", text::one_hour()), ("24", text::one_day()), ("168", text::one_week()), ("720", text::thirty_days())]
}

/// `expires_at`, a date, goes before `lifetime`, a preset. With neither, the server's default holds.
#[server(prefix = "/app/fn", endpoint = "create-link")]
async fn create_link(#[server(flatten)] form: LinkForm) -> Result<Shortened> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let preset = match form.get("lifetime").parse::<u16>() {
        Ok(hours) => Some(Some((chrono::Utc::now() + chrono::TimeDelta::hours(hours.into())).to_rfc3339())),
        Err(_) => (form.get("lifetime") == NEVER).then_some(None),
    };
    let mut input = form.new_link()?;
    input.expires_at = input.expires_at.or(preset);
    duan_core::links::create(&app.links, &scope, input).await
}

/// The server's default lifetime of a link, in words, if it has one.
#[server(prefix = "/app/fn", endpoint = "default-lifetime")]
async fn default_lifetime() -> Result<Option<Text>> {
    use duan_model::text::common;
    let (app, _) = crate::http::call::signed_in().await?;
    Ok(app.config.default_expiry.map(|lifetime| match lifetime.as_secs() {
        seconds @ ..3600 => common::minutes(seconds.div_ceil(60)),
        seconds @ ..172_800 => common::hours(seconds / 3600),
        seconds => text::days(seconds / 86_400),
    }))
}

fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(&format!("#{FORM} {selector}")).ok()??.dyn_into().ok()
}

/// The form's control for `name`, which may be one of the options. It is an `<input>` as far as its value goes.
pub fn field(name: &str) -> Option<HtmlInputElement> {
    find(&format!("[name={name}]")).map(JsCast::unchecked_into)
}

pub fn fill_in(url: &str, title: &str) -> Option<()> {
    let (url_field, title_field) = (field("url")?, field("title")?);
    url_field.set_value(url);
    if !title.is_empty() {
        title_field.set_value(title);
        title_field.closest("details").ok()??.set_attribute("open", "").ok();
    }
    url_field.focus().ok()
}

#[component]
pub fn NewLink() -> impl IntoView {
    let default = load(default_lifetime);
    // The bookmarklet's address fills the form in, but not again once that link is made.
    let made_one = untrack(result::<CreateLink>).is_some();
    let prefill = |name| untrack(|| query(name)).filter(|_| !made_one).unwrap_or_default();
    let (first_url, first_title) = (prefill("url"), prefill("title"));
    let url = RwSignal::new(submitted(CreateLink::PATH, "url").filter(|_| !made_one).unwrap_or(first_url.clone()));
    let has_title = !first_title.is_empty();
    let alias = RwSignal::new(String::new());
    let domain_changed = Trigger::new();
    let option_changed = move |event: web_sys::Event| {
        if event_target::<HtmlInputElement>(&event).name() == "domain" {
            domain_changed.notify();
        }
    };
    let done = move |()| {
        url.set(String::new());
        alias.set(String::new());
        for field in ["url", "title"].into_iter().filter_map(field) {
            field.set_value("");
        }
        // Paste, Enter, Enter: the link is on the clipboard.
        request_animation_frame(|| _ = find(".made button").map(|copy| copy.focus()));
    };
    view! {
        <Card>
            <h2 class="visually-hidden">{t(text::new_link())}</h2>
            <Form action=CreateLink::PATH id=FORM reset=true on_done=done>
                <div class="new-link-main">
                    <Field
                        name="url" label=t(text::long_url()) placeholder=t(text::paste_here()) value=first_url
                        hide_label=true required=true autofocus=true inputmode="url" autocomplete="off"
                        on:input=move |event| url.set(event_target_value(&event))
                    />
                    <Submit label=t(text::shorten())/>
                </div>
                <UrlHint url/>
                {move || result::<CreateLink>().map(|Shortened { link, created }| view! { <Made link created/> })}
                <div class="new-link-details">
                    <div class="alias stack">
                        <Field
                            name="alias" label=t(text::alias()) placeholder=t(text::optional()) autocomplete="off"
                            on:input=move |event| alias.set(event_target_value(&event))
                        />
                        <AliasHint alias domain_changed/>
                    </div>
                    <Expiry default/>
                </div>
                <Fold summary=t(text::more_options()) open=has_title on:change=option_changed>
                    <LinkOptions title=first_title/>
                </Fold>
            </Form>
        </Card>
    }
}

/// A preset or a date: choosing one takes the other back.
#[component]
fn Expiry(default: Data<Option<Text>>) -> impl IntoView {
    let preset = |value: &'static str, label: Text| {
        view! { <Checkbox radio=true name="lifetime" value label=t(label) checked=value.is_empty()/> }
    };
    let first = default.view(move |default| match default {
        Some(lifetime) => vec![preset("", text::by_default(lifetime)), preset(NEVER, text::never())],
        None => vec![preset("", text::never())],
    });
    let drop_date = |_| _ = field("expires_at").map(|date| date.set_value(""));
    let drop_preset = |event| {
        let has_date = !event_target_value(&event).is_empty();
        let preset = find(if has_date { ".presets :checked" } else { ".presets input" });
        if let Some(preset) = preset {
            preset.unchecked_into::<HtmlInputElement>().set_checked(!has_date);
        }
    };
    view! {
        <fieldset class="expiry">
            <legend>{t(text::expires())}</legend>
            <div class="row">
                <div class="presets" on:change=drop_date>{first} {presets().map(|(hours, name)| preset(hours, name))}</div>
                <Field name="expires_at" kind="date" label=t(text::expiry_date()) hide_label=true on:input=drop_preset/>
            </div>
        </fieldset>
    }
}

#[component]
fn Made(link: Link, created: bool) -> impl IntoView {
    let name = bare(&link.short_url);
    let (href, to_copy) = (link.short_url.clone(), link.short_url.clone());
    let instead = (link.audience_of_url() == Audience::Nobody).then(|| t(text::leads_elsewhere(leads_to(&link))));
    let instead = instead.map(|instead| view! { <p class="muted small">{instead}</p> });
    view! {
        <div class="made" role="status">
            <div>
                <p class="muted small">{t(if created { text::ready() } else { text::reused() })}</p>
                <a class="made-link" href=href rel="external">{name}</a>
                {instead}
            </div>
            <div class="row">
                <CopyButton text=to_copy class="primary"/>
                <ShareButton url=link.short_url/>
                <a class="button" href={link_href(link.id, "/edit") + "#qr"}><Icon glyph=Glyph::Qr/>{t(text::qr_code())}</a>
            </div>
        </div>
    }
}
