//! A linear layer and its activation. Scaling, the residual and the next layer's quantisation are applied to each
//! block of sums while it is in the first-level cache.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16, u16x32};

use crate::archive::{Element, Module, Tensor};
use crate::math::gelu;
use crate::matrix::{LANES, Layout, Line, Matrix};
use crate::product::{Left, Product, Right};
use crate::{Arithmetic, Cpu, Result};

/// This many lines of floats make one of bytes, and a block has as many panels.
const QUAD: usize = 4;
const BLOCK_ROWS: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Activation {
    None,
    Relu,
    Gelu,
}

/// A column's value `x` becomes `x * scale + shift`.
#[derive(Clone, Copy, Default)]
struct Affine {
    scale: Line,
    shift: Line,
}

impl Affine {
    /// In whole quads.
    fn lines(layout: Layout, scale: &[f32], shift: &[f32]) -> Vec<Self> {
        let pairs = layout.padded(scale).into_iter().zip(layout.padded(shift));
        let mut lines: Vec<_> = pairs.map(|(scale, shift)| Self { scale, shift }).collect();
        lines.resize(layout.lines().next_multiple_of(QUAD), Self::default());
        lines
    }

    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, x: f32x16<S>) -> f32x16<S> {
        x.mul_add(self.scale.get(simd), self.shift.get(simd))
    }
}

pub struct Dense {
    cpu: Cpu,
    /// `[panel][word]`
    weights: Vec<Line>,
    depth: usize,
    /// From an input to its byte, before rounding down. `None` if the weights are floats.
    coding: Option<Vec<Affine>>,
    /// From a sum to an output.
    scaling: Vec<Affine>,
    /// What gives each integer sum back its share of [`Cpu::byte_shift`]. Empty where that is 0.
    corrections: Vec<i32>,
    activation: Activation,
    pub outputs: Layout,
}

enum Destination<'a> {
    Floats,
    Residual,
    InputOf(&'a [Affine]),
}

/// Rows of `depth` words, as panels of sixteen rows with each word's lanes together.
fn pack(outputs: Layout, depth: usize, mut write_row: impl FnMut(usize, &mut [u32])) -> Vec<Line> {
    let (mut lines, mut rows) = (Vec::with_capacity(outputs.lines() * depth), vec![0; LANES * depth]);
    for part in 0..outputs.parts {
        for first in (0..outputs.part_width).step_by(LANES) {
            rows.fill(0);
            for (row, words) in (first..outputs.part_width).zip(rows.chunks_mut(depth)) {
                write_row(part * outputs.part_width + row, words);
            }
            lines.extend((0..depth).map(|k| Line(std::array::from_fn(|lane| f32::from_bits(rows[lane * depth + k])))));
        }
    }
    lines
}

impl Dense {
    /// Its outputs are laid out in `parts` equal parts.
    pub fn load(module: &Module, inputs: Layout, parts: usize, arithmetic: Arithmetic) -> Result<Self> {
        let activation = match module.text("activation")?.as_str() {
            "none" => Activation::None,
            "relu" => Activation::Relu,
            "gelu" => Activation::Gelu,
            other => return Err(module.fault(format!("has the unknown activation {other:?}"))),
        };
        let is_int8 = module.has("codes");
        let (name, element) = if is_int8 { ("codes", Element::Int8) } else { ("weight", Element::Float32) };
        let weights = module.tensor(name, element, &[None, Some(inputs.width())])?;
        let (count, width) = (weights.shape[0], inputs.width());
        if !count.is_multiple_of(parts) {
            return Err(module.fault(format!("has {count} outputs, which are not {parts} equal parts")));
        }
        let (outputs, bias) = (Layout { parts, part_width: count / parts }, module.floats("bias", [count])?);
        let (cpu, depth) = (arithmetic.cpu, inputs.lines() * LANES);
        let in_floats = |weight: &dyn Fn(usize, usize) -> f32| {
            let weights = pack(outputs, depth, |row, words| {
                inputs.spread(&(0..width).map(|column| weight(row, column)).collect::<Vec<_>>(), cast_slice_mut(words));
            });
            let scaling = Affine::lines(outputs, &vec![1.0; count], &bias);
            Self { cpu, weights, depth, coding: None, scaling, corrections: Vec::new(), activation, outputs }
        };
        if !is_int8 {
            return Ok(in_floats(&|row, column| weights.float(row * width + column)));
        }
        let (step, offset) = (module.floats("step", [width])?, module.floats("offset", [width])?);
        let scale = module.floats("scale", [count])?;
        if arithmetic.in_floats {
            let codes: &[i8] = cast_slice(&weights.bytes);
            return Ok(in_floats(&|row, column| f32::from(codes[row * width + column]) * scale[row] / step[column]));
        }
        let mut corrections = Vec::new();
        if cpu.byte_shift() != 0 {
            let total =
                |row: &[i8]| row.iter().map(|&code| i32::from(code) * cpu.byte_shift()).fold(0, i32::wrapping_add);
            corrections.resize(outputs.lines().next_multiple_of(QUAD) * LANES, 0);
            outputs.spread(&cast_slice(&weights.bytes).chunks(width).map(total).collect::<Vec<_>>(), &mut corrections);
        }
        let (weights, scaling) = packed_codes(&weights, scale, bias, &offset, inputs, outputs, cpu);
        let scales: Vec<_> = step.iter().map(|step| step.recip()).collect();
        let coding = Affine::lines(inputs, &scales, &offset.iter().map(|offset| offset + 0.5).collect::<Vec<_>>());
        Ok(Self { cpu, weights, depth: depth / QUAD, coding: Some(coding), scaling, corrections, activation, outputs })
    }

