//! Each decoder against brute force. Scores are small whole numbers, so sums are exact.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;

use super::Arcs;
use super::graph::best_graph;
use super::roles::Crf;
use super::spans::{Rule, SpanScores, best_spans};
use super::tree::best_tree;
use crate::testing::seeded;

fn scores(count: usize) -> impl Strategy<Value = Vec<f32>> {
    vec((-20_i8..20).prop_map(f32::from), count)
}

fn sequences(length: usize, choices: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..choices.pow(length as u32))
        .map(move |code| (0..length).map(|at| code / choices.pow(at as u32) % choices).collect())
}

fn is_acyclic(edges: &[(usize, Option<usize>)], words: usize) -> bool {
    let mut placed = vec![false; words];
    for _ in 0..words {
        for word in 0..words {
            placed[word] = edges.iter().all(|&(d, head)| d != word || head.is_none_or(|head| placed[head]));
        }
    }
    placed.iter().all(|&is_placed| is_placed)
}

fn is_projective_tree(heads: &[Option<usize>]) -> bool {
    let edges: Vec<_> = heads.iter().copied().enumerate().collect();
    let nodes = edges.iter().map(|&(word, head)| (word + 1, head.map_or(0, |head| head + 1)));
    let ends: Vec<_> = nodes.map(|(a, b)| (a.min(b), a.max(b))).collect();
    heads.iter().filter(|head| head.is_none()).count() == 1
        && !ends.iter().any(|&(a, b)| ends.iter().any(|&(c, d)| a < c && c < b && b < d))
        && is_acyclic(&edges, heads.len())
}

fn tree_score(arcs: Arcs, heads: &[Option<usize>]) -> f32 {
    heads.iter().enumerate().map(|(word, &head)| arcs.score(word, head)).sum()
}

/// Tags as `(kind, place)`, with None for outside.
fn span_tags(spans: &[(Range<usize>, usize)], length: usize) -> Vec<Option<(usize, usize)>> {
    let mut tags = vec![None; length];
    for (span, kind) in spans {
        span.clone().for_each(|unit| tags[unit] = Some((*kind, 1)));
        tags[span.start] = Some((*kind, 0));
        tags[span.end - 1] = Some((*kind, if span.len() == 1 { 3 } else { 2 }));
    }
    tags
}

fn obeys(tags: &[Option<(usize, usize)>], rules: &[Rule]) -> bool {
    let mut open = None;
    let each_is_legal = tags.iter().zip(rules).all(|(&tag, rule)| {
        let continued = tag.filter(|&(_, place)| place == 1 || place == 2).map(|(kind, _)| kind);
        let is_legal = continued == open
            && match rule {
                Rule::Free => true,
                Rule::Apart => continued.is_none(),
                Rule::Joined => continued.is_some(),
                Rule::Outside => tag.is_none(),
            };
        open = tag.filter(|&(_, place)| place < 2).map(|(kind, _)| kind);
        is_legal
    });
    each_is_legal && open.is_none()
}

fn check_spans(scores: SpanScores, rules: &[Rule]) {
    let (outside, length) = (usize::from(scores.has_outside), rules.len());
    let width = outside + 4 * scores.kinds;
    let total = |tags: &[Option<(usize, usize)>]| -> f32 {
        let column = |tag: Option<(usize, usize)>| tag.map_or(0, |(kind, place)| outside + 4 * kind + place);
        tags.iter().enumerate().map(|(unit, &tag)| scores.scores[unit * width + column(tag)]).sum()
    };
    let as_tag = |column: usize| column.checked_sub(outside).map(|column| (column / 4, column % 4));
    let all = sequences(length, width).map(|columns| columns.into_iter().map(as_tag).collect::<Vec<_>>());
    let highest = all.filter(|tags| obeys(tags, rules)).map(|tags| total(&tags)).fold(f32::MIN, f32::max);
    let found = span_tags(&best_spans(scores, rules), length);
    assert!(obeys(&found, rules) && (scores.has_outside || found.iter().all(Option::is_some)));
    assert_eq!(total(&found), highest);
}

