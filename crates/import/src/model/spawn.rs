//! Puts a model in a world, and says where it will differ from its file.

use instep::{BodyId, Joint, JointId, Scalar, Storage, World};
use instep_ik::{Link, Robot};
use instep_math::Pose;

use super::plan::{Placement, Plan};
use super::rig::Rig;
use super::{Details, MAX_LINKS, Model};
use crate::ImportError;
use crate::description::{Form, LEAST_THICKNESS, quoted};

impl Model {
    /// Adds the robot to a world, holding these joint values. Masses and inertias are as written;
    /// [`spawn_warnings`](Self::spawn_warnings) lists those that the file leaves out.
    ///
    /// # Errors
    /// If a mesh cannot be read, or the world refuses a body or a joint. Nothing is then left in it.
    #[inline(never)]
    pub fn spawn<R: Scalar, S: Storage>(
        &self,
        world: &mut World<R, S>,
        placement: &Placement<R>,
        values: &[R],
    ) -> Result<Rig<R>, ImportError> {
        let links = self.links::<R>();
        let explain = |error| self.refusal(self.explain(error));
        let robot = Robot::<R, MAX_LINKS>::new(&links).map_err(explain)?;
        let mut poses = vec![Pose::IDENTITY; links.len()];
        robot.link_poses(values, &mut poses).map_err(explain)?;
        let positions: Vec<_> = robot.link_values(values).map_err(explain)?.collect();
        let plan = self.plan(placement, &positions, &poses)?;

        let mut bodies = Vec::new();
        match self.add_plan(world, plan, placement.first_indices, &mut bodies) {
            Ok(joints) => Ok(Rig::new(self, links, &bodies, &joints)),
            Err(error) => {
                bodies.iter().for_each(|&body| _ = world.remove(body));
                Err(error)
            }
        }
    }

    #[inline(never)]
    fn add_plan<R: Scalar, S: Storage>(
        &self,
        world: &mut World<R, S>,
        plan: Plan<'_, R>,
        first_indices: Option<[u32; 2]>,
        bodies: &mut Vec<BodyId>,
    ) -> Result<Vec<JointId>, ImportError> {
        let refused =
            |body: usize| move |error| self.body_error(body, error, first_indices.is_some());
        for (index, mut planned) in plan.bodies.into_iter().enumerate() {
            planned.body.index = first_indices.map(|[first, _]| first + index as u32);
            bodies.push(world.add_with(planned.body, &planned.colliders).map_err(refused(index))?);
        }
        let mut joints = Vec::new();
        for (index, (planned, layout)) in plan.joints.iter().zip(&self.joints).enumerate() {
            let mut joint: Joint<R> = *planned;
            (joint.bodies, joint.coupling) = (layout.bodies.map(|body| bodies[body]), None);
            joint.index = first_indices.map(|[_, first]| first + index as u32);
            joints.push(world.add_joint(joint).map_err(refused(layout.bodies[1]))?);
        }
        // A leader may come after the joint that mimics it.
        for ((planned, layout), &id) in plan.joints.iter().zip(&self.joints).zip(&joints) {
            if let Some(gear) = planned.coupling {
                let gear = gear.led_by(joints[gear.leader.to_bits() as usize]);
                world
                    .update_joint(id, |joint| joint.coupling = Some(gear))
                    .map_err(refused(layout.bodies[1]))?;
            }
        }
        for set in &plan.excluded {
            for (index, &first) in set.iter().enumerate() {
                for &second in &set[index + 1..] {
                    world
                        .set_excluded([bodies[first], bodies[second]], true)
                        .map_err(refused(second))?;
                }
            }
        }
        Ok(joints)
    }

    /// A scene has limits where a caller's own world has buffers.
    fn body_error(&self, body: usize, error: instep::Error, is_in_scene: bool) -> ImportError {
        let cause = if is_in_scene { crate::explain(error) } else { error.to_string() };
        self.refusal(format!("link {:?}: {cause}", self.details[self.bodies[body].link].link))
    }

    /// Where a robot that is [spawned](Self::spawn) will differ from its file, such as a link whose
    /// inertia must come from its shapes. `is_fixed` is as in [`Placement`].
    pub fn spawn_warnings(&self, is_fixed: bool) -> Vec<String> {
        let mut warnings = self.mass_warnings(is_fixed);
        for name in self.contrary_mimics().into_iter().filter_map(|link| self.joint_name(link)) {
            warnings.push(format!(
                "joint {name:?} is given no limits, because they would lock the joint that it mimics"
            ));
        }
        let sprung = self
            .details
            .iter()
            .filter(|link| link.dynamics.spring.is_some() && link.dynamics.actuator.is_some());
        let sprung = quoted(sprung.filter_map(|link| link.joint.as_deref()));
        if !sprung.is_empty() {
            warnings.push(format!(
                "the springs of these joints act only while they are passive: {sprung}"
            ));
        }
        let is_moved = |(link, details): &(&Link<f64>, &Details)| {
            link.is_independent() && link.limits.clamp(details.reference) != details.reference
        };
        let moved = self.links.iter().zip(&self.details).filter(is_moved);
        let moved = quoted(moved.filter_map(|(_, details)| details.joint.as_deref()));
        if !moved.is_empty() && self.has_loops() {
            warnings.push(format!(
                "these joints have their limits widened to where the file closes its loops: {moved}"
            ));
        }
        if !is_fixed && self.is_world && !self.details.iter().any(|link| link.is_floating) {
            warnings.push("it stays fixed, as its file joins it to the world".to_owned());
        }
        warnings.extend(self.shape_warnings(is_fixed));
        warnings
    }

    fn shape_warnings(&self, is_fixed: bool) -> Vec<String> {
        let mut warnings = Vec::new();
        for (body, (name, geoms)) in self.body_names().zip(self.geoms()).enumerate() {
            let any = |test: &dyn Fn(&Form) -> bool| geoms.iter().any(|(_, geom)| test(&geom.form));
            let changes = [
                (
                    any(&|form| {
                        form.size().is_some_and(|size| size.min_element() < LEAST_THICKNESS)
                    }),
                    "has a shape thinner than 1 mm, which is made that thick",
                ),
                (
                    !self.is_static(body, is_fixed) && self.speck(&geoms).is_some(),
                    "is smaller than 1 cm, so it collides as a ball of that width",
                ),
                (
                    any(&|form| matches!(form, Form::Ellipsoid { .. })),
                    "has an ellipsoid, which collides as a hull of 62 points",
                ),
                (
                    geoms.iter().any(|(_, geom)| geom.filter != geoms[0].1.filter),
                    "has shapes that differ in what they collide with, and all meet what any of them does",
                ),
            ];
            warnings.extend(
                changes
                    .iter()
                    .filter(|change| change.0)
                    .map(|(_, text)| format!("link {name:?} {text}")),
            );
        }
        warnings
    }
}
