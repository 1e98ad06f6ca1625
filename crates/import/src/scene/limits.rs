//! How large a scene's world may grow, and what to say when it would grow past that.

use instep::{Capacity, Error, Resource};

/// The largest id of a body or a joint. Every id below one in use takes room.
pub(super) const MAX_ID: u32 = (1 << 18) - 1;

/// More pairs than a file could list one by one.
pub(super) const MAX_EXCLUSIONS: usize = 1 << 21;

/// The ceiling of a scene's world. It turns thousands of bodies at one point, or one enormous id,
/// into an error before memory runs out.
pub const SCENE_CEILING: Capacity = {
    let mut ceiling = Capacity::UNLIMITED;
    (ceiling.bodies, ceiling.joints) = (MAX_ID as usize + 1, MAX_ID as usize + 1);
    (ceiling.pairs, ceiling.contacts, ceiling.overlaps) = (1 << 23, 1 << 21, 1 << 23);
    (ceiling.soft_bodies, ceiling.particles, ceiling.soft_elements) = (1 << 12, 1 << 20, 1 << 22);
    (ceiling.pins, ceiling.soft_contacts, ceiling.soft_facets) = (1 << 16, 1 << 21, 1 << 22);
    ceiling
};

/// The text of a world's error. A user of scenes sizes no buffers, so a full one is reported as the
/// limit of the scene that it is.
#[doc(hidden)]
pub fn explain(error: Error) -> String {
    let Error::Full { resource, needed, limit } = error else { return error.to_string() };
    let counted = match resource {
        Resource::Bodies => "body ids".to_owned(),
        Resource::Joints => "joint ids".to_owned(),
        Resource::Pairs => "pairs of colliders whose bounds overlap".to_owned(),
        Resource::Overlaps => "overlaps with sensors".to_owned(),
        other => other.to_string(),
    };
    format!("a scene's limit is {limit} {counted}, and this one needs at least {needed}")
}
