//! Reads the links in a JSON file one at a time, as rows of a table whose columns are their keys.

use std::cell::Cell;
use std::fmt;
use std::io::BufRead;

use duan_model::import::Format;
use duan_model::text::imports as text;
use duan_model::{Error, Result};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::lines::{MAX_COLUMNS, MAX_RECORD_BYTES, MAX_RECORD_MIB};
use super::ration::Rationed;
use super::{Layout, Row, Survey, invalid_file};
use crate::imports::formats::{Table, plain_name};

/// The keys under which a list of links may stand.
const WRAPPERS: [&str; 4] = ["links", "data", "shorturls", "items"];

/// Recognises the file, checks that all of it is JSON, and counts its links.
pub fn survey(source: impl BufRead) -> Result<Survey> {
    let (mut columns, mut names) = (Vec::new(), Vec::new());
    let mut count = 0_u64;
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
        // Such as the export of an account with no links.
        0 if has_list => Table::fixed(Format::Duan, &[]),
        0 => return Err(invalid_file(text::no_list_in_json())),
        _ => Table::recognise(columns.clone()).ok_or_else(|| super::unrecognised(&columns.join(", ")))?,
    };
    let one_page = total.filter(|total| *total > count).map(|total| text::one_page(count, total));
    Ok(Survey { layout: Layout::Json, table, last_row: count, notes: Vec::from_iter(one_page) })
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
    })?;
    Ok(())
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
    // Each item is held whole in memory.
    let left = &Cell::new(MAX_RECORD_BYTES);
    let mut walk = Walk { each, left, outline: Outline::default(), stopped: None };
    let mut parser = serde_json::Deserializer::from_reader(Rationed { source, left });
    match (&mut walk).deserialize(&mut parser).and_then(|()| parser.end()) {
        Ok(()) => Ok(walk.outline),
        Err(_) if left.get() == 0 => Err(invalid_file(text::item_too_long(MAX_RECORD_MIB))),
        Err(cause) => Err(walk.stopped.unwrap_or_else(|| invalid_file(text::not_json(cause.to_string())))),
    }
}

struct Walk<'a> {
    each: &'a mut dyn FnMut(Value) -> Result<()>,
    /// The bytes that the item being read may still take.
    left: &'a Cell<usize>,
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
            self.left.set(MAX_RECORD_BYTES);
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
