//! A robot, with each joint in turn swept through its range.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, TAU};
use std::path::Path;

use anyhow::anyhow;
use instep_ik::{JointKind, Limits, Link, Robot};
use instep_import::{MAX_LINKS, Model};
use instep_interface::command::draw;
use instep_interface::command::robot::{LinkShape, collision_shapes, visual_shapes};
use instep_interface::{Error, ScalarKind, ShapeKind};
use instep_math::{Pose, Real, Vec3};

use super::builder::{Motion, PageBuilder, Summary};
use super::recording::{Frame, Recording, Sample, Visual, counted, shortened};
use super::skeleton::Skeleton;

const RATE: u32 = 30;
const STEPS_A_JOINT: u64 = 80;
const HULL_VERTICES: usize = 256;
/// Of the line that shows a joint's axis, in metres.
const AXIS_LENGTH: f64 = 0.04;
/// How far a joint without limits swings each way, in radians or metres.
const FREE_SWING: f64 = FRAC_PI_2;

pub(super) fn record(
    path: &Path,
    model: &Model,
    steps: Option<u64>,
    megabytes: u32,
) -> anyhow::Result<Recording> {
    let explain = |error| anyhow!("{}: {}", path.display(), model.explain(error));
    let links = model.links::<f64>();
    let robot = Robot::<f64, MAX_LINKS>::new(&links).map_err(explain)?;
    let mut builder = PageBuilder::new(megabytes, 1, 0, Vec3::ZERO);
    let (shapes, is_whole) = shapes_of(model, &mut builder);
    // A link without shapes in a robot that is whole is only a frame of reference.
    let skeleton = (!is_whole || shapes.is_empty()).then(|| Skeleton::new(model, &links));
    let rig = Rig { names: model.link_names().collect(), links: &links, shapes, skeleton };

    // Each with its place among the values. What floats stays where it is.
    let independent = (0..links.len()).filter(|&link| links[link].is_independent());
    let joints = model.joint_names().zip(robot.limits()).enumerate().zip(independent);
    let joints: Vec<_> =
        joints.filter(|(_, link)| !model.is_floating(*link)).map(|(joint, _)| joint).collect();
    let start = model.start::<f64>();
    let last = (STEPS_A_JOINT * joints.len() as u64).min(steps.unwrap_or(u64::MAX));
    let mut poses = vec![Pose::IDENTITY; links.len()];
    for step in 0..=last {
        if step != last && !builder.wants(step) {
            continue;
        }
        let mut values = start.clone();
        let (moving, mut caption) = ((step / STEPS_A_JOINT) as usize, "at rest".to_owned());
        if let Some(&(joint, (name, limits))) = joints.get(moving) {
            let phase = (step % STEPS_A_JOINT) as f64 / STEPS_A_JOINT as f64;
            values[joint] = swept(start[joint], &limits, phase);
            caption = format!("{} {:+.3}", shortened(name), values[joint]);
        }
        robot.link_poses(&values, &mut poses).map_err(explain)?;
        let sample = Sample { caption, ..rig.sample(&poses, &mut builder) };
        builder.keep(Frame { step, samples: vec![Some(sample)] }, step == last);
    }
    let summary = format!(
        "{} · {}{}",
        counted(links.len(), "link", "links"),
        counted(joints.len(), "joint", "joints"),
        if joints.len() > 1 { ", each moved in turn" } else { "" }
    );
    Ok(builder.finish(Summary {
        title: model.name().into(),
        runs: vec![summary],
        rate: RATE,
        up: [0.0, 0.0, 1.0],
        parting: None,
    }))
}

/// Each link's visual shapes, or its collision shapes if none of those can be read, and whether all could be.
fn shapes_of(model: &Model, builder: &mut PageBuilder) -> (Vec<LinkShape>, bool) {
    let mut errors = Vec::new();
    let mut noted = |shape: Result<_, Error>| shape.map_err(|error| errors.push(error)).ok();
    let mut shapes: Vec<LinkShape> =
        visual_shapes(model).into_iter().filter_map(&mut noted).collect();
    let drawn: BTreeSet<usize> = shapes.iter().map(|shape| shape.link).collect();
    let solids =
        collision_shapes(model, ScalarKind::F64, HULL_VERTICES).into_iter().filter_map(noted);
    shapes.extend(solids.filter(|shape| !drawn.contains(&shape.link)));
    errors.iter().for_each(|error| builder.note(error));
    (shapes, errors.is_empty())
}

/// From rest to the upper limit, to the lower and back, as `phase` goes from 0 to 1.
fn swept(rest: f64, limits: &Limits<f64>, phase: f64) -> f64 {
    let wave = (TAU * phase).sin();
    let room = (if wave > 0.0 { limits.upper } else { limits.lower } - rest).abs();
    rest + wave * if room > 2.0 * TAU { FREE_SWING } else { room }
}

struct Rig<'a> {
    names: Vec<&'a str>,
    links: &'a [Link<f64>],
    shapes: Vec<LinkShape>,
    /// Drawn for each link that has no shapes.
    skeleton: Option<Skeleton<'a>>,
}

impl Rig<'_> {
    fn sample(&self, poses: &[Pose<f64>], builder: &mut PageBuilder) -> Sample {
        let mut sample = Sample::default();
        for (index, (link, &pose)) in self.links.iter().zip(poses).enumerate() {
            let shapes = || self.shapes.iter().filter(|shape| shape.link == index);
            builder.body(
                &mut sample,
                &Motion { pose, ..Motion::default() },
                index as u64,
                |cache| {
                    let mut parts = Vec::new();
                    shapes().for_each(|shape| {
                        cache.add_parts(&shape.geometry, &shape.pose, false, &mut parts)
                    });
                    if let Some(skeleton) = self.skeleton.as_ref().filter(|_| parts.is_empty()) {
                        parts = skeleton.parts(index, cache);
                    }
                    let name = shortened(self.names[index]);
                    let mass = Some(link.inertia.mass.scale_pow2(link.inertia.exponent) as f32);
                    // The page frames what is not static, and a plane has no end.
                    let is_plane = |shape: &LinkShape| shape.geometry.kind() == ShapeKind::Plane;
                    let kind = if shapes().any(is_plane) { "static" } else { "link" };
                    Visual { id: index as u64, name, kind, mass, parts, soft: None }
                },
            );
            let placed = |shape: &LinkShape| (pose * shape.pose.to_f64()).into();
            for bounds in shapes().flat_map(|shape| draw::bounds(&shape.geometry, &placed(shape))) {
                builder.mark(&mut sample.bounds, &[bounds.min, bounds.max], &[]);
            }
            if let Some(parent) = link.parent.map(|parent| poses[parent].position) {
                let axis = if link.kind == JointKind::Fixed {
                    Vec3::ZERO
                } else {
                    pose.transform_vector(link.axis)
                };
                let (joint, tip) = (pose.position, pose.position + axis * AXIS_LENGTH);
                builder.mark(&mut sample.joints, &[parent, joint, tip, tip], &[]);
            }
        }
        sample
    }
}
