//! A short URL's QR code at a size in pixels, for pages that embed it.

use duan_model::Result;
use duan_model::postgres::internal;

use super::qr::{modules, qr_svg};

pub fn sized_qr_svg(short_url: &str, side: usize) -> Result<String> {
    Ok(qr_svg(short_url)?.replacen("<svg ", &format!("<svg width=\"{side}\" height=\"{side}\" "), 1))
}

/// Each module has a whole number of pixels, and what is left over widens the margin.
pub fn sized_qr_png(short_url: &str, side: usize) -> Result<Vec<u8>> {
    let rows = modules(short_url)?;
    let side = side.max(rows.len());
    let scale = side / rows.len();
    let edge = (side - scale * rows.len()) / 2;
    let blank = vec![0xFF_u8; side.div_ceil(8)];
    let mut pixels = blank.repeat(edge);
    for row in &rows {
        let mut line = blank.clone();
        for x in (0..scale * row.len()).filter(|x| row[x / scale]).map(|x| edge + x) {
            line[x / 8] &= !(0x80 >> (x % 8));
        }
        pixels.extend(line.repeat(scale));
    }
    pixels.resize(blank.len() * side, 0xFF);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side as u32, side as u32);
    encoder.set_depth(png::BitDepth::One);
    let mut writer = encoder.write_header().map_err(internal)?;
    writer.write_image_data(&pixels).map_err(internal)?;
    writer.finish().map_err(internal)?;
    Ok(file)
}
