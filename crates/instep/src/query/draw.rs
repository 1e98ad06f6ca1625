//! What is going on in a world, for a game's own renderer to show.

use core::array;

use instep_math::{Aabb, Pose, Real, Vec3};
use instep_shapes::Shape;
use instep_solver::{BodyKind, Scalar};
use instep_store::union_find::{find, union};

use super::soft::SoftRef;
use super::vehicles::VehicleRef;
use super::view::{BodyRef, JointRef};
use crate::base::id::{BodyId, ColliderId, JointId};
use crate::base::storage::Storage;
use crate::definitions::Wheel;
use crate::state::Objects;
use crate::state::contacts::Contacts;

/// One thing to draw, from [`World::draw`](crate::World::draw). Positions and directions are in the world.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format), defmt(bound()))]
#[non_exhaustive]
pub enum Mark<'a, R: Real> {
    /// An enabled body. Its colliders come next.
    #[non_exhaustive]
    Body {
        /// Which one.
        body: BodyId,
        /// Its centre of mass.
        centre: Vec3<R>,
        /// Whether it is asleep.
        asleep: bool,
        /// For a dynamic body, the lowest index of those that contacts, wheels, joints and
        /// pins connect it with. The contacts of soft bodies are not kept, and so connect nothing here.
        island: Option<u32>,
    },
    /// An enabled collider.
    #[non_exhaustive]
    Collider {
        /// Which one.
        collider: ColliderId,
        /// Its form.
        shape: Shape<'a, R>,
        /// Where the shape is.
        pose: Pose<R>,
        /// The box around it.
        bounds: Aabb<R>,
    },
    /// One point at which two colliders touch.
    #[non_exhaustive]
    Contact {
        /// The lower id first.
        colliders: [ColliderId; 2],
        /// On the first.
        point: Vec3<R>,
        /// Of unit length, from the first to the second.
        normal: Vec3<R>,
    },
    /// A joint between enabled bodies.
    #[non_exhaustive]
    Joint {
        /// Which one.
        joint: JointId,
        /// Its place on each body.
        anchors: [Vec3<R>; 2],
        /// Each body's centre of mass. A static body's may be far off, so its anchor stands in.
        centres: [Vec3<R>; 2],
    },
    /// A wheel of an enabled vehicle. It follows that body's colliders.
    #[non_exhaustive]
    Wheel {
        /// Its vehicle.
        body: BodyId,
        /// Its place among that one's wheels, from 0.
        number: u32,
        /// Its own X is its axle.
        pose: Pose<R>,
        /// In metres.
        radius: R,
        /// In metres.
        width: R,
    },
    /// An enabled soft body. It follows that body's own mark.
    #[non_exhaustive]
    Soft {
        /// Its particles, its facets and its pins.
        soft: SoftRef<'a, R>,
    },
}

impl<R: Real> Mark<'_, R> {
    /// Gives the ends of lines that show it: a cross for a body, the box of a collider, a contact's normal, a
    /// joint's arms, a wheel's axle and spokes, and the edges of a soft body's facets, with a cross on each
    /// pinned particle. Crosses and normals are `size` metres long.
    pub fn lines(&self, size: R, mut line: impl FnMut(Vec3<R>, Vec3<R>)) {
        let arms = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * (size * R::HALF));
        match *self {
            Self::Body { centre, .. } => {
                arms.into_iter().for_each(|arm| line(centre - arm, centre + arm))
            }
            Self::Soft { soft } => {
                let at = |particle| soft.position(particle).unwrap_or(Vec3::ZERO);
                for [a, b, c] in soft.facets() {
                    let edges =
                        [[a, b], [b, c], [c, a]].into_iter().take(if b == c { 1 } else { 3 });
                    edges.for_each(|[from, to]| line(at(from), at(to)));
                }
                for centre in soft.pins().map(|pin| at(pin.particle)) {
                    arms.into_iter().for_each(|arm| line(centre - arm, centre + arm));
                }
            }
            Self::Collider { bounds: Aabb { min, max }, .. } => {
                let corner = |bits: usize| {
                    Vec3::from_array(array::from_fn(|axis| {
                        if bits >> axis & 1 == 0 { min } else { max }.get(axis)
                    }))
                };
                for (bits, axis) in (0..8).flat_map(|bits| [(bits, 1), (bits, 2), (bits, 4)]) {
                    if bits & axis == 0 {
                        line(corner(bits), corner(bits | axis));
                    }
                }
            }
            Self::Contact { point, normal, .. } => line(point, point + normal * size),
            Self::Joint { anchors: [a, b], centres: [first, second], .. } => {
                [(first, a), (a, b), (b, second)].into_iter().for_each(|(from, to)| line(from, to));
            }
            Self::Wheel { pose, radius, width, .. } => {
                for arm in [Vec3::X * (width * R::HALF), Vec3::Y * radius, Vec3::Z * radius] {
                    line(pose.transform_point(-arm), pose.transform_point(arm));
                }
            }
        }
    }
}

