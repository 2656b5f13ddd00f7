//! A table for people to read.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::line::on_one_line;
use crate::{Document, Reading, Sentence, Value};

/// A longer cell, such as a URL, overflows its column rather than widen every row.
const WIDEST_COLUMN: usize = 32;

impl Document {
    /// Per sentence: its text, a row per word counted from 0, and a line per value and predicate. A blank line ends each.
    pub fn to_table(&self) -> String {
        let mut out = String::new();
        for sentence in &self.sentences {
            let text = self.text.get(sentence.start..sentence.end).unwrap_or_default();
            let _ = writeln!(out, "{}", on_one_line(text));
            write_columns(&columns(sentence), &mut out);
            for (entity, reading) in sentence.entities.iter().flatten().filter_map(|e| Some((e, e.reading.as_ref()?))) {
                let _ = writeln!(
                    out,
                    "  {}[{}] = {}",
                    entity.label,
                    on_one_line(&entity.text),
                    on_one_line(&summary(reading))
                );
            }
            for frame in sentence.frames.iter().flatten() {
                let predicate = sentence.words.get(frame.predicate).map_or("", |word| &word.text);
                let _ = write!(out, "  {}:", on_one_line(predicate));
                for argument in &frame.arguments {
                    let _ = write!(out, " {}[{}]", argument.label, on_one_line(&argument.text));
                }
                out.push('\n');
            }
            out.push('\n');
        }
        out
    }
}

/// Such as `about 5 CNY per 股`, or `P3D..P5D`.
fn summary(reading: &Reading) -> String {
    let shown = |value: &Option<Value>| value.as_ref().map(Value::to_string).unwrap_or_default();
    let is_range = reading.low.is_some() || reading.high.is_some();
    let value =
        if is_range { format!("{}..{}", shown(&reading.low), shown(&reading.high)) } else { shown(&reading.value) };
    let date = reading.date.as_ref().filter(|date| !value.starts_with(date.as_str())).map(|date| format!("({date})"));
    let (unit, per) = (reading.unit.as_deref().map(String::from), reading.per.as_ref().map(|per| format!("per {per}")));
    let parts = [reading.approximate.then(|| "about".into()), Some(value), unit, per, date];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Each column that has content, with its heading first.
fn columns(sentence: &Sentence) -> Vec<Vec<String>> {
    let words = &sentence.words;
    let arc = |head: Option<usize>, label: &str| match head.and_then(|head| Some((head, words.get(head)?))) {
        Some((index, head)) => format!("{label} ← {index} {}", on_one_line(&head.text)),
        None => label.to_owned(),
    };
    let entities = sentence.entities.iter().flat_map(|_| sentence.entity_tags());
    let graph = sentence.edges_by_word();
    let columns: [(&str, Vec<String>); 6] = [
        ("#", (0..words.len()).map(|index| index.to_string()).collect()),
        ("word", words.iter().map(|word| on_one_line(&word.text)).collect()),
        ("tag", words.iter().filter_map(|word| Some(word.pos.as_ref()?.to_string())).collect()),
        ("entity", entities.map(|tag| if tag == "O" { String::new() } else { tag.into() }).collect()),
        ("syntax", sentence.tree().map(|edge| arc(edge.head, &edge.label)).collect()),
        (
            "semantics",
            graph.map(|edges| edges.iter().map(|e| arc(e.head, &e.label)).collect::<Vec<_>>().join(", ")).collect(),
        ),
    ];
    let filled = columns.into_iter().filter(|(_, cells)| !cells.is_empty());
    filled.map(|(heading, cells)| [heading.to_owned()].into_iter().chain(cells).collect()).collect()
}

fn write_columns(columns: &[Vec<String>], out: &mut String) {
    let width = |column: &Vec<String>| column.iter().map(|cell| cell.width()).filter(|&w| w <= WIDEST_COLUMN).max();
    let widths: Vec<_> = columns.iter().map(|column| width(column).unwrap_or_default()).collect();
    for row in 0..columns.first().map_or(0, Vec::len) {
        for (column, width) in columns.iter().zip(&widths) {
            let cell = column.get(row).map_or("", String::as_str);
            let _ = write!(out, "  {cell}{:1$}", "", width.saturating_sub(cell.width()));
        }
        out.truncate(out.trim_end_matches(' ').len());
        out.push('\n');
    }
}
