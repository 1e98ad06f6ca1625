//! Resolves the impact at which a lone body has stopped.

use core::slice;

use instep_ccd::Halt;
use instep_math::Vec3;
use instep_narrowphase::inner_edges::{Floor, Piece};
use instep_shapes::ShapeKind;
use instep_solver::{self as solver, BodyKind, Contact, ContactPoint, Scalar};
use instep_store::Buffer;

use super::Sweeper;
use super::obstacles::Obstacles;
use super::stops::Stop;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::CREEP_BITS;
use crate::definitions::Event;
use crate::index::Index;
use crate::query::collide::near_parts;
use crate::state::contacts::ContactPair;
use crate::state::slots::NONE;
use crate::step::bounces::{lead, strike};
use crate::step::floors::better_normal;
use crate::step::posed::Posed;

/// A part of an obstacle that a swept body touches.
#[derive(Clone, Copy)]
struct Touch<R> {
    pair: ContactPair,
    /// Which of the pair is the obstacle.
    ground: usize,
    /// In the world.
    at: Floor<R>,
    /// Whether the parts' manifold is to be struck, and not just the point.
    is_manifold: bool,
    /// How fast the manifold closes, in m/s.
    closing: R,
}

impl<R: Scalar> Touch<R> {
    /// The deepest wins, and among equals that of the lowest ids.
    fn keep_if_deepest(&self, deepest: &mut Option<Self>) {
        let is_deeper = |best: &Self| match self.at.separation == best.at.separation {
            true => self.pair.key() < best.pair.key(),
            false => self.at.separation < best.at.separation,
        };
        if deepest.as_ref().is_none_or(is_deeper) {
            *deepest = Some(*self);
        }
    }
}

