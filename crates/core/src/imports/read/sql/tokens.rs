//! Cuts MySQL's SQL into tokens. Memory does not grow with a statement, which may be a whole table.

use std::io::BufRead;

use duan_model::text::imports as text;
use duan_model::{Error, Result};

use crate::imports::read::lines::{MAX_COLUMNS, MAX_RECORD_BYTES};
use crate::imports::read::{invalid_file, unreadable};

/// How much of a function's name is kept.
const FUNCTION_NAME_BYTES: usize = 200;

pub enum Token {
    /// A keyword, a bare name or a number.
    Word(Vec<u8>),
    /// A string or a name, without its quotes and escapes.
    Quoted(Vec<u8>),
    Sign(u8),
}

impl Token {
    pub fn is(&self, keyword: &str) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case(keyword.as_bytes()))
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Word(bytes) | Self::Quoted(bytes) => bytes,
            Self::Sign(_) => &[],
        }
    }
}

/// Which token stands for an item of a list that has several.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    /// A column's name comes before its type.
    First,
    /// A string comes after its character set.
    Last,
}

pub struct Tokens<R> {
    source: R,
    line: u64,
}

impl<R: BufRead> Tokens<R> {
    pub fn new(source: R) -> Self {
        Self { source, line: 1 }
    }

    /// The next token. One that is longer than a row may be is cut just past that length.
    pub fn token(&mut self) -> Result<Option<Token>> {
        while let Some(byte) = self.byte()? {
            match byte {
                b'#' => self.skip_line()?,
                b'-' if self.take(b'-')? => self.skip_line()?,
                b'/' if self.take(b'*')? => self.skip_comment()?,
                b'\'' | b'"' | b'`' => return self.quoted(byte).map(|text| Some(Token::Quoted(text))),
                _ if is_in_word(byte) => return self.word(byte).map(|word| Some(Token::Word(word))),
                _ if byte.is_ascii_whitespace() => {}
                _ => return Ok(Some(Token::Sign(byte))),
            }
        }
        Ok(None)
    }

    /// The next token of a statement that cannot end here.
    pub fn required(&mut self) -> Result<Token> {
        self.token()?.ok_or_else(|| self.broken())
    }

    /// The items up to the bracket that closes the one just read. None if they are too many or too long for a row.
    pub fn list(&mut self, keep: Keep) -> Result<Option<Vec<Token>>> {
        let mut items = Vec::new();
        let mut item = None;
        let mut depth = 1_u64;
        let mut bytes = 0;
        while depth > 0 {
            match self.required()? {
                Token::Sign(b'(') => {
                    depth += 1;
                    // What a function would give is not known, and its name must not pass for a value.
                    if let (Keep::Last, 2, Some(Token::Word(name))) = (keep, depth, &mut item) {
                        name.truncate(FUNCTION_NAME_BYTES);
                        name.extend(b"()");
                    }
                }
                Token::Sign(b')') if depth > 1 => depth -= 1,
                Token::Sign(b';') => return Err(self.broken()),
                Token::Sign(sign @ (b',' | b')')) if depth == 1 => {
                    let item = item.take().unwrap_or(Token::Quoted(Vec::new()));
                    bytes += item.bytes().len();
                    if bytes <= MAX_RECORD_BYTES && items.len() <= MAX_COLUMNS {
                        items.push(item);
                    }
                    depth -= u64::from(sign == b')');
                }
                Token::Sign(_) => {}
                token if depth == 1 && (keep == Keep::Last || item.is_none()) => item = Some(token),
                _ => {}
            }
        }
        Ok((bytes <= MAX_RECORD_BYTES && items.len() <= MAX_COLUMNS).then_some(items))
    }

    pub fn skip_statement(&mut self) -> Result<()> {
        while !matches!(self.token()?, None | Some(Token::Sign(b';'))) {}
        Ok(())
    }

    pub fn broken(&self) -> Error {
        invalid_file(text::broken_dump(self.line))
    }

    fn word(&mut self, first: u8) -> Result<Vec<u8>> {
        if first.eq_ignore_ascii_case(&b'x') && self.take(b'\'')? {
            return Ok([b"0x".as_slice(), &self.quoted(b'\'')?].concat());
        }
        let mut word = vec![first];
        while let Some(byte) = self.peek()?.filter(|byte| is_in_word(*byte)) {
            self.source.consume(1);
            push(&mut word, byte);
        }
        Ok(word)
    }

    fn quoted(&mut self, quote: u8) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        loop {
            let byte = match self.byte()?.ok_or_else(|| self.broken())? {
                byte if byte == quote && !self.take(quote)? => return Ok(text),
                b'\\' if quote != b'`' => match self.byte()?.ok_or_else(|| self.broken())? {
                    b'0' => 0,
                    b'b' => 0x08,
                    b'n' => b'\n',
                    b'r' => b'\r',
                    b't' => b'\t',
                    b'Z' => 0x1A,
                    byte => byte,
                },
                byte => byte,
            };
            push(&mut text, byte);
        }
    }

    fn skip_line(&mut self) -> Result<()> {
        while !matches!(self.byte()?, None | Some(b'\n' | b'\r')) {}
        Ok(())
    }

    fn skip_comment(&mut self) -> Result<()> {
        while let Some(byte) = self.byte()? {
            if byte == b'*' && self.take(b'/')? {
                break;
            }
        }
        Ok(())
    }

    fn peek(&mut self) -> Result<Option<u8>> {
        Ok(self.source.fill_buf().map_err(unreadable)?.first().copied())
    }

    fn byte(&mut self) -> Result<Option<u8>> {
        let byte = self.peek()?;
        self.source.consume(usize::from(byte.is_some()));
        self.line += u64::from(byte == Some(b'\n'));
        Ok(byte)
    }

    /// Reads `wanted`, if it is next.
    fn take(&mut self, wanted: u8) -> Result<bool> {
        let is_next = self.peek()? == Some(wanted);
        self.source.consume(usize::from(is_next));
        Ok(is_next)
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_$.-".contains(&byte)
}

fn push(token: &mut Vec<u8>, byte: u8) {
    if token.len() <= MAX_RECORD_BYTES {
        token.push(byte);
    }
}
