//! `small`'s encoder: characters and hashed pairs, then pre-norm layers with a distance bias and a convolution.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::{Limits, neighbours};
use crate::archive::Module;
use crate::attention::SelfAttention;
use crate::dense::{Dense, FeedForward};
use crate::math::{normalize, rms_scale};
use crate::matrix::{Layout, Line, Matrix, floats_mut};
use crate::table::Table;
use crate::{Arithmetic, Cpu, Result};

const PAIR_MULTIPLIER: i64 = 2_654_435_761;

struct Layer {
    attention: SelfAttention,
    from_previous: Vec<Line>,
    from_next: Vec<Line>,
    feed_forward: FeedForward,
}

pub struct Local {
    cpu: Cpu,
    tokens: Table,
    shapes: Table,
    pairs: Table,
    from_pairs: Dense,
    layers: Vec<Layer>,
    width: usize,
}

impl Local {
    pub fn load(module: &Module, width: usize, limits: Limits, arithmetic: Arithmetic) -> Result<Self> {
        let tokens = Table::load(&module.child("tokens"), limits.tokens, Some(width))?;
        let shapes = Table::load(&module.child("shapes"), limits.shapes, Some(width))?;
        let pairs = Table::load(&module.child("pairs"), 1, None)?;
        if module.count("pair_buckets")? != pairs.rows {
            return Err(module.fault("has another number of pair buckets than its table has rows"));
        }
        let (layout, both) = (Layout::plain(width), Layout::plain(2 * pairs.width));
        let from_pairs = Dense::load_to(&module.child("from_pairs"), both, layout, arithmetic)?;
        let layer = |layer: Module| {
            Ok(Layer {
                attention: SelfAttention::load(&layer.child("attention"), layout, limits.longest, arithmetic)?,
                from_previous: layout.padded(&layer.floats("from_previous", [width])?),
                from_next: layout.padded(&layer.floats("from_next", [width])?),
                feed_forward: FeedForward::load(&layer.child("feed_forward"), layout, layout, arithmetic)?,
            })
        };
        let layers = module.child("layers").members().map(layer).collect::<Result<_>>()?;
        Ok(Self { cpu: arithmetic.cpu, tokens, shapes, pairs, from_pairs, layers, width })
    }

    pub fn encode(&self, tokens: &[i64], shapes: &[i64], lengths: &[usize]) -> Matrix {
        let mut x = self.embed(tokens, shapes);
        let (mut normal, mut scratch) = (Matrix::new(x.rows, x.stride), Matrix::new(1, x.stride));
        for Layer { attention, from_previous, from_next, feed_forward } in &self.layers {
            let mut input = attention.project.input(x.rows);
            dispatch!(self.cpu.level, simd => for ((x, normal), input) in x.iter().zip(normal.iter_mut()).zip(input.iter_mut()) {
                self.normalize_into(simd, x, normal);
                attention.project.encode_row(simd, normal, input);
            });
            attention.add_to(&input, lengths, &mut x);
            drop(input);

            let mut input = feed_forward.up.input(x.rows);
            dispatch!(self.cpu.level, simd => for (row, (x, input)) in x.iter_mut().zip(input.iter_mut()).enumerate() {
                let [previous, next] = neighbours(shapes, row);
                let (before, after) = (normal.row(previous).iter().zip(from_previous), normal.row(next).iter().zip(from_next));
                for (x, ((before, first), (after, second))) in x.iter_mut().zip(before.zip(after)) {
                    let sum = before.get(simd).mul_add(first.get(simd), x.get(simd));
                    x.set(after.get(simd).mul_add(second.get(simd), sum));
                }
                self.normalize_into(simd, x, scratch.lines_mut());
                feed_forward.up.encode_row(simd, scratch.lines(), input);
            });
            feed_forward.add_to(&input, &mut x);
        }
        dispatch!(self.cpu.level, simd => for row in x.iter_mut() {
            normalize(simd, row, self.width);
        });
        x
    }

    #[inline(always)]
    fn normalize_into<S: Simd>(&self, simd: S, row: &[Line], normal: &mut [Line]) {
        let scale = rms_scale(simd, row, self.width);
        for (normal, line) in normal.iter_mut().zip(row) {
            normal.set(line.get(simd) * scale);
        }
    }

    fn embed(&self, tokens: &[i64], shapes: &[i64]) -> Matrix {
        let bucket = |first: usize, second: usize| {
            let bucket = (tokens[first] * PAIR_MULTIPLIER + tokens[second]) as usize % self.pairs.rows;
            self.pairs.prefetch(bucket);
            bucket
        };
        let buckets = |row| {
            let [previous, next] = neighbours(shapes, row);
            [bucket(previous, row), bucket(row, next)]
        };
        let buckets: Vec<_> = (0..tokens.len()).map(buckets).collect();
        let mut x = Matrix::new(tokens.len(), Layout::plain(self.width).lines());
        let mut pairs = Matrix::new(tokens.len(), Layout::plain(2 * self.pairs.width).lines());
        dispatch!(self.cpu.level, simd => {
            for ((x, &token), &shape) in x.iter_mut().zip(tokens).zip(shapes) {
                x.fill(Line::default());
                self.shapes.add_row(simd, shape as usize, floats_mut(x));
                self.tokens.add_row(simd, token as usize, floats_mut(x));
            }
            for (pairs, &[left, right]) in pairs.iter_mut().zip(&buckets) {
                pairs.fill(Line::default());
                self.pairs.add_row(simd, left, floats_mut(pairs));
                self.pairs.add_row(simd, right, &mut floats_mut(pairs)[self.pairs.width..]);
            }
        });
        self.from_pairs.add_to(&self.from_pairs.encode(pairs.iter()), &mut x);
        x
    }
}
