//! Chooses the instruction set at run time. Every choice gives the same bits.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    Portable,
    Avx2,
    Avx512,
}

/// The widest that the processor has, unless `CD_PLAYGROUND_PORTABLE` or `CD_PLAYGROUND_NO_AVX512` is set.
#[cfg(target_arch = "x86_64")]
#[inline]
pub fn instruction_set() -> InstructionSet {
    static CHOSEN: std::sync::LazyLock<InstructionSet> = std::sync::LazyLock::new(|| {
        let is_set = |name| std::env::var_os(name).is_some();
        let has_avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("popcnt");
        if !has_avx2 || is_set("CD_PLAYGROUND_PORTABLE") {
            InstructionSet::Portable
        } else if !is_x86_feature_detected!("avx512f") || is_set("CD_PLAYGROUND_NO_AVX512") {
            InstructionSet::Avx2
        } else {
            InstructionSet::Avx512
        }
    });
    *CHOSEN
}

#[cfg(not(target_arch = "x86_64"))]
#[inline]
pub fn instruction_set() -> InstructionSet {
    InstructionSet::Portable
}

#[inline]
pub fn is_wide() -> bool {
    instruction_set() != InstructionSet::Portable
}
