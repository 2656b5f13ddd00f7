//! Results. Everything counts from 0, and ranges exclude their end.

use std::ops::Range;

use compact_str::format_compact;
use serde::{Deserialize, Serialize};

use crate::decode::spans::{PLACES, place};
use crate::format::json::{reading, word_range};
use crate::values::reading::Reading;

/// A string that is stored inline when short, as nearly all words and labels are. It dereferences to `str`.
pub type Text = compact_str::CompactString;

/// An analysed text. Its `start` and `end` offsets are bytes of `text`; in its JSON they are code points.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    /// The input, unchanged.
    pub text: String,
    /// Empty for blank text.
    pub sentences: Vec<Sentence>,
}

/// A sentence. The layers of tasks that were not asked for are `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sentence {
    /// Where its first word starts.
    pub start: usize,
    /// Where its last word ends.
    pub end: usize,
    /// At least one.
    pub words: Vec<Word>,
    /// Named entities, in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entities: Option<Vec<Span>>,
    /// The predicates that have arguments, in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<Vec<Frame>>,
    /// The semantic graph, by dependent. The words' first edges form its best tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edges: Option<Vec<Edge>>,
}

/// A word, with its tag and its place in the syntactic tree if those were asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Word {
    /// As in the input.
    pub text: Text,
    /// Where it starts in the document's text.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// Its part of speech.
    pub pos: Option<Text>,
    /// The index of its head in the sentence. `None` for the root, and where there is no `deprel`.
    pub head: Option<usize>,
    /// Its relation to its head.
    pub deprel: Option<Text>,
}

/// An entity or an argument.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The entity's type or the argument's role.
    pub label: Text,
    /// As in the input.
    pub text: Text,
    /// Where it starts in the document's text. An entity may start or end inside a word.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// The fewest words of the sentence that cover it.
    #[serde(with = "word_range")]
    pub words: Range<usize>,
    /// What a time or an amount means, in the scheme `detailed`. In JSON its fields stand beside the others.
    #[serde(flatten, deserialize_with = "reading")]
    pub reading: Option<Box<Reading>>,
}

/// A predicate and its arguments.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// The index of the predicate in the sentence.
    pub predicate: usize,
    /// In order. They overlap neither each other nor the predicate.
    pub arguments: Vec<Span>,
}

/// An edge of a graph or tree, between words of one sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    /// The index of the dependent.
    pub dependent: usize,
    /// The index of the head, or `None` for the root.
    pub head: Option<usize>,
    /// The relation.
    pub label: Text,
}

/// A sentence's syntactic tree, from heads to their children.
#[derive(Clone, Debug)]
pub struct Dependents(Vec<Vec<usize>>);

impl Dependents {
    /// [`Sentence::children`].
    pub fn children(&self, word: usize) -> &[usize] {
        self.0.get(word).map_or(&[], Vec::as_slice)
    }

    /// [`Sentence::subtree`].
    pub fn subtree(&self, word: usize) -> Range<usize> {
        let (mut first, mut last) = (word, word);
        while let Some(&child) = self.children(first).first().filter(|&&child| child < first) {
            first = child;
        }
        while let Some(&child) = self.children(last).last().filter(|&&child| child > last) {
            last = child;
        }
        first..last + 1
    }
}

impl Document {
    /// The words of all sentences.
    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.sentences.iter().flat_map(|sentence| &sentence.words)
    }

    /// The entities of all sentences.
    pub fn entities(&self) -> impl Iterator<Item = &Span> {
        self.sentences.iter().flat_map(|sentence| sentence.entities.iter().flatten())
    }
}

impl Sentence {
    /// The syntactic tree, an edge per word. Empty if it was not asked for.
    pub fn tree(&self) -> impl Iterator<Item = Edge> {
        let edge =
            |(dependent, word): (usize, &Word)| Some(Edge { dependent, head: word.head, label: word.deprel.clone()? });
        self.words.iter().enumerate().filter_map(edge)
    }

    /// The best tree within the semantic graph, an edge per word. Empty if the graph was not asked for.
    pub fn semantic_tree(&self) -> impl Iterator<Item = &Edge> {
        self.edges_by_word().map(|edges| &edges[0])
    }

    /// The semantic graph's edges to each word in turn.
    pub(crate) fn edges_by_word(&self) -> impl Iterator<Item = &[Edge]> {
        self.edges.as_deref().unwrap_or_default().chunk_by(|a, b| a.dependent == b.dependent)
    }

