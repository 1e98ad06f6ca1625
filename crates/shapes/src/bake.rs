//! Printing a shape as Rust source, so that firmware can keep its tables in flash.

use core::fmt::{self, Display, Formatter, Write};

use instep_math::{Aabb, Pose, Real, ScalarKind, Vec3};

use crate::{
    Capsule, Cone, Cylinder, Edge, Face, Facet, HeightField, Hull, Mesh, Plane, Shape, SupportMap,
};

impl<R: Real> Shape<'_, R> {
    /// Rust source for a `static` that holds this shape, bit for bit.
    ///
    /// The source expects the items of this crate and of `instep_math` to be in scope. `name` is
    /// put in upper case, and whatever cannot be in an identifier becomes an underscore.
    ///
    /// ```
    /// let source = instep_shapes::Shape::sphere(0.5_f32).rust_constant("tennis ball").to_string();
    /// assert!(source.contains("static TENNIS_BALL: Shape<'static, f32> = Shape::sphere(0.5);"));
    /// ```
    pub fn rust_constant(&self, name: &str) -> impl Display {
        fmt::from_fn(move |f| {
            writeln!(f, "/// A baked {}.", self.kind())?;
            writeln!(f, "#[allow(clippy::approx_constant, clippy::excessive_precision)]")?;
            write!(f, "#[rustfmt::skip]\npub static {}", identifier(name))?;
            write!(f, ": Shape<'static, {}> = ", scalar_name::<R>())?;
            match self {
                Self::Compound(compound) => {
                    f.write_str("Shape::Compound(Compound::new(&[\n")?;
                    for (place, child) in compound.children() {
                        writeln!(f, "({}, {}),", pose(place), single(&child))?;
                    }
                    f.write_str("]));\n")
                }
                shape => writeln!(f, "{};", single(shape)),
            }
        })
    }
}

fn identifier(name: &str) -> impl Display {
    fmt::from_fn(move |f| {
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            f.write_str("SHAPE_")?;
        }
        let safe = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
        name.chars().try_for_each(|c| f.write_char(safe(c)))
    })
}

/// An expression for any shape but a compound.
fn single<R: Real>(shape: &Shape<'_, R>) -> impl Display {
    fmt::from_fn(move |f| match *shape {
        Shape::Sphere(sphere) => write!(f, "Shape::sphere({})", real(sphere.radius)),
        Shape::Cuboid(cuboid) => write!(f, "Shape::cuboid({})", vector(cuboid.half_extents)),
        Shape::Capsule(Capsule { half_height, radius })
        | Shape::Cylinder(Cylinder { half_height, radius })
        | Shape::Cone(Cone { half_height, radius }) => {
            write!(f, "Shape::{}({}, {})", shape.kind(), real(half_height), real(radius))
        }
        Shape::Triangle(triangle) => {
            let [a, b, c] = triangle.points.map(vector);
            write!(f, "Shape::triangle({a}, {b}, {c})")
        }
        Shape::Plane(Plane { normal, offset }) => {
            write!(
                f,
                "Shape::Plane(Plane {{ normal: {}, offset: {} }})",
                vector(normal),
                real(offset)
            )
        }
        Shape::Hull(tables) => hull(f, &tables),
        Shape::Mesh(tables) => mesh(f, &tables),
        Shape::HeightField(tables) => height_field(f, &tables),
        Shape::Compound(_) => f.write_str("compile_error!(\"compounds do not nest\")"),
    })
}

fn hull<R: Real>(f: &mut Formatter<'_>, hull: &Hull<'_, R>) -> fmt::Result {
    f.write_str("Shape::Hull(Hull::from_tables(\n")?;
    table(f, hull.vertices().iter().copied(), 1, |f, vertex| vector(vertex).fmt(f))?;
    table(f, hull.faces().iter().copied(), 1, |f, Face { plane, first, count }| {
        write!(f, "Face::new({}, {}, {first}, {count})", vector(plane.normal), real(plane.offset))
    })?;
    table(f, hull.rings().iter().copied(), 16, |f, index| write!(f, "{index}"))?;
    table(f, hull.edges().iter().copied(), 3, |f, Edge { vertices, faces }| {
        write!(f, "Edge::new({vertices:?}, {faces:?})")
    })?;
    write!(f, "    {},\n    {},\n))", vector(hull.centre()), real(hull.reach()))
}

fn mesh<R: Real>(f: &mut Formatter<'_>, mesh: &Mesh<'_, R>) -> fmt::Result {
    f.write_str("Shape::Mesh(Mesh::from_tables(\n")?;
    table(f, mesh.vertices().iter().copied(), 1, |f, vertex| vector(vertex).fmt(f))?;
    table(f, mesh.facets().iter().copied(), 1, |f, Facet { vertices, wings, folds }| {
        write!(f, "Facet::new({vertices:?}, {wings:?}, ")?;
        match folds {
            Some([a, b, c]) => write!(f, "Some([Fold::{a:?}, Fold::{b:?}, Fold::{c:?}]))"),
            None => f.write_str("None)"),
        }
    })?;
    table(f, mesh.tree().nodes().iter().copied(), 1, |f, node| {
        let (Aabb { min, max }, index, count) = node.to_raw();
        write!(
            f,
            "Node::from_raw(Aabb::new({}, {}), {index}, {count:#x})",
            vector(min),
            vector(max)
        )
    })?;
    write!(f, "    {},\n))", mesh.is_closed())
}

fn height_field<R: Real>(f: &mut Formatter<'_>, field: &HeightField<'_, R>) -> fmt::Result {
    f.write_str("Shape::HeightField(HeightField::from_tables(\n")?;
    table(f, field.each_height(), 4, |f, height| real(height).fmt(f))?;
    let ([x, z], [low, high]) = (field.spacing().to_array().map(real), field.range().map(real));
    write!(f, "    {},\n    Vec2::new({x}, {z}),\n    [{low}, {high}],\n))", field.columns())
}

fn table<T>(
    f: &mut Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    per_line: usize,
    write: fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    f.write_str("    &[")?;
    for (index, item) in items.into_iter().enumerate() {
        f.write_str(if index % per_line == 0 { "\n        " } else { " " })?;
        write(f, item)?;
        f.write_char(',')?;
    }
    f.write_str("\n    ],\n")
}

fn pose<R: Real>(pose: Pose<R>) -> impl Display {
    let [x, y, z, w] = pose.rotation.to_array().map(real);
    fmt::from_fn(move |f| {
        write!(f, "Pose::new({}, Quat::new({x}, {y}, {z}, {w}))", vector(pose.position))
    })
}

fn vector<R: Real>(vector: Vec3<R>) -> impl Display {
    let [x, y, z] = vector.to_array().map(real);
    fmt::from_fn(move |f| write!(f, "Vec3::new({x}, {y}, {z})"))
}

/// Floats print the shortest digits that read back to the same bits.
fn real<R: Real>(value: R) -> impl Display {
    fmt::from_fn(move |f| match R::KIND {
        ScalarKind::Fixed => write!(f, "Fixed::from_bits({})", value.to_bits64().cast_signed()),
        ScalarKind::FastF32 => write!(f, "FastF32({:?})", value.to_f32()),
        _ => write!(f, "{value:?}"),
    })
}

const fn scalar_name<R: Real>() -> &'static str {
    match R::KIND {
        ScalarKind::Fixed => "Fixed",
        ScalarKind::FastF32 => "FastF32",
        _ => R::NAME,
    }
}
