//! One soft body alone, among shapes that stand still.

use instep_math::spatial::Spatial;
use instep_math::{Pose, Real, Vec3, lit};
use instep_shapes::{Shape, ShapeKinds};
use instep_solver::lanes::Word;
use instep_solver::{Scalar, Settings};
use instep_store::{Buffer, Full, Inline};

use crate::contact::Contact;
use crate::contact::rigid::{Kinds, Obstacle, Surface};
use crate::contact::soft::{Leaf, TreeNodes, find_between};
use crate::element::{Batch, Rows};
use crate::error::{Error, StepError, within};
use crate::member::{Member, NONE, Node, Spot};
use crate::properties::{Properties, check_speed};
use crate::shape::RestShape;
use crate::system::System;
use crate::tuning::{MAX_COORDINATE, MAX_OFFSET};
use crate::view::{Particle, View, tear};

/// A soft body and all the memory that it needs, in place. A clone is a snapshot.
///
/// It has room for so many `PARTICLES`, for the `BATCHES` that [`batches_needed`](crate::batches_needed)
/// gives, and for `CONTACTS`. With self-contact it needs as many of those as it has facets.
#[derive(Clone, Debug)]
pub struct Simulation<
    'a,
    R: Scalar,
    const PARTICLES: usize,
    const BATCHES: usize,
    const CONTACTS: usize,
> {
    state: State<'a, R, PARTICLES, BATCHES>,
    /// Where each particle is pinned.
    pins: [Option<Vec3<R>>; PARTICLES],
    damping: R,
    is_softened: bool,
    member: Member<R>,
    nodes: [Node<R>; PARTICLES],
    rows: [Rows<R::Word>; PARTICLES],
    batches: [Batch<R::Word>; BATCHES],
    contacts: Inline<Contact<R>, CONTACTS>,
    leaves: Inline<Leaf, CONTACTS>,
    tree: Inline<TreeNodes<R>, CONTACTS>,
}

#[derive(Clone, Debug)]
struct State<'a, R: Real, const PARTICLES: usize, const BATCHES: usize> {
    shape: RestShape<'a, R>,
    properties: Properties<R>,
    mass: R,
    origin: Vec3<R>,
    particles: Inline<Particle<R>, PARTICLES>,
    /// No batch holds more elements than this.
    torn: [[bool; 8]; BATCHES],
}

impl<R: Real, const PARTICLES: usize, const BATCHES: usize> State<'_, R, PARTICLES, BATCHES> {
    fn view(&self) -> View<'_, R> {
        let Self { shape, ref properties, mass, origin, ref particles, ref torn } = *self;
        View { shape, properties, mass, origin, particles, torn: torn.as_flattened() }
    }
}

struct AllKinds;

impl Kinds for AllKinds {
    const KINDS: ShapeKinds = ShapeKinds::ALL;
}

fn check_position<R: Real>(position: Vec3<R>, limit: R, text: &'static str) -> Result<(), Error> {
    position.to_array().into_iter().try_for_each(|part| within(part, -limit, limit, text))
}

fn check_in_world<R: Real>(position: Vec3<R>) -> Result<(), Error> {
    check_position(
        position,
        R::of(MAX_COORDINATE),
        "the position on each axis must be -1000000 to 1000000 m",
    )
}

