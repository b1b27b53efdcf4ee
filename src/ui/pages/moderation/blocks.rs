//! Making, finding and lifting blocks, and loading host lists.

use duan_model::BlockId;
use duan_model::moderation::{Block, BlockKind, BlockList, LIST_UPLOAD, LIST_UPLOAD_MIB, Listing, Loaded, Measure};
use duan_model::text::{layout, moderation as text};

use super::measures::{ForecastMeasure, forecast, refusal};
use super::nothing_found;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "list-blocks")]
async fn list_blocks(q: Option<String>, cursor: Option<String>) -> Result<Listing<Block>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let search = duan_model::moderation::Search { q, limit: None, cursor };
    duan_core::moderation::blocks::list(&app.moderation, &scope, &search).await
}

#[server(prefix = "/app/fn", endpoint = "lift-block")]
pub async fn lift_block(id: BlockId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::moderation::blocks::lift(&app.moderation, &scope, id).await?;
    Ok(Done::saying(text::lifted()))
}

#[server(prefix = "/app/fn", endpoint = "list-host-lists")]
async fn list_host_lists() -> Result<Vec<BlockList>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::moderation::block_lists::list(&app.db, &scope).await
}

#[server(prefix = "/app/fn", endpoint = "lift-host-list")]
async fn lift_host_list(name: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::moderation::block_lists::lift(&app.moderation, &scope, &name).await?;
    Ok(Done::saying(text::lifted()))
}

#[component]
pub fn BlocksPage() -> impl IntoView {
    let blocks = load(|| list_blocks(query("q"), query("cursor")));
    let lists = load(list_host_lists);
    let kinds = [(Measure::Host, text::host()), (Measure::Url, text::url()), (Measure::Link, text::short_link())];
    let options: Vec<_> = kinds.map(|(measure, label)| (measure.name().to_owned(), t(label))).into();
    let typed = |name| submitted(ForecastMeasure::PATH, name).unwrap_or_default();
    view! {
        <Page title=t(layout::blocks()) lead=t(text::blocks_lead())>
            {refusal()}
            <div class="columns wide">
                <Card title=t(text::new_block()) lead=t(text::new_block_lead())>
                    <Form action=ForecastMeasure::PATH>
                        <Hidden name="place" value="new"/>
                        <div class="new-block" on:input=|_| dismiss()>
                            <Select name="measure" label=t(text::kind()) options value=typed("measure")/>
                            <Field name="value" label=t(text::address()) value=typed("value") placeholder="example.com" inputmode="url" required=true/>
                        </div>
                        <Submit label=t(text::review())/>
                    </Form>
                    {forecast("new".to_owned())}
                </Card>
                <Card title=t(text::host_lists()) lead=t(text::host_lists_lead())>
                    {upload_form()}
                    {lists.view(|lists| lists.into_iter().map(host_list).collect_view())}
                </Card>
            </div>
            <Card class="flush">
                <Filters><Search label=t(text::search_blocks())/></Filters>
                {blocks.view(table)}
            </Card>
        </Page>
    }
}

fn upload_form() -> AnyView {
    let error = || {
        let why = if query("refused")? == "large" { text::list_too_large(LIST_UPLOAD_MIB) } else { text::no_hosts() };
        Some(view! { <p class="field-error" role="alert">{t(why)}</p> })
    };
    let loaded = || {
        let summary = Loaded::from_query(&query("loaded")?)?.summary();
        Some(view! { <Notice tone=Tone::Success>{t(summary)}</Notice> })
    };
    view! {
        <form method="post" action=as_this_account(LIST_UPLOAD) enctype="multipart/form-data" class="stack">
            <div class="field">
                <label for="host-list">{t(text::file())}</label>
                <input id="host-list" type="file" name="file" required aria-describedby="host-list-notes"/>
                <div class="field-notes" id="host-list-notes">{error}</div>
            </div>
            <Submit label=t(text::load_list()) class="" icon=Glyph::Upload/>
            {loaded}
        </form>
    }
    .into_any()
}

fn host_list(BlockList { name, hosts, loaded_at }: BlockList) -> AnyView {
    let question = t(text::lift_list(&name, hosts));
    view! {
        <Form action=LiftHostList::PATH key=name.clone() class="admin-row">
            <div class="summary"><p>{name.clone()}</p><p class="muted small">{t(text::list_summary(hosts, date(loaded_at)))}</p></div>
            <Hidden name="name" value=name/>
            <Confirm label=t(text::lift()) question class="small"/>
        </Form>
    }
    .into_any()
}

fn table(Listing { items, next }: Listing<Block>) -> AnyView {
    match (items.is_empty(), query("q")) {
        (true, Some(_)) => nothing_found(),
        (true, None) => {
            view! { <Empty icon=Glyph::Ban title=t(text::no_blocks()) text=t(text::no_blocks_text())/> }.into_any()
        }
        (false, _) => view! {
            <Table label=t(layout::blocks())>
                {table_head(vec![text::address(), text::kind(), text::since()], true)}
                <tbody>{items.into_iter().map(row).collect_view()}</tbody>
            </Table>
            <Pager next/>
        }
        .into_any(),
    }
}

fn row(Block { id, kind, value, list, created_at }: Block) -> AnyView {
    let kind = match kind {
        BlockKind::Link => text::short_link(),
        BlockKind::Url => text::url(),
        BlockKind::Host => text::host(),
    };
    view! {
        <tr class="block-entry">
            <th scope="row">
                <span class="truncate" title=value.clone()>{value.clone()}</span>
                {list.map(|list| view! { <span class="truncate muted small">{list}</span> })}
            </th>
            <td><Badge label=t(kind)/></td>
            <td class="muted nowrap">{date(created_at)}</td>
            <td class="actions">
                <Form action=LiftBlock::PATH key=id.to_string() class="inline">
                    <Hidden name="id" value=id/><Submit label=t(text::lift()) class="small"/>
                </Form>
            </td>
        </tr>
    }
    .into_any()
}
