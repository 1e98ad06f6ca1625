//! Random operations of every kind on a small world.

mod riders;
mod soft;
mod surroundings;

use instep::math::{Aabb, Pose, Real, Rng, Vec2, Vec3, lit};
use instep::shapes::{Geometry, MassProperties, Shape};
use instep::{
    Body, BodyId, BodyKind, Collider, Coupling, Error, Freedom, Joint, JointKind, Layers, Locks,
    Mass, Motor, Pd, Scalar, Spring, Storage, Target, World,
};

/// No more are added, which keeps a step quick and within an inline storage.
const MOST_BODIES: usize = 14;
const MOST_JOINTS: usize = 5;
const MOST_COLLIDERS: usize = 3;

/// Operations come in spells of this many steps, and one spell in three has next to none, so that
/// bodies fall asleep.
const SPELL: u64 = 90;

/// An empty floor, within bounds that a body can be thrown out of.
pub fn arena<R: Scalar, S: Storage>() -> World<R, S> {
    let mut world = World::new();
    let floor = Body::stationary(Shape::cuboid(Vec3::new(lit!(9), R::ONE, lit!(9))));
    world.add(floor.at(-Vec3::Y)).unwrap();
    world.set_bounds(Aabb::new(Vec3::splat(lit!(-12)), Vec3::splat(lit!(12)))).unwrap();
    world
}

/// Does what `seed` has in store for the world's coming step, and returns the outcomes.
///
/// # Panics
/// If a refused operation changes the world.
pub fn operate<R: Scalar, S: Storage>(
    world: &mut World<R, S>,
    seed: u64,
) -> Vec<Result<(), Error>> {
    let step = world.step_count();
    let mut dice = Dice(Rng::new(Rng::new(seed).next_u64() ^ step));
    let count = match step / SPELL % 3 {
        2 => u32::from(dice.one_in(60)),
        _ => dice.0.below(4),
    };
    let operate = |_| {
        let before = world.hash();
        let outcome = dice.operation(world);
        assert!(outcome.is_ok() || world.hash() == before, "{outcome:?} changed the world");
        outcome
    };
    (0..count).map(operate).collect()
}

struct Dice(Rng);

impl Dice {
    fn operation<R: Scalar, S: Storage>(&mut self, world: &mut World<R, S>) -> Result<(), Error> {
        if self.one_in(6) {
            return self.edit_surroundings(world);
        }
        let (body, other) = (self.body_in(world), self.body_in(world));
        let has_room = world.body_count() < MOST_BODIES;
        match self.0.below(24) {
            0..=2 if has_room => {
                let more = Vec::from_iter(self.one_in(4).then(|| self.collider()));
                world.add_with(self.body(), &more).map(drop)
            }
            3 if has_room => self.add_rider(world),
            0..=3 if self.one_in(3) => world.remove(body),
            0..=7 => self.edit_body(world, body),
            8..=10 => self.push(world, body),
            11..=12 => self.edit_colliders(world, body),
            13..=15 => self.edit_joints(world, [body, other]),
            16..=18 => self.steer(world),
            19 | 20 => self.drive(world, body),
            21 | 22 => self.edit_soft(world, body),
            _ => self.edit_rules(world, [body, other]),
        }
    }

