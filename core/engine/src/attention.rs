//! Unscaled attention within each sentence.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use crate::archive::{Element, Module};
use crate::dense::Dense;
use crate::math::{exp, total, transposed};
use crate::matrix::{LANES, Layout, Line, Matrix, floats, floats_mut};
use crate::product::{Left, Product, Right};
use crate::{Arithmetic, Cpu, Result};

/// So many queries' scores stay in the first-level cache.
const BLOCK_ROWS: usize = 24;

/// The rows of each sentence.
pub fn sentences(lengths: &[usize]) -> impl Iterator<Item = Range<usize>> {
    lengths.iter().scan(0, |end, length| {
        *end += length;
        Some(*end - length..*end)
    })
}

/// Weights for each signed distance between two rows, shared within bands.
pub struct DistanceBias {
    /// For the offsets from `-reach` to `reach`.
    bands: Vec<usize>,
    /// `[band][channel]`
    pub weights: Vec<f32>,
    channels: usize,
    reach: usize,
}

impl DistanceBias {
    pub fn load(module: &Module, channels: usize, longest: usize) -> Result<Self> {
        let weights = module.tensor("weight", Element::Float32, &[None, Some(channels)])?;
        let bands = module.tensor("band_of_offset", Element::Int64, &[None])?;
        let bands: Vec<_> = bands.bytes.as_chunks().0.iter().map(|&band| u64::from_le_bytes(band) as usize).collect();
        let reach = (bands.len() - 1) / 2;
        if reach < longest || bands.iter().any(|&band| band >= weights.shape[0]) {
            return Err(module.fault("has no band for some distances"));
        }
        Ok(Self { bands, weights: weights.floats(), channels, reach })
    }

    #[inline(always)]
    pub fn band(&self, from: usize, to: usize) -> usize {
        self.bands[self.reach + to - from]
    }

    pub fn channel(&self, channel: usize) -> OffsetScores {
        let scores = self.bands.iter().map(|band| self.weights[band * self.channels + channel]);
        OffsetScores { scores: scores.chain([0.0; LANES]).collect(), reach: self.reach }
    }
}

/// One channel of a [`DistanceBias`], spelt out.
pub struct OffsetScores {
    scores: Vec<f32>,
    reach: usize,
}

impl OffsetScores {
    /// The scores from `row` to each row of its sentence, and a line more.
    #[inline(always)]
    pub fn from(&self, row: usize) -> &[f32] {
        &self.scores[self.reach - row..]
    }
}

/// TENER's keys for each signed distance, which a query meets after adding its head's `shift`.
pub struct OffsetKeys {
    /// `[panel of offsets][word]`
    keys: Vec<Line>,
    shift: Vec<Line>,
    reach: usize,
}

impl OffsetKeys {
    pub fn load(module: &Module, heads: Layout, longest: usize) -> Result<Self> {
        let sinusoids = module.tensor("sinusoids", Element::Float32, &[Some(heads.part_width), None])?;
        let (offsets, depth) = (sinusoids.shape[1], heads.part_lines() * LANES);
        if (offsets - 1) / 2 < longest {
            return Err(module.fault("has no sinusoids for some distances"));
        }
        let mut keys = vec![Line::default(); offsets.div_ceil(LANES) * depth];
        for (index, value) in sinusoids.floats().into_iter().enumerate() {
            let (word, offset) = (index / offsets, index % offsets);
            keys[offset / LANES * depth + word].0[offset % LANES] = value;
        }
        let shift = heads.padded(&module.floats("distance_query", [heads.parts, 1, heads.part_width])?);
        Ok(Self { keys, shift, reach: (offsets - 1) / 2 })
    }
}

/// What is added to a query's score for a key.
#[derive(Clone, Copy)]
pub enum Positions<'a> {
    None,
    /// For each head.
    Bias(&'a [OffsetScores]),
    Keys(&'a OffsetKeys),
}

/// The columns of a matrix from one of its lines on.
#[derive(Clone, Copy)]
pub struct Columns<'a>(pub &'a Matrix, pub usize);

impl<'a> Columns<'a> {
    fn shifted(self, lines: usize) -> Self {
        Self(self.0, self.1 + lines)
    }

