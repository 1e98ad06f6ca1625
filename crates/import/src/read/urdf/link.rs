//! A `<link>`: its mass and its shapes.

use std::collections::BTreeMap;

use instep_math::{Mat3, Pose, Vec3};

use super::Urdf;
use crate::ImportError;
use crate::description::{Contact, Form, Geom, MeshFile, Part, inertia, remark};
use crate::read::numbers::Field;
use crate::xml::Element;

const FORMS: [&str; 6] = ["box", "cylinder", "capsule", "sphere", "plane", "mesh"];

impl Urdf<'_, '_> {
    pub(super) fn link(&mut self, link: &Element, name: &str) -> Result<Part, ImportError> {
        let mut part = Part::new(name);
        if let Some(inertial) = self.reader.only(link, "inertial") {
            let written @ (frame, mass, tensor) = self.inertial(inertial)?;
            (part.inertia, part.remarks.inertial) = (inertia(mass, tensor, &frame), Some(written));
        }
        part.remarks.contact = Contact::of(link);
        for (tag, geoms) in [("collision", &mut part.collisions), ("visual", &mut part.visuals)] {
            for shape in link.all(tag) {
                self.reader.count_shape(shape)?;
                geoms.push(self.geom(shape));
            }
        }
        Ok(part)
    }

    /// What it leaves out is zero.
    fn inertial(&mut self, inertial: &Element) -> Result<(Pose<f64>, f64, Mat3<f64>), ImportError> {
        let (mut mass, mut tensor) = (0.0, Mat3::ZERO);
        if let Some(element) = self.reader.only(inertial, "mass") {
            mass = self.reader.number(element, "value")?.unwrap_or_default();
        }
        if let Some(element) = self.reader.only(inertial, "inertia") {
            let mut entries = [0.0; 6];
            for (entry, key) in entries.iter_mut().zip(["ixx", "iyy", "izz", "ixy", "ixz", "iyz"]) {
                *entry = self.reader.number(element, key)?.unwrap_or_default();
            }
            tensor = self.reader.tensor(element, entries);
        }
        Ok((self.origin(inertial)?, mass, tensor))
    }

    fn geom(&mut self, shape: &Element) -> Result<Geom, ImportError> {
        let forms =
            self.reader.only(shape, "geometry").map_or(&[][..], |geometry| &geometry.children);
        let Some(form) = forms.iter().find(|form| FORMS.contains(&form.tag.as_str())) else {
            return Err(forms.first().unwrap_or(shape).error(
                "its <geometry> must be a box, a cylinder, a capsule, a sphere, a plane or a mesh",
            ));
        };
        let mut size = |key: &str| {
            form.required(key)?;
            Ok::<_, ImportError>(self.reader.number(form, key)?.unwrap_or_default())
        };
        let form = match form.tag.as_str() {
            "sphere" => Form::Sphere { radius: size("radius")? },
            "cylinder" => Form::Cylinder { radius: size("radius")?, length: size("length")? },
            "capsule" => Form::Capsule { radius: size("radius")?, length: size("length")? },
            "box" => {
                form.required("size")?;
                Form::Box { size: self.reader.numbers(form, "size")?.unwrap_or_default().into() }
            }
            "plane" => {
                let normal = Field::attribute(form, "normal")?;
                Form::Plane {
                    normal: normal.map_or(Ok(Vec3::Z), |field| self.reader.direction(field))?,
                }
            }
            _ => Form::Mesh(MeshFile {
                address: form.required("filename")?.to_owned(),
                named_in: form.path().map(Into::into),
                frame: None,
                scale: self.reader.numbers(form, "scale")?.unwrap_or([1.0; 3]),
                is_concave: shape.attribute("concave")?.is_some_and(|text| text != "no"),
            }),
        };
        let named = |material| self.colours.get(text(material, "name")?).copied();
        let colour = shape.child("material").and_then(|it| colour(it).or_else(|| named(it)));
        Ok(Geom { colour, ..Geom::new(self.origin(shape)?, form) })
    }
}

/// Those of the materials that have a name, wherever they are defined.
pub(super) fn colours(robot: &Element) -> BTreeMap<String, [f64; 4]> {
    let materials = robot.descendants().filter(|element| element.tag == "material");
    materials.filter_map(|it| Some((text(it, "name")?.to_owned(), colour(it)?))).collect()
}

fn colour(material: &Element) -> Option<[f64; 4]> {
    remark(text(material.child("color")?, "rgba"))
}

fn text<'e>(element: &'e Element, key: &str) -> Option<&'e str> {
    element.attribute(key).ok().flatten()
}
