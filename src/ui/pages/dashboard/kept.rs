//! The domain, the tags and the campaign stay in the form for the next link, for as long as the tab lasts.

use duan_model::text::dashboard as text;

use super::create::{CreateLink, field};
use crate::ui::handover::Habit;
use crate::ui::kit::*;

const FIELDS: [&str; 7] = ["domain", "tags", "utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"];

#[derive(Clone, Copy)]
pub struct Kept {
    /// What `FIELDS` hold.
    now: RwSignal<[String; 7]>,
    /// What they held before anything was typed for this link.
    inherited: RwSignal<[String; 7]>,
}

impl Kept {
    /// Without JavaScript they come back with the page. An address that offers to make a link names its domain.
    pub fn new() -> Self {
        let mut values = FIELDS.map(|name| submitted(CreateLink::PATH, name).unwrap_or_default());
        let offered_domain = untrack(|| query("alias").map(|_| query("domain").unwrap_or_default()));
        if let Some(domain) = &offered_domain {
            values[0].clone_from(domain);
        }
        let twins = FIELDS.map(|name| submitted(CreateLink::PATH, &format!("was_{name}")).unwrap_or_default());
        let inherited = if untrack(result::<CreateLink>).is_some() { values.clone() } else { twins };
        let kept = Self { now: RwSignal::new(values), inherited: RwSignal::new(inherited) };
        Effect::new(move || {
            let recalled = Habit::Campaign.recall().unwrap_or_default();
            kept.inherited
                .update(|inherited| inherited.iter_mut().zip(&recalled).for_each(|(to, from)| to.clone_from(from)));
            for (name, value) in FIELDS.into_iter().zip(recalled).skip(offered_domain.is_some().into()) {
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
        let [domain, tags, utm @ ..] = self.now.get_untracked();
        (domain, tags, utm)
    }

    /// The UTM values that are set. Reactive.
    pub fn campaign(self) -> Vec<String> {
        self.now.get().into_iter().skip(2).filter(|value| !value.trim().is_empty()).collect()
    }

    /// Call it when a field has changed.
    pub fn note(self) {
        let values = FIELDS.map(|name| field(name).map(|field| field.value()).unwrap_or_default());
        Habit::Campaign.keep(&values);
        self.now.set(values);
    }

    /// Call it when the form has been emptied.
    pub fn put_back(self) {
        FIELDS.into_iter().zip(self.now.get_untracked()).for_each(|(name, value)| put(name, &value));
        self.inherited.set(self.now.get_untracked());
    }

    /// By these a UTM value that was only kept gives way to one that a pasted URL brings.
    pub fn twins(self) -> impl IntoView {
        move || {
            FIELDS.into_iter().zip(self.inherited.get()).skip(2).map(|(name, value)| was(name, &value)).collect_view()
        }
    }

    /// Says that something is kept, with the way to drop it.
    pub fn reminder(self) -> impl IntoView {
        let clear = move |click: leptos::ev::MouseEvent| {
            click.prevent_default();
            FIELDS.into_iter().skip(1).for_each(|name| put(name, ""));
            self.note();
        };
        view! {
            <p class="kept" hidden=move || self.now.with(|values| values[1..].iter().all(String::is_empty))>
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