    pub fn left(self, rows: Range<usize>) -> Left<'a> {
        Left { lines: &self.0.lines()[rows.start * self.0.stride + self.1..], stride: self.0.stride, rows: rows.len() }
    }

    /// `lines` of each of `rows` as the columns of a product, kept in `room`. The last row also fills the last panel.
    pub fn transposed<'b>(self, cpu: Cpu, rows: Range<usize>, lines: usize, room: &'b mut Matrix) -> Right<'b> {
        let left = self.left(rows);
        let panels = left.rows.div_ceil(LANES);
        let squares = room.lines_mut().as_chunks_mut::<LANES>().0;
        dispatch!(cpu.level, simd => for panel in 0..panels {
            for line in 0..lines {
                let mut square = [f32x16::splat(simd, 0.0); LANES];
                for (row, vector) in square.iter_mut().enumerate() {
                    *vector = left.lines[(panel * LANES + row).min(left.rows - 1) * left.stride + line].get(simd);
                }
                for (place, vector) in squares[panel * lines + line].iter_mut().zip(&transposed(square)) {
                    place.set(*vector);
                }
            }
        });
        Right { lines: room.lines(), stride: lines * LANES, step: 1, panels }
    }
}

/// Each row's mixture of the values of its sentence. `heads` is the layout of queries, keys, values and the result.
pub fn attend(cpu: Cpu, inputs: [Columns; 3], heads: Layout, lengths: &[usize], positions: Positions) -> Matrix {
    let (lines, depth) = (heads.part_lines(), heads.part_lines() * LANES);
    let most_panels = lengths.iter().max().map_or(0, |length| length.div_ceil(LANES));
    let mut mixed = Matrix::new(inputs[0].0.rows, heads.lines());
    let (mut key_room, mut scores) = (Matrix::new(most_panels, depth), Matrix::new(BLOCK_ROWS, most_panels));
    for rows in sentences(lengths) {
        for head in 0..heads.parts {
            let [queries, keys, values] = inputs.map(|columns| columns.shifted(head * lines));
            let (keys, values) = (keys.transposed(cpu, rows.clone(), lines, &mut key_room), values.left(rows.clone()));
            let values = Right { lines: values.lines, stride: 1, step: values.stride, panels: lines };
            for first in (0..rows.len()).step_by(BLOCK_ROWS) {
                let block = first..rows.len().min(first + BLOCK_ROWS);
                let left = queries.left(rows.start + block.start..rows.start + block.end);
                let (sums, stride) = (&mut scores.lines_mut()[..block.len() * keys.panels], keys.panels);
                Product { left, right: keys, depth, sums, stride }.of_floats(cpu);
                if let Positions::Keys(keys) = positions {
                    keys.add_scores(cpu, left, head * lines..(head + 1) * lines, first, rows.len(), sums);
                }
                let bias = if let Positions::Bias(biases) = positions { Some(&biases[head]) } else { None };
                let totals = dispatch!(cpu.level, simd => exponentiate(simd, sums, rows.len(), first, bias));

                let left = Left { lines: sums, stride, rows: block.len() };
                let sums = &mut mixed.lines_mut()[(rows.start + first) * heads.lines() + head * lines..];
                Product { left, right: values, depth: rows.len(), sums, stride: heads.lines() }.of_floats(cpu);
                dispatch!(cpu.level, simd => for (row, total) in totals[..block.len()].iter().enumerate() {
                    for line in &mut sums[row * heads.lines()..][..lines] {
                        line.set(line.get(simd) * total.recip());
                    }
                });
            }
        }
    }
    mixed
}

