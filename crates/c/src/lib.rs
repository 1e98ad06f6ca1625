//! Instep for C, and for any language that calls C. Its documentation is `include/instep.h`, which
//! `tests/generated` makes from this source, as it does the declarations for C#.
//!
//! # Invariants
//!
//! - The same calls give the same bits as on `instep::World<Fixed>` and `instep_ik`.
//! - A refused call changes nothing, and no panic leaves the library.
//! - A struct never changes its size or moves a field. A new field takes words from the front of
//!   `reserved`, and its zero means what the library did before it.
//!
//! # Why it is sound
//!
//! Only C can call these functions, and the header gives it one rule: a pointer is null, or it is
//! aligned and to as many objects as its count says, which nothing else writes during the call, and an output
//! overlaps no other argument. Only the library writes to the room for an object. All else is checked.
//!
//! | What C gives | How Rust takes it | `unsafe` in |
//! |---|---|---|
//! | A pointer to one object | `Option<&T>`, or `Option<&mut T>` that is only written | Nothing |
//! | An array, or text | A raw pointer, which becomes a slice | `pointers` |
//! | A `bool` | `Flag`, for which any byte is valid | Nothing |
//! | An enum | `MaybeUninit`, read as a number and looked up | `convert` |
//! | A world, a shape or a snapshot | A number that is looked up, and never reused | Nothing |
//! | Memory for a robot | A raw pointer, to a seal that is checked and then the object | `placed` |

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(not(feature = "std"), allow(unused, reason = "some helpers serve only worlds"))]

#[cfg(not(feature = "std"))]
#[path = "../../interface/src/code.rs"]
mod code;
#[macro_use]
mod convert;
#[macro_use]
mod pointers;
mod placed;
mod status;

mod math;
#[cfg(feature = "std")]
mod world;

mod robot;
