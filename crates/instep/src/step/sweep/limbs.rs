//! Sweeps a jointed body, and moves its whole [`Assembly`] back with it so that no joint opens.
//!
//! That costs every limb the rest of its step, so it is put off for as long as is safe: until a
//! limb's centre would enter an obstacle. Only a limb with `ccd` is swept as a lone body is.

use core::ops::Range;

use instep_broadphase::Cast;
use instep_ccd::Motion;
use instep_math::{Pose, Vec3};
use instep_solver::Scalar;
use instep_store::Buffer;

use super::Sweeper;
use super::assembly::{Assembly, AssemblySlot, Limb, assembly_room};
use super::legs::within_locks;
use super::obstacles::Obstacles;
use super::stops::{Probe, Stop};
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::{ARC_SLACK, CONTACT_MARGIN};
use crate::index::scene::Placed;
use crate::state::joints::joints_of;
use crate::step::displacement::Displacement;

/// A step is swept in up to `2^this` straight legs.
const MOST_HALVINGS: i32 = 3;

/// A limb's stop, with its time counted from the start of the step.
#[derive(Clone, Copy)]
struct LimbStop<R> {
    place: u32,
    stop: Stop<R>,
    /// When its leg starts.
    from: R,
}

impl<R: Scalar, S: Storage> Sweeper<'_, R, S> {
    /// Whether a limb goes nearly straight, and meets nothing on that way.
    #[inline(never)]
    pub(super) fn is_plainly_clear(&self, index: u32) -> bool {
        !self.swings_wide(index) && self.first_stop(index, self.obstacles(index)).is_none()
    }

    /// Stops a limb's assembly at its first obstacle.
    #[inline(never)]
    pub(super) fn sweep_limb(
        &mut self,
        index: u32,
        slots: &mut impl Buffer<AssemblySlot<R>>,
    ) -> Option<()> {
        let room = assembly_room(self.solver_bodies.len(), self.solver_joints.len());
        reserved(slots.resize(room, AssemblySlot::EMPTY));
        let mut assembly = Assembly::gather(self, slots, index)?;
        let first = assembly.first_stop(Obstacles::All)?;
        assembly.settle(&first);

        // As for a lone body, either the obstacle goes back too, or what it stopped rides along.
        let (time, other) = (first.stop.impact.time, first.stop.other());
        let is_moving = self.awake.contains(other) && assembly.limb_of(other).is_none();
        let goes_back = is_moving && self.is_lone(other);
        if is_moving && !goes_back && !assembly.is_anchored {
            assembly.ride(&first);
        }
        let (limbs, is_anchored) = (assembly.len as usize, assembly.is_anchored);
        let falls =
            !is_anchored && slots.iter().take(limbs).all(|slot| self.is_falling(slot.limb.body));
        let fallen = if falls { (R::ONE - time) * self.step } else { R::ZERO };
        if goes_back {
            self.rewind(other, time);
        }
        for AssemblySlot { limb, .. } in slots.iter().take(limbs) {
            let body = self.solver_bodies.get_mut(limb.body as usize)?;
            let spin = body.pose().rotation.inverse_mul_vec3(body.angular_velocity());
            body.set_pose(limb.leg[1]);
            // As for a lone body, or the time that it loses would give it energy.
            body.set_angular_velocity(limb.leg[1].rotation * spin);
            body.add_velocity(self.settings.gravity * (body.gravity_scale() * -fallen));
            self.note_travel(limb.body);
        }
        Some(())
    }

    /// Whether a limb turns so far about a joint that the straight way says little of its arc,
    /// which bows out by `r θ² / 8` at a radius `r`.
    fn swings_wide(&self, index: u32) -> bool {
        let Some((_, moved)) = self.lookout().moves.of(index) else { return false };
        let bow = (moved.turn * moved.turn).scale_pow2(-3);
        let mut joints = joints_of::<R, S>(index, self.bodies, self.joints);
        joints.any(|(joint, record)| {
            self.solver_joints.get(joint as usize).is_some_and(|joint| {
                let arm = joint.def().frames[record.end_of(index)].position;
                arm.abs().max_element() * bow > R::of(CONTACT_MARGIN)
            })
        })
    }
}

