//! The user's dictionary: a trie that takes and drops entries one at a time.

pub(crate) mod choice;
mod entry;
pub(crate) mod file;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::entry::key;
pub use self::entry::{Effect, Entry, FullEntry, LONGEST_ENTRY};
use crate::Text;
use crate::text::characters::{is_line_break, narrow};
use crate::text::units::Unit;

const ROOT: u32 = 0;

/// What an entry says of its text. Entries that say the same share one.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Labels {
    pub pos: Option<Text>,
    pub entity: Option<Text>,
    effect: Effect,
    /// For a split, how many characters come before each cut.
    cuts: Vec<usize>,
}

impl Labels {
    pub fn is_forced(&self) -> bool {
        self.effect == Effect::Force
    }
}

/// An entry found in a text.
#[derive(Clone, Debug)]
pub struct Match {
    pub units: Range<usize>,
    pub labels: Arc<Labels>,
}

impl Match {
    /// The parts of a split, as units.
    fn parts(&self, text: &str, units: &[Unit]) -> impl Iterator<Item = Range<usize>> {
        let (mut start, mut characters) = (self.units.start, 0);
        self.units.clone().filter_map(move |unit| {
            characters += units[unit].text(text).chars().count();
            let ends_part = unit + 1 == self.units.end || self.labels.cuts.contains(&characters);
            ends_part.then(|| std::mem::replace(&mut start, unit + 1)..unit + 1)
        })
    }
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
    /// How many times an entry has been added or removed.
    pub revision: u64,
}

impl Dictionary {
    /// Adds an entry that has passed its `check`, in place of any other for the same text.
    pub fn insert(&mut self, FullEntry { word, pos, entity, effect }: FullEntry) {
        let is_cut = |c: char| effect == Effect::Split && c == ' ';
        let mut labels = Labels { pos, entity, effect, cuts: Vec::new() };
        if effect == Effect::Split {
            let spaces = key(&word).enumerate().filter(|&(_, c)| is_cut(c));
            labels.cuts = spaces.enumerate().map(|(earlier, (at, _))| at - earlier).collect();
        }
        self.revision += 1;
        let number = self.label_numbers.get(&labels).copied().unwrap_or_else(|| {
            let labels = Arc::new(labels);
            self.labels.push(labels.clone());
            *self.label_numbers.entry(labels).or_insert(self.labels.len() as u32)
        });
        let (mut parent, mut characters) = (ROOT, key(&word).filter(|&c| !is_cut(c)).peekable());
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
        self.revision += 1;
        last.and_then(|edge| self.children.get_mut(&edge)).is_some_and(|node| std::mem::take(&mut node.entry) != 0)
    }

    /// Every entry, half-width, in no order.
    pub fn entries(&self) -> Vec<FullEntry> {
        let mut edge_to = vec![(ROOT, ' '); self.children.len() + 1];
        self.children.iter().for_each(|(&edge, node)| edge_to[node.id as usize] = edge);
        let entry = |node: &Node| {
            let labels = &self.labels[node.entry.checked_sub(1)? as usize];
            let up = |&(parent, _): &(u32, char)| (parent != ROOT).then(|| edge_to[parent as usize]);
            let path: Vec<_> = std::iter::successors(Some(edge_to[node.id as usize]), up).collect();
            let spaced =
                |(at, &(_, c)): (usize, &(u32, char))| labels.cuts.contains(&at).then_some(' ').into_iter().chain([c]);
            let word = path.iter().rev().enumerate().flat_map(spaced).collect();
            Some(FullEntry { word, pos: labels.pos.clone(), entity: labels.entity.clone(), effect: labels.effect })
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
