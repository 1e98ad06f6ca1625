use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::time::Duration;
use std::vec::Vec;
use std::{thread, vec};

use proptest::prelude::*;

use crate::{Items, Jobs, Pool, Runs, Workers};

/// The ways that a pool may keep its word, and one in which it does not.
#[derive(Clone, Copy, Debug)]
enum Manner {
    AtOnce,
    Backward,
    Never,
}

#[derive(Debug)]
struct Eager(usize, Manner);

impl Pool for Eager {
    fn threads(&self) -> usize {
        self.0
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        assert!(count <= self.0);
        match self.1 {
            Manner::AtOnce => thread::scope(|scope| {
                (0..count).for_each(|each| _ = scope.spawn(move || job(each)))
            }),
            Manner::Backward => (0..count).rev().for_each(job),
            Manner::Never => {}
        }
    }

    fn shortest_job(&self) -> Duration {
        Duration::ZERO
    }
}

fn pools() -> impl Strategy<Value = Eager> {
    let manners = prop::sample::select(vec![Manner::AtOnce, Manner::Backward, Manner::Never]);
    (prop_oneof![9 => 0..9_usize, 1 => Just(usize::MAX)], manners)
        .prop_map(|(threads, manner)| Eager(threads, manner))
}

proptest! {
    #[test]
    fn any_pool_does_what_a_plain_loop_does(
        pool in pools(),
        order in (0..200_u32).prop_flat_map(|count| Just(Vec::from_iter(0..count)).prop_shuffle()),
    ) {
        // Every third record is asked for and then skipped, and the last ones are out of range.
        let mut table = vec![0; order.len() * 9 / 10];
        let (mut expected_table, mut expected, mut found) = (table.clone(), Vec::new(), Vec::new());
        for (place, &index) in order.iter().enumerate().filter(|(_, index)| *index % 3 != 0) {
            if let Some(record) = expected_table.get_mut(index as usize) {
                *record += place;
                expected.push(index);
            }
        }
        Workers::enter(&pool, 0, &mut |workers| workers.map_with(
            (&*order, 0..order.len()),
            1,
            (&mut table, |(part, _), ask| part.iter().copied().for_each(ask)),
            |(part, places), table, give| {
                for (&index, place) in part.iter().zip(places).filter(|(index, _)| *index % 3 != 0) {
                    if let Some(record) = table.get_mut(index) {
                        *record += place;
                        give(index);
                    }
                }
            },
            |index| found.push(index),
        ));
        prop_assert_eq!((table, found), (expected_table, expected));
    }

    #[test]
    fn each_part_of_some_runs_has_its_count_and_a_like_share_of_each(
        lengths in prop::collection::vec(0..40_usize, 1..6),
        count in 1..50_usize,
    ) {
        let mut items = Vec::from_iter(lengths.iter().enumerate().flat_map(|(run, &length)| vec![run; length]));
        let total = items.len();
        let mut ends = lengths.iter().scan(0, |end, length| Some(*end + length).inspect(|&sum| *end = sum));
        let mut runs = Runs::cut(&mut items, &mut ends);
        let first = runs.take_first(count);
        prop_assert_eq!([first.how_many(), runs.how_many()], [count.min(total), total.saturating_sub(count)]);
        for (run, length) in lengths.into_iter().enumerate() {
            let share = first.iter().flatten().filter(|&&item| item == run).count();
            prop_assert!((share * total).abs_diff(length * count.min(total)) <= total);
        }
    }

    #[test]
    fn no_job_starts_before_those_behind_a_barrier_have_ended(
        pool in pools(),
        phases in prop::collection::vec(0..12_usize, 0..8),
    ) {
        let (done, early) = (&AtomicUsize::new(0), &AtomicUsize::new(0));
        Workers::enter(&pool, 0, &mut |workers| {
            let (mut jobs, mut before) = (Jobs::default(), 0);
            for &count in &phases {
                for _ in 0..count {
                    jobs.push(move |_| {
                        early.fetch_add(usize::from(done.load(Relaxed) < before), Relaxed);
                        thread::yield_now();
                        done.fetch_add(1, Relaxed);
                    });
                }
                jobs.barrier();
                before += count;
            }
            jobs.run(workers);
        });
        prop_assert_eq!((done.load(Relaxed), early.load(Relaxed)), (phases.iter().sum(), 0));
    }
}

#[test]
fn a_job_that_panics_leaves_no_worker_waiting() {
    let outcome = std::panic::catch_unwind(|| {
        Workers::enter(&Eager(3, Manner::AtOnce), 0, &mut |workers| {
            workers.for_each(0..6, 1, |part| assert!(!part.contains(&4)));
        });
    });
    assert!(outcome.is_err());
}

#[cfg(feature = "rayon")]
#[test]
fn rayon_runs_jobs_at_once_and_refuses_a_count_out_of_range() {
    let (pool, meeting) = (crate::Rayon::new(3).unwrap(), std::sync::Barrier::new(3));
    let sum = AtomicUsize::new(0);
    pool.run(pool.threads(), &|number| {
        meeting.wait();
        sum.fetch_add(1 << number, Relaxed);
    });
    assert_eq!(sum.into_inner(), 0b111);
    assert!([0, 257, usize::MAX].into_iter().all(|threads| crate::Rayon::new(threads).is_err()));
}
