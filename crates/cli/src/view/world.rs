//! A world in any scalar, as the page sees it.

use std::collections::BTreeMap;

use instep::{BodyId, BodyKind, BodyRef, Heap, Mark, Scalar, World};
use instep_math::{Digest, Real, Vec3};

use super::recording::{Figure, Take};
use super::studio::{Motion, Studio, widened};
use super::wardrobe::Wardrobe;

/// Hides the scalar, so that runs in two different ones can be compared.
pub(super) trait Subject {
    fn step(&self) -> u64;
    fn hash(&self) -> u64;
    fn rate(&self) -> u32;
    fn scalar(&self) -> &'static str;
    fn body_count(&self) -> usize;
    /// The coordinate axis that is most nearly against gravity.
    fn up(&self) -> Vec3<f64>;
    /// A point near the action.
    fn centre(&self) -> Vec3<f64>;
    /// For each body, a digest of its motion and make.
    fn digests(&self) -> BTreeMap<BodyId, u64>;
    fn take(&self, name_of: &dyn Fn(BodyId) -> String, studio: &mut Studio) -> Take;
}

impl<R: Scalar> Subject for World<R, Heap> {
    fn step(&self) -> u64 {
        self.step_count()
    }

    fn hash(&self) -> u64 {
        self.hash()
    }

    fn rate(&self) -> u32 {
        self.settings().rate
    }

    fn scalar(&self) -> &'static str {
        R::NAME
    }

    fn body_count(&self) -> usize {
        self.body_count()
    }

    fn up(&self) -> Vec3<f64> {
        let gravity = self.settings().gravity.map(R::to_f64);
        let axis = if gravity == Vec3::ZERO { 1 } else { gravity.abs().max_position() };
        Vec3::ZERO.with(axis, if gravity.get(axis) > 0.0 { -1.0 } else { 1.0 })
    }

    fn centre(&self) -> Vec3<f64> {
        let first = self.bodies().min_by_key(|body| body.kind() == BodyKind::Static);
        first.map_or(Vec3::ZERO, |body| body.position().map(R::to_f64))
    }

    fn digests(&self) -> BTreeMap<BodyId, u64> {
        let digest = |body: &BodyRef<R>| {
            let Motion { pose, velocity, spin, asleep, .. } = motion_of(body, None);
            let mut digest = Digest::new();
            digest.add(&pose).add(&velocity).add(&spin).add(&asleep).add(&body.is_enabled());
            digest.add(&figure_key(self, body)).finish()
        };
        self.bodies().map(|body| (body.id(), digest(&body))).collect()
    }

    fn take(&self, name_of: &dyn Fn(BodyId) -> String, studio: &mut Studio) -> Take {
        let mut take = Take::default();
        let mut scratch =
            vec![0; self.bodies().last().map_or(0, |body| body.id().index() as usize + 1)];
        self.draw(&mut scratch, &mut |mark| match mark {
            Mark::Body { body, island, .. } => {
                let Ok(body) = self.body(body) else { return };
                let name = name_of(body.id());
                let key =
                    Digest::new().add(&figure_key(self, &body)).add_bytes(name.as_bytes()).finish();
                studio.body(&mut take, &motion_of(&body, island), key, |wardrobe| {
                    figure_of(self, &body, name, wardrobe)
                });
            }
            Mark::Collider { bounds, shape, .. }
                if !matches!(shape, instep_shapes::Shape::Plane(_)) =>
            {
                studio.mark(&mut take.bounds, &[bounds.min, bounds.max], &[]);
            }
            Mark::Contact { point, normal, .. } => {
                studio.mark(&mut take.contacts, &[point], &[normal])
            }
            Mark::Joint { anchors: [a, b], centres: [first, second], .. } => {
                studio.mark(&mut take.joints, &[first, a, b, second], &[]);
            }
            _ => {}
        });
        take
    }
}

fn motion_of<R: Scalar>(body: &BodyRef<R>, island: Option<u32>) -> Motion {
    let [velocity, spin] =
        [body.velocity(), body.angular_velocity()].map(|vector| vector.map(R::to_f64));
    Motion { pose: widened(body.pose()), velocity, spin, island, asleep: body.is_asleep() }
}

fn figure_key<R: Scalar>(world: &World<R, Heap>, body: &BodyRef<R>) -> u64 {
    let mut digest = Digest::new();
    digest.add(&body.id().index()).add(&body.kind()).add(&body.mass().map(|mass| mass.mass));
    for (_, collider) in world.colliders(body.id()).filter(|(_, collider)| collider.enabled) {
        digest.add(&collider.geometry.fingerprint()).add(&collider.pose).add(&collider.sensor);
    }
    digest.finish()
}

fn figure_of<R: Scalar>(
    world: &World<R, Heap>,
    body: &BodyRef<R>,
    name: String,
    wardrobe: &mut Wardrobe,
) -> Figure {
    let (id, mut parts) = (body.id().index(), Vec::new());
    for (_, collider) in world.colliders(body.id()).filter(|(_, collider)| collider.enabled) {
        let first = parts.len();
        wardrobe.dress(&collider.geometry.shape(), &collider.pose, &mut parts);
        parts[first..].iter_mut().for_each(|part| part.sensor = collider.sensor);
    }
    let kind = match body.kind() {
        BodyKind::Static => "static",
        BodyKind::Kinematic => "kinematic",
        _ => "dynamic",
    };
    Figure { id, name, kind, mass: body.mass().map(|mass| Real::to_f64(mass.mass) as f32), parts }
}
