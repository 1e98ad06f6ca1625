//! Stiffness against closed forms, at any rate and on any mesh.

use std::f64::consts::PI;

use instep::Body;
use instep::soft::Elements;

use super::*;

laws! {
    a_rope_stretches_under_a_weight_by_hookes_law,
    a_stiff_rope_and_stiff_cloth_bend_as_cantilevers,
    cloth_stretches_and_shears_by_its_moduli_on_any_triangles,
    a_bar_stretches_and_narrows_by_its_moduli,
    a_pressurised_sphere_swells_by_laplaces_law,
    a_sheet_falls_at_its_terminal_speed_and_drifts_with_the_wind,
    a_squashed_solid_keeps_its_volume,
    a_solid_recovers_from_being_flat_or_inside_out,
    internal_damping_gives_the_ratio_that_it_says,
    past_its_ceiling_a_body_is_softer_and_stable_and_says_so,
}

/// Each scene has its lowest mode at about this frequency, in rad/s, and is damped so as to settle in a second.
const OMEGA: f64 = 12.0;

fn settling<R: Real>(mass: f64) -> SoftBody<R> {
    weighing(mass).with_damping(real(1.5 * OMEGA)).with_max_substeps(1024)
}

fn a_rope_stretches_under_a_weight_by_hookes_law<R: Scalar>(dice: &mut Dice) {
    let (length, mass, segments) =
        (dice.size(0.5, 5.0), dice.size(0.01, 100.0), dice.count(2, 20) as u32);
    let load = mass * dice.size(1.0, 100.0);
    let stiffness = load * length * OMEGA * OMEGA;
    let mut stage = Stage::<R>::new(G).at_rate(dice.rate());
    let shape = SoftShape::rope(Vec3::ZERO, vector(0.0, -length, 0.0), segments).unwrap();
    let rope = stage.add_soft(&shape, settling(mass).with_stretch_stiffness(real(stiffness)));
    let weight =
        Body::dynamic(ball(0.01).with_mass(real(load))).at(vector(0.0, -length - 0.01, 0.0));
    let weight = stage.add(weight.with_damping(real(1.5 * OMEGA), R::ONE));
    stage.0.pin(rope, 0, None).unwrap();
    stage.0.pin(rope, segments, Some(weight)).unwrap();
    let sunk = -stage.after(weight, 1.5).position.y - length - 0.01;
    assert_within(sunk, (load + mass / 2.0) * G * length / stiffness, 0.02);
}

/// `δ = w L⁴ / (8 E I)`. Two rows of pins clamp it halfway between them.
fn a_stiff_rope_and_stiff_cloth_bend_as_cantilevers<R: Scalar>(dice: &mut Dice) {
    let (length, mass, cells) =
        (dice.size(0.8, 3.0), dice.size(0.01, 100.0), dice.count(6, 10) as u32);
    let (span, is_rope) = (length * (1.0 - 0.5 / f64::from(cells)), dice.choose([false, true]));
    let width = if is_rope { 1.0 } else { length * dice.size(0.15, 0.6) };
    let density = mass / length / width;
    let rigidity = density * span.powi(4) * (OMEGA / 3.516).powi(2);
    let shape = match is_rope {
        true => SoftShape::rope(Vec3::ZERO, vector(length, 0.0, 0.0), cells),
        false => SoftShape::sheet(
            Vec3::ZERO,
            [vector(length, 0.0, 0.0), vector(0.0, 0.0, width)],
            [cells, 2],
        ),
    };
    let mut stage = Stage::<R>::new(G).at_rate(dice.rate());
    let body = settling(mass)
        .with_bending_stiffness(real(rigidity))
        .with_stretch_stiffness(real(density * 1e4));
    let beam = stage.add_soft(&shape.unwrap(), body);
    stage.pin_where(beam, |point| point.x < 1.5 * length / f64::from(cells));
    let sag = -stage.shift_where(beam, 1.2, |point| point.x > 0.999 * length).y;
    assert_within(sag, density * G * span.powi(4) / (8.0 * rigidity), 0.05);
}

