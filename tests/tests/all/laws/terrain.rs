//! Ground whose parts have materials of their own, and height fields that are edited.

use instep::math::{Ray, Real, Vec2, Vec3};
use instep::shapes::{Geometry, Shape};
use instep::{
    Body, BodyId, BodyKind, Character, Collider, ColliderId, Combine, Error, Filter, GeometrySet,
    Material, Quantity, Scalar, Snapshot,
};

use super::dice::Dice;
use super::stage::*;

laws! {
    a_crate_loses_to_each_stretch_the_work_of_its_friction,
    a_ball_bounces_as_the_triangle_under_it_says,
    a_belt_of_cells_carries_what_stands_on_it,
    an_edited_field_is_the_field_with_those_heights,
    a_world_from_bytes_steps_as_its_source_after_any_impact,
    an_edit_disturbs_only_what_is_near,
    a_refused_edit_of_terrain_names_its_cause,
}

const GROUND: ColliderId = BodyId::from_bits(0).collider(0);

/// Heights along each side of a field, which leaves its last tiles part empty.
const SIDE: usize = 23;
const CELLS: usize = SIDE - 1;

fn field<R: Real>(heights: &[f64], spacing: f64) -> Collider<R> {
    let heights = heights.iter().map(|&height| real(height)).collect();
    Geometry::height_field(heights, SIDE, Vec2::splat(real(spacing))).unwrap().into()
}

/// A level height field, or a mesh of the same triangles.
fn level<R: Real>(dice: &mut Dice, spacing: f64) -> Collider<R> {
    let field = field(&[0.0; SIDE * SIDE], spacing);
    let Shape::HeightField(grid) = field.geometry.shape() else { unreachable!() };
    let count = 2 * (CELLS * CELLS) as u32;
    let points = (0..count).flat_map(|part| grid.triangle(part).unwrap().points).collect();
    let triangles =
        Vec::from_iter((0..count).map(|part| [0, 1, 2].map(|corner| 3 * part + corner)));
    if dice.choose([false, true]) {
        field
    } else {
        Geometry::mesh(points, &triangles).unwrap().into()
    }
}

/// Gives the half of the ground toward +X material 1.
fn paint_far_half<R: Scalar>(stage: &mut Stage<R>, material: Material<R>) {
    let numbers = (0..2 * CELLS * CELLS).map(|part| u8::from(part / 2 % CELLS >= CELLS / 2));
    stage.0.set_materials(GROUND, &[material]).unwrap();
    stage.0.set_part_materials(GROUND, 0, &Vec::from_iter(numbers)).unwrap();
}

fn down_at<R: Scalar>(stage: &Stage<R>, x: f64, z: f64) -> instep::Hit<R> {
    let (ray, filter) =
        (Ray::new(vector(x, 9.0, z), Vec3::NEG_Y), Filter::SOLIDS.without_kind(BodyKind::Dynamic));
    stage.0.cast_ray(&ray, real(99.0), filter).unwrap().unwrap()
}

/// The same world, by way of bytes.
pub(super) fn decoded<R: Scalar>(stage: &Stage<R>) -> Stage<R> {
    let snapshot = Snapshot::decode(&stage.0.to_bytes(), &GeometrySet::of(&stage.0)).unwrap();
    assert_eq!(snapshot.world().hash(), stage.0.hash());
    Stage(snapshot.into_world())
}

fn a_world_from_bytes_steps_as_its_source_after_any_impact<R: Scalar>(dice: &mut Dice) {
    let heights = (0..81).map(|_| real(dice.range(0.0, 0.6))).collect();
    let mut stage =
        Stage::<R>::on(Geometry::height_field(heights, 9, Vec2::splat(R::TWO)).unwrap().into());
    for place in 0..9 {
        let [x, z] = [place % 3, place / 3].map(|row| f64::from(row - 1) * 4.0);
        let falling = Body::dynamic(block(0.5, 0.3, 0.4)).rotated(dice.rotation());
        stage.add(falling.at(vector(x, dice.range(1.5, 5.0), z)));
    }
    for step in 0..90 {
        let mut twin = decoded(&stage);
        stage.0.step().and(twin.0.step()).unwrap();
        assert_eq!(stage.0.hash(), twin.0.hash(), "step {step}");
    }
}

