//! What a character's capsule finds around it, and along a move.

use instep_ccd::{Motion, Moving, Options, Outcome, linear_sweep};
use instep_math::{Aabb, Pose, Ray, Real, Vec3};
use instep_narrowphase::inner_edges::Floor;
use instep_narrowphase::{cast_ray, contact, epa};
use instep_shapes::Shape;
use instep_solver::{BodyKind, Scalar};
use instep_store::{Buffer, Inline};

use super::movers::Movers;
use crate::base::id::{BodyId, ColliderId};
use crate::base::storage::Storage;
use crate::base::tolerance::{LEDGE_INSET, PLANE_SLOP, SEAM_HEIGHT, SKIN, TOUCH_GAP};
use crate::definitions::Ground;
use crate::index::filter::PairFilter;
use crate::index::scene::{Placed, Scene};
use crate::state::bodies::BodyRecord;
use crate::step::supports::WALLS_OF_A_CHARACTER;

/// A floor, a ceiling, and more walls than a corner has. Beyond that, the furthest are left out.
pub(super) const MAX_OBSTACLES: usize = 8;

pub(super) type Obstacles<R> = Inline<Obstacle<R>, MAX_OBSTACLES>;

/// A convex part within two skins of the capsule.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle<R> {
    pub(super) collider: ColliderId,
    pub(super) slot: u32,
    pub(super) part: u32,
    pub(super) is_dynamic: bool,
    /// In metres, and negative in an overlap.
    pub(super) distance: R,
    /// On the part, in the world.
    pub(super) point: Vec3<R>,
    /// Toward the capsule.
    pub(super) normal: Vec3<R>,
    /// How far that point came in the step.
    pub(super) travel: Vec3<R>,
}

impl<R: Real> Obstacle<R> {
    pub(super) fn is_touching(&self) -> bool {
        self.distance <= R::of(SKIN) + R::of(SEAM_HEIGHT)
    }

    pub(super) fn hit(&self) -> Ground<R> {
        let Self { collider, part, point, normal, .. } = *self;
        Ground { collider, part, point, normal }
    }

    /// Whether `other` is no more than a seam or an edge in, or behind, this obstacle's surface.
    fn hides(&self, other: &Self) -> bool {
        let Self { normal: up, point, distance: separation, .. } = *self;
        separation <= other.distance
            && Floor { up, point, separation, is_flat: false }.buries(other.point)
    }
}

/// A character's first collider, where it is before its controller moves it.
#[derive(Clone, Copy)]
pub(super) struct Capsule<'a, R: Real> {
    pub(super) placed: Placed<'a, R>,
    half_height: R,
    pub(super) radius: R,
    pub(super) up: Vec3<R>,
    /// Its lowest point.
    pub(super) foot: Vec3<R>,
}

impl<'a, R: Scalar> Capsule<'a, R> {
    /// `None` while the controller rests.
    pub(super) fn of<S: Storage>(scene: Scene<'a, R, S>, id: BodyId) -> Option<Self> {
        let body = scene.bodies.get(id).filter(|body| body.kind == BodyKind::Kinematic)?;
        let placed = scene.placed(body.colliders[0])?;
        let Shape::Capsule(capsule) = scene.shape(placed) else { return None };
        let (half_height, radius, pose) =
            (capsule.half_height, capsule.radius, placed.placement.pose);
        let up = pose.transform_vector(Vec3::Y);
        Some(Self {
            placed,
            half_height,
            radius,
            up,
            foot: pose.position - up * (half_height + radius),
        })
    }

    pub(super) fn shape(&self) -> Shape<'a, R> {
        Shape::capsule(self.half_height, self.radius)
    }

    /// From end to end, in metres.
    pub(super) fn height(&self) -> R {
        (self.half_height + self.radius) * R::TWO
    }
}

/// What a probe sees through.
#[derive(Clone, Copy)]
pub(super) struct Unseen {
    /// A body, and whether it is unseen, whatever its kind.
    pub(super) ground: Option<(BodyId, bool)>,
    pub(super) movers: bool,
    pub(super) dynamic: bool,
    /// The indices of characters that it pushes ahead of it, and that have yet to move.
    pub(super) ahead: [Option<u32>; WALLS_OF_A_CHARACTER],
}

impl Unseen {
    pub(super) const NOTHING: Self =
        Self { ground: None, movers: false, dynamic: false, ahead: [None; WALLS_OF_A_CHARACTER] };
}

/// A character's capsule, and the world that it is in.
pub(super) struct Probe<'a, R: Scalar, S: Storage> {
    pub(super) scene: Scene<'a, R, S>,
    pub(super) filter: &'a PairFilter<'a, R, S>,
    pub(super) capsule: Capsule<'a, R>,
    pub(super) movers: Movers<'a, R>,
    pub(super) unseen: Unseen,
}

