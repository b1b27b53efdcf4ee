//! Reads the links in a JSON file one at a time, as rows of a table whose columns are their keys.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, Read};

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::lines::{MAX_COLUMNS, MAX_RECORD_BYTES, MAX_RECORD_MIB};
use super::{Row, Table, invalid_file};
use crate::model::text::transfer as text;
use crate::model::{Error, Result};
use crate::server::transfer::formats::plain_name;

/// The keys under which a list of links may stand.
const WRAPPERS: [&str; 4] = ["links", "data", "shorturls", "items"];

/// Recognises the file, checks that all of it is JSON, and counts its links. Last is the total that it claims, if it is
/// one page of a list.
pub fn survey(source: impl BufRead) -> Result<(Table, u64, Option<u64>)> {
    let (mut columns, mut names, mut count) = (Vec::new(), Vec::new(), 0_u64);
    let Outline { has_list, total } = items(source, &mut |item| {
        count += 1;
        for (key, _) in flatten(item) {
            let name = plain_name(&key);
            if names.len() < MAX_COLUMNS && !names.contains(&name) {
                names.push(name);
                columns.push(key);
            }
        }
        Ok(())
    })?;
    let table = match count {
        0 if has_list => Table::empty(),
        0 => return Err(invalid_file(text::no_list_in_json())),
        _ => Table::recognise(columns.clone()).ok_or_else(|| super::unrecognised(&columns.join(", ")))?,
    };
    Ok((table, count, total.filter(|total| *total > count)))
}

pub fn rows(source: impl BufRead, columns: &[String], each: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
    let names: Vec<_> = columns.iter().map(|column| plain_name(column)).collect();
    let mut number = 0;
    items(source, &mut |item| {
        number += 1;
        let fault = (!item.is_object()).then(|| invalid_file(text::not_an_object()));
        let mut cells = vec![String::new(); names.len()];
        for (key, value) in flatten(item) {
            let key = plain_name(&key);
            if let Some(column) = names.iter().position(|name| *name == key) {
                cells[column] = cell(value);
            }
        }
        each(Row { number, cells, fault })
    })
    .map(drop)
}

/// An object's keys, with those of the objects directly inside it as `outer.inner`.
fn flatten(item: Value) -> Vec<(String, Value)> {
    let Value::Object(item) = item else { return Vec::new() };
    let mut pairs = Vec::with_capacity(item.len());
    for (key, value) in item {
        match value {
            Value::Object(inner) => {
                pairs.extend(inner.into_iter().map(|(part, value)| (format!("{key}.{part}"), value)))
            }
            value => pairs.push((key, value)),
        }
    }
    pairs
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Array(list) if list.is_empty() => String::new(),
        Value::String(text) => text.trim().to_owned(),
        value => value.to_string(),
    }
}

/// What stands around the items.
#[derive(Default)]
struct Outline {
    has_list: bool,
    total: Option<u64>,
}

/// Gives `each` every item of the file's list.
fn items(source: impl BufRead, each: &mut dyn FnMut(Value) -> Result<()>) -> Result<Outline> {
    let item_bytes = &Cell::new(0);
    let mut walk = Walk { each, item_bytes, outline: Outline::default(), stopped: None };
    let mut parser = serde_json::Deserializer::from_reader(Rationed { source, item_bytes });
    match (&mut walk).deserialize(&mut parser).and_then(|()| parser.end()) {
        Ok(()) => Ok(walk.outline),
        Err(_) if item_bytes.get() > MAX_RECORD_BYTES => Err(invalid_file(text::item_too_long(MAX_RECORD_MIB))),
        Err(cause) => Err(walk.stopped.unwrap_or_else(|| invalid_file(text::not_json(cause.to_string())))),
    }
}

/// Fails once one item has taken too many bytes, since each is held whole in memory.
struct Rationed<'a, R> {
    source: R,
    item_bytes: &'a Cell<usize>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.item_bytes.update(|bytes| bytes + length);
        if self.item_bytes.get() > MAX_RECORD_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(length) }
    }
}

struct Walk<'a> {
    each: &'a mut dyn FnMut(Value) -> Result<()>,
    item_bytes: &'a Cell<usize>,
    outline: Outline,
    stopped: Option<Error>,
}

impl<'de> DeserializeSeed<'de> for &mut Walk<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of links")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        self.outline.has_list = true;
        while let Some(item) = list.next_element()? {
            self.item_bytes.set(0);
            if let Err(error) = (self.each)(item) {
                self.stopped = Some(error);
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some(key) = object.next_key::<String>()? {
            match plain_name(&key).as_str() {
                name if WRAPPERS.contains(&name) => object.next_value_seed(&mut *self)?,
                "total" | "pagination" => {
                    let value: Value = object.next_value()?;
                    self.outline.total = value.as_u64().or(value["totalItems"].as_u64());
                }
                _ => object.next_value().map(|IgnoredAny| ())?,
            }
        }
        Ok(())
    }
}
