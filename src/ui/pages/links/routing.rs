//! The rows of a link's rules and of its split.

use std::sync::Arc;

use duan_model::link::{Condition, Rule, SplitTarget, limits};
use duan_model::link_form::DEVICES;
use duan_model::text::link_pages as text;

use crate::ui::kit::*;

#[component]
pub(super) fn Routing(rules: Vec<Rule>, split: Vec<SplitTarget>) -> impl IntoView {
    let rule_count = rules.len() + 1;
    // A split of one would be pointless, so an empty one starts with two rows.
    let target_count = split.len().max(1) + 1;
    let rule = Arc::new(move |row: usize| rule(row, rules.get(row).cloned()));
    let target = Arc::new(move |row: usize| target(row, split.get(row).cloned()));
    view! {
        {rows(("rules", "rule_"), [text::rules(), text::rules_hint(), text::add_rule()], text::rule, rule_count, rule)}
        {rows(("split", "split_"), [text::split(), text::split_hint(), text::add_target()], text::target, target_count, target)}
        <p class="hint without-script">{t(text::rows_without_script())}</p>
    }
}

/// A list that grows and shrinks. Each row keeps the number in its fields' names for as long as it exists.
fn rows(
    (name, field_prefix): (&'static str, &'static str),
    [legend, hint, add]: [Text; 3],
    row_name: fn(usize) -> Text,
    count: usize,
    fields: Arc<dyn Fn(usize) -> AnyView + Send + Sync>,
) -> AnyView {
    let shown = RwSignal::new((0..count.min(limits::ROUTES)).collect::<Vec<_>>());
    let next = StoredValue::new(count);
    let append = move |_| {
        shown.update(|shown| shown.push(next.get_value()));
        next.update_value(|next| *next += 1);
    };
    let row = move |row: usize| {
        let label = move || t(row_name(shown.with(|shown| shown.partition_point(|other| *other <= row))));
        let remove = move |_| shown.update(|shown| shown.retain(|other| *other != row));
        view! {
            <div class="route" role="group" aria-label=label>
                {fields(row)}
                <button
                    type="button" class="button quiet icon-only with-script" title=t(text::remove())
                    data-removes=format!("{field_prefix}{row}") on:click=remove
                >
                    <Icon glyph=Glyph::Close/><span>{t(text::remove())}</span>
                </button>
            </div>
        }
    };
    let is_full = move || shown.with(Vec::len) >= limits::ROUTES;
    let removed = move || {
        let gone = shown.with(|shown| (0..next.get_value()).filter(|row| !shown.contains(row)).collect::<Vec<_>>());
        gone.iter().map(|row| format!("{field_prefix}{row}")).collect::<Vec<_>>().join(" ")
    };
    view! {
        <fieldset class=format!("routes {name}") data-removed=removed>
            <legend>{t(legend)}</legend>
            <p class="hint">{t(hint)}</p>
            <For each=move || shown.get() key=|row| *row children=row/>
            <FieldError name/>
            <button type="button" class="button small with-script" data-adds=field_prefix disabled=is_full on:click=append>
                <Icon glyph=Glyph::Plus/>{t(add)}
            </button>
        </fieldset>
    }
    .into_any()
}

fn rule(row: usize, rule: Option<Rule>) -> AnyView {
    let (Condition { device, country, language }, url) = rule.map(|rule| (rule.when, rule.url)).unwrap_or_default();
    let name = |part: &str| format!("rule_{row}_{part}");
    let devices = DEVICES.iter().map(|&(value, device)| (value.to_owned(), t(device_name(device))));
    let options = std::iter::once((String::new(), t(text::any()))).chain(devices).collect();
    let device = DEVICES.iter().find(|&&(_, choice)| Some(choice) == device).map_or("", |&(value, _)| value);
    view! {
        <Select name=name("device") label=t(text::device()) options value=device/>
        <Field name=name("country") label=t(text::country()) value=country.unwrap_or_default() placeholder=t(text::country_example())/>
        <Field name=name("language") label=t(text::language()) value=language.unwrap_or_default() placeholder=t(text::language_example())/>
        <Field name=name("url") label=t(text::goes_to()) value=url inputmode="url"/>
    }
    .into_any()
}

fn target(row: usize, target: Option<SplitTarget>) -> AnyView {
    let (url, weight) = target.map_or((String::new(), 1), |target| (target.url, target.weight));
    view! {
        <Field name=format!("split_{row}_url") label=t(text::goes_to()) value=url inputmode="url"/>
        <Field name=format!("split_{row}_weight") label=t(text::weight()) value=weight.to_string() inputmode="numeric"/>
    }
    .into_any()
}
