//! Every object of a world as text, read through the public API alone.
//!
//! A release writes this beside its files, so it is the record of what they hold. Numbers have the
//! digits that tell them apart. Fields are listed one by one, so that a new one changes no line.
//! What format 1 lacks has lines of its own, which are left out where they would say what that
//! format implies. Do likewise for whatever is added, so that every stored listing still holds.

mod bodies;
mod characters;
mod events;
mod joints;
mod shapes;
mod soft;
mod terrain;
mod vehicles;

use instep::math::{Pose, Real, Vec3};
use instep::{Ground, Heap, Scalar, World};

/// Starts the lines that only the simulation version that wrote a file must give again.
pub const DERIVED: &str = "derived ";

/// Joins values with spaces.
macro_rules! words {
    ($($word:expr),* $(,)?) => { [$($word.to_string()),*].join(" ") };
}
use words;

/// The listing of a world.
pub fn of<R: Scalar>(world: &World<R, Heap>) -> String {
    let (settings, bounds) = (world.settings(), world.bounds());
    let mut lines = vec![
        words!("step", world.step_count(), "bounds", vector(bounds.min), vector(bounds.max)),
        words!("gravity", vector(settings.gravity), "rate", settings.rate, settings.substeps),
        words!(
            "bounce",
            settings.bounce_speed,
            "sleep",
            settings.sleep,
            settings.sleep_speed,
            settings.sleep_time
        ),
        format!("{DERIVED}hash {:016x}", world.hash()),
    ];
    let most = settings.max_substeps;
    lines.extend((most != 32).then(|| words!("most substeps", most)));
    for each in world.bodies() {
        let id = each.id();
        lines.extend(bodies::body(each));
        for (id, each) in world.colliders(id) {
            lines.push(words!(id, bodies::collider(each)));
            lines.extend(terrain::overlays(world, id));
        }
        let later = world.bodies().filter(|other| other.id() > id);
        let excluded = later.filter(|other| world.is_excluded([id, other.id()]));
        lines.extend(excluded.map(|other| words!(id, "excludes", other.id())));
    }
    lines.extend(world.joints().flat_map(joints::joint));
    lines.extend(world.characters().iter().flat_map(characters::character));
    lines.extend(world.vehicles().flat_map(vehicles::vehicle));
    lines.extend(world.soft_bodies().flat_map(soft::soft_body));
    lines.extend(world.waters().map(terrain::water));
    lines.extend(world.overlaps().iter().map(|each| words!(each.other, "in", each.sensor)));
    for each in world.contacts() {
        lines.push(words!("contact", each.colliders[0], each.colliders[1], list(each.parts)));
        lines.push(format!("{DERIVED}{}", events::contact(&each)));
    }
    lines.extend(world.has_collision_events().then(|| "collisions are reported".into()));
    lines.extend(world.collisions().iter().map(|pair| words!("collision", list(pair))));
    lines.extend(world.events().iter().map(events::event));
    lines.into_iter().fold(String::new(), |text, line| text + &line + "\n")
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    format!("[{}]", Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(" "))
}

fn maybe(item: Option<impl ToString>) -> String {
    item.map_or("none".into(), |item| item.to_string())
}

fn vector<R: Real>(vector: Vec3<R>) -> String {
    list(vector.to_array())
}

fn pose<R: Real>(pose: Pose<R>) -> String {
    words!(vector(pose.position), list(pose.rotation.to_array()))
}

fn ground<R: Real>(ground: Ground<R>) -> String {
    words!(ground.collider, ground.part, vector(ground.point), vector(ground.normal))
}