    fn edit_body<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
        body: BodyId,
    ) -> Result<(), Error> {
        let pose = world.body(body)?.pose();
        match self.0.below(16) {
            0 => world.set_pose(body, Pose::new(self.place(), self.0.rotation())),
            1 | 2 => world
                .move_to(body, Pose::new(pose.position + self.0.in_cube(lit!(0.1)), pose.rotation)),
            3 => world.set_velocity(body, self.velocity()),
            4 => world.set_angular_velocity(body, self.0.in_cube(lit!(8))),
            5 => world.set_kind(body, self.kind()),
            6 => world.set_mass(body, self.mass()),
            7 => world.set_damping(body, self.0.unit(), self.0.range(R::ZERO, lit!(5))),
            8 => world.set_gravity_scale(body, self.0.range(lit!(-0.2), R::TWO)),
            9 => world.set_locks(
                body,
                self.pick([Locks::NONE, Locks::NONE, Locks::ROTATION, Locks::PLANE_XY, Locks::ALL]),
            ),
            10 => world.set_ccd(body, self.one_in(2)),
            11 if self.one_in(2) => world.set_never_sleep(body, self.one_in(3)),
            11 => world.set_drops_through(body, self.one_in(3)),
            12 | 13 => world.set_enabled(body, !self.one_in(4)),
            14 => world.set_tag(body, self.0.next_u64()),
            _ => world.wake(body),
        }
    }

    fn push<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
        body: BodyId,
    ) -> Result<(), Error> {
        let point = world.body(body)?.position() + self.0.in_cube(R::HALF);
        let (small, large) = (self.0.in_cube(lit!(3)), self.0.in_cube(lit!(300)));
        match self.0.below(10) {
            0 => world.apply_force(body, large),
            1 => world.apply_force_at(body, large, point),
            2 => world.apply_torque(body, large),
            3 => world.apply_impulse(body, large),
            4 => world.apply_impulse_at(body, large, point),
            5 => world.apply_angular_impulse(body, small),
            6 => world.apply_acceleration(body, large),
            7 => world.apply_angular_acceleration(body, large),
            8 => world.add_velocity(body, small),
            _ => world.add_angular_velocity(body, small),
        }
    }

    fn edit_colliders<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
        body: BodyId,
    ) -> Result<(), Error> {
        let present: Vec<_> = world.colliders(body).map(|(id, _)| id).collect();
        let (id, new) = (self.among(&present).unwrap_or(body.collider(0)), self.collider());
        match self.0.below(5) {
            0 if present.len() < MOST_COLLIDERS => world.add_collider(body, new).map(drop),
            0 | 1 => world.remove_collider(id),
            2 => world.update_collider(id, |collider| *collider = new),
            3 => world.update_collider(id, |collider| collider.tag = new.tag),
            _ => world.update_collider(id, |collider| collider.enabled = !self.one_in(3)),
        }
    }

    fn edit_joints<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
        bodies: [BodyId; 2],
    ) -> Result<(), Error> {
        let present: Vec<_> = world.joints().map(|joint| joint.id()).collect();
        let anchors = [world.body(bodies[0])?.position(), world.body(bodies[1])?.position()];
        let mut joint = match self.joint_kind() {
            JointKind::Distance(freedom) => Joint::distance(bodies, anchors, freedom),
            kind => {
                Joint::at(bodies, kind, anchors[0].lerp(anchors[1], R::HALF), self.0.direction())
            }
        };
        (joint.collide, joint.tag) = (self.one_in(3), self.0.next_u64());
        if self.one_in(3) {
            joint.break_force = self.0.range(R::ONE, lit!(5000));
        }
        if let Some(leader) = self.among(&present).filter(|_| joint.kind.has_one_axis()) {
            let mut coupling = Coupling::new(leader, self.0.range(-R::TWO, R::TWO), self.0.unit());
            coupling.slack = self.one_in(4);
            joint.coupling = self.one_in(2).then_some(coupling);
        }
        joint.angle = self.one_in(8).then(|| self.0.range(lit!(-9), lit!(9)));
        match (self.0.below(4), self.among(&present)) {
            (0, Some(id)) => world.update_joint(id, |old| {
                (old.kind, old.collide) = (joint.kind, joint.collide);
                (old.coupling, old.angle) = (joint.coupling, joint.angle);
            }),
            (1, _) | (_, None) if present.len() < MOST_JOINTS => world.add_joint(joint).map(drop),
            (2, Some(id)) => world.remove_joint(id),
            _ => Ok(()),
        }
    }

    fn edit_rules<R: Scalar, S: Storage>(
        &mut self,
        world: &mut World<R, S>,
        bodies: [BodyId; 2],
    ) -> Result<(), Error> {
        let reach = Vec3::splat(self.0.range(lit!(8), lit!(14)));
        match self.0.below(6) {
            0 => world.set_bounds(Aabb::new(-reach, reach)),
            1 => world.update_settings(|settings| {
                settings.gravity.y = self.0.range(lit!(-15), lit!(-5));
                (settings.rate, settings.substeps) =
                    (self.pick([30, 60, 60, 120]), self.pick([2, 4]));
                settings.max_substeps = self.pick([1, 8, 32]);
                settings.sleep = !self.one_in(6);
            }),
            _ => world.set_excluded(bodies, self.one_in(2)),
        }
    }

    /// Never the floor, and now and then an id that names nothing.
    fn body_in<R: Scalar, S: Storage>(&mut self, world: &World<R, S>) -> BodyId {
        let present: Vec<_> = world.bodies().skip(1).map(|body| body.id()).collect();
        self.among(&present).filter(|_| !self.one_in(30)).unwrap_or(BodyId::from_bits(1))
    }

    fn body<R: Real>(&mut self) -> Body<R> {
        let mut body = Body::dynamic(self.collider()).at(self.place()).rotated(self.0.rotation());
        (body.kind, body.tag, body.ccd) = (self.kind(), self.0.next_u64(), self.one_in(4));
        body.index = self.one_in(8).then(|| self.0.below(20));
        match body.kind {
            BodyKind::Static if self.one_in(2) => {
                Body::stationary(self.terrain()).at(self.0.in_cube(R::HALF))
            }
            BodyKind::Dynamic => body.with_velocity(self.velocity()),
            _ => body,
        }
    }

    fn collider<R: Real>(&mut self) -> Collider<R> {
        let geometry = if self.one_in(12) {
            let child =
                |_| (Pose::new(self.0.in_cube(lit!(0.4)), self.0.rotation()), self.convex());
            Geometry::compound((0..2).map(child).collect()).unwrap()
        } else {
            self.convex()
        };
        let mut collider =
            Collider::new(geometry).with_friction(self.0.unit()).with_tag(self.0.next_u64());
        (collider.sensor, collider.one_way) = (self.one_in(8), self.one_in(12));
        match self.0.below(10) {
            0 | 1 => collider.at(self.0.in_cube(R::HALF)).rotated(self.0.rotation()),
            2 => collider.with_restitution(self.0.unit()),
            3 => collider.with_layers(Layers::new(2, 1)),
            4 => collider.with_mass(self.0.range(R::ONE, lit!(900))),
            5 => {
                collider.material.surface_velocity = self.0.in_cube(R::ONE);
                collider.material.rolling_friction = lit!(0.05);
                collider
            }
            _ => collider,
        }
    }

    fn convex<R: Real>(&mut self) -> Geometry<R> {
        let [a, b, c] = [(); 3].map(|()| self.0.range(lit!(0.15), lit!(0.7)));
        match self.0.below(8) {
            0 => Shape::sphere(a).into(),
            1 => Shape::capsule(a, b).into(),
            2 => Shape::cylinder(a, b).into(),
            3 => Shape::cone(a, b).into(),
            4 => Geometry::hull(&[(); 8].map(|()| self.0.direction() * a)).unwrap(),
            _ => Shape::cuboid(Vec3::new(a, b, c)).into(),
        }
    }

    fn terrain<R: Real>(&mut self) -> Geometry<R> {
        let heights = [(); 9].map(|()| self.0.range(R::ZERO, lit!(0.4)));
        if self.one_in(2) {
            return Geometry::height_field(heights.into(), 3, Vec2::new(R::TWO, R::TWO)).unwrap();
        }
        let corners = [(-2, -2), (-2, 2), (2, 2), (2, -2)].into_iter().zip(heights);
        let vertices = corners.map(|((x, z), y)| Vec3::new(R::from_int(x), y, R::from_int(z)));
        Geometry::mesh(vertices.collect(), &[[0, 1, 2], [0, 2, 3]]).unwrap()
    }

    fn joint_kind<R: Real>(&mut self) -> JointKind<R> {
        match self.0.below(6) {
            0 => JointKind::Fixed,
            1 => JointKind::Ball { swing: self.one_in(2).then_some(R::ONE), twist: None },
            2 => JointKind::Hinge(self.freedom()),
            3 => JointKind::Slider(self.freedom()),
            4 => JointKind::Distance(self.freedom()),
            _ => JointKind::General([(); 6].map(|()| self.freedom())),
        }
    }

    fn freedom<R: Real>(&mut self) -> Freedom<R> {
        let mut freedom = Freedom::FREE;
        freedom.limits = self.one_in(2).then(|| [R::ZERO, self.0.range(R::ZERO, R::TWO)]);
        freedom.spring = self.one_in(4).then_some(Spring::new(R::HALF, R::TWO, R::ONE));
        let (aim, speed) = (self.0.unit(), self.pick([R::ONE, R::MAX]));
        let controller = Pd::new(aim, lit!(900), lit!(40)).with_velocity(R::HALF);
        let target = self.pick([
            Target::Velocity(aim),
            Target::Position(aim),
            Target::Effort(aim * lit!(100)),
            Target::Pd(controller.with_feed_forward(R::TWO)),
        ]);
        freedom.motor = self.one_in(3).then(|| Motor::new(target, lit!(500)).with_max_speed(speed));
        [freedom.damping, freedom.friction, freedom.armature] = [(); 3]
            .map(|()| if self.one_in(5) { self.0.range(R::ZERO, lit!(20)) } else { R::ZERO });
        freedom
    }

    fn mass<R: Real>(&mut self) -> Mass<R> {
        let (mass, centre) = (self.0.range(R::ONE, lit!(500)), self.0.in_cube(lit!(0.2)));
        let radii = Vec3::splat(lit!(0.3)) + self.0.in_cube(lit!(0.05));
        let explicit =
            Mass::Explicit(MassProperties { mass, centre, axes: self.0.rotation(), radii });
        self.pick([Mass::FromColliders, Mass::Total(mass), explicit])
    }

    fn kind(&mut self) -> BodyKind {
        match self.0.below(8) {
            0 => BodyKind::Static,
            1 => BodyKind::Kinematic,
            _ => BodyKind::Dynamic,
        }
    }

    fn place<R: Real>(&mut self) -> Vec3<R> {
        self.0.in_cube(R::TWO) + Vec3::Y * lit!(2.5)
    }

    /// Mostly gentle, sometimes fast enough to be swept, and now and then past the limit.
    fn velocity<R: Real>(&mut self) -> Vec3<R> {
        let reach = self.pick([1, 1, 1, 2, 2, 4, 4, 60, 900]);
        self.0.in_cube(R::from_int(reach))
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.0.below(chances) == 0
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.0.below(N as u32) as usize]
    }

    fn among<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.0.below(items.len().max(1) as u32) as usize).copied()
    }
}
