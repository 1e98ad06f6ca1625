//! The crate as a user sees it, judged by closed forms, finite differences and energy.

mod animation;
mod arms;
mod closed_chains;
mod control;
mod dynamics;
mod floating;
mod losses;
mod model;
mod quadruped;
mod rig;
mod search;
mod support;
mod tool_moves;
mod trajectory;
