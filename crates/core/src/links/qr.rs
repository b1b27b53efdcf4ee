//! The QR codes of a workspace's links as files: one, or many in a ZIP.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufWriter, Seek, Write};
use std::sync::Arc;

use duan_model::code::fold;
use duan_model::mass_edit::MOST_SELECTED;
use duan_model::postgres::internal;
use duan_model::qr::{QrColours, QrFormat, QrQuery};
use duan_model::text::links as text;
use duan_model::text::qr::no_logo;
use duan_model::{DomainId, Error, LinkId, Result, WorkspaceId};
use sqlx::{Postgres, QueryBuilder};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::logo::{self, Logo};
use super::qr_image::{QrLook, png_for_print, svg};
use super::{Filter, LinkStore};
use crate::scope::Scope;

/// Of a file's name. File systems take 255 bytes.
const STEM_CHARS: usize = 60;
/// How many links of an archive are drawn in one turn.
const STEP: usize = 4;

pub struct QrFile {
    pub name: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

/// The columns that make a `Printed`.
const PRINTED: &str = "id, domain_id, code, coalesce(workspace_id, user_id)";

/// What a link's QR code is made from.
#[derive(Clone)]
struct Printed {
    id: LinkId,
    workspace: WorkspaceId,
    code: String,
    short_url: String,
}

pub async fn qr_file(store: &LinkStore, scope: &Scope, id: LinkId, query: &QrQuery) -> Result<QrFile> {
    let link = by_ids(store, scope, &[id]).await?.pop().ok_or_else(Error::not_found)?;
    let (look, format) = (look(store, scope, link.workspace, query).await?, query.format.unwrap_or_default());
    store.turns.compute(scope.into(), move || draw(&link, format, &look)).await
}

async fn look(store: &LinkStore, scope: &Scope, workspace: WorkspaceId, query: &QrQuery) -> Result<QrLook> {
    let colours = QrColours::parse(query.color.as_deref(), query.background.as_deref())?;
    if query.logo != Some(true) {
        return Ok(QrLook { colours, logo: None });
    }
    let file = logo::stored(&store.db, workspace).await?.ok_or_else(|| Error::invalid("logo", no_logo()))?;
    Ok(QrLook { colours, logo: Some(store.turns.compute(scope.into(), || Logo::read(file)).await?) })
}

/// The codes of the scope's links with `tag`, or else of the links `ids`, each in both formats. The ZIP is in a
/// temporary file, since long aliases can make it tens of megabytes.
pub async fn qr_archive(
    store: &LinkStore,
    scope: &Scope,
    tag: Option<String>,
    ids: &[LinkId],
    query: &QrQuery,
) -> Result<File> {
    let bad_selection = || Error::invalid("ids", text::bad_selection(MOST_SELECTED));
    let links = match tag {
        Some(tag) => store.turns.costly(scope, by_tag(store, scope, &tag)).await?,
        None if (1..=MOST_SELECTED).contains(&ids.len()) => by_ids(store, scope, ids).await?,
        None => return Err(bad_selection()),
    };
    if links.len() > MOST_SELECTED {
        return Err(bad_selection());
    }
    if links.is_empty() {
        return Err(Error::not_found());
    }
    let look = Arc::new(look(store, scope, links[0].workspace, query).await?);
    let mut archive = store.turns.compute(scope.into(), QrZip::new).await?;
    for step in links.chunks(STEP) {
        let (step, look) = (step.to_vec(), look.clone());
        archive = store.turns.compute(scope.into(), move || archive.with(&step, &look)).await?;
    }
    store.turns.compute(scope.into(), move || archive.finish()).await
}

/// Those of `ids` that the scope reaches, in that order.
async fn by_ids(store: &LinkStore, scope: &Scope, ids: &[LinkId]) -> Result<Vec<Printed>> {
    let mut sql = super::access::select_by_id(store, scope, ids, PRINTED);
    sql.push(" ORDER BY array_position(").push_bind(ids).push(", id)");
    printed(store, sql).await
}

/// Up to one more than an archive holds.
async fn by_tag(store: &LinkStore, scope: &Scope, tag: &str) -> Result<Vec<Printed>> {
    let mut sql = Filter::tagged(Some(tag))?.select(&store.edge.domains, scope.own_links(), PRINTED);
    sql.push(" ORDER BY created_at DESC, id DESC LIMIT ").push_bind(MOST_SELECTED as i64 + 1);
    printed(store, sql).await
}

async fn printed(store: &LinkStore, mut sql: QueryBuilder<Postgres>) -> Result<Vec<Printed>> {
    let rows: Vec<(LinkId, DomainId, String, WorkspaceId)> =
        sql.build_query_as().persistent(false).fetch_all(&store.db.pool()).await?;
    let print = |(id, domain_id, code, workspace): (_, _, String, _)| Printed {
        id,
        workspace,
        short_url: store.edge.domains.short_url(domain_id, &code),
        code,
    };
    Ok(rows.into_iter().map(print).collect())
}

struct QrZip {
    zip: ZipWriter<BufWriter<File>>,
    names: HashSet<String>,
}

impl QrZip {
    fn new() -> Result<Self> {
        let file = tempfile::tempfile().map_err(internal)?;
        Ok(Self { zip: ZipWriter::new(BufWriter::new(file)), names: HashSet::new() })
    }

    fn with(mut self, links: &[Printed], look: &QrLook) -> Result<Self> {
        for (link, format) in links.iter().flat_map(|link| [(link, QrFormat::Png), (link, QrFormat::Svg)]) {
            let QrFile { name, bytes, .. } = draw(link, format, look)?;
            // Codes can repeat across domains, and differ only in case, which many file systems ignore.
            let name = if self.names.insert(fold(&name).into_owned()) { name } else { format!("({}) {name}", link.id) };
            let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            self.zip.start_file(name, options).map_err(internal)?;
            self.zip.write_all(&bytes).map_err(internal)?;
        }
        Ok(self)
    }

    fn finish(self) -> Result<File> {
        let mut file = self.zip.finish().map_err(internal)?.into_inner().map_err(internal)?;
        file.rewind().map_err(internal)?;
        Ok(file)
    }
}

fn draw(link: &Printed, format: QrFormat, look: &QrLook) -> Result<QrFile> {
    let (extension, media_type, bytes) = match format {
        QrFormat::Svg => ("svg", "image/svg+xml", svg(&link.short_url, look)?.into_bytes()),
        QrFormat::Png => ("png", "image/png", png_for_print(&link.short_url, look)?),
    };
    let stem: String = link.code.chars().take(STEM_CHARS).collect();
    let stem = stem.replace(|c: char| c.is_ascii_punctuation() && !"-_.".contains(c), "_");
    Ok(QrFile { name: format!("{stem}.{extension}"), media_type, bytes })
}
