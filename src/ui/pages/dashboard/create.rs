//! The form for a new link.

use duan_model::link::{Audience, Link, Shortened};
use duan_model::link_form::LinkForm;
use duan_model::link_list::InUse;
use duan_model::text::{common, dashboard as text, link_pages};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};

use super::hints::{AliasHint, UrlHint};
use super::kept::Kept;
use super::qr_dialog::qr_button;
use crate::ui::context::context;
use crate::ui::kit::*;
use crate::ui::pages::links::options::{campaign_fields, domain, rare_options};
use crate::ui::pages::links::suggestions::TAGS;

const FORM: &str = "new-link";
/// The values of `lifetime` that are no number of hours.
const BY_DEFAULT: &str = "default";
const NEVER: &str = "never";
const ON_A_DATE: &str = "date";

#[server(prefix = "/app/fn", endpoint = "create-link")]
pub async fn create_link(#[server(flatten)] form: LinkForm) -> Result<Shortened> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let mut input = form.new_link()?;
    // Emptying a field here drops what was kept, and not what the URL brings.
    input.utm.retain(|field| !field.value.is_empty());
    input.expires_at = match form.get("lifetime") {
        BY_DEFAULT => None,
        NEVER => Some(None),
        ON_A_DATE if input.expires_at.is_none() => return Err(Error::invalid("expires_at", text::choose_a_date())),
        hours if let Ok(hours) = hours.parse::<u16>() => {
            Some(Some((chrono::Utc::now() + chrono::TimeDelta::hours(hours.into())).to_rfc3339()))
        }
        _ => input.expires_at,
    };
    duan_core::links::create(&app.links, &scope, input).await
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
pub fn NewLink(in_use: Data<InUse>) -> impl IntoView {
    // The address of the bookmarklet, or of a 404 page, fills the form in, but not again once that link is made.
    let made_one = untrack(result::<CreateLink>).is_some();
    let prefill = |name| untrack(|| query(name)).filter(|_| !made_one).unwrap_or_default();
    let [first_url, first_title, first_alias] = ["url", "title", "alias"].map(prefill);
    let url = RwSignal::new(submitted(CreateLink::PATH, "url").filter(|_| !made_one).unwrap_or(first_url.clone()));
    let has_title = !first_title.is_empty();
    let alias = RwSignal::new(first_alias.clone());
    let kept = Kept::new();
    let (first_domain, tags, utm) = kept.values();
    let domain_changed = Trigger::new();
    let changed = move |event: web_sys::Event| {
        kept.note();
        if event_target::<HtmlInputElement>(&event).name() == "domain" {
            domain_changed.notify();
        }
    };
    let done = move |()| {
        url.set(String::new());
        alias.set(String::new());
        for field in ["url", "title", "alias"].into_iter().filter_map(field) {
            field.set_value("");
        }
        kept.put_back();
        // Paste, Enter, Enter: the link is on the clipboard.
        request_animation_frame(|| _ = find(".made button").map(|copy| copy.focus()));
    };
    let campaign =
        move || kept.campaign().into_iter().map(|value| view! { <span class="badge">{value}</span> }).collect_view();
    view! {
        <section class="card new-link" on:input=changed>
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
                <div class="new-link-details">
                    <div class="short-link alias">
                        {domain(None, first_domain)}
                        <Field
                            name="alias" label=t(text::alias()) placeholder=t(text::alias_here()) value=first_alias
                            hide_label=true autocomplete="off" on:input=move |event| alias.set(event_target_value(&event))
                        />
                        <AliasHint alias domain_changed/>
                    </div>
                    <div class="with-icon">
                        <Icon glyph=Glyph::Tag/>
                        <Field
                            name="tags" label=t(link_pages::tags()) placeholder=t(link_pages::tags()) value=tags
                            hide_label=true list=TAGS autocomplete="off"
                        />
                    </div>
                    {expiry()}
                </div>
                <div class="new-link-folds">
                    <Fold summary=t(link_pages::campaign()) beside=campaign.into_any()>
                        {campaign_fields(utm, Default::default())}
                    </Fold>
                    <Fold summary=t(text::more_options()) open=has_title>
                        <Field name="title" label=t(link_pages::title()) value=first_title/>
                        <div class="options">{rare_options(None, in_use)}</div>
                    </Fold>
                    {kept.reminder()}
                    {kept.twins()}
                </div>
                {move || result::<CreateLink>().map(|Shortened { link, created }| view! { <Made link created/> })}
            </Form>
        </section>
    }
}

/// The date shows only while the list says so.
fn expiry() -> AnyView {
    let mut choices = match context().frame.with_untracked(|frame| frame.default_lifetime.clone()) {
        Some(lifetime) => vec![(BY_DEFAULT, text::by_default(lifetime)), (NEVER, text::never())],
        None => vec![(BY_DEFAULT, text::never())],
    };
    let presets = [("1", common::hours(1)), ("24", text::days(1)), ("168", text::days(7)), ("720", text::days(30))];
    choices.extend(presets.map(|(hours, lifetime)| (hours, text::expires_in(lifetime))));
    choices.push((ON_A_DATE, text::on_a_date()));
    let options = choices.into_iter().map(|(value, label)| (value.to_owned(), t(label))).collect();
    view! {
        <div class="expiry">
            <Select name="lifetime" label=t(text::expires()) options hide_label=true/>
            <Field name="expires_at" kind="date" label=t(text::expiry_date()) hide_label=true/>
        </div>
    }
    .into_any()
}

#[component]
fn Made(link: Link, created: bool) -> impl IntoView {
    let name = bare(&link.short_url);
    let qr = qr_button(link.id, name.clone(), "button");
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
                {qr}
            </div>
        </div>
    }
}
