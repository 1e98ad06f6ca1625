//! `<compiler>`, and the angles, poses and ranges whose meaning it sets.

use instep_math::{Mat3, Pose, Quat, Vec3};

use super::defaults::Styled;
use crate::ImportError;
use crate::read::Reader;
use crate::read::numbers::{Field, unit_quaternion};
use crate::xml::Element;

const ORIENTATIONS: [&str; 5] = ["quat", "axisangle", "euler", "xyaxes", "zaxis"];

pub(super) struct Compiler<'e> {
    in_degrees: bool,
    /// Lower case for an axis that turns with the frame, and upper case for a fixed one.
    euler_sequence: &'e [u8],
    /// Whether a range alone sets a limit.
    has_auto_limits: bool,
    /// Whether poses are all in the world, as old versions of MuJoCo allow.
    pub(super) is_global: bool,
    /// `None` to take it from geoms only where a body has no `<inertial>`.
    pub(super) inertia_from_geoms: Option<bool>,
    /// The lowest and highest group of a geom that has mass.
    pub(super) massive_groups: [f64; 2],
    pub(super) least_mass: f64,
    pub(super) least_moment: f64,
    pub(super) total_mass: Option<f64>,
    pub(super) mesh_folder: &'e str,
    pub(super) strips_paths: bool,
}

impl<'e> Compiler<'e> {
    pub(super) fn read(reader: &mut Reader<'_>, root: &'e Element) -> Result<Self, ImportError> {
        // A later element overrides an earlier one.
        let mut all = Styled { element: root, layers: root.all("compiler").collect() };
        all.layers.reverse();
        let sequence = all.text("eulerseq")?.unwrap_or("xyz");
        if let Some(field) = all.field("eulerseq")?
            && (sequence.len() != 3 || sequence.contains(|letter| !"xyzXYZ".contains(letter)))
        {
            return Err(field.error("expected three of the letters x, y, z, X, Y and Z"));
        }
        let from_geoms = all.keyword("inertiafromgeom", &["true", "false", "auto"])?;
        Ok(Self {
            in_degrees: all.keyword("angle", &["degree", "radian"])? != Some("radian"),
            euler_sequence: sequence.as_bytes(),
            has_auto_limits: all.keyword("autolimits", &["true", "false"])? != Some("false"),
            is_global: all.keyword("coordinate", &["local", "global"])? == Some("global"),
            inertia_from_geoms: from_geoms.and_then(|word| word.parse().ok()),
            massive_groups: all.numbers(reader, "inertiagrouprange")?.unwrap_or([0.0, 5.0]),
            least_mass: all.number(reader, "boundmass")?.unwrap_or(0.0),
            least_moment: all.number(reader, "boundinertia")?.unwrap_or(0.0),
            total_mass: all.number(reader, "settotalmass")?.filter(|mass| *mass > 0.0),
            mesh_folder: all.text("meshdir")?.or(all.text("assetdir")?).unwrap_or_default(),
            strips_paths: all.keyword("strippath", &["true", "false"])? == Some("true"),
        })
    }

    pub(super) fn radians(&self, angle: f64) -> f64 {
        if self.in_degrees { angle.to_radians() } else { angle }
    }

    /// `pos`, and any one way to give an orientation.
    pub(super) fn pose(
        &self,
        reader: &mut Reader<'_>,
        styled: &Styled<'_>,
    ) -> Result<Pose<f64>, ImportError> {
        let position = styled.numbers(reader, "pos")?.unwrap_or_default().into();
        for layer in &styled.layers {
            let mut given = Vec::new();
            for key in ORIENTATIONS {
                given.extend(Field::attribute(layer, key)?.map(|field| (key, field)));
            }
            match given[..] {
                [_, (_, second), ..] => return Err(second.error("an orientation is given twice")),
                [(key, field)] => {
                    return Ok(Pose::new(position, self.orientation(reader, key, field)?));
                }
                [] => {}
            }
        }
        Ok(Pose::from_position(position))
    }

    fn orientation(
        &self,
        reader: &mut Reader<'_>,
        key: &str,
        field: Field<'_>,
    ) -> Result<Quat<f64>, ImportError> {
        let unit = |vector: Vec3<f64>| {
            vector.try_normalize().ok_or_else(|| field.error("an axis has no direction"))
        };
        Ok(match key {
            "axisangle" => {
                let [x, y, z, angle] = reader.array(field)?;
                Quat::from_axis_angle(unit(Vec3::new(x, y, z))?, self.radians(angle))
            }
            "euler" => {
                let turns = self.euler_sequence.iter().zip(reader.array::<3>(field)?);
                turns.fold(Quat::IDENTITY, |rotation, (letter, angle)| {
                    let axis = [Vec3::X, Vec3::Y, Vec3::Z]
                        [usize::from(letter.to_ascii_lowercase() - b'x')];
                    let turn = Quat::from_axis_angle(axis, self.radians(angle));
                    if letter.is_ascii_lowercase() { rotation * turn } else { turn * rotation }
                })
            }
            "xyaxes" => {
                let [a, b, c, second @ ..] = reader.array::<6>(field)?;
                let x = unit(Vec3::new(a, b, c))?;
                let z = unit(x.cross(second.into()))?;
                Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z))
            }
            "zaxis" => from_z(reader.direction(field)?),
            _ => quaternion(field, reader.array(field)?)?,
        })
    }

    /// The range at `key`, if the flag at `limited` says that it binds.
    pub(super) fn range<'a>(
        &self,
        reader: &mut Reader<'_>,
        styled: &Styled<'a>,
        [key, limited]: [&'a str; 2],
    ) -> Result<Option<[f64; 2]>, ImportError> {
        let flag =
            styled.keyword(limited, &["true", "false", "auto"])?.and_then(|word| word.parse().ok());
        let range = styled.numbers(reader, key)?.filter(|range| *range != [0.0; 2]);
        Ok(range.filter(|_| flag.unwrap_or(self.has_auto_limits)))
    }
}

/// MJCF writes the real part first.
pub(super) fn quaternion(
    field: Field<'_>,
    [w, x, y, z]: [f64; 4],
) -> Result<Quat<f64>, ImportError> {
    unit_quaternion(field, [x, y, z, w])
}

/// The least turn that takes Z to a unit vector. Half a turn is about X.
pub(super) fn from_z(direction: Vec3<f64>) -> Quat<f64> {
    if direction == Vec3::NEG_Z {
        Quat::new(1.0, 0.0, 0.0, 0.0)
    } else {
        Quat::from_rotation_arc(Vec3::Z, direction)
    }
}