/// A convex part, where it stands, and the collider that it is of.
pub(super) struct Piece<'a, R: Real> {
    pub(super) owner: Placed<'a, R>,
    pub(super) body: &'a BodyRecord<R>,
    slot: u32,
    part: u32,
    pub(super) shape: Shape<'a, R>,
    pub(super) pose: Pose<R>,
}

/// Where a sweep is stopped.
#[derive(Clone, Copy)]
pub(super) struct Stop<R> {
    pub(super) collider: ColliderId,
    /// The part of the motion that the capsule can make.
    pub(super) fraction: R,
}

/// How far from a region to look for a body's parts, if at all.
type Reach<'a, R> = &'a dyn Fn(BodyId, &BodyRecord<R>) -> Option<R>;

impl<'a, R: Scalar, S: Storage> Probe<'a, R, S> {
    /// `None` while the controller rests.
    pub(super) fn new(
        scene: Scene<'a, R, S>,
        filter: &'a PairFilter<'a, R, S>,
        id: BodyId,
    ) -> Option<Self> {
        let capsule = Capsule::of(scene, id)?;
        Some(Self { scene, filter, capsule, movers: Movers::NONE, unseen: Unseen::NOTHING })
    }

    /// The surfaces near the capsule when it is `shift` from where it started.
    pub(super) fn obstacles(&self, shift: Vec3<R>) -> Obstacles<R> {
        self.obstacles_of(&|_| true, shift, R::ZERO)
    }

    /// Likewise those of the bodies that `count`, and up to a distance `further` off.
    pub(super) fn obstacles_of(
        &self,
        counts: &dyn Fn(BodyId) -> bool,
        shift: Vec3<R>,
        further: R,
    ) -> Obstacles<R> {
        let (capsule, pose) = (self.capsule.shape(), self.pose(shift));
        let range = R::of(SKIN) * R::TWO + further;
        let (mut found, mut memory) = (Obstacles::EMPTY, [epa::Slot::EMPTY; 32]);
        self.for_each_piece(self.bounds(shift).expanded(range), &mut |piece| {
            if !counts(piece.owner.placement.id.body()) {
                return;
            }
            let nearest = contact(&piece.shape, &piece.pose, &capsule, &pose, range, &mut memory);
            let Ok(Some(nearest)) = nearest else { return };
            let Piece { owner, body, slot, part, .. } = *piece;
            let (distance, point, normal) = (nearest.distance, nearest.point_a, nearest.normal);
            let travel = match body.pose == body.previous {
                true => Vec3::ZERO,
                false => {
                    point - body.previous.transform_point(body.pose.inverse_transform_point(point))
                }
            };
            // A character that has sunk into its skin over a one-way platform is passing through,
            // unless it is the platform that came up.
            let has_sunk = || distance < R::of(SKIN) - R::of(TOUCH_GAP) - travel.length();
            if !owner.collider.one_way || self.is_held(piece, normal) && !has_sunk() {
                let (collider, is_dynamic) = (owner.placement.id, body.kind == BodyKind::Dynamic);
                let new =
                    Obstacle { collider, slot, part, is_dynamic, distance, point, normal, travel };
                keep(&mut found, new);
            }
        });
        found
    }

    /// Where something new comes within a `gap` of the capsule, on the way along `motion`.
    ///
    /// With a gap thinner than the skin, the sweep passes what the character slides along.
    pub(super) fn sweep(&self, shift: Vec3<R>, motion: Vec3<R>, gap: R) -> Option<Stop<R>> {
        let (capsule, mut first) = (self.capsule.shape(), None::<Stop<R>>);
        let moving = Moving::new(&capsule, Motion::linear(self.pose(shift), motion));
        self.for_each_piece(self.bounds(shift).swept(motion).expanded(R::of(SKIN)), &mut |piece| {
            let one_way = piece.owner.collider.one_way;
            let options = Options::until(R::ONE).with_gap(if one_way { R::of(SKIN) } else { gap });
            let still = Moving::new(&piece.shape, Motion::still(piece.pose));
            let (fraction, normal) =
                match linear_sweep(&still, &moving, &options.skipping_leaving()) {
                    Ok(Outcome::Hit(hit) | Outcome::Unfinished(hit)) => (hit.time, hit.normal),
                    // The move was planned round this part, and may close on it only by rounding.
                    Ok(Outcome::Overlap(hit)) if !one_way => {
                        let closing = (-motion.dot(hit.normal)).max(R::of(PLANE_SLOP));
                        (R::of(SEAM_HEIGHT) / closing, hit.normal)
                    }
                    _ => return,
                };
            if fraction < first.map_or(R::ONE, |stop| stop.fraction)
                && (!one_way || self.is_held(piece, normal))
            {
                first = Some(Stop { collider: piece.owner.placement.id, fraction });
            }
        });
        first
    }

