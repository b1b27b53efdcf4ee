//! The search, the filters and the order of the list. On a phone all but the search wait behind a button.

use duan_model::health::Health;
use duan_model::link::Status;
use duan_model::link_list::{InUse, Sort};
use duan_model::text::{dashboard as text, health};

use crate::ui::context::context;
use crate::ui::kit::*;

const SHEET: &str = "filter-sheet";

pub fn orders() -> [(&'static str, Sort, Text); 3] {
    [
        ("", Sort::Newest, text::newest()),
        ("oldest", Sort::Oldest, text::oldest()),
        ("clicks", Sort::Clicks, text::most_clicked()),
    ]
}

#[component]
pub fn ListFilters(in_use: Data<InUse>) -> impl IntoView {
    let statuses = Status::ALL.map(|(value, status)| (value.to_owned(), t(status_name(status)))).to_vec();
    let orders = orders().map(|(value, _, name)| (value.to_owned(), t(name))).to_vec();
    let hosts = context().frame.with_untracked(|frame| frame.domains.iter().map(|(_, host)| host.clone()).collect());
    let of_links = in_use.view(|InUse { tags, makers, .. }| {
        (among("tag", text::tag, text::any_tag, tags, 1), among("created_by", text::maker, text::any_maker, makers, 2))
    });
    let healths = Health::ALL.map(|health| (health.name().to_owned(), t(health.label()))).to_vec();
    let is_checked = context().frame.with_untracked(|frame| frame.fetches) || untrack(|| query("health")).is_some();
    let at_work = || {
        let count = list_filters().iter().filter(|(name, _)| name != "q").count();
        (count > 0).then(|| view! { <span class="badge success">{count}</span> })
    };
    view! {
        <Filters>
            <Search label=t(text::search())/>
            <button type="button" class="button" popovertarget=SHEET>
                <Icon glyph=Glyph::Filter/>{t(text::filters())}{at_work}
            </button>
            <div id=SHEET class="sheet" popover="auto">
                {choice("status", text::status(), Some(text::any_status()), statuses)}
                {is_checked.then(|| choice("health", health::health(), Some(health::any_health()), healths))}
                {among("domain", text::domain, text::any_domain, hosts, 2)}
                {of_links}
                {choice("sort", text::order(), None, orders)}
            </div>
        </Filters>
    }
}

fn choice(name: &'static str, label: Text, any: Option<Text>, options: Vec<(String, String)>) -> AnyView {
    let options = any.map(|any| (String::new(), t(any))).into_iter().chain(options).collect();
    let value = untrack(|| query(name)).unwrap_or_default();
    view! { <Select name label=t(label) options value hide_label=true/> }.into_any()
}

/// A filter that is offered once there are `least` values. One that is at work shows, whether or not it is among them.
fn among(name: &'static str, label: fn() -> Text, any: fn() -> Text, values: Vec<String>, least: usize) -> AnyView {
    let listed = StoredValue::new(if values.len() < least { Vec::new() } else { values });
    let unlisted = Memo::new(move |_| query(name).filter(|value| listed.with_value(|listed| !listed.contains(value))));
    let select = move || {
        let options: Vec<_> = listed.get_value().into_iter().chain(unlisted.get()).map(|it| (it.clone(), it)).collect();
        (!options.is_empty()).then(|| choice(name, label(), Some(any()), options))
    };
    select.into_any()
}
