//! Replays: read, verified, recorded again and compared.

use instep::{FORMAT_VERSION, Scalar};
use instep_corpus::gallery::ROCK;
use instep_corpus::script;
use instep_replay::{Cause, Player, Recorder, Replay, Verdict, diff, note_input, rerecord};

use crate::release::Release;

crate::for_every_release!(
    a_replay_has_its_start_its_end_and_its_notes,
    a_replay_holds_the_calls_that_were_made,
    files_of_two_formats_are_compared_by_meaning,
);

fn a_replay_has_its_start_its_end_and_its_notes<R: Scalar>(release: &Release<R>) {
    let replay = release.replay("replay");
    let mut player = Player::<R>::new(&replay).unwrap();
    release.assert_listed(player.world(), "start.txt", release.is_same_simulation());
    player.seek(usize::MAX).unwrap();
    release.assert_listed(player.world(), "end.txt", release.is_same_simulation());

    for (frame, step) in replay.frames()[1..].iter().zip(0..) {
        assert_eq!(Vec::from_iter(frame.inputs()), [[step as u8, 7]]);
        assert_eq!(frame.game_hash(), Some(1000 + step));
    }
    let verdict = match release.is_same_simulation() {
        true => Verdict::Verified { steps: replay.frames().len() as u64 - 1 },
        false => Verdict::OtherVersion { simulation: replay.simulation() },
    };
    assert_eq!(replay.verify::<R>().unwrap(), verdict);
}

/// Records the script from the replay's start. With `meddle`, one step has one more change.
fn record_script<R: Scalar>(replay: &Replay, meddle: Option<u64>) -> Replay {
    let mut world = Player::<R>::new(replay).unwrap().world().clone();
    let start = world.snapshot();
    let mut recorder = Recorder::start(&mut world, Vec::new()).unwrap();
    for step in 0..replay.frames().len() as u64 - 1 {
        note_input(&mut world, &[step as u8, 7]);
        script::act(&mut world, &start, step).unwrap();
        if meddle == Some(step) {
            world.set_gravity_scale(ROCK, R::TWO).unwrap();
        }
        world.step().unwrap();
        recorder.confirm_all(&mut world).unwrap();
    }
    Replay::from_bytes(&recorder.finish(&mut world).unwrap()).unwrap()
}

/// This holds under any simulation version: both sides are simulated here.
fn a_replay_holds_the_calls_that_were_made<R: Scalar>(release: &Release<R>) {
    let (old, mut bytes) = (release.replay("replay"), Vec::new());
    assert_eq!(rerecord::<R>(&old, &mut bytes, &mut || {}).unwrap().refused, 0);
    let new = Replay::from_bytes(&bytes).unwrap();
    assert_eq!((new.format(), new.frames().len()), (FORMAT_VERSION, old.frames().len()));
    assert!(matches!(new.verify::<R>().unwrap(), Verdict::Verified { .. }));

    let comparison = diff::<R>(&new, &record_script::<R>(&old, None)).unwrap();
    assert_eq!((comparison.first_other_input, comparison.parting), (None, None));
}

fn files_of_two_formats_are_compared_by_meaning<R: Scalar>(release: &Release<R>) {
    let (replay, dump) = (release.replay("replay"), release.replay("dump"));
    let mut others = vec![dump.clone()];
    // `diff` refuses two simulation versions.
    others.extend(release.is_same_simulation().then(|| record_script::<R>(&replay, None)));
    for pair in others.iter().flat_map(|other| [[&replay, other], [other, &dump]]) {
        let comparison = diff::<R>(pair[0], pair[1]).unwrap();
        assert_eq!((comparison.first_other_input, comparison.parting), (None, None));
    }

    if release.is_same_simulation() {
        // The last step has a keyframe, so one side's fields come from the old format.
        let meddled = record_script::<R>(&replay, Some(replay.frames().len() as u64 - 2));
        let parting = diff::<R>(&replay, &meddled).unwrap().parting.unwrap();
        assert_eq!((parting.step, parting.cause), (dump.frames()[1].step(), Cause::Inputs));
        let fields = Vec::from_iter(parting.fields.iter().map(|each| each.field.as_str()));
        assert!(
            fields.contains(&"gravity_scale") && !fields.contains(&"fingerprint"),
            "{fields:?}"
        );
    }
}
