//! A flag in a rising wind, stepped without a world.

use instep_math::{Fixed, Real, Vec3, lit};
use instep_soft::{Properties, Simulation, SoftShape, batches_needed};
use instep_solver::Settings;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // 1.5 m by 1 m, in 9 by 6 cells. Its first seven particles are along the pole.
    let shape = SoftShape::sheet(Vec3::ZERO, [Vec3::X * lit!(1.5), Vec3::NEG_Y], [9, 6])?;
    let mut cloth = Properties::<Fixed>::new();
    cloth.stretch_stiffness = lit!(500);
    let mut flag =
        Simulation::<_, 70, { batches_needed(108, 1) }, 0>::new(shape.shape(), lit!(0.2), cloth)?;
    for (&point, particle) in shape.shape().points().iter().zip(0..7) {
        flag.pin(particle, point)?;
    }

    for speed in [2, 4, 8, 16] {
        cloth.wind = Some(Vec3::new(Fixed::from_int(speed), Fixed::ZERO, Fixed::ONE));
        flag.set_properties(cloth)?;
        (0..120).try_for_each(|_| flag.step(&Settings::new(), &[]))?;
        let reach = flag.positions().map(|point| point.x).fold(Fixed::ZERO, Real::max);
        println!("at {speed} m/s it reaches {reach:.2} m from the pole");
    }
    Ok(())
}
