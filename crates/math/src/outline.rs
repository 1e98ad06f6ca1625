//! Keeps a microcontroller to one copy of each small operation on vectors of `Fixed`.
//!
//! A `Vec3<Fixed>` is six words, so a 32-bit chip has no registers for two. Inlined, even their sum takes
//! over 40 bytes, and makes the compiler move both operands word by word wherever else they go. A call
//! takes 10 bytes. Floats have registers of their own, and are better inlined.

/// `a = x, b = y => body` is `body`, as a call where the scalar `R` is better off with one. The function
/// around it should always be inlined.
macro_rules! outlined {
    ($a:ident = $first:expr => $body:expr) => {
        outlined!($a = $first, _nothing = () => $body)
    };
    ($a:ident = $first:expr, $b:ident = $second:expr => $body:expr) => {
        if const { cfg!(microcontroller) && R::IS_FIXED } {
            $crate::outline::call(&$first, &$second, |&$a, &$b| $body)
        } else {
            let ($a, $b) = ($first, $second);
            $body
        }
    };
}

pub(crate) use outlined;

#[inline(never)]
pub(crate) fn call<A, B, T>(first: &A, second: &B, body: impl FnOnce(&A, &B) -> T) -> T {
    body(first, second)
}
