//! Numbers in attributes and in text, and the things that every format makes of them.

use instep_math::{Mat3, Quat, Vec3};

use super::Reader;
use crate::ImportError;
use crate::xml::Element;

pub(super) const XACRO: &str =
    "this is unexpanded xacro; convert it first, with `xacro FILE > robot.urdf`";

/// Text that should hold numbers.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    element: &'a Element,
    /// `None` for the element's own text.
    key: Option<&'a str>,
    text: &'a str,
}

impl<'a> Field<'a> {
    pub(super) fn attribute(
        element: &'a Element,
        key: &'a str,
    ) -> Result<Option<Self>, ImportError> {
        Ok(element.attribute(key)?.map(|text| Self { element, key: Some(key), text }))
    }

    /// An element's text, unless it has none.
    pub(super) fn content(element: &'a Element) -> Option<Self> {
        Some(Self { element, key: None, text: element.text() })
            .filter(|field| !field.text.is_empty())
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> ImportError {
        self.element.error(format!("{self}: {cause}"))
    }
}

impl std::fmt::Display for Field<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (tag, text) = (&self.element.tag, format!("{:.120}", self.text));
        match self.key {
            Some(key) => write!(formatter, "<{tag} {key}={text:?}>"),
            None => write!(formatter, "<{tag}> {text:?}"),
        }
    }
}

impl Reader<'_> {
    /// Numbers with spaces between them. A comma within a word could be a decimal comma or part two
    /// numbers, so it is refused; a comma or a point that only trails a number is not, nor is
    /// a unit of metres or radians at the end.
    pub(super) fn list(&mut self, field: Field<'_>) -> Result<Vec<f64>, ImportError> {
        // `$(optenv NAME DEFAULT)` has one value wherever that variable is not set.
        let call =
            field.text.trim().strip_prefix("$(optenv ").and_then(|rest| rest.strip_suffix(')'));
        let default = call.and_then(|call| call.trim().split_once(' ')).map(|(_, default)| default);
        let (text, mut has_slip) = (default.unwrap_or(field.text), default.is_some());
        if text.contains('$') {
            return Err(field.error(XACRO));
        }
        let unitless = [" m", " rad"].iter().find_map(|unit| text.trim_end().strip_suffix(unit));
        let (text, mut numbers) =
            (unitless.inspect(|_| has_slip = true).unwrap_or(text), Vec::new());
        for word in text.split_whitespace() {
            let parse = |word: &str| word.parse().ok().filter(|number: &f64| !number.is_nan());
            let trimmed =
                || word.strip_suffix([',', '.']).and_then(parse).inspect(|_| has_slip = true);
            numbers.push(parse(word).or_else(trimmed).ok_or_else(|| {
                let hint = if word.contains(',') {
                    "; write 0.5, with spaces between numbers"
                } else {
                    ""
                };
                field.error(format_args!("{:?} is not a number{hint}", format!("{word:.40}")))
            })?);
        }
        if has_slip {
            self.warn(
                field.element,
                format_args!("{field} is read as {:?}", &numbers[..numbers.len().min(8)]),
            );
        }
        Ok(numbers)
    }

    /// Exactly `N` numbers, or one more that is zero or the last typed twice.
    pub(super) fn array<const N: usize>(
        &mut self,
        field: Field<'_>,
    ) -> Result<[f64; N], ImportError> {
        let numbers = self.list(field)?;
        match numbers.split_first_chunk::<N>() {
            Some((array, [])) => Ok(*array),
            Some((array, [spare])) if N > 1 && (*spare == 0.0 || array.last() == Some(spare)) => {
                self.warn(field.element, format_args!("{field} is read as {array:?}"));
                Ok(*array)
            }
            _ if N == 1 => Err(field.error("expected one number")),
            _ => Err(field.error(format_args!("expected {N} numbers, not {}", numbers.len()))),
        }
    }

    pub(super) fn numbers<const N: usize>(
        &mut self,
        element: &Element,
        key: &str,
    ) -> Result<Option<[f64; N]>, ImportError> {
        Field::attribute(element, key)?.map(|field| self.array(field)).transpose()
    }

    pub(super) fn number(
        &mut self,
        element: &Element,
        key: &str,
    ) -> Result<Option<f64>, ImportError> {
        Ok(self.numbers(element, key)?.map(|[number]| number))
    }

    /// Three numbers of any length but zero, as a unit vector.
    pub(super) fn direction(&mut self, field: Field<'_>) -> Result<Vec3<f64>, ImportError> {
        Vec3::from(self.array(field)?)
            .try_normalize()
            .ok_or_else(|| field.error("it has no direction"))
    }

    /// A symmetric tensor from `[xx, yy, zz, xy, xz, yz]`. CAD tools round a moment of zero to
    /// just below it.
    pub(super) fn tensor(&mut self, element: &Element, entries: [f64; 6]) -> Mat3<f64> {
        let [xx, yy, zz, xy, xz, yz] = entries;
        let least = xx.min(yy).min(zz);
        if least < 0.0 {
            self.warn(element, format_args!("the moment of inertia {least:e} is read as zero"));
        }
        let [xx, yy, zz] = [xx, yy, zz].map(|moment| if moment < 0.0 { 0.0 } else { moment });
        Mat3::from_cols([xx, xy, xz].into(), [xy, yy, yz].into(), [xz, yz, zz].into())
    }

    /// Kinematics needs no damping, friction or stiffness, so a bad one is a warning, and is zero.
    pub(super) fn loss(&mut self, joint: &str, noun: &str, field: Option<Field<'_>>) -> f64 {
        let Some(field) = field else { return 0.0 };
        match self.array(field) {
            Ok([value]) if (0.0..=f64::MAX).contains(&value) => value,
            _ => {
                let text = format!("{:.120}", field.text);
                self.warnings.push(format!(
                    "joint {joint:?} is given no {noun}, because {text:?} is not a number from 0 up"
                ));
                0.0
            }
        }
    }
}

/// Turns about the fixed X, Y and Z axes, in that order.
pub(super) fn from_roll_pitch_yaw([roll, pitch, yaw]: [f64; 3]) -> Quat<f64> {
    Quat::from_rotation_z(yaw) * Quat::from_rotation_y(pitch) * Quat::from_rotation_x(roll)
}

/// `[x, y, z, w]` of any length but zero.
pub(super) fn unit_quaternion(field: Field<'_>, parts: [f64; 4]) -> Result<Quat<f64>, ImportError> {
    Quat::from_array(parts).try_normalize().ok_or_else(|| field.error("it is not a rotation"))
}
