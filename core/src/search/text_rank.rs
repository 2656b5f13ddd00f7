//! TextRank (Mihalcea and Tarau 2004): PageRank over terms that appear near each other.

use rustc_hash::FxHashMap;

/// Terms are linked when they are fewer than this many words apart.
const WINDOW: usize = 5;
const DAMPING: f64 = 0.85;
const MOST_ROUNDS: usize = 100;
const SETTLED: f64 = 1e-6;

/// A score for each of `terms`, the best being 1. `occurrences` has each one's place and term, in order of place.
pub fn text_rank(occurrences: &[(usize, usize)], terms: usize) -> Vec<f64> {
    let mut links: FxHashMap<(usize, usize), f64> = FxHashMap::default();
    for (at, &(place, term)) in occurrences.iter().enumerate() {
        let near = occurrences[at + 1..].iter().take_while(|(later, _)| later - place < WINDOW);
        for &(_, other) in near.filter(|&&(_, other)| other != term) {
            *links.entry((term.min(other), term.max(other))).or_default() += 1.0;
        }
    }
    // In order, so that the sums are the same on every platform.
    let mut links: Vec<_> = links.into_iter().collect();
    links.sort_unstable_by_key(|&(pair, _)| pair);
    let mut totals = vec![0.0; terms];
    for &((a, b), weight) in &links {
        totals[a] += weight;
        totals[b] += weight;
    }

    let mut scores = vec![1.0; terms];
    for _ in 0..MOST_ROUNDS {
        let shares: Vec<f64> = scores.iter().zip(&totals).map(|(score, total)| DAMPING * score / total).collect();
        let mut next = vec![1.0 - DAMPING; terms];
        for &((a, b), weight) in &links {
            next[a] += weight * shares[b];
            next[b] += weight * shares[a];
        }
        let is_settled = scores.iter().zip(&next).all(|(old, new)| (old - new).abs() < SETTLED * new);
        scores = next;
        if is_settled {
            break;
        }
    }
    let best = scores.iter().copied().fold(0.0, f64::max);
    scores.into_iter().map(|score| score / best).collect()
}
