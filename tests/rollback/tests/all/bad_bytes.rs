//! Bytes that are cut, flipped, oversized, foreign or impossible.

use instep::fixed::{Coupling, Freedom, Joint, JointId, Number, Snapshot, Vec3, World, real, vec3};
use instep::math::{Rng, ScalarKind};
use instep::{Capacity, DecodeError, Error, Heap, Quantity, Resource, Section};
use instep_replay::{Replay, Verdict};
use instep_rollback_tests::hostile::{self, seal_replay, seal_snapshot};
use instep_rollback_tests::operations::{arena, operate};

use crate::support::*;

fn refusal(bytes: &[u8]) -> DecodeError {
    Snapshot::decode(bytes, &[rock()]).unwrap_err()
}

fn sample() -> Vec<u8> {
    stepped(yard(), 5).to_bytes()
}

fn flipped(bytes: &[u8], place: usize) -> Vec<u8> {
    let mut flipped = bytes.to_vec();
    flipped[place] ^= 1 << (place % 8);
    flipped
}

/// Replaces the first occurrence of a number, which is a zigzag varint of its bits.
fn replace(records: &mut Vec<u8>, old: Number, new: Number) {
    let [old, new] = [old, new].map(|number| {
        let bits = number.to_bits();
        let rests = std::iter::successors(Some((bits << 1 ^ bits >> 63) as u64), |rest| {
            Some(rest >> 7).filter(|&rest| rest > 0)
        });
        rests.map(|rest| rest as u8 & 0x7f | u8::from(rest > 0x7f) << 7).collect::<Vec<_>>()
    });
    let start = records.windows(old.len()).position(|window| window == old).unwrap();
    records.splice(start..start + old.len(), new);
}

#[test]
fn every_cut_and_every_flip_of_a_snapshot_is_refused() {
    let bytes = sample();
    for place in 0..bytes.len() {
        assert!(matches!(refusal(&bytes[..place]), DecodeError::CutShort { .. }), "{place}");
        let error = refusal(&flipped(&bytes, place));
        assert!(place < 25 || error == DecodeError::Damaged, "{place}: {error}");
    }
}

#[test]
fn foreign_bytes_are_named() {
    let bytes = sample();
    let length = bytes.len() as u64;
    assert_eq!(refusal(b"steps = 600\n"), DecodeError::WrongKind("a snapshot"));
    assert_eq!(
        refusal(&[&bytes[..], &[0; 9]].concat()),
        DecodeError::TooLong { found: length + 9, expected: length }
    );
    assert_eq!(refusal(&[&bytes[..8], &[3, 0, 0, 0]].concat()), DecodeError::UnknownFormat(3));
    assert_eq!(
        Snapshot::decode(&bytes, &[]).err(),
        Some(DecodeError::MissingGeometry(rock().fingerprint()))
    );
    let expected = DecodeError::OtherScalar { found: ScalarKind::Fixed, expected: ScalarKind::F32 };
    assert_eq!(instep::Snapshot::<f32, Heap>::decode(&bytes, &[]).err(), Some(expected));
}

#[test]
fn a_good_checksum_does_not_pass_a_value_outside_the_envelope() {
    let mut world = yard();
    world.set_velocity(CRATE, vec3!(123, 0, 0)).unwrap();
    for (old, quantity) in [(real!(0.5), Quantity::Position), (real!(123), Quantity::Speed)] {
        let bytes = with_section(&world.to_bytes(), BODIES, |records| {
            replace(records, old, real!(2_000_000))
        });
        let expected = DecodeError::Refused {
            section: Section::Bodies,
            record: 1,
            reason: Error::OutOfRange(quantity),
        };
        assert_eq!(refusal(&bytes), expected);
    }
}

#[test]
fn a_good_checksum_does_not_pass_a_cache_that_is_not_where_its_body_is() {
    // After the first, a ball's cache is flags but for its revision. Primitive 16 is its x.
    let mut world = World::new();
    (0..2).for_each(|_| _ = world.add(ball()).unwrap());
    let bytes = with_section(&world.to_bytes(), FIRST_CACHE, |records| {
        let flags = records.len() - PLAIN_BODY_CACHE + 2;
        // 64 m more, which is 2^39 in zigzag code and so a prefix varint of six bytes.
        records.splice(flags..=flags, [1, 0x20, 0, 0, 0, 0, 0x20]);
    });
    let reason = "it does not match its object";
    let expected = DecodeError::Impossible { section: Section::BodyCaches, record: 1, reason };
    assert_eq!(refusal(&bytes), expected);
}

