//! The scenes, as plain data that any engine can load.

use std::f64::consts::FRAC_1_SQRT_2;

use instep_math::{Pose, Quat, Vec3};

pub type Point = Vec3<f64>;

/// Capsules lie along y.
#[derive(Clone)]
pub enum Form {
    Sphere(f64),
    Cuboid([f64; 3]),
    Capsule { half_height: f64, radius: f64 },
    Hull(Vec<Point>),
    Mesh(Vec<Point>, Vec<[u32; 3]>),
}

/// A body of density 1,000 and friction 0.5, with an index into the scene's forms.
pub struct Part {
    pub form: usize,
    pub pose: Pose<f64>,
    pub is_static: bool,
}

#[derive(Clone, Copy)]
pub enum Bend {
    Ball,
    /// Limits about the axis, and as far to every side.
    LimitedBall {
        twist: f64,
        swing: f64,
    },
    Hinge([f64; 2]),
    /// A hinge whose motor keeps a speed.
    Motor {
        velocity: f64,
        max_force: f64,
    },
    /// A hinge that a PD controller holds at zero, within limits either side of that.
    Servo {
        limit: f64,
        stiffness: f64,
        damping: f64,
        max_force: f64,
    },
}

/// A joint at a frame in the world, whose x is its axis. Its bodies do not collide.
pub struct Link {
    pub parts: [usize; 2],
    pub frame: Pose<f64>,
    pub bend: Bend,
}

/// What shows that an engine did the work.
#[derive(Clone, Copy)]
pub enum Quality {
    /// How far the last body has sunk.
    Sag,
    /// The mean speed at the end.
    Calm,
    /// The widest gap at any joint in any step.
    Gap,
    /// That, and how far any motor ends from this angle.
    Turn(f64),
    /// The most that any body has sunk, and the greatest speed at the end.
    Stand,
    /// The mean speed at the end, and how many cars are upright.
    Drive,
}

/// A part on four driven wheels, of which the front two are steered by an angle.
pub struct Car {
    pub part: usize,
    pub steering: f64,
}

impl Car {
    /// Of the front left wheel when it hangs free. The others mirror it.
    pub const WHEEL: Point = Vec3::new(0.8, -0.3, 1.3);
    pub const RADIUS: f64 = 0.35;
    /// Its engine's, in m/s², up to its top speed in m/s.
    pub const PULL: f64 = 3.0;
    pub const TOP_SPEED: f64 = 5.0;
}

pub struct Scene {
    pub forms: Vec<Form>,
    pub parts: Vec<Part>,
    pub links: Vec<Link>,
    pub cars: Vec<Car>,
    pub quality: Quality,
    pub sleep: bool,
    /// Whether Rapier gets multibodies, in place of impulse joints.
    pub is_multibody: bool,
    /// Steps before timing starts, and steps timed.
    pub steps: [usize; 2],
}

const CUBE: Form = Form::Cuboid([0.5; 3]);
const Y_ONTO_X: Quat<f64> = Quat::new(0.0, 0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2);

/// Uniform in [-1, 1).
fn noise(mut seed: u32) -> impl FnMut() -> f64 {
    move || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f64::from(seed >> 8) / f64::from(1 << 23) - 1.0
    }
}

fn at(x: f64, y: f64, z: f64) -> Pose<f64> {
    Pose::from_position(Vec3::new(x, y, z))
}

impl Scene {
    fn new(quality: Quality, steps: usize) -> Self {
        Self {
            forms: vec![],
            parts: vec![],
            links: vec![],
            cars: vec![],
            quality,
            sleep: false,
            is_multibody: false,
            steps: [0, steps],
        }
    }

    fn on_ground(quality: Quality, steps: usize, half_width: f64) -> Self {
        let mut scene = Self::new(quality, steps);
        scene.fix(Form::Cuboid([half_width, 1.0, half_width]), at(0.0, -1.0, 0.0));
        scene
    }

    fn form(&mut self, form: Form) -> usize {
        self.forms.push(form);
        self.forms.len() - 1
    }

    fn add(&mut self, form: usize, pose: Pose<f64>) -> usize {
        self.parts.push(Part { form, pose, is_static: false });
        self.parts.len() - 1
    }