/// `v² / 2 = g (μ₁ d₁ + μ₂ d₂)`, but for the length of the crate and of a step at the border.
fn a_crate_loses_to_each_stretch_the_work_of_its_friction<R: Scalar>(dice: &mut Dice) {
    let ([near, far], [before, beyond]) =
        ([(); 2].map(|()| dice.range(0.1, 0.9)), [(); 2].map(|()| dice.range(1.0, 3.0)));
    let grip = |friction| {
        Material::default().with_friction(real(friction)).with_friction_rule(Combine::Min)
    };
    let spacing = dice.size(0.4, 4.0);
    let mut stage = Stage::<R>::on(level(dice, spacing).with_material(grip(near)));
    paint_far_half(&mut stage, grip(far));
    let (speed, half) = ((2.0 * G * (near * before + far * beyond)).sqrt(), 0.1);
    let slab = Body::dynamic(block(half, 0.02, half).with_friction(R::ONE));
    let slab = slab
        .at(vector(-before, 0.02, dice.range(-1.0, 1.0)))
        .with_velocity(vector(speed, 0.0, 0.0));
    let slab = stage.add(slab);
    let end = decoded(&stage).after(slab, speed / (G * near.min(far))).position;
    let slack = ((half + speed / RATE) * (near - far).abs() + near * speed / RATE) / far;
    assert!((end.x - beyond).abs() <= slack, "{end:?}, not {beyond} ± {slack}");
    for (x, friction, number) in [(-0.01, near, 0), (0.01, far, 1)] {
        let hit = down_at(&stage, x, end.z);
        assert_eq!(stage.0.material_at(hit.collider, hit.part), Ok(&grip(friction)));
        assert_eq!(stage.0.material_number_at(hit.collider, hit.part), Ok(number));
    }
}

/// A ball's width from the border on either side, as on ground that is all of that material.
fn a_ball_bounces_as_the_triangle_under_it_says<R: Scalar>(dice: &mut Dice) {
    let (radius, drop, restitution) =
        (dice.size(0.02, 0.3), dice.range(1.0, 4.0), dice.range(0.5, 0.9));
    let (ground, rubber) =
        (level(dice, 1.0), Material::default().with_restitution(real(restitution)));
    let [mut painted, all_rubber] =
        [ground.clone(), ground.with_material(rubber)].map(Stage::<R>::on);
    paint_far_half(&mut painted, rubber);
    let (fall, z) = ((2.0 * drop / G).sqrt(), dice.range(-3.0, 3.0));
    let [[dead, lively], [_, expected]] = [painted, all_rubber].map(|mut stage| {
        let balls = [-2.0, 2.0].map(|side| {
            stage.add(Body::dynamic(ball(radius)).at(vector(side * radius, radius + drop, z)))
        });
        stage.watch(fall + 0.05, |_| ());
        let heights =
            stage.watch(fall, |stage| balls.map(|id| stage.state(id).position.y - radius));
        [0, 1].map(|side| greatest(heights.iter().map(|both| both[side])))
    });
    assert!(dead < 0.005 && lively > 0.1, "{dead} {lively}");
    assert_within(lively, expected, 0.001);
}

/// What slept there wakes for it, and what slept elsewhere does not.
fn a_belt_of_cells_carries_what_stands_on_it<R: Scalar>(dice: &mut Dice) {
    let (mut stage, speed) = (Stage::<R>::on(level(dice, 1.0)).with_sleep(), dice.signed(0.3, 1.0));
    let [off, on] =
        [-3.0, 3.0].map(|x| stage.add(Body::dynamic(block(0.3, 0.3, 0.3)).at(vector(x, 0.3, 0.0))));
    let capsule = Body::kinematic(Shape::capsule(R::HALF, R::HALF)).at(vector(6.5, 1.01, 0.0));
    let walker = stage.0.add_character(capsule, Character::default()).unwrap();
    let belt = Material::default().with_surface_velocity(vector(0.0, 0.0, speed));
    stage.0.set_materials(GROUND, &[belt]).unwrap();
    assert!(stage.after(on, 1.0).is_asleep);
    for row in 0..CELLS {
        stage.0.set_part_materials(GROUND, (2 * row * CELLS + CELLS) as u32, &[1; CELLS]).unwrap();
    }
    assert!(stage.state(off).is_asleep);
    assert_within(stage.after(on, 1.0).velocity.z, speed, 0.01);
    assert_within(stage.state(walker).position.z, speed, 0.05);
    let ground = stage.0.character(walker).unwrap().ground.unwrap();
    assert_eq!(stage.0.material_at(ground.collider, ground.part), Ok(&belt));
    let contact = stage.0.contacts_of(on).unwrap().next().unwrap();
    assert_eq!(stage.0.material_at(contact.other(), contact.parts()[1]), Ok(&belt));
}

