//! Lowers a tilted drum on to a table, without a world or a heap, and reports what each query sees.

use instep_math::{Fixed, Pose, Quat, Ray, Vec3, fixed};
use instep_narrowphase::{Proximity, QueryError, cast_ray, contact, epa, manifold};
use instep_shapes::{Part, Shape, ShapeKinds};

const TABLE: Shape<Fixed> = Shape::cuboid(Vec3::new(fixed!(1), fixed!(0.05), fixed!(0.6)));
const DRUM: Shape<Fixed> = Shape::cylinder(fixed!(0.2), fixed!(0.15));

fn main() -> Result<(), QueryError> {
    let mut memory = [epa::Slot::EMPTY; 64];
    for (height, tilt) in
        [(fixed!(0.6), fixed!(0.5)), (fixed!(0.29), fixed!(0.5)), (fixed!(0.249), fixed!(0))]
    {
        let pose = Pose::new(Vec3::Y * height, Quat::from_rotation_z(tilt));
        println!("drum at {height:.3} m, tilted {tilt:.1} rad");

        if let Some(found) = contact(&TABLE, &Pose::IDENTITY, &DRUM, &pose, fixed!(1), &mut memory)?
        {
            println!("  distance {:.4} m, at {:.3} on the table", found.distance, found.point_a);
        }
        let down = Ray::new(Vec3::Y * fixed!(2), Vec3::NEG_Y);
        if let Some(hit) = cast_ray(&DRUM, &pose, &down, fixed!(5))? {
            println!("  a ray from above meets it at {:.3}", down.at(hit.time));
        }
        match manifold(
            ShapeKinds::ALL,
            &Part::whole(TABLE),
            &Part::whole(DRUM),
            &pose,
            fixed!(0.02),
        ) {
            Proximity::Touching(found) => println!("  contact points: {}", found.points().len()),
            Proximity::Apart(bound) => println!("  no contact: at least {bound:.3} m apart"),
        }
    }
    Ok(())
}
