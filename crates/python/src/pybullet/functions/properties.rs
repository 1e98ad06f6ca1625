//! What a link and its joint are made of.

use instep_math::Vec3;
use pyo3::prelude::*;

use super::number;
use crate::pybullet::arguments::{Amount, Finite, Ignored, Vector};
use crate::pybullet::client::with;
use crate::pybullet::refusal::Outcome;
use crate::pybullet::shape::MARGIN;
use crate::pybullet::tree::{Link, Surface, Tree};
use crate::pybullet::value::Value;

/// `ACTIVATION_STATE_SLEEP`, which freezes a body.
const SLEEP: i32 = 8;
/// What `getDynamicsInfo` calls a tree of links.
const MULTIBODY: i32 = 2;

exports!(getNumJoints, computeDofCount, getJointInfo, getDynamicsInfo, changeDynamics);

fn read<T>(client: i32, body: i32, read: impl FnOnce(&Tree) -> Outcome<T>) -> Outcome<T> {
    with(client, |it| read(&it.books.multibody(body)?.tree))
}

/// Fixed ones count too. Joint `i` carries link `i`.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, physicsClientId=0))]
fn getNumJoints(bodyUniqueId: i32, physicsClientId: i32) -> Outcome<usize> {
    with(physicsClientId, |it| match it.books.soft(bodyUniqueId) {
        Ok(_) => Ok(0),
        Err(_) => Ok(it.books.multibody(bodyUniqueId)?.tree.links.len() - 1),
    })
}

/// The degrees of freedom of a body's joints.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, physicsClientId=0))]
fn computeDofCount(bodyUniqueId: i32, physicsClientId: i32) -> Outcome<usize> {
    read(physicsClientId, bodyUniqueId, |tree| Ok(sizes(&tree.links)[1]))
}

/// How many numbers the positions of some links' joints have, and how many their speeds.
fn sizes(links: &[Link]) -> [usize; 2] {
    [0, 1].map(|part| links.iter().map(|link| link.joint.kind.sizes()[part]).sum())
}

/// A joint's index, name and type; its places among the positions and the speeds; its flags, damping, friction, two
/// limits, effort and speed; its link's name; its axis; its pose on its parent; and that parent.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, jointIndex, physicsClientId=0))]
fn getJointInfo(bodyUniqueId: i32, jointIndex: i32, physicsClientId: i32) -> Outcome<Value> {
    read(physicsClientId, bodyUniqueId, |tree| {
        let place = tree.joint(jointIndex)?;
        let Link { name, parent, joint, inertial, .. } = &tree.links[place];
        // The base has 7 and 6, even if it is fixed.
        let [positions, speeds] = sizes(&tree.links[..place]).map(|size| size as i32);
        let [position, speed] =
            if joint.kind.sizes()[0] > 0 { [7 + positions, 6 + speeds] } else { [-1; 2] };
        let [damping, friction, lower, upper, effort, fastest] = joint.reported;
        let is_powered = joint.kind.has_one_axis();
        let axis =
            if is_powered { inertial.inverse_transform_vector(joint.axis) } else { Vec3::ZERO };
        let origin = tree.links[*parent].inertial.inv_mul(&joint.origin);
        Ok(row![
            jointIndex,
            &*joint.name,
            joint.kind as i32,
            position,
            speed,
            i32::from(is_powered),
            damping,
            friction,
            lower,
            upper,
            effort,
            fastest,
            &**name,
            axis,
            origin.position,
            (origin.rotation * inertial.rotation).inverse(),
            number(*parent),
        ])
    })
}

/// A link's mass, friction, moments of inertia, inertial frame, restitution, and rolling and spinning friction; the
/// damping and the stiffness that its file gives its contacts, or -1; its body's type; and Bullet's usual margin.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, linkIndex, physicsClientId=0))]
fn getDynamicsInfo(bodyUniqueId: i32, linkIndex: i32, physicsClientId: i32) -> Outcome<Value> {
    read(physicsClientId, bodyUniqueId, |tree| {
        let Link { mass, moments, inertial, surface, .. } = tree.links[tree.link(linkIndex)?];
        let Surface { friction, restitution, rolling_friction, spinning_friction, softness } =
            surface;
        Ok(row![
            mass,
            friction,
            moments,
            inertial.position,
            inertial.rotation,
            restitution,
            rolling_friction,
            spinning_friction,
            softness[0],
            softness[1],
            MULTIBODY,
            MARGIN,
        ])
    })
}

