//! Contacts, closest points, bounds and filters.

use std::collections::btree_map::{BTreeMap, Entry};

use instep_interface::command::draw::bounds;
use instep_interface::{BodyContact, ColliderId, ContactPoint, Geometry, View};
use instep_math::{Aabb, Pose, Vec3};
use pyo3::prelude::*;

use super::number;
use crate::pybullet::arguments::{Bounded, Flag, Rotation, Vector, pose};
use crate::pybullet::client::with;
use crate::pybullet::filters::{Filters, LinkId};
use crate::pybullet::multibody::Multibody;
use crate::pybullet::refusal::Outcome;
use crate::pybullet::rig::owner;
use crate::pybullet::shape::{MARGIN, Shape};
use crate::pybullet::simulation::Simulation;
use crate::pybullet::tree::Tree;
use crate::pybullet::value::{Value, floats};

/// As a link's index.
const ANY: i32 = -2;

exports!(
    performCollisionDetection,
    getContactPoints,
    getClosestPoints,
    getAABB,
    getOverlappingObjects,
    setCollisionFilterGroupMask,
    setCollisionFilterPair,
);

/// Where two links are closest.
struct Point {
    links: [LinkId; 2],
    on: [Vec3<f64>; 2],
    /// From the second to the first.
    normal: Vec3<f64>,
    distance: f64,
    /// On the first, if they are in contact.
    force: Option<Vec3<f64>>,
}

impl Point {
    fn reversed(self) -> Self {
        let ([a, b], [on_a, on_b], force) = (self.links, self.on, self.force.map(|force| -force));
        Self { links: [b, a], on: [on_b, on_a], normal: -self.normal, force, ..self }
    }

    fn row(&self) -> Value {
        let Self { links: [a, b], on: [on_a, on_b], normal, distance, .. } = *self;
        let first = self.force.map_or(Vec3::ZERO, |_| normal.any_orthonormal_vector());
        let (force, second) = (self.force.unwrap_or(Vec3::ZERO), normal.cross(first));
        row![
            0,
            a.0,
            b.0,
            number(a.1),
            number(b.1),
            on_a,
            on_b,
            normal,
            distance,
            force.dot(normal).max(0.0),
            force.dot(first),
            first,
            force.dot(second),
            second,
        ]
    }
}

/// Only checks the client, as `getContactPoints` is always up to date.
#[pyfunction]
#[pyo3(signature = (physicsClientId=0))]
fn performCollisionDetection(physicsClientId: i32) -> Outcome {
    with(physicsClientId, |_| Ok(()))
}

/// The points at which links touch, or are within 1 mm, with the forces of the last step.
///
/// Each has a 0, both bodies, both links, the point on each, the normal toward A, the distance, the normal force, and
/// two forces of friction, each before its direction. The points of one patch share its force evenly.
#[pyfunction]
#[pyo3(signature = (bodyA=-1, bodyB=-1, linkIndexA=ANY, linkIndexB=ANY, physicsClientId=0))]
fn getContactPoints(
    bodyA: i32,
    bodyB: i32,
    linkIndexA: i32,
    linkIndexB: i32,
    physicsClientId: i32,
) -> Outcome<Value> {
    let is_chosen = |links: [LinkId; 2]| {
        let mut ends = links.into_iter().zip([(bodyA, linkIndexA), (bodyB, linkIndexB)]);
        ends.all(|(it, (body, link))| {
            (body < 0 || body == it.0) && (link <= ANY || link == number(it.1))
        })
    };
    with(physicsClientId, |it| {
        for body in [bodyA, bodyB].into_iter().filter(|body| *body >= 0) {
            require!(it.books.has(body), "there is no body {body}");
        }
        let (world, mut rows, mut forces) = (it.world.view(), Vec::new(), BTreeMap::new());
        let was_reset = |link: &LinkId| it.books.multibody(link.0).is_ok_and(|body| body.was_reset);
        let found = world.find_contacts();
        for patch in found.chunk_by(|a, b| (a.colliders, a.parts) == (b.colliders, b.parts)) {
            let [a, b] = patch[0].colliders;
            let links = [owner(&world.collider(a)?), owner(&world.collider(b)?)];
            let is_forward = is_chosen(links);
            if is_forward || is_chosen([links[1], links[0]]) {
                let force = match links.iter().any(was_reset) {
                    true => Vec3::ZERO,
                    false => force_on_first(world, &patch[0], &mut forces)?,
                };
                let points = touching(patch, links, force);
                rows.extend(points.map(|it| if is_forward { it } else { it.reversed() }.row()));
            }
        }
        Ok(Value::Tuple(rows))
    })
}

