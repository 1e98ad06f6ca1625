//! Cutting the faces of a mesh file into triangles.

use instep_math::Vec3;

/// The triangles that join the first corner to each later edge.
pub(super) fn fan(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> + Clone {
    corners.array_windows().skip(1).map(|&[b, c]| [corners[0], b, c])
}

/// Adds the triangles of `face`, wound as its outline is. `holes` are the places in `face` where
/// holes begin, in ascending order. A fan would bridge a hole, or the notch of a concave face, so
/// such a face has its ears clipped instead.
pub(super) fn triangulate(
    face: &[u32],
    holes: &[u32],
    vertices: &[[f64; 3]],
    triangles: &mut Vec<[u32; 3]>,
) {
    if let &[a, b, c] = face {
        return triangles.push([a, b, c]);
    }
    let fan = fan(holes.first().map_or(face, |first| &face[..*first as usize]));
    let point = |index: u32| Vec3::from_array(vertices[index as usize]);
    let area = |[a, b, c]: [u32; 3]| (point(b) - point(a)).cross(point(c) - point(a));
    let normal: Vec3<f64> = fan.clone().map(area).sum();

    let is_turned_over = |triangle| area(triangle).dot(normal) < 0.0;
    if !normal.is_finite() || (holes.is_empty() && !fan.clone().any(is_turned_over)) {
        return triangles.extend(fan);
    }
    let along = normal.abs().max_position();
    let outline = face.iter().map(|index| [1, 2].map(|step| point(*index).get((along + step) % 3)));
    let mut corners: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(outline, holes, &mut corners);
    let ears = corners.as_chunks().0.iter().map(|ear| ear.map(|corner| face[corner as usize]));
    triangles.extend(
        ears.map(|[a, b, c]| if is_turned_over([a, b, c]) { [a, c, b] } else { [a, b, c] }),
    );
}
