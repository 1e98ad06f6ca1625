//! The colliders in a soft body's way, and how they are foreseen to move.

use instep_math::spatial::Spatial;
use instep_math::{Aabb, Real, Vec3};
use instep_soft::parts::{MAX_SPEED, Obstacle, Surface};
use instep_solver::{BodyKind, Scalar};

use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::Material;
use crate::index::Index;
use crate::index::filter::pair_filter;
use crate::index::scene::{Placed, scene};
use crate::state::Objects;
use crate::state::bodies::velocities_between;
use crate::state::contacts::ContactPair;
use crate::state::soft::SoftRecord;

pub(super) struct Obstacles<'a, R: Scalar, S: Storage> {
    pub(super) objects: &'a Objects<R, S>,
    pub(super) index: &'a Index<R, S>,
    /// The contacts that are planned between them.
    pairs: &'a [ContactPair],
    /// In seconds.
    pub(super) step: R,
    /// No point of any body is foreseen to go further, in m. The tree holds them where they start.
    furthest: R,
}

/// A collider that may meet a soft body.
pub(super) struct Found<'a, R: Real> {
    placed: Placed<'a, R>,
    /// Whether its body is of a kind that can move.
    pub(super) moves: bool,
    pub(super) velocity: Spatial<R>,
}

impl<R: Real> Found<'_, R> {
    pub(super) fn body(&self) -> u32 {
        self.placed.placement.id.body().index()
    }
}

/// The friction of a soft body, as a collider's would be.
pub(super) fn material<R: Real>(record: &SoftRecord<R>) -> Material<R> {
    Material { friction: record.properties.friction, ..Material::default() }
}

impl<'a, R: Scalar, S: Storage> Obstacles<'a, R, S> {
    /// With everything where it is.
    pub(super) fn still(objects: &'a Objects<R, S>, index: &'a Index<R, S>) -> Self {
        Self { objects, index, pairs: &[], step: R::ZERO, furthest: R::ZERO }
    }

    /// Over the coming `step`.
    pub(super) fn ahead(
        objects: &'a Objects<R, S>,
        index: &'a Index<R, S>,
        pairs: &'a [ContactPair],
        step: R,
    ) -> Self {
        let near = Self { pairs, step, ..Self::still(objects, index) };
        let travel = |id| {
            let (shift, swing) = near.displacement(id, near.velocity(id));
            shift.abs().max_element() + swing
        };
        let bodies = index.awake.bodies.iter().filter_map(|&body| objects.bodies.id_at(body));
        Self { furthest: bodies.map(travel).fold(R::ZERO, R::max), ..near }
    }

    /// That which a body's centre of mass is foreseen to have.
    pub(super) fn velocity(&self, id: BodyId) -> Spatial<R> {
        let (Some(body), Some(solver_body)) =
            (self.objects.bodies.get(id), self.objects.solver_body(id))
        else {
            return Spatial::ZERO;
        };
        let [linear, angular] = match (body.target, self.objects.character(id)) {
            (Some(target), _) => velocities_between(
                &body.centre(),
                &body.centre_at(&target),
                self.objects.rules.rate(),
            ),
            (None, Ok((_, character))) if body.kind == BodyKind::Kinematic => {
                [character.velocity, Vec3::ZERO]
            }
            _ => {
                let forced = solver_body.velocity() + solver_body.acceleration() * self.step;
                [forced.clamp_length_max(R::of(MAX_SPEED)), solver_body.angular_velocity()]
            }
        };
        Spatial { linear, angular }
    }

