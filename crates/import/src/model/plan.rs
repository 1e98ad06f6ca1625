//! A model as the definitions of bodies and joints, ready for a world or for a scene file.

use instep::{Body, BodyId, BodyKind, Collider, Joint, Mass, Material};
use instep_math::{Aabb, Pose, Quat, Real, Vec3};
use instep_shapes::{Geometry, Shape};

use super::Model;
use super::scalar::{mass_to_scalar, pose_to_scalar};
use crate::ImportError;
use crate::description::{
    Geom, HULL_VERTICES, LEAST_THICKNESS, Moments, Purpose, Surface, WATER_DENSITY,
};

/// In metres. The low end of [`instep::Quantity::MovingSize`].
const LEAST_MOVING_SIZE: f64 = 0.01;
/// The high end of [`instep::Quantity::Friction`]. Gazebo's ground has 100, to mean no limit.
const MOST_FRICTION: f64 = 10.0;

/// How to put a robot in a world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placement<R: Real> {
    /// Of the model's frame. Robot files have Z up, so the default turns that to a world's Y.
    pub pose: Pose<R>,
    /// Whether the root is static, as an arm's is. The default is true. A file that describes a
    /// whole world says for itself what is fixed.
    pub is_fixed: bool,
    /// Whether links that are not neighbours collide. The default is false.
    pub self_collision: bool,
    /// Whether they also do where an SDFormat or MJCF file says so. The default is true.
    pub file_self_collision: bool,
    /// The surface of every shape.
    pub material: Material<R>,
    /// Whether the friction and restitution in such a file override that. The default is true.
    pub file_materials: bool,
    /// The indices of the first body and the first joint, which the rest follow.
    pub(crate) first_indices: Option<[u32; 2]>,
}

impl<R: Real> Default for Placement<R> {
    fn default() -> Self {
        Self {
            pose: Pose::from_rotation(Quat::from_rotation_x(-R::FRAC_PI_2)),
            is_fixed: true,
            self_collision: false,
            file_self_collision: true,
            material: Material::default(),
            file_materials: true,
            first_indices: None,
        }
    }
}

/// The bits of each id in it are an index into its own lists.
pub(crate) struct Plan<'a, R: Real> {
    pub(crate) bodies: Vec<PlannedBody<'a, R>>,
    pub(crate) joints: Vec<Joint<R>>,
    /// Sets of bodies, within each of which none meets another.
    pub(crate) excluded: Vec<Vec<usize>>,
}

pub(crate) struct PlannedBody<'a, R: Real> {
    pub(crate) body: Body<R>,
    pub(crate) colliders: Vec<Collider<R>>,
    /// What each collider was made from, but for a last one that only makes the body large enough.
    pub(crate) sources: Vec<&'a Geom>,
}

pub(crate) fn body_id(index: usize) -> BodyId {
    BodyId::from_bits(index as u64)
}

impl Model {
    /// `positions` and `poses` are by link: each joint's value, and the pose that results.
    #[inline(never)]
    pub(super) fn plan<R: Real>(
        &self,
        placement: &Placement<R>,
        positions: &[R],
        poses: &[Pose<R>],
    ) -> Result<Plan<'_, R>, ImportError> {
        let mut bodies = Vec::new();
        for (index, layout) in self.bodies.iter().enumerate() {
            let is_static = self.is_static(index, placement.is_fixed);
            let mut body = Body::new(if is_static { BodyKind::Static } else { BodyKind::Dynamic });
            body.pose = placement.pose * poses[layout.link];
            body.gravity_scale = R::saturating_from_f64(self.gravity_scale(index).0);
            bodies.push(PlannedBody { body, colliders: Vec::new(), sources: Vec::new() });
        }
        let solids = self.add_colliders(placement, &mut bodies)?;
        for (planned, (mass, geoms)) in
            bodies.iter_mut().zip(self.masses(&solids).iter().zip(self.geoms()))
        {
            if planned.body.kind == BodyKind::Dynamic {
                planned.body.mass = Mass::Explicit(mass_to_scalar(mass));
                planned.enlarge(self.speck(&geoms));
            }
        }
        let forced =
            Some(placement.self_collision).filter(|is_on| *is_on || !placement.file_self_collision);
        Ok(Plan {
            bodies,
            joints: self.planned_joints(positions),
            excluded: self.excluded_sets(forced),
        })
    }

    /// Returns each link's shapes, filled with water.
    fn add_colliders<'a, R: Real>(
        &'a self,
        placement: &Placement<R>,
        bodies: &mut [PlannedBody<'a, R>],
    ) -> Result<Vec<Moments>, ImportError> {
        let mut solids = vec![Moments::ZERO; self.links.len()];
        for (link, details) in self.details.iter().enumerate() {
            let planned = &mut bodies[details.body];
            let keeps_concave = planned.body.kind == BodyKind::Static;
            let purpose = Purpose::Collision {
                max_vertices: HULL_VERTICES,
                least: LEAST_THICKNESS,
                keeps_concave,
            };
            for deferred in &details.collisions {
                let (geom, shapes) = self.link_shapes::<R>(link, deferred, purpose)?;
                for shape in shapes {
                    if let (false, Ok(solid)) = (keeps_concave, shape.geometry.shape().solid()) {
                        solids[link]
                            .add(&Moments::filling(&solid.transformed(&shape.pose), WATER_DENSITY));
                    }
                    let mut collider = Collider::new(shape.geometry);
                    collider.pose = pose_to_scalar(details.frame) * shape.pose;
                    collider.material = placement.material_of(geom.surface);
                    planned.colliders.push(collider);
                    planned.sources.push(geom);
                }
            }
        }
        Ok(solids)
    }

    /// The middle of a body's shapes, if they are too small to move in a world. A mesh that small
    /// more likely has the wrong scale, and is left for the world to refuse.
    pub(super) fn speck(&self, geoms: &[(usize, &Geom)]) -> Option<Vec3<f64>> {
        let mut bounds = Aabb::EMPTY;
        for &(link, geom) in geoms {
            let shape = geom.form.thickened(LEAST_THICKNESS).primitive::<f64>(Ok).ok()??;
            bounds = bounds.union(&shape.bounds(&(self.details[link].frame * geom.shape_pose())));
        }
        (bounds.is_valid() && bounds.size().max_element() < LEAST_MOVING_SIZE)
            .then(|| bounds.centre())
    }
}

impl<R: Real> PlannedBody<'_, R> {
    /// Adds the smallest ball that may move, round a speck.
    fn enlarge(&mut self, speck: Option<Vec3<f64>>) {
        if let (Some(centre), Some(first)) = (speck, self.colliders.first()) {
            let mut ball = first.clone();
            ball.geometry =
                Geometry::new(Shape::sphere(R::saturating_from_f64(LEAST_MOVING_SIZE / 2.0)));
            ball.pose = pose_to_scalar(Pose::from_position(centre));
            self.colliders.push(ball);
        }
    }
}

impl<R: Real> Placement<R> {
    fn material_of(&self, surface: Surface) -> Material<R> {
        let (mut material, surface) =
            (self.material, if self.file_materials { surface } else { Surface::default() });
        if let Some((friction, rule)) = surface.friction {
            material.friction = R::saturating_from_f64(friction.clamp(0.0, MOST_FRICTION));
            material.friction_rule = Some(rule);
        }
        material.restitution =
            surface.restitution.map_or(material.restitution, R::saturating_from_f64);
        material
    }
}
