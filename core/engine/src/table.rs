//! Embedding tables, which stay as they were exported.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i8x16, u8x16};

use crate::Result;
use crate::archive::{Element, Module, Tensor};
use crate::cpu::prefetch;
use crate::matrix::LANES;

pub struct Table {
    values: Tensor,
    /// For int8 values, one for each row.
    scales: Option<Vec<f32>>,
    pub rows: usize,
    pub width: usize,
}

impl Table {
    pub fn load(module: &Module, least_rows: usize, width: Option<usize>) -> Result<Self> {
        let is_int8 = module.has("codes");
        let (name, element) = if is_int8 { ("codes", Element::Int8) } else { ("weight", Element::Float32) };
        let values = module.tensor(name, element, &[None, width])?;
        let (rows, width) = (values.shape[0], values.shape[1]);
        if rows < least_rows {
            return Err(module.fault(format!("has {rows} rows, where {least_rows} are needed")));
        }
        let scales = is_int8.then(|| module.tensor("scale", Element::Float16, &[Some(rows), Some(1)])).transpose()?;
        Ok(Self { values, scales: scales.map(|scales| scales.floats()), rows, width })
    }

    /// A large table is not in the cache, so a batch asks for all of its rows before it reads any.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        if let Some(scales) = &self.scales {
            prefetch(self.values.bytes.as_ptr().wrapping_add(row * self.width));
            prefetch(self.values.bytes.as_ptr().wrapping_add((row + 1) * self.width - 1));
            prefetch(scales.as_ptr().wrapping_add(row));
        }
    }

    #[inline(always)]
    pub fn add_row<S: Simd>(&self, simd: S, row: usize, sums: &mut [f32]) {
        if let Some(scales) = &self.scales {
            let (codes, rest) = self.values.bytes[row * self.width..][..self.width].as_chunks::<LANES>();
            let (lines, last) = sums[..self.width].as_chunks_mut::<LANES>();
            let scale = scales[row];
            for (sums, &codes) in lines.iter_mut().zip(codes) {
                let (low, high) = u8x16::load_array(simd, codes).bitcast::<i8x16<S>>().widen();
                let (low, high) = low.combine(high).widen();
                let values: f32x16<S> = low.combine(high).to_float();
                values.mul_add(scale, f32x16::load_array_ref(simd, sums)).store_array(sums);
            }
            for (sum, &code) in last.iter_mut().zip(rest) {
                *sum += f32::from(code.cast_signed()) * scale;
            }
        } else {
            for (sum, &bytes) in sums.iter_mut().zip(&self.values.bytes.as_chunks().0[row * self.width..][..self.width])
            {
                *sum += f32::from_le_bytes(bytes);
            }
        }
    }
}
