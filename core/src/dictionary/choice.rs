//! Chooses among entries that overlap in a sentence.

use std::cmp::Reverse;
use std::ops::Range;

use super::Match;

/// Matches that do not overlap, in order. A match beats those inside it, and of two that cross, the one that the
/// model has less `regret` over wins. Matches inside a loser then get their turn.
pub fn choose(matches: &[Match], units: usize, regret: impl Fn(&Range<usize>) -> f32) -> Vec<Match> {
    let mut open: Vec<&Match> = matches.iter().collect();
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
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, found) in ranked {
            if !taken[found.units.clone()].contains(&true) {
                taken[found.units.clone()].fill(true);
                chosen.push(found.clone());
            }
        }
        open.retain(|found| !taken[found.units.clone()].contains(&true));
    }
    chosen.sort_by_key(|found| found.units.start);
    chosen
}
