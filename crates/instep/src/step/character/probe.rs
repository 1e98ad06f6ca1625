//! What a character's capsule finds around it, and along a move.

use instep_ccd::{Motion, Moving, Options, Outcome, linear_sweep};
use instep_math::{Aabb, Pose, Ray, Real, Vec3};
use instep_narrowphase::inner_edges::Floor;
use instep_narrowphase::{cast_ray, contact, epa};
use instep_shapes::Shape;
use instep_solver::{BodyKind, Scalar};
use instep_store::{Buffer, Inline};

use crate::base::id::{BodyId, ColliderId};
use crate::base::storage::Storage;
use crate::base::tolerance::{CORE_GAP, LEDGE_INSET, PLANE_SLOP, SEAM_HEIGHT, SKIN, TOUCH_GAP};
use crate::index::filter::PairFilter;
use crate::index::scene::{Placed, Scene};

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
}

impl<R: Real> Obstacle<R> {
    /// Whether `other` is no more than a seam or an edge in, or behind, this obstacle's surface.
    fn hides(&self, other: &Self) -> bool {
        let Self { normal: up, point, distance: separation, .. } = *self;
        separation <= other.distance
            && Floor { up, point, separation, is_flat: false }.buries(other.point)
    }
}

/// A character's capsule, and the world that it is in.
pub(super) struct Probe<'a, R: Scalar, S: Storage> {
    pub(super) scene: Scene<'a, R, S>,
    pub(super) filter: &'a PairFilter<'a, R, S>,
    pub(super) own: Placed<'a, R>,
    /// A body to see through.
    pub(super) ignored: Option<BodyId>,
}

/// A convex part, where it stands, and the collider that it is of.
struct Piece<'a, R: Real> {
    owner: Placed<'a, R>,
    slot: u32,
    part: u32,
    shape: Shape<'a, R>,
    pose: Pose<R>,
}

impl<R: Scalar, S: Storage> Probe<'_, R, S> {
    /// The surfaces near the capsule when it is `shift` from where it started.
    pub(super) fn obstacles(&self, shift: Vec3<R>) -> Obstacles<R> {
        let (pose, range) = (self.pose(shift), R::of(SKIN) * R::TWO);
        let (mut found, mut memory) = (Obstacles::EMPTY, [epa::Slot::EMPTY; 32]);
        self.for_each_piece(self.bounds(shift).expanded(range), &mut |piece| {
            let nearest = contact(
                &piece.shape,
                &piece.pose,
                &self.scene.shape(self.own),
                &pose,
                range,
                &mut memory,
            );
            let Ok(Some(nearest)) = nearest else { return };
            let (collider, distance, normal) =
                (piece.owner.placement.id, nearest.distance, nearest.normal);
            let Some(body) = self.scene.bodies.get(collider.body()) else { return };
            // A character that has sunk into its skin over a one-way platform is passing through,
            // unless it is the platform that came up.
            let has_sunk = || {
                distance
                    < R::of(SKIN)
                        - R::of(TOUCH_GAP)
                        - body.pose.position.distance(body.previous.position)
            };
            if !piece.owner.collider.one_way || self.is_held(piece, normal) && !has_sunk() {
                let (slot, part, is_dynamic) =
                    (piece.slot, piece.part, body.kind == BodyKind::Dynamic);
                keep(
                    &mut found,
                    Obstacle {
                        collider,
                        slot,
                        part,
                        is_dynamic,
                        distance,
                        point: nearest.point_a,
                        normal,
                    },
                );
            }
        });
        found
    }

    /// The fraction of `motion` that the capsule can make before something new is in its way, and a
    /// smaller fraction at which that thing is still a whole skin off.
    ///
    /// The sweep is of a core thinner than the skin, so it passes what the character slides along.
    pub(super) fn sweep(&self, shift: Vec3<R>, motion: Vec3<R>) -> Option<(R, R)> {
        let (capsule, mut first) = (self.scene.shape(self.own), None::<(R, R)>);
        let moving = Moving::new(&capsule, Motion::linear(self.pose(shift), motion));
        self.for_each_piece(self.bounds(shift).swept(motion).expanded(R::of(SKIN)), &mut |piece| {
            let one_way = piece.owner.collider.one_way;
            let gap = R::of(if one_way { SKIN } else { CORE_GAP });
            let (still, options) = (
                Moving::new(&piece.shape, Motion::still(piece.pose)),
                Options::until(R::ONE).with_gap(gap),
            );
            let (time, normal) = match linear_sweep(&still, &moving, &options.skipping_leaving()) {
                Ok(Outcome::Hit(hit) | Outcome::Unfinished(hit)) => (hit.time, hit.normal),
                // The move was planned round this part, and may close on it only by rounding.
                Ok(Outcome::Overlap(hit)) if !one_way => {
                    let closing = (-motion.dot(hit.normal)).max(R::of(PLANE_SLOP));
                    (R::of(SEAM_HEIGHT) / closing, hit.normal)
                }
                _ => return,
            };
            if time < first.map_or(R::ONE, |(time, _)| time)
                && (!one_way || self.is_held(piece, normal))
            {
                let early = (R::of(SKIN) - gap).saturating_div(motion.dot(normal).abs());
                first = Some((time, (time - early).max(R::ZERO)));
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
        let hit =
            cast_ray(&self.scene.shape(placed), &placed.placement.pose, &ray, inset.scale_pow2(2))
                .ok()??;
        (hit.time > R::ZERO).then_some(hit.normal)
    }

    fn pose(&self, shift: Vec3<R>) -> Pose<R> {
        Pose::new(self.own.placement.pose.position + shift, self.own.placement.pose.rotation)
    }

    fn bounds(&self, shift: Vec3<R>) -> Aabb<R> {
        self.own.placement.bounds.translated(shift)
    }

    fn is_held(&self, platform: &Piece<'_, R>, normal: Vec3<R>) -> bool {
        self.scene.holds(platform.owner, self.own, normal)
    }

    /// Visits each part in `region` that is solid to the character, in order of collider id.
    fn for_each_piece(&self, region: Aabb<R>, visit: &mut dyn FnMut(&Piece<'_, R>)) {
        let own = self.own.placement.id.body();
        for slot in self.scene.near_in_order(region) {
            let Some(owner) = self.scene.placed(slot) else { continue };
            let (body, placement) = (owner.placement.id.body(), owner.placement);
            let is_solid =
                !placement.sensor && owner.collider.layers.meets(self.own.collider.layers);
            if !is_solid
                || body == own
                || Some(body) == self.ignored
                || self.filter.keeps_apart(own, body)
            {
                continue;
            }
            let shape = self.scene.shape(owner);
            let local = region
                .translated(-placement.pose.position)
                .transformed(&Pose::from_rotation(placement.pose.rotation.inverse()));
            shape.parts_in(&local, &mut |part| {
                if let Some(found) = shape.part(part) {
                    visit(&Piece {
                        owner,
                        slot,
                        part,
                        shape: found.shape,
                        pose: found.placed(&placement.pose),
                    });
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
