//! A tumbling bullet passes a 1 cm wall between two steps. Each method says when it meets it.

use instep_ccd::{
    Motion, Moving, Options, SweepError, bilateral_advancement, conservative_advancement,
    particle_cast, swept_spheres,
};
use instep_math::{Fixed, Pose, Ray, Real, Vec3, fixed};
use instep_shapes::Shape;

fn main() -> Result<(), SweepError> {
    let wall = Shape::cuboid(Vec3::new(fixed!(0.005), fixed!(1), fixed!(1)));
    let bullet = Shape::capsule(fixed!(0.02), fixed!(0.005));
    let path = Ray::new(Vec3::X * fixed!(-3), Vec3::X * fixed!(300));
    let tumble = Motion::linear(path.origin.into(), path.direction)
        .spinning(Vec3::Z * fixed!(90), Vec3::ZERO);
    let still = Motion::still(Pose::IDENTITY);

    let (a, b) = (Moving::new(&wall, still), Moving::new(&bullet, tumble));
    let step = Options::until(Fixed::from_int(60).recip());
    for (method, outcome) in [
        ("bounding spheres", swept_spheres(&a, &b, &step)?),
        ("conservative advancement", conservative_advancement(&a, &b, &step)?),
        ("bilateral advancement", bilateral_advancement(&a, &b, &step)?),
        ("its centre as a particle", particle_cast(&wall, &still, &path, step.max_time)?),
    ] {
        match outcome.time() {
            Some(time) => println!("{method:>24}: after {:.4} ms", time * fixed!(1000)),
            None => println!("{method:>24}: a miss"),
        }
    }
    Ok(())
}
