//! A `<link>`: its mass and its shapes.

use instep::Combine;
use instep_ik::Inertia;
use instep_math::{Mat3, Pose, Vec3};

use super::{Context, Sdf, field, flag, text, truth};
use crate::ImportError;
use crate::description::{
    Contact, Filter, Form, Geom, MeshFile, Moments, Surface, WATER_DENSITY, inertia, remark,
};
use crate::xml::Element;

/// Of a link's inertia, in the order of [`Reader::tensor`](crate::read::Reader::tensor), with their defaults.
const ENTRIES: [(&str, f64); 6] = [
    ("inertia/ixx", 1.0),
    ("inertia/iyy", 1.0),
    ("inertia/izz", 1.0),
    ("inertia/ixy", 0.0),
    ("inertia/ixz", 0.0),
    ("inertia/iyz", 0.0),
];

impl<'e> Sdf<'_, '_, 'e> {
    /// Fills in the part of a node.
    pub(super) fn link(
        &mut self,
        link: &'e Element,
        context: &Context,
        node: usize,
    ) -> Result<(), ImportError> {
        let (mut collisions, mut visuals, mut densities) = (Vec::new(), Vec::new(), Vec::new());
        for shape in link.all("collision").chain(link.all("visual")) {
            self.reader.count_shape(shape)?;
            let Some(geom) = self.geom(shape, context, node).transpose() else { continue };
            if shape.tag == "collision" {
                let density =
                    self.number(shape, "density")?.or(self.number(link, "inertial/density")?);
                densities.push(density.unwrap_or(WATER_DENSITY));
                collisions.push(geom);
            } else {
                visuals.push(geom);
            }
        }
        let inertial = self.reader.only(link, "inertial");
        let inertia = match inertial {
            Some(inertial) if inertial.attribute("auto")?.and_then(truth) == Some(true) => {
                let mut sum = Moments::ZERO;
                for (geom, density) in collisions.iter().zip(densities) {
                    let geom: &Geom = geom.as_ref().map_err(ImportError::clone)?;
                    sum.add(&Moments::of_geom(geom, self.reader.finder)?.times(density));
                }
                let mass = self.number(inertial, "mass")?.filter(|_| sum.mass > 0.0);
                mass.map_or(sum, |mass| sum.times(mass / sum.mass)).to_inertia()
            }
            _ => self.inertial(inertial, context, node)?,
        };
        if flag(link, "kinematic")? == Some(true) {
            self.reader.warn(link, "<kinematic> is passed over, and the link moves under forces");
        }
        self.pass_over(link, &["velocity", "velocity_decay/linear", "velocity_decay/angular"])?;
        self.nodes[node].is_massless = inertia.mass == 0.0;
        collisions.retain(|geom| !geom.as_ref().is_ok_and(|geom| geom.filter == Filter::NONE));
        let part = &mut self.nodes[node].part;
        (part.inertia, part.collisions, part.visuals) = (inertia, collisions, visuals);
        part.remarks.contact = Contact::of(link);
        part.gravity_scale = f64::from(flag(link, "gravity")?.unwrap_or(true));
        part.self_collides |= flag(link, "self_collide")?.unwrap_or(false);
        Ok(())
    }

    /// What it leaves out is 1 kg, and 1 kg·m² about each axis.
    fn inertial(
        &mut self,
        inertial: Option<&'e Element>,
        context: &Context,
        node: usize,
    ) -> Result<Inertia<f64>, ImportError> {
        let Some(inertial) = inertial else {
            return Ok(inertia(1.0, Mat3::IDENTITY, &Pose::IDENTITY));
        };
        let mut entries = [0.0; 6];
        for (entry, (path, default)) in entries.iter_mut().zip(ENTRIES) {
            *entry = self.number(inertial, path)?.unwrap_or(default);
        }
        let (mass, tensor) =
            (self.number(inertial, "mass")?.unwrap_or(1.0), self.reader.tensor(inertial, entries));
        let frame = self.pose_on(node, inertial, context)?;
        self.nodes[node].part.remarks.inertial = Some((frame, mass, tensor));
        Ok(inertia(mass, tensor, &frame))
    }

