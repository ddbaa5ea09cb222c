//! Chooses the instruction set at run time. Every choice gives the same bits.

/// Whether the processor has AVX2, FMA and POPCNT, and `CD_PLAYGROUND_PORTABLE` is not set.
#[cfg(target_arch = "x86_64")]
#[inline]
pub fn has_avx2() -> bool {
    static CHOSEN: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("popcnt")
            && std::env::var_os("CD_PLAYGROUND_PORTABLE").is_none()
    });
    *CHOSEN
}

#[cfg(not(target_arch = "x86_64"))]
#[inline]
pub fn has_avx2() -> bool {
    false
}

/// Returns the value of a call to a function that needs those three, if the processor has them.
macro_rules! return_with_avx2 {
    ($($function:ident)::+($($argument:expr),*)) => {
        #[cfg(target_arch = "x86_64")]
        if $crate::math::cpu::has_avx2() {
            // SAFETY: the function is safe but for its target features, which have just been detected.
            #[allow(unsafe_code)]
            return unsafe { $($function)::+($($argument),*) };
        }
    };
}
pub(super) use return_with_avx2;

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,popcnt")]
fn widely(work: impl FnOnce()) {
    work();
}

/// Compiles portable code for both instruction sets. `work` must be `#[inline(always)]`.
#[inline(always)]
pub fn on_widest(work: impl FnOnce()) {
    return_with_avx2!(widely(work));
    work();
}
