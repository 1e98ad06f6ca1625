//! The narrow phase, judged by support maps, brute force and its algorithms against each other.

/// Makes a module of one test for each scalar from a generic function.
macro_rules! in_every_scalar {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn fixed() {
                super::$name::<instep_math::Fixed>();
            }
            #[test]
            fn f32() {
                super::$name::<f32>();
            }
            #[test]
            fn f64() {
                super::$name::<f64>();
            }
        }
    )*};
}

mod cases;
mod convex;
mod manifolds;
mod planar;
mod queries;
