//! One rigid body, as URDF or as SDFormat.

use instep_math::Vec3;
use quick_xml::escape::escape;

use crate::description::Moments;
use crate::{ImportError, MeshData};

/// How heavy a prop is.
#[derive(Clone, Copy, Debug)]
pub enum Weight {
    /// In kg.
    Mass(f64),
    /// In kg/m³.
    Density(f64),
}

/// A body with one mesh to draw and one to collide, whose objects are convex. Its text is escaped.
#[derive(Debug)]
pub struct Prop {
    name: String,
    visual: String,
    /// Of the mesh that is drawn.
    scale: f64,
    collision: String,
    mass: f64,
    centre: Vec3<f64>,
    /// `[xx, xy, xz, yy, yz, zz]`, about the centre.
    tensor: [f64; 6],
}

const ENTRIES: [&str; 6] = ["ixx", "ixy", "ixz", "iyy", "iyz", "izz"];

impl Prop {
    /// The mass is spread through what `solids` enclose. `meshes` are the addresses of the one to
    /// draw, at `scale`, and of the one to collide.
    ///
    /// # Errors
    /// If those have no volume, or the weight is not positive.
    pub fn new(
        name: &str,
        solids: &[MeshData],
        weight: Weight,
        meshes: [&str; 2],
        scale: f64,
    ) -> Result<Self, ImportError> {
        let mut unit = Moments::ZERO;
        for solid in solids {
            unit.add(&Moments::of_mesh(solid)?);
        }
        let moments = match weight {
            Weight::Mass(mass) => unit.times(mass / unit.mass),
            Weight::Density(density) => unit.times(density),
        };
        if !(moments.mass > 0.0 && moments.mass.is_finite()) {
            return Err(ImportError::new(
                "the mesh has no mass: it needs a volume, and a weight above zero",
            ));
        }
        // XML has no way to write most control characters.
        let is_writable = |c: char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
        if let Some(text) =
            [name, meshes[0], meshes[1]].iter().find(|text| !text.chars().all(is_writable))
        {
            return Err(ImportError::new(format!(
                "{text:?} has a control character, which XML cannot hold"
            )));
        }
        let [name, visual, collision] =
            [name, meshes[0], meshes[1]].map(|text| escape(text).into_owned());
        let [x, y, z] = moments.central_tensor().to_cols();
        let (mass, centre, tensor) =
            (moments.mass, moments.centre(), [x.x, x.y, x.z, y.y, y.z, z.z]);
        Ok(Self { name, visual, scale, collision, mass, centre, tensor })
    }

    /// In kg.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// The text of a URDF file.
    pub fn urdf(&self) -> String {
        let Self { name, visual, scale, collision, mass, centre: Vec3 { x, y, z }, tensor } = self;
        let inertia: String = ENTRIES
            .iter()
            .zip(tensor)
            .map(|(key, value)| format!(" {key}=\"{value:?}\""))
            .collect();
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<robot name="{name}">
  <link name="{name}">
    <inertial>
      <origin xyz="{x:?} {y:?} {z:?}" rpy="0 0 0"/>
      <mass value="{mass:?}"/>
      <inertia{inertia}/>
    </inertial>
    <visual>
      <geometry><mesh filename="{visual}" scale="{scale:?} {scale:?} {scale:?}"/></geometry>
    </visual>
    <collision>
      <geometry><mesh filename="{collision}"/></geometry>
    </collision>
  </link>
</robot>
"#
        )
    }

    /// The text of an SDFormat file.
    pub fn sdf(&self) -> String {
        let Self { name, visual, scale, collision, mass, centre: Vec3 { x, y, z }, tensor } = self;
        let entry = |(key, value): (&&str, &f64)| format!("\n          <{key}>{value:?}</{key}>");
        let inertia: String = ENTRIES.iter().zip(tensor).map(entry).collect();
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<sdf version="1.6">
  <model name="{name}">
    <link name="{name}">
      <inertial>
        <pose>{x:?} {y:?} {z:?} 0 0 0</pose>
        <mass>{mass:?}</mass>
        <inertia>{inertia}
        </inertia>
      </inertial>
      <visual name="visual">
        <geometry><mesh><uri>{visual}</uri><scale>{scale:?} {scale:?} {scale:?}</scale></mesh></geometry>
      </visual>
      <collision name="collision">
        <geometry><mesh><uri>{collision}</uri></mesh></geometry>
      </collision>
    </link>
  </model>
</sdf>
"#
        )
    }
}
