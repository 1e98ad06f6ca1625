//! Fills a closed mesh with tetrahedra.
//!
//! It keeps the tetrahedra of a lattice whose middles are inside, and then draws the outer particles
//! to the surface, as far as leaves every tetrahedron stout. Labelle and Shewchuk's isosurface stuffing
//! (2007) also cuts them, for a closer fit and thinner elements, which here would cost substeps.

use alloc::vec;
use alloc::vec::Vec;

use instep_broadphase::{Builder, Bvh, Node};
use instep_math::{Aabb, Pose, Ray, Real, Vec3, Wide, lit};
use instep_narrowphase::{cast_ray, project_point};
use instep_shapes::{Geometry, Shape};

use super::generate::{check_grid, drop_loose_points, lattice};
use super::simplex::Simplex;
use super::{Binding, Elements, RestShape, Side, Skin, SoftShape};
use crate::error::{Error, within};
use crate::tuning::MAX_SIZE;

impl<R: Real> SoftShape<R> {
    /// A solid in the shape of a closed mesh, with particles about `spacing` metres apart. The mesh becomes
    /// its [`Skin`]. Parts that are thinner than the spacing have no tetrahedra, and follow the nearest.
    pub fn filled(points: &[Vec3<R>], triangles: &[[u32; 3]], spacing: R) -> Result<Self, Error> {
        within(
            spacing,
            lit!(0.001),
            R::of(MAX_SIZE),
            "the spacing of particles must be 0.001 to 250 m",
        )?;
        let geometry = Geometry::mesh(points.to_vec(), triangles)?;
        let mesh = geometry.shape();
        if !matches!(mesh, Shape::Mesh(mesh) if mesh.is_closed()) {
            return Err(Error::OpenMesh);
        }
        let bounds = mesh.bounds(&Pose::IDENTITY);
        if bounds.size().max_element() > R::of(MAX_SIZE) {
            return Err(Error::TooLarge);
        }
        let cells =
            bounds.size().to_array().map(|side| (side / spacing).round().to_int().max(1) as u32);
        check_grid(&cells, 5)?;

        let (mut particles, mut tetrahedra) = lattice(&bounds, cells);
        let outward = winding(points, triangles);
        tetrahedra.retain(|corners| is_inside(&mesh, outward, middle(&particles, corners)));
        if tetrahedra.is_empty() {
            return Err(Error::TooCoarse);
        }
        drop_loose_points(&mut particles, &mut tetrahedra)?;
        draw_to_surface(&mesh, &mut particles, &tetrahedra);
        let vertices = bind(points, &particles, &tetrahedra).ok_or(Error::BadSkin)?;
        Self::skinned(
            &particles,
            Elements::Tetrahedra(&tetrahedra),
            Skin::new(&vertices, triangles),
        )
    }
}

fn middle<R: Real>(points: &[Vec3<R>], corners: &[u32; 4]) -> Vec3<R> {
    corners.iter().fold(Vec3::ZERO, |sum, &corner| sum + points[corner as usize].scale_pow2(-2))
}

/// 1 if the triangles are wound anticlockwise from outside, and otherwise -1: the sign of the volume.
fn winding<R: Real>(points: &[Vec3<R>], triangles: &[[u32; 3]]) -> R {
    let volumes = triangles.iter().map(|corners| {
        let [a, b, c] =
            corners.map(|corner| points[corner as usize] - points[triangles[0][0] as usize]);
        (b - a)
            .cross_wide(c - a)
            .to_array()
            .into_iter()
            .zip(a.to_array())
            .fold(R::Wide::ZERO, |sum, (area, height)| sum + area.times(height))
    });
    if volumes.fold(R::Wide::ZERO, |sum, volume| sum + volume) < R::Wide::ZERO {
        R::NEG_ONE
    } else {
        R::ONE
    }
}

