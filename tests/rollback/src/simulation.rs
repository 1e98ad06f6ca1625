//! One run goes straight through some random operations, on 1, 2, 3 and 8 threads by turns. Another
//! mispredicts them, rolls back, and goes through bytes.
//! The two must match at every step, and record the same replay.

use std::collections::HashSet;
use std::mem::discriminant;
use std::ops::AddAssign;
use std::time::Duration;

use instep::math::Rng;
use instep::threads::Rayon;
use instep::{Error, Event, GeometrySet, Heap, History, Scalar, Snapshot, Storage, World};
use instep_replay::{Recorder, Replay, Verdict};

use crate::operations::{arena, operate};

/// The most steps that are rolled back at once.
const DEPTH: u64 = 8;

/// What a run went through, which shows that it tested something.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "each is a count of what it names")]
pub struct Tally {
    pub steps: u64,
    pub operations: u64,
    pub refusals: u64,
    pub rollbacks: u64,
    pub trips_through_bytes: u64,
    /// Summed over the steps.
    pub wheels_on_the_ground: u64,
    /// Likewise.
    pub soft_bodies: u64,
    /// The most in one run.
    pub kinds_of_event: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.steps += other.steps;
        self.operations += other.operations;
        self.refusals += other.refusals;
        self.rollbacks += other.rollbacks;
        self.trips_through_bytes += other.trips_through_bytes;
        self.wheels_on_the_ground += other.wheels_on_the_ground;
        self.soft_bodies += other.soft_bodies;
        self.kinds_of_event = self.kinds_of_event.max(other.kinds_of_event);
    }
}

/// What the straight run saw in one step.
#[derive(Debug, PartialEq)]
struct Seen<R> {
    outcomes: Vec<Result<(), Error>>,
    events: Vec<Event<R>>,
    wheels_on_the_ground: usize,
    soft_bodies: usize,
    hash: u64,
}

fn advance<R: Scalar, S: Storage>(
    world: &mut World<R, S>,
    seed: u64,
    step: impl FnOnce(&mut World<R, S>) -> Result<(), Error>,
) -> Seen<R> {
    let outcomes = operate(world, seed);
    step(world).unwrap();
    let wheels = world.vehicles().flat_map(|vehicle| vehicle.wheels());
    let wheels_on_the_ground = wheels.filter(|wheel| wheel.ground().is_some()).count();
    let soft_bodies = world.soft_bodies().len();
    Seen {
        outcomes,
        events: world.events().into(),
        wheels_on_the_ground,
        soft_bodies,
        hash: world.hash(),
    }
}

/// Makes both runs: the straight one on the heap, and the other in the storage `S`.
///
/// # Panics
/// If they differ. The same seed does so again.
pub fn run<R: Scalar, S: Storage>(seed: u64, steps: u64) -> Tally {
    let mut straight = arena::<R, Heap>();
    let mut recorder = Recorder::start(&mut straight, Vec::new()).unwrap();
    let pools =
        [1, 2, 3, 8].map(|threads| Rayon::new(threads).unwrap().with_shortest_job(Duration::ZERO));
    let turns = (0..steps).zip(pools.iter().cycle());
    let expected: Vec<_> =
        turns.map(|(_, pool)| advance(&mut straight, seed, |world| world.step_on(pool))).collect();
    recorder.confirm_all(&mut straight).unwrap();
    let expected_replay = recorder.finish(&mut straight).unwrap();

    let mut peer = Peer::<R, S>::new(seed);
    let mut recorder = Recorder::start(&mut *peer.world, Vec::new()).unwrap();
    while let Some(expected) = expected.get(peer.world.step_count() as usize) {
        peer.history.save(&peer.world).unwrap();
        let seen = advance(&mut peer.world, seed, World::step);
        assert_eq!(seen, *expected, "seed {seed}, step {}", peer.world.step_count());
        if peer.world.step_count() < steps {
            peer.stray();
        }
        recorder.confirm(&mut peer.world, peer.confirmed).unwrap();
    }
    assert!(peer.world.to_bytes() == straight.to_bytes(), "seed {seed}: the last states differ");
    let replay = recorder.finish(&mut peer.world).unwrap();
    assert!(replay == expected_replay, "seed {seed}: the replays differ");
    let verdict = Replay::from_bytes(&replay).and_then(|replay| replay.verify::<R>());
    assert_eq!(verdict.unwrap(), Verdict::Verified { steps }, "seed {seed}");

    let outcomes = || expected.iter().flat_map(|seen| &seen.outcomes);
    let kinds: HashSet<_> =
        expected.iter().flat_map(|seen| &seen.events).map(discriminant).collect();
    Tally {
        steps,
        operations: outcomes().count() as u64,
        refusals: outcomes().filter(|outcome| outcome.is_err()).count() as u64,
        wheels_on_the_ground: expected.iter().map(|seen| seen.wheels_on_the_ground as u64).sum(),
        soft_bodies: expected.iter().map(|seen| seen.soft_bodies as u64).sum(),
        kinds_of_event: kinds.len(),
        ..peer.tally
    }
}

