//! The user's dictionary: a trie that takes and drops entries one at a time.

pub(crate) mod choice;
pub(crate) mod file;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::text::characters::{is_blank, is_line_break, narrow};
use crate::text::units::{Unit, runs};
use crate::{Error, Result, Text};

/// The most characters in an entry.
pub const LONGEST_ENTRY: usize = 128;
const ROOT: u32 = 0;

/// A dictionary entry. It matches text of either width, and any white space within a line where it has a space.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// What comes out as one word.
    pub word: Text,
    /// Its tag, in place of the model's.
    pub pos: Option<Text>,
    /// Makes it an entity with this label.
    pub entity: Option<Text>,
}

impl From<&str> for Entry {
    fn from(word: &str) -> Self {
        Self { word: word.into(), ..Self::default() }
    }
}

impl Entry {
    /// What is wrong with the entry, if anything.
    fn fault(&self) -> Option<String> {
        let mut labels = [&self.pos, &self.entity].into_iter().flatten();
        match key(&self.word).take(LONGEST_ENTRY + 1).count() {
            0 => Some("is empty or only white space".into()),
            length if length > LONGEST_ENTRY => Some(format!("is longer than the limit of {LONGEST_ENTRY} characters")),
            _ => labels
                .find(|label| label.is_empty() || label.contains(|c| is_blank(c) || c == '|'))
                .map(|label| format!("has the label {label:?}, which is empty or holds white space or `|`")),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let word = || self.word.chars().take(40).collect();
        self.fault().map_or(Ok(()), |cause| Err(Error::InvalidEntry { word: word(), cause }))
    }
}

/// What an entry says of its word. Entries with the same labels share one.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Labels {
    pub pos: Option<Text>,
    pub entity: Option<Text>,
}

/// An entry found in a text.
#[derive(Clone, Debug)]
pub struct Match {
    pub units: Range<usize>,
    pub labels: Arc<Labels>,
}

#[derive(Clone, Copy)]
struct Node {
    id: u32,
    /// One more than the index of the labels of the entry that ends here, or 0.
    entry: u32,
}

#[derive(Clone, Default)]
pub struct Dictionary {
    children: FxHashMap<(u32, char), Node>,
    labels: Vec<Arc<Labels>>,
    label_numbers: FxHashMap<Arc<Labels>, u32>,
}

fn key(word: &str) -> impl Iterator<Item = char> {
    runs(word).flat_map(|run| [' '].into_iter().chain(word[run].chars().map(narrow))).skip(1)
}

impl Dictionary {
    /// Adds an entry that has passed its `check`, or replaces the labels of the same word.
    pub fn insert(&mut self, entry: Entry) {
        let labels = Labels { pos: entry.pos, entity: entry.entity };
        let number = self.label_numbers.get(&labels).copied().unwrap_or_else(|| {
            let labels = Arc::new(labels);
            self.labels.push(labels.clone());
            *self.label_numbers.entry(labels).or_insert(self.labels.len() as u32)
        });
        let (mut parent, mut characters) = (ROOT, key(&entry.word).peekable());
        while let Some(c) = characters.next() {
            let fresh = Node { id: self.children.len() as u32 + 1, entry: 0 };
            let node = self.children.entry((parent, c)).or_insert(fresh);
            if characters.peek().is_none() {
                node.entry = number;
            }
            parent = node.id;
        }
    }

    /// Whether the word was an entry.
    pub fn remove(&mut self, word: &str) -> bool {
        let (mut parent, mut last) = (ROOT, None);
        for c in key(word) {
            let Some(node) = self.children.get(&(parent, c)) else { return false };
            (last, parent) = (Some((parent, c)), node.id);
        }
        last.and_then(|edge| self.children.get_mut(&edge)).is_some_and(|node| std::mem::take(&mut node.entry) != 0)
    }

    /// Every entry, half-width, in no order.
    pub fn entries(&self) -> Vec<Entry> {
        let mut edge_to = vec![(ROOT, ' '); self.children.len() + 1];
        self.children.iter().for_each(|(&edge, node)| edge_to[node.id as usize] = edge);
        let entry = |node: &Node| {
            let labels = &self.labels[node.entry.checked_sub(1)? as usize];
            let up = |&(parent, _): &(u32, char)| (parent != ROOT).then(|| edge_to[parent as usize]);
            let path: Vec<_> = std::iter::successors(Some(edge_to[node.id as usize]), up).collect();
            let word = path.iter().rev().map(|&(_, c)| c).collect();
            Some(Entry { word, pos: labels.pos.clone(), entity: labels.entity.clone() })
        };
        self.children.values().filter_map(entry).collect()
    }

    /// Every occurrence of an entry that covers whole units, by start and then end.
    pub fn find(&self, text: &str, units: &[Unit]) -> impl Iterator<Item = Match> {
        const BLOCK: usize = 256;
        let blocks = (0..units.len()).step_by(BLOCK).take_while(|_| !self.children.is_empty());
        blocks.flat_map(|block| self.find_from(block..units.len().min(block + BLOCK), text, units))
    }

    /// A large trie misses the cache at every step. Walks that advance side by side wait for memory together.
    fn find_from(&self, starts: Range<usize>, text: &str, units: &[Unit]) -> Vec<Match> {
        let mut matches = Vec::new();
        let step = |node: Node, c: char| self.children.get(&(node.id, narrow(c))).copied();
        let mut walks: Vec<_> = starts.map(|start| (start..start, Node { id: ROOT, entry: 0 })).collect();
        while !walks.is_empty() {
            walks.retain_mut(|(span, node)| {
                let Some(unit) = units.get(span.end) else { return false };
                let gap = if span.start == span.end { "" } else { units[span.end - 1].gap(unit, text) };
                let mut characters = (!gap.is_empty()).then_some(' ').into_iter().chain(unit.text(text).chars());
                span.end += 1;
                characters.try_fold(*node, step).map(|next| *node = next).is_some() && !gap.contains(is_line_break)
            });
            matches.extend(walks.iter().filter_map(|(span, node)| {
                Some(Match { units: span.clone(), labels: self.labels[node.entry.checked_sub(1)? as usize].clone() })
            }));
        }
        matches.sort_by_key(|found| found.units.start);
        matches
    }
}