/// Changes a link or its joint. Damping and the greatest speed hold for the whole body. A new mass brings the inertia
/// of the link's shapes, unless one is given. A negative number, but for a limit, changes nothing.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, linkIndex, mass=None, lateralFriction=None, spinningFriction=None,
    rollingFriction=None, restitution=None, linearDamping=None, angularDamping=None,
    contactStiffness=None, contactDamping=None, frictionAnchor=None, localInertiaDiagonal=None,
    ccdSweptSphereRadius=None, contactProcessingThreshold=None, activationState=0,
    jointDamping=None, anisotropicFriction=None, maxJointVelocity=None, collisionMargin=None,
    jointLowerLimit=None, jointUpperLimit=None, jointLimitForce=None, sleepThreshold=None,
    physicsClientId=0))]
fn changeDynamics(
    bodyUniqueId: i32,
    linkIndex: i32,
    mass: Option<Finite>,
    lateralFriction: Option<Finite>,
    spinningFriction: Option<Finite>,
    rollingFriction: Option<Finite>,
    restitution: Option<Finite>,
    linearDamping: Option<Finite>,
    angularDamping: Option<Finite>,
    contactStiffness: Option<Finite>,
    contactDamping: Option<Finite>,
    frictionAnchor: Ignored<'_>,
    localInertiaDiagonal: Option<Vector>,
    ccdSweptSphereRadius: Ignored<'_>,
    contactProcessingThreshold: Ignored<'_>,
    activationState: i32,
    jointDamping: Option<Finite>,
    anisotropicFriction: Option<Vector>,
    maxJointVelocity: Option<Amount>,
    collisionMargin: Ignored<'_>,
    jointLowerLimit: Option<Finite>,
    jointUpperLimit: Option<Finite>,
    jointLimitForce: Option<Finite>,
    sleepThreshold: Ignored<'_>,
    physicsClientId: i32,
) -> Outcome {
    // These work round faults that Instep does not have: drift, tunnelling, and the cost of what rests.
    let _ = (
        frictionAnchor,
        ccdSweptSphereRadius,
        contactProcessingThreshold,
        collisionMargin,
        sleepThreshold,
    );
    let given = |number: Option<Finite>| number.map(|it| it.0).filter(|number| *number >= 0.0);
    let [contactStiffness, contactDamping, jointLimitForce] =
        [contactStiffness, contactDamping, jointLimitForce].map(given);
    let anisotropicFriction = anisotropicFriction.filter(|scales| scales.0 != Vec3::ONE);
    lacking!(contactStiffness, contactDamping, anisotropicFriction, jointLimitForce);
    require!(
        activationState.max(0) & SLEEP == 0,
        "Instep does not support `ACTIVATION_STATE_SLEEP`"
    );

    with(physicsClientId, |it| {
        it.books.multibody_mut(bodyUniqueId)?.edit(it.world, |tree| {
            let place = tree.link(linkIndex)?;
            let link = &mut tree.links[place];
            given(mass).into_iter().for_each(|mass| link.weigh(mass));
            if let Some(Vector(moments)) = localInertiaDiagonal {
                require!(
                    moments.min_element() >= 0.0,
                    "`localInertiaDiagonal` must not be negative"
                );
                link.moments = moments;
            }
            let [linear, angular] = &mut tree.damping;
            for (field, number) in [
                (&mut link.surface.friction, lateralFriction),
                (&mut link.surface.spinning_friction, spinningFriction),
                (&mut link.surface.rolling_friction, rollingFriction),
                (&mut link.surface.restitution, restitution),
                (&mut link.joint.damping, jointDamping),
                (linear, linearDamping),
                (angular, angularDamping),
            ] {
                *field = given(number).unwrap_or(*field);
            }
            if let Some((Finite(lower), Finite(upper))) = jointLowerLimit.zip(jointUpperLimit) {
                require!(link.joint.kind.has_one_axis(), "only a joint with one axis has limits");
                link.joint.ranges[0] = (lower <= upper).then_some([lower, upper]);
            }
            tree.max_speed = maxJointVelocity.map(|speed| speed.0).or(tree.max_speed);
            Ok(())
        })
    })
}
