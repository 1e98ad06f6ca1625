//! Poses, numbers and flags, which SDFormat keeps in the text of elements.

use instep_math::{Pose, Quat, Vec3};

use super::Sdf;
use super::frames::Place;
use crate::ImportError;
use crate::read::numbers::{Field, from_roll_pitch_yaw, unit_quaternion};
use crate::xml::Element;

impl<'e> Sdf<'_, '_, 'e> {
    /// The `<pose>` of an element.
    pub(super) fn place(&mut self, owner: &'e Element) -> Result<Place<'e>, ImportError> {
        let Some(element) = self.reader.only(owner, "pose") else { return Ok(Place::default()) };
        let relative_to = frame_name(element, "relative_to")?;
        let pose = match (Field::content(element), element.attribute("rotation_format")?) {
            (None, _) => Pose::IDENTITY,
            (Some(field), Some("quat_xyzw")) => {
                let [x, y, z, rotation @ ..] = self.reader.array::<7>(field)?;
                Pose::new(Vec3::new(x, y, z), unit_quaternion(field, rotation)?)
            }
            (Some(field), None | Some("euler_rpy")) => {
                let [x, y, z, angles @ ..] = self.reader.array::<6>(field)?;
                let in_degrees =
                    element.attribute("degrees")?.is_some_and(|text| truth(text) == Some(true));
                let rotation: Quat<f64> = from_roll_pitch_yaw(if in_degrees {
                    angles.map(f64::to_radians)
                } else {
                    angles
                });
                Pose::new(Vec3::new(x, y, z), rotation)
            }
            (Some(_), Some(_)) => {
                return Err(element.error("`rotation_format` must be euler_rpy or quat_xyzw"));
            }
        };
        Ok(Place { pose, relative_to })
    }

    /// Warns of each of these that holds a number other than zero.
    pub(super) fn pass_over(&mut self, owner: &Element, paths: &[&str]) -> Result<(), ImportError> {
        for (path, field) in paths.iter().filter_map(|path| Some((path, field(owner, path)?))) {
            if self.reader.list(field)?.iter().any(|number| *number != 0.0) {
                self.reader.warn(owner, format_args!("<{path}> is passed over"));
            }
        }
        Ok(())
    }

    /// The numbers in the element at the end of a path of tags, such as `limit/lower`.
    pub(super) fn numbers<const N: usize>(
        &mut self,
        owner: &Element,
        path: &str,
    ) -> Result<Option<[f64; N]>, ImportError> {
        field(owner, path).map(|field| self.reader.array(field)).transpose()
    }

    pub(super) fn number(
        &mut self,
        owner: &Element,
        path: &str,
    ) -> Result<Option<f64>, ImportError> {
        Ok(self.numbers(owner, path)?.map(|[number]| number))
    }
}

pub(super) fn field<'a>(owner: &'a Element, path: &str) -> Option<Field<'a>> {
    Field::content(path.split('/').try_fold(owner, Element::child)?)
}

pub(super) fn text<'a>(owner: &'a Element, tag: &str) -> Option<&'a str> {
    owner.child(tag).map(Element::text).filter(|text| !text.is_empty())
}

/// An attribute that names a frame. Writers leave it empty for the default.
pub(super) fn frame_name<'a>(
    element: &'a Element,
    key: &str,
) -> Result<Option<&'a str>, ImportError> {
    Ok(element.attribute(key)?.filter(|name| !name.is_empty()))
}

pub(super) fn flag(owner: &Element, tag: &str) -> Result<Option<bool>, ImportError> {
    let read = |text| {
        truth(text).ok_or_else(|| {
            owner.child(tag).unwrap_or(owner).error(format!("<{tag}> must be true or false"))
        })
    };
    text(owner, tag).map(read).transpose()
}

pub(super) fn truth(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "1" | "1.0" => Some(true),
        "false" | "0" | "0.0" => Some(false),
        _ => None,
    }
}
