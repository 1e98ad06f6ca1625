//! Just enough collision detection to hold the solver against closed forms.

use instep_math::{Digest, Pose, Quat, Real, Vec3};
use instep_solver::{
    Body, BodyKind, BodyScratch, Contact, ContactPoint, ContactScratch, Joint, JointDef, JointKind,
    JointScratch, Mass, Member, Scalar, Scratch, Settings, Surface, System, step,
};

pub(crate) const G: f64 = 9.81;

/// Runs each named generic function as a test in `Fixed`, `f32` and `f64`.
macro_rules! in_every_scalar {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn fixed() {
                super::$name::<instep_math::Fixed>();
            }

            #[test]
            fn floats() {
                super::$name::<f32>();
                super::$name::<f64>();
            }
        }
    )*};
}

#[track_caller]
pub(crate) fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}

pub(crate) fn real<R: Real>(value: f64) -> R {
    R::from_f64(value).unwrap()
}

pub(crate) fn vector<R: Real>(x: f64, y: f64, z: f64) -> Vec3<R> {
    Vec3::from_f64([x, y, z]).unwrap()
}

#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// The plane through the body's origin, facing its y axis.
    Ground,
    Ball(f64),
    /// With these half extents.
    Block([f64; 3]),
}

pub(crate) const CUBE: Form = Form::Block([0.5; 3]);

impl Form {
    pub(crate) fn mass<R: Real>(self, mass: f64) -> Mass<R> {
        let (radii, reach) = match self {
            Self::Ground => return Mass::ZERO,
            Self::Ball(radius) => ([radius * 0.4_f64.sqrt(); 3], radius),
            Self::Block([x, y, z]) => (
                [y.hypot(z), z.hypot(x), x.hypot(y)].map(|diagonal| diagonal / 3_f64.sqrt()),
                x.hypot(y).hypot(z),
            ),
        };
        Mass { mass: real(mass), radii: Vec3::from_f64(radii).unwrap(), reach: real(reach) }
    }

