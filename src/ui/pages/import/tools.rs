//! What to paste into a tool that was made for Shlink or YOURLS, and a file for ShareX.

use duan_model::text::imports as text;

use crate::ui::context::base_url;
use crate::ui::kit::*;

#[component]
pub fn ToolsCard() -> impl IntoView {
    let base_url = base_url();
    let tool = |name: &'static str, address: String, how: Text| {
        view! { <div class="stack tight"><h3>{name}</h3><p class="muted small">{t(how)}</p><CopyField text=address/></div> }
    };
    view! {
        <Card title=t(text::tools()) lead=t(text::tools_lead()) id="tools">
            {tool("Shlink", base_url.clone(), text::shlink_how())}
            {tool("YOURLS", base_url + "/yourls-api.php", text::yourls_how())}
            <DownloadForm action="/app/settings/sharex" file_name="duan.sxcu" class="stack tight">
                <h3>"ShareX"</h3>
                <p class="muted small">{t(text::sharex_how())}</p>
                <Submit label=t(text::download_sharex()) icon=Glyph::Download class=""/>
            </DownloadForm>
        </Card>
    }
}