    /// The normal of the surface just past an obstacle's point, if that point is on the rim of a top.
    pub(super) fn top_of(&self, obstacle: &Obstacle<R>, up: Vec3<R>) -> Option<Vec3<R>> {
        let inset = R::of(LEDGE_INSET);
        let inward = -obstacle.normal.reject_from_normalized(up).try_normalize()?;
        let ray = Ray::new(obstacle.point + (inward + up * R::TWO) * inset, -up);
        let placed = self.scene.placed(obstacle.slot)?;
        let (shape, pose) = (self.scene.shape(placed), &placed.placement.pose);
        let hit = cast_ray(&shape, pose, &ray, inset.scale_pow2(2)).ok()??;
        (hit.time > R::ZERO).then_some(hit.normal)
    }

    pub(super) fn pose(&self, shift: Vec3<R>) -> Pose<R> {
        let Pose { position, rotation } = self.capsule.placed.placement.pose;
        Pose::new(position + shift, rotation)
    }

    pub(super) fn bounds(&self, shift: Vec3<R>) -> Aabb<R> {
        self.capsule.placed.placement.bounds.translated(shift)
    }

    pub(super) fn is_held(&self, platform: &Piece<'_, R>, normal: Vec3<R>) -> bool {
        self.scene.holds(platform.owner, self.capsule.placed, normal)
    }

    /// Visits each part in `region` that is solid to the character and seen, in order of collider id.
    fn for_each_piece(&self, region: Aabb<R>, visit: &mut dyn FnMut(&Piece<'_, R>)) {
        let Unseen { ground, movers, dynamic, ahead } = self.unseen;
        let is_unseen = |id: BodyId, body: &BodyRecord<R>| match ground {
            Some((ground, is_unseen)) if ground == id => is_unseen,
            _ => {
                dynamic && body.kind == BodyKind::Dynamic
                    || body.kind == BodyKind::Kinematic && ahead.contains(&Some(id.index()))
                    || movers && self.movers.travel(id, body).is_some()
            }
        };
        let reach = |id, body: &BodyRecord<R>| (!is_unseen(id, body)).then_some(R::ZERO);
        self.for_each_piece_within(region, (R::ZERO, &reach), visit);
    }

    /// Likewise each solid part that is within its body's `reach` of the region, which is at `most` so far.
    pub(super) fn for_each_piece_within(
        &self,
        region: Aabb<R>,
        (most, reach): (R, Reach<'_, R>),
        visit: &mut dyn FnMut(&Piece<'_, R>),
    ) {
        let own = self.capsule.placed;
        for slot in self.scene.near_in_order(region.expanded(most)) {
            let Some(owner @ Placed { placement, collider }) = self.scene.placed(slot) else {
                continue;
            };
            let (id, own_id) = (placement.id.body(), own.placement.id.body());
            let is_solid = id != own_id
                && !placement.sensor
                && collider.layers.meets(own.collider.layers)
                && !self.filter.keeps_apart(own_id, id);
            let Some(body) = self.scene.bodies.get(id).filter(|_| is_solid) else { continue };
            let region = reach(id, body).map(|reach| region.expanded(reach));
            let Some(region) = region.filter(|region| region.overlaps(&placement.bounds)) else {
                continue;
            };
            let shape = self.scene.shape(owner);
            let local = region
                .translated(-placement.pose.position)
                .transformed(&Pose::from_rotation(placement.pose.rotation.inverse()));
            shape.parts_in(&local, &mut |part| {
                if let Some(found) = shape.part(part) {
                    let (shape, pose) = (found.shape, found.placed(&placement.pose));
                    visit(&Piece { owner, body, slot, part, shape, pose });
                }
            });
        }
    }
}

/// Adds an obstacle, and leaves out whichever is hidden. One rule serves for the inner edges of
/// meshes and compounds and the seams between tiles.
fn keep<R: Real>(found: &mut Obstacles<R>, new: Obstacle<R>) {
    if found.iter().any(|old| old.hides(&new)) {
        return;
    }
    found.retain(|old| !new.hides(old));
    if found.push(new).is_err()
        && let Some(furthest) = found.iter_mut().max_by_key(|old| old.distance.order_key())
        && new.distance < furthest.distance
    {
        *furthest = new;
    }
}
