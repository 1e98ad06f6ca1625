//! The triangles of a `<geometry>`.

use super::text::{Ids, floats, whole, whole_attribute};
use crate::ImportError;
use crate::mesh::builder::Welder;
use crate::mesh::{MeshData, check_finite, check_triangle_count};
use crate::xml::Element;

/// Reads a geometry of which the scene has `copies`, and adds their triangles to those `placed`.
/// Lines and splines have no surface, and are passed over.
pub(super) fn read(
    geometry: &Element,
    copies: usize,
    placed: &mut usize,
) -> Result<MeshData, ImportError> {
    if let Some(brep) = geometry.child("brep") {
        return Err(brep.error("<brep> is not supported: export the surfaces as triangles"));
    }
    let Some(mesh) = geometry.child("mesh").or_else(|| geometry.child("convex_mesh")) else {
        return Ok(MeshData::default());
    };
    let mut primitives = Vec::new();
    for element in &mesh.children {
        if let Some(primitive) = Primitive::new(element)? {
            *placed = placed.saturating_add(primitive.triangle_count()?.saturating_mul(copies));
            check_triangle_count(*placed)?;
            primitives.push(primitive);
        }
    }
    let mut welder = Welder::default();
    if !primitives.is_empty() {
        let positions = Positions::of(mesh)?;
        primitives.iter().try_for_each(|primitive| primitive.add(&positions, &mut welder))?;
    }
    Ok(welder.finish_surface())
}

/// An array of numbers, and the accessor that picks positions from it.
struct Positions {
    array: Vec<f64>,
    count: usize,
    stride: usize,
    /// The places in the array of the first position's X, Y and Z.
    first: [usize; 3],
}

impl Positions {
    fn of(mesh: &Element) -> Result<Self, ImportError> {
        let mut lists = mesh.all("vertices");
        let (Some(vertices), None) = (lists.next(), lists.next()) else {
            return Err(mesh.error("<mesh> needs exactly one <vertices>"));
        };
        // Ids are looked for within the mesh, as files that were pasted together repeat them.
        let ids = Ids::within(mesh, 2);
        let source = ids.follow(input(vertices, "POSITION")?, "source", &["source"])?;
        let accessor = source.child("technique_common").and_then(|common| common.child("accessor"));
        let accessor = accessor.ok_or_else(|| source.error("<source> needs an <accessor>"))?;
        let array = match source.child("float_array") {
            Some(own) => own,
            None => ids.follow(accessor, "source", &["float_array", "int_array"])?,
        };
        let array: Vec<f64> = floats(array).collect::<Result<_, _>>()?;

        // A parameter with no name marks a number to skip.
        let is_named = |param: &Element| matches!(param.attribute("name"), Ok(Some(_)));
        let mut named = accessor.all("param").enumerate().filter(|(_, param)| is_named(param));
        let places = match [(); 3].map(|()| named.next()) {
            [Some(x), Some(y), Some(z)] => [x.0, y.0, z.0],
            _ => [0, 1, 2],
        };
        let stride = whole_attribute(accessor, "stride")?.unwrap_or(places[2] + 1);
        if stride <= places[2] {
            return Err(accessor.error(format!("a stride of {stride} has no room for X, Y and Z")));
        }
        let offset = whole_attribute(accessor, "offset")?.unwrap_or(0);
        let first = places.map(|place| offset.saturating_add(place));
        let held = array.len().saturating_sub(first[2]).div_ceil(stride);
        let count = whole_attribute(accessor, "count")?.map_or(held, |count| count.min(held));
        Ok(Self { array, count, stride, first })
    }

    /// The position that a word of `list` names.
    fn get(&self, list: &Element, word: &str) -> Result<[f64; 3], ImportError> {
        let (index, count) = (whole(list, word)?, self.count);
        if index >= count {
            return Err(list.error(format!("there is no vertex {index}: the mesh has {count}")));
        }
        let position = self.first.map(|first| self.array[first + index * self.stride]);
        check_finite(&position).map(|()| position).map_err(|error| list.error(error))
    }
}

fn input<'a>(parent: &'a Element, semantic: &str) -> Result<&'a Element, ImportError> {
    let found = parent.all("input").find(|input| input.attribute("semantic") == Ok(Some(semantic)));
    found.ok_or_else(|| parent.error(format!("<{}> needs a {semantic} <input>", parent.tag)))
}

/// What the corners in each `<p>` of a primitive make.
#[derive(Clone, Copy)]
enum Kind {
    Triangles,
    /// Polygons, whose sizes are in `<vcount>`.
    Polylist,
    Polygon,
    Strip,
    Fan,
}

/// An element that lists faces. Each corner is `stride` indices, and its vertex is at `offset`.
struct Primitive<'a> {
    element: &'a Element,
    kind: Kind,
    stride: usize,
    offset: usize,
}

