//! Questions about a world as it stands. No answer depends on the shape of its tree: lists come in
//! id order, and of two equally near colliders the lower id wins.

mod camera;
pub(crate) mod collide;
mod contacts;
pub(crate) mod draw;
mod filter;
pub(crate) mod immersion;
mod self_collision;
pub(crate) mod soft;
pub(crate) mod spatial;
pub(crate) mod sweep;
mod vehicles;
pub(crate) mod view;

pub use self::camera::Camera;
pub use self::contacts::ContactRef;
pub use self::draw::Mark;
pub use self::filter::Filter;
pub use self::self_collision::SelfCollision;
pub use self::soft::{SoftHit, SoftRef};
pub use self::spatial::{Closest, ContactPoint, Hit};
pub use self::vehicles::{VehicleRef, WheelRef};
pub use self::view::{BodyRef, JointRef};