/// An upright sheet that hangs down from the X axis, with its inner particles out of line.
fn uneven_sheet<R: Real>(
    dice: &mut Dice,
    [width, height]: [f64; 2],
    cells: [u32; 2],
) -> SoftShape<R> {
    let even = SoftShape::<f64>::sheet(Vec3::ZERO, [Vec3::X * width, Vec3::NEG_Y * height], cells)
        .unwrap();
    let mut nudge =
        |place: f64, side: f64, cells: u32| match (1e-6..side - 1e-6).contains(&place.abs()) {
            true => place + dice.range(-0.2, 0.2) * side / f64::from(cells),
            false => place,
        };
    let points = even
        .shape()
        .points()
        .iter()
        .map(|at| vector(nudge(at.x, width, cells[0]), nudge(at.y, height, cells[1]), 0.0));
    SoftShape::new(&points.collect::<Vec<_>>(), even.shape().elements()).unwrap()
}

fn cloth_stretches_and_shears_by_its_moduli_on_any_triangles<R: Scalar>(dice: &mut Dice) {
    let (size, density) = (dice.size(0.5, 2.0), dice.size(0.05, 5.0));
    let (stretch, mut stage) =
        (density * (4.0 * size * OMEGA).powi(2), Stage::<R>::new(G).at_rate(dice.rate()));
    let shear = stretch * dice.size(0.1, 0.5);
    let cloth = |area: f64| {
        settling(density * area)
            .with_stretch_stiffness(real(stretch))
            .with_shear_stiffness(real::<R>(shear))
    };
    if dice.choose([false, true]) {
        // A strip that hangs by its end: δ = σ g L² / (2 E).
        let cells = [dice.count(1, 3) as u32, dice.count(6, 12) as u32];
        let strip = stage.add_soft(
            &uneven_sheet(dice, [size / 2.0, 4.0 * size], cells),
            cloth(2.0 * size * size),
        );
        stage.pin_where(strip, |point| point.y > -1e-4);
        let sag = -stage.shift_where(strip, 1.2, |point| point.y < -3.999 * size).y;
        assert_within(sag, density * G * 16.0 * size * size / (2.0 * stretch), 0.05);
    } else {
        // A tall panel between two posts: δ = σ g x (L - x) / (2 G).
        let panel = stage
            .add_soft(&uneven_sheet(dice, [size, 6.0 * size], [8, 24]), cloth(6.0 * size * size));
        stage.pin_where(panel, |point| !(1e-4..size - 1e-4).contains(&point.x));
        let is_central = |point: Vec3<f64>| {
            (point.x / size - 0.5).abs() < 0.25 && (point.y / size + 3.0).abs() < 1.0
        };
        let places: Vec<_> =
            stage.points(panel).into_iter().filter(|&point| is_central(point)).collect();
        let mean = places.iter().map(|point| point.x * (size - point.x)).sum::<f64>()
            / places.len() as f64;
        let sag = -stage.shift_where(panel, 1.2, is_central).y;
        assert_within(sag, density * G * mean / (2.0 * shear), 0.05);
    }
}

fn a_bar_stretches_and_narrows_by_its_moduli<R: Scalar>(dice: &mut Dice) {
    let (length, density, ratio) =
        (dice.size(0.5, 4.0), dice.size(10.0, 8000.0), dice.range(0.0, 0.4));
    let (modulus, half) = (density * (3.0 * length * OMEGA).powi(2), length / 20.0);
    let cells = dice.choose([[1, 6, 1], [1, 10, 2], [2, 8, 2]]);
    let body = settling(density * 4.0 * half * half * length).with_youngs_modulus(real(modulus));
    let mut stage = Stage::<R>::new(G).at_rate(dice.rate());
    let bar = stage.add_soft(
        &SoftShape::block(vector(half, length / 2.0, half), cells).unwrap(),
        body.with_poisson_ratio(real(ratio)),
    );
    stage.pin_where(bar, |point| point.y > 0.499 * length);
    let rest = stage.points(bar);
    let sag = -stage.shift_where(bar, 1.2, |point| point.y < -0.499 * length).y;
    let mean_strain = density * G * length / (2.0 * modulus);
    assert_within(sag, mean_strain * length, 0.1);

    let middle = rest
        .iter()
        .zip(stage.points(bar))
        .filter(|(at, _)| at.y.abs() < 0.01 * length && at.x != 0.0);
    let strains: Vec<_> = middle.map(|(rest, now)| 1.0 - now.x / rest.x).collect();
    let measured = strains.iter().sum::<f64>() / strains.len() as f64 / mean_strain;
    assert!(
        (measured - ratio).abs() < 0.05,
        "Poisson's ratio is {measured}, and should be {ratio}"
    );
}

