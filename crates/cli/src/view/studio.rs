//! Turns bodies and marks into takes, and divides the page's size budget among its contents.

use instep_math::{Pose, Real, Vec3};

use super::page;
use super::recording::{Figure, Frame, Parting, Recording, Take, Words, shortened};
use super::reel::Reel;
use super::wardrobe::Wardrobe;

/// Bytes set aside for the title, the notes, the unit meshes and the like.
const RESERVE: usize = 100_000;
/// The most notes about the user's files; the rest are counted.
const MOST_NOTES: usize = 4;
/// The origin is a multiple of this, in metres, so that the grid's lines fall on round numbers.
const ORIGIN_STEP: f64 = 500.0;
/// One overlay of one take gets at most this part of the budget, so that overlays do not crowd out steps.
const OVERLAY_DIVISOR: usize = 100;

/// What changes about a body from step to step.
#[derive(Default)]
pub(super) struct Motion {
    pub(super) pose: Pose<f64>,
    pub(super) velocity: Vec3<f64>,
    pub(super) spin: Vec3<f64>,
    pub(super) island: Option<u32>,
    pub(super) asleep: bool,
}

/// What a page says about itself.
pub(super) struct Credits {
    pub(super) title: String,
    pub(super) runs: Vec<String>,
    pub(super) rate: u32,
    pub(super) up: [f64; 3],
    pub(super) parting: Option<Parting>,
}

/// Half of the room may go to shapes. The rest always holds the first, the last and the parting frame.
pub(super) struct Studio {
    megabytes: u32,
    room: usize,
    /// The most bytes for the bodies of one take.
    body_room: usize,
    origin: Vec3<f64>,
    wardrobe: Wardrobe,
    reel: Reel,
    notes: Vec<String>,
    lost_bodies: bool,
    lost_marks: bool,
}

impl Studio {
    /// `centre` is any point near the action.
    pub(super) fn new(megabytes: u32, runs: usize, first_step: u64, centre: Vec3<f64>) -> Self {
        let room =
            (megabytes as usize * 1_000_000).saturating_sub(page::template().len() + RESERVE);
        // A parting lists its bodies, which takes less room than another take would.
        let pinned_takes = if runs == 1 { 2 } else { 3 * runs + 1 };
        Self {
            megabytes,
            room,
            body_room: room / 2 / pinned_takes - 3 * (room / OVERLAY_DIVISOR),
            origin: centre.map(|value| (value / ORIGIN_STEP).round() * ORIGIN_STEP),
            wardrobe: Wardrobe::new(room / 2),
            reel: Reel::new(first_step),
            notes: Vec::new(),
            lost_bodies: false,
            lost_marks: false,
        }
    }

    pub(super) fn note(&mut self, text: impl ToString) {
        self.notes.push(shortened(&text.to_string()));
    }

    /// Adds a body to a take. `key` is a digest of all that `figure` depends on.
    pub(super) fn body(
        &mut self,
        take: &mut Take,
        motion: &Motion,
        key: u64,
        figure: impl FnOnce(&mut Wardrobe) -> Figure,
    ) {
        let fits = take.bodies.size() < self.body_room;
        let Some(figure) = fits.then(|| self.wardrobe.figure(key, figure)).flatten() else {
            self.lost_bodies = true;
            return;
        };
        take.bodies.add_reals(&[
            figure as f64,
            motion.island.map_or(-1.0, f64::from),
            f64::from(motion.asleep),
        ]);
        take.bodies.add_reals(&(motion.pose.position - self.origin).to_array());
        take.bodies.add_reals(&motion.pose.rotation.to_array());
        take.bodies.add_reals([motion.velocity.to_array(), motion.spin.to_array()].as_flattened());
    }

    /// Adds a mark, made of some points and then some directions, to an overlay.
    pub(super) fn mark<R: Real>(
        &mut self,
        overlay: &mut Words,
        points: &[Vec3<R>],
        directions: &[Vec3<R>],
    ) {
        if overlay.size() >= self.room / OVERLAY_DIVISOR {
            self.lost_marks = true;
            return;
        }
        points
            .iter()
            .for_each(|point| overlay.add_reals(&(point.map(R::to_f64) - self.origin).to_array()));
        directions.iter().for_each(|direction| overlay.add_reals(&direction.to_f64()));
    }

    /// Whether a frame at this step would be kept without being pinned.
    pub(super) fn wants(&self, step: u64) -> bool {
        self.reel.wants(step)
    }

    pub(super) fn keep(&mut self, frame: Frame, pinned: bool) {
        let parting_room = if frame.takes.len() > 1 { self.body_room } else { 0 };
        self.reel.add(frame, pinned, self.room.saturating_sub(self.wardrobe.size() + parting_room));
    }

    pub(super) fn finish(self, Credits { title, runs, rate, up, parting }: Credits) -> Recording {
        let Self { mut notes, wardrobe, megabytes, .. } = self;
        if notes.len() > MOST_NOTES {
            let more = notes.drain(MOST_NOTES - 1..).count();
            notes.push(format!("There are {more} more notes like these."));
        }
        let (frames, stride) = self.reel.finish();
        let losses = [
            (stride > 1, format!("1 step in {stride} is kept")),
            (wardrobe.simplified, "large meshes are simplified".into()),
            (self.lost_bodies, "some bodies are left out".into()),
            (self.lost_marks, "overlays are incomplete".into()),
        ];
        let losses: Vec<String> =
            losses.into_iter().filter_map(|(lost, what)| lost.then_some(what)).collect();
        if !losses.is_empty() {
            notes.insert(
                0,
                format!("Thinned to fit the budget of {megabytes} MB: {}.", losses.join("; ")),
            );
        }
        let (origin, Wardrobe { meshes, figures, .. }) = (self.origin.to_array(), wardrobe);
        Recording {
            title: shortened(&title),
            runs,
            notes,
            rate,
            up,
            origin,
            meshes,
            figures,
            frames,
            parting,
        }
    }
}

/// A pose in any scalar, in the page's.
pub(super) fn widened<R: Real>(pose: Pose<R>) -> Pose<f64> {
    Pose::new(
        pose.position.map(R::to_f64),
        instep_math::Quat::from_array(pose.rotation.to_array().map(R::to_f64)),
    )
}
