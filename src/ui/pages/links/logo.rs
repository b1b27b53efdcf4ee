//! The page on which an owner sets the logo for the workspace's QR codes.

use duan_model::qr::{LOGO_KIB, LOGO_MOST_PIXELS};
use duan_model::text::qr as text;
use duan_model::workspace::Role;

use super::suggestions::links_in_use;
use crate::ui::kit::*;
use crate::ui::workspace::role;

#[server(prefix = "/app/fn", endpoint = "remove-logo")]
async fn remove_logo() -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::remove_logo(&app.db, &scope).await?;
    Ok(Done::saying(text::logo_removed()))
}

#[component]
pub fn LogoPage() -> impl IntoView {
    let content = load(links_in_use).view(|in_use| {
        let shown = in_use.has_logo.then(|| view! { <img class="qr-logo" src=scoped("/app/logo.png") alt=t(text::logo())/> });
        if role() != Some(Role::Owner) {
            return view! { {shown}<Notice>{t(text::owners_only())}</Notice> }.into_any();
        }
        let refusal = query("refused").map(|reason| {
            let why = if reason == "large" { text::logo_too_large(LOGO_KIB, LOGO_MOST_PIXELS) } else { text::not_a_png() };
            view! { <Notice tone=Tone::Danger>{t(why)}</Notice> }
        });
        let remove = in_use.has_logo.then(|| {
            view! { <Form action=RemoveLogo::PATH><Submit label=t(text::remove_logo()) class="danger"/></Form> }
        });
        view! {
            {shown}
            <form class="stack" method="post" action=as_this_account("/app/logo/upload") enctype="multipart/form-data">
                <div class="field">
                    <label for="logo-file">{t(text::logo_file())}</label>
                    <input id="logo-file" type="file" name="file" accept="image/png" required aria-describedby="logo-hint"/>
                    <p class="hint" id="logo-hint">{t(text::logo_hint(LOGO_KIB, LOGO_MOST_PIXELS))}</p>
                </div>
                {refusal}
                <Submit label=t(text::upload()) icon=Glyph::Upload/>
            </form>
            {remove}
        }
        .into_any()
    });
    view! { <Page title=t(text::logo()) lead=t(text::logo_lead())><Card>{content}</Card></Page> }
}