/// `known` keeps the contacts of each body that has been asked about.
fn force_on_first(
    world: View<'_>,
    point: &ContactPoint,
    known: &mut BTreeMap<u64, Vec<BodyContact>>,
) -> Outcome<Vec3<f64>> {
    let ([first, second], parts): ([ColliderId; 2], _) = (point.colliders, point.parts);
    let contacts = match known.entry(first.body().to_bits()) {
        Entry::Vacant(place) => place.insert(world.contacts_of(first.body())?),
        Entry::Occupied(place) => place.into_mut(),
    };
    let contact =
        contacts.iter().find(|it| (it.collider, it.other, it.parts) == (first, second, parts));
    Ok(contact.map_or(Vec3::ZERO, |it| {
        floats(it.normal) * it.normal_force.to_f64() + floats(it.friction_force)
    }))
}

/// A patch that pushed in the last step counts even if it has since rebounded.
fn touching(
    patch: &[ContactPoint],
    links: [LinkId; 2],
    force: Vec3<f64>,
) -> impl Iterator<Item = Point> {
    let nearest = patch.iter().map(|it| it.separation.to_f64()).fold(f64::MAX, f64::min);
    let reach = MARGIN + if force == Vec3::ZERO { 0.0 } else { nearest.max(0.0) };
    let near = patch.iter().filter(move |it| it.separation.to_f64() <= reach);
    let force = Some(force / near.clone().count() as f64);
    near.map(move |it| {
        let (point, normal, distance) =
            (floats(it.point), floats(it.normal), it.separation.to_f64());
        Point { links, on: [point, point + normal * distance], normal: -normal, distance, force }
    })
}

/// A convex part or a surface, in the world.
struct Piece<'a> {
    link: LinkId,
    geometry: &'a Geometry,
    pose: instep_interface::Pose,
}

fn pieces<'a>(
    world: View<'_>,
    link: LinkId,
    shapes: &'a [Shape],
    (frame, is_fixed): (Pose<f64>, bool),
) -> Outcome<Vec<Piece<'a>>> {
    let mut pieces = Vec::new();
    for shape in shapes {
        let pose = (frame * shape.geom.shape_pose()).into();
        let geometries = shape.geometries(world.scalar(), !(is_fixed && shape.is_concave))?;
        pieces.extend(geometries.iter().map(|geometry| Piece { link, geometry, pose }));
    }
    Ok(pieces)
}

fn pieces_of<'a>(world: View<'_>, body: &'a Multibody, link: LinkId) -> Outcome<Vec<Piece<'a>>> {
    let placing = (body.rig.frame(world, link.1)?.pose, body.rig.is_fixed(link.1));
    pieces(world, link, &body.tree.links[link.1].solids, placing)
}

/// Those of one link, of a whole body, or without a body of a shape at a pose.
fn chosen<'a>(
    it: &'a Simulation<'_>,
    [body, link, shape]: [i32; 3],
    pose: Pose<f64>,
) -> Outcome<Vec<Piece<'a>>> {
    let world = it.world.view();
    if body < 0 && shape >= 0 {
        return pieces(world, (-1, 0), it.shelf.solid(shape)?, (pose, true));
    }
    let own = it.books.multibody(body)?;
    let links = if link <= ANY {
        0..own.tree.links.len()
    } else {
        own.tree.link(link).map(|it| it..it + 1)?
    };
    let lists =
        links.map(|link| pieces_of(world, own, (body, link))).collect::<Outcome<Vec<_>>>()?;
    Ok(lists.into_iter().flatten().collect())
}

/// For each pair of convex parts within a distance, their closest points, laid out as by `getContactPoints`. Filters
/// do not count. In place of a body, which is then -1, either side can be a collision shape at a pose.
#[pyfunction]
#[pyo3(signature = (bodyA, bodyB, distance, linkIndexA=ANY, linkIndexB=ANY, collisionShapeA=-1,
    collisionShapeB=-1, collisionShapePositionA=None, collisionShapePositionB=None,
    collisionShapeOrientationA=None, collisionShapeOrientationB=None, physicsClientId=0))]
fn getClosestPoints(
    bodyA: i32,
    bodyB: i32,
    distance: Bounded,
    linkIndexA: i32,
    linkIndexB: i32,
    collisionShapeA: i32,
    collisionShapeB: i32,
    collisionShapePositionA: Option<Vector>,
    collisionShapePositionB: Option<Vector>,
    collisionShapeOrientationA: Option<Rotation>,
    collisionShapeOrientationB: Option<Rotation>,
    physicsClientId: i32,
) -> Outcome<Value> {
    with(physicsClientId, |it| {
        let first = chosen(
            it,
            [bodyA, linkIndexA, collisionShapeA],
            pose(collisionShapePositionA, collisionShapeOrientationA),
        )?;
        let second = chosen(
            it,
            [bodyB, linkIndexB, collisionShapeB],
            pose(collisionShapePositionB, collisionShapeOrientationB),
        )?;
        let mut rows = Vec::new();
        for (a, b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
            let found =
                a.geometry.separation(&a.pose, b.geometry, &b.pose, distance.0.max(0.0).into())?;
            let point = found.map(|it| Point {
                links: [a.link, b.link],
                on: [it.point_a, it.point_b].map(floats),
                normal: -floats(it.normal),
                distance: it.distance.to_f64(),
                force: None,
            });
            rows.extend(point.filter(|it| it.distance <= distance.0).map(|it| it.row()));
        }
        Ok(Value::Tuple(rows))
    })
}

