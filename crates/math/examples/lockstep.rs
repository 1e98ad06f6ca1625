//! Game logic in `Fixed`: a turret lobs shells at random targets. Every machine prints the same.

use instep_math::{Digest, Fixed, Quat, Real, Rng, Vec3, fixed};

const GRAVITY: Fixed = fixed!(9.81);
const MUZZLE_SPEED: Fixed = fixed!(40);

/// The low launch velocity that lands on a target at ground level, if it is in range.
fn aim(target: Vec3<Fixed>) -> Option<Vec3<Fixed>> {
    let share_of_range = target.length() * GRAVITY / (MUZZLE_SPEED * MUZZLE_SPEED);
    if share_of_range > Fixed::ONE {
        return None;
    }
    let elevation = Quat::from_rotation_z(share_of_range.asin() * Fixed::HALF);
    let bearing = Quat::from_rotation_y((-target.z).atan2(target.x));
    Some(bearing * elevation * Vec3::X * MUZZLE_SPEED)
}

fn main() {
    let (mut rng, mut digest) = (Rng::new(2), Digest::new());
    for _ in 0..5 {
        let target = rng.in_cube(fixed!(170)).with(1, Fixed::ZERO);
        let velocity = aim(target);
        match velocity {
            Some(velocity) => println!("{target:7.2}: fire at {velocity:6.2} m/s"),
            None => println!("{target:7.2}: out of range"),
        }
        digest.add(&velocity);
    }
    println!("hash {:016x}", digest.finish());
}
