//! The linear algebra of multibodies, in the scalar's own precision.

mod disc;
mod ldl;
mod projection;
mod subset;

pub(crate) use disc::within_disc;
pub(crate) use instep_math::bounded;
pub(crate) use instep_math::spatial::{Spatial, SpatialMatrix};
pub(crate) use ldl::{Ldl, regularisation};
pub(crate) use projection::projected;
pub(crate) use subset::Subset;