impl<R: Scalar, S: Storage> Assembly<'_, R, S> {
    /// Where the first limb that must be stopped first touches. The earliest, and among equals the
    /// first in the tree.
    fn first_stop(&mut self, obstacles: Obstacles) -> Option<LimbStop<R>> {
        let halvings = self.halvings();
        let late = self.scan(halvings, 0..self.len, obstacles, None)?;
        let limb = late.place..late.place + 1;
        let early = self.scan(halvings, limb, obstacles, Some(Probe::Surface));
        Some(early.filter(|early| early.stop.impact.time < late.stop.impact.time).unwrap_or(late))
    }

    /// How often the step must be halved for straight legs to follow the arcs. Each time takes
    /// three quarters off their bow.
    fn halvings(&mut self) -> i32 {
        self.advance(R::HALF, R::HALF);
        let bow = |limb: Limb<R>| {
            let [start, end] = self.sweeper.ends(limb.body)?;
            let straight = start.position.lerp(end.position, R::HALF);
            Some((limb.leg[1].position - straight).abs().element_sum())
        };
        let widest = (0..self.len).filter_map(|place| bow(self.limb(place)?)).fold(R::ZERO, R::max);
        let is_enough = |&halvings: &i32| widest.scale_pow2(-2 * halvings) <= R::of(ARC_SLACK);
        (0..MOST_HALVINGS).find(is_enough).unwrap_or(MOST_HALVINGS)
    }

    /// Sweeps some limbs through the step, a leg at a time.
    fn scan(
        &mut self,
        halvings: i32,
        places: Range<u32>,
        obstacles: Obstacles,
        probe: Option<Probe>,
    ) -> Option<LimbStop<R>> {
        self.advance(R::ZERO, R::ZERO);
        (0..1 << halvings).find_map(|leg| {
            let times @ [_, to] = [leg, leg + 1].map(|end| R::from_int(end).scale_pow2(-halvings));
            self.advance(to, to);
            self.stop_in_leg(places.clone(), times, obstacles, probe)
        })
    }

    /// Poses the limbs at their stop, if none then has its centre in a static body. A leg only comes
    /// near its arc, and a kinematic anchor has gone on, so that may take another try.
    fn settle(&mut self, &LimbStop { stop, from, .. }: &LimbStop<R>) {
        let (time, sooner) = (stop.impact.time, from.lerp(stop.impact.time, R::HALF));
        self.advance(from, from);
        for (time, anchor_time) in
            [(time, R::ONE), (sooner, R::ONE), (time, time), (sooner, sooner)]
        {
            self.advance(time, anchor_time);
            if self.wall_in_leg(Probe::Centre).is_none() {
                return;
            }
            self.retreat();
        }
    }

    /// Takes the limbs along with the obstacle, which goes on, as far as static bodies let them.
    fn ride(&mut self, first: &LimbStop<R>) -> Option<()> {
        let [_, Pose { position, .. }] = self.limb(first.place)?.leg;
        let other = first.stop.other();
        let mut shift = self.sweeper.carried(position, other, &first.stop.impact)? - position;
        for place in 0..self.len {
            let body = self.sweeper.solver_bodies.get(self.limb(place)?.body as usize)?;
            shift = within_locks(body.locks(), shift, Vec3::ZERO);
        }
        self.translate(shift);
        let fraction = self.wall_in_leg(Probe::Surface)?;
        self.retreat();
        self.translate(shift * fraction);
        Some(())
    }

    /// The fraction of their present legs after which a static body stops a limb.
    fn wall_in_leg(&self, probe: Probe) -> Option<R> {
        let first = self.stop_in_leg(0..self.len, [R::ZERO, R::ONE], Obstacles::Walls, Some(probe));
        first.map(|first| first.stop.impact.time)
    }

    /// The first stop of some limbs on their present legs, which last from one time to another.
    /// Without a `probe`, each limb has its own.
    fn stop_in_leg(
        &self,
        places: Range<u32>,
        times @ [from, to]: [R; 2],
        obstacles: Obstacles,
        probe: Option<Probe>,
    ) -> Option<LimbStop<R>> {
        let stops = places.filter_map(|place| {
            let mut stop = self.stop_of(&self.limb(place)?, times, obstacles, probe)?;
            stop.impact.time = from.lerp(to, stop.impact.time);
            Some(LimbStop { place, stop, from })
        });
        stops.reduce(
            |first, next| if next.stop.impact.time < first.stop.impact.time { next } else { first },
        )
    }

    /// As [`Sweeper::first_stop`], for one leg.
    fn stop_of(
        &self,
        limb: &Limb<R>,
        times: [R; 2],
        obstacles: Obstacles,
        probe: Option<Probe>,
    ) -> Option<Stop<R>> {
        let (sweeper, scene) = (self.sweeper, self.sweeper.scene());
        let body = scene.bodies.at(limb.body)?;
        let lookout = sweeper.lookout();
        let reach = sweeper.solver_bodies.get(limb.body as usize)?.mass().reach;
        let moved = Displacement::between(&limb.leg[0], &limb.leg[1], reach);
        let mut first = None;
        for (own_slot, _) in scene.colliders.of(body) {
            let Some(own) = lookout.traveller(own_slot) else { continue };
            let Some(motion) = self.motion(own.placed, times) else { continue };
            let bounds =
                own.placed.collider.geometry.shape().among(S::SHAPES).bounds(&motion.start());
            let bounds = bounds.expanded(moved.swing());
            let travel = if obstacles == Obstacles::Walls { R::ZERO } else { lookout.furthest };
            let search = bounds.expanded(travel + R::of(CONTACT_MARGIN));
            scene.along(&search, moved.shift, &mut |slot| {
                if let Some(other) = lookout.obstacle(&own, slot, obstacles)
                    && let index = other.placed.placement.id.body().index()
                    && (body.ccd || self.limb_of(index).is_none())
                    && Cast::aabb(&bounds, moved.shift, R::ONE)
                        .meets(&other.placed.placement.bounds.expanded(other.moved.travel()))
                    && let Some(its_motion) = self.motion(other.placed, times)
                    && let probe =
                        probe.unwrap_or_else(|| sweeper.probe([own.record.id, other.record.id]))
                    && let Some(stop) =
                        sweeper.stop_between([own_slot, slot], &[motion, its_motion], probe)
                {
                    stop.keep_if_first(&mut first);
                }
            });
        }
        first
    }

    /// The motion of any collider through the present leg, in one unit of time.
    fn motion(&self, placed: Placed<'_, R>, times: [R; 2]) -> Option<Motion<R>> {
        let (index, pose) = (placed.placement.id.body().index(), placed.placement.pose);
        if !self.sweeper.awake.contains(index) {
            return Some(Motion::still(pose));
        }
        let path = self.sweeper.path(index, R::ZERO)?;
        let [from, to] =
            self.limb_of(index).map_or(times.map(|time| path.at(time)), |limb| limb.leg);
        Some(Motion::between(&from, &to, Vec3::ZERO).carrying(&path.start().inv_mul(&pose)))
    }
}
