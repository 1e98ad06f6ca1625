//! Refusals: their numbers, which other languages rely on, and that they change nothing.

use instep_interface::*;

use crate::{SCALARS, add_ball, scene, sphere, vector};

/// A number here must never change. A new code gets a new line.
#[test]
fn codes_keep_their_numbers() {
    use Code::*;
    #[rustfmt::skip]
    let groups: [(u32, &[Code]); 7] = [
        (1, &[Other]),
        (100, &[NotFinite, OutOfRange, NoDirection, Reversed, InvalidShape, InvalidQuery, OtherScalar, WrongLength]),
        (200, &[NoBody, NoCollider, NoJoint, NotCharacter, IndexTaken, IndexTooLarge, NoPart, NoMaterial, NoWater, NotVehicle, NoWheel, NotSoft, NoParticle]),
        (300, &[Full, NoMass, WrongBodyKind, SameBody, OwnLeader, WrongJointKind, WrongShapeKind, NoRoom, AlreadyVehicle, LoneAntiRollBar, NotRigid, OpenMesh]),
        (400, &[Io, Import, WrongFileKind, UnknownFormat, Damaged, MissingGeometry, TooLarge]),
        (500, &[AlreadyRecording, NotRecording, Unplayable, NoCommonStep, MixedVersions]),
        (600, &[BadPointer, ShortBuffer, UnknownValue, NoObject, Internal]),
    ];
    for (first, codes) in groups {
        for (number, &code) in (first..).zip(codes) {
            assert_eq!(code as u32, number, "{code:?}");
        }
    }
}

#[test]
fn bad_input_gets_its_code_and_changes_nothing() {
    for (scalar, other) in SCALARS.into_iter().zip(SCALARS.into_iter().rev()) {
        let mut world = World::new(scalar);
        let [ball, post, gone] = [BodyKind::Dynamic, BodyKind::Static, BodyKind::Static]
            .map(|kind| add_ball(&mut world, kind, vector(0.0, 0.0, 0.0)));
        world.remove_body(gone).unwrap();
        let before = world.view().to_bytes();
        let mut refuses = |code, call: &dyn Fn(&mut World) -> Result<(), Error>| {
            let error = call(&mut world).unwrap_err();
            assert_eq!(error.code(), code, "{error}");
            assert!(world.view().to_bytes() == before, "{error}");
        };

        let (zero, up) = (vector(0.0, 0.0, 0.0), vector(0.0, 1.0, 0.0));
        for bad in [f64::NAN, f64::INFINITY].map(|value| vector(0.0, 0.0, value)) {
            refuses(Code::NotFinite, &|world| world.push_body(ball, &Push::ImpulseAt(up, bad)));
        }
        for far in [1e8, 1e300].map(|x| BodyEdit::Velocity(vector(x, 0.0, 0.0))) {
            refuses(Code::OutOfRange, &|world| world.edit_body(ball, &far));
        }
        let flat = BodyEdit::Pose(Pose { position: up, rotation: [Number::ZERO; 4] });
        refuses(Code::NoDirection, &|world| world.edit_body(ball, &flat));
        refuses(Code::Reversed, &|world| world.set_bounds(&[up, zero]));
        refuses(Code::InvalidShape, &|_| Shape::Hull(&[zero, up]).build(scalar).map(drop));
        let ray = Ray { origin: up, direction: zero, max_time: Number::MAX };
        refuses(Code::InvalidQuery, &|world| world.view().cast_ray(&ray, Filter::SOLIDS).map(drop));
        refuses(Code::WrongLength, &|world| world.view().read_motions(&[ball], &mut []));

        let (body, mixed) = (Body::new(BodyKind::Dynamic), [sphere(scalar), sphere(other)]);
        refuses(Code::OtherScalar, &|world| world.add_body(&body, &mixed).map(drop));
        refuses(Code::OtherScalar, &|world| world.save(&mut World::new(other).snapshot().unwrap()));
        refuses(Code::OtherScalar, &|world| world.restore(&World::new(other).snapshot().unwrap()));
        for (code, index) in
            [(Code::IndexTaken, 0), (Code::Full, 1 << 18), (Code::IndexTooLarge, 1 << 20)]
        {
            let mut body = body;
            body.index = Some(index);
            refuses(code, &|world| world.add_body(&body, &mixed[..1]).map(drop));
        }
        refuses(Code::NoBody, &|world| world.edit_body(gone, &BodyEdit::Wake));
        refuses(Code::NoCollider, &|world| world.remove_collider(ball.collider(1)));
        refuses(Code::NoJoint, &|world| world.remove_joint(JointId::from_bits(0)));
        refuses(Code::NotCharacter, &|world| world.launch(ball, &up));
        refuses(Code::NoMass, &|world| world.add_body(&body, &[]).map(drop));
        refuses(Code::WrongBodyKind, &|world| world.edit_body(post, &BodyEdit::Velocity(up)));
        refuses(Code::SameBody, &|world| world.set_excluded([ball, ball], true));
        let mut weld =
            Joint::new([post, ball], JointKind::Fixed, Mount::Local([Pose::IDENTITY; 2]));
        for (code, leader) in [(Code::OwnLeader, 0), (Code::NoJoint, 1)] {
            let mut gear = weld;
            gear.kind = JointKind::Hinge(Freedom::default());
            gear.coupling = Some(Coupling::new(JointId::from_bits(leader), 1.into(), 0.into()));
            refuses(code, &|world| world.add_joint(&gear).map(drop));
        }
        weld.angle = Some(1.into());
        refuses(Code::WrongJointKind, &|world| world.add_joint(&weld).map(drop));
        refuses(Code::NoBody, &|world| world.view().contacts_of(gone).map(drop));
        refuses(Code::OtherScalar, &|world| {
            let mut imu = Imu::new(world.view(), ball, &Pose::IDENTITY)?;
            imu.read(World::new(other).view()).map(drop)
        });
        refuses(Code::NotRecording, &|world| world.finish_recording().map(drop));
    }
}

