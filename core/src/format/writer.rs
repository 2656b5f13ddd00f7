//! Many documents as one file, written as they come.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::str::FromStr;

use serde_json::Value;

use super::{csv, html, plain};
use crate::values::DETAILED;
use crate::{Document, Error, Result};

/// The kinds of file that a [`Writer`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// [`Document::to_table`].
    Table,
    /// A line per document, with spaces between its words.
    Words,
    /// The same with `word/tag`.
    Tagged,
    /// A line per document: its record's fields, then those of [`Document::to_json`].
    JsonLines,
    /// CoNLL-U, where `sent_id` is the document's number and the sentence's, both from 1.
    Conllu,
    /// One standalone page.
    Html,
    /// CSV with a line per word, which ends with its record's fields.
    WordCsv,
    /// The same with a line per entity.
    EntityCsv,
}

const NAMES: [(&str, Format); 8] = [
    ("table", Format::Table),
    ("words", Format::Words),
    ("tagged", Format::Tagged),
    ("jsonl", Format::JsonLines),
    ("conllu", Format::Conllu),
    ("html", Format::Html),
    ("words-csv", Format::WordCsv),
    ("entities-csv", Format::EntityCsv),
];

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, format)| format).ok_or_else(|| {
            let allowed = format!("one of {}", NAMES.map(|(name, _)| name).join(", "));
            Error::InvalidOption { name: "format", allowed, value: name.into() }
        })
    }
}

/// Where a document's text came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Its line or row in the input.
    pub row: usize,
    /// What stood beside it: names, and values as JSON.
    pub fields: Vec<(String, String)>,
}

const OTHER_FIELDS: &str = "other_fields";

/// Appends a file's text to a buffer, which the caller may empty at any time.
#[derive(Clone, Debug)]
pub struct Writer {
    format: Format,
    fields_vary: bool,
    with_readings: bool,
    written: usize,
    /// The first record's fields.
    columns: Vec<String>,
}

impl Writer {
    /// A CSV has a column for each field of the first record and, if `fields_vary`, one more for the rest as JSON.
    pub fn new(format: Format, fields_vary: bool) -> Self {
        Self { format, fields_vary, with_readings: false, written: 0, columns: Vec::new() }
    }

    /// The writer for documents of this scheme. In `detailed`, an entity's line also has its value.
    pub fn for_scheme(self, scheme: &str) -> Self {
        Self { with_readings: scheme == DETAILED, ..self }
    }

    /// Adds a document.
    pub fn write(&mut self, document: &Document, record: &Record, out: &mut String) {
        self.write_draining(document, record, out, |_| {});
    }

    /// [`Self::write`] that offers `out` to `drain` after each line of a CSV. Every line repeats the record's fields, so
    /// the lines of one document may not fit in memory.
    pub fn write_draining(
        &mut self,
        document: &Document,
        record: &Record,
        out: &mut String,
        mut drain: impl FnMut(&mut String),
    ) {
        if self.written == 0 {
            self.columns = record.fields.iter().map(|(name, _)| name.clone()).collect();
            self.start(out);
        }
        self.written += 1;
        let mut cells = None;
        let end_line = |out: &mut String| {
            out.extend([cells.get_or_insert_with(|| self.cells(record)), "\r\n"]);
            drain(out);
        };
        match self.format {
            Format::Table => out.push_str(&document.to_table()),
            Format::Words | Format::Tagged => plain::write_line(document, self.format == Format::Tagged, out),
            Format::JsonLines => write_json_line(document, record, out),
            Format::Conllu => out.push_str(&document.to_conllu_numbered(&format!("{}-", self.written))),
            Format::Html => write_inert_json(&document.to_html_line(), out),
            Format::WordCsv => csv::write_words(document, record.row, out, end_line),
            Format::EntityCsv => csv::write_entities(document, record.row, self.with_readings, out, end_line),
        }
    }

    /// Ends the file.
    pub fn finish(&self, out: &mut String) {
        if self.written == 0 {
            self.start(out);
        }
        if self.format == Format::Html {
            out.push_str(&html::html_frame().1);
        }
    }

    fn start(&self, out: &mut String) {
        let own = match self.format {
            Format::WordCsv => csv::WORD_COLUMNS,
            Format::EntityCsv if self.with_readings => &[csv::ENTITY_COLUMNS, csv::READING_COLUMNS].concat(),
            Format::EntityCsv => csv::ENTITY_COLUMNS,
            Format::Html => return out.push_str(&html::html_frame().0),
            _ => return,
        };
        let reserved = [own, &[OTHER_FIELDS]].concat();
        let names = self.columns.iter().map(|name| free_name(name, &reserved, self.columns.iter()));
        csv::write_header(own, names.chain(self.fields_vary.then(|| OTHER_FIELDS.into())), out);
    }

    fn cells(&self, record: &Record) -> String {
        let mut cells = String::new();
        let fields: HashMap<_, _> = record.fields.iter().rev().map(|(name, json)| (name, json)).collect();
        for column in &self.columns {
            let json = fields.get(column).map_or("null", |json| json);
            match serde_json::from_str::<Option<String>>(json) {
                Ok(text) => csv::write_cell(&text.unwrap_or_default(), &mut cells),
                Err(_) => csv::write_cell(json, &mut cells),
            }
        }
        if self.fields_vary {
            let columns: HashSet<_> = self.columns.iter().collect();
            let others = record.fields.iter().filter(|(name, _)| !columns.contains(name));
            let members: Vec<_> = others.map(|(name, json)| format!("{}:{json}", Value::from(&**name))).collect();
            let object = if members.is_empty() { String::new() } else { format!("{{{}}}", members.join(",")) };
            csv::write_cell(&object, &mut cells);
        }
        cells
    }
}

/// A field's name or, if the format has that name for itself, `input_` and the name.
fn free_name<'a>(name: &str, reserved: &[&str], fields: impl Iterator<Item = &'a String> + Clone) -> String {
    let mut free = name.to_owned();
    while reserved.contains(&&*free) || (free != name && fields.clone().any(|field| *field == free)) {
        free.insert_str(0, "input_");
    }
    free
}

fn write_json_line(document: &Document, record: &Record, out: &mut String) {
    out.push('{');
    for (name, json) in &record.fields {
        let name = free_name(name, &["text", "sentences"], record.fields.iter().map(|(name, _)| name));
        write_inert_json(&format!("{}:{json},", Value::from(name)), out);
    }
    write_inert_json(&document.to_json()[1..], out);
    out.push('\n');
}

/// Escapes what JSON allows in a string, but a terminal obeys or a reader of lines takes for a line's end.
fn write_inert_json(json: &str, out: &mut String) {
    let mut copied = 0;
    // Only three bytes can start such a character, and looking for them is much faster than decoding.
    for (at, _) in json.bytes().enumerate().filter(|(_, byte)| matches!(byte, 0x7f | 0xc2 | 0xe2)) {
        if let Some(c @ ('\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')) =
            json[at..].chars().next()
        {
            let _ = write!(out, "{}\\u{:04x}", &json[copied..at], u32::from(c));
            copied = at + c.len_utf8();
        }
    }
    out.push_str(&json[copied..]);
}