/// To rays and to bodies, through bytes and snapshots, and until the heights are put back.
fn an_edited_field_is_the_field_with_those_heights<R: Scalar>(dice: &mut Dice) {
    let original = Vec::from_iter((0..SIDE * SIDE).map(|_| dice.range(0.0, 0.3)));
    let (mut stage, mut heights) = (Stage::<R>::on(field(&original, 1.0)), original.clone());
    let (untouched, hash) = (stage.0.snapshot(), stage.0.hash());
    for _ in 0..6 {
        let [left, top] = [(); 2].map(|()| dice.count(0, SIDE - 1));
        let [columns, rows] = [left, top].map(|first| dice.count(1, SIDE - first));
        let (base, mut patch) = (dice.range(-2.0, 2.0), Vec::new());
        for index in (0..rows * columns).map(|at| (top + at / columns) * SIDE + left + at % columns)
        {
            heights[index] = base + dice.range(0.0, 0.3);
            patch.push(real(heights[index]));
        }
        stage.0.set_heights(GROUND, [left as u32, top as u32], columns as u32, &patch).unwrap();
    }
    let mut stages = [decoded(&stage), Stage::<R>::on(field(&heights, 1.0))];
    let copy = Geometry::copied(&stage.0.collider_shape(GROUND).unwrap()).unwrap();
    let Shape::HeightField(copy) = copy.shape() else { unreachable!() };
    assert!(copy.heights().iter().copied().eq(heights.iter().map(|&height| real(height))));
    for _ in 0..20 {
        let (x, z) = (dice.range(-10.9, 10.9), dice.range(-10.9, 10.9));
        assert_eq!(down_at(&stage, x, z), down_at(&stages[1], x, z));
    }
    let (x, z) = (dice.range(-9.0, 9.0), dice.range(-9.0, 9.0));
    let lump = Body::dynamic(dice.lump(0.3)).at(vector(x, 3.0, z)).with_velocity(vector(
        0.0,
        -dice.size(1.0, 60.0),
        0.0,
    ));
    let [edited, built] = stages.each_mut().map(|stage| {
        let id = stage.add(lump.clone());
        stage.after(id, 1.5).position
    });
    assert_eq!(edited, built);

    let edited = stage.0.snapshot();
    assert_ne!(stage.0.hash(), hash);
    stage
        .0
        .set_heights(
            GROUND,
            [0, 0],
            SIDE as u32,
            &Vec::from_iter(original.iter().map(|&height| real(height))),
        )
        .unwrap();
    assert_eq!(stage.0.to_bytes(), untouched.world().to_bytes());
    stage.0.restore(&edited).unwrap();
    assert_eq!(down_at(&stage, x, z), down_at(&stages[1], x, z));
    stage.0.update_collider(GROUND, |ground| ground.material.friction = R::ONE).unwrap();
    assert_eq!(down_at(&stage, x, z), down_at(&stages[1], x, z));
    stage.0.update_collider(GROUND, |ground| *ground = field(&[5.0; SIDE * SIDE], 1.0)).unwrap();
    assert_within(down_at(&stage, x, z).point.y.to_f64(), 5.0, 1e-5);
}

