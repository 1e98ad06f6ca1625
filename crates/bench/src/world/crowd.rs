//! Two thousand characters who walk on a square of 150 m, among a thousand steps and pillars.

use instep::shapes::Shape;
use instep::{Body, Character, Heap, Scalar, World};
use instep_math::{Fixed, Rng, Vec3};
use rapier3d::control::KinematicCharacterController;
use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder, RigidBodyHandle, Vector,
};

use super::scenes::Point;
use super::{TURN, ours, rapier};
use crate::frame::{Bench, print_row, time};

const NAME: &str = "characters/crowd";
const STEPS: usize = 60;
/// The half height and the radius of each capsule.
const CAPSULE: [f64; 2] = [0.6, 0.3];

struct Square {
    /// The centre and the half extents of the floor, and of each block.
    blocks: Vec<[Point; 2]>,
    /// The place and the velocity of each.
    walkers: Vec<[Point; 2]>,
}

/// Takes a step, and says how many characters are on the ground.
type Crowd = Box<dyn FnMut() -> usize>;

pub fn run(bench: &Bench) {
    if !bench.wants(NAME) {
        return;
    }
    let mut rng = Rng::new(1);
    let mut level = |reach: f64| rng.in_cube(reach).with(1, 0.0);
    let mut blocks = vec![[Vec3::NEG_Y, Vec3::new(1000.0, 1.0, 1000.0)]];
    blocks.extend(
        [0.2, 2.0].repeat(500).iter().map(|&height| [level(75.0), Vec3::new(0.5, height, 0.5)]),
    );
    let walkers = (0..2_000).map(|_| [level(75.0) + Vec3::Y, level(4.0)]).collect();
    let square = Square { blocks, walkers };

    let crowds = [
        ("rapier f32", in_rapier(&square)),
        ("instep f32", in_instep::<f32>(&square)),
        ("instep fixed", in_instep::<Fixed>(&square)),
    ];
    let mut crowds = crowds.map(|(name, mut step)| {
        let grounded = (0..STEPS).fold(0, |_, _| step());
        (name, step, grounded, 0.0)
    });
    for _ in 0..STEPS / TURN {
        for (_, step, grounded, taken) in &mut crowds {
            *taken += time(|| (0..TURN).for_each(|_| *grounded = step())).as_secs_f64();
        }
    }
    for (name, _, grounded, taken) in &crowds {
        let note = format!("{grounded} of {} on the ground", square.walkers.len());
        print_row(NAME, name, taken / STEPS as f64, Some(taken / crowds[0].3), &note);
    }
}

fn in_instep<R: Scalar>(square: &Square) -> Crowd {
    let (mut world, [half_height, radius]) =
        (World::<R, Heap>::new(), CAPSULE.map(R::saturating_from_f64));
    for [centre, half_extents] in square.blocks.iter().map(|block| block.map(ours::vector)) {
        world
            .add(Body::stationary(Shape::cuboid(half_extents)).at(centre))
            .expect("the block is valid");
    }
    for [place, velocity] in square.walkers.iter().map(|walker| walker.map(ours::vector)) {
        let body = Body::kinematic(Shape::capsule(half_height, radius)).at(place);
        world
            .add_character(body, Character::default().walking(velocity))
            .expect("the character is valid");
    }
    Box::new(move || {
        world.step().expect("a heap world grows");
        world.characters().iter().filter(|each| each.ground.is_some()).count()
    })
}

/// Its controller has the default settings, with which it climbs no steps. Gravity is its caller's job.
fn in_rapier(square: &Square) -> Crowd {
    let (mut world, controller) = (PhysicsWorld::new(), KinematicCharacterController::default());
    for [centre, half] in square.blocks.iter().map(|block| block.map(rapier::vector)) {
        world.insert(
            RigidBodyBuilder::fixed().translation(centre),
            ColliderBuilder::cuboid(half.x, half.y, half.z),
        );
    }
    let capsule = ColliderBuilder::capsule_y(CAPSULE[0] as f32, CAPSULE[1] as f32);
    let add = |[place, velocity]: [Vector; 2]| {
        let body = RigidBodyBuilder::kinematic_position_based().translation(place);
        (world.insert(body, capsule.clone()).0, velocity)
    };
    let mut walkers: Vec<(RigidBodyHandle, Vector)> =
        square.walkers.iter().map(|walker| walker.map(rapier::vector)).map(add).collect();
    Box::new(move || {
        world.step();
        let (step, mut grounded) = (world.integration_parameters.dt, 0);
        for (handle, velocity) in &mut walkers {
            *velocity += world.gravity * step;
            let queries = world.broad_phase.as_query_pipeline(
                world.narrow_phase.query_dispatcher(),
                &world.bodies,
                &world.colliders,
                QueryFilter::default().exclude_rigid_body(*handle),
            );
            let pose = *world.bodies[*handle].position();
            let moved = controller.move_shape(
                step,
                &queries,
                &*capsule.shape,
                &pose,
                *velocity * step,
                |_| (),
            );
            world.bodies[*handle]
                .set_next_kinematic_translation(pose.translation + moved.translation);
            if moved.grounded {
                (velocity.y, grounded) = (0.0, grounded + 1);
            }
        }
        grounded
    })
}
