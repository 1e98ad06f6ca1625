//! Finds what each soft body is pinned to and may touch in the coming step. It writes only scratch.

use core::marker::PhantomData;

use instep_math::{Quat, Vec3};
use instep_shapes::ShapeKinds;
use instep_soft::parts::{Batch, Contact, Kinds, Member, NONE, Node, Port, Spot, find_between};
use instep_solver::lanes::Word;
use instep_solver::{BodyKind, Scalar};
use instep_store::Buffer;

use super::SoftScratch;
use super::obstacles::{Obstacles, material};
use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::id::BodyId;
use crate::base::storage::Storage;
use crate::index::Index;
use crate::index::filter::pair_filter;
use crate::state::Objects;
use crate::state::contacts::ContactPair;
use crate::state::soft::SoftRecord;
use crate::step::solve::at_least;

struct KindsOf<S>(PhantomData<S>);

impl<S: Storage> Kinds for KindsOf<S> {
    const KINDS: ShapeKinds = S::SHAPES;
}

/// The `pairs` are the contacts that are planned between rigid bodies, and the `step` is in seconds.
#[inline(never)]
pub(in crate::step) fn plan<R: Scalar, S: Storage>(
    objects: &Objects<R, S>,
    index: &Index<R, S>,
    pairs: &[ContactPair],
    step: R,
    scratch: &mut SoftScratch<R, S>,
) -> Result<(), Error> {
    scratch.lay_out(objects)?;
    let (obstacles, records) =
        (Obstacles::ahead(objects, index, pairs, step), &objects.soft.records);
    // The awake ones first, since those that sleep may be in their way.
    for is_awake in [true, false] {
        for (record, place) in records.iter().zip(0..) {
            if index.awake.contains(record.body.index()) == is_awake
                && (is_awake || scratch.may_wake(record, &obstacles))
            {
                scratch.begin(record, place, &obstacles);
            }
        }
    }
    records
        .iter()
        .zip(0..)
        .try_for_each(|(record, place)| scratch.find_contacts(record, place, &obstacles))
}

impl<R: Scalar, S: Storage> SoftScratch<R, S> {
    #[inline(never)]
    fn lay_out(&mut self, objects: &Objects<R, S>) -> Result<(), Error> {
        let Self { members, nodes, rows, batches, contacts, ports, .. } = self;
        let (soft, settings, mut last) = (&objects.soft, objects.rules.settings(), Spot::default());
        Resource::SoftBodies.fits(members.resize(soft.records.len(), Member::EMPTY))?;
        for (member, record) in members.iter_mut().zip(soft.records.iter()) {
            member.lay_out(
                &soft.view(record, &objects.solver_bodies),
                record.shape.fingerprint(),
                &settings,
                &last,
            );
            (member.host, last) = (record.body.index(), member.spot.clone());
        }
        Resource::Particles
            .fits(nodes.reserve(last.nodes.end).and(rows.reserve(last.nodes.end)))?;
        Resource::SoftElements.fits(batches.reserve(last.batches.end))?;
        at_least(nodes, last.nodes.end, || Node::EMPTY);
        at_least(rows, last.nodes.end, || [[R::Word::ZERO; _]; 3]);
        at_least(batches, last.batches.end, || Batch::EMPTY);
        contacts.clear();
        ports.clear();
        Ok(())
    }

    /// Whether anything in this step could wake a soft body that is not awake, so that it would need contacts.
    #[inline(never)]
    fn may_wake(&self, record: &SoftRecord<R>, obstacles: &Obstacles<'_, R, S>) -> bool {
        let Obstacles { objects, index, .. } = obstacles;
        let Some(host) = objects.bodies.get(record.body).filter(|host| host.enabled) else {
            return false;
        };
        let (is_awake, region) =
            (|body| index.awake.contains(body), record.bounds.expanded(record.properties.radius));
        let mut pinned_to =
            objects.soft.pins_of(record.body).iter().filter_map(|each| each.pin.body);
        // Whatever wakes another body of its island wakes it too.
        !index.awake.bodies.is_empty()
            && (host.next_asleep != record.body.index()
                || pinned_to.any(|body| {
                    objects.bodies.get(body).is_some_and(|body| body.kind != BodyKind::Static)
                })
                || self
                    .members
                    .iter()
                    .any(|other| is_awake(other.host) && other.bounds.overlaps(&region))
                || obstacles.recoil(&region) > R::ZERO
                || obstacles.near(record, region).any(|found| is_awake(found.body())))
    }

