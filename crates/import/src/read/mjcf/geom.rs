//! A `<geom>`: a shape that collides, is drawn and has mass, or does some of those.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use instep::Combine;
use instep_math::{Pose, Quat, Vec3};

use super::body::Context;
use super::compiler::{from_z, quaternion};
use super::defaults::{MAIN, Styled};
use super::{Mjcf, beside};
use crate::description::{Filter, Form, Geom, MeshFile, MjcfGeom, Moments, WATER_DENSITY, remark};
use crate::read::check_count;
use crate::xml::Element;
use crate::{ImportError, MeshData};

const TYPES: [&str; 9] =
    ["sphere", "capsule", "cylinder", "box", "ellipsoid", "plane", "mesh", "hfield", "sdf"];
/// MuJoCo draws the groups below this one.
const FIRST_HIDDEN_GROUP: f64 = 3.0;

/// In bytes, which is the most that Linux allows.
const MAX_PATH_BYTES: usize = 4096;

/// A `<mesh>`, which many geoms may share.
pub(super) struct Asset<'e> {
    element: &'e Element,
    /// These are found when they are first needed. The moments are at 1 kg/m³.
    form: Option<Form>,
    moments: Option<Result<Moments, ImportError>>,
}

/// The `<mesh>` assets. One without a name goes by that of its file.
pub(super) fn mesh_assets(root: &Element) -> Result<BTreeMap<String, Asset<'_>>, ImportError> {
    let mut meshes = BTreeMap::new();
    for mesh in root.all("asset").flat_map(|assets| assets.all("mesh")) {
        let file = Path::new(file_name(mesh.attribute("file")?.unwrap_or_default()));
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        meshes.insert(
            mesh.attribute("name")?.unwrap_or(&stem).to_owned(),
            Asset { element: mesh, form: None, moments: None },
        );
    }
    Ok(meshes)
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl<'e> Mjcf<'_, '_, 'e> {
    pub(super) fn geom(
        &mut self,
        element: &'e Element,
        context: Context<'e>,
    ) -> Result<(), ImportError> {
        self.reader.count_shape(element)?;
        let styled = self.defaults.styled(element, context.class)?;
        let (pose, length) = self.placed(&styled)?;
        let Some(form) = self.form(&styled, length)? else { return Ok(()) };
        let mut geom = Geom::new(context.frame * pose, form);
        geom.colour = remark(styled.text("rgba").ok().flatten());

        let mut number = |key, default| {
            Ok::<_, ImportError>(styled.number(self.reader, key)?.unwrap_or(default))
        };
        geom.filter = Filter {
            kind: number("contype", 1.0)? as u32,
            affinity: number("conaffinity", 1.0)? as u32,
        };
        let (group, has_friction) = (number("group", 0.0)?, number("condim", 3.0)? > 1.0);
        let unread = [
            (
                number("priority", 0.0)?,
                "the `priority` of geoms is passed over: the greater friction counts",
            ),
            (
                number("margin", 0.0)? - number("gap", 0.0)?,
                "the `margin` of geoms is passed over: they meet where they touch",
            ),
        ];
        let unread = unread.into_iter().filter(|(value, _)| *value != 0.0);
        unread.for_each(|(_, text)| self.reader.warn_once(text));
        // MuJoCo takes the greater of two coefficients, unless both contacts are frictionless.
        let [sliding] = styled.leading(self.reader, "friction", [1.0])?;
        geom.surface.friction = Some((if has_friction { sliding } else { 0.0 }, Combine::Max));

        let [lowest, highest] = self.compiler.massive_groups;
        if context.geoms_weigh && (lowest..=highest).contains(&group) {
            let moments = self.weigh(&styled, &geom)?;
            self.masses[context.part].add(&moments);
        }
        let part = &mut self.description.parts[context.part];
        part.remarks.geoms.push(MjcfGeom {
            geom: geom.clone(),
            name: element.attribute("name").ok().flatten().map(Into::into),
            friction: remark(styled.text("friction")?).map(|[sliding]| sliding),
            is_span: length.is_some(),
        });
        part.visuals.extend((group < FIRST_HIDDEN_GROUP).then(|| Ok(geom.clone())));
        part.collisions.extend((geom.filter != Filter::NONE).then_some(Ok(geom)));
        Ok(())
    }

    /// The pose of a geom or a site, and its length if it runs between two points.
    pub(super) fn placed(
        &mut self,
        styled: &Styled<'e>,
    ) -> Result<(Pose<f64>, Option<f64>), ImportError> {
        let Some(field) = styled.field("fromto")? else {
            return Ok((self.compiler.pose(self.reader, styled)?, None));
        };
        let [x, y, z, to @ ..] = self.reader.array::<6>(field)?;
        let (from, to) = (Vec3::new(x, y, z), Vec3::from(to));
        let (along, length) = (from - to)
            .try_normalize_and_length()
            .ok_or_else(|| field.error("its ends must differ"))?;
        Ok((Pose::new((from + to) / 2.0, from_z(along)), Some(length)))
    }

    /// `None` for one that is left out.
    fn form(
        &mut self,
        styled: &Styled<'e>,
        length: Option<f64>,
    ) -> Result<Option<Form>, ImportError> {
        let size @ [radius, half_length, _] = styled.leading(self.reader, "size", [0.0; 3])?;
        let halves = length.map_or(size.into(), |length| Vec3::new(radius, radius, length / 2.0));
        let length = length.unwrap_or(2.0 * half_length);
        let (kind, mesh) =
            (styled.keyword("type", &TYPES)?.unwrap_or("sphere"), styled.text("mesh")?);
        let lack = match (kind, mesh) {
            ("mesh", Some(name)) => return self.mesh(styled.element, name),
            ("mesh", None) => {
                return Err(styled.element.error("a geom of the type mesh needs a `mesh`"));
            }
            ("hfield" | "sdf", _) => format!("a geom of the type {kind} is not simulated"),
            (_, Some(name)) => format!("a {kind} is not fitted to the mesh {name:?}"),
            ("sphere", _) => return Ok(Some(Form::Sphere { radius })),
            ("capsule", _) => return Ok(Some(Form::Capsule { radius, length })),
            ("cylinder", _) => return Ok(Some(Form::Cylinder { radius, length })),
            ("box", _) => return Ok(Some(Form::Box { size: halves * 2.0 })),
            ("ellipsoid", _) => return Ok(Some(Form::Ellipsoid { radii: halves })),
            _ => return Ok(Some(Form::Plane { normal: Vec3::Z })),
        };
        self.reader.warn(styled.element, format_args!("{lack}, so the geom is left out"));
        Ok(None)
    }

    fn mesh(&mut self, geom: &Element, name: &str) -> Result<Option<Form>, ImportError> {
        let asset = self
            .meshes
            .get(name)
            .ok_or_else(|| geom.error(format!("there is no mesh {name:?}")))?;
        let form = match asset.form.clone() {
            None => self.read_mesh(asset.element)?,
            known => known,
        };
        self.meshes.get_mut(name).into_iter().for_each(|asset| asset.form = form.clone());
        Ok(form)
    }

    fn read_mesh(&mut self, asset: &'e Element) -> Result<Option<Form>, ImportError> {
        let asset = self.defaults.styled(asset, MAIN)?;
        let scale = asset.numbers(self.reader, "scale")?.unwrap_or([1.0; 3]);
        let position = asset.numbers(self.reader, "refpos")?.unwrap_or_default().into();
        let rotation = match asset.field("refquat")? {
            Some(field) => quaternion(field, self.reader.array(field)?)?,
            None => Quat::IDENTITY,
        };
        let frame = Pose::new(position, rotation);
        if let Some(path) = asset.text("file")? {
            let path = if self.compiler.strips_paths { file_name(path) } else { path };
            let path = Path::new(self.compiler.mesh_folder).join(path);
            check_count(asset.element, path.as_os_str().len(), MAX_PATH_BYTES, "bytes in a path")?;
            let path = beside(
                self.root.path().unwrap_or(Path::new("")),
                asset.element,
                &path.to_string_lossy(),
            );
            let (address, frame) = (
                path.to_string_lossy().into_owned(),
                Some(frame).filter(|frame| *frame != Pose::IDENTITY),
            );
            return Ok(Some(Form::Mesh(MeshFile {
                address,
                named_in: None,
                frame,
                scale,
                is_concave: false,
            })));
        }
        let Some(field) = asset.field("vertex")? else {
            self.reader.leave_out(asset.element);
            return Ok(None);
        };
        let numbers = self.reader.list(field)?;
        let (points, []) = numbers.as_chunks() else {
            return Err(field.error("each vertex needs three numbers"));
        };
        let points =
            points.iter().map(|point| frame.inverse_transform_point((*point).into()).to_array());
        Ok(Some(Form::Points(Arc::new(
            MeshData::from_parts(points.collect(), Vec::new()).scaled(scale),
        ))))
    }

    /// A mesh that cannot be read has no mass, so that kinematics can do without it.
    fn weigh(&mut self, styled: &Styled<'e>, geom: &Geom) -> Result<Moments, ImportError> {
        let (mass, density) =
            (styled.number(self.reader, "mass")?, styled.number(self.reader, "density")?);
        if mass.or(density) == Some(0.0) {
            return Ok(Moments::ZERO);
        } else if styled.text("shellinertia")? == Some("true") {
            self.reader
                .warn(styled.element, "`shellinertia` is passed over, and the geom is solid");
        }
        let finder = self.reader.finder;
        let unit = match styled.text("mesh")?.and_then(|name| self.meshes.get_mut(name)) {
            None => Moments::of_geom(&Geom { pose: Pose::IDENTITY, ..geom.clone() }, finder),
            Some(asset) => {
                let kind = self.defaults.styled(asset.element, MAIN)?.text("inertia")?;
                if kind == Some("shell") {
                    self.reader.warn(
                        asset.element,
                        "inertia=\"shell\" is passed over, and the mesh is solid",
                    );
                }
                let fill = || {
                    let mut mesh = geom.form.mesh(finder)?;
                    // Bare points weigh what their hull does.
                    mesh.triangles.retain(|_| kind != Some("convex"));
                    Moments::of_mesh(&mesh)
                };
                asset.moments.get_or_insert_with(fill).clone()
            }
        };
        match unit.map(|unit| unit.transformed(&geom.pose)) {
            Ok(unit) if unit.mass > 0.0 => {
                Ok(unit
                    .times(mass.map_or(density.unwrap_or(WATER_DENSITY), |mass| mass / unit.mass)))
            }
            Ok(_) => Ok(Moments::ZERO),
            Err(error) if matches!(geom.form, Form::Mesh(_)) => {
                self.reader
                    .warn(styled.element, format_args!("the geom is given no mass: {error}"));
                Ok(Moments::ZERO)
            }
            Err(error) => Err(styled.element.error(error)),
        }
    }
}