/// A CRF of two roles, of which the first `numbered` may not come twice.
fn crf(transitions: &[f32], numbered: usize) -> Crf {
    let [first, second] = [["ARGM-TMP", "C-A1"], ["A0", "A0-PSR"], ["A0", "ARG1"]][numbered];
    let labels = ["O".into(), format!("B-{first}"), format!("I-{first}"), format!("B-{second}"), format!("I-{second}")];
    Crf::new(transitions, &labels.map(Into::into))
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_tree_is_the_best_projective_one(words in 1_usize..6, scores in scores(64)) {
        let arcs = Arcs { scores: &scores, stride: 8, words };
        let all = sequences(words, words + 1).map(|nodes| nodes.iter().map(|n| n.checked_sub(1)).collect::<Vec<_>>());
        let highest = all.filter(|h| is_projective_tree(h)).map(|h| tree_score(arcs, &h)).fold(f32::MIN, f32::max);
        let found = best_tree(arcs);
        prop_assert!(is_projective_tree(&found));
        prop_assert_eq!(tree_score(arcs, &found), highest);
    }

    #[test]
    fn a_long_planted_tree_is_found(words in 9_usize..40, noise in scores(1600), other in scores(1600)) {
        let planted = best_tree(Arcs { scores: &other, stride: 40, words });
        prop_assert!(is_projective_tree(&planted));
        let mut scores = noise;
        for (word, head) in planted.iter().enumerate() {
            scores[(word + 1) * 40 + head.map_or(0, |head| head + 1)] = 20.0;
        }
        prop_assert_eq!(best_tree(Arcs { scores: &scores, stride: 40, words }), planted);
    }

    #[test]
    fn the_graph_is_the_tree_and_every_likely_edge_that_fits(
        words in 1_usize..8, scores in scores(64), threshold in proptest::sample::select(&[0.1_f32, 0.5, 0.9]),
    ) {
        let arcs = Arcs { scores: &scores, stride: 8, words };
        let mut expected: Vec<_> = best_tree(arcs).into_iter().enumerate().collect();
        let mut others: Vec<_> = (0..words * words).map(|cell| (cell / words, Some(cell % words))).collect();
        others.sort_by(|a, b| arcs.score(b.0, b.1).total_cmp(&arcs.score(a.0, a.1)));
        for edge in others {
            let grown = [&expected[..], &[edge]].concat();
            let probability = 1.0 / (1.0 + (-arcs.score(edge.0, edge.1)).exp());
            if probability > threshold && !expected.contains(&edge) && is_acyclic(&grown, words) {
                expected = grown;
            }
        }
        expected.sort_by_key(|edge| edge.0);
        prop_assert_eq!(best_graph(arcs, threshold), expected);
    }

    #[test]
    fn words_are_the_best_legal_ones(scores in scores(28), rules in vec(0_usize..4, 0..6)) {
        let later = rules.iter().map(|&rule| [Rule::Free, Rule::Free, Rule::Apart, Rule::Joined][rule]);
        let rules: Vec<_> = [Rule::Free].into_iter().chain(later).collect();
        check_spans(SpanScores { scores: &scores, has_outside: false, kinds: 1 }, &rules);
    }

    #[test]
    fn entities_are_the_best_legal_ones(scores in scores(36), rules in vec(0_usize..5, 1..5)) {
        let choices = [Rule::Free, Rule::Free, Rule::Free, Rule::Apart, Rule::Outside];
        let rules: Vec<_> = rules.iter().map(|&rule| choices[rule]).collect();
        check_spans(SpanScores { scores: &scores, has_outside: true, kinds: 2 }, &rules);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn roles_are_the_best_legal_ones(
        words in 1_usize..6, at in 0_usize..5, emissions in scores(25), learned in scores(25), spread in 0_i32..4,
        numbered in 0_usize..3,
    ) {
        let transitions: Vec<_> = learned.iter().map(|score| score / 2_f32.powi(spread)).collect();
        let (predicate, emissions) = (at % words, &emissions[..5 * words]);
        let total = |tags: &[usize]| -> f32 {
            let steps = tags.windows(2).map(|pair| transitions[5 * pair[0] + pair[1]]);
            tags.iter().enumerate().map(|(word, tag)| emissions[5 * word + tag]).chain(steps).sum()
        };
        let is_legal = |tags: &Vec<usize>| {
            let continues = |at: usize| at > 0 && (tags[at - 1] == tags[at] || tags[at - 1] + 1 == tags[at]);
            let is_once = |role: usize| tags.iter().filter(|&&tag| tag == 2 * role + 1).count() <= 1;
            tags[predicate] == 0 && (0..numbered).all(is_once) && (0..words).all(|at| tags[at] != 2 && tags[at] != 4 || continues(at))
        };
        let highest = sequences(words, 5).filter(is_legal).map(|tags| total(&tags)).fold(f32::MIN, f32::max);
        let mut found = vec![0; words];
        for (span, role) in crf(&transitions, numbered).best_arguments(emissions, predicate) {
            found[span.clone()].fill(2 * role + 2);
            found[span.start] = 2 * role + 1;
        }
        prop_assert!(is_legal(&found));
        prop_assert_eq!(total(&found), highest);
    }
}

#[test]
fn scores_that_are_not_numbers_still_give_well_formed_results() {
    let scores = [f32::NAN; 64];
    assert!(is_projective_tree(&best_tree(Arcs { scores: &scores, stride: 8, words: 7 })));
    let words = best_spans(SpanScores { scores: &scores, has_outside: false, kinds: 1 }, &[Rule::Free; 9]);
    assert_eq!(words.iter().map(|(span, _)| span.len()).sum::<usize>(), 9);
    assert!(crf(&scores[..25], 2).best_arguments(&scores[..20], 1).is_empty());
}
