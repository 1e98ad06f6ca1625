//! Numbers, vectors and poses, with the engine's own arithmetic, so that a game's logic is exact too.

mod fixed;
mod space;

mod digest;

pub(crate) use self::fixed::{Fixed, Real};
pub(crate) use self::space::{Pose, Quat, Vec3};
