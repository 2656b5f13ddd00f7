//! Decides which of the entries found in a sentence apply, and decodes the words around them.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::{Effect, Labels, Match};
use crate::decode::spans::{PLACES, Rule, SpanScores, best_spans};
use crate::text::units::Unit;

/// The log-odds of "no cut here" above which an entry of this many units yields. The longer an entry is, the less
/// often it appears by accident. Chosen on dev splits, as docs/dictionaries.md describes.
fn sure_of_word(units: usize) -> f32 {
    match units {
        ..=2 => 3.0,
        3 => 5.0,
        4 => 8.0,
        _ => 12.0,
    }
}

/// The model's log-odds that `unit` goes on with the word of the unit before: the mean of those two units' views.
fn cohesion(scores: SpanScores, unit: usize) -> f32 {
    let (rows, _) = scores.scores.as_chunks::<{ PLACES.len() }>();
    let ([begin, inside, end, single], [next_begin, next_inside, next_end, next_single]) = (rows[unit - 1], rows[unit]);
    (begin.max(inside) - end.max(single) + next_inside.max(next_end) - next_begin.max(next_single)) / 2.0
}

/// A sentence's best words under `rules`, of which there is one more than `units`. Entries come with their labels.
pub fn words_around(
    matches: &[Match],
    text: &str,
    units: &[Unit],
    scores: SpanScores,
    rules: &mut [Rule],
) -> Vec<(Range<usize>, Option<Arc<Labels>>)> {
    let with_effect = |effect| matches.iter().filter(move |found| found.labels.effect == effect);
    // For each place, the split that cuts there.
    let mut split_at = vec![None; rules.len()];
    let mut parts = Vec::new();
    for split in with_effect(Effect::Split) {
        for part in split.parts(text, units) {
            if part.start > split.units.start {
                (split_at[part.start], rules[part.start]) = (Some(&split.units), Rule::Apart);
            }
            parts.push(Match { units: part, labels: Arc::default() });
        }
    }

    let fits = |&Range { start, end }: &Range<usize>| {
        let is_sure = |at: usize| {
            (1..units.len()).contains(&at)
                && rules[at] != Rule::Apart
                && cohesion(scores, at) > sure_of_word(end - start)
        };
        let holds = |split: &&Range<usize>| start <= split.start && split.end <= end;
        !is_sure(start) && !is_sure(end) && split_at[start + 1..end].iter().flatten().all(holds)
    };
    let forbidden: Vec<_> = with_effect(Effect::Forbid).map(|found| (found.units.start, found.units.end)).collect();
    let is_forbidden = |span: &Range<usize>| forbidden.binary_search(&(span.start, span.end)).is_ok();
    let parts = parts.iter().filter(|part| !is_forbidden(&part.units));
    let preferred = with_effect(Effect::Prefer).chain(parts).filter(|found| fits(&found.units));
    let entries = choose(with_effect(Effect::Force).chain(preferred), units.len(), |span| scores.regret(span));
    for Match { units, .. } in &entries {
        rules[units.clone()].fill(Rule::Joined);
        (rules[units.start], rules[units.end]) = (Rule::Apart, Rule::Apart);
    }

    // A forbidden word is cut where it holds together least. That may uncover another.
    loop {
        let words = best_spans(scores, &rules[..units.len()]);
        let weakest = |word: &Range<usize>| {
            (word.start + 1..word.end).min_by(|&a, &b| cohesion(scores, a).total_cmp(&cohesion(scores, b)))
        };
        let cuts: Vec<_> =
            words.iter().map(|(word, _)| word).filter(|word| is_forbidden(word)).filter_map(weakest).collect();
        if cuts.is_empty() {
            let mut entries = entries.into_iter().peekable();
            let labelled = |(word, _): (Range<usize>, usize)| {
                (word.clone(), entries.next_if(|entry| entry.units == word).map(|entry| entry.labels.clone()))
            };
            return words.into_iter().map(labelled).collect();
        }
        cuts.into_iter().for_each(|at| rules[at] = Rule::Apart);
    }
}

/// Matches that do not overlap, in order. A match beats those inside it. Of two that cross, a forced one wins, or else
/// the one that the model has less `regret` over. Matches inside a loser then get their turn.
pub(super) fn choose<'a>(
    matches: impl IntoIterator<Item = &'a Match>,
    units: usize,
    regret: impl Fn(&Range<usize>) -> f32,
) -> Vec<&'a Match> {
    let mut open: Vec<_> = matches.into_iter().collect();
    open.sort_by_key(|found| (found.units.start, Reverse(found.units.end)));
    let (mut chosen, mut taken) = (Vec::new(), vec![false; units]);
    while !open.is_empty() {
        let mut reach = 0;
        let outermost = open.iter().filter(|found| {
            let is_outermost = found.units.end > reach;
            reach = reach.max(found.units.end);
            is_outermost
        });
        let mut ranked: Vec<_> = outermost.map(|&found| (regret(&found.units), found)).collect();
        ranked.sort_by(|a, b| b.1.labels.is_forced().cmp(&a.1.labels.is_forced()).then(a.0.total_cmp(&b.0)));
        for (_, found) in ranked {
            if !taken[found.units.clone()].contains(&true) {
                taken[found.units.clone()].fill(true);
                chosen.push(found);
            }
        }
        open.retain(|found| !taken[found.units.clone()].contains(&true));
    }
    chosen.sort_by_key(|found| found.units.start);
    chosen
}
