//! `fast`'s encoder: characters and their hashed pairs and triples, then residual convolutions of width 3.

use fearless_simd::dispatch;

use super::{Limits, neighbours};
use crate::archive::Module;
use crate::dense::Dense;
use crate::matrix::{LANES, Layout, Line, Matrix, floats_mut};
use crate::table::Table;
use crate::{Arithmetic, Cpu, Result};

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
const TOKEN_BITS: u32 = 20;
/// Each has a quarter of the width.
const GRAMS: usize = 4;

pub struct Convolutional {
    cpu: Cpu,
    tokens: Table,
    shapes: Table,
    grams: Table,
    layers: Vec<Dense>,
}

impl Convolutional {
    pub fn load(module: &Module, width: usize, limits: Limits, arithmetic: Arithmetic) -> Result<Self> {
        let tokens = Table::load(&module.child("tokens"), limits.tokens, Some(width))?;
        let shapes = Table::load(&module.child("shapes"), limits.shapes, Some(width))?;
        let grams = Table::load(&module.child("pairs"), 2, Some(width / GRAMS))?;
        if !width.is_multiple_of(GRAMS * LANES) || !grams.rows.is_power_of_two() {
            return Err(module.fault("needs a width that is a multiple of 64, and buckets that are a power of 2"));
        }
        let layer = |layer: Module| Dense::load_to(&layer, Layout::plain(3 * width), Layout::plain(width), arithmetic);
        let layers = module.child("layers").members().map(layer).collect::<Result<_>>()?;
        Ok(Self { cpu: arithmetic.cpu, tokens, shapes, grams, layers })
    }

    pub fn encode(&self, tokens: &[i64], shapes: &[i64]) -> Matrix {
        let mut x = self.embed(tokens, shapes);
        for layer in &self.layers {
            layer.add_convolution(&mut x);
            // Boundary rows stay zero, which keeps sentences apart.
            x.iter_mut().zip(shapes).filter(|&(_, &shape)| shape == 0).for_each(|(row, _)| row.fill(Line::default()));
        }
        x
    }

    fn embed(&self, tokens: &[i64], shapes: &[i64]) -> Matrix {
        let shift = u64::BITS - self.grams.rows.ilog2();
        let bucket = |key: u64| (key.wrapping_mul(GOLDEN_RATIO) >> shift) as usize;
        let then = |key: u64, row: usize| (key << TOKEN_BITS) + tokens[row] as u64 + 1;
        let buckets = |row| {
            let [previous, next] = neighbours(shapes, row);
            let (left, right) = (then(then(0, previous), row), then(then(0, row), next));
            let buckets = [left, right, then(left, next), then(right, neighbours(shapes, next)[1])].map(bucket);
            // The other two are a neighbour's too.
            self.grams.prefetch(buckets[0]);
            self.grams.prefetch(buckets[2]);
            buckets
        };
        let buckets: Vec<[usize; GRAMS]> = (0..tokens.len()).map(buckets).collect();
        let mut x = Matrix::new(tokens.len(), self.tokens.width / LANES);
        dispatch!(self.cpu.level, simd => for (((x, &token), &shape), buckets) in x.iter_mut().zip(tokens).zip(shapes).zip(&buckets) {
            x.fill(Line::default());
            if shape != 0 {
                self.shapes.add_row(simd, shape as usize, floats_mut(x));
                self.tokens.add_row(simd, token as usize, floats_mut(x));
                for (part, &bucket) in floats_mut(x).chunks_exact_mut(self.grams.width).zip(buckets) {
                    self.grams.add_row(simd, bucket, part);
                }
            }
        });
        x
    }
}
