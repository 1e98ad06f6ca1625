//! Reading the contacts of one body, and the forces that they put on it.

use core::fmt;

use instep_math::{Real, Vec3};
use instep_solver::{self as solver, BodyKind, Contact, Scalar};

use super::view::BodyRef;
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::base::tolerance::PARTED_GAP;
use crate::state::contacts::ContactPair;
use crate::state::{Objects, State};

/// Two convex parts that touch, seen from one body. From
/// [`World::contacts_of`](crate::World::contacts_of).
///
/// Forces are on that body, in newtons and world axes, and saturate. They are means over the last
/// step that it was awake for.
#[derive(Clone, Copy)]
pub struct ContactRef<'a, R: Scalar> {
    pair: &'a ContactPair,
    contact: &'a Contact<R>,
    solver_bodies: [&'a solver::Body<R>; 2],
    /// Whether the body that it is seen from is the first of the pair.
    is_first: bool,
    /// What the offsets of the points are from.
    origin: Vec3<R>,
    /// Turns the contact's impulses into forces.
    rate: R,
}

impl<'a, R: Scalar> ContactRef<'a, R> {
    /// In order of collider ids.
    pub(crate) fn all<S: Storage>(
        state: &'a State<R, S>,
        body: BodyRef<'a, R>,
    ) -> impl Iterator<Item = Self> {
        let (objects, rate) = (&state.objects, state.objects.rules.rate());
        let is_own = move |pair: &ContactPair| {
            pair.has_begun && pair.colliders.iter().any(|collider| collider.body() == body.id)
        };
        state.contacts.iter().filter(move |(pair, _)| is_own(pair)).filter_map(
            move |(pair, contact)| {
                let solver_bodies = pair.solver_bodies(&objects.solver_bodies)?;
                let is_first = pair.colliders[0].body() == body.id;
                let centre = body.centre_of_mass();
                let origin = if is_first { centre } else { centre - contact.span() };
                let rate = rate * given_way(objects, pair).unwrap_or(R::ONE);
                Some(Self { pair, contact, solver_bodies, is_first, origin, rate })
            },
        )
    }

    /// The body's own collider.
    pub fn collider(&self) -> ColliderId {
        self.own_first(self.pair.colliders)[0]
    }

    /// The collider that it touches.
    pub fn other(&self) -> ColliderId {
        self.own_first(self.pair.colliders)[1]
    }

    /// The triangle or child of its own collider, and of the other. A convex shape is part 0.
    pub fn parts(&self) -> [u32; 2] {
        self.own_first(self.pair.parts)
    }

    /// One to four points in the world, which have moved on with the body's centre of mass.
    pub fn points(&self) -> impl Iterator<Item = Vec3<R>> + use<'a, R> {
        let (origin, deepest) = (self.origin, self.contact.separation().unwrap_or(R::ZERO));
        let gap = R::of(PARTED_GAP).max(deepest);
        let touching = self.contact.points().filter(move |point| point.separation <= gap);
        touching.map(move |point| origin + point.offset)
    }

    /// Of unit length, from the other collider toward the body.
    pub fn normal(&self) -> Vec3<R> {
        self.on_own(self.contact.normal())
    }

    /// Along the [`normal`](Self::normal), and never negative.
    pub fn normal_force(&self) -> R {
        let [first, second] = self.solver_bodies;
        self.contact.impulse(first, second).saturating_mul(self.rate)
    }

    /// Of sliding friction, across the normal.
    pub fn friction_force(&self) -> Vec3<R> {
        let [first, second] = self.solver_bodies;
        scaled(self.on_own(self.contact.friction_impulse(first, second)), self.rate)
    }

    /// The two together.
    pub fn force(&self) -> Vec3<R> {
        scaled(self.normal(), self.normal_force()).zip_map(self.friction_force(), R::saturating_add)
    }

    fn own_first<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.is_first { [first, second] } else { [second, first] }
    }

    /// Turns what acts on the second body into what acts on this one.
    fn on_own(&self, vector: Vec3<R>) -> Vec3<R> {
        if self.is_first { vector.map(|part| R::ZERO.saturating_sub(part)) } else { vector }
    }
}

/// A contact keeps its impulses over its pair's reduced mass, and between steps a character counts as
/// immovable. If one body is a character, this is the true reduced mass over that.
fn given_way<R: Scalar, S: Storage>(objects: &Objects<R, S>, pair: &ContactPair) -> Option<R> {
    let [a, b] = pair.colliders.map(ColliderId::body);
    [[a, b], [b, a]].into_iter().find_map(|[own, other]| {
        objects.character(own).ok()?;
        let body = objects.bodies.get(own).filter(|body| body.kind == BodyKind::Kinematic)?;
        let mass = body.character_mass(objects.solver_body(own)?);
        Some(mass / (mass + objects.solver_body(other)?.mass().mass))
    })
}

fn scaled<R: Real>(vector: Vec3<R>, factor: R) -> Vec3<R> {
    vector.map(|part| part.saturating_mul(factor))
}

impl<R: Scalar> fmt::Debug for ContactRef<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("ContactRef");
        fields.field("collider", &self.collider()).field("other", &self.other());
        fields.field("force", &self.force()).finish_non_exhaustive()
    }
}