#[test]
fn bad_soft_input_gets_its_code_and_changes_nothing() {
    for (scalar, other) in SCALARS.into_iter().zip(SCALARS.into_iter().rev()) {
        let (zero, up, east) =
            (vector(0.0, 0.0, 0.0), vector(0.0, 1.0, 0.0), vector(1.0, 0.0, 0.0));
        let form = SoftForm::Sheet { corner: zero, sides: [up, east], cells: [1, 1] };
        let (mut world, body) = (World::new(scalar), SoftBody::new(1.into()));
        let (ball, shape) =
            (add_ball(&mut world, BodyKind::Dynamic, up), form.build(scalar).unwrap());
        let cloth = world.add_soft(&shape, &body).unwrap();
        let mut ceiling = SCENE_CEILING;
        ceiling.particles = 7;
        world.set_ceiling(ceiling);
        let before = world.view().to_bytes();
        let mut refuses = |code, call: &dyn Fn(&mut World) -> Result<(), Error>| {
            let error = call(&mut world).unwrap_err();
            assert_eq!(error.code(), code, "{error}");
            assert!(world.view().to_bytes() == before, "{error}");
        };

        refuses(Code::Full, &|world| world.add_soft(&shape, &body).map(drop));
        refuses(Code::OtherScalar, &|world| world.add_soft(&form.build(other)?, &body).map(drop));
        refuses(Code::NotSoft, &|world| world.pin(ball, 0, None));
        refuses(Code::NoParticle, &|world| world.pin(cloth, 4, None));
        refuses(Code::NoParticle, &|world| world.set_particle(cloth, 4, &up, &zero));
        refuses(Code::NotRigid, &|world| world.add_collider(cloth, &sphere(scalar)).map(drop));
        refuses(Code::WrongLength, &|world| world.view().read_particles(cloth, &mut []));
        let [mut rubber, mut balloon] = [SoftProperties::default(); 2];
        (rubber.poisson_ratio, balloon.pressure) = (0.5.into(), 100.into());
        refuses(Code::OutOfRange, &|world| world.set_soft(cloth, &rubber));
        refuses(Code::OpenMesh, &|world| world.set_soft(cloth, &balloon));
        let beyond = SoftForm::Tables { points: &[zero, up], elements: Elements::Edges(&[[0, 2]]) };
        refuses(Code::InvalidShape, &|_| beyond.build(scalar).map(drop));
    }
}

