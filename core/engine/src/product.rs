//! The one matrix product, of bytes and of floats. Both are read as 32-bit words: a float, or four bytes whose four
//! products one instruction adds up. So the instruction is all that differs from CPU to CPU.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16};

use crate::cpu::{ByteProducts, Cpu, prefetch};
use crate::matrix::{LANES, Line};

/// Rows of words, `stride` lines apart.
#[derive(Clone, Copy)]
pub struct Left<'a> {
    pub lines: &'a [Line],
    pub stride: usize,
    pub rows: usize,
}

/// Panels of sixteen columns. Line `panel * stride + k * step` has those columns' words for the left's word `k`.
#[derive(Clone, Copy)]
pub struct Right<'a> {
    pub lines: &'a [Line],
    pub stride: usize,
    pub step: usize,
    pub panels: usize,
}

/// `sums[row * stride + panel]` becomes the product over `depth` words.
pub struct Product<'a> {
    pub left: Left<'a>,
    pub right: Right<'a>,
    pub depth: usize,
    pub sums: &'a mut [Line],
    pub stride: usize,
}

impl Product<'_> {
    pub fn of_floats(self, cpu: Cpu) {
        dispatch!(cpu.level, simd => self.run(simd, Floats));
    }

    /// The left's bytes are unsigned and the right's signed. The sums are the bits of `i32`s.
    pub fn of_bytes(self, cpu: Cpu) {
        match cpu.bytes {
            ByteProducts::Portable => dispatch!(cpu.level, simd => self.run(simd, Portable)),
            // SAFETY: a `Cpu` names only instructions that this CPU has.
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            instructions => unsafe { native::run(self, instructions) },
        }
    }

    #[inline(always)]
    fn run<S: Simd, D: Dot<S>>(mut self, simd: S, dot: D) {
        let (Left { rows, .. }, Right { panels, .. }) = (self.left, self.right);
        if rows == 0 || panels == 0 || self.depth == 0 {
            return;
        }
        assert!((rows - 1) * self.left.stride + self.depth.div_ceil(LANES) <= self.left.lines.len());
        assert!((panels - 1) * self.right.stride + (self.depth - 1) * self.right.step < self.right.lines.len());
        // Only AVX-512 has the registers for several panels at once.
        let most_panels = if S::f32s::LEN == LANES { 4 } else { 1 };
        for panel in (0..panels).step_by(most_panels) {
            match (panels - panel).min(most_panels) {
                1 => self.strip::<S, D, 1>(simd, dot, panel),
                2 => self.strip::<S, D, 2>(simd, dot, panel),
                3 => self.strip::<S, D, 3>(simd, dot, panel),
                _ => self.strip::<S, D, 4>(simd, dot, panel),
            }
        }
    }

    #[inline(always)]
    fn strip<S: Simd, D: Dot<S>, const PANELS: usize>(&mut self, simd: S, dot: D, panel: usize) {
        for row in (0..self.left.rows).step_by(D::ROWS) {
            match (self.left.rows - row).min(D::ROWS) {
                1 => self.tile::<S, D, 1, PANELS>(simd, dot, row, panel),
                2 => self.tile::<S, D, 2, PANELS>(simd, dot, row, panel),
                3 => self.tile::<S, D, 3, PANELS>(simd, dot, row, panel),
                4 => self.tile::<S, D, 4, PANELS>(simd, dot, row, panel),
                5 => self.tile::<S, D, 5, PANELS>(simd, dot, row, panel),
                _ => self.tile::<S, D, 6, PANELS>(simd, dot, row, panel),
            }
        }
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "these loops unroll, and keep the sums in registers")]
    fn tile<S: Simd, D: Dot<S>, const ROWS: usize, const PANELS: usize>(
        &mut self,
        simd: S,
        dot: D,
        row: usize,
        panel: usize,
    ) {
        let left = self.left.lines[row * self.left.stride..].as_ptr().cast::<i32>();
        let right = self.right.lines[panel * self.right.stride..].as_ptr();
        // Weights come from main memory, so a strip's tiles fetch the next strip, a panel each.
        let ahead = right.wrapping_add((PANELS + row / D::ROWS % PANELS) * self.right.stride);
        let mut sums = [[i32x16::splat(simd, 0); PANELS]; ROWS];
        for k in 0..self.depth {
            prefetch(ahead.wrapping_add(k));
            let mut weights = sums[0];
            for p in 0..PANELS {
                // SAFETY: `run` has checked that the last panel's last line is there.
                weights[p] = unsafe { &*right.add(p * self.right.stride + k * self.right.step) }.get(simd).bitcast();
            }
            for r in 0..ROWS {
                // SAFETY: `run` has checked that the last row's last word is there.
                let word = unsafe { *left.add(r * self.left.stride * LANES + k) };
                for p in 0..PANELS {
                    sums[r][p] = dot.add(simd, sums[r][p], word, weights[p]);
                }
            }
        }
        for r in 0..ROWS {
            let lines = &mut self.sums[(row + r) * self.stride + panel..][..PANELS];
            for p in 0..PANELS {
                lines[p].set::<S>(sums[r][p].bitcast());
            }
        }
    }
}

