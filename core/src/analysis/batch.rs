//! Batches pieces by length, runs the encoder, and finds the words.

use std::ops::Range;
use std::sync::Arc;

use super::pieces::{Piece, Words};
use crate::decode::spans::{PLACES, Rule, SpanScores, best_spans};
use crate::dictionary::choice::words_around;
use crate::dictionary::{Labels, Match};
use crate::model::manifest::FRAME_ROWS;
use crate::model::network::{Network, Vectors};
use crate::model::scheme::Head;
use crate::model::selection::Selection;
use crate::model::vocabulary::Vocabulary;
use crate::text::units::{Kind, Unit};
use crate::{Error, Result};

/// The encoder does not see white space, so a spaced pair is one word unless the model objects by more than this.
const SPACED_PAIR_PRIOR: f32 = 6.0;

/// Batches of at most `rows` rows, longest first so that the last to finish are quick. A small call is still spread
/// over all `workers`.
pub fn batches(pieces: &[Piece], rows: usize, workers: usize) -> Vec<Vec<usize>> {
    const FEWEST_ROWS: usize = 128;
    let size = |index: usize| pieces[index].units.len() + pieces[index].context.len() + FRAME_ROWS;
    let total: usize = (0..pieces.len()).map(size).sum();
    let limit = (total / workers + total / (8 * workers)).clamp(FEWEST_ROWS, rows);
    let mut order: Vec<_> = (0..pieces.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(size(index)));
    let (mut batches, mut filled): (Vec<Vec<usize>>, _) = (Vec::new(), 0);
    for index in order {
        match batches.last_mut() {
            Some(batch) if filled + size(index) <= limit => batch.push(index),
            _ => {
                batches.push(vec![index]);
                filled = 0;
            }
        }
        filled += size(index);
    }
    batches
}

/// Does `work` on a batch or, where a device runs out of memory, on each half of it.
pub fn halving<R>(members: &[usize], work: &impl Fn(&[usize]) -> Result<R>) -> Result<Vec<R>> {
    match work(members) {
        Err(Error::OutOfMemory(_)) if members.len() > 1 => {
            let (first, second) = members.split_at(members.len() / 2);
            Ok(halving(first, work)?.into_iter().chain(halving(second, work)?).collect())
        }
        result => Ok(vec![result?]),
    }
}

pub struct Cut {
    pub units: Range<usize>,
    pub bytes: Range<usize>,
    /// If the word is a dictionary entry.
    pub labels: Option<Arc<Labels>>,
}

pub struct Segmented {
    /// The piece's index in the call.
    pub piece: usize,
    /// The row of the start token, which stands for the root. The units' rows follow.
    pub root_row: usize,
    pub words: Vec<Cut>,
}

impl Segmented {
    /// A word is represented by its first unit.
    pub fn word_rows(&self) -> impl Iterator<Item = usize> {
        self.words.iter().map(|word| self.root_row + 1 + word.units.start)
    }
}

/// Pieces that have been through the encoder, and their words.
pub struct Batch {
    pub vectors: Vectors,
    /// All of the rows.
    pub rows: Selection,
    pub members: Vec<Segmented>,
}

impl Batch {
    pub fn encode(
        members: &[usize],
        pieces: &[Piece],
        texts: &[&str],
        vocabulary: &Vocabulary,
        network: &Network,
        seg: &Head,
    ) -> Result<Self> {
        let (mut tokens, mut shapes) = (Vec::new(), Vec::new());
        let (mut rows, mut segmented) = (Selection::default(), Vec::new());
        for &index in members {
            let (piece, root_row) = (&pieces[index], tokens.len());
            vocabulary.push_rows(piece.units.iter().chain(&piece.context), texts[piece.text], &mut tokens, &mut shapes);
            rows.push(root_row..tokens.len());
            segmented.push(Segmented { piece: index, root_row, words: Vec::new() });
        }
        let vectors = network.encode(&tokens, &shapes, &rows)?;

        let has_open_words = members.iter().any(|&index| matches!(pieces[index].words, Words::Open(_)));
        let scores = has_open_words.then(|| network.tags(seg, &vectors, &rows, PLACES.len())).transpose()?;
        for member in &mut segmented {
            let piece = &pieces[member.piece];
            member.words = match &piece.words {
                Words::Given(words) => {
                    words.iter().cloned().map(|(units, bytes)| Cut { units, bytes, labels: None }).collect()
                }
                Words::Open(matches) => {
                    let scores = &scores.as_deref().unwrap_or_default()[(member.root_row + 1) * PLACES.len()..];
                    segment(
                        texts[piece.text],
                        &piece.units,
                        matches,
                        SpanScores { scores, has_outside: false, kinds: 1 },
                    )
                }
            };
        }
        Ok(Self { vectors, rows, members: segmented })
    }
}

/// Two Han characters that the writer has set off with white space, as in a list or a query.
fn spaced_pairs(units: &[Unit]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    units.chunk_by(|a, b| a.end() == b.start()).filter_map(move |run| {
        end += run.len();
        (run.len() == 2 && units.len() > 2 && run.iter().all(|unit| unit.kind == Kind::Han)).then(|| end - 2..end)
    })
}

/// The best words that keep white space between words, and heed the dictionary.
fn segment(text: &str, units: &[Unit], matches: &[Match], scores: SpanScores) -> Vec<Cut> {
    let mut rules = vec![Rule::Free; units.len() + 1];
    for (pair, rule) in units.windows(2).zip(&mut rules[1..]) {
        if pair[0].end() < pair[1].start() || pair[0].stands_alone() || pair[1].stands_alone() {
            *rule = Rule::Apart;
        }
    }
    for pair in spaced_pairs(units).filter(|pair| scores.regret(pair) < SPACED_PAIR_PRIOR) {
        rules[pair.start + 1] = Rule::Joined;
    }
    let cut = |span: Range<usize>, labels| Cut {
        bytes: units[span.start].start()..units[span.end - 1].end(),
        labels,
        units: span,
    };
    if matches.is_empty() {
        return best_spans(scores, &rules[..units.len()]).into_iter().map(|(span, _)| cut(span, None)).collect();
    }
    words_around(matches, text, units, scores, &mut rules).into_iter().map(|(span, labels)| cut(span, labels)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_out_of_memory_halves_the_batch_until_one_sentence_fails() {
        let fitting = |most: usize| {
            move |members: &[usize]| match members.len() {
                count if count > most => Err(Error::OutOfMemory("full".into())),
                _ => Ok(members.to_vec()),
            }
        };
        assert_eq!(halving(&[0, 1, 2, 3, 4], &fitting(2)).unwrap(), [vec![0, 1], vec![2], vec![3, 4]]);
        assert!(matches!(halving(&[0, 1], &fitting(0)), Err(Error::OutOfMemory(_))));
    }
}
