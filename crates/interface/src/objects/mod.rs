//! What a world is described and read with. Each type mirrors the engine's of the same name, with
//! [`Number`](crate::Number) for its scalar, and takes its defaults from there.

pub(crate) mod blast;
pub(crate) mod body;
pub(crate) mod character;
pub(crate) mod collider;
pub(crate) mod event;
pub(crate) mod geometry;
pub(crate) mod joint;
pub(crate) mod query;
pub(crate) mod ray;
pub(crate) mod settings;
pub(crate) mod soft;
pub(crate) mod soft_shape;
pub(crate) mod vehicle;
pub(crate) mod water;
