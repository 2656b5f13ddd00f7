//! The best legal sequence of begin, inside, end and single tags: words, and with an outside tag, entities.

use std::ops::Range;

use super::best;

const BEGIN: usize = 0;
const INSIDE: usize = 1;
const END: usize = 2;
const SINGLE: usize = 3;
pub const PLACES: [&str; 4] = ["B", "I", "E", "S"];

/// The index in `PLACES` of an item's place in its span.
pub fn place(item: usize, span: &Range<usize>) -> usize {
    match (item == span.start, item + 1 == span.end) {
        (true, true) => SINGLE,
        (true, false) => BEGIN,
        (false, true) => END,
        (false, false) => INSIDE,
    }
}

/// What a rule has decided about a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    #[default]
    Free,
    /// No span runs on from the unit before.
    Apart,
    /// The span of the unit before runs on.
    Joined,
    /// In no span. Needs an outside tag.
    Outside,
}

/// Per unit, the score of `O` if `has_outside`, then those of `PLACES` for each kind of span.
#[derive(Clone, Copy)]
pub struct SpanScores<'a> {
    pub scores: &'a [f32],
    pub has_outside: bool,
    pub kinds: usize,
}

impl SpanScores<'_> {
    fn row(&self, unit: usize) -> &[f32] {
        let width = usize::from(self.has_outside) + PLACES.len() * self.kinds;
        &self.scores[unit * width..][..width]
    }

    /// How far a span's tags fall short of the best tags at its units.
    pub fn regret(&self, span: &Range<usize>) -> f32 {
        let shortfall = |row: &[f32], tag: usize| row[best(row.iter().copied())] - row[tag];
        span.clone().map(|unit| shortfall(self.row(unit), usize::from(self.has_outside) + place(unit, span))).sum()
    }
}

/// A path's score, and where its last span starts.
type Path = Option<(f32, usize)>;

fn better<T>(a: Option<(f32, T)>, b: Option<(f32, T)>) -> Option<(f32, T)> {
    match (&a, &b) {
        (Some(first), Some(second)) if second.0 > first.0 => b,
        (None, _) => b,
        _ => a,
    }
}

/// The best spans with their kinds, in order, under a rule per unit. The first unit's must not be `Joined`.
pub fn best_spans(scores: SpanScores, rules: &[Rule]) -> Vec<(Range<usize>, usize)> {
    // After each unit: the best path with no span open, as the start and kind of its last step.
    let mut last_steps: Vec<(usize, Option<usize>)> = Vec::with_capacity(rules.len());
    let mut closed = 0.0;
    let mut open: Vec<Path> = vec![None; scores.kinds];
    for (unit, &rule) in rules.iter().enumerate() {
        let (outside, tags) = scores.row(unit).split_at(usize::from(scores.has_outside));
        let fresh: Path = (rule != Rule::Joined).then_some((closed, unit));
        let mut step = fresh.zip(outside.first()).map(|((total, start), score)| (total + score, (start, None)));
        for (kind, (open, tags)) in open.iter_mut().zip(tags.as_chunks::<{ PLACES.len() }>().0).enumerate() {
            let fresh = fresh.filter(|_| rule != Rule::Outside);
            let running = open.filter(|_| matches!(rule, Rule::Free | Rule::Joined));
            let with = |path: Path, tag: usize| path.map(|(total, start)| (total + tags[tag], start));
            let ended = better(with(fresh, SINGLE), with(running, END));
            step = better(step, ended.map(|(total, start)| (total, (start, Some(kind)))));
            *open = better(with(fresh, BEGIN), with(running, INSIDE));
        }
        let (total, last) = step.unwrap_or((closed, (unit, None)));
        closed = total;
        last_steps.push(last);
    }

    let (mut spans, mut end) = (Vec::new(), rules.len());
    while end > 0 {
        let (start, kind) = last_steps[end - 1];
        spans.extend(kind.map(|kind| (start..end, kind)));
        end = start;
    }
    spans.reverse();
    spans
}
