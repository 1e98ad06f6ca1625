//! One step, from top to bottom.

use instep_math::Real;

use crate::body::Body;
use crate::colour::{self, Layout};
use crate::contact::{Contact, ContactScratch, MAX_POINTS};
use crate::dispatch::{Kernels, Pass};
use crate::error::Error;
use crate::island::{self, Islands, edit, links};
use crate::joint::{Joint, JointScratch, JointSolver};
use crate::scalar::Scalar;
use crate::scratch::{BodyScratch, Scratch};
use crate::settings::{Clock, LaneWidth, Settings};

/// What a step advances. Its cost depends on the three lists alone.
///
/// The order of each list is part of the input, and none may hold an index twice. A body that is
/// not listed stands still. A constraint whose index or bodies are out of range is skipped.
#[derive(Debug)]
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

/// Advances the awake bodies by one step under their contacts and joints.
///
/// # Errors
/// If the settings are out of range or the scratch is too small. Nothing has then changed.
pub fn step<'a, R: Scalar>(
    settings: &Settings<R>,
    system: System<'_, R>,
    scratch: Scratch<'a, R>,
) -> Result<Islands<'a, R::Word>, Error> {
    advance::<R, true>(settings, system, scratch)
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
    advance::<R, false>(settings, system, scratch)
}

fn advance<'a, R: Scalar, const JOINTS: bool>(
    settings: &Settings<R>,
    system: System<'_, R>,
    scratch: Scratch<'a, R>,
) -> Result<Islands<'a, R::Word>, Error> {
    settings.validate()?;
    let System { bodies, awake, contacts, active_contacts, joints, active_joints } = system;
    let active_joints = if JOINTS { active_joints } else { &[] };
    let slots = room(scratch.bodies, BodyScratch::<R::Word>::needed(awake.len()), "bodies")?;
    let needed = ContactScratch::<R::Word>::needed(active_contacts.len());
    let batches = room(scratch.contacts, needed, "contacts")?;
    let joint_scratch =
        room(scratch.joints, JointScratch::<R>::needed(active_joints.len()), "joints")?;

    let mut stage = Stage { settings, clock: Clock::new(settings), bodies, slots };
    let mut contacts =
        ContactSolver { pool: contacts, active: active_contacts, batches, parallel: 0 };
    let mut joints = (JOINTS && !active_joints.is_empty())
        .then(|| JointSolver::new(joints, active_joints, joint_scratch));

    stage.begin(awake);
    contacts.link(&mut stage);
    joints.iter_mut().for_each(|joints| joints.link(&mut stage));
    island::settle(stage.slots, settings.substeps);
    stage.enter_lanes();
    contacts.enter_lanes(&stage);
    joints.iter_mut().for_each(|joints| joints.enter_lanes(&mut stage));

    for substep in 0..settings.substeps {
        if substep == 0 {
            contacts.pass(Pass::WarmStart, &mut stage);
        } else {
            stage.constrained().for_each(BodyScratch::repeat_gain);
        }
        joints.iter_mut().for_each(|joints| joints.solve(&mut stage));
        contacts.pass(Pass::Solve, &mut stage);
        stage.constrained().for_each(BodyScratch::move_on);
        joints.iter_mut().for_each(|joints| joints.relax(&mut stage));
        contacts.pass(Pass::Relax, &mut stage);
    }
    contacts.pass(Pass::Bounce, &mut stage);

    contacts.leave_lanes(&mut stage);
    joints.iter_mut().for_each(|joints| joints.leave_lanes(&mut stage));
    stage.end(joints.as_ref());
    Ok(Islands { slots: stage.slots })
}

fn room<'a, T>(
    slice: &'a mut [T],
    needed: usize,
    buffer: &'static str,
) -> Result<&'a mut [T], Error> {
    slice.get_mut(..needed).ok_or(Error::ScratchTooSmall { buffer, needed })
}