/// `δ = w L⁴ / (8 E I)`, and Timoshenko's `w L² / (2 κ G A)` for shear.
fn solid_cantilever_bends_as_a_beam<R: Scalar>() {
    let (length, depth, density, modulus) = (1.0, 0.2, 1000.0, 4e6);
    let body = settling(density * length * depth * depth / 2.0).with_youngs_modulus(real(modulus));
    let mut stage = Stage::<R>::new(G);
    let beam = stage.add_soft(&SoftShape::block(vector(0.5, 0.1, 0.05), [20, 4, 2]).unwrap(), body);
    stage.pin_where(beam, |point| point.x < -0.499);
    let sag = -stage.shift_where(beam, 1.0, |point| point.x > 0.499).y;
    let bending = 1.5 * density * G * length.powi(4) / (modulus * depth * depth);
    assert_within(sag, bending + density * G * length * length * 1.3 / (0.85 * modulus), 0.15);
}

#[test]
fn a_solid_cantilever_bends_as_a_beam() {
    solid_cantilever_bends_as_a_beam::<instep::math::Fixed>();
    solid_cantilever_bends_as_a_beam::<f32>();
    solid_cantilever_bends_as_a_beam::<f64>();
}

/// `p r / 2` is the tension. At the stretch `λ` that is `E (λ - 1) / λ`, and `p` is `p₀ / λ³`.
fn a_pressurised_sphere_swells_by_laplaces_law<R: Scalar>(dice: &mut Dice) {
    let (radius, density, strain) =
        (dice.size(0.1, 3.0), dice.size(0.05, 5.0), dice.size(0.002, 1.0));
    let modulus = density * (radius * OMEGA).powi(2);
    let pressure = 2.0 * modulus * strain * (1.0 + strain) / radius;
    let body = settling(4.0 * PI * radius * radius * density).with_stretch_stiffness(real(modulus));
    let mut stage = Stage::<R>::new(0.0).at_rate(dice.rate());
    let balloon = stage
        .add_soft(&SoftShape::ball(real(radius), 2).unwrap(), body.with_pressure(real(pressure)));
    let before = stage.volume(balloon);
    let centre = stage.after(balloon, 1.5).position;
    assert_within((stage.volume(balloon) / before).cbrt() - 1.0, strain, 0.05);
    assert!(centre.length() < 1e-3 * radius, "it has pushed itself to {centre:?}");
}

/// `σ g = ρ C v² / 2`, with the drag coefficient of a plate.
fn a_sheet_falls_at_its_terminal_speed_and_drifts_with_the_wind<R: Scalar>(dice: &mut Dice) {
    let (side, density, updraught) =
        (dice.size(0.2, 3.0), dice.size(0.01, 0.3), dice.range(-10.0, 10.0));
    let body = weighing(density * side * side)
        .with_stretch_stiffness(real(density * 100.0))
        .with_wind(vector(0.0, updraught, 0.0));
    let mut stage = Stage::<R>::new(G).at_rate(dice.rate());
    let sheet = stage.add_soft(&square(side, 2), body);
    assert_within(
        updraught - stage.after(sheet, 1.0).velocity.y,
        (2.0 * density * G / (1.2 * 1.2)).sqrt(),
        0.02,
    );
}

/// Between plates without friction. The pressure is a third of the stress, which is about `E` here, so with
/// `K = E / (3 (1 - 2ν))` it should lose 2% of its volume.
fn a_squashed_solid_keeps_its_volume<R: Scalar>(dice: &mut Dice) {
    let (half, cells) = (dice.size(0.1, 1.0), dice.count(2, 3) as u32);
    let body = settling(8000.0 * half.powi(3))
        .with_youngs_modulus(real(4e5 * half * half))
        .with_poisson_ratio(real(0.49));
    let mut stage = Stage::<R>::new(0.0);
    let jelly = stage.add_soft(&cube(half, cells), body.with_friction(R::ZERO));
    for side in [-1.0, 1.0] {
        let plate = Body::kinematic(block(4.0 * half, half, 4.0 * half)).at(vector(
            0.0,
            side * (2.0 * half + 0.005),
            0.0,
        ));
        stage.add(plate.with_velocity(vector(0.0, -side * 0.4 * half, 0.0)));
    }
    stage.watch(1.0, |_| ());
    assert_within(-stage.lowest(jelly), 0.6 * half, 0.01);
    assert_within(stage.volume(jelly), 8.0 * half.powi(3), 0.03);
}

