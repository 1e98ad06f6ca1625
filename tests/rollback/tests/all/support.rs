//! A small scene with one of everything, and ways to take its bytes apart.

use std::collections::BTreeMap;

use instep::fixed::{
    Body, Character, Collider, Freedom, Geometry, Joint, Shape, World, real, vec3,
};
use instep::{BodyId, SIMULATION_VERSION};
use instep_replay::{Recorder, Replay, note_game_hash, note_input};
use instep_rollback_tests::hostile::seal_snapshot;

pub(crate) const CRATE: BodyId = BodyId::from_bits(1);
pub(crate) const ROCK: BodyId = BodyId::from_bits(2);
pub(crate) const DOOR: BodyId = BodyId::from_bits(3);
pub(crate) const WALKER: BodyId = BodyId::from_bits(5);

/// The tags of the sections that the tests change.
pub(crate) const SETTINGS: u32 = 0;
pub(crate) const BODIES: u32 = 1;
pub(crate) const JOINTS: u32 = 3;
pub(crate) const CONTACT_PAIRS: u32 = 8;
pub(crate) const FIRST_CACHE: u32 = 1000;
pub(crate) const CONTACTS: u32 = 1002;

/// The bytes of a new body's cache when all else is as predicted: seven of flags, and its revision.
pub(crate) const PLAIN_BODY_CACHE: usize = 8;

pub(crate) fn rock() -> Geometry {
    Geometry::hull(&[vec3!(0, 0, 0), vec3!(1, 0, 0), vec3!(0, 1, 0), vec3!(0, 0, 1)]).unwrap()
}

pub(crate) fn ball() -> Body {
    Body::dynamic(Shape::sphere(real!(0.25))).at(vec3!(-5, 3, 0))
}

/// A floor, a crate, a rock, a hinged door, a sensor round the crate, a character, and an unused id.
pub(crate) fn yard() -> World {
    let mut world = World::new();
    let cube = Shape::cuboid(vec3!(0.5, 0.5, 0.5));
    let bodies = [
        Body::stationary(Shape::cuboid(vec3!(20, 1, 20))).at(vec3!(0, -1, 0)),
        Body::dynamic(cube).at(vec3!(0, 0.5, 0)).with_tag(77).with_damping(real!(0.25), real!(0)),
        Body::dynamic(rock()).at(vec3!(3, 0, 0)),
        Body::dynamic(cube).at(vec3!(-1, 3, 4)),
        Body::stationary(Collider::new(Shape::sphere(real!(1))).as_sensor()),
    ];
    let [floor, ..] = bodies.map(|body| world.add(body).unwrap());
    let walker = Body::kinematic(Shape::capsule(real!(0.5), real!(0.25))).at(vec3!(0, 0.8, -4));
    world.add_character(walker, Character::default().walking(vec3!(1, 0, 0))).unwrap();
    world
        .add_joint(Joint::hinge([floor, DOOR], vec3!(0, 3, 4), vec3!(0, 0, 1), Freedom::FREE))
        .unwrap();
    world.set_excluded([CRATE, ROCK], true).unwrap();
    let gone = world.add(ball()).unwrap();
    world.remove(gone).unwrap();
    world
}

pub(crate) fn stepped(mut world: World, steps: u64) -> World {
    (0..steps).for_each(|_| world.step().unwrap());
    world
}

/// Records the yard with a keyframe every 20 steps. `meddle` comes before each step, with its number.
pub(crate) fn record(steps: u64, mut meddle: impl FnMut(&mut World, u64)) -> Vec<u8> {
    let mut world = yard();
    let mut recorder = Recorder::start(&mut world, Vec::new()).unwrap();
    recorder.set_keyframe_interval(&mut world, 20).unwrap();
    for step in 1..=steps {
        note_input(&mut world, &[step as u8]);
        if step == 3 {
            world.add(ball()).unwrap();
        }
        meddle(&mut world, step);
        world.step().unwrap();
        note_game_hash(&mut world, 1000 + step).unwrap();
        recorder.confirm_all(&mut world).unwrap();
    }
    recorder.finish(&mut world).unwrap()
}

pub(crate) fn read(bytes: &[u8]) -> Replay {
    Replay::from_bytes(bytes).unwrap()
}

/// Changes a world where its recorder cannot see, as a stray write to its memory would.
pub(crate) fn corrupt(world: &mut World, change: impl FnOnce(&mut World)) {
    let journal = world.journal_mut().take();
    change(world);
    *world.journal_mut() = journal;
}

/// Takes a snapshot apart as `docs/formats.md` says, edits its sections, and makes its checksum good.
pub(crate) fn edited(snapshot: &[u8], edit: impl FnOnce(&mut BTreeMap<u32, Vec<u8>>)) -> Vec<u8> {
    let (header, mut rest) = snapshot[..snapshot.len() - 8].split_at(25);
    let mut sections = BTreeMap::new();
    while let Some((tag, after)) = rest.split_first_chunk() {
        let (length, after) = after.split_first_chunk().unwrap();
        let (records, after) = after.split_at(u64::from_le_bytes(*length) as usize);
        sections.insert(u32::from_le_bytes(*tag), records.to_vec());
        rest = after;
    }
    edit(&mut sections);
    let framed = sections.iter().flat_map(|(tag, records)| {
        [&tag.to_le_bytes()[..], &(records.len() as u64).to_le_bytes(), records].concat()
    });
    seal_snapshot(&header.iter().copied().chain(framed).chain([0; 8]).collect::<Vec<_>>())
}

/// As [`edited`], for one section.
pub(crate) fn with_section(snapshot: &[u8], tag: u32, edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    edited(snapshot, |sections| edit(sections.entry(tag).or_default()))
}

/// The same bytes under the next simulation version. Their checksums are then wrong.
pub(crate) fn of_another_version(bytes: &[u8]) -> Vec<u8> {
    [&bytes[..12], &(SIMULATION_VERSION + 1).to_le_bytes(), &bytes[16..]].concat()
}
