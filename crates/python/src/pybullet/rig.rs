//! The bodies and joints that a tree is in a world.

use instep_import::description::Moments;
use instep_interface::command::draw::bounds;
use instep_interface::{
    Body, BodyEdit, BodyId, BodyKind, Collider, Freedom, Joint, JointId, JointKind, MOTION_LENGTH,
    Mass, MassProperties, Mount, Number, Shape, View, World,
};
use instep_math::{Aabb, Mat3, Pose, Quat, Real, Vec3};

use super::filters::{Filters, LinkId};
use super::refusal::Outcome;
use super::tree::{self, Coordinate, Frame, SelfCollision, State, Tree};
use super::value::numbers;

/// The least that a world accepts of a moving body, in kilograms and metres.
const LEAST_MASS: f64 = 1e-4;
const LEAST_GYRATION: f64 = 1e-4;
const LEAST_SIZE: f64 = 0.01;
/// The furthest limit or target that it accepts of a slider, in metres, and of a hinge, in radians.
pub(super) const FURTHEST_TRAVEL: f64 = 4096.0;
const FURTHEST_TURN: f64 = 1e6;
/// Bullet takes an inertia of zero for an infinite one. These stand for that: the greatest radius of gyration that a
/// world accepts, in metres, and the inertia of a rotor.
const MOST_GYRATION: f64 = 250.0;
const IMMOVABLE: f64 = 1e6;

#[derive(Clone, Default)]
pub(super) struct Rig {
    pub(super) bodies: Vec<Carrier>,
    /// By link.
    mounts: Vec<Mounting>,
}

/// A body of the world. It has the frame of one link, and carries those that are welded to that.
#[derive(Clone, Copy)]
pub(super) struct Carrier {
    pub(super) id: BodyId,
    pub(super) kind: BodyKind,
    link: usize,
    /// Of mass, in its frame.
    centre: Vec3<f64>,
    is_solid: bool,
}

#[derive(Clone, Copy)]
struct Mounting {
    body: usize,
    frame: Pose<f64>,
    joint: Option<JointId>,
}

/// The link that a collider belongs to.
pub(super) fn owner(collider: &Collider) -> LinkId {
    ((collider.tag >> 32) as i32, collider.tag as u32 as usize)
}

fn locked() -> Freedom {
    let mut freedom = Freedom::default();
    freedom.limits = Some([Number::ZERO; 2]);
    freedom
}

/// The nearest to a position that a world accepts.
pub(super) fn reachable(kind: tree::JointKind, position: f64) -> Number {
    let most = if kind == tree::JointKind::Prismatic { FURTHEST_TRAVEL } else { FURTHEST_TURN };
    position.clamp(-most, most).into()
}

pub(super) fn limits(kind: tree::JointKind, range: Option<[f64; 2]>) -> Option<[Number; 2]> {
    range.map(|range| range.map(|end| reachable(kind, end)))
}

impl Rig {
    /// Adds a tree to a world, or else leaves nothing of it there.
    pub(super) fn spawn(
        world: &mut World,
        (id, tree): (i32, &Tree),
        state: &State,
        filters: &Filters,
    ) -> Outcome<Self> {
        let mut rig = Self { bodies: Vec::new(), mounts: mounts(tree) };
        rig.fill(world, (id, tree), state, filters).inspect_err(|_| rig.remove(world))?;
        Ok(rig)
    }

    pub(super) fn remove(&self, world: &mut World) {
        self.bodies.iter().for_each(|body| _ = world.remove_body(body.id));
    }

    fn fill(
        &mut self,
        world: &mut World,
        (id, tree): (i32, &Tree),
        state: &State,
        filters: &Filters,
    ) -> Outcome {
        let frames = tree.frames(state);
        for (index, link) in tree.links.iter().enumerate() {
            if self.mounts[index].body == self.bodies.len() {
                let added =
                    self.add_body(world, (id, tree), index, &frames[index], filters).and_then(
                        |()| self.add_joint(world, tree, index, state.joints[index].position),
                    );
                added.map_err(|refusal| refusal.about(format_args!("link {:?}", link.name)))?;
            }
        }
        let solid = Vec::from_iter(self.bodies.iter().filter(|body| body.is_solid));
        for (count, second) in solid.iter().enumerate() {
            for first in &solid[..count] {
                let pair = filters.pair((id, first.link), (id, second.link));
                if !pair.unwrap_or_else(|| tree.lets_meet(first.link, second.link)) {
                    world.set_excluded([first.id, second.id], true)?;
                }
            }
        }
        Ok(())
    }

