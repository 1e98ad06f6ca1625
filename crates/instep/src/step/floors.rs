//! Brings together the contacts that each convex part has with the ground, so that one can show
//! another to be on an [inner edge](instep_narrowphase::inner_edges). That one is made again.

use instep_math::{Pose, Vec3};
use instep_narrowphase::inner_edges::{Floor, Piece, is_same_normal};
use instep_narrowphase::manifold_along;
use instep_shapes::ShapeKinds;
use instep_solver::{self as solver, BodyKind, Contact, Scalar};
use instep_store::{Buffer, sort_by_key};
use instep_threads::Workers;

use super::posed::Posed;
use super::sorted::take_while;
use crate::base::error::reserved;
use crate::base::storage::Storage;
use crate::base::tolerance::{CONTACT_MARGIN, nanoseconds};
use crate::index::scene::Scene;
use crate::state::contacts::{ContactPair, Contacts};

/// The most normals of one rider that are tried as its floor, which keeps the work linear on rough
/// ground. A corner of a room takes three.
const MOST_FLOORS: usize = 6;

/// The place of an active contact, times two, plus which of its colliders is the ground.
#[derive(Clone, Copy)]
struct Entry(u32);

impl Entry {
    fn place(self) -> usize {
        self.0 as usize / 2
    }

    fn ground(self) -> usize {
        self.0 as usize % 2
    }

    /// The rider's collider and part, and with `by_body` the ground's body.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn group(self, pairs: &[ContactPair], by_body: bool) -> (u64, u64) {
        let (Some(pair), ground) = (pairs.get(self.place()), self.ground()) else { return (0, 0) };
        let body = if by_body { pair.bodies()[ground] } else { 0 };
        let (rider, part) = (pair.colliders[1 - ground], pair.parts[1 - ground]);
        (rider.to_bits(), u64::from(part) << 32 | u64::from(body))
    }
}

/// The ground is first whatever is not dynamic, and then each dynamic body of several pieces.
/// `entries` is scratch, with room for every contact.
#[inline(never)]
pub(super) fn smooth<R: Scalar, S: Storage>(
    scene: Scene<'_, R, S>,
    solver_bodies: &[solver::Body<R>],
    contacts: &mut Contacts<R, S>,
    entries: &mut impl Buffer<u32>,
    workers: Workers<'_>,
) {
    let pairs = &*contacts.active;
    let mut smoother = Smoother { scene, pairs, solver_bodies, pool: &mut contacts.pool.contacts };
    let is_dynamic = |body: u32| {
        solver_bodies.get(body as usize).is_some_and(|body| body.kind() == BodyKind::Dynamic)
    };
    let mut has_pieces = [false; 2];
    for pair in pairs.iter().filter(|pair| !pair.passing) {
        has_pieces[0] |= pair.parts[0] | pair.colliders[0].ordinal() != 0;
        has_pieces[1] |= pair.parts[1] | pair.colliders[1].ordinal() != 0;
    }
    for &dynamic_side in &[None, Some(0), Some(1)] {
        if dynamic_side.is_some_and(|side: usize| !has_pieces[side & 1]) {
            continue;
        }
        entries.clear();
        workers.map(
            (0..pairs.len(), pairs),
            nanoseconds::GLANCE,
            |(places, pairs), give| {
                for (place, pair) in places.zip(pairs).filter(|(_, pair)| !pair.passing) {
                    let ground = match (pair.bodies().map(is_dynamic), dynamic_side) {
                        ([false, true], None) => 0,
                        ([true, false], None) => 1,
                        (dynamic, Some(side))
                            if dynamic[side & 1] && smoother.is_piece(pair, side) =>
                        {
                            side
                        }
                        _ => continue,
                    };
                    give((2 * place + ground) as u32);
                }
            },
            |entry| reserved(entries.push(entry)),
        );
        smoother.smooth(entries, dynamic_side.is_some());
    }
}

/// [`Floor::better_normal`], compiled once for a storage's shapes.
#[inline(never)]
pub(super) fn better_normal<R: Scalar, S: Storage>(
    floor: &Floor<R>,
    piece: &Piece<'_, R>,
    own: &Floor<R>,
) -> Option<Vec3<R>> {
    floor.better_normal(const { S::SHAPES.with_parts() }, piece, own)
}

struct Smoother<'a, R: Scalar, S: Storage> {
    scene: Scene<'a, R, S>,
    pairs: &'a [ContactPair],
    solver_bodies: &'a [solver::Body<R>],
    pool: &'a mut [Contact<R>],
}

impl<'a, R: Scalar, S: Storage> Smoother<'a, R, S> {
    const KINDS: ShapeKinds = S::SHAPES.with_parts();

    fn is_piece(&self, pair: &ContactPair, side: usize) -> bool {
        let body = self.scene.bodies.get(pair.colliders[side & 1].body());
        let placed = self.scene.placed(pair.slots[side & 1]);
        body.is_some_and(|body| body.colliders[0] != body.colliders[1])
            || placed.is_some_and(|placed| placed.placement.kind.is_composite())
    }

