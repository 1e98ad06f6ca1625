//! What the fuzzers do with each input. A checksum would stop nearly every mutation at the door, so
//! each input is tried both as it is and with its checksums made good.

use std::sync::LazyLock;

use instep::fixed::{Body, GeometrySet, Shape, Snapshot, World, real, vec3};
use instep::math::{Digest, Fixed, ScalarKind};
use instep::{Capacity, Heap, Scalar, SoftBody, SoftShape};
use instep_replay::{Player, Replay, diff};

/// What the sample snapshot names.
static GEOMETRY: LazyLock<GeometrySet> = LazyLock::new(|| {
    let (mut set, path) =
        (GeometrySet::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/samples/yard.geometry"));
    set.import(&std::fs::read(path).unwrap()).unwrap();
    for soft in laundry().soft_bodies() {
        set.insert_soft(soft.shape());
    }
    set
});

/// A sample with a soft body of each kind, pinned and torn.
///
/// # Panics
/// If the engine refuses it.
pub fn laundry() -> World {
    let mut world = World::new();
    let peg = world.add(Body::dynamic(Shape::sphere(real!(0.2))).at(vec3!(0, 1, 0))).unwrap();
    let shapes = [
        SoftShape::rope(vec3!(0, 0, 0), vec3!(1, 0, 0), 3),
        SoftShape::sheet(vec3!(0, 0, 0), [vec3!(1, 0, 0), vec3!(0, 0, 1)], [1, 2]),
        SoftShape::block(vec3!(0.2, 0.2, 0.2), [1; 3]),
    ];
    for (shape, holder) in shapes.into_iter().zip([None, Some(peg), None]) {
        let body = SoftBody::new(real!(20)).with_max_substeps(4).with_tear_strain(real!(0.001));
        let id = world.add_soft(&shape.unwrap(), body).unwrap();
        world.pin(id, 0, holder).unwrap();
    }
    (0..30).for_each(|_| world.step().unwrap());
    assert!(world.soft_bodies().any(|soft| soft.torn().next().is_some()));
    world
}

/// Room for the samples, and for no input to take long.
fn ceiling() -> Capacity {
    let mut ceiling = Capacity::UNLIMITED;
    (ceiling.bodies, ceiling.colliders, ceiling.joints, ceiling.contacts) = (64, 128, 64, 2048);
    ceiling
}

/// Decodes a snapshot or geometry, and steps whatever is accepted. Returns whether anything was.
///
/// # Panics
/// If the engine does, or if an accepted world does not come back from its own bytes.
pub fn snapshot(bytes: &[u8]) -> bool {
    let sealed = seal_snapshot(bytes);
    let accepted = [bytes, &sealed].map(|bytes| {
        let imported = GeometrySet::new().import(bytes).is_ok();
        _ = GEOMETRY.missing(bytes);
        let fixed = Snapshot::decode_within(bytes, &*GEOMETRY, ceiling()).map(exercise).is_ok();
        let float = instep::Snapshot::<f32, Heap>::decode_within(bytes, &[], ceiling())
            .map(exercise)
            .is_ok();
        imported || fixed || float
    });
    accepted.contains(&true)
}

fn exercise<R: Scalar>(snapshot: instep::Snapshot<R, Heap>) {
    let mut world = snapshot.into_world();
    let geometry = instep::GeometrySet::of(&world);
    for _ in 0..3 {
        let again = instep::Snapshot::<R, Heap>::decode(&world.to_bytes(), &geometry).unwrap();
        assert_eq!(again.world().hash(), world.hash());
        world.contacts().for_each(drop);
        world.step().unwrap();
    }
}

/// Reads a replay or a dump, and plays whatever is accepted. Returns whether anything was.
///
/// # Panics
/// If the engine does.
pub fn replay(bytes: &[u8]) -> bool {
    let sealed = seal_replay(bytes);
    let [first, second] =
        [bytes, &sealed].map(|bytes| Some(Replay::from_bytes(bytes).ok()?.with_ceiling(ceiling())));
    let Some(replay) = first.or(second) else { return false };
    match replay.scalar() {
        ScalarKind::F32 => play::<f32>(&replay),
        _ => play::<Fixed>(&replay),
    }
}

fn play<R: Scalar>(replay: &Replay) -> bool {
    _ = replay.verify::<R>();
    _ = diff::<R>(replay, replay);
    let Ok(mut player) = Player::<R>::new(replay) else { return false };
    while let Ok(Some(_)) = player.advance() {}
    true
}

/// Gives a snapshot or geometry the length and checksum that `docs/formats.md` asks for.
pub fn seal_snapshot(bytes: &[u8]) -> Vec<u8> {
    let mut sealed = bytes.to_vec();
    if let Some((covered, checksum)) = sealed.split_last_chunk_mut::<8>()
        && let Some(length) = covered.get_mut(17..25)
    {
        length.copy_from_slice(&(bytes.len() as u64).to_le_bytes());
        *checksum = Digest::new().add_bytes(covered).finish().to_le_bytes();
    }
    sealed
}

/// Gives each block of a replay or a dump the checksum that `docs/formats.md` asks for.
pub fn seal_replay(bytes: &[u8]) -> Vec<u8> {
    let chain = |earlier: u64, bytes: &[u8]| Digest::new().add(&earlier).add_bytes(bytes).finish();
    let mut sealed = bytes.to_vec();
    let Some((header, mut rest)) = sealed.split_at_mut_checked(17) else { return sealed };
    let mut checksum = chain(0, header);
    while let Some(&mut [a, b, c, d, ref mut complement @ ..]) = rest.split_off_mut(..8) {
        let length = u32::from_le_bytes([a, b, c, d]);
        complement.copy_from_slice(&(!length).to_le_bytes());
        let (Some(body), Some(place)) =
            (rest.split_off_mut(..length as usize), rest.split_off_mut(..8))
        else {
            break;
        };
        checksum = chain(checksum, body);
        place.copy_from_slice(&checksum.to_le_bytes());
    }
    sealed
}
