//! The choice between portable code and vector instructions, made at run time.

/// The instructions that a search may use. There is no other way to the vector ones.
#[derive(Clone, Copy)]
pub struct Cpu {
    #[cfg(target_arch = "x86_64")]
    pub(super) avx2: Option<pulp::x86::V3>,
}

impl Cpu {
    /// All that this processor has, or without `vectors` only what every processor has.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn new(vectors: bool) -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            avx2: pulp::x86::V3::try_new().filter(|_| vectors),
        }
    }

    /// Runs `work`, compiled for AVX2 and BMI if those may be used. Only code that is inlined into
    /// `work` gains, so mark the closure `#[inline(always)]`.
    ///
    /// That code is compiled twice for each bitboard size, which is most of the build time.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return vectorize(avx2, work);
        }
        portable(work)
    }
}

/// Runs `work`, compiled for AVX2. The bound matters: a closure that is inferred to be `FnMut` is
/// called through a shim, which may stay out of line, and then so does every vector instruction.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn vectorize<R>(avx2: pulp::x86::V3, work: impl FnOnce() -> R) -> R {
    avx2.vectorize(work)
}

#[cfg_attr(target_arch = "x86_64", cold)]
#[inline(never)]
fn portable<R>(work: impl FnOnce() -> R) -> R {
    work()
}
