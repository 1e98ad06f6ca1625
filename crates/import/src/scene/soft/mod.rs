//! `[[soft]]` tables: ropes, cloth and soft solids.

mod pins;
mod properties;

use std::path::{Path, PathBuf};

use instep::soft::{self, Elements};
use instep::{BodyId, Heap, Resource, Scalar, SoftBody, SoftShape, World};
use instep_math::{Real, Vec3};
use serde::Deserialize;

pub(super) use self::pins::PinSpec;
pub(super) use self::properties::SoftChange;
use self::properties::{OrOff, with_properties};
use super::limits::SCENE_CEILING;
use super::location::{Fault, Within};
use super::names::Directory;
use crate::shape::SoftShapeSpec;
use crate::value::{Number, Point, Rotation, Tuple, Vector, Whole, set, vector};

with_properties! {
    #[serde(expecting = "a soft body's table")]
    struct SoftSpec {
        pub(super) name: Option<String>,
        shape: Option<SoftShapeSpec>,
        points: Option<Vec<Point>>,
        edges: Option<Vec<Tuple<Whole, 2>>>,
        triangles: Option<Vec<Tuple<Whole, 3>>>,
        tetrahedra: Option<Vec<Tuple<Whole, 4>>>,
        mass: Number,
        #[serde(default)]
        position: Vector,
        #[serde(default)]
        rotation: Rotation,
        #[serde(default)]
        velocity: Vector,
        damping: Option<Number>,
        #[serde(default)]
        pinned: Vec<Whole>,
        #[serde(default)]
        pin: Vec<PinSpec>,
        #[serde(default)]
        never_sleep: bool,
        enabled: Option<bool>,
        /// How many steps pass before the body is added.
        pub(super) spawn_step: Option<Whole>,
    }
}

/// A soft body whose shape is built, ready for a world.
pub(super) struct SoftAssembly<R: Real> {
    shape: SoftShape<R>,
    body: SoftBody<R>,
}

/// The particles and elements of all the shapes built so far. Those that spawn late take memory from
/// the start, where no world's ceiling would count them.
#[derive(Default)]
pub(super) struct Totals([usize; 2]);

impl Totals {
    fn add(&mut self, particles: usize, elements: usize) -> Result<(), instep::Error> {
        let counts = [
            (Resource::Particles, particles, SCENE_CEILING.particles),
            (Resource::SoftElements, elements, SCENE_CEILING.soft_elements),
        ];
        for (total, (resource, count, limit)) in self.0.iter_mut().zip(counts) {
            *total += count;
            if *total > limit {
                return Err(instep::Error::Full { resource, needed: *total, limit });
            }
        }
        Ok(())
    }
}

impl SoftSpec {
    /// The mesh file that its shape is made from.
    pub(super) fn file(&self, folder: &Path) -> Option<PathBuf> {
        self.shape.as_ref()?.file(folder)
    }

    #[inline(never)]
    pub(super) fn build<R: Real>(
        &self,
        folder: &Path,
        names: &Directory,
        id: u32,
        totals: &mut Totals,
    ) -> Result<SoftAssembly<R>, Fault> {
        let shape = self.build_shape(folder)?;
        let rest = shape.shape();
        totals.add(rest.points().len(), rest.elements().count())?;
        let mut body = SoftBody::new(self.mass.get()).with_index(id);
        (body.pose, body.velocity) = (self.rotation.at(self.position), self.velocity.get());
        set(&mut body.damping, self.damping);
        self.apply_properties(&rest, &mut body.properties, &mut body.layers)?;
        for (item, pin) in self.pin.iter().enumerate() {
            pin.check(names).in_item("pin", item)?;
        }
        Ok(SoftAssembly { shape, body })
    }

