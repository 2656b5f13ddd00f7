//! A semantic graph: the best tree, plus the likely edges that make no cycle and no second root.

use super::Arcs;
use super::tree::best_tree;

/// `(dependent, head)` pairs in word order. Each word's edge in the tree comes before its others, which need a
/// probability over `threshold`.
pub fn best_graph(arcs: Arcs, threshold: f32) -> Vec<(usize, Option<usize>)> {
    let (tree, least_logit) = (best_tree(arcs), (threshold / (1.0 - threshold)).ln());
    let mut likely = Vec::new();
    for (dependent, &tree_head) in tree.iter().enumerate() {
        for head in 0..arcs.words {
            let score = arcs.score(dependent, Some(head));
            if score > least_logit && head != dependent && tree_head != Some(head) {
                likely.push((score, dependent, head));
            }
        }
    }
    let mut edges: Vec<_> = tree.into_iter().enumerate().collect();
    if likely.is_empty() {
        return edges;
    }

    let mut ancestry = Ancestry::new(arcs.words);
    for &(dependent, head) in &edges {
        head.inspect(|&head| ancestry.attach(dependent, head));
    }
    likely.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, dependent, head) in likely {
        if !ancestry.governs(dependent, head) {
            ancestry.attach(dependent, head);
            edges.push((dependent, Some(head)));
        }
    }
    edges.sort_by_key(|&(dependent, _)| dependent);
    edges
}

/// For each word, a bit set of itself and all the words above it.
struct Ancestry {
    bits: Vec<u64>,
    stride: usize,
}

impl Ancestry {
    fn new(words: usize) -> Self {
        let stride = words.div_ceil(64);
        let mut bits = vec![0; words * stride];
        (0..words).for_each(|word| bits[word * stride + word / 64] = 1 << (word % 64));
        Self { bits, stride }
    }

    fn governs(&self, upper: usize, lower: usize) -> bool {
        self.bits[lower * self.stride + upper / 64] >> (upper % 64) & 1 == 1
    }

    fn attach(&mut self, dependent: usize, head: usize) {
        if self.governs(head, dependent) {
            return;
        }
        for word in 0..self.bits.len() / self.stride {
            if self.governs(dependent, word) {
                for part in 0..self.stride {
                    self.bits[word * self.stride + part] |= self.bits[head * self.stride + part];
                }
            }
        }
    }
}
