//! Striking the bodies round a point.

use instep_math::{Aabb, Vec3};
use instep_narrowphase::project_point;
use instep_solver::{BodyKind, Scalar};

use super::editor::Editor;
use crate::base::error::Error;
use crate::base::storage::Storage;
use crate::definitions::Blast;
use crate::index::scene::{Placed, Scene, near};
use crate::index::wake::waker;

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    /// Each body is struck once and alone, so the order of the tree decides nothing.
    pub(super) fn detonate(&mut self, blast: &Blast<R>) -> Result<(), Error> {
        blast.validate()?;
        let (tree, placements) = (&self.index.tree, &*self.index.placements);
        let region = Aabb::from_centre(blast.centre, Vec3::splat(blast.radius));
        let mut waker = waker!(self.objects, self.index);
        for (slot, placement) in near(tree, placements, &region) {
            let scene =
                Scene { bodies: waker.bodies, colliders: waker.colliders, tree, placements };
            let index = placement.id.body().index();
            if let Some((impulse, offset)) = strike(scene, blast, &region, slot)
                && let Some(body) = waker.solver_bodies.get_mut(index as usize)
            {
                body.apply_impulse_at(impulse, offset);
                waker.wake(index);
            }
        }
        Ok(())
    }
}

/// The impulse on a collider's body, and its offset from the centre of mass. The first of a body's
/// colliders in the `region` speaks for them all.
fn strike<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    blast: &Blast<R>,
    region: &Aabb<R>,
    slot: u32,
) -> Option<(Vec3<R>, Vec3<R>)> {
    let id = scene.placement(slot)?.id;
    let body = scene.bodies.get(id.body()).filter(|body| body.kind == BodyKind::Dynamic)?;
    let is_exposed = |Placed { collider, placement }: &Placed<'_, R>| {
        !collider.sensor
            && (blast.mask == u32::MAX || collider.layers.member & blast.mask != 0)
            && placement.bounds.overlaps(region)
    };
    let exposed =
        scene.colliders.of(body).filter_map(|(slot, _)| scene.placed(slot)).filter(is_exposed);
    exposed.clone().next().filter(|first| first.placement.id == id)?;
    let nearest = exposed
        .filter_map(|placed| {
            project_point(&scene.shape(placed), &placed.placement.pose, blast.centre).ok()
        })
        .reduce(|best, next| if next.distance < best.distance { next } else { best })
        .filter(|nearest| nearest.distance <= blast.radius)?;
    let centre = body.centre().position;
    let (direction, point) = match nearest.distance > R::ZERO {
        true => (-nearest.normal, nearest.point),
        false => ((centre - blast.centre).try_normalize()?, centre),
    };
    let size = blast.impulse_at(nearest.distance.max(R::ZERO));
    (size != R::ZERO).then(|| (direction.map(|part| part.saturating_mul(size)), point - centre))
}
