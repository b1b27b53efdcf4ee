//! The picture that a workspace puts in its QR codes. Only its pixels are kept: the file is encoded anew.

use std::io::Cursor;

use duan_model::postgres::internal;
use duan_model::qr::{LOGO_KIB, LOGO_MOST_PIXELS};
use duan_model::text::qr as text;
use duan_model::workspace::Role;
use duan_model::{Error, ErrorCode, Result, WorkspaceId};
use png::{ColorType, Transformations};
use sea_orm::sea_query::OnConflict;
use sea_orm::{EntityTrait, IntoActiveModel, PaginatorTrait};

use super::LinkStore;
use crate::db::Db;
use crate::db::entities::logo;
use crate::scope::Scope;

/// About what it takes up in a code for print.
const KEPT_PIXELS: usize = 448;

pub(super) struct Logo {
    pub png: Vec<u8>,
    pub picture: Picture,
}

pub(super) struct Picture {
    pub width: usize,
    pub height: usize,
    /// Red, green, blue and alpha, row by row.
    pixels: Vec<[u8; 4]>,
}

pub async fn logo_file(db: &Db, scope: &Scope) -> Result<Vec<u8>> {
    stored(db, scope.workspace()).await?.ok_or_else(|| ErrorCode::NotFound.because(text::no_logo()))
}

pub async fn set_logo(store: &LinkStore, scope: &Scope, file: Vec<u8>) -> Result<()> {
    must_own(scope)?;
    let png = store.turns.compute(scope.into(), move || Picture::read(&file)?.within(KEPT_PIXELS).encoded()).await?;
    let user_id = scope.team().is_none().then_some(scope.user_id);
    let row = logo::Model { workspace_id: scope.workspace(), user_id, team_id: scope.team(), png };
    let or_replace = OnConflict::column(logo::Column::WorkspaceId).update_column(logo::Column::Png).to_owned();
    logo::Entity::insert(row.into_active_model()).on_conflict(or_replace).exec(&store.db.orm()).await?;
    Ok(())
}

pub async fn remove_logo(db: &Db, scope: &Scope) -> Result<()> {
    must_own(scope)?;
    logo::Entity::delete_by_id(scope.workspace()).exec(&db.orm()).await?;
    Ok(())
}

fn must_own(scope: &Scope) -> Result<()> {
    scope.writer()?;
    if scope.current().role == Role::Owner { Ok(()) } else { Err(ErrorCode::Forbidden.because(text::owners_only())) }
}

pub(super) async fn exists(db: &Db, workspace: WorkspaceId) -> Result<bool> {
    Ok(logo::Entity::find_by_id(workspace).count(&db.orm()).await? > 0)
}

pub(super) async fn stored(db: &Db, workspace: WorkspaceId) -> Result<Option<Vec<u8>>> {
    Ok(logo::Entity::find_by_id(workspace).one(&db.orm()).await?.map(|row| row.png))
}

fn logo_too_large() -> Error {
    ErrorCode::TooLarge.because(text::logo_too_large(LOGO_KIB, LOGO_MOST_PIXELS))
}

impl Logo {
    pub fn read(png: Vec<u8>) -> Result<Self> {
        Ok(Self { picture: Picture::read(&png)?, png })
    }
}

impl Picture {
    fn read(file: &[u8]) -> Result<Self> {
        let damaged = |_| ErrorCode::InvalidFile.because(text::not_a_png());
        if file.len() > LOGO_KIB << 10 {
            return Err(logo_too_large());
        }
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        if width.max(height) > LOGO_MOST_PIXELS {
            return Err(logo_too_large());
        }
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut bytes = vec![0; reader.output_buffer_size().ok_or_else(logo_too_large)?];
        let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
        let bytes = &bytes[..frame.buffer_size()];
        let pixels = match frame.color_type {
            ColorType::GrayscaleAlpha => {
                bytes.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
            }
            _ => bytes.as_chunks().0.to_vec(),
        };
        Ok(Self { width: frame.width as usize, height: frame.height as usize, pixels })
    }

    pub fn at(&self, x: usize, y: usize) -> [u8; 4] {
        self.pixels[y * self.width + x]
    }

    fn within(self, side: usize) -> Self {
        if self.width.max(self.height) > side { self.fitted(side) } else { self }
    }

    /// With `side` pixels on its longer side, each the mean of those that it covers.
    pub fn fitted(&self, side: usize) -> Self {
        let longer = self.width.max(self.height);
        let [width, height] = [self.width, self.height].map(|length| (length * side / longer).max(1));
        let covered = |at: usize, old: usize, new: usize| at * old / new..((at + 1) * old).div_ceil(new);
        let mut pixels = Vec::with_capacity(width * height);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let (mut colour, mut opacity, mut count) = ([0; 3], 0, 0);
            for old_y in covered(y, self.height, height) {
                for old_x in covered(x, self.width, width) {
                    let [red, green, blue, alpha] = self.at(old_x, old_y).map(usize::from);
                    // A pixel that cannot be seen must not tint its neighbours.
                    colour = [colour[0] + red * alpha, colour[1] + green * alpha, colour[2] + blue * alpha];
                    (opacity, count) = (opacity + alpha, count + 1);
                }
            }
            let [red, green, blue] = colour.map(|sum| (sum / opacity.max(1)) as u8);
            pixels.push([red, green, blue, (opacity / count) as u8]);
        }
        Self { width, height, pixels }
    }

    fn encoded(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(ColorType::Rgba);
        let mut writer = encoder.write_header().map_err(internal)?;
        writer.write_image_data(self.pixels.as_flattened()).map_err(internal)?;
        writer.finish().map_err(internal)?;
        Ok(file)
    }
}
