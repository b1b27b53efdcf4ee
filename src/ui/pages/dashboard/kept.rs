//! The domain, the tags and the campaign stay in the form for the next link, for as long as the tab lasts.

use duan_model::text::dashboard as text;

use super::create::{CreateLink, field};
use crate::ui::handover::Habit;
use crate::ui::kit::*;

const FIELDS: [&str; 7] = ["domain", "tags", "utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"];

/// What `FIELDS` hold.
#[derive(Clone, Copy)]
pub struct Kept(RwSignal<[String; 7]>);

impl Kept {
    /// Without JavaScript they come back with the page. An address that offers to make a link names its domain.
    pub fn new() -> Self {
        let mut values = FIELDS.map(|name| submitted(CreateLink::PATH, name).unwrap_or_default());
        let offered_domain = untrack(|| query("alias").map(|_| query("domain").unwrap_or_default()));
        if let Some(domain) = &offered_domain {
            values[0].clone_from(domain);
        }
        let kept = Self(RwSignal::new(values));
        Effect::new(move || {
            let recalled = FIELDS.into_iter().zip(Habit::Campaign.recall().unwrap_or_default());
            for (name, value) in recalled.skip(offered_domain.is_some().into()) {
                // Someone may have typed before the page came to life.
                if field(name).is_some_and(|field| field.value().is_empty()) || name == "domain" && !value.is_empty() {
                    put(name, &value);
                }
            }
            kept.note();
        });
        kept
    }

    /// The domain, the tags and the UTM values. Not reactive.
    pub fn values(self) -> (String, String, [String; 5]) {
        let [domain, tags, utm @ ..] = self.0.get_untracked();
        (domain, tags, utm)
    }

    /// The UTM values that are set. Reactive.
    pub fn campaign(self) -> Vec<String> {
        self.0.get().into_iter().skip(2).filter(|value| !value.trim().is_empty()).collect()
    }

    /// Call it when a field has changed.
    pub fn note(self) {
        let values = FIELDS.map(|name| field(name).map(|field| field.value()).unwrap_or_default());
        Habit::Campaign.keep(&values);
        self.0.set(values);
    }

    /// Call it when the form has been emptied.
    pub fn put_back(self) {
        FIELDS.into_iter().zip(self.0.get_untracked()).for_each(|(name, value)| put(name, &value));
    }

    /// Says that something is kept, with the way to drop it.
    pub fn reminder(self) -> impl IntoView {
        let clear = move |click: leptos::ev::MouseEvent| {
            click.prevent_default();
            FIELDS.into_iter().skip(1).for_each(|name| put(name, ""));
            self.note();
        };
        view! {
            <p class="kept" hidden=move || self.0.with(|values| values[1..].iter().all(String::is_empty))>
                <span>{t(text::kept())}</span>" "<a href=scoped("/app/links") on:click=clear>{t(text::clear_kept())}</a>
            </p>
        }
    }
}

/// A list that lacks the value, as when a domain has gone, stays as it is.
fn put(name: &str, value: &str) {
    if let Some(field) = field(name) {
        let before = field.value();
        field.set_value(value);
        if field.value() != value {
            field.set_value(&before);
        }
    }
}
