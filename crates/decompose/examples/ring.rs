//! Cuts a ring into convex pieces at three tolerances.

use instep_decompose::{Options, decompose};
use instep_math::{Fixed, Real, Vec3, lit};

const SIDES: u32 = 24;
/// The radius and height of each corner of the ring's section.
const SECTION: [[i32; 2]; 4] = [[3, 0], [3, 1], [2, 1], [2, 0]];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for side in 0..SIDES {
        let (sin, cos) =
            (Fixed::TAU * Fixed::from_int(side as i32) / Fixed::from_int(SIDES as i32)).sin_cos();
        for (corner, place) in (0..).zip(SECTION) {
            let [radius, height] = place.map(Fixed::from_int);
            vertices.push(Vec3::new(radius * cos, height, radius * sin));
            let index = |along: u32, round: u32| (side + along) % SIDES * 4 + (corner + round) % 4;
            triangles.extend([
                [index(0, 0), index(0, 1), index(1, 1)],
                [index(0, 0), index(1, 1), index(1, 0)],
            ]);
        }
    }

    for concavity in [lit!(Fixed, 0.2), lit!(Fixed, 0.05), lit!(Fixed, 0.01)] {
        let mut options = Options::default();
        options.concavity = concavity;
        let ring = decompose(&vertices, &triangles, &options)?;
        let (hulls, ratio) =
            (ring.to_geometry()?.shape().part_count(), ring.volume_ratio().unwrap_or_default());
        println!("tolerance {concavity:.2}: {hulls} hulls with {ratio:.3} times the ring's volume");
    }
    Ok(())
}
