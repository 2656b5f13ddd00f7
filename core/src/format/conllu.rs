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
    /// DEPS, and entities in MISC as `NER=B-Nh`. Roles have no place in it.
    pub fn to_conllu(&self) -> String {
        self.to_conllu_numbered("")
    }

    /// [`Self::to_conllu`] with `prefix` before each `sent_id`, which keeps them distinct in a file of documents.
    pub fn to_conllu_numbered(&self, prefix: &str) -> String {
        let mut out = String::new();
        for (number, sentence) in (1..).zip(&self.sentences) {
            let text = self.text.get(sentence.start..sentence.end).unwrap_or_default();
            let _ = writeln!(out, "# sent_id = {prefix}{number}\n# text = {}", on_one_line(text));
            self.write_words(sentence, &mut out);
            out.push('\n');
        }
        out
    }

    fn write_words(&self, sentence: &Sentence, out: &mut String) {
        let node = |head: Option<usize>| head.map_or(0, |head| head + 1);
        let mut graph = sentence.edges_by_word();
        let entity_tags = sentence.entity_tags();
        for (id, (word, entity_tag)) in (1..).zip(sentence.words.iter().zip(entity_tags)) {
            let tag = word.pos.as_deref().unwrap_or("_");
            let (upos, xpos) = if UNIVERSAL_TAGS.contains(&tag) { (tag, "_") } else { ("_", tag) };
            let _ = write!(out, "{id}\t{}\t_\t{upos}\t{xpos}\t_\t", on_one_line(&word.text));
            let _ = match &word.deprel {
                Some(relation) => write!(out, "{}\t{relation}\t", node(word.head)),
                None => write!(out, "_\t_\t"),
            };
            let mut edges: Vec<_> = graph.next().unwrap_or_default().iter().collect();
            edges.sort_by_key(|edge| edge.head);
            write_list(out, edges.iter().map(|edge| format!("{}:{}", node(edge.head), edge.label)));
            out.push('\t');
            let is_spaced = self.text.get(word.end..).is_some_and(|rest| rest.starts_with(is_blank));
            let entity = (entity_tag != "O").then(|| format!("NER={entity_tag}"));
            write_list(out, entity.into_iter().chain((!is_spaced).then(|| "SpaceAfter=No".into())));
            out.push('\n');
        }
    }
}

fn write_list(out: &mut String, items: impl Iterator<Item = String>) {
    let joined = items.collect::<Vec<_>>().join("|");
    out.push_str(if joined.is_empty() { "_" } else { &joined });
}
