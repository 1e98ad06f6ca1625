//! The names of what is in a world. Each is the engine's own plus one, so that zero names nothing.

use instep_interface as rust;

use crate::convert::{FromRust, ToC, ToRust};
use crate::status::{Code, Refusal, Result};

/// Names a body, a character, a vehicle or a soft body. Zero names none. Equal worlds give equal ids,
/// so an id may be saved or sent to a peer. Messages and replays give its index, which is one less than
/// the low 32 bits.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct BodyId {
    pub bits: u64,
}

/// Names a joint. Zero names none. Equal worlds give equal ids.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct JointId {
    pub bits: u64,
}

/// Names a collider.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ColliderId {
    /// What carries it.
    pub body: BodyId,
    /// How many colliders were added to that body before it.
    pub ordinal: u32,
}

macro_rules! plus_one {
    ($name:ident, $code:ident, $message:literal) => {
        impl $name {
            pub(super) fn optional(self) -> Option<rust::$name> {
                self.bits.checked_sub(1).map(rust::$name::from_bits)
            }
        }

        impl ToRust<rust::$name> for $name {
            fn to_rust(&self) -> Result<rust::$name> {
                self.optional().ok_or_else(|| Refusal::new(Code::$code, $message))
            }
        }

        impl FromRust<rust::$name> for $name {
            fn from_rust(id: &rust::$name) -> Self {
                Self { bits: id.to_bits() + 1 }
            }
        }
    };
}

plus_one!(BodyId, NoBody, "the body's id is zero");
plus_one!(JointId, NoJoint, "the joint's id is zero");

impl ToRust<rust::ColliderId> for ColliderId {
    fn to_rust(&self) -> Result<rust::ColliderId> {
        let zero = || Refusal::new(Code::NoCollider, "the collider's id is zero");
        Ok(self.body.optional().ok_or_else(zero)?.collider(self.ordinal))
    }
}

impl FromRust<rust::ColliderId> for ColliderId {
    fn from_rust(id: &rust::ColliderId) -> Self {
        Self { body: id.body().to_c(), ordinal: id.ordinal() }
    }
}
