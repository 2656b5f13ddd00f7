//! Eisner's algorithm, with exactly one word under the root.

use super::{Arcs, best, larger};

const LANES: usize = 8;

/// A score per span, stored by width and then start, so that the inner loop runs over adjacent starts in vectors.
struct Chart {
    values: Vec<f32>,
    stride: usize,
}

impl Chart {
    fn new(words: usize) -> Self {
        Self { values: vec![0.0; words * (words + LANES)], stride: words + LANES }
    }

    fn at(&self, first: usize, last: usize) -> f32 {
        self.values[(last - first) * self.stride + first]
    }

    fn lanes(&self, width: usize, first: usize) -> &[f32] {
        &self.values[width * self.stride + first..][..LANES]
    }

    fn set_lanes(&mut self, width: usize, first: usize, values: [f32; LANES]) {
        self.values[width * self.stride + first..][..LANES].copy_from_slice(&values);
    }
}

/// For each lane, the highest sum of a pair.
fn best_sums<'a>(pairs: impl Iterator<Item = (&'a [f32], &'a [f32])>) -> [f32; LANES] {
    let mut best = [f32::NEG_INFINITY; LANES];
    for (left, right) in pairs {
        for lane in 0..LANES {
            best[lane] = larger(best[lane], left[lane] + right[lane]);
        }
    }
    best
}

/// A span from its first to its last word, both included.
#[derive(Clone, Copy)]
enum Item {
    /// The first word and all that it governs to its right.
    Rightward,
    /// The last word and all that it governs to its left.
    Leftward,
    /// Two subtrees that face each other under an arc between the ends.
    Facing,
}

/// Each word's head in the best projective tree.
pub fn best_tree(arcs: Arcs) -> Vec<Option<usize>> {
    let words = arcs.words;
    let [mut rightward, mut leftward, mut right_arc, mut left_arc] = [(); 4].map(|()| Chart::new(words));
    for width in 1..words {
        for first in (0..words - width).step_by(LANES) {
            let halves = (0..width).map(|k| (rightward.lanes(k, first), leftward.lanes(width - k - 1, first + k + 1)));
            let (mut to_right, mut to_left) = ([0.0; LANES], [0.0; LANES]);
            for ((lane, facing), start) in best_sums(halves).into_iter().enumerate().zip(first..words - width) {
                to_right[lane] = facing + arcs.score(start + width, Some(start));
                to_left[lane] = facing + arcs.score(start, Some(start + width));
            }
            right_arc.set_lanes(width, first, to_right);
            left_arc.set_lanes(width, first, to_left);
            let sums =
                best_sums((1..=width).map(|k| (right_arc.lanes(k, first), rightward.lanes(width - k, first + k))));
            rightward.set_lanes(width, first, sums);
            let sums = best_sums((0..width).map(|k| (leftward.lanes(k, first), left_arc.lanes(width - k, first + k))));
            leftward.set_lanes(width, first, sums);
        }
    }

    // Finding the few splits on the best path again is cheaper than recording every split.
    let mut heads = vec![None; words];
    let Some(end) = words.checked_sub(1) else { return heads };
    let root = best((0..words).map(|word| leftward.at(0, word) + rightward.at(word, end) + arcs.score(word, None)));
    let mut pending = vec![(Item::Leftward, 0, root), (Item::Rightward, root, end)];
    while let Some((item, first, last)) = pending.pop() {
        match item {
            _ if first == last => {}
            Item::Rightward => {
                let child =
                    first + 1 + best((first + 1..=last).map(|k| right_arc.at(first, k) + rightward.at(k, last)));
                heads[child] = Some(first);
                pending.extend([(Item::Facing, first, child), (Item::Rightward, child, last)]);
            }
            Item::Leftward => {
                let child = first + best((first..last).map(|k| leftward.at(first, k) + left_arc.at(k, last)));
                heads[child] = Some(last);
                pending.extend([(Item::Leftward, first, child), (Item::Facing, child, last)]);
            }
            Item::Facing => {
                let split = first + best((first..last).map(|k| rightward.at(first, k) + leftward.at(k + 1, last)));
                pending.extend([(Item::Rightward, first, split), (Item::Leftward, split + 1, last)]);
            }
        }
    }
    heads
}
