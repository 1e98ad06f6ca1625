//! Turns bodies and marks into samples, and divides the page's size budget among its contents.

use std::collections::HashMap;
use std::sync::Arc;

use instep_math::{Pose, Vec3};

use super::mesh_cache::MeshCache;
use super::page;
use super::recording::{Frame, Parting, Recording, Sample, Visual, Words, cut, shortened, size_of};
use super::sampler::FrameSampler;
use super::soft::Soft;

/// Bytes set aside for the title, the notes, the unit meshes and the like.
const RESERVE: usize = 100_000;
/// The most notes about the user's files; the rest are counted.
const MOST_NOTES: usize = 4;
/// In characters. A note may quote several paths, and the longest notes must fit the reserve even if escaped.
const LONGEST_NOTE: usize = 2000;
/// The origin is a multiple of this, in metres, so that the grid's lines fall on round numbers.
const ORIGIN_STEP: f64 = 500.0;
/// One overlay of one sample gets at most this part of the budget, so that overlays do not crowd out steps.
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
pub(super) struct Summary {
    pub(super) title: String,
    pub(super) runs: Vec<String>,
    pub(super) rate: u32,
    pub(super) up: [f64; 3],
    pub(super) parting: Option<Parting>,
}

/// Half of the room may go to shapes. The rest always holds the first, the last and the parting frame.
pub(super) struct PageBuilder {
    megabytes: u32,
    room: usize,
    /// The most bytes for the bodies of one sample.
    body_room: usize,
    origin: Vec3<f64>,
    cache: MeshCache,
    /// What the mesh of each soft visual is written with, by its key. Frames hold only how they differ.
    first_facets: HashMap<u64, Arc<[[u32; 3]]>>,
    sampler: FrameSampler,
    notes: Vec<String>,
    lost_bodies: bool,
    lost_marks: bool,
}

impl PageBuilder {
    /// `centre` is any point near the action.
    pub(super) fn new(megabytes: u32, runs: usize, first_step: u64, centre: Vec3<f64>) -> Self {
        let room =
            (megabytes as usize * 1_000_000).saturating_sub(page::template().len() + RESERVE);
        // A parting lists its bodies, which takes less room than another sample would.
        let pinned_samples = if runs == 1 { 2 } else { 3 * runs + 1 };
        Self {
            megabytes,
            room,
            body_room: room / 2 / pinned_samples - 3 * (room / OVERLAY_DIVISOR),
            origin: centre.map(|value| (value / ORIGIN_STEP).round() * ORIGIN_STEP),
            cache: MeshCache::new(room / 2),
            first_facets: HashMap::new(),
            sampler: FrameSampler::new(first_step),
            notes: Vec::new(),
            lost_bodies: false,
            lost_marks: false,
        }
    }

    pub(super) fn note(&mut self, text: impl ToString) {
        self.notes.push(cut(&text.to_string(), LONGEST_NOTE));
    }

    /// Adds a body to a sample. `key` is a digest of all that `visual` depends on.
    pub(super) fn body(
        &mut self,
        sample: &mut Sample,
        motion: &Motion,
        key: u64,
        visual: impl FnOnce(&mut MeshCache) -> Visual,
    ) {
        let fits = sample.bodies.size() + sample.soft_size < self.body_room;
        let Some(visual) = fits.then(|| self.cache.visual(key, visual)).flatten() else {
            self.lost_bodies = true;
            return;
        };
        sample.bodies.add_reals(&[
            visual as f64,
            motion.island.map_or(-1.0, f64::from),
            f64::from(motion.asleep),
        ]);
        sample.bodies.add_reals(&(motion.pose.position - self.origin).to_array());
        sample.bodies.add_reals(&motion.pose.rotation.to_array());
        sample
            .bodies
            .add_reals([motion.velocity.to_array(), motion.spin.to_array()].as_flattened());
    }

    /// The most bytes for the skin of one soft body: half of those for all visuals.
    pub(super) fn skin_room(&self) -> usize {
        self.room / 8
    }

    /// As [`body`](Self::body), for a soft one.
    pub(super) fn soft_body(
        &mut self,
        sample: &mut Sample,
        motion: &Motion,
        key: u64,
        soft: &Soft,
        visual: impl FnOnce() -> Visual,
    ) {
        let first =
            Arc::clone(self.first_facets.entry(key).or_insert_with(|| soft.facets[..].into()));
        let deformation = soft.deformation(&first, self.origin);
        let (size, before) = (size_of(&deformation), sample.bodies.size());
        sample.soft_size += size;
        self.body(sample, motion, key, |_| Visual { soft: Some(soft.mesh(&first)), ..visual() });
        if sample.bodies.size() > before {
            sample.soft.push(deformation);
            self.cache.simplified |= soft.is_simplified();
        } else {
            sample.soft_size -= size;
        }
    }

    /// Adds a mark, made of some points and then some directions, to an overlay.
    pub(super) fn mark(
        &mut self,
        overlay: &mut Words,
        points: &[Vec3<f64>],
        directions: &[Vec3<f64>],
    ) {
        if overlay.size() >= self.room / OVERLAY_DIVISOR {
            self.lost_marks = true;
            return;
        }
        points.iter().for_each(|point| overlay.add_reals(&(*point - self.origin).to_array()));
        directions.iter().for_each(|direction| overlay.add_reals(&direction.to_array()));
    }

    /// Whether a frame at this step would be kept without being pinned.
    pub(super) fn wants(&self, step: u64) -> bool {
        self.sampler.wants(step)
    }

    pub(super) fn keep(&mut self, frame: Frame, pinned: bool) {
        let parting_room = if frame.samples.len() > 1 { self.body_room } else { 0 };
        self.sampler.add(frame, pinned, self.room.saturating_sub(self.cache.size() + parting_room));
    }

    pub(super) fn origin(&self) -> Vec3<f64> {
        self.origin
    }

    pub(super) fn cache(&self) -> &MeshCache {
        &self.cache
    }

    /// A note of what has been left out, if anything has, given that one step in a `stride` is kept.
    pub(super) fn losses(&self, stride: u64) -> Option<String> {
        let losses = [
            (stride > 1, format!("1 step in {stride} is kept")),
            (self.cache.simplified, "large meshes are simplified".into()),
            (self.lost_bodies, "some bodies are left out".into()),
            (self.lost_marks, "overlays are incomplete".into()),
        ];
        let losses: Vec<String> =
            losses.into_iter().filter_map(|(lost, what)| lost.then_some(what)).collect();
        let (megabytes, list) = (self.megabytes, losses.join("; "));
        (!losses.is_empty())
            .then(|| format!("Thinned to fit the budget of {megabytes} MB: {list}."))
    }

    pub(super) fn finish(self, Summary { title, runs, rate, up, parting }: Summary) -> Recording {
        let losses = self.losses(self.sampler.stride());
        let Self { mut notes, cache, .. } = self;
        if notes.len() > MOST_NOTES {
            let more = notes.drain(MOST_NOTES - 1..).count();
            notes.push(format!("There are {more} more notes like these."));
        }
        notes.splice(..0, losses);
        let (origin, MeshCache { meshes, visuals, .. }) = (self.origin.to_array(), cache);
        Recording {
            title: shortened(&title),
            runs,
            notes,
            rate,
            up,
            origin,
            meshes,
            visuals,
            frames: self.sampler.finish(),
            parting,
        }
    }
}
