//! How a QR code is to look.

use std::fmt;

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::text::qr as text;
use crate::{Error, Result};

/// The largest file that is taken for a logo.
pub const LOGO_KIB: usize = 1024;
pub const LOGO_MOST_PIXELS: u32 = 2048;
/// Of 255. Scanners see brightness alone, and print is graded as poor under two fifths.
const LEAST_CONTRAST: i32 = 102;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum QrFormat {
    #[default]
    Svg,
    Png,
}

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct QrQuery {
    #[param(inline)]
    pub format: Option<QrFormat>,
    /// Six hex digits; black unless given.
    pub color: Option<String>,
    /// Six hex digits; white unless given.
    pub background: Option<String>,
    /// Put the workspace's logo in the middle.
    pub logo: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    fn parse(typed: &str, field: &str) -> Result<Self> {
        let digits = typed.strip_prefix('#').unwrap_or(typed);
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, red, green, blue]) if digits.len() == 6 && !digits.starts_with('+') => Ok(Self([red, green, blue])),
            _ => Err(Error::invalid(field, text::bad_colour())),
        }
    }

    fn brightness(self) -> i32 {
        let [red, green, blue] = self.0.map(i32::from);
        (299 * red + 587 * green + 114 * blue) / 1000
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// A pair that scans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QrColours {
    pub dark: Rgb,
    pub light: Rgb,
}

impl QrColours {
    pub const PLAIN: Self = Self { dark: Rgb([0; 3]), light: Rgb([255; 3]) };

    pub fn parse(color: Option<&str>, background: Option<&str>) -> Result<Self> {
        let dark = color.map_or(Ok(Self::PLAIN.dark), |typed| Rgb::parse(typed, "color"))?;
        let light = background.map_or(Ok(Self::PLAIN.light), |typed| Rgb::parse(typed, "background"))?;
        match light.brightness() - dark.brightness() {
            LEAST_CONTRAST.. => Ok(Self { dark, light }),
            ..0 => Err(Error::invalid("color", text::inverted())),
            _ => Err(Error::invalid("color", text::too_pale())),
        }
    }
}
