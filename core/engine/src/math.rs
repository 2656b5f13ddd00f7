//! Functions of vectors and of rows. They are inlined into a caller that has chosen the instructions.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use crate::Result;
use crate::archive::Module;
use crate::matrix::{LANES, Layout, Line};

/// Highest power first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(simd: S, x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

/// With a least-squares polynomial for the normal distribution. The error, under 4e-4, is far below a byte's step.
#[inline(always)]
pub fn gelu<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
    const ODD_TERMS: [f32; 7] =
        [3.443_669_7e-8, -2.143_154_5e-6, 5.782_702_4e-5, -9.011_783e-4, 9.156_502e-3, -6.533_789e-2, 0.398_377_84];
    let bounded = x.max(-3.75).min(3.75);
    x * polynomial(simd, bounded * bounded, ODD_TERMS).mul_add(bounded, 0.5)
}

/// For `x` at most 0. It stops at e^-50, since products with subnormal numbers are very slow.
#[inline(always)]
pub fn exp<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
    const TERMS: [f32; 6] = [8.289_291e-3, 4.189_782_2e-2, 0.166_676_52, 0.499_991_5, 0.999_999_7, 1.0];
    let x = x.max(-50.0);
    let power = x.mul_add(std::f32::consts::LOG2_E, 0.5).floor();
    let rest = power.mul_add(-std::f32::consts::LN_2, x);
    let scale: i32x16<S> = power.to_int::<i32x16<S>>() << 23;
    (polynomial(simd, rest, TERMS).bitcast::<i32x16<S>>() + scale).bitcast()
}

/// By halves, so that every CPU adds in the same order.
#[inline(always)]
pub fn total<S: Simd>(x: f32x16<S>) -> f32 {
    let (low, high) = x.split();
    let (low, high) = (low + high).split();
    let four = (low + high).to_array();
    (four[0] + four[2]) + (four[1] + four[3])
}

/// What RMS normalisation multiplies a row of `width` values by.
#[inline(always)]
pub fn rms_scale<S: Simd>(simd: S, row: &[Line], width: usize) -> f32 {
    let mut squares = f32x16::splat(simd, 0.0);
    for line in row {
        squares = line.get(simd).mul_add(line.get(simd), squares);
    }
    (width as f32 / total(squares).max(1e-6)).sqrt()
}

/// RMS normalisation without weights.
#[inline(always)]
pub fn normalize<S: Simd>(simd: S, row: &mut [Line], width: usize) {
    let scale = rms_scale(simd, row, width);
    for line in row {
        line.set(line.get(simd) * scale);
    }
}

/// Row `i` of the result has lane `i` of every row.
#[inline(always)]
pub fn transposed<S: Simd>(mut rows: [f32x16<S>; LANES]) -> [f32x16<S>; LANES] {
    for _ in 0..LANES.ilog2() {
        let before = rows;
        for row in 0..LANES / 2 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + LANES / 2]);
        }
    }
    rows
}

pub struct LayerNorm {
    weight: Vec<Line>,
    bias: Vec<Line>,
    /// One in the row's own columns and zero in its padding.
    is_used: Vec<Line>,
    width: usize,
    epsilon: f32,
}

impl LayerNorm {
    pub fn load(module: &Module, width: usize, epsilon: f32) -> Result<Self> {
        let layout = Layout::plain(width);
        let [weight, bias] = ["weight", "bias"].map(|name| module.floats(name, [width]).map(|row| layout.padded(&row)));
        Ok(Self { weight: weight?, bias: bias?, is_used: layout.padded(&vec![1.0; width]), width, epsilon })
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, row: &mut [Line]) {
        let (mut sum, mut squares) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for line in &*row {
            sum += line.get(simd);
        }
        let mean = total(sum) / self.width as f32;
        for (line, is_used) in row.iter_mut().zip(&self.is_used) {
            let centred = is_used.get(simd).mul_add(-mean, line.get(simd));
            squares = centred.mul_add(centred, squares);
            line.set(centred);
        }
        let scale = (total(squares) / self.width as f32 + self.epsilon).sqrt().recip();
        for ((line, weight), bias) in row.iter_mut().zip(&self.weight).zip(&self.bias) {
            line.set((line.get(simd) * scale).mul_add(weight.get(simd), bias.get(simd)));
        }
    }
}
