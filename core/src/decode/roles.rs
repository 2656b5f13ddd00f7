//! Viterbi decoding of one predicate's roles. Tag 0 is `O`; role `r` begins with `2r + 1` and goes on with `2r + 2`.

use std::ops::Range;

use super::{best, larger};

const OUTSIDE: usize = 0;

fn is_inside(tag: usize) -> bool {
    tag != OUTSIDE && tag.is_multiple_of(2)
}

/// A CRF's transition scores, with the illegal ones ruled out.
pub struct Crf {
    /// `[from][to]`
    transitions: Vec<f32>,
    tags: usize,
    /// A state that trails the best by more than this cannot be the best way into `O` or a `B` tag.
    reach: f32,
}

impl Crf {
    /// `learned` is `[from][to]`, for an odd number of tags.
    pub fn new(learned: &[f32], tags: usize) -> Self {
        let mut transitions = learned.to_vec();
        let (mut lowest, mut highest) = (0.0_f32, 0.0_f32);
        for (cell, score) in transitions.iter_mut().enumerate() {
            let (from, to) = (cell / tags, cell % tags);
            if !is_inside(to) {
                (lowest, highest) = (lowest.min(*score), highest.max(*score));
            } else if from != to && from + 1 != to {
                *score = f32::NEG_INFINITY;
            }
        }
        Self { transitions, tags, reach: highest - lowest }
    }

    fn transition(&self, from: usize, to: usize) -> f32 {
        self.transitions[from * self.tags + to]
    }

    /// The best arguments, as word ranges with roles, for `[word][tag]` scores. None includes the predicate.
    pub fn best_arguments(&self, emissions: &[f32], predicate: usize) -> Vec<(Range<usize>, usize)> {
        let (tags, words) = (self.tags, emissions.len() / self.tags);
        let mut totals = vec![f32::NEG_INFINITY; emissions.len()];
        for word in 0..words {
            let (before, current) = totals[..(word + 1) * tags].split_at_mut(word * tags);
            match before.rchunks(tags).next() {
                Some(previous) => self.advance(previous, current),
                None => (0..tags).filter(|&tag| !is_inside(tag)).for_each(|tag| current[tag] = 0.0),
            }
            current.iter_mut().zip(&emissions[word * tags..]).for_each(|(total, emission)| *total += emission);
            if word == predicate {
                current[1..].fill(f32::NEG_INFINITY);
            }
        }

        let (mut arguments, mut end, mut next) = (Vec::new(), words, None);
        for (word, row) in totals.chunks_exact(tags).enumerate().rev() {
            let tag = best((0..tags).map(|tag| row[tag] + next.map_or(0.0, |next| self.transition(tag, next))));
            if !is_inside(tag) {
                arguments.extend((tag != OUTSIDE).then_some((word..end, tag / 2)));
                end = word;
            }
            next = Some(tag);
        }
        arguments.reverse();
        arguments
    }

    fn advance(&self, previous: &[f32], current: &mut [f32]) {
        let floor = previous.iter().copied().fold(f32::NEG_INFINITY, larger) - self.reach;
        for (from, &total) in previous.iter().enumerate() {
            if total >= floor {
                let row = &self.transitions[from * self.tags..];
                current.iter_mut().zip(row).for_each(|(best, step)| *best = larger(*best, total + step));
            } else if from != OUTSIDE {
                let inside = from + from % 2;
                current[inside] = larger(current[inside], total + self.transition(from, inside));
            }
        }
    }
}