    fn fix(&mut self, form: Form, pose: Pose<f64>) {
        let form = self.form(form);
        self.parts.push(Part { form, pose, is_static: true });
    }

    fn add_pyramid(&mut self, cube: usize, base: u32, [x, z]: [f64; 2]) {
        for (row, index) in (0..base).flat_map(|row| (0..base - row).map(move |index| (row, index)))
        {
            let across = f64::from(index) - f64::from(base - row - 1) / 2.0;
            self.add(cube, at(x + across, 0.5 + f64::from(row), z));
        }
    }
}

pub fn pyramid(base: u32) -> Scene {
    let mut scene = Scene::on_ground(Quality::Sag, 300, 100.0);
    let cube = scene.form(CUBE);
    scene.add_pyramid(cube, base, [0.0; 2]);
    scene
}

/// Ten layers of `side` by `side` bodies, of the forms in turn, dropped into a pit.
fn pit(forms: Vec<Form>, side: u32) -> Scene {
    let mut scene = Scene::on_ground(Quality::Calm, 600, 100.0);
    let extra = (f64::from(side) - 10.0) * 0.65;
    let (wall, length) = (7.5 + extra, 8.0 + extra);
    for x in [-wall, wall] {
        scene.fix(Form::Cuboid([0.5, 10.0, length]), at(x, 10.0, 0.0));
    }
    for z in [-wall, wall] {
        scene.fix(Form::Cuboid([length, 10.0, 0.5]), at(0.0, 10.0, z));
    }
    let forms: Vec<_> = forms.into_iter().map(|form| scene.form(form)).collect();
    let mut jitter = noise(1);
    let mut across = |cell: u32| f64::from(cell % side) * 1.3 - (5.85 + extra) + 0.1 * jitter();
    for (index, &form) in (0..10 * side * side).zip(forms.iter().cycle()) {
        let height = 1.0 + f64::from(index / (side * side)) * 1.3;
        scene.add(form, at(across(index), height, across(index / side)));
    }
    scene
}

/// A thousand bodies.
pub fn pile() -> Scene {
    wide_pile(10)
}

pub fn wide_pile(side: u32) -> Scene {
    pit(vec![Form::Sphere(0.5), CUBE, Form::Capsule { half_height: 0.3, radius: 0.3 }], side)
}

/// Two hundred bodies, timed for the two seconds in which they land on each other and tumble.
pub fn small_pile() -> Scene {
    let mut scene = Scene { steps: [30, 120], ..wide_pile(5) };
    scene.parts.truncate(scene.parts.iter().filter(|part| part.is_static).count() + 200);
    scene
}

/// Rocks of 16 vertices.
pub fn hull_pile() -> Scene {
    let mut random = noise(7);
    let mut vertex = |_| Vec3::new(random(), random(), random()).normalize_or(Vec3::X) * 0.55;
    pit((0..10).map(|_| Form::Hull((0..16).map(&mut vertex).collect())).collect(), 10)
}

/// Fifty chains of twenty links of 1 m, released from the horizontal.
pub fn chains() -> Scene {
    let mut scene = Scene::new(Quality::Gap, 300);
    let link = scene.form(Form::Capsule { half_height: 0.4, radius: 0.1 });
    for z in (0..50).map(f64::from) {
        scene.fix(Form::Sphere(0.1), at(-0.5, 25.0, z));
        for x in (0..20).map(f64::from) {
            let part = scene.add(link, Pose::new(Vec3::new(x + 0.5, 25.0, z), Y_ONTO_X));
            scene.links.push(Link {
                parts: [part - 1, part],
                frame: at(x, 25.0, z),
                bend: Bend::Ball,
            });
        }
    }
    scene
}

/// A square mesh about the origin, with so many vertices along each side.
fn terrain(side: u32, spacing: f64, height: impl Fn(f64, f64) -> f64) -> Form {
    let vertex = |index: u32| {
        let [x, z] = [index % side, index / side]
            .map(|cell| (f64::from(cell) - f64::from(side - 1) / 2.0) * spacing);
        Vec3::new(x, height(x, z), z)
    };
    let corners = (0..side * (side - 1)).filter(|corner| corner % side != side - 1);
    let triangles =
        corners.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]);
    Form::Mesh((0..side * side).map(vertex).collect(), triangles.collect())
}