/// A crate follows the ground down, while one far off sleeps on and a ball keeps its bits.
fn an_edit_disturbs_only_what_is_near<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::on(field(&[0.0; SIDE * SIDE], 1.0)).with_sleep();
    let (column, depth) = (dice.count(2, 8), dice.size(0.005, 2.0));
    let x = column as f64 - 10.0;
    let [near, far] = [x, x + 5.0]
        .map(|x| stage.add(Body::dynamic(block(0.4, 0.4, 0.4)).at(vector(x, 0.4, 0.0))));
    let roller =
        Body::dynamic(ball(0.3)).at(vector(-5.0, 0.3, 7.0)).with_velocity(vector(2.0, 0.0, 0.0));
    let roller = stage.add(roller);
    assert!(stage.after(near, 1.0).is_asleep);
    let (mut unedited, bytes) = (decoded(&stage), stage.0.to_bytes().len());
    stage.0.set_heights(GROUND, [column as u32, 10], 3, &[real(-depth); 9]).unwrap();
    assert!(stage.0.to_bytes().len() < bytes + 4 * (16 * 10 + 16), "at most four tiles");
    assert!(stage.track(far, 2.0).iter().all(|state| state.is_asleep));
    assert!(
        (stage.state(near).position.y - (0.4 - depth)).abs() < 0.002,
        "{:?}",
        stage.state(near)
    );
    assert_eq!(stage.state(roller).position, unedited.after(roller, 2.0).position);
}

fn a_refused_edit_of_terrain_names_its_cause<R: Scalar>(dice: &mut Dice) {
    let mut stage = Stage::<R>::on(field(&[0.0; SIDE * SIDE], 1.0));
    let [post, barge] =
        [Body::stationary(ball(1.0)), Body::kinematic(field(&[0.0; SIDE * SIDE], 1.0))]
            .map(|body| stage.add(body).collider(0));
    let (world, plain, parts) = (&mut stage.0, Material::default(), (2 * CELLS * CELLS) as u32);
    world.set_materials(GROUND, &[plain; 2]).unwrap();
    world.set_part_materials(GROUND, dice.count(0, 60) as u32, &[2]).unwrap();
    world.set_heights(GROUND, [0, 0], 1, &[R::ONE]).unwrap();
    world.set_ceiling(instep::Capacity::default());
    let (before, edge) = (world.to_bytes(), CELLS as u32);
    let full = |resource, limit| Error::Full { resource, needed: limit + 1, limit };
    for (outcome, cause) in [
        (world.set_materials(GROUND, &[plain; 256]), Error::TooManyMaterials),
        (world.set_materials(GROUND, &[plain]), Error::NoMaterial(2)),
        (
            world.set_materials(GROUND, &[plain.with_friction(-R::ONE)]),
            Error::OutOfRange(Quantity::Friction),
        ),
        (world.set_materials(post, &[plain]), full(instep::Resource::Materials, 2)),
        (world.set_part_materials(GROUND, 0, &[1, 3]), Error::NoMaterial(3)),
        (world.set_part_materials(GROUND, parts - 1, &[1, 1]), Error::NoPart(parts)),
        (world.set_part_materials(GROUND, 63, &[1, 1]), full(instep::Resource::MaterialBlocks, 1)),
        (world.material_at(GROUND, parts).map(drop), Error::NoPart(parts)),
        (world.set_heights(post, [0, 0], 1, &[R::ONE]), Error::NotHeightField(post)),
        (world.set_heights(barge, [0, 0], 1, &[R::ONE]), Error::MovingHeightField),
        (world.set_kind(GROUND.body(), BodyKind::Kinematic), Error::MovingHeightField),
        (world.set_heights(GROUND, [edge, 0], 2, &[R::ONE; 2]), Error::OutsideHeightField),
        (world.set_heights(GROUND, [0, edge], 1, &[R::ONE; 2]), Error::OutsideHeightField),
        (world.set_heights(GROUND, [u32::MAX; 2], 2, &[R::ONE; 4]), Error::OutsideHeightField),
        (world.set_heights(GROUND, [0, 0], 2, &[R::ONE; 3]), Error::OutsideHeightField),
        (world.set_heights(GROUND, [0, 0], 0, &[]), Error::OutsideHeightField),
        (
            world.set_heights(GROUND, [0, 0], 1, &[real(2001.0)]),
            Error::OutOfRange(Quantity::Relief),
        ),
        (
            world.set_heights(GROUND, [3, 0], 2, &[R::ONE; 2]),
            full(instep::Resource::HeightTiles, 1),
        ),
    ] {
        assert_eq!(outcome, Err(cause));
    }
    assert_eq!(world.to_bytes(), before);
    world.remove(GROUND.body()).unwrap();
    assert_eq!(decoded(&stage).0.materials(GROUND).count(), 0);
}
