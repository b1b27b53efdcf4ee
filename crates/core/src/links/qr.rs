//! QR codes of short URLs: as SVG, as PNG for print, and many in a ZIP file.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{BufWriter, Seek, Write as _};

use duan_model::code::fold;
use duan_model::link::QrFormat;
use duan_model::postgres::internal;
use duan_model::text::links as text;
use duan_model::{DomainId, Error, LinkId, Result};
use percent_encoding::{CONTROLS, utf8_percent_encode};
use qrcode::{Color, EcLevel, QrCode};
use sqlx::{Postgres, QueryBuilder};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Filter, LinkStore};
use crate::scope::Scope;

/// The blank modules on each side that scanners need.
const MARGIN: usize = 4;
/// 17 cm at 300 dots an inch.
const PRINT_PIXELS: usize = 2048;
const DOTS_PER_METRE: u32 = 11_811;
const MOST_IN_ARCHIVE: usize = 500;
/// How many links of an archive are drawn in one turn.
const STEP: usize = 4;

pub struct QrFile {
    pub name: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

/// The columns that make a `Printed`.
const PRINTED: &str = "id, domain_id, code";

/// What a link's QR code is made from.
#[derive(Clone)]
struct Printed {
    id: LinkId,
    code: String,
    short_url: String,
}

pub async fn qr_file(store: &LinkStore, scope: &Scope, id: LinkId, format: QrFormat) -> Result<QrFile> {
    let link = by_ids(store, scope, &[id]).await?.pop().ok_or_else(Error::not_found)?;
    store.turns.compute(scope.into(), move || draw(&link, format)).await
}

/// The codes of the scope's links with `tag`, or else of the links `ids`, each in both formats. The ZIP is in a
/// temporary file, since long aliases can make it tens of megabytes.
pub async fn qr_archive(store: &LinkStore, scope: &Scope, tag: Option<String>, ids: &[LinkId]) -> Result<File> {
    let bad_selection = || Error::invalid("ids", text::bad_selection(MOST_IN_ARCHIVE));
    let links = match tag {
        Some(tag) => store.turns.costly(scope, by_tag(store, scope, &tag)).await?,
        None if (1..=MOST_IN_ARCHIVE).contains(&ids.len()) => by_ids(store, scope, ids).await?,
        None => return Err(bad_selection()),
    };
    if links.len() > MOST_IN_ARCHIVE {
        return Err(bad_selection());
    }
    if links.is_empty() {
        return Err(Error::not_found());
    }
    let mut archive = store.turns.compute(scope.into(), QrZip::new).await?;
    for step in links.chunks(STEP) {
        let step = step.to_vec();
        archive = store.turns.compute(scope.into(), move || archive.with(&step)).await?;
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
    sql.push(" ORDER BY created_at DESC, id DESC LIMIT ").push_bind(MOST_IN_ARCHIVE as i64 + 1);
    printed(store, sql).await
}

async fn printed(store: &LinkStore, mut sql: QueryBuilder<Postgres>) -> Result<Vec<Printed>> {
    let rows: Vec<(LinkId, DomainId, String)> =
        sql.build_query_as().persistent(false).fetch_all(&store.db.pool()).await?;
    let print = |(id, domain_id, code): (_, _, String)| Printed {
        id,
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

    fn with(mut self, links: &[Printed]) -> Result<Self> {
        for (link, format) in links.iter().flat_map(|link| [(link, QrFormat::Png), (link, QrFormat::Svg)]) {
            let QrFile { name, bytes, .. } = draw(link, format)?;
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

/// The QR code of a short URL (with `?qr` added), as an `<svg>` element.
pub fn qr_svg(short_url: &str) -> Result<String> {
    let rows = modules(short_url)?;
    let mut path = String::new();
    for (y, row) in rows.iter().enumerate() {
        let mut x = 0;
        for run in row.chunk_by(bool::eq) {
            if run[0] {
                write!(path, "M{x} {y}h{0}v1h-{0}z", run.len()).map_err(internal)?;
            }
            x += run.len();
        }
    }
    let side = rows.len();
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {side} {side}\" shape-rendering=\"crispEdges\">\
         <rect width=\"{side}\" height=\"{side}\" fill=\"#fff\"/><path fill=\"#000\" d=\"{path}\"/></svg>"
    ))
}

fn draw(link: &Printed, format: QrFormat) -> Result<QrFile> {
    let (extension, media_type, bytes) = match format {
        QrFormat::Svg => ("svg", "image/svg+xml", qr_svg(&link.short_url)?.into_bytes()),
        QrFormat::Png => ("png", "image/png", png(&modules(&link.short_url)?).map_err(internal)?),
    };
    let stem = link.code.replace(|c: char| c.is_ascii_punctuation() && !"-_.".contains(c), "_");
    Ok(QrFile { name: format!("{stem}.{extension}"), media_type, bytes })
}

/// Rows of modules, margin included; true is dark.
pub(super) fn modules(short_url: &str) -> Result<Vec<Vec<bool>>> {
    // Scanners disagree on the encoding of anything but ASCII.
    let content = format!("{}?qr", utf8_percent_encode(short_url, CONTROLS));
    let code = QrCode::with_error_correction_level(content, EcLevel::M).map_err(internal)?;
    let inner = MARGIN..MARGIN + code.width();
    let side = code.width() + 2 * MARGIN;
    let is_dark = |x, y| inner.contains(&x) && inner.contains(&y) && code[(x - MARGIN, y - MARGIN)] == Color::Dark;
    Ok((0..side).map(|y| (0..side).map(|x| is_dark(x, y)).collect()).collect())
}

fn png(rows: &[Vec<bool>]) -> Result<Vec<u8>, png::EncodingError> {
    // At one bit a pixel, a module is a whole number of bytes wide.
    let bytes_per_module = PRINT_PIXELS.div_ceil(8 * rows.len());
    let side = (8 * bytes_per_module * rows.len()) as u32;
    let mut pixels = Vec::new();
    for row in rows {
        let line = row.iter().flat_map(|&dark| std::iter::repeat_n(if dark { 0 } else { 0xFF_u8 }, bytes_per_module));
        pixels.extend(line.collect::<Vec<_>>().repeat(8 * bytes_per_module));
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_depth(png::BitDepth::One);
    let (xppu, yppu) = (DOTS_PER_METRE, DOTS_PER_METRE);
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit: png::Unit::Meter }));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}
