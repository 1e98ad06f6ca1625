//! All that bounds a client. `docs/server.md` states each of these.

use std::time::Duration;

use instep_interface::{Capacity, SCENE_CEILING};

/// The bytes of one line, which may be a batch.
pub(super) const REQUEST_BYTES: usize = 8 << 20;
/// The bytes of one result. A batch whose replies have reached this runs no further.
pub(super) const REPLY_BYTES: usize = 64 << 20;
/// The requests in a batch.
pub(super) const BATCH: usize = 1024;
/// How deep parameters may nest. The deepest that a method takes has 13 levels.
pub(super) const DEPTH: usize = 32;
/// The JSON objects in a request's parameters. Two bytes of text can become kilobytes of table.
pub(super) const OBJECTS: usize = 1 << 16;

/// The steps of one request.
pub(super) const STEPS: u32 = 100_000;
/// Its changes, when they are counted again for each step that repeats them.
pub(super) const CHANGES: usize = 1 << 20;
/// Its rays.
pub(super) const RAYS: usize = 1 << 14;
/// How long a message may step, add or cast rays, by default, while other clients may be waiting.
pub(super) const TIME: Duration = Duration::from_secs(10);

/// How far the world may grow: as a scene's, with a bound on what a scene's file bounds by its size.
pub(super) const WORLD: Capacity = {
    let mut ceiling = SCENE_CEILING;
    (ceiling.colliders, ceiling.wheels, ceiling.materials) = (1 << 20, 1 << 20, 1 << 20);
    (ceiling.exclusions, ceiling.waters) = (1 << 22, 1 << 16);
    ceiling
};
/// The triangles and convex parts that it may have beyond its scene's. No ceiling counts geometry.
pub(super) const ADDED_PARTS: usize = 1 << 22;
pub(super) const SAVES: usize = 256;
/// The bytes of all the saved states' buffers.
pub(super) const SAVED_BYTES: usize = 1 << 30;
pub(super) const IMUS: usize = 1024;
/// The bytes of the name of a saved state or an IMU.
pub(super) const NAME_BYTES: usize = 256;
/// The latest events that are kept for clients to read.
pub(super) const EVENTS: usize = 1 << 16;
/// The entries of a folder that are looked at for scenes.
pub(super) const LISTED: usize = 1 << 14;

/// Connections, with those that have yet to give the token.
pub(super) const CONNECTIONS: usize = 64;
/// How long a connection has to give the token.
pub(super) const GREETING_TIME: Duration = Duration::from_secs(2);
/// In how many bytes.
pub(super) const GREETING_BYTES: usize = 1024;
/// How long a client may take none of a reply, before it is dropped.
pub(super) const STALL_TIME: Duration = Duration::from_secs(30);
/// The pages of the live view that are open at once.
pub(super) const PAGES: usize = 8;
/// How long one may make no call before it counts as gone, and its drag ends. Its connections last as long.
pub(super) const PAGE_SILENCE: Duration = Duration::from_secs(4);
