//! The frames of a running world, for one page. `viewer/src/live.js` reads what this file writes.

use std::mem::replace;

use instep_import::live::Directory;
use instep_interface::{BodyId, View};
use serde::Serialize;

use super::builder::PageBuilder;
use super::recording::{Mesh, Sample, Visual, shortened};
use super::world;

/// The budget of a page, which bounds the shapes that are kept for it and each frame.
const MEGABYTES: u32 = 32;
/// Shapes that are no longer used are kept too. A feed starts afresh once it holds twice what it began with and
/// this many bytes more.
const SPARE_BYTES: usize = 2 << 20;

/// What a page has been sent.
#[derive(Default)]
pub(crate) struct Feed(Option<Sent>);

struct Sent {
    builder: PageBuilder,
    up: [f64; 3],
    meshes: usize,
    visuals: usize,
    hash: Option<u64>,
    /// The bytes of shapes at which to start afresh.
    full: Option<usize>,
}

/// What a page lacks.
#[derive(Serialize)]
pub(crate) struct Update<'a> {
    /// If there is one, the page forgets all that came before.
    setting: Option<Setting>,
    meshes: &'a [Mesh],
    visuals: &'a [Visual],
    /// None if the world is as it was.
    sample: Option<Sample>,
    /// The ids of a sample's bodies whose generation is not the first, so that the index is not the id.
    ids: Vec<u64>,
    step: u64,
    rate: u32,
    summary: String,
    losses: Option<String>,
}

#[derive(Serialize)]
struct Setting {
    up: [f64; 3],
    origin: [f64; 3],
}

impl Feed {
    pub(crate) fn next(&mut self, world: View<'_>, names: &Directory) -> Update<'_> {
        let up = world::up(world).to_array();
        self.0.take_if(|sent| {
            let (size, was_empty) = (sent.builder.cache().size(), sent.visuals == 0);
            sent.up != up
                || sent.full.is_some_and(|full| size > full)
                || was_empty && world.body_count() > 0
        });
        let Sent { builder, meshes, visuals, hash, full, .. } = self.0.get_or_insert_with(|| {
            let builder = PageBuilder::new(MEGABYTES, 1, 0, world::centre(world));
            Sent { builder, up, meshes: 0, visuals: 0, hash: None, full: None }
        });
        let setting = hash.is_none().then(|| Setting { up, origin: builder.origin().to_array() });
        let (now, mut ids) = (world.hash(), Vec::new());
        let sample = (hash.replace(now) != Some(now)).then(|| {
            let name = |id: BodyId| {
                names.body_name(id).map_or_else(|| format!("body {}", id.index()), shortened)
            };
            ids.extend(world.bodies().map(|body| body.id.to_bits()).filter(|id| id >> 32 != 0));
            Sample { caption: format!("{now:016x}"), ..world::sample(world, &name, builder) }
        });
        let cache = builder.cache();
        full.get_or_insert(2 * cache.size() + SPARE_BYTES);
        Update {
            setting,
            meshes: &cache.meshes[replace(meshes, cache.meshes.len())..],
            visuals: &cache.visuals[replace(visuals, cache.visuals.len())..],
            sample,
            ids,
            step: world.step_count(),
            rate: world.settings().rate,
            summary: world::summary(world),
            losses: builder.losses(1),
        }
    }
}
