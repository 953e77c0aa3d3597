//! The arithmetic of a forward pass.
//!
//! A matrix of activations is a list of [`Block`]s, each with 64 features of every token. A block
//! is the unit of everything: of work for a thread, of a quantisation scale, and of attention heads.

mod block;
mod float;
mod int8;
mod linear;
mod quantize;

use rten_simd::{Isa, SimdOp};

pub(crate) use block::{BLOCK, Block, Floats};
pub(crate) use float::{STRIP, Strided, add_product};
pub use linear::Precision;
pub(crate) use linear::{Linear, Operand};

/// Runs `work` compiled for the widest vector instructions that this CPU has.
/// That holds only for code inlined into it, so mark the closure `#[inline(always)]`.
pub(crate) fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);

    impl<T, F: FnOnce() -> T> SimdOp for Work<F> {
        type Output = T;

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> T {
            self.0()
        }
    }

    Work(work).dispatch()
}