    /// Reads a soft body's state, holds its pinned particles, and finds how far it may reach.
    #[inline(never)]
    fn begin(
        &mut self,
        record: &SoftRecord<R>,
        place: usize,
        obstacles: &Obstacles<'_, R, S>,
    ) -> Option<()> {
        let (&Obstacles { objects, step, .. }, Self { members, nodes, batches, .. }) =
            (obstacles, self);
        let (member, host, settings) =
            (members.get_mut(place)?, objects.solver_body(record.body)?, objects.rules.settings());
        member.begin(
            &objects.soft.view(record, &objects.solver_bodies),
            host.linear_damping(),
            &settings,
            nodes,
            batches,
        );
        for each in objects.soft.pins_of(record.body) {
            match each.pin.body.map(|id| Mount::of(id, each.pin.anchor, objects)) {
                None => member.hold(nodes, each.pin.particle, [each.pin.anchor, Vec3::ZERO], NONE),
                Some(Some(Mount { id, centre, arm, is_dynamic: false })) => {
                    let velocity = obstacles.velocity(id).scaled(step);
                    let turned = if velocity.angular == Vec3::ZERO {
                        arm
                    } else {
                        Quat::from_scaled_axis(velocity.angular) * arm
                    };
                    member.hold(
                        nodes,
                        each.pin.particle,
                        [centre + arm, velocity.linear + (turned - arm)],
                        id.index(),
                    );
                }
                _ => {}
            }
        }
        member.survey(nodes, settings.gravity * host.gravity_scale() + host.acceleration());
        expect_blows(member, record, obstacles);
        Some(())
    }

    /// What stands still comes last, and so has the last word: a particle that is crushed stays above its floor.
    #[inline(never)]
    fn find_contacts(
        &mut self,
        record: &SoftRecord<R>,
        place: usize,
        obstacles: &Obstacles<'_, R, S>,
    ) -> Result<(), Error> {
        let (objects, Self { members, nodes, contacts, ports, leaves, tree, .. }) =
            (obstacles.objects, self);
        let Some([member, later @ ..]) = members.get_mut(place..) else { return Ok(()) };
        if !member.is_planned {
            return Ok(());
        }
        let (view, first) = (objects.soft.view(record, &objects.solver_bodies), contacts.len());
        let mut open_port = |body| match ports.binary_search_by_key(&body, |port| port.body) {
            Ok(_) => Ok(()),
            Err(_) => Resource::Bodies.fits(ports.merge(&[Port::new(body)], |port| port.body)),
        };

        let others = later.iter().zip(objects.soft.records.iter().skip(place + 1)).filter(
            |(other, theirs)| {
                other.is_planned
                    && other.bounds.overlaps(&member.bounds)
                    && theirs.layers.meets(record.layers)
                    && !pair_filter!(objects).keeps_apart(record.body, theirs.body)
            },
        );
        for (other, theirs) in
            record.properties.self_contact.then_some((&*member, record)).into_iter().chain(others)
        {
            let bodies =
                [(&*member, &view), (other, &objects.soft.view(theirs, &objects.solver_bodies))];
            let friction = material(record).friction_with(&material(theirs));
            let found = Resource::SoftFacets.fits(find_between(
                bodies,
                friction,
                nodes,
                (leaves, tree),
                contacts,
            ))?;
            Resource::SoftContacts.fits(found)?;
        }
        for each in objects.soft.pins_of(record.body) {
            if let Some(Mount { id, centre, arm, is_dynamic: true }) =
                each.pin.body.and_then(|id| Mount::of(id, each.pin.anchor, objects))
                && let Some(pin) =
                    Contact::pin(member, nodes, each.pin.particle, id.index(), [centre, arm])
            {
                Resource::SoftContacts.fits(contacts.push(pin)).and(open_port(id.index()))?;
            }
        }
        for moves in [true, false] {
            for found in obstacles.near(record, member.bounds).filter(|found| found.moves == moves)
            {
                let before = contacts.len();
                let outcome = obstacles.lend(record, &found, |obstacle| {
                    member.collide::<KindsOf<S>>(&view, nodes, obstacle, contacts)
                });
                Resource::SoftContacts.fits(outcome)?;
                if moves && contacts.len() > before {
                    open_port(found.body())?;
                }
            }
        }
        member.contacts = first..contacts.len();
        Ok(())
    }
}

/// Widens a soft body's margin for all that may strike it or pull it.
#[inline(never)]
fn expect_blows<R: Scalar, S: Storage>(
    member: &mut Member<R>,
    record: &SoftRecord<R>,
    obstacles: &Obstacles<'_, R, S>,
) {
    member.allow_for(obstacles.recoil(&member.bounds));
    let pinned_to =
        obstacles.objects.soft.pins_of(record.body).iter().filter_map(|each| each.pin.body);
    pinned_to.for_each(|body| member.expect_blow(obstacles.velocity(body).linear));
    obstacles
        .near(record, member.bounds)
        .filter(|found| found.moves)
        .for_each(|found| member.expect_blow(found.velocity.linear));
}

/// Where a pin is on an enabled body.
struct Mount<R> {
    id: BodyId,
    /// The body's centre of mass, and the way from there, in the world.
    centre: Vec3<R>,
    arm: Vec3<R>,
    is_dynamic: bool,
}

impl<R: Scalar> Mount<R> {
    fn of<S: Storage>(id: BodyId, anchor: Vec3<R>, objects: &Objects<R, S>) -> Option<Self> {
        let body = objects.bodies.get(id).filter(|body| body.enabled)?;
        let (centre, arm) =
            (body.centre().position, body.pose.transform_vector(anchor - body.frame.position));
        Some(Self { id, centre, arm, is_dynamic: body.kind == BodyKind::Dynamic })
    }
}
