//! The same, for soft bodies.

use instep::SoftShape as Generic;
use instep::soft::{Binding, Skin};

use super::*;

in_every_scalar!(every_soft_shape_is_built_alike, soft_bodies_change_and_are_read_alike);

const CORNERS: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]];
const FACES: [[u32; 3]; 4] = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]];

#[track_caller]
fn assert_all_same<R: Real>(ours: &[Vector], judge: impl Iterator<Item = Vec3<R>>) {
    assert_same(ours.as_flattened(), &judge.flat_map(Vec3::to_array).collect::<Vec<_>>());
}

fn every_soft_shape_is_built_alike<R: Scalar>() {
    let (points, exact) =
        (CORNERS.map(|[x, y, z]| vector(x, y, z)), CORNERS.map(|[x, y, z]| vec3::<R>(x, y, z)));
    let (tetrahedra, triangles) = (&[[0, 1, 2, 3]], &FACES);
    let (elements, bindings) =
        (Elements::Tetrahedra(tetrahedra), exact.map(|at| Binding::new(0, at)));
    let vertices = points.map(|weights| (0, weights));
    let cases = [
        (SoftForm::Tables { points: &points, elements }, Generic::new(&exact, elements)),
        (
            SoftForm::Skinned { points: &points, tetrahedra, vertices: &vertices, triangles },
            Generic::skinned(&exact, elements, Skin::new(&bindings, triangles)),
        ),
        (
            SoftForm::Rope { ends: [points[1], points[2]], sag: points[3], segments: 5 },
            Generic::slack_rope(exact[1], exact[2], exact[3], 5),
        ),
        (
            SoftForm::Sheet { corner: points[3], sides: [points[1], points[2]], cells: [2, 3] },
            Generic::sheet(exact[3], [exact[1], exact[2]], [2, 3]),
        ),
        (SoftForm::Cloth { vertices: &points, triangles }, Generic::cloth(&exact, triangles)),
        (SoftForm::Ball { radius: 0.3.into(), splits: 1 }, Generic::ball(real(0.3), 1)),
        (
            SoftForm::Block { half_extents: vector(0.1, 0.2, 0.3), cells: [1, 2, 3] },
            Generic::block(vec3(0.1, 0.2, 0.3), [1, 2, 3]),
        ),
        (
            SoftForm::Filled { vertices: &points, triangles, spacing: 0.3.into() },
            Generic::filled(&exact, triangles, real(0.3)),
        ),
    ];
    for (form, judge) in cases {
        let (built, judge) = (form.build(R::KIND).unwrap(), judge.unwrap());
        let (rest, skin) = (judge.shape(), judge.shape().skin().unwrap_or(Skin::new(&[], &[])));
        assert_eq!((built.fingerprint(), built.scalar()), (judge.fingerprint(), R::KIND));
        assert_eq!((built.elements(), built.skin_triangles()), (rest.elements(), skin.triangles));
        assert_all_same(&built.points(), rest.points().iter().copied());
        let (elements, weights): (Vec<_>, Vec<_>) = built.skin_vertices().into_iter().unzip();
        assert!(elements.into_iter().eq(skin.vertices.iter().map(|vertex| vertex.element)));
        assert_all_same(&weights, skin.vertices.iter().map(|vertex| vertex.weights));
    }
}

