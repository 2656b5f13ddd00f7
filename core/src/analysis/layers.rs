//! Runs the heads on an encoded batch, and decodes each piece into a sentence.

use std::iter::once;
use std::ops::Range;

use super::batch::{Batch, Cut};
use super::names::names;
use super::pieces::{Piece, Words};
use crate::decode::graph::best_graph;
use crate::decode::roles::Crf;
use crate::decode::spans::{PLACES, Rule, SpanScores};
use crate::decode::tree::best_tree;
use crate::decode::{Arcs, best};
use crate::model::network::Network;
use crate::model::scheme::{Head, Heads, Scheme};
use crate::model::selection::Selection;
use crate::text::units::Kind;
use crate::{Edge, Frame, Result, Sentence, Span, Text, Word};

/// A sentence for each of the batch's pieces, with the piece's index.
pub fn analyze(
    batch: &Batch,
    pieces: &[Piece],
    texts: &[&str],
    network: &Network,
    heads: Heads,
) -> Result<Vec<(usize, Sentence)>> {
    let mut words = Selection::default();
    let first_words = batch.members.iter().map(|member| words.push(member.word_rows())).collect();
    let job = Job { batch, pieces, texts, network, words, first_words };
    let mut sentences: Vec<_> = (0..batch.members.len()).map(|member| job.bare_sentence(member)).collect();
    let mut labels = || -> Result<()> {
        heads.pos.map(|head| job.add_tags(head, heads.scheme, &mut sentences)).transpose()?;
        heads.ner.map(|head| job.add_entities(head, &mut sentences)).transpose()?;
        heads.srl.map(|(head, crf)| job.add_frames(head, crf, &mut sentences)).transpose().map(drop)
    };
    let parses = || -> Result<_> {
        let trees = heads.dep.map(|head| job.parse(head, |arcs| best_tree(arcs).into_iter().enumerate().collect()));
        let graphs = heads.sdp.map(|head| job.parse(head, |arcs| best_graph(arcs, heads.scheme.edge_threshold)));
        Ok((trees.transpose()?, graphs.transpose()?))
    };
    // On a GPU, one head's decoding overlaps another's products.
    let (labelled, parsed) = if network.is_native() { (labels(), parses()) } else { rayon_core::join(labels, parses) };
    let (trees, graphs) = labelled.and(parsed)?;
    for (word, edge) in sentences.iter_mut().flat_map(|s| &mut s.words).zip(trees.into_iter().flatten().flatten()) {
        (word.head, word.deprel) = (edge.head, Some(edge.label));
    }
    sentences.iter_mut().zip(graphs.into_iter().flatten()).for_each(|(sentence, edges)| sentence.edges = Some(edges));
    Ok(batch.members.iter().map(|member| member.piece).zip(sentences).collect())
}

struct Job<'a> {
    batch: &'a Batch,
    pieces: &'a [Piece],
    texts: &'a [&'a str],
    network: &'a Network,
    /// Every word of the batch.
    words: Selection,
    /// Where each member's words start among those.
    first_words: Vec<usize>,
}