impl<R: Scalar, S: Storage> Sweeper<'_, R, S> {
    /// Returns `None`, and changes nothing, if there is no room to report the impact.
    #[inline(never)]
    pub(super) fn resolve(
        &mut self,
        index: u32,
        stop: &Stop<R>,
        events: &mut impl Buffer<Event<R>>,
    ) -> Option<()> {
        let (time, Some(touch)) = (stop.impact.time, &mut self.touch(index, stop)) else {
            return None;
        };
        match stop.halt == Halt::Unfinished && !touch.is_manifold {
            true => self.resume(index, self.pose_at(index, time)?, time),
            false => self.exchange_impulse(touch, time, events),
        }
    }

    /// Has two bodies collide at a fraction of the step, and sends them on from there.
    #[inline(never)]
    fn exchange_impulse(
        &mut self,
        touch: &mut Touch<R>,
        time: R,
        events: &mut impl Buffer<Event<R>>,
    ) -> Option<()> {
        let Some(bodies) = &mut self.bodies_at(&touch.pair, time) else { return None };
        let indices = touch.pair.bodies();
        let (contact, mut bounces) = (&mut Contact::new(indices[0], indices[1]), false);
        self.find_points(touch, bodies, contact);
        if contact.closing_speed(bodies.each_ref()) > R::ZERO {
            let is_kept = self.contact_for(&mut touch.pair, touch.is_manifold)?;
            if let Some(old) = self.contacts.pool.get(touch.pair.contact) {
                *contact = *old;
                self.find_points(touch, bodies, contact);
            }
            bounces = contact.bounces(bodies.each_ref(), self.settings);
            // The velocities are those of the step's end. A body that stays down loses all of that.
            let lead_of = |index, body| match bounces && self.is_falling(index) {
                true => lead(self.settings, body, (R::ONE - time) * self.step),
                false => Vec3::ZERO,
            };
            let leads = [lead_of(indices[0], &bodies[0]), lead_of(indices[1], &bodies[1])];
            strike(self.settings, bodies.each_mut(), leads, contact, (bounces, false));
            if is_kept {
                self.keep(&touch.pair, contact, bodies[0].pose().position, events);
            }
        }
        for (body, index) in
            bodies.iter().zip(indices).filter(|(body, _)| body.kind() == BodyKind::Dynamic)
        {
            self.start_leg(index, body, time, bounces);
        }
        Some(())
    }

    /// What a body strikes at a stop: the deepest of the parts that it closes on, or else the point
    /// that the sweep found. A body that runs over the ground, or comes down on it, may have been
    /// stopped by an [inner edge](instep_narrowphase::inner_edges) of the next piece.
    #[inline(never)]
    fn touch(&self, index: u32, stop: &Stop<R>) -> Option<Touch<R>> {
        let (&Stop { slots: [own_slot, obstacle], .. }, impact) = (stop, &stop.impact);
        let (mut floor, mut closing) = (None, None);
        let mut offer =
            |slot| self.touches([own_slot, slot], impact.time, &mut floor, &mut closing);
        offer(obstacle);
        let is_on_ground = self.kind(stop.other()) == BodyKind::Static;
        if is_on_ground {
            self.walls_around(index, stop, &mut offer)?;
        }
        if closing.is_none() || stop.halt == Halt::Centre {
            let (pair, ground) = self.pair_of(stop.slots, [impact.part_b, impact.part_a])?;
            let (up, point) = (impact.normal, impact.point);
            let at = Floor { up, point, separation: R::ZERO, is_flat: false };
            closing = Some(Touch { pair, ground, at, is_manifold: false, closing: R::ZERO });
        }
        if let (true, Some(floor), Some(touch)) = (is_on_ground, &floor, &mut closing) {
            self.smooth(index, stop, &floor.at, touch);
        }
        closing
    }

    /// Visits the pool slots of the other static colliders whose bounds a body meets at a stop.
    #[inline(never)]
    fn walls_around(
        &self,
        index: u32,
        stop: &Stop<R>,
        visit: &mut dyn FnMut(u32) -> Option<()>,
    ) -> Option<()> {
        let (lookout, [own_slot, obstacle]) = (self.lookout(), stop.slots);
        let Some(own) = &lookout.traveller(own_slot) else { return None };
        let Some(centre) = &self.pose_at(index, stop.impact.time) else { return None };
        let pose = self.scene().carried(own.placed.placement, centre);
        let bounds = Index::<R, S>::bounds(own.record, &pose);
        self.scene().along(&bounds, Vec3::ZERO, &mut |slot| {
            if slot != obstacle
                && let Some(other) = &lookout.obstacle(own, slot, Obstacles::Walls)
                && other.placed.placement.bounds.overlaps(&bounds)
            {
                visit(slot);
            }
        });
        Some(())
    }

    /// Gives a touch the normal of a `floor` that buries it, if that is the better one.
    #[inline(never)]
    fn smooth(
        &self,
        index: u32,
        stop: &Stop<R>,
        floor: &Floor<R>,
        touch: &mut Touch<R>,
    ) -> Option<()> {
        (floor.is_before(&touch.at) && floor.buries(touch.at.point)).then_some(())?;
        let (scene, ground) = (self.scene(), touch.ground & 1);
        let placed = scene.placed(touch.pair.slots[ground])?;
        let part = scene.shape(placed).among(S::SHAPES).part(touch.pair.parts[ground])?;
        let piece = Piece { shape: part.shape, pose: part.placed(&placed.placement.pose) };
        let up = better_normal::<R, S>(floor, &piece, &touch.at)?;
        // A ball meets the face under its centre, and not at the edge.
        if S::SHAPES.contains(ShapeKind::Sphere)
            && scene.placement(stop.slots[0])?.kind == ShapeKind::Sphere
        {
            let centre = self.pose_at(index, stop.impact.time)?.position;
            touch.at.point = centre + up * up.dot(touch.at.point - centre);
        }
        (touch.at.up, touch.is_manifold) = (up, false);
        Some(())
    }

    /// Whether two colliders touch at a fraction of the step, and would sink further than a `depth` in
    /// the rest of it.
    #[inline(never)]
    pub(super) fn sinks(&self, slots: [u32; 2], time: R, depth: R) -> bool {
        let mut deepest = None;
        self.touches(slots, time, &mut None, &mut deepest);
        deepest.is_some_and(|touch| touch.closing * self.step * (R::ONE - time) > depth)
    }

    /// Offers each part of an obstacle that a swept collider touches at a fraction of the step as the
    /// `deepest`, and if they close, as the deepest that is `closing`.
    #[inline(never)]
    fn touches(
        &self,
        slots: [u32; 2],
        time: R,
        deepest: &mut Option<Touch<R>>,
        closing: &mut Option<Touch<R>>,
    ) -> Option<()> {
        let (pair, ground) = self.pair_of(slots, [0, 0])?;
        let Some(bodies) = &self.bodies_at(&pair, time) else { return None };
        let Some(posed) = &self.posed(&pair, bodies) else { return None };
        let tolerance = bodies[0].tolerance_with(&bodies[1]);
        near_parts(self.scene(), posed.couple(), &mut |parts| {
            let contact = &mut Contact::new(0, 1);
            posed.find_points(self.scene(), parts, contact);
            let (normal, lowest) = (contact.normal(), contact.deepest());
            if let Some(ContactPoint { offset, separation, .. }) = lowest
                && separation <= tolerance
                && self.is_solid(posed.placed, parts, -normal)
            {
                let (up, height) =
                    if ground == 0 { (normal, R::ZERO) } else { (-normal, separation) };
                let point = posed.centres[0] + offset + normal * height;
                let at = Floor { up, point, separation, is_flat: false };
                let (pair, speed) =
                    (ContactPair { parts, ..pair }, contact.closing_speed(posed.bodies));
                let touch = Touch { pair, ground, at, is_manifold: true, closing: speed };
                touch.keep_if_deepest(deepest);
                if speed * self.step > tolerance.scale_pow2(-CREEP_BITS) {
                    touch.keep_if_deepest(closing);
                }
            }
        });
        Some(())
    }

    /// The pair of a swept collider's part and an obstacle's, without a contact, and which of them is
    /// the obstacle.
    #[inline(never)]
    fn pair_of(
        &self,
        [own, other]: [u32; 2],
        [own_part, other_part]: [u32; 2],
    ) -> Option<(ContactPair, usize)> {
        let (a, b) = (self.scene().placement(own)?.id, self.scene().placement(other)?.id);
        Some(match a < b {
            true => (ContactPair::new([a, b], [own, other], [own_part, other_part]), 1),
            false => (ContactPair::new([b, a], [other, own], [other_part, own_part]), 0),
        })
    }

    /// Copies of a pair's bodies, as they are at a fraction of the step.
    #[inline(never)]
    fn bodies_at(&self, pair: &ContactPair, time: R) -> Option<[solver::Body<R>; 2]> {
        let [a, b] = pair.solver_bodies(self.solver_bodies)?;
        let mut bodies = [*a, *b];
        for (body, index) in bodies.iter_mut().zip(pair.bodies()) {
            if self.awake.contains(index) {
                self.take_back(index, body, time)?;
            }
        }
        Some(bodies)
    }

    #[inline(never)]
    fn posed<'b>(
        &'b self,
        pair: &ContactPair,
        bodies: &'b [solver::Body<R>; 2],
    ) -> Option<Posed<'b, R>> {
        let mut posed = Posed::new(self.scene(), pair, bodies.each_ref());
        posed.as_mut()?.carry(self.scene(), solver::Body::pose);
        posed
    }

    #[inline(never)]
    fn find_points(
        &self,
        touch: &Touch<R>,
        bodies: &[solver::Body<R>; 2],
        contact: &mut Contact<R>,
    ) {
        let Some(posed) = &self.posed(&touch.pair, bodies) else { return };
        if touch.is_manifold {
            return posed.find_points(self.scene(), touch.pair.parts, contact);
        }
        let (offset, up) = (touch.at.point - posed.centres[0], touch.at.up);
        let point = ContactPoint { offset, separation: R::ZERO, feature: NONE };
        posed.set_points(
            self.scene(),
            touch.pair.parts,
            contact,
            if touch.ground == 0 { up } else { -up },
            &[point],
        );
    }

    /// Finds the place in the pool of the contact that is to report an impact, and returns whether
    /// there is one. A contact that exists is spared a single point, which would cost it its warm
    /// start. `None` if the impact would go unreported.
    fn contact_for(&mut self, pair: &mut ContactPair, is_manifold: bool) -> Option<bool> {
        let mut is_known = false;
        for list in [&*self.contacts.active, &**self.begun] {
            let rest = list.get(list.partition_point(|each| each.colliders < pair.colliders)..)?;
            for known in rest.iter().take_while(|each| each.colliders == pair.colliders) {
                if known.parts == pair.parts {
                    let is_kept = is_manifold
                        || !known.has_begun && !self.contacts.pool.get(known.contact)?.has_pushed();
                    *pair = if is_kept { *known } else { *pair };
                    return Some(is_kept);
                }
                is_known |= known.has_begun;
            }
        }
        if self.progress.room == 0 {
            // A kinematic body cannot wait, and has a contact in the next step if it still pushes.
            let is_rammed =
                pair.bodies().iter().any(|&body| self.kind(body) == BodyKind::Kinematic);
            return (is_known || is_rammed).then_some(false);
        }
        self.progress.room -= 1;
        pair.contact = self.contacts.pool.insert(pair.bodies());
        reserved(self.begun.merge(slice::from_ref(pair), ContactPair::key));
        Some(true)
    }

    /// Stores the contact of an impact, and reports that it has begun. Its first centre of mass was
    /// `then` at this point.
    fn keep(
        &mut self,
        pair: &ContactPair,
        contact: &Contact<R>,
        then: Vec3<R>,
        events: &mut impl Buffer<Event<R>>,
    ) -> Option<()> {
        *self.contacts.pool.get_mut(pair.contact)? = *contact;
        if pair.has_begun || !contact.has_pushed() {
            return None;
        }
        for list in [&mut *self.contacts.active, &mut **self.begun] {
            if let Ok(place) = list.binary_search_by_key(&pair.key(), ContactPair::key) {
                list.get_mut(place)?.has_begun = true;
            }
        }
        reserved(events.push(pair.began(&self.contacts.pool.contacts, self.solver_bodies, then)));
        Some(())
    }
}