/// Adds to each lane of `sums` the product of `word` and that lane of `weights`.
trait Dot<S: Simd>: Copy {
    /// As many as leave registers for the operands.
    const ROWS: usize = 6;

    fn add(self, simd: S, sums: i32x16<S>, word: i32, weights: i32x16<S>) -> i32x16<S>;
}

#[derive(Clone, Copy)]
struct Floats;

impl<S: Simd> Dot<S> for Floats {
    #[inline(always)]
    fn add(self, _: S, sums: i32x16<S>, word: i32, weights: i32x16<S>) -> i32x16<S> {
        weights.bitcast::<f32x16<S>>().mul_add(f32::from_bits(word as u32), sums.bitcast::<f32x16<S>>()).bitcast()
    }
}

#[derive(Clone, Copy)]
struct Portable;

impl<S: Simd> Dot<S> for Portable {
    const ROWS: usize = 2;

    #[inline(always)]
    fn add(self, _: S, mut sums: i32x16<S>, word: i32, weights: i32x16<S>) -> i32x16<S> {
        for shift in [0, 8, 16, 24] {
            sums += ((weights << (24 - shift)) >> 24) * (word >> shift & 0xff);
        }
        sums
    }
}

#[cfg(target_arch = "x86_64")]
mod native {
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, Avx512, i32x8};

    use super::*;

    #[derive(Clone, Copy)]
    struct Wide;

    impl Dot<Avx512> for Wide {
        #[inline(always)]
        fn add(self, simd: Avx512, sums: i32x16<Avx512>, word: i32, weights: i32x16<Avx512>) -> i32x16<Avx512> {
            // SAFETY: the token stands for VNNI too.
            unsafe { _mm512_dpbusd_epi32(sums.into(), _mm512_set1_epi32(word), weights.into()) }.simd_into(simd)
        }
    }

    /// Defines a product that is made of two 256-bit halves.
    macro_rules! by_halves {
        ($name:ident, $features:literal, $rows:literal, |$sums:ident, $bytes:ident, $weights:ident| $add:expr) => {
            #[target_feature(enable = "avx2,bmi1,bmi2,cmpxchg16b,f16c,fma,fxsr,lzcnt,movbe,popcnt,xsave")]
            #[target_feature(enable = $features)]
            fn $name(product: Product) {
                #[derive(Clone, Copy)]
                struct Halves;

                #[inline(always)]
                fn half(simd: Avx2, sums: i32x8<Avx2>, word: i32, weights: i32x8<Avx2>) -> i32x8<Avx2> {
                    let ($sums, $weights): (__m256i, __m256i) = (sums.into(), weights.into());
                    let $bytes: __m256i = i32x8::splat(simd, word).into();
                    // SAFETY: only the function around this one uses it.
                    unsafe { $add }.simd_into(simd)
                }

                impl Dot<Avx2> for Halves {
                    const ROWS: usize = $rows;

                    #[inline(always)]
                    fn add(self, simd: Avx2, sums: i32x16<Avx2>, word: i32, weights: i32x16<Avx2>) -> i32x16<Avx2> {
                        let (sums, weights) = (sums.split(), weights.split());
                        half(simd, sums.0, word, weights.0).combine(half(simd, sums.1, word, weights.1))
                    }
                }

                product.run(Avx2::assume_supported(), Halves);
            }
        };
    }

    by_halves!(avx512_vnni_256, "avx512vnni,avx512vl", 6, |sums, bytes, weights| {
        _mm256_dpbusd_epi32(sums, bytes, weights)
    });
    by_halves!(avx_vnni, "avxvnni", 6, |sums, bytes, weights| _mm256_dpbusd_avx_epi32(sums, bytes, weights));
    by_halves!(avx2, "avx2", 4, |sums, bytes, weights| {
        _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, weights), _mm256_set1_epi16(1)))
    });

    /// # Safety
    /// This CPU must have the instructions.
    pub unsafe fn run(product: Product, instructions: ByteProducts) {
        // SAFETY: by this function's own condition.
        unsafe {
            match instructions {
                ByteProducts::Avx512Vnni => {
                    let simd = Avx512::assume_supported();
                    simd.vectorize(
                        #[inline(always)]
                        || product.run(simd, Wide),
                    );
                }
                ByteProducts::Avx512Vnni256 => avx512_vnni_256(product),
                ByteProducts::AvxVnni => avx_vnni(product),
                ByteProducts::Avx2 | ByteProducts::Portable => avx2(product),
            }
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod native {
    use std::arch::aarch64::int32x4_t;
    use std::arch::asm;

    use fearless_simd::{Neon, i32x4};

    use super::*;

    #[inline]
    #[target_feature(enable = "dotprod")]
    fn quarter(simd: Neon, sums: i32x4<Neon>, bytes: i32x4<Neon>, weights: i32x4<Neon>) -> i32x4<Neon> {
        let [mut sums, bytes, weights]: [int32x4_t; 3] = [sums.into(), bytes.into(), weights.into()];
        // SAFETY: it touches only its three registers.
        unsafe {
            asm!("sdot {0:v}.4s, {1:v}.16b, {2:v}.16b", inout(vreg) sums, in(vreg) bytes, in(vreg) weights,
                 options(pure, nomem, nostack, preserves_flags));
        }
        sums.simd_into(simd)
    }

    #[derive(Clone, Copy)]
    struct Signed;

    impl Dot<Neon> for Signed {
        #[inline(always)]
        fn add(self, simd: Neon, sums: i32x16<Neon>, word: i32, weights: i32x16<Neon>) -> i32x16<Neon> {
            let bytes = i32x4::splat(simd, word) ^ i32::from_ne_bytes([0x80; 4]);
            let (sums, weights) = (sums.split(), weights.split());
            let [(a, b), (c, d), (w, x), (y, z)] =
                [sums.0.split(), sums.1.split(), weights.0.split(), weights.1.split()];
            // SAFETY: only `run` uses this type.
            unsafe {
                let low = quarter(simd, a, bytes, w).combine(quarter(simd, b, bytes, x));
                low.combine(quarter(simd, c, bytes, y).combine(quarter(simd, d, bytes, z)))
            }
        }
    }

    /// The instruction takes signed bytes, so each of the left's counts 128 less. `Dense` makes up for that.
    ///
    /// # Safety
    /// This CPU must have the instruction.
    #[target_feature(enable = "neon,dotprod")]
    pub unsafe fn run(product: Product, _: ByteProducts) {
        product.run(Neon::assume_supported(), Signed);
    }
}