pub(crate) fn draw<'a, R: Scalar, S: Storage>(
    objects: &'a Objects<R, S>,
    contacts: &Contacts<R, S>,
    scratch: &mut [u32],
    visit: &mut dyn FnMut(Mark<'a, R>),
) {
    let islands = label_islands(objects, contacts, scratch).unwrap_or_default();
    for body in BodyRef::all(objects).filter(|body| body.is_enabled()) {
        let (id, centre, asleep) = (body.id(), body.centre_of_mass(), body.is_asleep());
        let island =
            islands.get(id.index() as usize).copied().filter(|_| body.kind() == BodyKind::Dynamic);
        visit(Mark::Body { body: id, centre, asleep, island });
        for (_, record) in
            objects.colliders.of(body.record).filter(|(_, record)| record.collider.enabled)
        {
            let (collider, held) = (record.id, &record.collider);
            let (shape, pose) =
                (objects.colliders.overlays.shape(collider, held), held.placed(&body.pose()));
            visit(Mark::Collider {
                collider,
                shape,
                pose,
                bounds: shape.among(S::SHAPES).bounds(&pose),
            });
        }
        if let Ok(record) = objects.soft.get(id) {
            visit(Mark::Soft { soft: SoftRef::new(objects, record) });
        }
        let wheels = VehicleRef::find(objects, id).into_iter().flat_map(|each| each.wheels());
        for (wheel, number) in wheels.zip(0..) {
            let Wheel { radius, width, .. } = wheel.definition();
            visit(Mark::Wheel { body: id, number, pose: wheel.pose(), radius, width });
        }
    }
    for (pair, contact) in contacts.iter().filter(|(pair, _)| pair.has_begun) {
        let [Ok(first), Ok(_)] =
            pair.colliders.map(|collider| BodyRef::find(objects, collider.body()))
        else {
            continue;
        };
        for point in contact.points().map(|point| first.centre_of_mass() + point.offset) {
            visit(Mark::Contact { colliders: pair.colliders, point, normal: contact.normal() });
        }
    }
    for joint in JointRef::all(objects) {
        let [Ok(a), Ok(b)] = joint.bodies().map(|body| BodyRef::find(objects, body)) else {
            continue;
        };
        let anchors = joint.frames().map(|frame| frame.position);
        let centres = [(a, anchors[0]), (b, anchors[1])].map(|(body, anchor)| {
            if body.kind() == BodyKind::Static { anchor } else { body.centre_of_mass() }
        });
        if a.is_enabled() && b.is_enabled() {
            visit(Mark::Joint { joint: joint.id(), anchors, centres });
        }
    }
}

/// A step's own islands are scratch, and leave out sleepers. These follow from the state, by union-find.
fn label_islands<'a, R: Scalar, S: Storage>(
    objects: &Objects<R, S>,
    contacts: &Contacts<R, S>,
    scratch: &'a mut [u32],
) -> Option<&'a [u32]> {
    let (last, _) = objects.bodies.iter().last()?;
    let parents = scratch.get_mut(..last.index() as usize + 1)?;
    parents.iter_mut().zip(0..).for_each(|(parent, index)| *parent = index);
    let solid = contacts.iter().filter(|(pair, _)| !pair.passing);
    let touching = solid.map(|(pair, _)| pair.colliders.map(ColliderId::body));
    let rolling =
        objects.wheels.iter().filter_map(|wheel| Some([wheel.body, wheel.ground?.collider.body()]));
    let pinned = objects.soft.pins.iter().filter_map(|each| Some([each.soft, each.pin.body?]));
    let links = touching
        .chain(rolling)
        .chain(pinned)
        .chain(objects.joints.iter().map(|(_, joint)| joint.bodies));
    let is_dynamic = |&id: &BodyId| {
        objects.bodies.get(id).is_some_and(|body| body.enabled && body.kind == BodyKind::Dynamic)
    };
    for [a, b] in links.filter(|link| link.iter().all(is_dynamic)) {
        union(parents, a.index(), b.index());
    }
    for index in 0..=last.index() {
        *parents.get_mut(index as usize)? = find(parents, index);
    }
    Some(parents)
}
