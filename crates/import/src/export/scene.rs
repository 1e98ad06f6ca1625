//! A robot or a world as the bodies and joints of a scene file.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use instep::{
    BodyKind, Collider, Combine, Freedom, Joint, JointKind, Mass, Material, Motor, Mount, Target,
};
use instep_math::{Pose, Quat, Vec3};
use instep_shapes::Shape;
use toml::{Table, Value};

use super::address;
use crate::description::{Form, Geom};
use crate::model::{Plan, PlannedBody};
use crate::{ImportError, MAX_SCENE_MIB, Model, ReadOptions};

/// Every robot format has Z up.
const GRAVITY: Vec3<f64> = Vec3::new(0.0, 0.0, -9.81);
/// In m or rad: how far a joint's two frames, found through its two bodies, differ by rounding alone.
const ROUNDING: f64 = 1e-9;

/// A scene that was made from a robot or a world.
#[derive(Debug)]
#[non_exhaustive]
pub struct ConvertedScene {
    /// Of the scene file.
    pub text: String,
    /// Where it differs from what was read.
    pub warnings: Vec<String>,
    /// All that was read.
    pub files: Vec<PathBuf>,
    /// How many it has.
    pub bodies: usize,
    /// Likewise.
    pub joints: usize,
}

/// The keys of a table, in the order in which they are written.
type Keys = Vec<(&'static str, Value)>;

/// Reads a robot or a world, of any number of links, and writes it as a scene for a file in
/// `folder`. `is_fixed` is as in [`Placement`](crate::Placement).
///
/// # Errors
/// If the file, or one of its collision meshes, cannot be read.
pub fn to_scene(
    path: &Path,
    options: &ReadOptions,
    is_fixed: bool,
    folder: &Path,
) -> Result<ConvertedScene, ImportError> {
    let model = Model::load_unchecked(path, options)?;
    model.check_each_link()?;
    let plan = model.plan_at_start(is_fixed)?;
    let (bodies, joints) = (model.body_names().collect(), model.world_joint_names().collect());
    let warnings = [model.warnings(), &model.spawn_warnings(is_fixed)].concat();
    let mut writer = Writer {
        model: &model,
        plan: &plan,
        folder,
        bodies,
        joints,
        text: String::new(),
        warnings,
    };
    writer.table("[world]", vec![("gravity", vector(model.gravity().unwrap_or(GRAVITY)))])?;
    for (index, body) in plan.bodies.iter().enumerate() {
        writer.body(index, body)?;
    }
    plan.joints.iter().enumerate().try_for_each(|(index, joint)| writer.joint(index, joint))?;
    for set in &plan.excluded {
        let names: Vec<_> = set.iter().map(|&body| writer.bodies[body]).collect();
        writer.table("[[exclude]]", vec![("bodies", names.into())])?;
    }
    Ok(ConvertedScene {
        text: writer.text,
        warnings: writer.warnings,
        files: model.files(),
        bodies: plan.bodies.len(),
        joints: plan.joints.len(),
    })
}

struct Writer<'a> {
    model: &'a Model,
    plan: &'a Plan<'a, f64>,
    folder: &'a Path,
    /// Their names.
    bodies: Vec<&'a str>,
    joints: Vec<&'a str>,
    text: String,
    warnings: Vec<String>,
}