fn a_solid_recovers_from_being_flat_or_inside_out<R: Scalar>(dice: &mut Dice) {
    let (half, ratio) = (dice.size(0.05, 2.0), dice.range(0.0, 0.48));
    let body = weighing(8000.0 * half.powi(3))
        .with_youngs_modulus(real(4e6 * half * half))
        .with_damping(real(6.0));
    let mut stage = Stage::<R>::new(0.0);
    let shape = cube(half, dice.count(1, 3) as u32);
    let jelly =
        stage.add_soft(&shape, body.with_poisson_ratio(real(ratio)).with_max_substeps(1024));
    let (rest, height) = (stage.points(jelly), dice.choose([0.0, -1.0]) * dice.size(0.1, 2.0));
    for (point, particle) in rest.iter().zip(0..) {
        let position = point.with(1, height * point.y) + dice.direction() * (0.01 * half * height);
        stage.0.set_particle(jelly, particle, position.map(real), Vec3::ZERO).unwrap();
    }
    stage.watch(3.0, |_| ());
    let (points, Elements::Tetrahedra(cells)) = (stage.points(jelly), shape.shape().elements())
    else {
        unreachable!()
    };
    for corners in cells {
        let [now, then] = [&points, &rest].map(|points| {
            let [a, b, c, d] = corners.map(|corner| points[corner as usize]);
            (b - a).dot((c - a).cross(d - a))
        });
        assert!((now / then - 1.0).abs() < 0.02, "{}", now / then);
    }
}

/// One edge, whose lower half hangs on it: `ω² = 2 E A / (m L)`, and `ζ = ω τ / 2`.
fn internal_damping_gives_the_ratio_that_it_says<R: Scalar>(dice: &mut Dice) {
    let (mass, ratio) = (dice.size(0.01, 100.0), dice.range(0.03, 0.2));
    let body = weighing(mass)
        .with_stretch_stiffness(real(mass * OMEGA * OMEGA / 2.0))
        .with_internal_damping(real(2.0 * ratio / OMEGA));
    let mut stage = Stage::<R>::new(G).at_rate(dice.choose([60, 120]));
    let rope = stage.add_soft(&SoftShape::rope(Vec3::ZERO, Vec3::NEG_Y, 1).unwrap(), body);
    stage.0.pin(rope, 0, None).unwrap();
    let overshoot =
        greatest(stage.watch(0.5, |stage| -stage.lowest(rope) - 1.0)) * OMEGA * OMEGA / G - 1.0;
    assert_within(overshoot, (-PI * ratio / (1.0 - ratio * ratio).sqrt()).exp(), 0.03);
}

fn past_its_ceiling_a_body_is_softer_and_stable_and_says_so<R: Scalar>(dice: &mut Dice) {
    let (shape, body) = dice.soft::<R>(0.5, 1.0);
    let most = real(1e9);
    let rigid = body
        .with_stretch_stiffness(most)
        .with_youngs_modulus(most)
        .with_internal_damping(real(dice.choose([0.0, 1.0])));
    let rigid = rigid.with_bending_stiffness(real(dice.choose([0.0, 1e9]))).with_damping(real(8.0));
    let sags = [8, 16].map(|ceiling| {
        let mut stage = Stage::<R>::new(G);
        let id = stage.add_soft(
            &shape,
            rigid
                .with_max_substeps(ceiling)
                .rotated(instep::math::Quat::from_rotation_z(R::FRAC_PI_2)),
        );
        let (top, bottom) =
            (greatest(stage.points(id).iter().map(|point| point.y)), stage.lowest(id));
        stage.pin_where(id, |point| point.y > top - 0.2);
        let start = stage.energy_with_soft();
        assert!(greatest(stage.watch(2.0, Stage::energy_with_soft)) <= start + 1e-4);
        assert_eq!((stage.soft(id).is_softened(), stage.soft(id).substeps()), (true, ceiling));
        assert!(greatest(stage.soft(id).velocities().map(|each| each.length().to_f64())) < 0.01);
        bottom - stage.lowest(id)
    });
    assert!(0.0 < sags[1] && sags[1] < sags[0], "{sags:?}");
}
