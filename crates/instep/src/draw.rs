//! What is going on in a world, for a game's own renderer to show.

use core::array;

use instep_math::{Aabb, Pose, Real, Vec3};
use instep_shapes::Shape;
use instep_solver::{BodyKind, Scalar};

use crate::id::{BodyId, ColliderId, JointId};
use crate::storage::Storage;
use crate::world::World;

/// One thing to draw, from [`World::draw`]. Positions and directions are in the world.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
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
        /// For a dynamic body, the lowest index of those that contacts and joints connect it with.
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
}

impl<R: Real> Mark<'_, R> {
    /// Gives the ends of lines that show it: a cross for a body, the box of a collider, a contact's normal and a
    /// joint's arms. Crosses and normals are `size` metres long.
    pub fn lines(&self, size: R, mut line: impl FnMut(Vec3<R>, Vec3<R>)) {
        match *self {
            Self::Body { centre, .. } => {
                for arm in [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * (size * R::HALF)) {
                    line(centre - arm, centre + arm);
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
        }
    }
}

impl<R: Scalar, S: Storage> World<R, S> {
    /// Describes the world for debugging: each body with its colliders, then the contacts, then the joints, all in
    /// order of id. It needs no heap, and leaves the world as it is.
    ///
    /// Islands are worked out in `scratch`, which needs a place for each body index up to the highest in use.
    /// With less, such as `&mut []`, no body has an island.
    ///
    /// ```
    /// use instep::fixed::{Body, Shape, World, real};
    ///
    /// let mut world = World::new();
    /// world.add(Body::dynamic(Shape::sphere(real!(0.5))))?;
    ///
    /// let mut lines = Vec::new();
    /// world.draw(&mut [0; 64], &mut |mark| mark.lines(real!(0.1), |from, to| lines.push([from, to])));
    /// assert_eq!(lines.len(), 3 + 12);
    /// # Ok::<(), instep::Error>(())
    /// ```
    pub fn draw<'a>(&'a self, scratch: &mut [u32], visit: &mut dyn FnMut(Mark<'a, R>)) {
        let islands = self.label_islands(scratch).unwrap_or_default();
        for body in self.bodies().filter(|body| body.is_enabled()) {
            let (id, centre, asleep) = (body.id(), body.centre_of_mass(), body.is_asleep());
            let island = islands
                .get(id.index() as usize)
                .copied()
                .filter(|_| body.kind() == BodyKind::Dynamic);
            visit(Mark::Body { body: id, centre, asleep, island });
            for (collider, held) in self.colliders(id).filter(|(_, collider)| collider.enabled) {
                let (shape, pose) = (held.geometry.shape(), held.placed(&body.pose()));
                visit(Mark::Collider {
                    collider,
                    shape,
                    pose,
                    bounds: shape.among(S::SHAPES).bounds(&pose),
                });
            }
        }
        for (touch, contact) in self.state.touches.iter().filter(|(touch, _)| touch.reported) {
            let [Ok(first), Ok(_)] = touch.colliders.map(|collider| self.body(collider.body()))
            else {
                continue;
            };
            for point in contact.points().map(|point| first.centre_of_mass() + point.offset) {
                visit(Mark::Contact {
                    colliders: touch.colliders,
                    point,
                    normal: contact.normal(),
                });
            }
        }
        for joint in self.joints() {
            let [Ok(a), Ok(b)] = joint.bodies().map(|body| self.body(body)) else { continue };
            let anchors = joint.frames().map(|frame| frame.position);
            let centres = [(a, anchors[0]), (b, anchors[1])].map(|(body, anchor)| {
                if body.kind() == BodyKind::Static { anchor } else { body.centre_of_mass() }
            });
            if a.is_enabled() && b.is_enabled() {
                visit(Mark::Joint { joint: joint.id(), anchors, centres });
            }
        }
    }

    /// A step's own islands are scratch, and leave out sleepers. These follow from the state, by union and find.
    fn label_islands<'a>(&self, scratch: &'a mut [u32]) -> Option<&'a [u32]> {
        let parents = scratch.get_mut(..self.bodies().last()?.id().index() as usize + 1)?;
        parents.iter_mut().zip(0..).for_each(|(parent, index)| *parent = index);
        let touching = self.state.touches.iter().filter(|(touch, _)| !touch.passing);
        let links = touching.map(|(touch, _)| touch.colliders.map(|collider| collider.body()));
        let is_dynamic = |&id: &BodyId| {
            self.body(id).is_ok_and(|body| body.is_enabled() && body.kind() == BodyKind::Dynamic)
        };
        for link in links
            .chain(self.joints().map(|joint| joint.bodies()))
            .filter(|link| link.iter().all(is_dynamic))
        {
            let (a, b) = (root(parents, link[0].index())?, root(parents, link[1].index())?);
            *parents.get_mut(a.max(b) as usize)? = a.min(b);
        }
        for index in 0..parents.len() {
            *parents.get_mut(index)? = root(parents, index as u32)?;
        }
        Some(parents)
    }
}