impl<'a> Primitive<'a> {
    /// `None` if the element has no faces.
    fn new(element: &'a Element) -> Result<Option<Self>, ImportError> {
        let kind = match element.tag.as_str() {
            "triangles" => Kind::Triangles,
            "polylist" => Kind::Polylist,
            "polygons" => Kind::Polygon,
            "tristrips" => Kind::Strip,
            "trifans" => Kind::Fan,
            _ => return Ok(None),
        };
        if lists(element).all(|(list, _)| list.text().is_empty()) {
            return Ok(None);
        }
        let offset_of = |input| whole_attribute(input, "offset").map(|offset| offset.unwrap_or(0));
        let offset = offset_of(input(element, "VERTEX")?)?;
        let mut last = offset;
        for input in element.all("input") {
            last = last.max(offset_of(input)?);
        }
        Ok(Some(Self { element, kind, stride: last.saturating_add(1), offset }))
    }

    /// The most triangles that it can make. Also checks that its lists divide into whole faces.
    fn triangle_count(&self) -> Result<usize, ImportError> {
        let (mut corners, mut triangles) = (0, 0);
        for (list, holes) in lists(self.element) {
            let count = self.corner_count(list)?;
            corners += count;
            triangles += count.saturating_sub(2);
            for hole in holes {
                triangles += self.corner_count(hole)? + 2;
            }
        }
        let refuse = |cause| Err(self.element.error(cause));
        match self.kind {
            Kind::Triangles if corners % 3 != 0 => {
                refuse(format!("{corners} corners do not make whole triangles"))
            }
            Kind::Triangles => Ok(corners / 3),
            Kind::Polylist => {
                let (mut listed, mut triangles) = (0_usize, 0_usize);
                for size in self.sizes() {
                    let size = size?;
                    listed = listed.saturating_add(size);
                    triangles = triangles.saturating_add(size.saturating_sub(2));
                }
                if listed != corners {
                    return refuse(format!(
                        "<vcount> lists {listed} corners, but <p> has {corners}"
                    ));
                }
                Ok(triangles)
            }
            Kind::Polygon | Kind::Strip | Kind::Fan => Ok(triangles),
        }
    }

    fn corner_count(&self, list: &Element) -> Result<usize, ImportError> {
        let (indices, stride) = (list.text().split_ascii_whitespace().count(), self.stride);
        if indices % stride != 0 {
            return Err(
                list.error(format!("{indices} indices do not make corners of {stride} each"))
            );
        }
        Ok(indices / stride)
    }

    /// The number of corners in each polygon of a polylist.
    fn sizes(&self) -> impl Iterator<Item = Result<usize, ImportError>> {
        let lists = self.element.all("vcount");
        lists.flat_map(|list| {
            list.text().split_ascii_whitespace().map(move |word| whole(list, word))
        })
    }

    /// Adds its triangles, once [`triangle_count`](Self::triangle_count) has accepted it.
    fn add(&self, positions: &Positions, mesh: &mut Welder) -> Result<(), ImportError> {
        let read = |list: &Element, corners: &mut Vec<u32>, mesh: &mut Welder| {
            for word in list.text().split_ascii_whitespace().skip(self.offset).step_by(self.stride)
            {
                corners.push(mesh.weld(positions.get(list, word)?));
            }
            Ok::<(), ImportError>(())
        };
        let mut corners = Vec::new();
        for (list, holes) in lists(self.element) {
            read(list, &mut corners, mesh)?;
            match self.kind {
                // These are cut into faces below, when all their corners are known.
                Kind::Triangles | Kind::Polylist => continue,
                Kind::Strip => mesh.strip(&corners),
                Kind::Fan => mesh.fan(&corners),
                Kind::Polygon if corners.len() < 3 => {}
                Kind::Polygon => {
                    let mut starts = Vec::new();
                    for hole in holes.filter(|hole| !hole.text().is_empty()) {
                        starts.push(corners.len() as u32);
                        read(hole, &mut corners, mesh)?;
                    }
                    mesh.polygon(&corners, &starts);
                }
            }
            corners.clear();
        }
        if let Kind::Polylist = self.kind {
            let mut rest = &corners[..];
            for size in self.sizes() {
                mesh.polygon(rest.split_off(..size?).unwrap_or_default(), &[]);
            }
        } else {
            corners.as_chunks().0.iter().for_each(|triangle| mesh.triangle(*triangle));
        }
        Ok(())
    }
}

/// Each `<p>` of a primitive, with the holes that a `<ph>` gives it.
fn lists(primitive: &Element) -> impl Iterator<Item = (&Element, impl Iterator<Item = &Element>)> {
    primitive.children.iter().filter_map(|child| match child.tag.as_str() {
        "p" => Some((child, child.all("h"))),
        "ph" => Some((child.child("p")?, child.all("h"))),
        _ => None,
    })
}