    /// [`Self::load`] for a layer whose outputs are known.
    pub fn load_to(module: &Module, inputs: Layout, outputs: Layout, arithmetic: Arithmetic) -> Result<Self> {
        let dense = Self::load(module, inputs, outputs.parts, arithmetic)?;
        if dense.outputs != outputs {
            return Err(module.fault(format!("has {} outputs, not {}", dense.outputs.width(), outputs.width())));
        }
        Ok(dense)
    }

    /// Room for the inputs that [`Self::encode_row`] makes.
    pub fn input(&self, rows: usize) -> Matrix {
        Matrix::new(rows, self.depth.div_ceil(LANES))
    }

    #[inline(always)]
    pub fn encode_row<S: Simd>(&self, simd: S, row: &[Line], input: &mut [Line]) {
        let Some(coding) = &self.coding else { return input.copy_from_slice(row) };
        for ((lines, coding), input) in row.chunks(QUAD).zip(coding.as_chunks::<QUAD>().0).zip(input) {
            let mut values = [f32x16::splat(simd, 0.0); QUAD];
            for (index, value) in values.iter_mut().enumerate() {
                // Columns past the row's end are never read.
                *value = coding[index].of(simd, lines[index.min(lines.len() - 1)].get(simd));
            }
            input.set(to_bytes(values));
        }
    }