/// The bodies during a step. Slot 0 stands in for all that do not move.
pub(crate) struct Stage<'a, 's, R: Scalar> {
    pub(crate) settings: &'a Settings<R>,
    pub(crate) clock: Clock<R>,
    pub(crate) bodies: &'a mut [Body<R>],
    pub(crate) slots: &'s mut [BodyScratch<R::Word>],
}

/// The bodies of a constraint, if they exist and differ.
#[inline]
pub(crate) fn pair<R: Real>(bodies: &[Body<R>], [a, b]: [u32; 2]) -> Option<[&Body<R>; 2]> {
    (a != b).then_some([bodies.get(a as usize)?, bodies.get(b as usize)?])
}

/// Colours a constraint and joins its bodies' islands. `kind` is 0 for contacts and 1 for joints,
/// which are coloured apart. Returns its group.
#[inline]
pub(crate) fn link<R: Scalar>(
    slots: &mut [BodyScratch<R::Word>],
    [a, b]: [&Body<R>; 2],
    (kind, class): (usize, usize),
    peak: i32,
) -> u8 {
    let set =
        |body: &Body<R>| body.yields_in_step().then(|| links(slots, body.slot.0).colours[kind]);
    let (group, colour) = colour::deal([set(a), set(b)], class);
    for body in [a, b] {
        edit(slots, body.slot.0, |links| links.colours[kind] |= colour);
    }
    island::connect(slots, [a.slot.0, b.slot.0], peak);
    group
}

impl<R: Scalar> Stage<'_, '_, R> {
    fn begin(&mut self, awake: &[u32]) {
        let Some((still, slots)) = self.slots.split_first_mut() else { return };
        *still = BodyScratch::EMPTY;
        for ((slot, &index), number) in slots.iter_mut().zip(awake).zip(1..) {
            slot.links = still.links;
            (slot.links.body, slot.links.parent) = (index, number);
            if let Some(body) = self.bodies.get_mut(index as usize)
                && body.slot.0 == 0
                && body.begin_step(self.settings.gravity, &self.clock)
            {
                body.slot.0 = number;
                if R::IS_FIXED {
                    slot.links.peak = body.peak_exponent() as i8;
                }
            }
        }
    }

    fn constrained(&mut self) -> impl Iterator<Item = &mut BodyScratch<R::Word>> {
        self.slots.iter_mut().skip(1).filter(|slot| slot.links.is_constrained)
    }

    fn enter_lanes(&mut self) {
        for slot in self.slots.iter_mut().skip(1).filter(|slot| slot.links.is_constrained) {
            if let Some(body) = self.bodies.get(slot.links.body as usize) {
                body.enter_lanes(slot, &self.clock);
            }
        }
    }

    /// Fraction bits of the speeds of a constraint between two slots.
    #[inline]
    pub(crate) fn bits(&self, [a, b]: [u32; 2]) -> u32 {
        if R::IS_FIXED { links(self.slots, a.max(b)).bits.into() } else { 0 }
    }

    /// Moves the bodies, and notes which islands have yet to come to rest.
    #[inline(always)]
    fn end(&mut self, joints: Option<&JointSolver<'_, R>>) {
        let (settings, clock) = (self.settings, &self.clock);
        let patience = (settings.sleep_time * R::from_int(settings.rate as i32)).round().to_int();
        for number in 1..self.slots.len() {
            let Some(slot) = self.slots.get(number) else { continue };
            let Some(body) = self.bodies.get_mut(slot.links.body as usize) else { continue };
            let before = body.pose().position;
            if body.slot.0 as usize == number {
                if slot.links.is_constrained && body.yields() {
                    body.leave_lanes(slot, joints.and_then(|joints| joints.turned(slot)), clock);
                } else {
                    body.fly(clock);
                }
                body.slot.0 = 0;
            }
            if settings.sleep {
                body.count_rest(before, settings, clock);
            }
            if !settings.sleep || body.rest_steps() < patience.max(1) as u32 {
                edit(self.slots, slot.links.parent, |first| first.is_restless = true);
            }
        }
    }
}