    /// Where an element within a link is on that link.
    fn pose_on(
        &mut self,
        node: usize,
        element: &'e Element,
        context: &Context,
    ) -> Result<Pose<f64>, ImportError> {
        let place = self.place(element)?;
        let Some(name) = place.relative_to else { return Ok(place.pose) };
        let frame = self.frames.pose(self.frames.find(name, &context.scope, element)?);
        Ok(self.nodes[node].pose.inv_mul(&frame) * place.pose)
    }

    /// `None` for a shape that is left out.
    fn geom(
        &mut self,
        shape: &'e Element,
        context: &Context,
        node: usize,
    ) -> Result<Option<Geom>, ImportError> {
        let geometry = shape.child("geometry").and_then(|geometry| geometry.children.first());
        let Some(form) = geometry.filter(|form| form.tag != "empty") else { return Ok(None) };
        let (radius, length) =
            (self.number(form, "radius")?, self.number(form, "length")?.unwrap_or(1.0));
        let mut vector =
            |path| Ok::<_, ImportError>(Vec3::from(self.numbers(form, path)?.unwrap_or([1.0; 3])));
        let form = match form.tag.as_str() {
            "box" => Form::Box { size: vector("size")? },
            "sphere" => Form::Sphere { radius: radius.unwrap_or(1.0) },
            "cylinder" => Form::Cylinder { radius: radius.unwrap_or(1.0), length },
            "capsule" => Form::Capsule { radius: radius.unwrap_or(0.5), length },
            "cone" => Form::Cone { radius: radius.unwrap_or(0.5), length },
            "ellipsoid" => Form::Ellipsoid { radii: vector("radii")? },
            "plane" => {
                let normal = field(form, "normal").map(|field| self.reader.direction(field));
                Form::Plane { normal: normal.unwrap_or(Ok(Vec3::Z))? }
            }
            "mesh" => {
                let scale = vector("scale")?.to_array();
                if let Some(part) = form.child("submesh").filter(|_| shape.tag == "collision") {
                    self.reader.warn(part, "<submesh> is passed over, and the whole mesh is used");
                }
                Form::Mesh(MeshFile {
                    address: text(form, "uri")
                        .ok_or_else(|| form.error("<mesh> needs a <uri>"))?
                        .to_owned(),
                    named_in: form.path().map(Into::into),
                    frame: None,
                    scale,
                    is_concave: form.attribute("optimization")?.is_none_or(str::is_empty),
                })
            }
            _ => {
                self.reader.leave_out(form);
                return Ok(None);
            }
        };
        // Gazebo takes the lesser of two coefficients.
        let friction = self.number(shape, "surface/friction/ode/mu")?.map(|mu| (mu, Combine::Min));
        let restitution = self.number(shape, "surface/bounce/restitution_coefficient")?;
        let across = self.number(shape, "surface/friction/ode/mu2")?;
        if across.is_some_and(|across| across != friction.map_or(1.0, |(mu, _)| mu)) {
            self.reader.warn(shape, "<mu2> is passed over, and <mu> counts in every direction");
        }
        let geom = Geom::new(self.pose_on(node, shape, context)?, form);
        let filter = filter(shape)?.unwrap_or(geom.filter);
        let colour = remark(text(shape, "material/diffuse"));
        Ok(Some(Geom { surface: Surface { friction, restitution }, filter, colour, ..geom }))
    }
}

/// Two shapes meet if their bitmasks share a bit, and one that makes no contact meets nothing.
fn filter(shape: &Element) -> Result<Option<Filter>, ImportError> {
    let Some(contact) = shape.child("surface").and_then(|surface| surface.child("contact")) else {
        return Ok(None);
    };
    if flag(contact, "collide_without_contact")? == Some(true) {
        return Ok(Some(Filter::NONE));
    }
    let Some(mask) = text(contact, "collide_bitmask") else { return Ok(None) };
    let mask = mask
        .strip_prefix("0x")
        .map_or_else(|| mask.parse(), |digits| u32::from_str_radix(digits, 16));
    let mask = mask.map_err(|_| {
        contact.error("<collide_bitmask> must be a whole number, such as 3 or 0x0f")
    })?;
    Ok(Some(Filter { kind: mask, affinity: mask }))
}