    /// How far its top face is from its centre.
    fn height(self) -> f64 {
        match self {
            Self::Ground => 0.0,
            Self::Ball(radius) => radius,
            Self::Block([_, y, _]) => y,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Rig<R: Scalar> {
    pub(crate) settings: Settings<R>,
    pub(crate) surface: Surface<R>,
    pub(crate) bodies: Vec<Body<R>>,
    pub(crate) contacts: Vec<Contact<R>>,
    pub(crate) joints: Vec<Joint<R>>,
    pub(crate) members: Vec<Member>,
    pub(crate) refreshes: usize,
    /// Whether a body's top face ends at its reach.
    pub(crate) has_edges: bool,
    forms: Vec<Form>,
}

impl<R: Scalar> Rig<R> {
    /// With the ground as body 0.
    pub(crate) fn new() -> Self {
        Self {
            settings: Settings::new(),
            surface: Surface::new(R::HALF, R::ZERO),
            bodies: vec![Body::new(BodyKind::Static, Pose::IDENTITY, Mass::ZERO)],
            contacts: Vec::new(),
            joints: Vec::new(),
            members: Vec::new(),
            refreshes: 0,
            has_edges: false,
            forms: vec![Form::Ground],
        }
    }

    pub(crate) fn weightless() -> Self {
        let mut rig = Self::new();
        rig.settings.gravity = Vec3::ZERO;
        rig
    }

    pub(crate) fn add(&mut self, form: Form, mass: f64, [x, y, z]: [f64; 3]) -> usize {
        let pose = Pose::new(vector(x, y, z), Quat::IDENTITY);
        self.bodies.push(Body::new(BodyKind::Dynamic, pose, form.mass(mass)));
        self.forms.push(form);
        self.bodies.len() - 1
    }

    /// Adds a body that meets the top face of another, taken as a whole plane.
    pub(crate) fn add_on(&mut self, below: usize, form: Form, mass: f64, place: [f64; 3]) -> usize {
        let above = self.add(form, mass, place);
        self.contacts.push(Contact::new(below as u32, above as u32));
        above
    }

    /// Stacks blocks of one size, and returns the top one.
    pub(crate) fn stack(&mut self, side: f64, masses: &[f64], x: f64) -> usize {
        masses.iter().enumerate().fold(0, |below, (level, &mass)| {
            let place = [x, side * (level as f64 + 0.5), 0.0];
            self.add_on(below, Form::Block([side / 2.0; 3]), mass, place)
        })
    }

    /// Joins two bodies at a point, and returns the joint's index.
    pub(crate) fn join(
        &mut self,
        [a, b]: [usize; 2],
        kind: JointKind<R>,
        anchor: Vec3<f64>,
        axis: Vec3<f64>,
    ) -> usize {
        let poses = [a, b].map(|body| self.bodies[body].pose());
        let def = JointDef::in_world(kind, poses, [anchor.map(real); 2], axis.map(real)).unwrap();
        self.joints.push(Joint::new(a as u32, b as u32, def).unwrap());
        self.joints.len() - 1
    }

    pub(crate) fn edit_joint(&mut self, joint: usize, change: impl FnOnce(&mut JointDef<R>)) {
        let mut def = *self.joints[joint].def();
        change(&mut def);
        self.joints[joint].set_def(def).unwrap();
    }

    /// Gives a joint and its bodies to one of its readings.
    pub(crate) fn read<T>(
        &self,
        joint: usize,
        reading: fn(&Joint<R>, &Body<R>, &Body<R>) -> T,
    ) -> T {
        let [a, b] = self.joints[joint].bodies().map(|body| &self.bodies[body as usize]);
        reading(&self.joints[joint], a, b)
    }

    /// The widest gap of any joint that allows none.
    pub(crate) fn widest_gap(&self) -> f64 {
        let gap = |joint: usize| {
            let [x, y, z, ..] = self.read(joint, Joint::positions).map(R::to_f64);
            match self.joints[joint].def().kind {
                JointKind::Slider(_) => y.hypot(z),
                JointKind::Distance(_) => 0.0,
                _ => x.hypot(y).hypot(z),
            }
        };
        (0..self.joints.len()).map(gap).fold(0.0, f64::max)
    }

    /// Each dynamic body's mass, position, velocity, and angular momentum about its centre.
    fn motions(&self) -> impl Iterator<Item = (f64, [Vec3<f64>; 4])> {
        self.bodies.iter().filter(|body| body.kind() == BodyKind::Dynamic).map(|body| {
            let (mass, radii) = (body.mass().mass.to_f64(), body.mass().radii.map(R::to_f64));
            let (rotation, spin) =
                (body.pose().rotation.map(R::to_f64), body.angular_velocity().map(R::to_f64));
            let own = rotation
                * (rotation.inverse_mul_vec3(spin).component_mul(radii.component_mul(radii))
                    * mass);
            (mass, [body.pose().position.map(R::to_f64), body.velocity().map(R::to_f64), spin, own])
        })
    }

    /// Kinetic and potential.
    pub(crate) fn energy(&self) -> f64 {
        let gravity = self.settings.gravity.map(R::to_f64);
        let of = |(mass, [position, velocity, spin, own]): (f64, [Vec3<f64>; 4])| {
            mass * (velocity.length_squared() / 2.0 - gravity.dot(position)) + spin.dot(own) / 2.0
        };
        self.motions().map(of).sum()
    }

    /// Linear, and angular about the origin.
    pub(crate) fn momentum(&self) -> [Vec3<f64>; 2] {
        self.motions().fold(
            [Vec3::ZERO; 2],
            |[linear, angular], (mass, [position, velocity, _, own])| {
                [linear + velocity * mass, angular + own + position.cross(velocity) * mass]
            },
        )
    }

    pub(crate) fn position(&self, body: usize) -> [f64; 3] {
        self.bodies[body].pose().position.to_f64()
    }

    pub(crate) fn velocity(&self, body: usize) -> [f64; 3] {
        self.bodies[body].velocity().to_f64()
    }

    pub(crate) fn spin(&self, body: usize) -> [f64; 3] {
        self.bodies[body].angular_velocity().to_f64()
    }

    pub(crate) fn hash(&self) -> u64 {
        Digest::new().add(&self.bodies[..]).add(&self.contacts[..]).add(&self.joints[..]).finish()
    }

    pub(crate) fn run(&mut self, steps: usize) {
        let all = |count: usize| (0..count as u32).collect::<Vec<_>>();
        let (active_contacts, active_joints) = (all(self.contacts.len()), all(self.joints.len()));
        let awake = all(self.bodies.len());
        let mut bodies = vec![BodyScratch::EMPTY; BodyScratch::<R::Word>::needed(awake.len())];
        let mut contacts =
            vec![ContactScratch::EMPTY; ContactScratch::<R::Word>::needed(active_contacts.len())];
        let mut joints = vec![JointScratch::EMPTY; JointScratch::<R>::needed(active_joints.len())];
        for _ in 0..steps {
            self.collide();
            let system = System::new(&mut self.bodies, &awake)
                .with_contacts(&mut self.contacts, &active_contacts)
                .with_joints(&mut self.joints, &active_joints);
            let scratch = Scratch::new(&mut bodies)
                .with_contacts(&mut contacts)
                .with_joints(&mut joints, &mut []);
            self.members = step(&self.settings, system, scratch).unwrap().members().collect();
        }
        self.bodies.iter().for_each(|body| body.validate().unwrap());
        self.contacts.iter().for_each(|contact| contact.validate().unwrap());
        self.joints.iter().for_each(|joint| joint.validate().unwrap());
    }

    fn collide(&mut self) {
        for contact in &mut self.contacts {
            let [a, b] = contact.bodies().map(|index| index as usize);
            let (below, above) = (&self.bodies[a], &self.bodies[b]);
            if contact.can_recycle(below, above) {
                continue;
            }
            let normal = below.pose().rotation * Vec3::Y;
            let span = above.pose().position - below.pose().position;
            let corners = match self.forms[b] {
                Form::Block([x, y, z]) => [(x, z), (-x, z), (-x, -z), (x, -z)]
                    .map(|(x, z)| span + above.pose().rotation * vector(x, -y, z))
                    .to_vec(),
                round => vec![span - normal * real(round.height())],
            };
            let point = |(offset, feature): (Vec3<R>, u32)| {
                let separation = offset.dot(normal) - real(self.forms[a].height());
                ContactPoint { offset, separation, feature }
            };
            let closing = (below.velocity() - above.velocity()).dot(normal).max(R::ZERO);
            let margin = real::<R>(0.02) + closing * self.settings.time_step();
            let mut points: Vec<_> = corners.into_iter().zip(0..).map(point).collect();
            let is_endless = !self.has_edges || below.kind() == BodyKind::Static;
            points.retain(|point| {
                point.separation < margin
                    && (is_endless || point.offset.length() <= below.mass().reach + margin)
            });
            contact.refresh(below, above, normal, &points, &self.surface);
            self.refreshes += 1;
        }
    }
}
