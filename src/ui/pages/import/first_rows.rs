//! The first links of a dry run, as they will be.

use duan_model::import::FirstRow;
use duan_model::text::imports as text;

use crate::ui::kit::*;

pub fn first_rows(rows: Vec<FirstRow>) -> AnyView {
    view! {
        <section class="import-first stack tight">
            <h3>{t(text::first_rows())}</h3>
            <ul>{rows.into_iter().map(link).collect_view()}</ul>
        </section>
    }
    .into_any()
}

fn link(row: FirstRow) -> AnyView {
    let without_scheme = |url: &String| url.split_once("://").map_or(url.as_str(), |(_, rest)| rest).to_owned();
    let short_urls = row.short_urls.iter().map(|url| view! { <strong>{without_scheme(url)}</strong> }).collect_view();
    let new_code = row.short_urls.is_empty().then(|| view! { <em class="muted">{t(text::new_code())}</em> });
    let times = [
        row.created_at.map(|time| text::created_at(date_time(time))),
        row.expires_at.map(|time| text::expires_at(date_time(time))),
    ];
    view! {
        <li>
            <div class="codes">{short_urls} {new_code}</div>
            <div>
                {row.title.map(|title| view! { <p>{title}</p> })}
                <p class="muted">{row.url}</p>
                <p class="facts muted">
                    {row.disabled.then(|| view! { <Badge tone=Tone::Warning label=t(text::disabled())/> })}
                    {row.tags.into_iter().map(|tag| view! { <Badge label=tag/> }).collect_view()}
                    {times.into_iter().flatten().map(|time| view! { <span>{t(time)}</span> }).collect_view()}
                </p>
            </div>
        </li>
    }
    .into_any()
}
