//! Lets the compiler use the instructions that this CPU has.

/// Runs `work`, compiled for AVX2 and the bit-counting instructions where the CPU has them.
/// Only code that is inlined into it gains, which is why the search is `#[inline(always)]`.
#[inline(always)]
pub(super) fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn modern<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the CPU has each feature that `modern` enables, as was just checked.
            return unsafe { modern(work) };
        }
    }
    work()
}
