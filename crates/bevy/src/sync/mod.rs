//! Makes the world what the components say, before each step.
//!
//! Components are compared by value with the [ledger](crate::ledger), which holds what the world last
//! accepted. Change ticks, hooks and removal messages are not used: a rollback sets all of them off
//! without any change having been made. The ledger is rolled back with the components, so after a restore
//! the two differ by just what they differed by then.
//!
//! What is in the world already is removed, and then changed, in id order. What is new is then added in
//! an [order] that follows from its definition.

mod bodies;
mod colliders;
mod joints;
mod order;
mod properties;
mod vehicles;
mod wanted;

pub(crate) use self::bodies::sync_bodies;
pub(crate) use self::joints::sync_joints;