    fn build_shape<R: Real>(&self, folder: &Path) -> Result<SoftShape<R>, Fault> {
        let (edges, triangles, tetrahedra) =
            (indices(&self.edges), indices(&self.triangles), indices(&self.tetrahedra));
        let tables = [
            edges.as_deref().map(|edges| ("edges", Elements::Edges(edges))),
            triangles.as_deref().map(|triangles| ("triangles", Elements::Triangles(triangles))),
            tetrahedra.as_deref().map(|cells| ("tetrahedra", Elements::Tetrahedra(cells))),
        ];
        let tables: Vec<_> = tables.into_iter().flatten().collect();
        let (key, refusal) = match (&self.shape, &self.points, &tables[..]) {
            (Some(shape), None, []) => return shape.build(folder).at("shape"),
            (None, Some(points), &[(key, elements)]) => return from_tables(points, key, elements),
            (Some(_), Some(_), _) => ("points", "give a `shape` or `points`, and not both".into()),
            (Some(_), None, &[(key, _), ..]) => {
                (key, format!("give a `shape` or `{key}`, and not both"))
            }
            (None, Some(_), &[(first, _), (key, _), ..]) => (
                key,
                format!("a soft body has one kind of element: give `{first}` or `{key}`, not both"),
            ),
            _ => (
                "points",
                "a soft body needs a `shape`, or `points` with `edges`, `triangles` or `tetrahedra`"
                    .into(),
            ),
        };
        Err(Fault::new(refusal)).at(key)
    }

    #[inline(never)]
    pub(super) fn add_to<R: Scalar>(
        &self,
        names: &Directory,
        world: &mut World<R, Heap>,
        assembly: &SoftAssembly<R>,
    ) -> Result<BodyId, Fault> {
        // If a pin was refused, the body is there already when its spawn is tried again.
        let present = assembly.body.index.and_then(|index| world.body_at(index));
        let id = match present.filter(|&id| world.soft_body(id).is_ok()) {
            Some(id) => id,
            None => world.add_soft(&assembly.shape, assembly.body)?,
        };
        for (item, particle) in self.pinned.iter().enumerate() {
            world.pin(id, particle.0, None).in_item("pinned", item)?;
        }
        for (item, pin) in self.pin.iter().enumerate() {
            pin.pin(names, world, id).in_item("pin", item)?;
        }
        if self.never_sleep {
            world.set_never_sleep(id, true)?;
        }
        if self.enabled == Some(false) {
            world.set_enabled(id, false)?;
        }
        Ok(id)
    }
}

fn indices<const N: usize>(table: &Option<Vec<Tuple<Whole, N>>>) -> Option<Vec<[u32; N]>> {
    table.as_ref().map(|rows| rows.iter().map(|row| row.wholes()).collect())
}

/// `key` is that of the `elements`. A fault is located at the very point or element.
fn from_tables<R: Real>(
    points: &[Point],
    key: &'static str,
    elements: Elements<'_>,
) -> Result<SoftShape<R>, Fault> {
    use soft::Error::*;
    let points = points.iter().enumerate();
    let points = points.map(|(item, point)| vector(point.0).in_item("points", item));
    let points: Vec<Vec3<R>> = points.collect::<Result<_, _>>()?;
    SoftShape::new(&points, elements).or_else(|error| {
        let refusal = Err(Fault::new(error));
        match error {
            IndexOutOfRange { element, .. }
            | ShortEdge(element)
            | FlatTriangle(element)
            | FlatTetrahedron(element) => refusal.in_item(key, element as usize),
            BadPoint(point) | LoosePoint(point) => refusal.in_item("points", point as usize),
            Empty | TooManyElements(_) => refusal.at(key),
            _ => refusal.at("points"),
        }
    })
}

/// `particle` in a change, which places or throws one particle.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with an index, and a position or a velocity")]
pub(super) struct ParticleSpec {
    index: Whole,
    position: Option<Vector>,
    velocity: Option<Vector>,
}

impl ParticleSpec {
    pub(super) fn apply<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        id: BodyId,
    ) -> Result<(), instep::Error> {
        let (soft, Whole(index)) = (world.soft_body(id)?, self.index);
        let motion = soft.position(index).zip(soft.velocities().nth(index as usize));
        let (position, velocity) = motion.ok_or(soft::Error::NoParticle(index))?;
        let position = self.position.map_or(position, Vector::get);
        world.set_particle(id, index, position, self.velocity.map_or(velocity, Vector::get))
    }
}