/// Two hundred cars that each drive round a circle, on a rolling mesh of 80,000 triangles or on a box.
pub fn cars(is_rolling: bool) -> Scene {
    let height = |x: f64, z: f64| f64::from(is_rolling) * 0.5 * (0.2 * x).sin() * (0.15 * z).cos();
    let mut scene = Scene::new(Quality::Drive, 600);
    match is_rolling {
        true => scene.fix(terrain(201, 2.0, height), Pose::IDENTITY),
        false => scene.fix(Form::Cuboid([200.0, 1.0, 200.0]), at(0.0, -1.0, 0.0)),
    }
    let (chassis, mut random) = (scene.form(Form::Cuboid([0.7, 0.15, 1.8])), noise(5));
    for index in 0..200 {
        let [x, z] = [index % 15, index / 15].map(|cell| f64::from(cell) * 24.0 - 180.0);
        let part = scene.add(chassis, at(x, height(x, z) + 0.8, z));
        scene.cars.push(Car { part, steering: 0.35 + 0.05 * random() });
    }
    scene
}

/// A hundred ragdolls of eleven capsules, dropped on a rolling mesh of 8,192 triangles.
pub fn ragdolls() -> Scene {
    let mut scene = Scene::new(Quality::Gap, 300);
    scene.fix(terrain(65, 0.5, |x, z| 0.4 * (0.9 * x).sin() * (0.7 * z).cos()), Pose::IDENTITY);

    let [trunk, head, arm, leg] = [(0.05, 0.14), (0.02, 0.1), (0.1, 0.05), (0.14, 0.07)]
        .map(|(half_height, radius)| scene.form(Form::Capsule { half_height, radius }));
    let mut random = noise(3);
    for index in 0..100 {
        let [x, z] = [index % 10, index / 10].map(|cell| f64::from(cell) * 2.5 - 11.25);
        let lean = Quat::from_scaled_axis(Vec3::new(random(), 3.0 * random(), random()));
        let origin = Pose::new(Vec3::new(x, 2.0, z), lean);
        let ball = |twist, swing| Bend::LimitedBall { twist, swing };
        let pelvis = scene.add(trunk, origin);
        // Each limb hangs from its parent by a joint at `anchor`, and reaches `length` along `toward`.
        let mut limb = |parent, form, anchor: [f64; 2], (toward, length): (Point, f64), bend| {
            let anchor = Vec3::new(anchor[0], anchor[1], 0.0);
            let pose = Pose::new(
                anchor + toward * (length / 2.0),
                Quat::from_rotation_arc(Vec3::Y, toward),
            );
            let axis = if matches!(bend, Bend::Hinge(_)) { toward.cross(Vec3::Z) } else { toward };
            let frame = origin * Pose::new(anchor, Quat::from_rotation_arc(Vec3::X, axis));
            let part = scene.add(form, origin * pose);
            scene.links.push(Link { parts: [parent, part], frame, bend });
            part
        };
        let chest = limb(pelvis, trunk, [0.0, 0.19], (Vec3::Y, 0.38), ball(0.4, 0.5));
        limb(chest, head, [0.0, 0.57], (Vec3::Y, 0.24), ball(0.8, 0.6));
        for side in [-1.0, 1.0] {
            let outward = (Vec3::X * side, 0.3);
            let upper = limb(chest, arm, [0.15 * side, 0.48], outward, ball(0.8, 1.3));
            limb(upper, arm, [0.45 * side, 0.48], outward, Bend::Hinge([0.0, 2.3]));
            let thigh =
                limb(pelvis, leg, [0.09 * side, -0.17], (Vec3::NEG_Y, 0.42), ball(0.4, 1.0));
            limb(thigh, leg, [0.09 * side, -0.59], (Vec3::NEG_Y, 0.42), Bend::Hinge([0.0, 2.3]));
        }
    }
    scene
}