impl Writer<'_> {
    fn table(&mut self, heading: &str, keys: Keys) -> Result<(), ImportError> {
        let gap = if self.text.is_empty() { "" } else { "\n" };
        _ = writeln!(self.text, "{gap}{heading}");
        keys.into_iter().for_each(|(key, value)| _ = writeln!(self.text, "{key} = {value}"));
        if self.text.len() as u64 > MAX_SCENE_MIB << 20 {
            return Err(self
                .model
                .refusal(format!("its scene would pass the limit of {MAX_SCENE_MIB} MiB")));
        }
        Ok(())
    }

    fn body(&mut self, index: usize, planned: &PlannedBody<'_, f64>) -> Result<(), ImportError> {
        let PlannedBody { body, colliders, sources } = planned;
        let mut keys = vec![("name", self.bodies[index].into())];
        keys.extend((body.kind == BodyKind::Static).then(|| ("kind", "static".into())));
        keys.extend(place(body.pose));
        if let Mass::Explicit(mass) = body.mass {
            let inertia = vec![
                ("radii", vector(mass.radii)),
                ("centre", vector(mass.centre)),
                ("rotation", rotation(mass.axes)),
            ];
            keys.extend([("mass", mass.mass.into()), ("inertia", inline(inertia))]);
        }
        keys.extend(unless(1.0, "gravity_scale", body.gravity_scale));
        keys.extend(colliders.is_empty().then(|| ("collider", Value::Array(Vec::new()))));
        self.table("[[body]]", keys)?;
        for (ordinal, collider) in colliders.iter().enumerate() {
            let mut keys = vec![("shape", self.shape(collider, sources.get(ordinal).copied())?)];
            keys.extend(place(collider.pose).chain(surface(collider.material)));
            self.table("[[body.collider]]", keys)?;
        }
        Ok(())
    }

    /// A hull is written out, and a mesh that keeps its triangles is named.
    fn shape(&self, collider: &Collider<f64>, source: Option<&Geom>) -> Result<Value, ImportError> {
        let round = |half_height: f64, radius: f64| {
            vec![("half_height", half_height.into()), ("radius", radius.into())]
        };
        let (kind, keys) = match (collider.geometry.shape(), source.map(|geom| &geom.form)) {
            (Shape::Sphere(sphere), _) => ("sphere", vec![("radius", sphere.radius.into())]),
            (Shape::Cuboid(cuboid), _) => {
                ("cuboid", vec![("half_extents", vector(cuboid.half_extents))])
            }
            (Shape::Capsule(capsule), _) => ("capsule", round(capsule.half_height, capsule.radius)),
            (Shape::Cylinder(cylinder), _) => {
                ("cylinder", round(cylinder.half_height, cylinder.radius))
            }
            (Shape::Cone(cone), _) => ("cone", round(cone.half_height, cone.radius)),
            (Shape::Plane(plane), _) => ("plane", vec![("normal", vector(plane.normal))]),
            (Shape::Hull(hull), _) => (
                "hull",
                vec![(
                    "points",
                    Value::Array(hull.vertices().iter().copied().map(vector).collect()),
                )],
            ),
            (Shape::Mesh(_), Some(Form::Mesh(file))) => {
                let path = address(&file.locate(self.model.finder())?, self.folder)?;
                ("mesh", vec![("path", path.into()), ("scale", vector(file.scale.into()))])
            }
            (other, _) => {
                return Err(ImportError::new(format!(
                    "a scene cannot be given this {}",
                    other.kind()
                )));
            }
        };
        Ok(inline(vec![(kind, inline(keys))]))
    }

    fn joint(&mut self, index: usize, joint: &Joint<f64>) -> Result<(), ImportError> {
        let Mount::Local(frames) = joint.mount else { return Ok(()) };
        let ends = joint.bodies.map(|body| body.to_bits() as usize);
        let [first, second] =
            [0, 1].map(|side| self.plan.bodies[ends[side]].body.pose * frames[side]);
        let axis = ("axis", vector(first.transform_vector(Vec3::X)));
        let (kind, own) = match joint.kind {
            JointKind::Hinge(freedom) => {
                let angle = joint.angle.and_then(|angle| unless(0.0, "angle", angle));
                (
                    "hinge",
                    [axis].into_iter().chain(angle).chain(self.drive(joint, freedom)).collect(),
                )
            }
            JointKind::Slider(freedom) => {
                ("slider", [axis].into_iter().chain(self.drive(joint, freedom)).collect())
            }
            JointKind::General([.., x, y, z]) if [x, y, z] == [Freedom::FREE; 3] => {
                ("ball", vec![axis])
            }
            JointKind::General([.., x, y, z]) => {
                let axes = [("x", x), ("y", y), ("z", z)]
                    .map(|(key, freedom)| (key, inline(acting(freedom))));
                (
                    "general",
                    vec![("rotation", rotation(first.rotation)), ("angular", inline(axes.into()))],
                )
            }
            _ => ("fixed", Vec::new()),
        };
        if joint.kind == JointKind::Fixed
            && first.rotation.angle_between(second.rotation) > ROUNDING
        {
            let name = self.joints[index];
            self.warnings.push(format!(
                "the weld {name:?} holds its bodies as they are turned at the start"
            ));
        }
        let names = ends.map(|body| self.bodies[body]).to_vec();
        let mut keys = vec![
            ("name", self.joints[index].into()),
            ("kind", kind.into()),
            ("bodies", names.into()),
        ];
        keys.push(("anchor", vector(first.position)));
        let is_apart = !first.position.abs_diff_eq(second.position, ROUNDING);
        keys.extend(is_apart.then(|| ("second_anchor", vector(second.position))));
        keys.extend(own.into_iter().chain(joint.collide.then(|| ("collide", true.into()))));
        self.table("[[joint]]", keys)
    }

    /// What acts on a hinge or a slider, with any coupling.
    fn drive(&self, joint: &Joint<f64>, freedom: Freedom<f64>) -> Keys {
        let Some(coupling) = joint.coupling else { return acting(freedom) };
        let (leader, ratio, offset) =
            (coupling.leader.to_bits() as usize, coupling.ratio, coupling.offset);
        let slides = [joint, &self.plan.joints[leader]]
            .map(|joint| matches!(joint.kind, JointKind::Slider(_)));
        let (key, factor, offset) = match slides {
            _ if ratio == 0.0 => return acting(freedom.with_limits(offset, offset)),
            [true, false] => ("rack", ("radius", ratio.into()), offset),
            [false, true] => ("rack", ("radius", ratio.recip().into()), -offset / ratio),
            _ => ("gear", ("ratio", ratio.into()), offset),
        };
        let tie =
            inline(vec![("joint", self.joints[leader].into()), factor, ("offset", offset.into())]);
        acting(freedom).into_iter().chain([(key, tie)]).collect()
    }
}

