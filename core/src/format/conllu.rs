//! CoNLL-U.

use std::fmt::Write;

use super::line::on_one_line;
use crate::text::characters::is_blank;
use crate::{Document, Sentence};

const UNIVERSAL_TAGS: [&str; 17] = [
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT", "SCONJ",
    "SYM", "VERB", "X",
];

impl Document {
    /// CoNLL-U, with sentences numbered from 1. Universal tags go in UPOS and others in XPOS, the semantic graph in
    /// DEPS, and entities in MISC as `NER=B-Nh`. Roles have no place in it. MISC also has the white space, so that the
    /// words rebuild the text.
    pub fn to_conllu(&self) -> String {
        self.to_conllu_numbered("")
    }

    /// [`Self::to_conllu`] with `prefix` before each `sent_id`, which keeps them distinct in a file of documents. Less
    /// a final `-`, it is also the `newdoc id`.
    pub fn to_conllu_numbered(&self, prefix: &str) -> String {
        let mut out = String::new();
        if !self.sentences.is_empty() {
            let id = on_one_line(prefix.strip_suffix('-').unwrap_or(prefix));
            out.extend(["# newdoc", if id.is_empty() { "" } else { " id = " }, &id, "\n"]);
        }
        for (index, sentence) in self.sentences.iter().enumerate() {
            let text = on_one_line(self.slice(sentence.start, sentence.end));
            let _ = writeln!(out, "# sent_id = {prefix}{}\n# text = {text}", index + 1);
            let before = if index == 0 { self.slice(0, sentence.start) } else { "" };
            let end = self.sentences.get(index + 1).map_or(self.text.len(), |next| next.start);
            self.write_words(sentence, before, end, &mut out);
            out.push('\n');
        }
        out
    }

    fn slice(&self, start: usize, end: usize) -> &str {
        self.text.get(start..end).unwrap_or_default()
    }

    /// `before` is white space that no earlier word accounts for, and that after the last word stops at `end`.
    fn write_words(&self, sentence: &Sentence, mut before: &str, end: usize, out: &mut String) {
        let node = |head: Option<usize>| head.map_or(0, |head| head + 1);
        let mut graph = sentence.edges_by_word();
        let entity_tags = sentence.entity_tags();
        for (id, (word, entity_tag)) in (1..).zip(sentence.words.iter().zip(entity_tags)) {
            let tag = word.pos.as_deref().unwrap_or("_");
            let (upos, xpos) = if UNIVERSAL_TAGS.contains(&tag) { (tag, "_") } else { ("_", tag) };
            let form = on_one_line(&word.text);
            let _ = write!(out, "{id}\t{form}\t_\t{upos}\t{xpos}\t_\t");
            let _ = match &word.deprel {
                Some(relation) => write!(out, "{}\t{relation}\t", node(word.head)),
                None => write!(out, "_\t_\t"),
            };
            let mut edges: Vec<_> = graph.next().unwrap_or_default().iter().collect();
            edges.sort_by_key(|edge| edge.head);
            write_list(out, edges.iter().map(|edge| format!("{}:{}", node(edge.head), edge.label)));
            out.push('\t');
            let items = [
                (entity_tag != "O").then(|| format!("NER={entity_tag}")),
                match self.slice(word.end, sentence.words.get(id).map_or(end, |next| next.start)) {
                    "" => Some("SpaceAfter=No".into()),
                    " " => None,
                    after => Some(format!("SpacesAfter={}", escaped(after))),
                },
                (!before.is_empty()).then(|| format!("SpacesBefore={}", escaped(std::mem::take(&mut before)))),
                (form != word.text).then(|| format!("SpacesInToken={}", escaped(&word.text))),
            ];
            write_list(out, items.into_iter().flatten());
            out.push('\n');
        }
    }
}

/// With UDPipe's escapes, and `\uXXXX` or `\UXXXXXXXX` for other white space.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        ' ' => "\\s".into(),
        '\t' => "\\t".into(),
        '\r' => "\\r".into(),
        '\n' => "\\n".into(),
        '|' => "\\p".into(),
        '\\' => "\\\\".into(),
        _ if !is_blank(c) => c.to_string(),
        ..='\u{ffff}' => format!("\\u{:04X}", u32::from(c)),
        _ => format!("\\U{:08X}", u32::from(c)),
    };
    text.chars().map(escape).collect()
}

fn write_list(out: &mut String, items: impl Iterator<Item = String>) {
    let joined = items.collect::<Vec<_>>().join("|");
    out.push_str(if joined.is_empty() { "_" } else { &joined });
}