#[test]
fn a_refused_read_in_bulk_writes_no_row() {
    let mut world = World::new(ScalarKind::F32);
    let ids =
        [add_ball(&mut world, BodyKind::Dynamic, vector(1.0, 2.0, 3.0)), BodyId::from_bits(9)];
    let mut rows = [[-1.0; MOTION_LENGTH]; 2];
    assert_eq!(world.view().read_motions(&ids, &mut rows).unwrap_err().code(), Code::NoBody);
    assert_eq!(rows, [[-1.0; MOTION_LENGTH]; 2]);
}

#[test]
fn a_step_past_the_ceiling_names_the_file_and_the_limit() {
    let crowd = scene(&"[[body]]\nshape = { sphere = { radius = 0.5 } }\n".repeat(4));
    let (mut world, mut ceiling) =
        (World::from_scene(crowd, ScalarKind::F64).unwrap(), SCENE_CEILING);
    ceiling.contacts = 2;
    world.set_ceiling(ceiling);
    let (before, error) = (world.view().hash(), world.step().unwrap_err());
    assert_eq!((error.code(), world.view().hash()), (Code::Full, before));
    let expected = "scene.toml: step 1: a scene's limit is 2 contacts, and this one needs at least";
    assert!(error.to_string().starts_with(expected), "{error}");
}

#[test]
fn a_step_that_is_tried_again_makes_its_changes_once() {
    let ball = "[[body]]\nshape = { sphere = { radius = 0.5 } }\n";
    let push = "[[change]]\nstep = 0\nbody = \"last\"\nimpulse = [500, 0, 0]";
    let crowd = scene(&format!("{}name = \"last\"\n{push}", ball.repeat(4)));
    let [mut refused, mut judge] =
        [crowd.clone(), crowd].map(|crowd| World::from_scene(crowd, ScalarKind::Fixed).unwrap());
    let mut ceiling = SCENE_CEILING;
    ceiling.contacts = 2;
    refused.set_ceiling(ceiling);
    assert_eq!(refused.step().unwrap_err().code(), Code::Full);
    let copy = World::from_snapshot(&refused.snapshot().unwrap()).unwrap();
    refused.set_ceiling(SCENE_CEILING);
    judge.step().unwrap();
    for mut world in [refused, copy] {
        world.step().unwrap();
        assert_eq!(world.view().hash(), judge.view().hash());
    }
}

#[test]
fn a_spawn_that_is_refused_is_not_lost() {
    let late = "[[body]]\nshape = { sphere = { radius = 0.5 } }\nspawn_step = 1\n";
    let crowd = scene(&late.repeat(3));
    let [mut refused, mut judge] =
        [crowd.clone(), crowd].map(|crowd| World::from_scene(crowd, ScalarKind::Fixed).unwrap());
    let mut ceiling = SCENE_CEILING;
    ceiling.bodies = 1;
    refused.set_ceiling(ceiling);
    refused.step().unwrap();
    assert!(refused.step().is_err());
    refused.set_ceiling(SCENE_CEILING);
    refused.step().unwrap();
    (0..2).for_each(|_| judge.step().unwrap());
    assert_eq!(refused.view().hash(), judge.view().hash());
}

#[test]
fn bad_files_and_bytes_get_their_codes() {
    let (missing, scalar) = (std::path::Path::new("no such file"), ScalarKind::Fixed);
    assert_eq!(World::load(missing, scalar).unwrap_err().code(), Code::Import);
    assert_eq!(Replay::load(missing).unwrap_err().code(), Code::Io);
    let text = b"neither a replay nor a snapshot, but long enough to be one";
    assert_eq!(Replay::from_bytes(text).unwrap_err().code(), Code::WrongFileKind);
    let bytes = World::new(scalar).view().to_bytes();
    let cut = Snapshot::from_bytes(&bytes[..bytes.len() - 1], None);
    assert_eq!(cut.unwrap_err().code(), Code::Damaged);
}