    /// The entities as ranges of whole words. Of two that share a word, the first keeps it.
    pub fn word_entities(&self) -> impl Iterator<Item = (Range<usize>, &Text)> {
        let mut taken = 0;
        self.entities.iter().flatten().filter_map(move |entity| {
            let words = entity.words.start.max(taken)..entity.words.end.min(self.words.len());
            taken = taken.max(words.end);
            (!words.is_empty()).then_some((words, &entity.label))
        })
    }

    /// [`Self::word_entities`] as a BIOES tag per word.
    pub fn entity_tags(&self) -> Vec<Text> {
        let mut tags = vec![Text::const_new("O"); self.words.len()];
        for (words, label) in self.word_entities() {
            for word in words.clone() {
                tags[word] = format_compact!("{}-{label}", PLACES[place(word, &words)]);
            }
        }
        tags
    }

    /// The indices of the words whose syntactic head is `word`.
    pub fn children(&self, word: usize) -> impl Iterator<Item = usize> {
        (0..self.words.len()).filter(move |&other| self.words[other].head == Some(word))
    }

    /// `word` and all that it governs. A tree is projective, so these are a range.
    pub fn subtree(&self, word: usize) -> Range<usize> {
        self.dependents().subtree(word)
    }

    /// The children of every word, found in one pass. Use it in place of asking for each word's.
    pub fn dependents(&self) -> Dependents {
        let mut children = vec![Vec::new(); self.words.len()];
        for (word, head) in self.words.iter().enumerate().filter_map(|(index, word)| Some((index, word.head?))) {
            children.get_mut(head).into_iter().for_each(|children| children.push(word));
        }
        Dependents(children)
    }

    /// What is wrong with a sentence that came from outside, if an index or range in it names nothing.
    pub(crate) fn fault(&self) -> Option<String> {
        let count = self.words.len();
        let missing = |name: &str, index: usize| {
            (index >= count).then(|| format!("{name} is word {index}, but there are {count} words"))
        };
        let reversed =
            |name: &str, start: usize, end: usize| (start > end).then(|| format!("{name} ends before it starts"));
        let word_fault = |(index, word): (usize, &Word)| {
            let fault = reversed("it", word.start, word.end).or_else(|| missing("its head", word.head?))?;
            Some(format!("word {index}: {fault}"))
        };
        let span_fault = |span: &Span| {
            let Range { start, end } = span.words;
            let fault = reversed("it", span.start, span.end).or_else(|| {
                (start >= end || end > count).then(|| format!("[{start}, {end}] is no range of the {count} words"))
            })?;
            Some(format!("the span {:?}: {fault}", span.label))
        };
        let edge_fault = |edge: &Edge| {
            missing("an edge's dependent", edge.dependent).or_else(|| missing("an edge's head", edge.head?))
        };
        let frames = || self.frames.iter().flatten();
        reversed("it", self.start, self.end)
            .or_else(|| self.words.is_empty().then(|| "it has no words".into()))
            .or_else(|| self.words.iter().enumerate().find_map(word_fault))
            .or_else(|| self.entities.iter().flatten().chain(frames().flat_map(|f| &f.arguments)).find_map(span_fault))
            .or_else(|| frames().find_map(|frame| missing("a predicate", frame.predicate)))
            .or_else(|| self.edges.iter().flatten().find_map(edge_fault))
            .or_else(|| self.has_cycle().then(|| "its words' heads form a cycle".into()))
    }

    fn has_cycle(&self) -> bool {
        let dependents = self.dependents();
        let mut waiting: Vec<_> = (0..self.words.len()).filter(|&word| self.words[word].head.is_none()).collect();
        let mut reached = 0;
        while let Some(word) = waiting.pop() {
            reached += 1;
            waiting.extend(dependents.children(word));
        }
        reached < self.words.len()
    }

    /// Rewrites every `start` and `end`, as a binding does to count in its own language's units.
    pub fn map_offsets(&mut self, mut convert: impl FnMut(usize) -> usize) {
        let arguments = self.frames.iter_mut().flatten().flat_map(|frame| &mut frame.arguments);
        let spans = self.entities.iter_mut().flatten().chain(arguments).map(|span| [&mut span.start, &mut span.end]);
        let words = self.words.iter_mut().map(|word| [&mut word.start, &mut word.end]);
        for offset in [[&mut self.start, &mut self.end]].into_iter().chain(words).chain(spans).flatten() {
            *offset = convert(*offset);
        }
    }
}
