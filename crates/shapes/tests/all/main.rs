//! Tests of the shapes crate, judged by closed forms and brute force.

/// Runs a generic test in each scalar that differs in its arithmetic.
macro_rules! in_each_scalar {
    ($test:ident($($argument:expr),*)) => {{
        $test::<instep_math::Fixed>($($argument),*);
        $test::<f32>($($argument),*);
        $test::<f64>($($argument),*);
    }};
}

mod bounds;
mod common;
mod hulls;
mod mass;
mod parts;
mod portable;
mod refusals;
mod submerged;
