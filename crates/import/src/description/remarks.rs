//! What a file says that Instep's own models have no use for, and PyBullet's have.

use instep_math::{Mat3, Pose};

use super::Geom;
use crate::xml::Element;

/// Of a part. None of it can get a file refused.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    /// Siblings in this order are as their joints stand in the file.
    pub rank: usize,
    /// The name of the SDFormat model that it is in, and its own `<pose>` there.
    pub model: Option<(String, Pose<f64>)>,
    /// Whether that model is static.
    pub is_static: bool,
    /// Its place among the links of a URDF file.
    pub place: usize,
    /// The frame of its `<inertial>`, and the mass and the tensor that are written there.
    pub inertial: Option<(Pose<f64>, f64, Mat3<f64>)>,
    pub contact: Contact,
    /// All of them, whether or not they collide or are drawn.
    pub geoms: Vec<MjcfGeom>,
}

/// Bullet's `<contact>`, in a link of URDF or SDFormat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    pub lateral_friction: Option<f64>,
    pub rolling_friction: Option<f64>,
    pub spinning_friction: Option<f64>,
    pub restitution: Option<f64>,
    pub inertia_scaling: Option<f64>,
    pub damping: Option<f64>,
    pub stiffness: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct MjcfGeom {
    pub geom: Geom,
    pub name: Option<String>,
    /// Its sliding friction, whatever its `condim` is.
    pub friction: Option<f64>,
    /// Whether it is given by the two points that it runs between.
    pub is_span: bool,
}

impl Contact {
    pub(crate) fn of(link: &Element) -> Self {
        let value = |tag| {
            let element = link.child("contact")?.child(tag)?;
            remark(element.attribute("value").ok()?.or(Some(element.text()))).map(|[it]| it)
        };
        Self {
            lateral_friction: value("lateral_friction"),
            rolling_friction: value("rolling_friction"),
            spinning_friction: value("spinning_friction"),
            restitution: value("restitution"),
            inertia_scaling: value("inertia_scaling"),
            damping: value("damping"),
            stiffness: value("stiffness"),
        }
    }
}

/// The first numbers of a text, if they are there and finite.
pub(crate) fn remark<const N: usize>(text: Option<&str>) -> Option<[f64; N]> {
    let words = text?.split_whitespace().take(N);
    let numbers = words.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
