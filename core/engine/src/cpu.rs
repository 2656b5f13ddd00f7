//! Which vector instructions to use.

use fearless_simd::Level;

/// The instructions for floats, and for products of bytes.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    pub(crate) level: Level,
    pub(crate) bytes: ByteProducts,
}

/// Only `Cpu::available` makes these, having found that this CPU has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteProducts {
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni,
    /// Cascade Lake has VNNI, but not the rest of Ice Lake's AVX-512.
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni256,
    #[cfg(target_arch = "x86_64")]
    AvxVnni,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Dotprod,
    Portable,
}

impl Cpu {
    /// Each set of instructions that this CPU has, by name, fastest first.
    pub fn available() -> Vec<(&'static str, Self)> {
        let (best, mut found) = (Level::new(), Vec::new());
        let mut add =
            |name, level, bytes, is_there: bool| found.extend(is_there.then_some((name, Self { level, bytes })));
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = best.as_avx2().map(fearless_simd::Simd::level) {
            let has_vnni = is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512vl");
            add("avx512-vnni", best, ByteProducts::Avx512Vnni, best.as_avx512().is_some());
            add("avx512-vnni-256", avx2, ByteProducts::Avx512Vnni256, has_vnni);
            add("avx-vnni", avx2, ByteProducts::AvxVnni, is_x86_feature_detected!("avxvnni"));
            add("avx2", avx2, ByteProducts::Avx2, true);
        }
        #[cfg(target_arch = "aarch64")]
        add("dotprod", best, ByteProducts::Dotprod, std::arch::is_aarch64_feature_detected!("dotprod"));
        add("portable", Level::baseline(), ByteProducts::Portable, true);
        found
    }

    /// AVX2 adds pairs of products in 16 bits, which overflows unless weights have 7 bits.
    pub(crate) fn needs_narrow_weights(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.bytes == ByteProducts::Avx2;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// What a product takes from each of its left bytes.
    pub(crate) fn byte_shift(self) -> i32 {
        #[cfg(target_arch = "aarch64")]
        if self.bytes == ByteProducts::Dotprod {
            return 128;
        }
        0
    }
}

/// Asks for memory that will soon be read. Any address will do.
#[inline(always)]
pub(crate) fn prefetch<T>(_address: *const T) {
    // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_address.cast());
    }
}
