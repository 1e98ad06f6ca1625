//! A world's queries, held against asking every collider in turn.

use instep::fixed::{
    Body, Camera, Collider, Pose, Quat, Ray, Shape, Vec2, Vec3, World, real, vec3,
};
use instep::math::{Real, Rng};
use instep::narrowphase::{cast_ray, distance, intersects, project_point};
use instep::{BodyKind, ColliderId, Filter, Layers};

use crate::support::{CUBE, Outcome, assert_close, assert_near, floored, run, weightless};

/// Two hundred mixed bodies that have been moving for a while, with some exactly on top of others.
fn crowd() -> World {
    let (mut world, mut rng) = (weightless(), Rng::new(11));
    let shapes = [CUBE, Shape::sphere(real!(0.6)), Shape::capsule(real!(0.5), real!(0.3))];
    for i in 0..180 {
        let collider =
            Collider::new(shapes[i % 3]).with_layers(Layers::new(1 << (i % 4), u32::MAX));
        let place =
            |body: Body, rng: &mut Rng| body.at(rng.in_cube(real!(6))).rotated(rng.rotation());
        if i % 9 == 0 {
            let body = place(Body::stationary(collider), &mut rng);
            world.add(body.clone().with_index(300 + i as u32)).unwrap();
            world.add(body).unwrap();
        } else {
            let body = Body::dynamic(if i % 7 == 0 { collider.as_sensor() } else { collider });
            world.add(place(body, &mut rng).with_velocity(rng.in_cube(real!(2)))).unwrap();
        }
    }
    run(&mut world, 20);
    world
}

/// The solid colliders on the first three layers, in id order.
fn solids(world: &World) -> Vec<(ColliderId, Shape, Pose)> {
    let all = world.bodies().flat_map(|body| world.colliders(body.id()));
    let shapes = [CUBE, Shape::sphere(real!(0.6)), Shape::capsule(real!(0.5), real!(0.3))];
    all.filter(|(_, collider)| !collider.sensor && collider.layers.member & 7 != 0)
        .map(|(id, collider)| {
            let shape = shapes.into_iter().find(|shape| shape.kind() == collider.geometry.kind());
            (id, shape.unwrap(), world.collider_pose(id).unwrap())
        })
        .collect()
}

#[test]
fn rays_overlaps_and_closest_points_agree_with_brute_force() -> Outcome {
    let (world, mut rng, filter) = (crowd(), Rng::new(12), Filter::SOLIDS.on_layers(7));
    let (solids, mut most) = (solids(&world), 0);
    for _ in 0..150 {
        let ray = Ray::new(rng.in_cube(real!(8)), rng.direction());
        let hits = solids.iter().filter_map(|(id, shape, pose)| {
            Some((cast_ray(shape, pose, &ray, real!(9)).unwrap()?.time, *id))
        });
        assert_eq!(
            world.cast_ray(&ray, real!(9), filter)?.map(|hit| (hit.time, hit.collider)),
            hits.min()
        );

        let nearest = solids
            .iter()
            .map(|(id, shape, pose)| {
                (project_point(shape, pose, ray.origin).unwrap().distance, *id)
            })
            .min();
        let found = world
            .closest_point(ray.origin, real!(1.5), filter)?
            .map(|found| (found.distance, found.collider));
        assert_eq!(found, nearest.filter(|nearest| nearest.0 <= real!(1.5)));

        let (probe, at) = (Shape::sphere(rng.range(real!(0.1), real!(9))), Pose::from(ray.origin));
        let inside =
            solids.iter().filter(|(_, shape, pose)| intersects(&probe, &at, shape, pose).unwrap());
        let found: Vec<_> = world.overlapping(&probe, at, filter)?.collect();
        assert_eq!(found, inside.map(|solid| solid.0).collect::<Vec<_>>());
        most = most.max(found.len());
    }
    assert!(most > 64, "no query took more than two batches");
    Ok(())
}

#[test]
fn contacts_are_found_without_stepping() {
    let world = crowd();
    let (solids, mut found) = (solids(&world), Vec::new());
    world.find_contacts(|contact| found.push(contact.colliders));
    assert!(found.is_sorted() && found.len() > 10);
    let is_static = |id: ColliderId| world.body(id.body()).unwrap().kind() == BodyKind::Static;
    for (place, a) in solids.iter().enumerate() {
        for b in solids[place + 1..].iter().filter(|b| !(is_static(a.0) && is_static(b.0))) {
            let gap = distance(&a.1, &a.2, &b.1, &b.2).unwrap();
            let is_found = found.contains(&[a.0, b.0]);
            assert!(
                if is_found { gap <= real!(0.0201) } else { gap > real!(0.001) },
                "{} and {} are {gap} apart",
                a.0,
                b.0
            );
        }
    }
}

#[test]
fn a_pixel_picks_the_point_that_projects_onto_it() -> Outcome {
    let (mut world, floor) = floored();
    let cube = world.add(Body::dynamic(CUBE).at(vec3!(2, 0.5, -1)))?;
    let (above, size) = (
        Pose::new(vec3!(0, 5, 0), Quat::from_rotation_x(-instep::math::Fixed::FRAC_PI_2)),
        Vec2::new(real!(800), real!(400)),
    );
    // The cube's top is 4 m away, where a right angle spans 8 m: 50 pixels to the metre.
    let pixel = Vec2::new(real!(500), real!(150));
    for camera in [
        Camera::perspective(above, Real::FRAC_PI_2, size),
        Camera::orthographic(above, real!(8), size),
    ] {
        let hit = world.pick(&camera, pixel, Filter::SOLIDS)?.unwrap();
        assert_eq!(hit.collider.body(), cube);
        assert_close(hit.point, vec3!(2, 1, -1), 1e-6);
        assert_close(hit.normal, Vec3::Y, 1e-6);
        let not_the_cube = |id: ColliderId| id.body() != cube;
        for filter in [
            Filter::SOLIDS.without_body(cube),
            Filter::SOLIDS.without_kind(BodyKind::Dynamic),
            Filter::SOLIDS.such_that(&not_the_cube),
        ] {
            let hit = world.pick(&camera, pixel, filter)?.unwrap();
            assert_eq!(hit.collider.body(), floor);
            assert_near(hit.point.y, 0.0, 1e-6);
        }
    }
    assert!(world.cast_ray(&Ray::new(Vec3::ZERO, Vec3::ZERO), real!(1), Filter::SOLIDS).is_err());
    Ok(())
}
