//! Shapes keep their bits through bytes and through printed source.

use instep_math::{Fixed, Pose, Real, Rng, Vec2, Vec3};
use instep_shapes::{Compound, Geometry, Shape};

use crate::common::{composites, convex_shapes, vector};

#[expect(unreachable_pub, reason = "printed source is meant for a library")]
mod baked {
    use instep_math::*;
    use instep_shapes::*;

    include!("baked.rs");
}

fn every_kind<R: Real>() -> Vec<Geometry<R>> {
    let rng = &mut Rng::new(9);
    convex_shapes(rng)
        .into_iter()
        .chain(composites(rng))
        .chain([Shape::plane(Vec3::Y).into()])
        .collect()
}

#[test]
fn every_kind_comes_back_from_bytes_with_its_own_fingerprint() {
    fn check<R: Real>() {
        let mut fingerprints = Vec::new();
        for geometry in every_kind::<R>() {
            let back: Geometry<R> =
                postcard::from_bytes(&postcard::to_allocvec(&geometry).unwrap()).unwrap();
            assert_eq!((&back, back.fingerprint()), (&geometry, geometry.shape().fingerprint()));
            assert_eq!(Geometry::copied(&back.shape()).unwrap(), geometry);
            assert!(!fingerprints.contains(&back.fingerprint()));
            fingerprints.push(back.fingerprint());
        }
    }
    in_each_scalar!(check());
}

#[test]
fn damaged_bytes_are_refused_or_give_a_usable_shape() {
    fn check<R: Real>() {
        let (rng, mut refusals) = (&mut Rng::new(4), 0);
        for geometry in every_kind::<R>() {
            let bytes = postcard::to_allocvec(&geometry).unwrap();
            for _ in 0..150 {
                let (mut damaged, place) = (bytes.clone(), rng.below(bytes.len() as u32) as usize);
                assert!(postcard::from_bytes::<Geometry<R>>(&bytes[..place]).is_err());
                damaged[place] = rng.next_u32() as u8;
                let Ok(back) = postcard::from_bytes::<Geometry<R>>(&damaged) else {
                    refusals += 1;
                    continue;
                };
                let (shape, mut parts) = (back.shape(), 0);
                shape.parts_in(&shape.bounds(&Pose::IDENTITY), &mut |index| {
                    parts += shape.part(index).iter().count()
                });
                assert!(parts > 0 && shape.reach().is_finite() && shape.validate().is_ok());
                assert!(shape.solid().ok().is_none_or(|solid| solid.radii.is_finite()));
            }
        }
        assert!(refusals > 100);
    }
    in_each_scalar!(check());
}

#[test]
fn nested_compounds_are_refused_without_recursion() {
    let ball = [(Pose::IDENTITY, Shape::sphere(1.0_f32))];
    let once = postcard::to_allocvec(&Shape::from(Compound::new(&ball))).unwrap();
    let (opening, sphere) = once.split_at(once.len() - 5);
    let nested =
        |depth| postcard::from_bytes::<Geometry<f32>>(&[&opening.repeat(depth), sphere].concat());
    assert!(nested(1).is_ok() && nested(2).is_err() && nested(100_000).is_err());
}

/// `baked.rs` is this test's own output, so compiling it proves the printed source.
#[test]
fn printed_source_compiles_to_the_same_shapes() {
    let corners = [[0.0, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, -0.2, 0.0], [0.0, 0.0, 0.3]];
    let hull = Geometry::<Fixed>::hull(&corners.map(vector)).unwrap();
    let cone = Shape::cone(Fixed::ONE, Fixed::HALF).into();
    let tool =
        Geometry::compound(vec![(Pose::IDENTITY, hull), (Pose::from_position(Vec3::Y), cone)])
            .unwrap();
    let ramp =
        Geometry::<f32>::mesh(corners.map(vector).into(), &[[0, 1, 2], [1, 0, 3], [0, 0, 1]])
            .unwrap();
    let hill = Geometry::height_field(vec![0.0, 0.1, 1e-9, 3.0], 2, Vec2::ONE).unwrap();

    let source = format!(
        "{}{}{}",
        tool.shape().rust_constant("tool"),
        ramp.shape().rust_constant("ramp"),
        hill.shape().rust_constant("1\"; hill")
    );
    assert_eq!(source, include_str!("baked.rs").replace("\r\n", "\n"));
    assert_eq!(
        (baked::TOOL, baked::RAMP, baked::SHAPE_1___HILL),
        (tool.shape(), ramp.shape(), hill.shape())
    );
}
