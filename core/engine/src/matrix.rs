//! Matrices whose rows are whole cache lines, so that no loop has a remainder. Padding columns hold zeros.

use std::cell::RefCell;
use std::mem;
use std::slice::{ChunksExact, ChunksExactMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x16;
use fearless_simd::prelude::*;

pub const LANES: usize = 16;
const MOST_SPARES: usize = 24;

/// Sixteen floats or, in a product's operands, sixty-four bytes.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [f32; LANES]);

impl Line {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, value: f32x16<S>) {
        value.store_array(&mut self.0);
    }
}

#[inline(always)]
pub fn floats(lines: &[Line]) -> &[f32] {
    bytemuck::cast_slice(lines)
}

#[inline(always)]
pub fn floats_mut(lines: &mut [Line]) -> &mut [f32] {
    bytemuck::cast_slice_mut(lines)
}

/// A row of `parts` equal parts, such as attention heads, each of which starts on a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub parts: usize,
    pub part_width: usize,
}

impl Layout {
    pub fn plain(width: usize) -> Self {
        Self { parts: 1, part_width: width }
    }

    pub fn width(self) -> usize {
        self.parts * self.part_width
    }

    pub fn part_lines(self) -> usize {
        self.part_width.div_ceil(LANES)
    }

    pub fn lines(self) -> usize {
        self.parts * self.part_lines()
    }

    /// Copies a row as it was exported to its place in `padded`.
    pub fn spread<T: Copy>(self, values: &[T], padded: &mut [T]) {
        for (part, place) in values.chunks(self.part_width).zip(padded.chunks_mut(self.part_lines() * LANES)) {
            place[..part.len()].copy_from_slice(part);
        }
    }

    /// Rows as they were exported, one after another.
    pub fn padded(self, values: &[f32]) -> Vec<Line> {
        let mut lines = vec![Line::default(); values.len() / self.width() * self.lines()];
        self.spread(values, floats_mut(&mut lines));
        lines
    }
}

thread_local! {
    /// Memory that this thread has lately used, and that is likely still in its cache.
    static SPARES: RefCell<Vec<Vec<Line>>> = const { RefCell::new(Vec::new()) };
}

/// Rows of activations.
#[derive(Debug)]
pub struct Matrix {
    memory: Vec<Line>,
    pub(crate) rows: usize,
    /// Lines in a row.
    pub(crate) stride: usize,
}

impl Matrix {
    /// Its values are left over from earlier work, so the caller writes every one.
    pub(crate) fn new(rows: usize, stride: usize) -> Self {
        let size = (rows * stride).next_power_of_two().max(64);
        let spare = SPARES.try_with(|spares| {
            let mut spares = spares.borrow_mut();
            spares.iter().rposition(|spare| spare.capacity() == size).map(|index| spares.remove(index))
        });
        let mut memory = spare.ok().flatten().unwrap_or_else(|| Vec::with_capacity(size));
        memory.resize(memory.len().max(rows * stride), Line::default());
        Self { memory, rows, stride }
    }

    #[inline(always)]
    pub(crate) fn lines(&self) -> &[Line] {
        &self.memory[..self.rows * self.stride]
    }

    #[inline(always)]
    pub(crate) fn lines_mut(&mut self) -> &mut [Line] {
        &mut self.memory[..self.rows * self.stride]
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[Line] {
        &self.lines()[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> ChunksExact<'_, Line> {
        self.lines().chunks_exact(self.stride)
    }

    #[inline(always)]
    pub(crate) fn iter_mut(&mut self) -> ChunksExactMut<'_, Line> {
        let stride = self.stride;
        self.lines_mut().chunks_exact_mut(stride)
    }

    /// Appends the first `width` values of each row.
    pub fn append_to(&self, values: &mut Vec<f32>, width: usize) {
        values.reserve(self.rows * width);
        self.iter().for_each(|row| values.extend_from_slice(&floats(row)[..width]));
    }
}

impl Drop for Matrix {
    fn drop(&mut self) {
        let _ = SPARES.try_with(|spares| {
            let mut spares = spares.borrow_mut();
            if spares.len() == MOST_SPARES {
                spares.remove(0);
            }
            spares.push(mem::take(&mut self.memory));
        });
    }
}
