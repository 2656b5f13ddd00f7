//! A sentence's entities: the model's, and the dictionary's entries that have an entity label.

use std::ops::Range;

use super::batch::Cut;
use crate::Text;
use crate::decode::spans::{PLACES, Rule, SpanScores, best_spans};
use crate::model::scheme::Head;

/// The log-odds, for each unit beyond an entry, above which the model is sure of a longer name. Chosen on dev splits.
const SURE_OF_NAME: f32 = 2.0;

/// The entities as units, in no order. An entry that is not forced leaves a longer name whole.
pub fn names(head: &Head, scores: SpanScores, mut rules: Vec<Rule>, words: &[Cut]) -> Vec<(Range<usize>, Text)> {
    let entries = words.iter().filter_map(|word| {
        let labels = word.labels.as_ref()?;
        Some((&word.units, labels.entity.as_ref()?, labels.is_forced()))
    });
    entries
        .clone()
        .filter(|&(.., is_forced)| is_forced)
        .for_each(|(units, ..)| rules[units.clone()].fill(Rule::Outside));
    let mut found = best_spans(scores, &rules);

    let is_in_longer_name = |entry: &Range<usize>| {
        let later = &found[found.partition_point(|(name, _)| name.end <= entry.start)..];
        let mut overlapping = later.iter().map(|(name, _)| name).take_while(|name| name.start < entry.end);
        overlapping.any(|name| {
            let mut beyond = name.clone().filter(|unit| !entry.contains(unit));
            name.len() > entry.len() && beyond.all(|unit| odds_of_name(scores, unit) > SURE_OF_NAME)
        })
    };
    let given: Vec<_> = entries.filter(|&(units, _, is_forced)| is_forced || !is_in_longer_name(units)).collect();
    if given.iter().any(|&(.., is_forced)| !is_forced) {
        given.iter().for_each(|&(units, ..)| rules[units.clone()].fill(Rule::Outside));
        found = best_spans(scores, &rules);
    }
    let found = found.into_iter().map(|(units, kind)| (units, head.kind(kind, PLACES.len())));
    found.chain(given.into_iter().map(|(units, label, _)| (units.clone(), label.clone()))).collect()
}

/// The model's log-odds that a unit is in a name.
fn odds_of_name(scores: SpanScores, unit: usize) -> f32 {
    let width = 1 + PLACES.len() * scores.kinds;
    let row = &scores.scores[unit * width..][..width];
    row[1..].iter().copied().fold(f32::MIN, f32::max) - row[0]
}