    fn add_body(
        &mut self,
        world: &mut World,
        (id, tree): (i32, &Tree),
        root: usize,
        frame: &Frame,
        filters: &Filters,
    ) -> Outcome {
        let kind = match root == 0 && tree.is_fixed() {
            false => BodyKind::Dynamic,
            true if frame.is_still() => BodyKind::Static,
            true => BodyKind::Kinematic,
        };
        let (mut moments, mut colliders) = (Moments::ZERO, Vec::new());
        for (index, (link, mount)) in tree.links.iter().zip(&self.mounts).enumerate() {
            if mount.body != self.bodies.len() {
                continue;
            }
            let own = Moments::new(link.mass, Vec3::ZERO, Mat3::from_diagonal(link.moments));
            moments.add(&own.transformed(&(mount.frame * link.inertial)));
            for shape in &link.solids {
                let is_convex = kind == BodyKind::Dynamic || !shape.is_concave;
                for geometry in shape.geometries(world.scalar(), is_convex)? {
                    let mut collider = Collider::new(geometry.clone());
                    collider.pose = (mount.frame * shape.geom.shape_pose()).into();
                    collider.material = link.surface.material();
                    collider.layers = filters.layers(tree, (id, index));
                    collider.tag = (id as u64) << 32 | index as u64;
                    colliders.push(collider);
                }
            }
        }
        let (mut body, mut centre) = (Body::new(kind), Vec3::ZERO);
        if kind == BodyKind::Dynamic {
            (body.mass, centre) = (explicit(tree, &moments), moments.centre());
        }
        if kind != BodyKind::Static {
            enlarge(&mut colliders)?;
        }
        body.pose = frame.pose.into();
        body.velocity = numbers(frame.velocity_at(frame.pose.transform_point(centre)));
        body.angular_velocity = numbers(frame.spin);
        let (id, is_solid) = (world.add_body(&body, &colliders)?, !colliders.is_empty());
        self.bodies.push(Carrier { id, kind, link: root, centre, is_solid });
        Ok(())
    }

    fn add_joint(&mut self, world: &mut World, tree: &Tree, link: usize, angle: f64) -> Outcome {
        if link == 0 {
            return Ok(());
        }
        let tree::Link { parent, joint: ref given, .. } = tree.links[link];
        let armature = if tree.is_weightless(link) { IMMOVABLE } else { 0.0 };
        let ranges = [given.range_at(angle), given.ranges[1], given.ranges[2]];
        let [freedom, second, third] = ranges.map(|range| {
            let mut freedom = Freedom::default();
            (freedom.limits, freedom.damping) = (limits(given.kind, range), given.damping.into());
            freedom.armature = armature.into();
            freedom
        });
        let (kind, axis) = match given.kind {
            tree::JointKind::Revolute => (JointKind::Hinge(freedom), given.axis),
            tree::JointKind::Prismatic => (JointKind::Slider(freedom), given.axis),
            tree::JointKind::Spherical => {
                let axes = [locked(), locked(), locked(), freedom, second, third];
                (JointKind::General(axes), Vec3::X)
            }
            tree::JointKind::Fixed => (JointKind::Fixed, Vec3::X),
        };
        let along = Pose::from_rotation(Quat::from_rotation_arc(Vec3::X, axis));
        let frames = [self.mounts[parent].frame * given.origin * along, along].map(Into::into);
        let mut joint =
            Joint::new([parent, link].map(|it| self.body(it)), kind, Mount::Local(frames));
        joint.angle = (given.kind == tree::JointKind::Revolute).then(|| angle.into());
        joint.collide = true;
        self.mounts[link].joint = Some(world.add_joint(&joint)?);
        Ok(())
    }

    /// The body that a link is part of.
    pub(super) fn body(&self, link: usize) -> BodyId {
        self.bodies[self.mounts[link].body].id
    }

    /// Whether nothing can push a link.
    pub(super) fn is_fixed(&self, link: usize) -> bool {
        self.bodies[self.mounts[link].body].kind != BodyKind::Dynamic
    }

    /// A link's frame on that body.
    pub(super) fn mount(&self, link: usize) -> Pose<f64> {
        self.mounts[link].frame
    }

    /// A link's joint, unless it is welded on.
    pub(super) fn joint(&self, link: usize) -> Option<JointId> {
        self.mounts[link].joint
    }

    pub(super) fn frame(&self, world: View<'_>, link: usize) -> Outcome<Frame> {
        let Mounting { body, frame, .. } = &self.mounts[link];
        Ok(self.bodies[*body].frame(world)?.carrying(frame))
    }

    pub(super) fn coordinate(
        &self,
        world: View<'_>,
        tree: &Tree,
        link: usize,
    ) -> Outcome<Coordinate> {
        let tree::Link { parent, ref joint, .. } = tree.links[link];
        Ok(match (joint.kind, self.joint(link)) {
            (tree::JointKind::Fixed, _) | (_, None) => Coordinate::ZERO,
            (tree::JointKind::Spherical, _) => {
                let (above, own) = (self.frame(world, parent)?, self.frame(world, link)?);
                let rotation = (above.pose * joint.origin).rotation.inv_mul(own.pose.rotation);
                let speed = own.pose.inverse_transform_vector(own.spin - above.spin);
                Coordinate { rotation, speed, ..Coordinate::ZERO }
            }
            (_, Some(id)) => {
                let [position, speed] =
                    [world.joint_position(id)?, world.joint_speed(id)?].map(Number::to_f64);
                Coordinate { position, speed: Vec3::X * speed, ..Coordinate::ZERO }
            }
        })
    }

