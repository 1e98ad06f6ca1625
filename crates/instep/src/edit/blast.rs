//! Striking the bodies round a point.

use instep_math::{Aabb, Vec3};
use instep_narrowphase::project_point;
use instep_solver::{BodyKind, Scalar};

use super::bodies::Push;
use super::editor::Editor;
use crate::base::error::Error;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::definitions::Blast;
use crate::index::scene::{Placed, Scene, near, scene};
use crate::index::wake::waker;

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    /// Each body is struck once and alone, so the order of the tree decides nothing.
    pub(super) fn detonate(&mut self, blast: &Blast<R>) -> Result<(), Error> {
        blast.validate()?;
        let (tree, placements) = (&self.index.tree, &*self.index.placements);
        let region = Aabb::from_centre(blast.centre, Vec3::splat(blast.radius));
        let mut waker = waker!(self.objects, self.index);
        for (_, placement) in near(tree, placements, &region) {
            let scene =
                Scene { bodies: waker.bodies, colliders: waker.colliders, tree, placements };
            let id = placement.id.body();
            // The first of a body's exposed colliders speaks for them all.
            if scene.bodies.get(id).is_some_and(|body| body.kind == BodyKind::Dynamic)
                && exposed(scene, blast, id).next().map(|first| first.placement.id)
                    == Some(placement.id)
                && let Some((impulse, offset)) = strike(scene, blast, id)
                && let Some(body) = waker.solver_bodies.get_mut(id.index() as usize)
            {
                body.apply_impulse_at(impulse, offset);
                waker.wake(id.index());
            }
        }
        for place in 0..self.objects.characters.len() {
            if let Some(id) = self.objects.characters.get(place).map(|each| each.body)
                && self.character_up(id).is_some()
                && let Some((impulse, _)) = strike(scene!(self.objects, self.index), blast, id)
            {
                self.push_character(id, &Push::Impulse(impulse))?;
            }
        }
        Ok(())
    }
}

/// The colliders of a body that a blast may reach.
fn exposed<'a, R: Scalar, S: Storage>(
    scene: Scene<'a, R, S>,
    blast: &'a Blast<R>,
    id: BodyId,
) -> impl Iterator<Item = Placed<'a, R>> {
    let region = Aabb::from_centre(blast.centre, Vec3::splat(blast.radius));
    let colliders = scene.bodies.get(id).into_iter().flat_map(move |body| scene.colliders.of(body));
    colliders.filter_map(move |(slot, _)| scene.placed(slot)).filter(
        move |Placed { collider, placement }| {
            !collider.sensor
                && collider.layers.is_chosen_by(blast.mask)
                && placement.bounds.overlaps(&region)
        },
    )
}

/// The impulse on a body, and its offset from the centre of mass.
fn strike<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    blast: &Blast<R>,
    id: BodyId,
) -> Option<(Vec3<R>, Vec3<R>)> {
    let nearest = exposed(scene, blast, id)
        .filter_map(|placed| {
            project_point(&scene.shape(placed), &placed.placement.pose, blast.centre).ok()
        })
        .reduce(|best, next| if next.distance < best.distance { next } else { best })
        .filter(|nearest| nearest.distance <= blast.radius)?;
    let centre = scene.bodies.get(id)?.centre().position;
    let (direction, point) = match nearest.distance > R::ZERO {
        true => (-nearest.normal, nearest.point),
        false => ((centre - blast.centre).try_normalize()?, centre),
    };
    let size = blast.impulse_at(nearest.distance.max(R::ZERO));
    (size != R::ZERO).then(|| (direction.map(|part| part.saturating_mul(size)), point - centre))
}
