//! The plain values that users hand to a world, and that it hands back. None knows of a world.

pub(crate) mod blast;
pub(crate) mod body;
pub(crate) mod character;
pub(crate) mod collider;
pub(crate) mod event;
pub(crate) mod joint;
pub(crate) mod layers;
pub(crate) mod mass;
pub(crate) mod material;
pub(crate) mod soft;
pub(crate) mod tyre;
pub(crate) mod vehicle;
pub(crate) mod water;
pub(crate) mod wheel;

pub use self::blast::{Blast, Falloff};
pub use self::body::Body;
pub use self::character::{Character, CharacterState, Ground};
pub use self::collider::Collider;
pub use self::event::{ContactInfo, Event, Overlap, Tear};
pub use self::joint::{Joint, Mount};
pub use self::layers::Layers;
pub use self::mass::Mass;
pub use self::material::{Combine, Material};
pub use self::soft::{Pin, SoftBody};
pub use self::tyre::{SlipCurve, Tyre};
pub use self::vehicle::Vehicle;
pub use self::water::Water;
pub use self::wheel::Wheel;