    /// Moves every body to its link's frame, or else none.
    pub(super) fn place(&self, world: &mut World, frames: &[Frame]) -> Outcome {
        let mut undo = Vec::with_capacity(3 * self.bodies.len());
        let placed = self.bodies.iter().try_for_each(|body| {
            let (old, new) = (world.view().body(body.id)?, &frames[body.link]);
            let velocity = new.velocity_at(new.pose.transform_point(body.centre));
            let edits = [
                (BodyEdit::Pose(new.pose.into()), BodyEdit::Pose(old.pose)),
                (BodyEdit::Velocity(numbers(velocity)), BodyEdit::Velocity(old.velocity)),
                (
                    BodyEdit::AngularVelocity(numbers(new.spin)),
                    BodyEdit::AngularVelocity(old.angular_velocity),
                ),
            ];
            let count = if body.kind == BodyKind::Static { 1 } else { edits.len() };
            for (edit, reverse) in edits.into_iter().take(count) {
                world.edit_body(body.id, &edit)?;
                undo.push((body.id, reverse));
            }
            Ok(())
        });
        placed.inspect_err(|_| undo.iter().for_each(|(id, edit)| _ = world.edit_body(*id, edit)))
    }
}

impl Carrier {
    pub(super) fn frame(&self, world: View<'_>) -> Outcome<Frame> {
        let mut rows = [[0.0; MOTION_LENGTH]];
        world.read_motions(&[self.id], &mut rows)?;
        let [[x, y, z, i, j, k, w, velocity @ .., p, q, r]] = rows;
        let (pose, spin) =
            (Pose::new(Vec3::new(x, y, z), Quat::new(i, j, k, w)), Vec3::new(p, q, r));
        let velocity = Vec3::from(velocity) - spin.cross(pose.transform_vector(self.centre));
        Ok(Frame { pose, velocity, spin })
    }
}

/// A link on a fixed joint shares its parent's body, unless something must tell the two apart.
fn mounts(tree: &Tree) -> Vec<Mounting> {
    let parts_solids = tree.has_pair_filters || tree.self_collision != SelfCollision::None;
    let (mut mounts, mut bodies) = (Vec::<Mounting>::new(), 0..);
    for link in &tree.links {
        let is_apart = link.joint.has_sensor || parts_solids && !link.solids.is_empty();
        let is_welded = link.joint.kind == tree::JointKind::Fixed && !is_apart;
        let (body, frame) = match mounts.get(link.parent).filter(|_| is_welded) {
            Some(above) => (above.body, above.frame * link.joint.origin),
            None => (bodies.next().unwrap_or_default(), Pose::IDENTITY),
        };
        mounts.push(Mounting { body, frame, joint: None });
    }
    mounts
}

/// The mass of one of a tree's bodies.
fn explicit(tree: &Tree, moments: &Moments) -> Mass {
    let mass = moments.mass.max(LEAST_MASS);
    let radius = |moment: f64| Real::sqrt(moment.max(0.0) / mass).max(LEAST_GYRATION);
    let (radii, axes) = match &tree.links[..] {
        // A moment of zero stops its own axis in maximal coordinates, and otherwise all three.
        [link] if link.moments.min_element() == 0.0 => {
            let turns = |moment| tree.is_maximal && moment > 0.0;
            let radii = link.moments.map(|it| if turns(it) { radius(it) } else { MOST_GYRATION });
            (radii, link.inertial.rotation)
        }
        _ => {
            let (principal, axes) = moments.central_tensor().symmetric_eigen();
            (principal.map(radius), axes)
        }
    };
    Mass::Explicit(MassProperties {
        mass: mass.into(),
        centre: numbers(moments.centre()),
        axes: axes.to_array().map(Number::from),
        radii: numbers(radii),
    })
}

/// Adds the smallest ball that may move, round shapes that are smaller.
fn enlarge(colliders: &mut Vec<Collider>) -> Outcome {
    let mut all = Aabb::EMPTY;
    for collider in &*colliders {
        all = all.union(&bounds(&collider.geometry, &collider.pose)?);
    }
    if let Some(first) = colliders.first().filter(|_| all.size().max_element() < LEAST_SIZE) {
        let mut ball = first.clone();
        let radius = (LEAST_SIZE / 2.0).into();
        ball.geometry = Shape::Sphere { radius }.build(first.geometry.scalar())?;
        ball.pose = Pose::from_position(all.centre()).into();
        colliders.push(ball);
    }
    Ok(())
}
