//! Builds the hull of a random cloud with no heap, weighs it, and prints it as a Rust constant.

use instep_math::{Fixed, Rng, Vec3, fixed};
use instep_shapes::{
    BoundingSphere, Edge, Face, HullScratch, HullTables, OrientedBox, ScratchFace, ScratchPoint,
    Shape, ShapeError, quickhull,
};

const POINTS: usize = 500;
const BUDGET: usize = 8;

fn main() -> Result<(), ShapeError> {
    let mut rng = Rng::new(7);
    let cloud =
        [(); POINTS].map(|()| rng.direction::<Fixed>() * rng.range(fixed!(0.2), fixed!(0.3)));

    let scratch = HullScratch {
        points: &mut [ScratchPoint::EMPTY; POINTS],
        faces: &mut [ScratchFace::EMPTY; 3 * BUDGET],
    };
    let tables = HullTables {
        vertices: &mut [Vec3::ZERO; BUDGET],
        faces: &mut [Face::EMPTY; 2 * BUDGET],
        rings: &mut [0; 6 * BUDGET],
        edges: &mut [Edge::EMPTY; 3 * BUDGET],
    };
    let hull = quickhull(&cloud, BUDGET, scratch, tables)?;

    let rock = Shape::from(hull);
    let granite = rock.solid()?.with_density(fixed!(2700))?;
    println!("// {:.2} kg, with radii of gyration {:.3} m", granite.mass, granite.radii);
    println!("// in a ball of radius {:.3} m", BoundingSphere::fit(hull.vertices())?.radius);
    println!("// in a box of half extents {:.3} m", OrientedBox::fit_hull(&hull).half_extents);
    print!("{}", rock.rust_constant("rock"));
    Ok(())
}
