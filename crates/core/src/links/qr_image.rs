//! Draws the QR code of a short URL, as SVG or as PNG.

use std::fmt::Write;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use duan_model::postgres::internal;
use duan_model::qr::QrColours;
use duan_model::text::qr as text;
use duan_model::{Error, Result};
use percent_encoding::{CONTROLS, utf8_percent_encode};
use qrcode::{Color, EcLevel, QrCode};

use super::logo::Logo;

/// The blank modules on each side that scanners need.
const MARGIN: usize = 4;
/// 17 cm at 300 dots an inch.
const PRINT_PIXELS: usize = 2048;
const DOTS_PER_METRE: u32 = 11_811;
/// The most modules a side of a code that has no alignment pattern in its middle, where a logo would hide it.
const WIDEST_WITH_FREE_MIDDLE: usize = 41;

pub(super) struct QrLook {
    pub colours: QrColours,
    pub logo: Option<Logo>,
}

impl QrLook {
    const PLAIN: Self = Self { colours: QrColours::PLAIN, logo: None };
}

/// The QR code of a short URL (with `?qr` added), as an `<svg>` element.
pub fn qr_svg(short_url: &str) -> Result<String> {
    svg(short_url, &QrLook::PLAIN)
}

/// For pages that embed it.
pub fn sized_qr_svg(short_url: &str, side: usize) -> Result<String> {
    Ok(qr_svg(short_url)?.replacen("<svg ", &format!("<svg width=\"{side}\" height=\"{side}\" "), 1))
}

/// For pages that embed it. Each module has a whole number of pixels, and what is left over widens the margin.
pub fn sized_qr_png(short_url: &str, side: usize) -> Result<Vec<u8>> {
    let modules = Modules::of(short_url, false)?;
    modules.png(side.max(modules.rows.len()), &QrLook::PLAIN)
}

pub(super) fn png_for_print(short_url: &str, look: &QrLook) -> Result<Vec<u8>> {
    let modules = Modules::of(short_url, look.logo.is_some())?;
    modules.png(PRINT_PIXELS.next_multiple_of(8 * modules.rows.len()), look)
}

pub(super) fn svg(short_url: &str, look: &QrLook) -> Result<String> {
    let Modules { rows, gap } = Modules::of(short_url, look.logo.is_some())?;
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
    let logo = look.logo.as_ref().map(|logo| {
        let (start, side, data) = (gap.start as f32 + 0.5, gap.len() - 1, BASE64_STANDARD.encode(&logo.png));
        format!(
            "<image xmlns:xlink=\"http://www.w3.org/1999/xlink\" x=\"{start}\" y=\"{start}\" width=\"{side}\" \
             height=\"{side}\" xlink:href=\"data:image/png;base64,{data}\"/>"
        )
    });
    let (side, QrColours { dark, light }, logo) = (rows.len(), look.colours, logo.unwrap_or_default());
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {side} {side}\" shape-rendering=\"crispEdges\">\
         <rect width=\"{side}\" height=\"{side}\" fill=\"{light}\"/><path fill=\"{dark}\" d=\"{path}\"/>{logo}</svg>"
    ))
}

struct Modules {
    /// Margin included; true is dark.
    rows: Vec<Vec<bool>>,
    /// The rows, and the columns, that are left light for a logo.
    gap: Range<usize>,
}

impl Modules {
    fn of(short_url: &str, has_logo: bool) -> Result<Self> {
        // Scanners disagree on the encoding of anything but ASCII.
        let content = format!("{}?qr", utf8_percent_encode(short_url, CONTROLS));
        let encode = |level| QrCode::with_error_correction_level(&content, level);
        let code = if has_logo {
            encode(EcLevel::H).map_err(|_| Error::invalid("logo", text::too_long()))?
        } else {
            encode(EcLevel::M).or_else(|_| encode(EcLevel::L)).map_err(internal)?
        };
        let (width, side) = (code.width(), code.width() + 2 * MARGIN);
        // At most a tenth of the modules, where this level restores three tenths. An odd number sits in the middle.
        let gap_width = match width {
            _ if !has_logo => 0,
            ..=WIDEST_WITH_FREE_MIDDLE => (width * 3 / 10 - 1) | 1,
            _ => (width / 4) | 1,
        };
        let gap = (side - gap_width) / 2..(side - gap_width) / 2 + gap_width;
        let inner = MARGIN..MARGIN + width;
        let is_dark = |x, y| {
            let is_shown = inner.contains(&x) && inner.contains(&y) && !(gap.contains(&x) && gap.contains(&y));
            is_shown && code[(x - MARGIN, y - MARGIN)] == Color::Dark
        };
        Ok(Self { rows: (0..side).map(|y| (0..side).map(|x| is_dark(x, y)).collect()).collect(), gap })
    }

    fn png(&self, side: usize, look: &QrLook) -> Result<Vec<u8>> {
        let QrColours { dark, light } = look.colours;
        let scale = side / self.rows.len();
        let edge = (side - scale * self.rows.len()) / 2;
        // Two colours take one bit a pixel.
        let blank = if look.logo.is_some() { light.0.repeat(side) } else { vec![0xFF; side.div_ceil(8)] };
        let mut pixels = blank.repeat(edge);
        for row in &self.rows {
            let mut line = blank.clone();
            for x in (0..scale * row.len()).filter(|x| row[x / scale]).map(|x| edge + x) {
                match look.logo {
                    Some(_) => line[3 * x..][..3].copy_from_slice(&dark.0),
                    None => line[x / 8] &= !(0x80 >> (x % 8)),
                }
            }
            pixels.extend(line.repeat(scale));
        }
        pixels.extend(blank.repeat(side - edge - scale * self.rows.len()));

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, side as u32, side as u32);
        if let Some(logo) = &look.logo {
            paint(pixels.as_chunks_mut().0, side, logo, (self.gap.len() - 1) * scale);
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::Fast);
            encoder.set_filter(png::Filter::Up);
        } else {
            encoder.set_depth(png::BitDepth::One);
            if look.colours != QrColours::PLAIN {
                encoder.set_color(png::ColorType::Indexed);
                encoder.set_palette([dark.0, light.0].concat());
            }
        }
        if side >= PRINT_PIXELS {
            let (xppu, yppu) = (DOTS_PER_METRE, DOTS_PER_METRE);
            encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit: png::Unit::Meter }));
        }
        let mut writer = encoder.write_header().map_err(internal)?;
        writer.write_image_data(&pixels).map_err(internal)?;
        writer.finish().map_err(internal)?;
        Ok(file)
    }
}

/// Lays the logo, `room` pixels on its longer side, over the middle of a square image.
fn paint(pixels: &mut [[u8; 3]], side: usize, logo: &Logo, room: usize) {
    let picture = logo.picture.fitted(room);
    let (left, top) = ((side - picture.width) / 2, (side - picture.height) / 2);
    for (x, y) in (0..picture.height).flat_map(|y| (0..picture.width).map(move |x| (x, y))) {
        let [red, green, blue, alpha] = picture.at(x, y).map(u32::from);
        for (under, over) in pixels[(top + y) * side + left + x].iter_mut().zip([red, green, blue]) {
            *under = ((over * alpha + u32::from(*under) * (255 - alpha)) / 255) as u8;
        }
    }
}