struct Peer<R: Scalar, S: Storage> {
    seed: u64,
    rng: Rng,
    world: Box<World<R, S>>,
    history: Box<History<R, S, { DEPTH as usize + 4 }>>,
    /// No rollback goes before this step.
    confirmed: u64,
    /// What it has been sent so far.
    geometry: GeometrySet<R>,
    tally: Tally,
}

impl<R: Scalar, S: Storage> Peer<R, S> {
    fn new(seed: u64) -> Self {
        let (world, history, geometry) = (Box::new(arena()), Box::default(), GeometrySet::new());
        Self {
            seed,
            rng: Rng::new(!seed),
            world,
            history,
            confirmed: 0,
            geometry,
            tally: Tally::default(),
        }
    }

    /// May do something that must leave no trace.
    fn stray(&mut self) {
        let now = self.world.step_count();
        self.confirmed = self.confirmed.max(now.saturating_sub(DEPTH));
        match self.rng.below(40) {
            0 | 1 => self.mispredict(),
            2 | 3 => {
                let snapshot = self.through_bytes(None);
                self.world.restore(&snapshot).unwrap();
            }
            4 => self.world.rebuild_broad_phase(),
            5 => self.interrupt_changes(),
            _ => {}
        }
    }

    fn mispredict(&mut self) {
        let now = self.world.step_count();
        for _ in 0..self.rng.below(4) {
            self.history.save(&self.world).unwrap();
            advance(&mut self.world, self.rng.next_u64(), World::step);
        }
        self.history.save(&self.world).unwrap();
        let back = now - u64::from(self.rng.below((now - self.confirmed) as u32 + 1));
        if self.rng.below(4) == 0 {
            let snapshot = self.through_bytes(Some(back));
            self.world.restore(&snapshot).unwrap();
        } else {
            self.history.roll_back(&mut self.world, back).unwrap();
        }
        self.tally.rollbacks += 1;
    }

    /// A snapshot between the changes and their step holds pushes, targets and contacts of bodies
    /// that have gone.
    fn interrupt_changes(&mut self) {
        let before = Box::new(self.world.snapshot());
        operate(&mut self.world, self.rng.next_u64());
        let mut copy = self.through_bytes(None).into_world();
        copy.step().unwrap();
        self.world.step().unwrap();
        assert!(
            copy.to_bytes() == self.world.to_bytes(),
            "seed {}, step {}",
            self.seed,
            copy.step_count()
        );
        self.world.restore(&before).unwrap();
    }

    /// The world or one of its frames, as a late joiner gets it.
    fn through_bytes(&mut self, frame: Option<u64>) -> Box<Snapshot<R, S>> {
        let world = frame.map_or(&*self.world, |step| self.history.at(step).unwrap());
        let (bytes, place) =
            (world.to_bytes(), format!("seed {}, step {}", self.seed, world.step_count()));
        let wanted = self.geometry.missing(&bytes).expect(&place);
        self.geometry.import(&GeometrySet::of(world).export(&wanted).expect(&place)).expect(&place);
        let snapshot = Box::new(Snapshot::decode(&bytes, &self.geometry).expect(&place));
        assert!(snapshot.world().to_bytes() == bytes, "{place}: decoding changed something");
        self.tally.trips_through_bytes += 1;
        snapshot
    }
}