/// A parent's index is below its child's, so the walk ends. It halves the path as it goes.
fn root(parents: &mut [u32], mut index: u32) -> Option<u32> {
    loop {
        let parent = *parents.get(index as usize)?;
        if parent == index {
            return Some(index);
        }
        let grandparent = *parents.get(parent as usize)?;
        *parents.get_mut(index as usize)? = grandparent;
        index = grandparent;
    }
}

#[cfg(all(test, feature = "alloc"))]
mod tests {
    use alloc::vec::Vec;

    use super::Mark;
    use crate::float64::{Body, Joint, Shape, Vec3, World, vec3};

    /// The ground; a stack of two cubes; a lone cube; and two that a joint links.
    fn yard(steps: usize) -> World {
        let mut world = World::new();
        world.add(Body::stationary(Shape::cuboid(vec3!(20, 1, 20))).at(vec3!(0, -1, 0))).unwrap();
        let cubes = [(0.0, 0.5), (0.0, 1.5), (3.0, 0.5), (6.0, 0.5), (8.0, 0.5)].map(|(x, y)| {
            world
                .add(Body::dynamic(Shape::cuboid(Vec3::splat(0.5))).at(Vec3::new(x, y, 0.0)))
                .unwrap()
        });
        world.add_joint(Joint::ball([cubes[3], cubes[4]], vec3!(7, 0.5, 0))).unwrap();
        (0..steps).for_each(|_| world.step().unwrap());
        world
    }

    fn marks<T>(world: &World, scratch: &mut [u32], pick: fn(Mark<f64>) -> Option<T>) -> Vec<T> {
        let mut picked = Vec::new();
        world.draw(scratch, &mut |mark| picked.extend(pick(mark)));
        picked
    }

    #[test]
    fn islands_join_through_contacts_and_joints_but_not_the_ground_awake_or_asleep() {
        let state = |mark: Mark<f64>| {
            if let Mark::Body { island, asleep, .. } = mark { Some((island, asleep)) } else { None }
        };
        for (steps, asleep) in [(2, false), (120, true)] {
            let states = marks(&yard(steps), &mut [9; 6], state);
            assert_eq!(states[0].0, None);
            assert_eq!(states[1..], [1, 1, 3, 4, 4].map(|island| (Some(island), asleep)));
        }
        assert!(marks(&yard(2), &mut [0; 5], state).iter().all(|(island, _)| island.is_none()));
    }

    #[test]
    fn a_resting_cube_touches_at_its_four_lower_corners() {
        let contacts = marks(&yard(10), &mut [], |mark| match mark {
            Mark::Contact { colliders, point, normal } if colliders[1].body().index() == 3 => {
                Some((point, normal))
            }
            _ => None,
        });
        assert_eq!(contacts.len(), 4);
        for (point, normal) in contacts {
            assert!(
                (point - vec3!(3, 0, 0)).abs().abs_diff_eq(vec3!(0.5, 0, 0.5), 0.01),
                "{point:?}"
            );
            assert!(normal.abs_diff_eq(Vec3::Y, 1e-3));
        }
    }

    #[test]
    fn lines_trace_each_box_and_the_arms_of_a_joint() {
        let lengths = marks(&yard(0), &mut [], |mark| {
            let mut length = 0.0;
            mark.lines(0.0, |from, to| length += from.distance(to));
            (length > 0.0).then_some(length.round())
        });
        assert_eq!(lengths, [4.0 * (40.0 + 2.0 + 40.0), 12.0, 12.0, 12.0, 12.0, 12.0, 2.0]);
    }
}
