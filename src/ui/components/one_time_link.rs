//! An invitation or a reset link that was just made, for its maker to pass on.

use duan_model::account::OneTimeLink;
use duan_model::text::accounts::invitations;
use duan_model::text::moderation as text;
use leptos::prelude::*;

use super::{CopyField, Notice, Tone};
use crate::ui::context::t;
use crate::ui::format::date_time;

pub fn one_time_link(OneTimeLink { url, expires_at, mailed, mail_failed }: OneTimeLink) -> AnyView {
    let until = date_time(expires_at);
    let sentence = if mailed { text::link_mailed(until) } else { text::pass_link_on(until) };
    let tone = if mail_failed { Tone::Warning } else { Tone::Success };
    let failure = mail_failed.then(|| view! { <p role="alert">{t(invitations::mail_failed())}</p> });
    view! { <Notice tone>{failure}<p>{t(sentence)}</p><CopyField text=url/></Notice> }.into_any()
}