    pub fn encode<'a>(&self, rows: impl ExactSizeIterator<Item = &'a [Line]>) -> Matrix {
        let mut input = self.input(rows.len());
        dispatch!(self.cpu.level, simd => for (row, input) in rows.zip(input.iter_mut()) {
            self.encode_row(simd, row, input);
        });
        input
    }

    pub fn apply(&self, input: &Matrix) -> Matrix {
        let mut output = Matrix::new(input.rows, self.outputs.lines());
        self.run(input, &mut output, Destination::Floats);
        output
    }

    pub fn add_to(&self, input: &Matrix, residual: &mut Matrix) {
        self.run(input, residual, Destination::Residual);
    }

    /// The outputs as the input of `next`.
    pub fn feed(&self, input: &Matrix, next: &Self) -> Matrix {
        let mut output = next.input(input.rows);
        self.run(input, &mut output, next.coding.as_deref().map_or(Destination::Floats, Destination::InputOf));
        output
    }

    /// Adds to each row but the first and last the outputs for that row between its neighbours. Rows are whole quads
    /// and every tap has the same steps, so each row is encoded once, and the product's rows overlap.
    pub fn add_convolution(&self, x: &mut Matrix) {
        let mut input = Matrix::new(x.rows, self.depth / LANES / 3);
        dispatch!(self.cpu.level, simd => for (row, input) in x.iter().zip(input.iter_mut()) {
            self.encode_row(simd, row, input);
        });
        let (rows, stride) = (x.rows.saturating_sub(2), x.stride);
        let windows = Left { lines: input.lines(), stride: input.stride, rows };
        self.run_rows(windows, &mut x.lines_mut()[stride..], stride, Destination::Residual);
    }

    fn run(&self, input: &Matrix, output: &mut Matrix, destination: Destination) {
        let (input, stride) = (Left { lines: input.lines(), stride: input.stride, rows: input.rows }, output.stride);
        self.run_rows(input, output.lines_mut(), stride, destination);
    }

    fn run_rows(&self, input: Left, output: &mut [Line], stride: usize, destination: Destination) {
        let (mut block, depth) = (Matrix::new(BLOCK_ROWS, QUAD), self.depth);
        for panel in (0..self.outputs.lines()).step_by(QUAD) {
            let panels = QUAD.min(self.outputs.lines() - panel);
            let right = Right { lines: &self.weights[panel * depth..], stride: depth, step: 1, panels };
            for first in (0..input.rows).step_by(BLOCK_ROWS) {
                let rows = BLOCK_ROWS.min(input.rows - first);
                let left = Left { lines: &input.lines[first * input.stride..], stride: input.stride, rows };
                let product = Product { left, right, depth, sums: block.lines_mut(), stride: QUAD };
                if self.coding.is_some() {
                    product.of_bytes(self.cpu)
                } else {
                    product.of_floats(self.cpu)
                }
                let (sums, outputs) = (&block.lines().as_chunks().0[..rows], &mut output[first * stride..]);
                dispatch!(self.cpu.level, simd => self.finish(simd, sums, panel, outputs, stride, &destination));
            }
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(
        &self,
        simd: S,
        sums: &[[Line; QUAD]],
        panel: usize,
        outputs: &mut [Line],
        stride: usize,
        destination: &Destination,
    ) {
        let (scaling, activation) = (self.scaling.as_chunks::<QUAD>().0[panel / QUAD], self.activation);
        let are_integers = self.coding.is_some();
        for (sums, output) in sums.iter().zip(outputs.chunks_exact_mut(stride)) {
            let mut values = [f32x16::splat(simd, 0.0); QUAD];
            for (index, value) in values.iter_mut().enumerate() {
                let mut sum = sums[index].get(simd);
                if cfg!(target_arch = "aarch64")
                    && let Some(correction) = self.corrections.as_chunks().0.get(panel + index)
                {
                    sum = (sum.bitcast::<i32x16<S>>() + i32x16::load_array_ref(simd, correction)).bitcast();
                }
                *value =
                    scaling[index].of(simd, if are_integers { sum.bitcast::<i32x16<S>>().to_float() } else { sum });
            }
            match activation {
                Activation::None => {}
                Activation::Relu => {
                    for value in &mut values {
                        *value = value.max(0.0);
                    }
                }
                Activation::Gelu => {
                    for value in &mut values {
                        *value = gelu(simd, *value);
                    }
                }
            }
            if let Destination::InputOf(coding) = destination {
                for (value, coding) in values.iter_mut().zip(&coding[panel..panel + QUAD]) {
                    *value = coding.of(simd, *value);
                }
                output[panel / QUAD].set(to_bytes(values));
                continue;
            }
            for (index, &value) in values.iter().enumerate() {
                if let Some(line) = output.get_mut(panel + index) {
                    line.set(if matches!(destination, Destination::Residual) { line.get(simd) + value } else { value });
                }
            }
        }
    }
}

/// Rounds down, to between 0 and 255.
#[inline(always)]
fn to_bytes<S: Simd>([a, b, c, d]: [f32x16<S>; QUAD]) -> f32x16<S> {
    #[inline(always)]
    fn to_halves<S: Simd>(low: f32x16<S>, high: f32x16<S>) -> u16x32<S> {
        low.min(255.0).to_int::<i32x16<S>>().saturating_narrow(high.min(255.0).to_int()).max(0).bitcast()
    }
    to_halves(a, b).relaxed_narrow(to_halves(c, d)).bitcast()
}

/// The packed weights, and the scaling of their sums, which takes the inputs' offsets out again.
fn packed_codes(
    codes: &Tensor,
    mut scale: Vec<f32>,
    mut bias: Vec<f32>,
    offset: &[f32],
    inputs: Layout,
    outputs: Layout,
    cpu: Cpu,
) -> (Vec<Line>, Vec<Affine>) {
    let width = inputs.width();
    let offset: Vec<_> = offset.iter().map(|&offset| offset as i16).collect();
    let narrowed: [i8; 256] =
        std::array::from_fn(|code| (f32::from(code as i8) * (64.0 / 127.0)).round_ties_even().max(-64.0) as i8);
    let mut row_codes = vec![0_i8; width];
    let weights = pack(outputs, inputs.lines() * LANES / QUAD, |row, words| {
        row_codes.copy_from_slice(cast_slice(&codes.bytes[row * width..][..width]));
        if cpu.needs_narrow_weights() {
            row_codes.iter_mut().for_each(|code| *code = narrowed[usize::from(code.cast_unsigned())]);
            scale[row] *= 127.0 / 64.0;
        }
        let products = row_codes.iter().zip(&offset).map(|(&code, &offset)| i32::from(code) * i32::from(offset));
        bias[row] -= scale[row] * products.fold(0, i32::wrapping_add) as f32;
        inputs.spread(&row_codes, cast_slice_mut(words));
    });
    (weights, Affine::lines(outputs, &scale, &bias))
}

pub struct FeedForward {
    pub up: Dense,
    pub down: Dense,
}

impl FeedForward {
    pub fn load(module: &Module, inputs: Layout, outputs: Layout, arithmetic: Arithmetic) -> Result<Self> {
        let up = Dense::load(&module.child("up"), inputs, 1, arithmetic)?;
        Ok(Self { down: Dense::load_to(&module.child("down"), up.outputs, outputs, arithmetic)?, up })
    }

    pub fn add_to(&self, input: &Matrix, residual: &mut Matrix) {
        self.down.add_to(&self.up.feed(input, &self.down), residual);
    }
}