fn acting(freedom: Freedom<f64>) -> Keys {
    let keys = [
        freedom.limits.map(|limits| ("limits", limits.to_vec().into())),
        freedom.motor.map(|given| ("motor", motor(given))),
        unless(0.0, "damping", freedom.damping),
        unless(0.0, "friction", freedom.friction),
        unless(0.0, "armature", freedom.armature),
    ];
    keys.into_iter().flatten().collect()
}

fn motor(Motor { target, max_force, max_speed, .. }: Motor<f64>) -> Value {
    let mut keys = Vec::from_iter(unless(f64::MAX, "max_force", max_force));
    match target {
        Target::Pd(pd) => keys.extend([
            ("position", pd.position.into()),
            ("stiffness", pd.stiffness.into()),
            ("damping", pd.damping.into()),
        ]),
        Target::Position(position) => {
            keys.extend([("position", position.into())].into_iter().chain(unless(
                f64::MAX,
                "max_speed",
                max_speed,
            )))
        }
        _ => {}
    }
    inline(keys)
}

fn surface(material: Material<f64>) -> impl Iterator<Item = (&'static str, Value)> {
    let (usual, rule) =
        (Material::<f64>::default(), |rule| if rule == Combine::Min { "min" } else { "max" });
    let keys = [
        unless(usual.friction, "friction", material.friction),
        material.friction_rule.map(|given| ("friction_rule", rule(given).into())),
        unless(usual.restitution, "restitution", material.restitution),
    ];
    keys.into_iter().flatten()
}

fn place(pose: Pose<f64>) -> impl Iterator<Item = (&'static str, Value)> {
    let position = (pose.position != Vec3::ZERO).then(|| ("position", vector(pose.position)));
    position
        .into_iter()
        .chain((pose.rotation != Quat::IDENTITY).then(|| ("rotation", rotation(pose.rotation))))
}

/// A key, unless its value is the default.
fn unless(default: f64, key: &'static str, value: f64) -> Option<(&'static str, Value)> {
    (value != default).then(|| (key, value.into()))
}

fn vector(vector: Vec3<f64>) -> Value {
    vector.to_array().to_vec().into()
}

fn rotation(rotation: Quat<f64>) -> Value {
    rotation.to_array().to_vec().into()
}

fn inline(keys: Keys) -> Value {
    Value::Table(keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect::<Table>())
}
