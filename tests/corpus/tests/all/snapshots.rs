//! Snapshots and dumps.

use instep::math::lit;
use instep::{Event, FORMAT_VERSION, Header, Heap, Scalar, World};
use instep_corpus::gallery::{BALLOON, LIFT, ROCK, TOP, tenths};
use instep_replay::{Kind, Player};

use crate::framing::sections;
use crate::release::{Release, of_another_simulation};

crate::for_every_release!(
    a_snapshot_opens_whole_in_its_own_format_and_in_the_newest,
    what_no_listing_shows_is_written_back,
    a_dump_has_its_frames,
    work_left_for_the_next_step_is_done,
    a_world_goes_on_calmly_without_its_caches,
);

fn a_snapshot_opens_whole_in_its_own_format_and_in_the_newest<R: Scalar>(release: &Release<R>) {
    let stored = release.file("snapshot");
    for bytes in [release.open(&stored).to_bytes(), stored] {
        release.assert_listed(&release.open(&bytes), "snapshot.txt", release.is_same_simulation());
        release.assert_listed(&release.open(&of_another_simulation(&bytes)), "snapshot.txt", false);
    }
}

/// Such as a character's skid and a tyre's force. The hash covers these only while the simulation lasts.
fn what_no_listing_shows_is_written_back<R: Scalar>(release: &Release<R>) {
    let stored = release.file("snapshot");
    if Header::of(&stored).unwrap().format == FORMAT_VERSION {
        let written = release.open(&of_another_simulation(&stored)).to_bytes();
        // The first section has the hash, and those from 1000 are caches.
        let [stored, written] = [&stored, &written]
            .map(|file| Vec::from_iter(sections(file).filter(|(tag, _)| (1..1000).contains(tag))));
        assert_eq!(stored.len(), written.len());
        for (stored, written) in stored.iter().zip(&written) {
            assert!(stored == written, "section {} has changed", stored.0);
        }
    }
}

fn a_dump_has_its_frames<R: Scalar>(release: &Release<R>) {
    let dump = release.replay("dump");
    assert_eq!((dump.kind(), dump.frames().len(), dump.is_whole()), (Kind::Dump, 2, true));
    let mut player = Player::<R>::new(&dump).unwrap();
    for name in ["before-end.txt", "end.txt"] {
        release.assert_listed(player.world(), name, release.is_same_simulation());
        player.advance().unwrap();
    }
}

/// No listing shows these, as the API cannot read them.
fn work_left_for_the_next_step_is_done<R: Scalar>(release: &Release<R>) {
    let stored = release.file("snapshot");
    for bytes in [of_another_simulation(&stored), stored] {
        let mut world = release.open(&bytes);
        let rock = |world: &World<R, Heap>| {
            world.body(ROCK).map(|rock| [rock.velocity().x, rock.angular_velocity().y]).unwrap()
        };
        let (before, rate) = (rock(&world), f64::from(world.settings().rate));
        world.step().unwrap();

        assert!(world.body(LIFT).unwrap().position().abs_diff_eq(tenths(-52, 25, 2), lit!(0.001)));
        for ((after, before), acceleration) in
            rock(&world).into_iter().zip(before).zip([50.0, 25.0])
        {
            let found = (after - before).to_f64() * rate;
            // The rock is damped, and tumbles.
            assert!((found / acceleration - 1.0).abs() < 0.2, "{found} for {acceleration}");
        }
        assert!(world.events().contains(&Event::Woke(TOP)));
        assert!(world.events().iter().any(|event| {
            matches!(event, Event::ContactEnded(info) if info.colliders.iter().any(|id| id.body() == BALLOON))
        }));
    }
}

/// A servo that lost its turns would swing through them, and lost contacts would all begin again.
fn a_world_goes_on_calmly_without_its_caches<R: Scalar>(release: &Release<R>) {
    let mut world = release.open(&of_another_simulation(&release.file("snapshot")));
    let twists = |world: &World<R, Heap>| {
        Vec::from_iter(world.joints().map(|joint| joint.positions()[3].to_f64()))
    };
    let sleepers = |world: &World<R, Heap>| {
        Vec::from_iter(world.bodies().filter(|body| body.is_asleep()).map(|body| body.id()))
    };
    let (wound, asleep) = (twists(&world), sleepers(&world));
    let touching = Vec::from_iter(world.contacts().map(|info| (info.colliders, info.parts)));
    assert!(
        wound.iter().any(|twist| twist.abs() > 7.0) && !asleep.is_empty() && !touching.is_empty()
    );

    world.step().unwrap();
    for (before, after) in wound.into_iter().zip(twists(&world)) {
        assert!((after - before).abs() < 1.0, "a joint went from {before} to {after}");
    }
    assert!(asleep.iter().all(|body| sleepers(&world).contains(body)));
    for event in world.events() {
        assert!(
            !matches!(event, Event::ContactBegan(info) if touching.contains(&(info.colliders, info.parts)))
        );
    }
}