    /// Smooths the contacts of each convex part of a rider. With `by_body`, those with different
    /// bodies are kept apart.
    fn smooth(&mut self, entries: &mut [u32], by_body: bool) {
        let pairs = self.pairs;
        let key = |&entry: &u32| Entry(entry).group(pairs, by_body);
        sort_by_key(entries, |entry| (key(entry), *entry));
        // `chunk_by` would link a panic.
        let mut rest = &*entries;
        while let Some(first) = rest.first() {
            let group = take_while(&mut rest, |entry| key(entry) == key(first));
            if group.len() > 1 {
                self.smooth_group(group);
            }
        }
    }

    /// Lets each normal in turn, nearest first, act as the floor and hide what is buried under it.
    #[inline(never)]
    fn smooth_group(&mut self, group: &[u32]) {
        let mut tried = [Vec3::ZERO; MOST_FLOORS];
        for round in 0..MOST_FLOORS {
            let Some(under) = self.nearest(group, &tried) else { return };
            let Some(floor) = &self.floor(under) else { return };
            tried[round] = floor.up;
            let mut levelled = None;
            for entry in group.iter().map(|&entry| Entry(entry)) {
                if let Some(own) = &self.floor(entry)
                    && floor.is_before(own)
                    && let Some(floor) = levelled.get_or_insert_with(|| {
                        let piece = &self.piece(under, under.ground());
                        piece.as_ref().map(|piece| floor.levelled(Self::KINDS, piece))
                    })
                    && self
                        .points(entry)
                        .as_mut()
                        .is_some_and(|points| points.all(|point| floor.buries(point)))
                    && let Some(piece) = &self.piece(entry, entry.ground())
                    && let Some(better) = better_normal::<R, S>(floor, piece, own)
                {
                    self.redirect(entry, better);
                }
            }
        }
    }

    /// The nearest contact of a group whose normal has not been `tried`, and the first among equals.
    fn nearest(&self, group: &[u32], tried: &[Vec3<R>]) -> Option<Entry> {
        let mut nearest = None;
        for entry in group.iter().map(|&entry| Entry(entry)) {
            if let Some(Floor { up, separation, .. }) = &self.floor(entry)
                && nearest.is_none_or(|(_, least)| *separation < least)
                && !tried.iter().any(|&tried| is_same_normal(tried, *up))
            {
                nearest = Some((entry, *separation));
            }
        }
        nearest.map(|(entry, _)| entry)
    }

    /// Makes a contact again along `up`.
    #[inline(never)]
    fn redirect(&mut self, entry: Entry, up: Vec3<R>) -> Option<()> {
        let (pair, bodies) = self.pair(entry)?;
        let (Some(a), Some(b)) = (&self.piece(entry, 0), &self.piece(entry, 1)) else {
            return None;
        };
        let normal = a.pose.inverse_transform_vector(if entry.ground() == 0 { up } else { -up });
        let b_in_a = a.pose.inv_mul(&b.pose);
        let manifold = manifold_along(
            Self::KINDS,
            [&a.shape, &b.shape],
            &b_in_a,
            normal,
            R::of(CONTACT_MARGIN),
        );

        let frame = Pose::new(
            a.pose.position + bodies[1 - entry.ground()].pose().position,
            a.pose.rotation,
        );
        let contact = self.pool.get_mut(pair.contact as usize)?;
        Posed::new(self.scene, pair, bodies)
            .as_ref()?
            .fill(self.scene, pair.parts, contact, &manifold, &frame);
        if manifold.points().is_empty() {
            // What buried it may be gone by the next step.
            contact.expire();
        }
        Some(())
    }

    fn pair(&self, entry: Entry) -> Option<(&'a ContactPair, [&'a solver::Body<R>; 2])> {
        let pair = self.pairs.get(entry.place())?;
        Some((pair, pair.solver_bodies(self.solver_bodies)?))
    }

    /// The part on one side of a contact, placed relative to the rider's centre.
    fn piece(&self, entry: Entry, side: usize) -> Option<Piece<'a, R>> {
        let (pair, bodies) = self.pair(entry)?;
        let placed = self.scene.placed(pair.slots[side & 1])?;
        let part = self.scene.shape(placed).among(S::SHAPES).part(pair.parts[side & 1])?;
        let Pose { position, rotation } = part.placed(&placed.placement.pose);
        let pose = Pose::new(position - bodies[1 - entry.ground()].pose().position, rotation);
        Some(Piece { shape: part.shape, pose })
    }

    /// A contact's points on the ground, relative to the rider's centre.
    fn points(&self, entry: Entry) -> Option<impl Iterator<Item = Vec3<R>>> {
        let (pair, [first, second]) = self.pair(entry)?;
        let contact = self.pool.get(pair.contact as usize)?;
        let (span, normal) = (second.pose().position - first.pose().position, contact.normal());
        Some(contact.points().map(move |point| match entry.ground() {
            0 => point.offset - span,
            _ => point.offset + normal * point.separation + (span - contact.span()),
        }))
    }

    /// A contact, seen from the ground.
    fn floor(&self, entry: Entry) -> Option<Floor<R>> {
        let contact = self.pool.get(self.pairs.get(entry.place())?.contact as usize)?;
        Some(Floor {
            up: if entry.ground() == 0 { contact.normal() } else { -contact.normal() },
            point: self.points(entry)?.next()?,
            separation: contact.separation()?,
            is_flat: contact.point_count() >= 3,
        })
    }
}