/// Two hundred upright arms of five links of 1 m, whose hinges are all driven, about alternate axes.
pub fn motors() -> Scene {
    const SPEED: f64 = 0.2;
    let mut scene = Scene::new(Quality::Turn(SPEED * 2.0), 120);
    let link = scene.form(Form::Capsule { half_height: 0.3, radius: 0.15 });
    for arm in 0..200 {
        let [x, z] = [arm % 20, arm / 20].map(|cell| f64::from(cell) * 12.0);
        scene.fix(Form::Sphere(0.1), at(x, -0.5, z));
        for (y, axis) in (0..5).map(f64::from).zip([Vec3::X, Vec3::Z].into_iter().cycle()) {
            let part = scene.add(link, at(x, y + 0.5, z));
            scene.links.push(Link {
                parts: [part - 1, part],
                frame: Pose::new(Vec3::new(x, y, z), Quat::from_rotation_arc(Vec3::X, axis)),
                bend: Bend::Motor { velocity: SPEED, max_force: 50_000.0 },
            });
        }
    }
    scene
}

/// A hundred quadrupeds of 8 kg that stand with bent knees, each held up by twelve PD controllers.
pub fn quadrupeds() -> Scene {
    const SERVO: Bend = Bend::Servo { limit: 1.0, stiffness: 80.0, damping: 2.0, max_force: 12.0 };
    // A thigh and a shin are each this long, and lean this far from the vertical.
    let (length, lean) = (0.16, 0.6_f64);
    let (back, down, radius) = (length * lean.sin(), length * lean.cos(), 0.02);

    let mut scene = Scene { is_multibody: true, ..Scene::on_ground(Quality::Stand, 300, 100.0) };
    let trunk = scene.form(Form::Cuboid([0.2, 0.04, 0.08]));
    let hip = scene.form(Form::Sphere(0.04));
    let [thigh, shin] = [(0.05, 0.025), (length / 2.0, radius)]
        .map(|(half_height, radius)| scene.form(Form::Capsule { half_height, radius }));
    for index in 0..100 {
        let [x, z] = [index % 10, index / 10].map(|cell| f64::from(cell) - 4.5);
        let centre = Vec3::new(x, 2.0 * down + radius, z);
        let body = scene.add(trunk, Pose::from_position(centre));
        for [along, across] in [[0.17, 0.14], [0.17, -0.14], [-0.17, 0.14], [-0.17, -0.14]] {
            let top = centre + Vec3::new(along, 0.0, across);
            let (knee, foot) = (top - Vec3::new(back, down, 0.0), top - Vec3::Y * (2.0 * down));
            let mut parent = body;
            for (form, [from, to], axis) in [
                (hip, [top, top], Vec3::X),
                (thigh, [top, knee], Vec3::Z),
                (shin, [knee, foot], Vec3::Z),
            ] {
                let upright = Quat::from_rotation_arc(Vec3::Y, (from - to).normalize_or(Vec3::Y));
                let part = scene.add(form, Pose::new(from.lerp(to, 0.5), upright));
                let frame = Pose::new(from, Quat::from_rotation_arc(Vec3::X, axis));
                scene.links.push(Link { parts: [parent, part], frame, bend: SERVO });
                parent = part;
            }
        }
    }
    scene
}

/// Pyramids of ten cubes on a grid, `count` bodies in all.
pub fn field(count: u32, steps: usize) -> Scene {
    let side = (count / 10).isqrt() + 1;
    let mut scene = Scene::on_ground(Quality::Sag, steps, f64::from(side) * 3.0 + 100.0);
    let cube = scene.form(CUBE);
    for index in 0..count / 10 {
        let place =
            [index % side, index / side].map(|cell| (f64::from(cell) - f64::from(side / 2)) * 6.0);
        scene.add_pyramid(cube, 4, place);
    }
    scene
}

/// Ten thousand cubes that have had two seconds to fall asleep, and a hundred balls that fall
/// for the whole run.
pub fn sleepers() -> Scene {
    let mut scene = Scene { sleep: true, steps: [120, 300], ..field(10_000, 0) };
    let (ball, top) = (scene.form(Form::Sphere(0.5)), scene.parts.pop());
    for index in 0..100 {
        scene.add(
            ball,
            at(
                f64::from(index % 10) * 6.0,
                150.0 + f64::from(index),
                f64::from(index / 10) * 6.0 + 3.0,
            ),
        );
    }
    scene.parts.extend(top);
    scene
}
