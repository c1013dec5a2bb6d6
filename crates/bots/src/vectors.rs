//! Which vector instructions to think with.

use std::sync::OnceLock;

use fearless_simd::Level;

/// What every processor of this architecture has.
#[cfg(target_arch = "x86_64")]
type Portable = fearless_simd::Sse2;
#[cfg(not(target_arch = "x86_64"))]
type Portable = Level;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Token {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse4(fearless_simd::Sse4_2),
    Portable(Portable),
}

/// Runs an expression, compiled once for each level, at the given one.
macro_rules! at_level {
    ($vectors:expr, $simd:ident => $body:expr) => {
        match $vectors.0 {
            #[cfg(target_arch = "x86_64")]
            $crate::vectors::Token::Avx512($simd) => $simd.vectorize(#[inline(always)] || $body),
            #[cfg(target_arch = "x86_64")]
            $crate::vectors::Token::Avx2($simd) => $simd.vectorize(#[inline(always)] || $body),
            #[cfg(target_arch = "x86_64")]
            $crate::vectors::Token::Sse4($simd) => $simd.vectorize(#[inline(always)] || $body),
            #[cfg(target_arch = "x86_64")]
            $crate::vectors::Token::Portable($simd) => $body,
            #[cfg(not(target_arch = "x86_64"))]
            $crate::vectors::Token::Portable(level) => fearless_simd::dispatch!(level, $simd => $body),
        }
    };
}

pub(crate) use at_level;

/// A level of vector instructions that this processor has. Decisions are the same on all of them.
#[derive(Clone, Copy, Debug)]
pub struct Vectors(pub(crate) Token);

impl Vectors {
    /// The environment variable that picks a level by [name](Vectors::name).
    pub const VARIABLE: &'static str = "BOTTOMWELL_VECTORS";

    /// The levels that this processor has, best first. The last is always `portable`.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let tokens = [
            best.as_avx512().map(Token::Avx512),
            best.as_avx2().map(Token::Avx2),
            best.as_sse4_2().map(Token::Sse4),
            best.as_sse2().map(Token::Portable),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let tokens = [Some(Token::Portable(best))];
        tokens.into_iter().flatten().map(Self).collect()
    }

    /// The level that [`Vectors::VARIABLE`] names, if it is available, and otherwise the best.
    pub fn detect() -> Self {
        static CHOSEN: OnceLock<Vectors> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let (all, wanted) = (Self::available(), std::env::var(Self::VARIABLE).unwrap_or_default());
            *all.iter().find(|it| it.name() == wanted).unwrap_or(&all[0])
        })
    }

    /// `avx512`, `avx2`, `sse4` or `portable`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Token::Sse4(_) => "sse4",
            Token::Portable(_) => "portable",
        }
    }
}
