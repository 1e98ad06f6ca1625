//! The events of the latest steps, which each client reads at its own pace.

use std::collections::{BTreeMap, VecDeque};

use instep_import::live::Directory;
use instep_interface::{BodyId, ColliderId, Contact, Event, Overlap, View};
use serde::Serialize;

use super::limits;
use super::session::ClientId;
use crate::rows::Exact;

#[derive(Default)]
pub(super) struct Events {
    settled: Ring,
    /// Those of the request that is running, which may yet be refused.
    pending: Ring,
    /// How many of all there have been each client has seen.
    seen: BTreeMap<ClientId, u64>,
}

/// The latest events, each with its step.
#[derive(Default)]
struct Ring {
    kept: VecDeque<(u64, Event)>,
    /// With those that it has dropped.
    total: u64,
}

#[derive(Serialize)]
pub(super) struct Unread<'a> {
    events: Vec<EventRow<'a>>,
    events_lost: u64,
}

#[derive(Serialize)]
struct EventRow<'a> {
    step: u64,
    kind: &'static str,
    #[serde(flatten)]
    subject: Subject<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Subject<'a> {
    Pair {
        bodies: [u64; 2],
        names: [Option<&'a str>; 2],
        colliders: [u32; 2],
        #[serde(flatten)]
        touch: Option<Touch>,
    },
    Body {
        body: u64,
        name: Option<&'a str>,
    },
    Tear {
        body: u64,
        name: Option<&'a str>,
        element: u32,
        count: u32,
    },
    Joint {
        joint: u64,
        name: Option<&'a str>,
    },
}

#[derive(Serialize)]
struct Touch {
    point: [Exact; 3],
    normal: [Exact; 3],
    impulse: Exact,
}

impl Events {
    /// Call it after each step.
    pub(super) fn note(&mut self, world: View<'_>) {
        let step = world.step_count();
        world.events().into_iter().for_each(|event| self.pending.push((step, event)));
    }

    /// Call it after each request, and each step in real time.
    pub(super) fn settle(&mut self, is_kept: bool) {
        if is_kept {
            self.settled.total += self.pending.total - self.pending.kept.len() as u64;
            self.pending.kept.iter().for_each(|&entry| self.settled.push(entry));
        }
        self.pending.kept.clear();
        self.pending.total = 0;
    }

    pub(super) fn unread<'a>(&self, client: ClientId, names: &'a Directory) -> Unread<'a> {
        let count = self.total() - self.seen.get(&client).unwrap_or(&0);
        let newest_first = self.settled.kept.iter().chain(&self.pending.kept).rev();
        let unread = newest_first.take(count.min(limits::EVENTS as u64) as usize);
        let mut events: Vec<_> =
            unread.filter_map(|(step, event)| EventRow::of(*step, event, names)).collect();
        events.reverse();
        Unread { events_lost: count - events.len() as u64, events }
    }

    /// Only once nothing more can refuse the request.
    pub(super) fn mark_read(&mut self, client: ClientId) {
        self.seen.insert(client, self.total());
    }

    pub(super) fn forget(&mut self, client: ClientId) {
        self.seen.remove(&client);
    }

    fn total(&self) -> u64 {
        self.settled.total + self.pending.total
    }
}

impl Ring {
    fn push(&mut self, entry: (u64, Event)) {
        if self.kept.len() == limits::EVENTS {
            self.kept.pop_front();
        }
        self.kept.push_back(entry);
        self.total += 1;
    }
}

impl<'a> EventRow<'a> {
    fn of(step: u64, event: &Event, names: &'a Directory) -> Option<Self> {
        let pair = |colliders: [ColliderId; 2], touch| Subject::Pair {
            bodies: colliders.map(|collider| collider.body().to_bits()),
            names: colliders.map(|collider| names.body_name(collider.body())),
            colliders: colliders.map(ColliderId::ordinal),
            touch,
        };
        let contact = |it: Contact| {
            let (point, normal) = (it.point.map(Exact), it.normal.map(Exact));
            pair(it.colliders, Some(Touch { point, normal, impulse: Exact(it.impulse) }))
        };
        let overlap = |it: Overlap| pair([it.sensor, it.other], None);
        let body = |id: BodyId| Subject::Body { body: id.to_bits(), name: names.body_name(id) };
        let (kind, subject) = match *event {
            Event::ContactBegan(it) => ("contact_began", contact(it)),
            Event::ContactEnded(it) => ("contact_ended", contact(it)),
            Event::CollisionBegan(it) => ("collision_began", contact(it)),
            Event::CollisionEnded(colliders) => ("collision_ended", pair(colliders, None)),
            Event::SensorEntered(it) => ("sensor_entered", overlap(it)),
            Event::SensorLeft(it) => ("sensor_left", overlap(it)),
            Event::Slept(id) => ("slept", body(id)),
            Event::Woke(id) => ("woke", body(id)),
            Event::LeftBounds(id) => ("left_bounds", body(id)),
            Event::JointBroke(id) => {
                ("joint_broke", Subject::Joint { joint: id.to_bits(), name: names.joint_name(id) })
            }
            Event::Tore(tear) => {
                let (body, name) = (tear.body.to_bits(), names.body_name(tear.body));
                ("tore", Subject::Tear { body, name, element: tear.element, count: tear.count })
            }
            _ => return None,
        };
        Some(Self { step, kind, subject })
    }
}
