//! Hands a kernel's work to its twin in `x86`.

/// Returns the value of that kernel, if the processor has AVX2 or AVX-512.
macro_rules! return_if_wide {
    ($module:ident::$kernel:ident($($argument:expr),*)) => {
        #[cfg(target_arch = "x86_64")]
        {
            use $crate::math::x86::{self, Avx2, Avx512};
            if let Some(cpu) = Avx512::detect() {
                return cpu.run(#[inline(always)] || x86::$module::$kernel(cpu, $($argument),*));
            }
            if let Some(cpu) = Avx2::detect() {
                return cpu.run(#[inline(always)] || x86::$module::$kernel(cpu, $($argument),*));
            }
        }
    };
}
pub(super) use return_if_wide;
