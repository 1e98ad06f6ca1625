//! A soft body without a world.

use instep_math::{Fixed, Pose, Real, Vec3, lit};
use instep_shapes::Shape;
use instep_soft::{Error, Properties, Simulation, SoftShape, StepError, batches_needed};
use instep_solver::Settings;

use crate::vector;

type Rope<'a, const CONTACTS: usize> =
    Simulation<'a, Fixed, 21, { batches_needed(20, 1) }, CONTACTS>;

fn lowest<const CONTACTS: usize>(rope: &Rope<'_, CONTACTS>) -> f64 {
    rope.positions().map(|point| point.y.to_f64()).fold(f64::MAX, f64::min)
}

/// 2.5 m of it between pins 2 m apart: `2 a sinh(1 / a) = 2.5`, and it sags by `a (cosh(1 / a) - 1)`.
#[test]
fn a_rope_hangs_as_a_catenary_and_falls_to_the_floor_when_let_go() {
    let shape = SoftShape::rope(Vec3::ZERO, vector(2.5, 0.0, 0.0), 20).unwrap();
    let mut rope = Rope::<21>::new(shape.shape(), Fixed::ONE, Properties::new()).unwrap();
    let (settings, floor) =
        (Settings::new(), [(Shape::plane(Vec3::Y), Pose::from_position(Vec3::NEG_Y))]);
    rope.set_damping(lit!(4)).and(rope.pin(0, Vec3::ZERO)).unwrap();
    for step in 0..240 {
        rope.pin(20, vector(2.5 - f64::from(step.min(50)) / 100.0, 0.0, 0.0)).unwrap();
        rope.step(&settings, &floor).unwrap();
    }
    let a = 0.845_505;
    assert!((lowest(&rope) + a * (f64::cosh(1.0 / a) - 1.0)).abs() < 0.003, "{}", lowest(&rope));
    assert!(!rope.is_softened());

    rope.release(0).and(rope.release(20)).unwrap();
    (0..60).for_each(|_| rope.step(&settings, &floor).unwrap());
    assert!((lowest(&rope) + 0.995).abs() < 1e-4, "{}", lowest(&rope));
}

#[test]
fn what_does_not_fit_is_refused_and_changes_nothing() {
    let shape = |segments| SoftShape::rope(Vec3::ZERO, Vec3::X, segments).unwrap();
    let (long, short) = (shape(21), shape(20));
    assert_eq!(
        Rope::<0>::new(long.shape(), Fixed::ONE, Properties::new()).err(),
        Some(Error::NoRoom(22))
    );

    let mut rope = Rope::<4>::new(short.shape(), Fixed::ONE, Properties::new()).unwrap();
    assert_eq!(rope.pin(21, Vec3::ZERO), Err(Error::NoParticle(21)));
    let floor = |height| [(Shape::plane(Vec3::Y), Pose::from_position(vector(0.0, height, 0.0)))];
    assert_eq!(rope.step(&Settings::new(), &floor(-0.005)), Err(StepError::Contacts(5)));
    assert_eq!(rope.step(&Settings::new(), &floor(2e6)), Err(StepError::Obstacle(0)));
    assert!(rope.positions().eq(short.shape().points().iter().copied()));
    assert!(rope.velocities().all(|velocity| velocity == Vec3::ZERO));
}