/// Whether most of three rays first meet the back of a triangle. They are skew, to miss a box's edges.
fn is_inside<R: Real>(mesh: &Shape<'_, R>, outward: R, point: Vec3<R>) -> bool {
    let [a, b, c]: [R; 3] = [lit!(0.83), lit!(-0.47), lit!(0.29)];
    let meets_back = |direction: &Vec3<R>| {
        let hit = cast_ray(mesh, &Pose::IDENTITY, &Ray::new(point, *direction), R::MAX).ok()??;
        let Shape::Triangle(triangle) = mesh.part(hit.part)?.shape else { return None };
        (triangle.normal()?.dot(*direction) * outward > R::ZERO).then_some(())
    };
    [Vec3::new(a, b, c), Vec3::new(-c, -a, -b), Vec3::new(b, c, a)]
        .iter()
        .filter_map(meets_back)
        .count()
        >= 2
}

fn draw_to_surface<R: Real>(mesh: &Shape<'_, R>, points: &mut [Vec3<R>], tetrahedra: &[[u32; 4]]) {
    let (elements, mut sides) = (Elements::Tetrahedra(tetrahedra), vec![0; 4 * tetrahedra.len()]);
    elements.list_sides(&mut sides);
    let mut around = vec![None; points.len()];
    for group in RestShape::<R>::new(&[], elements, &sides).side_groups() {
        if let &[face] = group {
            Side(face).corners(elements)[1..]
                .iter()
                .for_each(|&corner| around[corner as usize] = Some(Vec::new()));
        }
    }
    // Positive while it is wound as it was.
    let thickness = |points: &[Vec3<R>], corners: &[u32; 4]| {
        let simplex = Simplex::new(corners, |corner| points[corner as usize]);
        let [a, b, c] = simplex.edges;
        simplex.thickness().scale_pow2(simplex.scale).copysign(a.cross(b).dot(c))
    };
    for corners in tetrahedra {
        for &corner in corners {
            around[corner as usize]
                .iter_mut()
                .for_each(|list| list.push((corners, thickness(points, corners))));
        }
    }
    // In passes, so that a particle's neighbours make way for it.
    for passes_left in [4, 3, 2, 1, 1] {
        for (index, around) in around.iter().enumerate() {
            let (Some(around), start) = (around, points[index]) else { continue };
            let Ok(nearest) = project_point(mesh, &Pose::IDENTITY, start) else { continue };
            points[index] = start + (nearest.point - start) / R::from_int(passes_left);
            if around.iter().any(|&(corners, before)| {
                thickness(points, corners).saturating_div(before) < lit!(0.4)
            }) {
                points[index] = start;
            }
        }
    }
}

/// Ties each vertex to the tetrahedron whose middle is nearest.
fn bind<R: Real>(
    vertices: &[Vec3<R>],
    points: &[Vec3<R>],
    tetrahedra: &[[u32; 4]],
) -> Option<Vec<Binding<R>>> {
    let middles: Vec<_> = tetrahedra.iter().map(|corners| middle(points, corners)).collect();
    let mut nodes = vec![Node::EMPTY; Builder::Sah.nodes_needed(middles.len())];
    let tree = Bvh::build(
        Builder::Sah,
        middles.iter().map(|&middle| Aabb::new(middle, middle)),
        &mut nodes,
    )
    .ok()?;
    let binding = |&vertex: &Vec3<R>| {
        let mut nearest = (R::MAX, 0);
        tree.nearest(&Aabb::new(vertex, vertex), R::MAX, &mut |element| {
            let found = (middles[element as usize].distance(vertex), element);
            nearest = if found < nearest { found } else { nearest };
            // A little more, so that rounding in the tree cannot decide a tie.
            nearest.0.saturating_mul(lit!(1.01))
        });
        let corners = &tetrahedra[nearest.1 as usize];
        let simplex = Simplex::new(corners, |corner| points[corner as usize]);
        let offset = vertex - points[corners[0] as usize];
        let weights = simplex.gradients().map(|gradient| {
            gradient.dot_wide(offset).scale_pow2(-simplex.scale).saturating_narrow()
        });
        Binding::new(nearest.1, Vec3::from_array(weights))
    };
    Some(vertices.iter().map(binding).collect())
}