/// The box round a link's shapes, or without any the point of its centre of mass.
fn link_bounds(world: View<'_>, body: &Multibody, link: LinkId) -> Outcome<Aabb<f64>> {
    let (mut all, centre) = (Aabb::EMPTY, body.centre(world, link.1)?.pose.position);
    for piece in pieces_of(world, body, link)? {
        all = all.union(&bounds(piece.geometry, &piece.pose)?);
    }
    Ok(if all.is_valid() { all } else { Aabb::new(centre, centre) })
}

fn soft_bounds(it: &Simulation<'_>, id: i32) -> Outcome<Aabb<f64>> {
    let [min, max] = it.world.view().soft_body(it.books.soft(id)?.id)?.bounds.map(floats);
    Ok(Aabb::new(min, max))
}

/// The lowest and the highest corner of the box round one link, which by default is the base.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, linkIndex=-1, physicsClientId=0))]
fn getAABB(bodyUniqueId: i32, linkIndex: i32, physicsClientId: i32) -> Outcome<Value> {
    with(physicsClientId, |it| {
        let Aabb { min, max } = soft_bounds(it, bodyUniqueId).or_else(|_| {
            let link = it.books.link(bodyUniqueId, linkIndex)?;
            link_bounds(it.world.view(), it.books.multibody(bodyUniqueId)?, link)
        })?;
        Ok(row![min, max])
    })
}

/// The body and the link of each whose box overlaps this one, or `None`.
#[pyfunction]
#[pyo3(signature = (aabbMin, aabbMax, physicsClientId=0))]
fn getOverlappingObjects(aabbMin: Vector, aabbMax: Vector, physicsClientId: i32) -> Outcome<Value> {
    with(physicsClientId, |it| {
        let mut boxes = Vec::new();
        for (&id, body) in &it.books.multibodies {
            for link in
                (0..body.tree.links.len()).filter(|&it| !body.tree.links[it].solids.is_empty())
            {
                boxes.push((id, link, link_bounds(it.world.view(), body, (id, link))?));
            }
        }
        for &id in it.books.softs.keys() {
            boxes.push((id, 0, soft_bounds(it, id)?));
        }
        boxes.retain(|(.., bounds)| bounds.overlaps(&Aabb::new(aabbMin.0, aabbMax.0)));
        Ok(Value::from_iter(boxes.into_iter().map(|(id, link, _)| row![id, number(link)]))
            .unless_empty())
    })
}

/// Two links meet if either one's group has a bit of the other's mask.
#[pyfunction]
#[pyo3(signature = (bodyUniqueId, linkIndexA, collisionFilterGroup, collisionFilterMask, physicsClientId=0))]
fn setCollisionFilterGroupMask(
    bodyUniqueId: i32,
    linkIndexA: i32,
    collisionFilterGroup: i64,
    collisionFilterMask: i64,
    physicsClientId: i32,
) -> Outcome {
    with(physicsClientId, |it| {
        let (body, link) = it.books.link(bodyUniqueId, linkIndexA)?;
        let filter = Some([collisionFilterGroup as u32, collisionFilterMask as u32]);
        refilter(it, it.books.filters.clone(), &[body], |tree| tree.links[link].filter = filter)
    })
}

/// Says whether two links meet, whatever their groups are, and even within one body.
#[pyfunction]
#[pyo3(signature = (bodyUniqueIdA, bodyUniqueIdB, linkIndexA, linkIndexB, enableCollision, physicsClientId=0))]
fn setCollisionFilterPair(
    bodyUniqueIdA: i32,
    bodyUniqueIdB: i32,
    linkIndexA: i32,
    linkIndexB: i32,
    enableCollision: Flag,
    physicsClientId: i32,
) -> Outcome {
    with(physicsClientId, |it| {
        let (a, b) =
            (it.books.link(bodyUniqueIdA, linkIndexA)?, it.books.link(bodyUniqueIdB, linkIndexB)?);
        let mut filters = it.books.filters.clone();
        filters.pairs.insert([a.min(b), a.max(b)], enableCollision.0);
        refilter(it, filters, &[a.0, b.0], |tree| tree.has_pair_filters = true)
    })
}

/// Takes new filters, together with a change to some trees.
fn refilter(
    it: &mut Simulation<'_>,
    filters: Filters,
    ids: &[i32],
    change: impl Fn(&mut Tree),
) -> Outcome {
    let mut changed = Vec::new();
    for &id in ids {
        let mut body = it.books.multibody(id)?.clone();
        body.edit(it.world, |tree| {
            change(tree);
            Ok(())
        })?;
        changed.push((id, body));
    }
    let mut trees = it.books.trees();
    trees.extend(changed.iter().map(|(id, body)| (*id, &*body.tree)));
    let filters = filters.classified(&trees)?;
    it.books.multibodies.extend(changed);
    it.books.set_filters(filters);
    it.refresh()
}