#[test]
fn a_good_checksum_does_not_pass_caches_without_their_objects() {
    let bytes = edited(&sample(), |sections| _ = sections.remove(&CONTACT_PAIRS));
    assert!(matches!(
        refusal(&bytes),
        DecodeError::Impossible { section: Section::Contacts, record: 0, .. }
    ));
    let bytes = with_section(&sample(), FIRST_CACHE, |records| records.extend([0; 7]));
    assert!(matches!(
        refusal(&bytes),
        DecodeError::Impossible { section: Section::BodyCaches, record: 7, .. }
    ));
}

#[test]
fn a_good_checksum_does_not_pass_an_index_out_of_range() {
    // The first body comes after the masks of the pair and of its key.
    let bytes = with_section(&sample(), CONTACT_PAIRS, |records| records[2] = 99);
    let reason = Error::NoBody(instep::BodyId::from_bits(99));
    assert_eq!(
        refusal(&bytes),
        DecodeError::Refused { section: Section::ContactPairs, record: 0, reason }
    );
}

#[test]
fn a_good_checksum_does_not_pass_a_leader_that_is_not_there() {
    let mut world = yard();
    let hinge = Joint::hinge([CRATE, ROCK], Vec3::ZERO, Vec3::Y, Freedom::FREE);
    let leader = world.add_joint(hinge.with_index(77)).unwrap();
    world.add_joint(hinge.with_coupling(Coupling::new(leader, real!(1), real!(0)))).unwrap();
    // The coupling's mask of fields, and then its leader's index and generation.
    for (id, reason) in [
        ([77, 1], Error::NoLeader(JointId::from_bits(1 << 32 | 77))),
        ([1, 0], Error::OwnLeader(JointId::from_bits(1))),
    ] {
        let bytes = with_section(&world.to_bytes(), JOINTS, |records| {
            let start = records.windows(3).position(|window| window == [3, 77, 0]).unwrap();
            records[start + 1..start + 3].copy_from_slice(&id);
        });
        let expected = DecodeError::Refused { section: Section::Joints, record: 1, reason };
        assert_eq!(refusal(&bytes), expected);
    }
}

#[test]
fn what_a_later_release_added_is_named_and_never_passed_over() {
    let with_object = with_section(&sample(), 999, |records| records.push(0));
    assert_eq!(refusal(&with_object), DecodeError::UnknownSection(999));
    let with_field = with_section(&sample(), BODIES, |records| records[0] |= 0x40);
    assert_eq!(
        refusal(&with_field),
        DecodeError::UnknownField { section: Section::Bodies, record: 0 }
    );
    let with_event = with_section(&sample(), 7, |records| *records = vec![100]);
    assert_eq!(
        refusal(&with_event),
        DecodeError::UnknownField { section: Section::Events, record: 0 }
    );
}

#[test]
fn a_flood_of_unused_ids_stops_at_the_ceiling() {
    let bytes = with_section(&sample(), BODIES, |records| records.extend(vec![0; 2_000_000]));
    let mut ceiling = Capacity::UNLIMITED;
    ceiling.bodies = 100;
    let reason = Error::Full { resource: Resource::Bodies, needed: 101, limit: 100 };
    let expected = DecodeError::Refused { section: Section::Bodies, record: 100, reason };
    assert_eq!(Snapshot::decode_within(&bytes, &[rock()], ceiling).err(), Some(expected));
}

