//! Decoders: from a head's scores to the best well-formed structure. Each gives one for any scores, even NaN.

pub(crate) mod graph;
pub(crate) mod roles;
pub(crate) mod spans;
pub(crate) mod tree;

#[cfg(test)]
mod tests;

/// The index of the first highest score, or 0 if there is none.
pub(crate) fn best(scores: impl IntoIterator<Item = f32>) -> usize {
    let mut best = (0, f32::NEG_INFINITY);
    for (index, score) in scores.into_iter().enumerate() {
        if score > best.1 {
            best = (index, score);
        }
    }
    best.0
}

/// Unlike `f32::max`, this is one vector instruction.
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// A sentence's arc scores. Node 0 is the root, and word `i` is node `i + 1`.
#[derive(Clone, Copy)]
pub(crate) struct Arcs<'a> {
    /// `[dependent node][head node]`, with `stride` values a row.
    pub scores: &'a [f32],
    pub stride: usize,
    pub words: usize,
}

impl Arcs<'_> {
    fn score(&self, dependent: usize, head: Option<usize>) -> f32 {
        self.scores[(dependent + 1) * self.stride + head.map_or(0, |head| head + 1)]
    }
}
