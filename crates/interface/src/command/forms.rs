//! The shapes of a robot's file, for a caller that makes bodies of its own from them.

use instep::math::ScalarKind;
use instep_import::description::{Finder, Form, Purpose};

use crate::mirror::Erase;
use crate::{Error, Geometry};

/// As [`Form::geometries`].
pub fn geometries(
    form: &Form,
    finder: &Finder,
    purpose: Purpose,
    scalar: ScalarKind,
) -> Result<Vec<Geometry>, Error> {
    with_scalar!(scalar, |R| {
        Ok(form.geometries::<R>(finder, purpose)?.iter().map(Erase::erase).collect())
    })
}