impl<'a, R: Scalar, const PARTICLES: usize, const BATCHES: usize, const CONTACTS: usize>
    Simulation<'a, R, PARTICLES, BATCHES, CONTACTS>
{
    /// A body of `mass` kilograms, still and in its rest shape.
    ///
    /// # Errors
    /// If the shape or a number is invalid, or there is too little room for the particles.
    pub fn new(shape: RestShape<'a, R>, mass: R, properties: Properties<R>) -> Result<Self, Error> {
        shape.validate()?;
        properties.validate(&shape)?;
        within(
            mass,
            lit!(0.0001),
            lit!(1_000_000_000),
            "the mass must be 0.0001 to 1000000000 kg",
        )?;
        let (origin, mut particles) = (shape.bounds().centre(), Inline::EMPTY);
        let at_rest = |&point| Particle { offset: point - origin, velocity: Vec3::ZERO };
        shape
            .points()
            .iter()
            .try_for_each(|point| particles.push(at_rest(point)))
            .map_err(|_| Error::NoRoom(shape.points().len()))?;
        Ok(Self {
            state: State {
                shape,
                properties,
                mass,
                origin,
                particles,
                torn: [[false; 8]; BATCHES],
            },
            pins: [None; PARTICLES],
            damping: R::ZERO,
            is_softened: false,
            member: Member::EMPTY,
            nodes: [Node::EMPTY; PARTICLES],
            rows: [[[R::Word::ZERO; _]; 3]; PARTICLES],
            batches: [Batch::EMPTY; BATCHES],
            contacts: Inline::EMPTY,
            leaves: Inline::EMPTY,
            tree: Inline::EMPTY,
        })
    }

    /// Where each particle is.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3<R>> {
        self.state.particles.iter().map(|particle| self.state.origin + particle.offset)
    }

    /// How fast each moves.
    pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vec3<R>> {
        self.state.particles.iter().map(|particle| particle.velocity)
    }

    /// Whether an element is torn.
    pub fn is_torn(&self, element: u32) -> bool {
        self.state.view().is_torn(element)
    }

    /// Whether the last step had too few substeps for its stiffness, so that it was softer.
    pub fn is_softened(&self) -> bool {
        self.is_softened
    }

    /// Changes its material.
    ///
    /// # Errors
    /// As for [`Properties::validate`].
    pub fn set_properties(&mut self, properties: Properties<R>) -> Result<(), Error> {
        properties.validate(&self.state.shape).map(|()| self.state.properties = properties)
    }

    /// Has every particle lose its speed at this rate, in 1/s.
    ///
    /// # Errors
    /// Unless it is 0 to 10,000.
    pub fn set_damping(&mut self, damping: R) -> Result<(), Error> {
        within(damping, R::ZERO, lit!(10_000), "the damping must be 0 to 10000 per second")
            .map(|()| self.damping = damping)
    }

    /// Puts a particle somewhere, with a velocity.
    ///
    /// # Errors
    /// If there is no such particle, or it would be too fast or too far from the rest.
    pub fn set_particle(
        &mut self,
        particle: u32,
        position: Vec3<R>,
        velocity: Vec3<R>,
    ) -> Result<(), Error> {
        check_in_world(position).and(check_speed(velocity))?;
        let offset = position - self.state.origin;
        check_position(
            offset,
            R::of(MAX_OFFSET),
            "a particle must be within 1024 m of its body on each axis",
        )?;
        *self.state.particles.get_mut(particle as usize).ok_or(Error::NoParticle(particle))? =
            Particle { offset, velocity };
        Ok(())
    }

    /// Takes a particle to a `position` in the next step, and holds it there.
    ///
    /// # Errors
    /// If there is no such particle, or the position is out of range.
    pub fn pin(&mut self, particle: u32, position: Vec3<R>) -> Result<(), Error> {
        check_in_world(position)?;
        self.pin_mut(particle).map(|pin| *pin = Some(position))
    }

    /// Lets a particle go.
    ///
    /// # Errors
    /// [`Error::NoParticle`].
    pub fn release(&mut self, particle: u32) -> Result<(), Error> {
        self.pin_mut(particle).map(|pin| *pin = None)
    }

    fn pin_mut(&mut self, particle: u32) -> Result<&mut Option<Vec3<R>>, Error> {
        self.pins
            .iter_mut()
            .take(self.state.particles.len())
            .nth(particle as usize)
            .ok_or(Error::NoParticle(particle))
    }

    /// Advances it by one step of the `settings`, under their gravity. Each of the `obstacles` is a valid shape
    /// at a pose, with the body's own friction.
    ///
    /// # Errors
    /// If a setting or a pose is invalid, or there is too little room for the batches or the contacts.
    pub fn step(
        &mut self,
        settings: &Settings<R>,
        obstacles: &[(Shape<'_, R>, Pose<R>)],
    ) -> Result<(), StepError> {
        settings.validate()?;
        let is_valid = |Pose { position, rotation }: &Pose<R>| {
            let is_small = rotation.to_array().iter().all(|part| (-R::TWO..R::TWO).contains(part));
            check_in_world(*position).is_ok() && is_small && rotation.is_normalized()
        };
        obstacles
            .iter()
            .position(|(_, pose)| !is_valid(pose))
            .map_or(Ok(()), |place| Err(StepError::Obstacle(place)))?;
        let full = |full: Full| StepError::Contacts(full.needed);
        let Self { state, member, nodes, rows, batches, contacts, leaves, tree, .. } = self;
        let (view, Properties { radius, friction, .. }) = (&state.view(), state.properties);
        member.lay_out(view, 0, settings, &Spot::default());
        if member.spot.batches.end > BATCHES {
            return Err(StepError::Batches(member.spot.batches.end));
        }
        member.begin(view, self.damping, settings, nodes, batches);
        for (pin, particle) in self.pins.iter().zip(0..) {
            pin.iter().for_each(|&target| member.hold(nodes, particle, [target, Vec3::ZERO], NONE));
        }
        member.survey(nodes, settings.gravity);

        let surface = |_, _| Some(Surface { friction, belt: Vec3::ZERO });
        let obstacles = obstacles.iter().map(|&(shape, pose)| Obstacle {
            shape,
            pose,
            body: 0,
            moves: false,
            centre: pose.position,
            velocity: Spatial::ZERO,
            surface: &surface,
        });
        contacts.clear();
        if view.properties.self_contact {
            find_between([(member, view); 2], friction, nodes, (leaves, tree), contacts)
                .flatten()
                .map_err(full)?;
        }
        for obstacle in
            obstacles.clone().filter(|each| each.shape.bounds(&each.pose).overlaps(&member.bounds))
        {
            member.collide::<AllKinds>(view, nodes, &obstacle, contacts).map_err(full)?;
        }

        let count = member.model.substeps;
        (member.contacts, member.increment) = (0..contacts.len(), settings.gravity * member.step);
        let members = core::slice::from_mut(member);
        let mut system =
            System { settings, members, nodes, rows, batches, contacts, ports: &mut [] };
        system.start(0, count);
        (0..count).for_each(|done| system.substep(0, done == 0));

        if member.strays(view, nodes).is_some() {
            obstacles.for_each(|obstacle| member.stop_strays(radius, nodes, &obstacle));
        }
        let (outcome, limit) =
            (member.end(nodes, &mut state.particles), Vec3::splat(R::of(MAX_COORDINATE)));
        (state.origin, self.is_softened) =
            (outcome.origin.clamp(-limit, limit), outcome.is_softened);
        if let Some(strain) = state.properties.tear_strain {
            tear(&state.shape, strain, &state.particles, state.torn.as_flattened_mut());
        }
        Ok(())
    }
}
