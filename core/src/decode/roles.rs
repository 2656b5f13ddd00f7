//! Viterbi decoding of one predicate's roles. Tag 0 is `O`; role `r` begins with `2r + 1` and goes on with `2r + 2`.

use std::ops::Range;

use super::{best, larger};
use crate::Text;

const OUTSIDE: usize = 0;

fn is_inside(tag: usize) -> bool {
    tag != OUTSIDE && tag.is_multiple_of(2)
}

/// Whether a tag begins a role such as `A0` or `ARG1`, which a predicate has at most once.
fn is_numbered(tag: &str) -> bool {
    tag.strip_suffix(|c: char| c.is_ascii_digit()).is_some_and(|name| matches!(name, "B-A" | "B-ARG"))
}

/// A CRF's transition scores, with the illegal ones ruled out.
pub struct Crf {
    /// `[from][to]`
    transitions: Vec<f32>,
    tags: usize,
    /// A state that trails the best by more than this cannot be the best way into `O` or a `B` tag.
    reach: f32,
    numbered_roles: Vec<usize>,
}

impl Crf {
    /// `learned` is `[from][to]`, for an odd number of `labels`.
    pub fn new(learned: &[f32], labels: &[Text]) -> Self {
        let tags = labels.len();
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
        let numbered_roles = (0..tags / 2).filter(|role| is_numbered(&labels[2 * role + 1])).collect();
        Self { transitions, tags, reach: highest - lowest, numbered_roles }
    }

    fn transition(&self, from: usize, to: usize) -> f32 {
        self.transitions[from * self.tags + to]
    }

    /// The best arguments, as word ranges with roles, for `[word][tag]` scores. None includes the predicate, and no
    /// numbered role comes twice.
    pub fn best_arguments(&self, emissions: &[f32], predicate: usize) -> Vec<(Range<usize>, usize)> {
        // Each role that is held to once doubles the states. The best path that holds only some is the best of all if
        // it repeats none of the others, so a role is held only after it has come twice.
        let mut held = Vec::new();
        loop {
            let arguments = self.best_holding(&held, emissions, predicate);
            let repeats = |role: &&usize| arguments.iter().filter(|argument| argument.1 == **role).count() > 1;
            match self.numbered_roles.iter().filter(|role| !held.contains(*role)).find(repeats) {
                Some(&role) => held.push(role),
                None => return arguments,
            }
        }
    }

    /// The best arguments with each of the roles `held` at most once. A state is a tag, and the set of those roles that
    /// have begun, as bits.
    fn best_holding(&self, held: &[usize], emissions: &[f32], predicate: usize) -> Vec<(Range<usize>, usize)> {
        let (tags, words) = (self.tags, emissions.len() / self.tags);
        let states = tags << held.len();
        // [word][set][tag]
        let mut totals = vec![f32::NEG_INFINITY; words * states];
        for (word, emissions) in emissions.chunks_exact(tags).enumerate() {
            let (before, current) = totals[..(word + 1) * states].split_at_mut(word * states);
            match before.rchunks(states).next() {
                Some(previous) => {
                    previous.chunks(tags).zip(current.chunks_mut(tags)).for_each(|(from, to)| self.advance(from, to));
                }
                None => (0..tags).filter(|&tag| !is_inside(tag)).for_each(|tag| current[tag] = 0.0),
            }
            for (bit, role) in held.iter().enumerate() {
                for set in (0..1 << held.len()).filter(|set| set & 1 << bit == 0) {
                    let begun = std::mem::replace(&mut current[set * tags + 2 * role + 1], f32::NEG_INFINITY);
                    current[(set | 1 << bit) * tags + 2 * role + 1] = begun;
                }
            }
            for row in current.chunks_mut(tags) {
                row.iter_mut().zip(emissions).for_each(|(total, emission)| *total += emission);
                if word == predicate {
                    row[1..].fill(f32::NEG_INFINITY);
                }
            }
        }

        let (mut arguments, mut end, mut next) = (Vec::new(), words, None);
        let mut set = totals.rchunks(states).next().map_or(0, |last| best(last.iter().copied()) / tags);
        for (word, rows) in totals.chunks_exact(states).enumerate().rev() {
            let row = &rows[set * tags..];
            let tag = best((0..tags).map(|tag| row[tag] + next.map_or(0.0, |next| self.transition(tag, next))));
            if !is_inside(tag) {
                arguments.extend((tag != OUTSIDE).then_some((word..end, tag / 2)));
                set &= !held.iter().position(|role| 2 * role + 1 == tag).map_or(0, |bit| 1 << bit);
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
