//! A deterministic soft-step solver for contacts and joints.

#![no_std]

mod body;
mod colour;
mod contact;
mod derived;
mod dispatch;
mod error;
mod island;
mod joint;
mod lanes;
mod scalar;
mod scratch;
mod settings;
mod stage;
mod step;
mod tuning;

pub use body::{Body, BodyKind, Locks, Mass};
pub use contact::{Contact, ContactPoint, ContactScratch, MAX_POINTS, Surface};
pub use error::Error;
pub use island::{Islands, Member};
pub use joint::{Freedom, Joint, JointDef, JointKind, JointScratch, Motor, Spring, Target};
pub use scalar::Scalar;
pub use scratch::{BodyScratch, Scratch};
pub use settings::{LaneWidth, Settings};
pub use step::{System, step, step_without_joints};