    /// The furthest that a blow between two rigid bodies could throw one of them in the step, beyond what is
    /// foreseen, if that could take it into a `region`. A blow changes a speed by at most twice that of closing.
    pub(super) fn recoil(&self, region: &Aabb<R>) -> R {
        let of_pair = |pair: &ContactPair| {
            let ids = pair.colliders.map(|collider| collider.body());
            let [a, b] = ids.map(|id| self.displacement(id, self.velocity(id)));
            let travel = ((a.0 - b.0).abs().max_element() + a.1 + b.1) * R::TWO;
            let reaches = |id| {
                let is_thrown = self.objects.bodies.get(id)?.kind == BodyKind::Dynamic;
                let body = self.objects.solver_body(id).filter(|_| is_thrown)?;
                let (centre, reach) = (body.pose().position, body.mass().reach + travel);
                Aabb::new(centre, centre).expanded(reach).overlaps(region).then_some(travel)
            };
            reaches(ids[0]).or(reaches(ids[1]))
        };
        self.pairs.iter().filter_map(of_pair).fold(R::ZERO, R::max)
    }

    /// The part of a body's velocity that the solver does not know of: a character's walk.
    fn pace(&self, id: BodyId) -> Vec3<R> {
        let is_walking = self
            .objects
            .bodies
            .get(id)
            .is_some_and(|body| body.kind == BodyKind::Kinematic && body.target.is_none());
        match self.objects.character(id) {
            Ok((_, character)) if is_walking => {
                character.velocity
                    - character.solver_velocity(
                        character.ground.and_then(|ground| self.objects.footing(&ground)),
                    )
            }
            _ => Vec3::ZERO,
        }
    }

    /// How far a body's centre goes, and the most by which any other point of it strays from that.
    fn displacement(&self, id: BodyId, velocity: Spatial<R>) -> (Vec3<R>, R) {
        let reach = self.objects.solver_body(id).map_or(R::ZERO, |body| body.mass().reach);
        (
            velocity.linear * self.step,
            (velocity.angular.abs().element_sum() * self.step).min(R::TWO) * reach,
        )
    }

    /// Those that may collide with a soft body and that reach a `region`, in order of id.
    pub(super) fn near(
        &self,
        record: &SoftRecord<R>,
        region: Aabb<R>,
    ) -> impl Iterator<Item = Found<'a, R>> {
        let (objects, index) = (self.objects, self.index);
        let scene = scene!(objects, index);
        scene.near_in_order(region.expanded(self.furthest)).filter_map(move |slot| {
            let placed @ Placed { collider, placement } = scene.placed(slot)?;
            let (id, velocity) = (placement.id.body(), self.velocity(placement.id.body()));
            let (shift, swing) = self.displacement(id, velocity);
            let meets = !collider.sensor
                && collider.layers.meets(record.layers)
                && placement.bounds.expanded(swing).swept(shift).overlaps(&region)
                && !pair_filter!(objects).keeps_apart(record.body, id);
            meets.then_some(Found {
                placed,
                moves: objects.bodies.get(id)?.kind != BodyKind::Static,
                velocity,
            })
        })
    }

    /// Shows one to `instep-soft`.
    pub(super) fn lend<T>(
        &self,
        record: &SoftRecord<R>,
        found: &Found<'a, R>,
        visit: impl FnOnce(&Obstacle<'_, R>) -> T,
    ) -> T {
        let (scene, &Found { placed, moves, velocity }) = (scene!(self.objects, self.index), found);
        let (id, pose) = (placed.placement.id.body(), placed.placement.pose);
        let (pace, drops) = (
            self.pace(id),
            self.objects.bodies.get(record.body).is_some_and(|host| host.drops_through),
        );
        let surface = |part, normal| {
            let own = scene.material(placed, part);
            let belt = match own.surface_velocity {
                run if run == Vec3::ZERO => pace,
                run => pace + pose.transform_vector(run).reject_from_normalized(normal),
            };
            let is_solid = !placed.collider.one_way || !drops && placed.upholds(normal);
            is_solid.then(|| Surface { friction: own.friction_with(&material(record)), belt })
        };
        let centre =
            self.objects.solver_body(id).map_or(pose.position, |body| body.pose().position);
        visit(&Obstacle {
            shape: scene.shape(placed),
            pose,
            body: id.index(),
            moves,
            centre,
            velocity,
            surface: &surface,
        })
    }
}