fn soft_bodies_change_and_are_read_alike<R: Scalar>() {
    let mut twins = Twins::<R>::new();
    let ball = twins.ball(3.0, 1.0);
    let sides = [vector(1.0, 0.0, 0.0), vector(0.0, 0.0, 1.0)];
    let form = SoftForm::Sheet { corner: vector(0.0, 0.0, 0.0), sides, cells: [3, 3] };
    let (shape, sheet) = (
        form.build(R::KIND).unwrap(),
        Generic::sheet(Vec3::ZERO, [Vec3::X, Vec3::Z], [3, 3]).unwrap(),
    );
    let mut body = SoftBody::new(2.into());
    (body.index, body.pose.position) = (Some(7), vector(1.0, 2.0, 0.0));
    (body.velocity, body.damping) = (vector(0.0, 0.5, 0.0), 3.into());
    body.properties.stretch_stiffness = 500.into();
    let generic = instep::SoftBody::new(R::TWO).with_index(7).at(vec3(1.0, 2.0, 0.0));
    let generic = generic.with_velocity(vec3(0.0, 0.5, 0.0)).with_damping(real(3.0));
    let generic = generic.with_stretch_stiffness(real(500.0));
    let id = both!(twins, add_soft(&shape, &body), add_soft(&sheet, generic));

    let mut properties = body.properties;
    (properties.wind, properties.tear_strain) = (Some(vector(0.0, 0.0, 2.0)), Some(0.5.into()));
    let generic = generic.with_wind(vec3(0.0, 0.0, 2.0)).with_tear_strain(R::HALF);
    both!(twins, set_soft(id, &properties), update_soft(id, |it| *it = generic.properties));
    let mut layers = Layers::DEFAULT;
    layers.member = 5;
    both!(twins, set_soft_layers(id, layers), set_soft_layers(id, layers));
    both!(twins, pin(id, 0, None), pin(id, 0, None));
    both!(twins, pin(id, 3, None), pin(id, 3, None));
    both!(twins, release(id, 3), release(id, 3));
    let (anchor, exact) = (vector(-1.0, 1.0, 0.0), vec3(-1.0, 1.0, 0.0));
    both!(twins, pin_at(id, 12, Some(ball), &anchor), pin_at(id, 12, Some(ball), exact));
    twins.run(3);
    let (far, fast) = (vector(4.0, 3.0, 3.0), vector(9.0, 0.0, 9.0));
    both!(
        twins,
        set_particle(id, 15, &far, &fast),
        set_particle(id, 15, vec3(4.0, 3.0, 3.0), vec3(9.0, 0.0, 9.0))
    );
    twins.run(1);

    let (view, judge) = (twins.ours.view(), twins.judge.soft_body(id).unwrap());
    let tear = twins.judge.events().iter().find_map(|event| match event {
        instep::Event::Tore(tear) => Some(*tear),
        _ => None,
    });
    assert!(view.events().contains(&Event::Tore(tear.unwrap())));
    assert!(view.torn(id).unwrap().into_iter().eq(judge.torn()));
    assert!(view.facets(id).unwrap().into_iter().eq(judge.facets()));
    assert_all_same(&view.particle_positions(id).unwrap(), judge.positions());
    assert_all_same(&view.particle_velocities(id).unwrap(), judge.velocities());
    let (state, pins) = (view.soft_body(id).unwrap(), view.pins(id).unwrap());
    assert_eq!((view.soft_body_ids(), &state.shape, state.layers), (vec![id], &shape, layers));
    assert_eq!((state.substeps, state.softened), (judge.substeps(), judge.is_softened()));
    assert_same(&[state.mass, state.properties.radius], &[R::TWO, judge.properties().radius]);
    assert_all_same(&state.bounds, [judge.bounds().min, judge.bounds().max].into_iter());
    assert!(pins.iter().map(|pin| (pin.particle, pin.body)).eq([(0, None), (12, Some(ball))]));
    assert_all_same(&[pins[1].anchor], [exact].into_iter());

    let (mut rows, mut row_bits) = ([[0.0; PARTICLE_LENGTH]; 16], [[0; PARTICLE_LENGTH]; 16]);
    view.read_particles(id, &mut rows).unwrap();
    view.read_particle_bits(id, &mut row_bits).unwrap();
    let motions = judge.positions().zip(judge.velocities()).flat_map(|(at, speed)| [at, speed]);
    let numbers: Vec<R> = motions.flat_map(Vec3::to_array).collect();
    assert!(numbers.iter().map(|each| each.to_f64()).eq(rows.into_iter().flatten()));
    assert!(numbers.iter().map(|each| each.to_bits64()).eq(row_bits.into_iter().flatten()));

    let (origin, direction) = (vector(1.2, 5.0, 0.1), vector(0.0, -1.0, 0.0));
    let hit = view.cast_ray_soft(&Ray { origin, direction, max_time: 9.into() }, Filter::SOLIDS);
    let line = math::Ray::new(vec3(1.2, 5.0, 0.1), Vec3::NEG_Y);
    let exact = twins.judge.cast_ray_soft(&line, real(9.0), Filter::SOLIDS);
    let (hit, exact) = (hit.unwrap().unwrap(), exact.unwrap().unwrap());
    assert_eq!((hit.body, hit.element, hit.particle), (id, exact.element, exact.particle));
    assert_all_same(&[hit.point, hit.normal], [exact.point, exact.normal].into_iter());

    let geometry = view.geometry_to_bytes().unwrap();
    let restored = Snapshot::from_bytes(&view.to_bytes(), Some(&geometry)).unwrap();
    assert_eq!(restored.view().hash(), view.hash());
}