#[test]
fn a_change_with_a_flood_of_colliders_is_refused_before_they_take_memory() {
    let more = vec![instep::Collider::new(instep::fixed::Shape::sphere(real!(1))); 10_000];
    let (bytes, _) = instep::Change::AddBody(ball(), more.into()).encode();
    let (mut ceiling, mut outcome) = (Capacity::UNLIMITED, None);
    ceiling.colliders = 100;
    let allocations = allocation_counter::measure(|| {
        outcome =
            instep::Change::<Number>::decode(&bytes, instep::FORMAT_VERSION, &[], &ceiling).err();
    });
    let reason = Error::Full { resource: Resource::Colliders, needed: 10_000, limit: 100 };
    assert_eq!(
        outcome,
        Some(DecodeError::Refused { section: Section::Changes, record: 0, reason })
    );
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn every_flip_of_a_replay_is_refused() {
    let bytes = record(6, |_, _| {});
    assert!((0..bytes.len()).all(|place| Replay::from_bytes(&flipped(&bytes, place)).is_err()));
    assert!(Replay::from_bytes(&[&bytes[..], b"more"].concat()).is_err());
}

#[test]
fn a_replay_that_is_cut_anywhere_verifies_up_to_its_last_whole_step() {
    let bytes = record(6, |_, _| {});
    let mut seen = Vec::new();
    for length in (0..bytes.len()).step_by(7) {
        // After a power cut, the lost part may read as zeros.
        let zeroed = [&bytes[..length], &vec![0; bytes.len() - length]].concat();
        match Replay::from_bytes(&bytes[..length]) {
            Ok(replay) => {
                let Verdict::CutShort { steps } = replay.verify::<Number>().unwrap() else {
                    panic!("{length}")
                };
                assert_eq!(read(&zeroed).frames().len(), replay.frames().len(), "{length}");
                seen.push(steps);
            }
            Err(error) => assert!(
                seen.is_empty() && matches!(error, instep_replay::Error::NoStart),
                "{error}"
            ),
        }
    }
    seen.dedup();
    assert_eq!(seen, [0, 1, 2, 3, 4, 5, 6]);
}

/// The quick form of the fuzzers. Returns how many of the mutants are accepted.
fn mutate(samples: &[Vec<u8>], count: usize, target: fn(&[u8]) -> bool) -> usize {
    let mut rng = Rng::new(7);
    let mutants = samples.iter().cycle().take(count).map(|sample| {
        let mut bytes = sample.clone();
        for _ in 0..=rng.below(3) {
            let place = rng.below(bytes.len() as u32) as usize;
            match rng.below(4) {
                0 => bytes[place] = [0, 1, 0x7f, 0xff][rng.below(4) as usize],
                1 => bytes[place] = rng.next_u32() as u8,
                _ => bytes[place] ^= 1 << rng.below(7),
            }
        }
        bytes
    });
    mutants.filter(|bytes| target(bytes)).count()
}

#[test]
fn mutated_snapshots_are_refused_or_safe_to_step() {
    let mut floats = arena::<f32, Heap>();
    for _ in 0..60 {
        operate(&mut floats, 4);
        floats.step().unwrap();
    }
    let tabled: Vec<_> = floats
        .bodies()
        .map(|body| body.id())
        .filter(|&body| {
            let has_tables = floats.colliders(body).any(|(_, each)| each.geometry.is_shared());
            has_tables || floats.soft_body(body).is_ok()
        })
        .collect();
    tabled.into_iter().for_each(|body| floats.remove(body).unwrap());
    let geometry = instep::GeometrySet::of(&yard()).export(&[rock().fingerprint()]).unwrap();
    let asleep = stepped(yard(), 70).to_bytes();
    let without_caches = seal_snapshot(&of_another_version(&asleep));
    let format_1 = include_bytes!("../../../corpus/files/1c53860/yard.snapshot").to_vec();
    let soft = hostile::laundry();
    let shapes = instep::GeometrySet::of(&soft);
    let shapes = shapes.export(&shapes.fingerprints().collect::<Vec<_>>()).unwrap();
    let (floats, soft) = (floats.to_bytes(), soft.to_bytes());
    let samples = [sample(), asleep, floats, geometry, without_caches, format_1, soft, shapes];
    assert!(
        samples.iter().all(|sample| seal_snapshot(sample) == *sample && hostile::snapshot(sample))
    );
    let accepted = mutate(&samples, 6000, hostile::snapshot);
    assert!((600..5400).contains(&accepted), "{accepted}");
}

#[test]
fn mutated_replays_are_refused_or_safe_to_play() {
    let bytes = record(8, |world, step| drop(operate(world, step)));
    assert_eq!(seal_replay(&bytes), bytes);
    let format_1 = include_bytes!("../../../corpus/files/1c53860/yard.replay").to_vec();
    let accepted = mutate(&[bytes, format_1], 1200, hostile::replay);
    assert!((120..1180).contains(&accepted), "{accepted}");
}
