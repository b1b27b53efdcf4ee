//! A code that Excel stores as a number, as its cell shows it: 7 in the format `000` is the code `007`.

use duan_model::Result;
use foldhash::HashMap;

use super::sheet::Workbook;
use super::{damaged, too_large};

/// As many as a sheet has rows.
const MAX_FORMATTED_CELLS: usize = 1 << 20;
/// Excel's own limit.
const MAX_FORMAT_BYTES: usize = 255;
/// Excel turns the digits past these into zeros.
const MAX_DIGITS: usize = 15;

pub struct NumberFormats {
    /// By style.
    formats: Vec<Option<String>>,
    /// By the row's number and the column.
    styles: HashMap<(u64, usize), usize>,
}

impl NumberFormats {
    /// Those of the columns that are `wanted`.
    pub fn of(book: &mut Workbook, sheet: &str, wanted: impl Fn(usize) -> bool) -> Result<Self> {
        let mut reader = book.worksheet_cells_reader(sheet).map_err(damaged)?;
        let is_telling = |code: &&String| !["General", "@"].contains(&code.as_str()) && code.len() <= MAX_FORMAT_BYTES;
        let codes = reader.styles().iter().map(|style| style.number_format.as_ref().map(|format| &format.format_code));
        let formats: Vec<_> = codes.map(|code| code.filter(is_telling).cloned()).collect();
        let mut styles = HashMap::default();
        while let Some((row, column, style)) = reader.next_style_id().map_err(damaged)? {
            if formats[style].is_some() && wanted(column as usize) {
                styles.insert((u64::from(row) + 1, column as usize), style);
            }
            if styles.len() > MAX_FORMATTED_CELLS {
                return Err(too_large());
            }
        }
        Ok(Self { formats, styles })
    }

    /// None where digits are lost, or the format does more than pad a whole number and put text around it.
    pub fn shown(&self, row: u64, column: usize, number: &str) -> Option<String> {
        if number.len() > MAX_DIGITS {
            return None;
        }
        match self.styles.get(&(row, column)).and_then(|&style| self.formats[style].as_deref()) {
            Some(format) => formatted(number, format),
            None => Some(number.to_owned()),
        }
    }
}

fn formatted(number: &str, format: &str) -> Option<String> {
    // The text before, between and after the places for digits.
    let (mut texts, mut text) = (Vec::new(), String::new());
    let mut signs = format.chars();
    while let Some(sign) = signs.next() {
        match sign {
            '0' => texts.push(std::mem::take(&mut text)),
            '"' => text.extend(signs.by_ref().take_while(|c| *c != '"')),
            '\\' => text.extend(signs.next()),
            '-' | ' ' => text.push(sign),
            // Room as wide as the next character.
            '_' => _ = signs.next(),
            '#' | ',' => {}
            ';' => break,
            _ => return None,
        }
    }
    let places = texts.len().max(1);
    let digits = format!("{:0places$}", number.parse::<u64>().ok()?);
    let (surplus, digits) = digits.split_at(digits.len() - places);
    texts.resize(places, String::new());
    texts[0].push_str(surplus);
    let shown: String = texts.iter().zip(digits.chars()).map(|(before, digit)| format!("{before}{digit}")).collect();
    Some((shown + &text).trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_number_is_padded_and_framed_as_its_format_says() {
        for (format, shown) in [("000", "042"), ("0", "42"), ("#", "42"), ("0_ ", "42"), ("\"A\"00\\-00", "A00-42")] {
            assert_eq!(formatted("42", format).as_deref(), Some(shown), "{format}");
        }
        for (number, format) in [("12000", "0.00E+00"), ("1.1", "0.00"), ("0.5", "0%"), ("-1", "000")] {
            assert_eq!(formatted(number, format), None, "{format}");
        }
    }
}
