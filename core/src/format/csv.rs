//! CSV that a spreadsheet opens as UTF-8, and in which no cell is a formula.

use std::fmt::Write;

use crate::text::characters::{is_blank, narrow};
use crate::{Document, OffsetUnit, Offsets, Reading, Value};

pub const WORD_COLUMNS: &[&str] =
    &["row", "sentence", "index", "word", "start", "end", "pos", "entity", "head", "deprel"];
pub const ENTITY_COLUMNS: &[&str] = &["row", "sentence", "entity", "label", "start", "end"];
pub const READING_COLUMNS: &[&str] = &["value", "unit", "low", "high", "approximate", "per", "date"];

/// Without the byte-order mark, Excel reads the file in the system's legacy encoding.
pub fn write_header(own: &[&str], others: impl Iterator<Item = String>, out: &mut String) {
    out.extend(["\u{feff}", &own.join(",")]);
    others.for_each(|name| write_cell(&name, out));
    out.push_str("\r\n");
}

/// `end_line` adds the record's own cells and the line break.
pub fn write_words(document: &Document, row: usize, out: &mut String, mut end_line: impl FnMut(&mut String)) {
    let offsets = Offsets::new(&document.text, OffsetUnit::CodePoint);
    let offset = |byte| offsets.get(&document.text, byte);
    for (number, sentence) in document.sentences.iter().enumerate() {
        for (index, (word, entity)) in sentence.words.iter().zip(sentence.entity_tags()).enumerate() {
            let _ = write!(out, "{row},{number},{index}");
            write_cell(&word.text, out);
            let _ = write!(out, ",{},{}", offset(word.start), offset(word.end));
            write_cell(word.pos.as_deref().unwrap_or_default(), out);
            write_cell(if entity == "O" { "" } else { &entity }, out);
            out.push(',');
            if let Some(head) = word.head {
                let _ = write!(out, "{head}");
            }
            write_cell(word.deprel.as_deref().unwrap_or_default(), out);
            end_line(out);
        }
    }
}

/// `end_line` adds the record's own cells and the line break.
pub fn write_entities(
    document: &Document,
    row: usize,
    with_readings: bool,
    out: &mut String,
    mut end_line: impl FnMut(&mut String),
) {
    let offsets = Offsets::new(&document.text, OffsetUnit::CodePoint);
    let offset = |byte| offsets.get(&document.text, byte);
    for (number, sentence) in document.sentences.iter().enumerate() {
        for entity in sentence.entities.iter().flatten() {
            let _ = write!(out, "{row},{number}");
            write_cell(&entity.text, out);
            write_cell(&entity.label, out);
            let _ = write!(out, ",{},{}", offset(entity.start), offset(entity.end));
            if with_readings {
                write_reading(entity.reading.as_deref().unwrap_or(&Reading::default()), out);
            }
            end_line(out);
        }
    }
}

/// In the order of `READING_COLUMNS`.
fn write_reading(reading: &Reading, out: &mut String) {
    let [value, low, high] =
        [&reading.value, &reading.low, &reading.high].map(|value| value.as_ref().map(Value::to_string));
    let (unit, approximate) = (reading.unit.as_deref(), reading.approximate.then_some("true"));
    for cell in [
        value.as_deref(),
        unit,
        low.as_deref(),
        high.as_deref(),
        approximate,
        reading.per.as_deref(),
        reading.date.as_deref(),
    ] {
        write_cell(cell.unwrap_or_default(), out);
    }
}

/// A comma and a cell. Control characters, which a terminal would obey, become visible.
pub fn write_cell(text: &str, out: &mut String) {
    // In some countries a spreadsheet splits at semicolons.
    let is_quoted = text.contains([',', ';', '"', '\t', '\r', '\n']);
    out.push_str(if is_quoted { ",\"" } else { "," });
    if could_be_formula(text) {
        out.push('\'');
    }
    for c in text.chars() {
        match c {
            '"' => out.push_str("\"\""),
            '\t' | '\r' | '\n' => out.push(c),
            '\0'..' ' => out.extend(char::from_u32(0x2400 + u32::from(c))),
            _ => out.push(if c.is_control() { '\u{fffd}' } else { c }),
        }
    }
    if is_quoted {
        out.push('"');
    }
}

fn could_be_formula(text: &str) -> bool {
    let is_negative_number =
        || text.starts_with('-') && text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    let first = text.chars().find(|&c| !is_blank(c)).map(narrow);
    matches!(first, Some('=' | '+' | '-' | '@')) && !is_negative_number()
}
