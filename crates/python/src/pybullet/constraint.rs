//! What `createConstraint` and `createSoftBodyAnchor` make, as joints, couplings and pins of a world.

use instep_interface::{
    BodyId, Coupling, Freedom, Joint, JointId, JointKind, Motor, Mount, Pd, Target, World,
};
use instep_math::{Pose, Quat, Vec3};

use super::arguments::LARGEST;
use super::filters::LinkId;
use super::refusal::Outcome;
use super::simulation::Books;
use super::value::numbers;

/// In a step, of one that is given no `maxForce`.
pub(super) const MAX_IMPULSE: f64 = 500.0;
/// The share of its error that a constraint takes away in a step.
const ERROR_REDUCTION: f64 = 0.2;
/// In N·s/m or N·m·s/rad: so much that only its limit of force lets an axis give.
const RIGID: f64 = 1e6;

#[derive(Clone)]
pub(super) struct Constraint {
    pub(super) kind: Kind,
    pub(super) parent: LinkId,
    /// Or else the world.
    pub(super) child: Option<LinkId>,
    pub(super) axis: Vec3<f64>,
    /// In the inertial frame of each.
    pub(super) frames: [Pose<f64>; 2],
    /// On each axis, once a program has set one.
    pub(super) max_force: Option<f64>,
    /// A gear holds `parent + ratio × child` where it is, or with an `erp` at `target`.
    pub(super) ratio: Option<f64>,
    pub(super) target: f64,
    pub(super) erp: Option<f64>,
    /// What it is in the world. For a gear, that is the joint which follows.
    pub(super) joint: Option<JointId>,
}

/// With PyBullet's numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Prismatic = 1,
    Fixed = 4,
    Point = 5,
    Gear = 6,
    /// The parent is a soft body and one of its particles.
    Anchor = -1,
}

impl Constraint {
    pub(super) fn new(
        kind: Kind,
        parent: LinkId,
        child: Option<LinkId>,
        frames: [Pose<f64>; 2],
    ) -> Self {
        let (max_force, ratio, erp, joint) = Default::default();
        Self {
            kind,
            parent,
            child,
            axis: Vec3::ZERO,
            frames,
            max_force,
            ratio,
            target: 0.0,
            erp,
            joint,
        }
    }

    pub(super) fn holds(&self, body: i32) -> bool {
        self.parent.0 == body || self.child.is_some_and(|child| child.0 == body)
    }

    /// Makes the world agree with it, whether or not it is there already.
    pub(super) fn attach(&mut self, world: &mut World, books: &Books) -> Outcome {
        self.joint = self.joint.filter(|&id| world.view().joint(id).is_ok());
        match self.kind {
            Kind::Gear => self.attach_gear(world, books),
            Kind::Anchor => {
                let (soft, (body, frame)) = (books.soft(self.parent.0)?.id, self.end(books, 1)?);
                let (particle, body) = (self.parent.1 as u32, self.child.map(|_| body));
                Ok(world.pin_at(soft, particle, body, &numbers(frame.position))?)
            }
            _ => self.attach_joint(world, books),
        }
    }

    pub(super) fn detach(&self, world: &mut World, books: &Books) -> Outcome {
        match (self.kind, self.joint) {
            (Kind::Anchor, _) => {
                Ok(world.release(books.soft(self.parent.0)?.id, self.parent.1 as u32)?)
            }
            (Kind::Gear, Some(id)) => couple(world, id, None),
            (_, Some(id)) => Ok(world.remove_joint(id)?),
            (_, None) => Ok(()),
        }
    }

    /// The body of the parent or of the child, and the constraint's frame on it.
    pub(super) fn end(&self, books: &Books, side: usize) -> Outcome<(BodyId, Pose<f64>)> {
        let Some((id, link)) = [Some(self.parent), self.child][side] else {
            return Ok((books.ground, self.frames[side]));
        };
        let body = books.multibody(id)?;
        let inertial = body.rig.mount(link) * body.tree.links[link].inertial;
        Ok((body.rig.body(link), inertial * self.frames[side]))
    }

    fn attach_joint(&mut self, world: &mut World, books: &Books) -> Outcome {
        let [(first, on_first), (second, on_second)] = [self.end(books, 0)?, self.end(books, 1)?];
        if first == second {
            return Ok(());
        }
        let step = books.clock.substep();
        let held = servo(self.max_force.unwrap_or(MAX_IMPULSE / step), step);
        let (mut axes, mut along) = ([held; 6], Pose::IDENTITY);
        match self.kind {
            Kind::Point => axes[3..].fill(Freedom::default()),
            Kind::Prismatic => {
                let axis =
                    self.axis.try_normalize().ok_or_else(|| refusal!("`jointAxis` is zero"))?;
                (axes[0], along.rotation) =
                    (Freedom::default(), Quat::from_rotation_arc(Vec3::X, axis));
            }
            _ => {}
        }
        let frames = [on_first, on_second].map(|frame| (frame * along).into());
        let mut joint = Joint::new([first, second], JointKind::General(axes), Mount::Local(frames));
        joint.collide = true;
        match self.joint {
            Some(id) => world.set_joint(id, &joint)?,
            None => self.joint = Some(world.add_joint(&joint)?),
        }
        Ok(())
    }

    fn attach_gear(&mut self, world: &mut World, books: &Books) -> Outcome {
        let end = |link: Option<LinkId>| {
            let refusal = || refusal!("a gear needs two revolute or prismatic joints");
            let (body, link) = link.ok_or_else(refusal)?;
            let body = books.multibody(body)?;
            let joint =
                body.rig.joint(link).filter(|_| body.tree.links[link].joint.kind.has_one_axis());
            Outcome::Ok((joint.ok_or_else(refusal)?, body.coordinate(world.view(), link)?.position))
        };
        let ((parent, a), (child, b)) = (end(Some(self.parent))?, end(self.child)?);
        let ratio = self.ratio.unwrap_or(1.0);
        require!(ratio != 0.0, "`gearRatio` must not be zero");
        let sum = if self.erp.is_some_and(|erp| erp > 0.0) { self.target } else { a + ratio * b };
        let is_free = |id| world.view().joint(id).is_ok_and(|it| it.definition.coupling.is_none());
        let follower = self.joint.or([child, parent].into_iter().find(|&id| is_free(id)));
        let follower =
            follower.ok_or_else(|| refusal!("both joints already follow other gears"))?;
        let coupling = match follower == child {
            true => Coupling::new(parent, (-1.0 / ratio).into(), (sum / ratio).into()),
            false => Coupling::new(child, (-ratio).into(), sum.into()),
        };
        couple(world, follower, Some(coupling))?;
        self.joint = Some(follower);
        Ok(())
    }
}

fn couple(world: &mut World, id: JointId, coupling: Option<Coupling>) -> Outcome {
    let mut joint = world.view().joint(id)?.definition;
    joint.coupling = coupling;
    Ok(world.set_joint(id, &joint)?)
}

/// An axis that is driven to zero with a limited force. A stiff controller closes its error `e` at the speed
/// `k e / (k h + c)`, so `k h / (k h + c)` is the share that goes in a step of `h`.
fn servo(max_force: f64, step: f64) -> Freedom {
    let stiffness = (RIGID * ERROR_REDUCTION / ((1.0 - ERROR_REDUCTION) * step)).min(LARGEST);
    let mut freedom = Freedom::default();
    let controller = Pd::new(0.into(), stiffness.into(), RIGID.into());
    freedom.motor = Some(Motor::new(Target::Pd(controller), max_force.into()));
    freedom
}
