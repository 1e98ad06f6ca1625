//! A robot in no world, against the closed forms of a pendulum.

use std::sync::Arc;

use instep_interface::{Code, Goal, Model, Number, Robot};

use crate::{SCALARS, vector};

/// A bob of 2 kg, 0.5 m along X from a hinge about Y.
const PENDULUM: &str = r#"<robot name="pendulum">
  <link name="base"/> <link name="tip"/>
  <link name="rod">
    <inertial><origin xyz="0.5 0 0"/><mass value="2"/><inertia ixx="0" iyy="0" izz="0"/></inertial>
  </link>
  <joint name="pivot" type="continuous"><parent link="base"/><child link="rod"/><axis xyz="0 1 0"/></joint>
  <joint name="end" type="fixed"><parent link="rod"/><child link="tip"/><origin xyz="1 0 0"/></joint>
</robot>"#;

#[track_caller]
fn assert_near(found: &[Number], expected: &[f64]) {
    let is_near = |(found, expected): (&Number, &f64)| (found.to_f64() - expected).abs() < 1e-4;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?}");
}

#[test]
fn pendulum_follows_its_closed_forms() {
    let model = Arc::new(Model::parse(PENDULUM).unwrap());
    let (tip, (sin, cos)) = (model.link("tip").unwrap(), 0.3_f64.sin_cos());
    let (angle, rest) = ([0.3.into()], [Number::ZERO]);
    for scalar in SCALARS {
        let robot = Robot::new(model.clone(), scalar, &vector(0.0, 0.0, -10.0)).unwrap();
        assert_eq!(robot.limits().unwrap()[0].lower, None);
        assert_near(&robot.pose(tip, &angle).unwrap().position, &[cos, 0.0, -sin]);
        assert_near(&robot.jacobian(tip, &angle).unwrap()[0], &[-sin, 0.0, -cos, 0.0, 1.0, 0.0]);
        assert_near(&robot.mass_matrix(&angle).unwrap(), &[0.5]);
        assert_near(&robot.efforts(&angle, &rest, &rest).unwrap(), &[-10.0 * cos]);
        assert_near(&robot.accelerations(&angle, &rest, &rest).unwrap(), &[20.0 * cos]);
        let found = robot.search(&Goal::new(tip, vector(cos, 0.0, -sin)), None, 100).unwrap();
        assert_near(&found.values, &[0.3]);
        assert_eq!(robot.pose(tip, &[]).unwrap_err().code(), Code::WrongLength);
    }
}