/// The contacts during a step.
struct ContactSolver<'a, R: Scalar> {
    pool: &'a mut [Contact<R>],
    active: &'a [u32],
    batches: &'a mut [ContactScratch<R::Word>],
    /// Batches before the serial ones.
    parallel: usize,
}

impl<R: Scalar> ContactSolver<'_, R> {
    /// The group of a contact that has nothing to do.
    const IDLE: u8 = u8::MAX;

    /// Prepares and colours each contact, and gives it a lane.
    fn link(&mut self, stage: &mut Stage<'_, '_, R>) {
        let mut layout = Layout::new();
        for &index in self.active {
            let Some(contact) = self.pool.get_mut(index as usize) else { continue };
            contact.set_group(Self::IDLE);
            if contact.point_count() > 0
                && let Some(bodies @ [a, b]) = pair(stage.bodies, contact.bodies())
                && (a.yields_in_step() || b.yields_in_step())
            {
                contact.prepare(bodies);
                let peak = if R::IS_FIXED { contact.peak_exponent(&stage.clock) } else { 0 };
                let group =
                    link(stage.slots, bodies, (0, MAX_POINTS - contact.point_count()), peak);
                contact.set_group(group);
                layout.take(group);
            }
        }
        layout.arrange(&mut |batch, lanes| {
            self.batches.get_mut(batch).into_iter().for_each(|batch| batch.open(lanes))
        });
        for &index in self.active {
            if let Some(contact) = self.pool.get(index as usize)
                && contact.group() != Self::IDLE
                && let (batch, lane) = layout.take(contact.group())
                && let Some(batch) = self.batches.get_mut(batch)
            {
                batch.contacts[lane] = index;
            }
        }
        self.batches =
            core::mem::take(&mut self.batches).get_mut(..layout.batches).unwrap_or_default();
        self.parallel = layout.parallel;
    }

    fn enter_lanes(&mut self, stage: &Stage<'_, '_, R>) {
        for batch in self.batches.iter_mut() {
            for (lane, index) in
                batch.contacts.into_iter().enumerate().take(batch.needs.lanes.into())
            {
                if let Some(contact) = self.pool.get(index as usize)
                    && let Some(bodies @ [a, b]) = pair(stage.bodies, contact.bodies())
                {
                    let bits = stage.bits([a.slot.0, b.slot.0]);
                    contact.enter_lanes(
                        bodies,
                        (batch, lane),
                        bits,
                        (stage.settings, &stage.clock),
                    );
                }
            }
        }
    }

    fn pass(&mut self, pass: Pass, stage: &mut Stage<'_, '_, R>) {
        if let Some((parallel, serial)) = self.batches.split_at_mut_checked(self.parallel) {
            R::Word::contact_pass(pass, stage.settings.lane_width, parallel, stage.slots);
            R::Word::contact_pass(pass, LaneWidth::One, serial, stage.slots);
        }
    }

    fn leave_lanes(&mut self, stage: &mut Stage<'_, '_, R>) {
        for batch in self.batches.iter() {
            let slots = batch.slots[0].into_iter().zip(batch.slots[1]);
            for (lane, (index, (a, b))) in
                batch.contacts.into_iter().zip(slots).enumerate().take(batch.needs.lanes.into())
            {
                let Some(contact) = self.pool.get_mut(index as usize) else { continue };
                let bits = stage.bits([a, b]);
                contact.leave_lanes((batch, lane), bits, &stage.clock);
                if contact.has_faint_share()
                    && let Some(bodies) = pair(stage.bodies, contact.bodies())
                    && let (heavy, change) = contact.faint_change(bodies, (batch, lane), bits)
                    && let Some(heavy) = stage.bodies.get_mut(heavy as usize)
                {
                    heavy.add_late_change(change);
                }
            }
        }
    }
}