impl Job<'_> {
    fn piece(&self, member: usize) -> &Piece {
        &self.pieces[self.batch.members[member].piece]
    }

    fn cuts(&self, member: usize) -> &[Cut] {
        &self.batch.members[member].words
    }

    fn text(&self, member: usize, bytes: &Range<usize>) -> Text {
        self.texts[self.piece(member).text][bytes.clone()].into()
    }

    fn span(&self, member: usize, label: Text, bytes: Range<usize>, words: Range<usize>) -> Span {
        Span { label, text: self.text(member, &bytes), start: bytes.start, end: bytes.end, words, reading: None }
    }

    fn bare_sentence(&self, member: usize) -> Sentence {
        let word = |Cut { bytes, .. }: &Cut| Word {
            text: self.text(member, bytes),
            start: bytes.start,
            end: bytes.end,
            ..Word::default()
        };
        let words: Vec<_> = self.cuts(member).iter().map(word).collect();
        Sentence { start: words[0].start, end: words[words.len() - 1].end, words, ..Sentence::default() }
    }

    fn add_tags(&self, head: &Head, scheme: &Scheme, sentences: &mut [Sentence]) -> Result<()> {
        let scores = self.network.tags(head, &self.batch.vectors, &self.words, head.labels.len())?;
        let mut rows = scores.chunks_exact(head.labels.len());
        for (member, sentence) in sentences.iter_mut().enumerate() {
            for ((word, cut), row) in sentence.words.iter_mut().zip(self.cuts(member)).zip(&mut rows) {
                let by_rule = match &self.piece(member).units[cut.units.clone()] {
                    [unit] if unit.kind == Kind::Link => scheme.link_tag.as_ref(),
                    [unit] if matches!(unit.kind, Kind::Emoji | Kind::Markup) => scheme.emoji_tag.as_ref(),
                    _ => None,
                };
                let given = cut.labels.as_ref().and_then(|labels| labels.pos.as_ref()).or(by_rule);
                word.pos = Some(given.unwrap_or_else(|| &head.labels[best(row.iter().copied())]).clone());
            }
        }
        Ok(())
    }

    fn add_entities(&self, head: &Head, sentences: &mut [Sentence]) -> Result<()> {
        let width = head.labels.len();
        let scores = self.network.tags(head, &self.batch.vectors, &self.batch.rows, width)?;
        for (member, sentence) in sentences.iter_mut().enumerate() {
            let (units, cuts) = (&self.piece(member).units, self.cuts(member));
            let scores = &scores[(self.batch.members[member].root_row + 1) * width..];
            let scores = SpanScores { scores, has_outside: true, kinds: width / PLACES.len() };
            let mut entities: Vec<_> = names(head, scores, self.entity_rules(member), cuts)
                .into_iter()
                .map(|(span, label)| {
                    let first = cuts.partition_point(|cut| cut.units.end <= span.start);
                    let end = cuts.partition_point(|cut| cut.units.start < span.end);
                    self.span(member, label, units[span.start].start()..units[span.end - 1].end(), first..end)
                })
                .collect();
            entities.sort_by_key(|entity| entity.start);
            sentence.entities = Some(entities);
        }
        Ok(())
    }

    /// The encoder does not see white space, which in Chinese text often stands between two names. Nor does the model
    /// look for entities in links or emoji.
    fn entity_rules(&self, member: usize) -> Vec<Rule> {
        let piece = self.piece(member);
        let mut rules = vec![Rule::Free; piece.units.len()];
        for (at, unit) in piece.units.iter().enumerate() {
            let before =
                at.checked_sub(1).map(|before| &piece.units[before]).filter(|before| before.end() < unit.start());
            if matches!(unit.kind, Kind::Link | Kind::Emoji | Kind::Markup) {
                rules[at] = Rule::Outside;
            } else if matches!(piece.words, Words::Open(_))
                && before.is_some_and(|b| b.kind == Kind::Han && unit.kind == Kind::Han)
            {
                rules[at] = Rule::Apart;
            }
        }
        rules
    }

    /// Each member's edges. Labels are scored only on the arcs that `decode` chooses.
    fn parse(&self, head: &Head, decode: impl Fn(Arcs) -> Vec<(usize, Option<usize>)>) -> Result<Vec<Vec<Edge>>> {
        let members = &self.batch.members;
        let mut nodes = Selection::default();
        for member in members {
            nodes.push(once(member.root_row).chain(member.word_rows()));
        }

        let scores = self.network.arcs(head, &self.batch.vectors, &nodes)?;
        let (mut edges, mut pairs) = (Vec::with_capacity(members.len()), Vec::new());
        let (mut rest, mut root) = (&scores[..], 0);
        for &stride in &nodes.lengths {
            let arcs = decode(Arcs { scores: rest, stride, words: stride - 1 });
            pairs.extend(arcs.iter().map(|&(word, head)| [root + 1 + word, head.map_or(root, |head| root + 1 + head)]));
            let edge = |(dependent, head)| Edge { dependent, head, label: Text::default() };
            edges.push(arcs.into_iter().map(edge).collect::<Vec<_>>());
            (rest, root) = (&rest[stride.pow(2)..], root + stride);
        }

        let scores = self.network.labels(head, &self.batch.vectors, &nodes, &pairs)?;
        for (edge, row) in edges.iter_mut().flatten().zip(scores.chunks_exact(head.labels.len())) {
            edge.label = head.edge_label(row, edge.head.is_none());
        }
        Ok(edges)
    }

    /// Roles are scored only for the words that are likely predicates.
    fn add_frames(&self, head: &Head, crf: &Crf, sentences: &mut [Sentence]) -> Result<()> {
        let likelihood = self.network.tags(head, &self.batch.vectors, &self.words, 1)?;
        let (mut predicates, mut pairs) = (Vec::new(), Vec::new());
        for (member, (sentence, &first)) in sentences.iter_mut().zip(&self.first_words).enumerate() {
            sentence.frames = Some(Vec::new());
            let words = first..first + sentence.words.len();
            for predicate in words.clone().filter(|&word| likelihood[word] > 0.0) {
                predicates.push((member, predicate - first));
                pairs.extend(words.clone().map(|word| [predicate, word]));
            }
        }
        if pairs.is_empty() {
            return Ok(());
        }

        let scores = self.network.labels(head, &self.batch.vectors, &self.words, &pairs)?;
        let mut rest = &scores[..];
        for (member, predicate) in predicates {
            let cuts = self.cuts(member);
            let emissions;
            (emissions, rest) = rest.split_at(cuts.len() * head.labels.len());
            let argument = |(words, role): (Range<usize>, usize)| {
                self.span(
                    member,
                    head.kind(role, 2),
                    cuts[words.start].bytes.start..cuts[words.end - 1].bytes.end,
                    words,
                )
            };
            let arguments: Vec<_> = crf.best_arguments(emissions, predicate).into_iter().map(argument).collect();
            if !arguments.is_empty() {
                sentences[member].frames.get_or_insert_default().push(Frame { predicate, arguments });
            }
        }
        Ok(())
    }
}