impl OffsetKeys {
    /// For `queries` that start at row `first` of a sentence of `length`.
    fn add_scores(
        &self,
        cpu: Cpu,
        queries: Left,
        head: Range<usize>,
        first: usize,
        length: usize,
        scores: &mut [Line],
    ) {
        let (mut shifted, depth) = (Matrix::new(queries.rows, head.len()), head.len() * LANES);
        dispatch!(cpu.level, simd => for (row, shifted) in shifted.iter_mut().enumerate() {
            let query = &queries.lines[row * queries.stride..];
            for ((sum, query), shift) in shifted.iter_mut().zip(query).zip(&self.shift[head.clone()]) {
                sum.set(query.get(simd) + shift.get(simd));
            }
        });
        // From the offset of the last query to the first key, to that of the first query to the last key.
        let start = (self.reach + 1 - first - queries.rows) / LANES;
        let panels = (self.reach + length - first).div_ceil(LANES) - start;
        let mut by_offset = Matrix::new(queries.rows, panels);
        let right = Right { lines: &self.keys[start * depth..], stride: depth, step: 1, panels };
        let left = Columns(&shifted, 0).left(0..queries.rows);
        Product { left, right, depth, sums: by_offset.lines_mut(), stride: panels }.of_floats(cpu);
        dispatch!(cpu.level, _simd => for (row, scores) in scores.chunks_exact_mut(length.div_ceil(LANES)).enumerate() {
            let own = &floats(by_offset.row(row))[self.reach - first - row - start * LANES..][..length];
            for (score, more) in floats_mut(scores).iter_mut().zip(own) {
                *score += more;
            }
        });
    }
}

/// Replaces each row's `length` scores with their exponentials, less the greatest, and returns the rows' totals.
/// Rows do not wait for each other, so each pass takes them all.
#[inline(always)]
fn exponentiate<S: Simd>(
    simd: S,
    scores: &mut [Line],
    length: usize,
    first: usize,
    bias: Option<&OffsetScores>,
) -> [f32; BLOCK_ROWS] {
    let (panels, mut results) = (length.div_ceil(LANES), [0.0; BLOCK_ROWS]);
    let lanes =
        f32x16::load_array(simd, const { [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.] });
    let is_key = lanes.simd_lt((length - (panels - 1) * LANES) as f32);
    for ((row, scores), greatest) in scores.chunks_exact_mut(panels).enumerate().zip(&mut results) {
        if let Some(bias) = bias {
            for (score, bias) in scores.iter_mut().zip(bias.from(first + row).as_chunks().0) {
                score.set(score.get(simd) + f32x16::load_array_ref(simd, bias));
            }
        }
        let mut most = is_key.select(scores[panels - 1].get(simd), f32x16::splat(simd, f32::NEG_INFINITY));
        for score in &scores[..panels - 1] {
            most = most.max(score.get(simd));
        }
        *greatest = most.reduce_max();
    }
    for (scores, result) in scores.chunks_exact_mut(panels).zip(&mut results) {
        let mut sum = f32x16::splat(simd, 0.0);
        for (panel, score) in scores.iter_mut().enumerate() {
            let weight = exp(simd, score.get(simd) - *result);
            score.set(weight);
            sum = if panel + 1 < panels { sum + weight } else { is_key.select(sum + weight, sum) };
        }
        *result = total(sum);
    }
    results
}

/// The usual 1/sqrt(head width) is part of the queries' weights.
pub struct SelfAttention {
    cpu: Cpu,
    pub project: Dense,
    combine: Dense,
    heads: Layout,
    biases: Option<Vec<OffsetScores>>,
}

impl SelfAttention {
    pub fn load(module: &Module, width: Layout, longest: usize, arithmetic: Arithmetic) -> Result<Self> {
        let parts = module.count("heads")?;
        let project = Dense::load(&module.child("project"), width, parts.saturating_mul(3), arithmetic)?;
        let heads = Layout { parts, ..project.outputs };
        let combine = Dense::load_to(&module.child("combine"), heads, width, arithmetic)?;
        let distance = module.has("distance").then(|| DistanceBias::load(&module.child("distance"), parts, longest));
        let biases = distance.transpose()?.map(|distance| (0..parts).map(|head| distance.channel(head)).collect());
        Ok(Self { cpu: arithmetic.cpu, project, combine, heads, biases })
    }

    pub fn add_to(&self, input: &Matrix, lengths: &[usize], residual: &mut Matrix) {
        let projected = self.project.apply(input);
        let inputs = [0, 1, 2].map(|part| Columns(&projected, part * self.heads.lines()));
        let positions = self.biases.as_deref().map_or(Positions::None, Positions::Bias);
        let mixed = attend(self.cpu, inputs, self.heads, lengths, positions);
        drop(projected);
        self.combine.add_to(&self.combine.encode(mixed.iter()), residual);
    }
}
