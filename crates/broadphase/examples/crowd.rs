//! Asks the same three questions of each structure, with no heap.

use instep_broadphase::{
    BroadPhase, Builder, Bvh, Cast, DynamicTree, HashEntry, Node, SpatialHash,
};
use instep_math::{Aabb, Fixed, Ray, Real, Vec3};
use instep_store::Inline;

const PEOPLE: usize = 100;

fn point(x: i32, y: i32, z: i32) -> Vec3<Fixed> {
    Vec3::new(Fixed::from_int(x), Fixed::from_int(y), Fixed::from_int(z))
}

/// People stand in rows, shoulder to shoulder.
fn person(id: usize) -> Aabb<Fixed> {
    let feet = point(id as i32 % 10, 0, id as i32 / 10 * 3);
    Aabb::new(feet, feet + point(1, 2, 1))
}

fn report(name: &str, crowd: &impl BroadPhase<Fixed>) {
    let mut pairs = 0;
    crowd.pairs(&mut |_, _| pairs += 1);
    let in_corner = crowd.overlapping(&Aabb::new(point(0, 0, 0), point(2, 1, 4))).count();
    let mut in_line = 0;
    let sight = Ray::new(point(-1, 1, -1), point(1, 0, 2));
    crowd.cast(&Cast::ray(&sight, Fixed::MAX), &mut |_| {
        in_line += 1;
        Fixed::MAX
    });
    println!(
        "{name}: {pairs} pairs touch, {in_corner} in the corner, {in_line} in the line of sight"
    );
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let boxes = || (0..PEOPLE).map(person);

    let mut nodes = [Node::EMPTY; Builder::Sah.nodes_needed(PEOPLE)];
    report("flat tree", &Bvh::build(Builder::Sah, boxes(), &mut nodes)?);

    let mut tree = DynamicTree::<Fixed, Inline<_, PEOPLE>>::new();
    for (id, bounds) in (0..).zip(boxes()) {
        tree.insert(bounds, id)?;
    }
    report("dynamic tree", &tree);

    let mut entries = [HashEntry::EMPTY; PEOPLE];
    report("spatial hash", &SpatialHash::build(Fixed::TWO, boxes(), &mut entries)?);
    Ok(())
}
