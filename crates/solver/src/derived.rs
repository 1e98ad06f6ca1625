//! Marks what is kept for speed alone.

/// A value that follows from the state around it, and so is not compared, hashed or saved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Derived<T>(pub(crate) T);

impl<T> PartialEq for Derived<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[cfg(feature = "defmt")]
impl<T> defmt::Format for Derived<T> {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        defmt::write!(formatter, "..");
    }
}
