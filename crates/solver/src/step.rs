//! One step, from top to bottom: the soft step, a sequential impulse solver with substeps.
//!
//! Each substep integrates velocities and warm starts, solves once with a bias, integrates
//! positions, and relaxes: solves once more without the bias. Restitution follows the last.
//! Islands with the same number of substeps go through them together: see [`stage`].

use instep_threads::Workers;

use crate::body::Body;
use crate::contact::{Contact, ContactScratch, ContactSolver};
use crate::context::StepContext;
use crate::error::Error;
use crate::island::{self, Islands};
use crate::joint::Joint;
use crate::multibody::{JointScratch, Multibodies};
use crate::scalar::Scalar;
use crate::scratch::{BodyScratch, Scratch};
use crate::settings::{Clock, Settings};
use crate::stage;
use crate::support::{Supported, Supports};

/// What a step advances. Its cost depends on the three lists alone.
///
/// The order of each list is part of the input, and none may hold an index twice. A body that is
/// not listed stands still. A constraint whose index or bodies are out of range is skipped.
#[derive(Debug)]
#[non_exhaustive]
pub struct System<'a, R: Scalar> {
    /// Every body, at the index by which constraints name it.
    pub bodies: &'a mut [Body<R>],
    /// The bodies to move.
    pub awake: &'a [u32],
    /// A pool of contacts.
    pub contacts: &'a mut [Contact<R>],
    /// Those to solve. Any without points cost next to nothing.
    pub active_contacts: &'a [u32],
    /// A pool of joints.
    pub joints: &'a mut [Joint<R>],
    /// Those to solve. Any that are broken are skipped.
    pub active_joints: &'a [u32],
}

impl<'a, R: Scalar> System<'a, R> {
    /// Bodies without constraints, and the list of those to move.
    pub const fn new(bodies: &'a mut [Body<R>], awake: &'a [u32]) -> Self {
        Self {
            bodies,
            awake,
            contacts: &mut [],
            active_contacts: &[],
            joints: &mut [],
            active_joints: &[],
        }
    }

    /// The same with a pool of contacts, and the list of those to solve.
    #[must_use]
    pub const fn with_contacts(self, contacts: &'a mut [Contact<R>], active: &'a [u32]) -> Self {
        Self { contacts, active_contacts: active, ..self }
    }

    /// The same with a pool of joints, and the list of those to solve.
    #[must_use]
    pub const fn with_joints(self, joints: &'a mut [Joint<R>], active: &'a [u32]) -> Self {
        Self { joints, active_joints: active, ..self }
    }
}

/// Advances the awake bodies by one step under their contacts and joints.
///
/// # Errors
/// If the settings are out of range or the scratch is too small. Nothing has then changed.
#[doc(alias("solve", "sequential_impulse", "soft_step"))]
pub fn step<'a, R: Scalar>(
    settings: &Settings<R>,
    system: System<'_, R>,
    scratch: Scratch<'a, R>,
) -> Result<Islands<'a, R::Word>, Error> {
    advance::<R, true, false, false>(settings, system, Supports::default(), scratch, Workers::ALONE)
}

/// [`step`] for a program that has no joints and should not link their code. It ignores any.
///
/// # Errors
/// As for [`step`].
pub fn step_without_joints<'a, R: Scalar>(
    settings: &Settings<R>,
    system: System<'_, R>,
    scratch: Scratch<'a, R>,
) -> Result<Islands<'a, R::Word>, Error> {
    advance::<R, false, false, false>(
        settings,
        system,
        Supports::default(),
        scratch,
        Workers::ALONE,
    )
}

/// [`step`] with wheels, feet, a guest and threads, and with code for only what the constants name. For
/// `instep`; not public API.
#[doc(hidden)]
pub fn advance<'a, R: Scalar, const JOINTS: bool, const SUPPORTS: bool, const GUEST: bool>(
    settings: &Settings<R>,
    system: System<'_, R>,
    supports: Supports<'_, R>,
    scratch: Scratch<'a, R>,
    workers: Workers<'_>,
) -> Result<Islands<'a, R::Word>, Error> {
    settings.validate()?;
    let System { bodies, awake, contacts, active_contacts, joints, active_joints } = system;
    let active_joints = if JOINTS { active_joints } else { &[] };
    let slots = room(scratch.bodies, BodyScratch::<R::Word>::needed(awake.len()), "bodies")?;
    let needed = ContactScratch::<R::Word>::needed(active_contacts.len());
    let contact_room = room(scratch.contacts, needed, "contacts")?;
    let joint_scratch =
        room(scratch.joints, JointScratch::<R>::needed(active_joints.len()), "joints")?;

    let mut context = StepContext {
        settings,
        clock: Clock::new(settings, 0),
        bodies,
        slots,
        contacts,
        active_contacts,
        contact_room,
        has_links: false,
        is_mixed: false,
        workers,
    };
    context.begin(awake);
    let multibodies = if JOINTS {
        Multibodies::new(joints, active_joints, joint_scratch, &mut context)
    } else {
        None
    };
    if SUPPORTS || GUEST {
        let supported = Supported::<R, JOINTS, GUEST>::new(supports, multibodies, &mut context);
        let (contacts, refinements) = add_contacts(&mut context);
        stage::run((supported, contacts), refinements, &mut context);
    } else {
        let (contacts, refinements) = add_contacts(&mut context);
        match multibodies {
            Some(multibodies) if JOINTS => {
                stage::run((multibodies, contacts), refinements, &mut context)
            }
            _ => stage::run(contacts, refinements, &mut context),
        }
    }
    context.end();
    Ok(Islands { slots: context.slots })
}

/// Completes the islands, and returns the refinements that they have, as bits.
#[inline(always)]
fn add_contacts<R: Scalar>(context: &mut StepContext<'_, '_, R>) -> (ContactSolver, u8) {
    let contacts = ContactSolver::new(context);
    let refinements = island::settle(context.slots, context.settings);
    context.is_mixed = refinements.count_ones() > 1;
    (contacts, refinements)
}

fn room<'a, T>(
    slice: &'a mut [T],
    needed: usize,
    buffer: &'static str,
) -> Result<&'a mut [T], Error> {
    slice.get_mut(..needed).ok_or(Error::ScratchTooSmall { buffer, needed })
}
