//! Worlds, and all that is in them. Each function converts its arguments, and makes one call on
//! `instep-interface`. The header follows the order of the modules.

mod handles;
mod ids;
mod lifecycle;
mod numbers;
mod shape;

mod body;
mod collider;
mod motion;

mod freedom;
mod joint;

mod character;
mod vehicle;

mod soft_shape;

mod soft;
mod surroundings;

mod event;
mod query;
mod snapshot;

mod recording;
