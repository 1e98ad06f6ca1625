"""Kinematics and dynamics, against one another and against the robot in a world."""

import pickle

import numpy as np
import pytest
from instep import Code, Robot, World
from pytest import approx
from support import ARM, SCALARS, SCENES, G, refused


def postures(robot, count):
    lower, upper, *_ = robot.limits
    return np.random.default_rng(0).uniform(0.6 * lower, 0.6 * upper, (count, len(lower)))


@pytest.mark.parametrize("scalar", SCALARS)
def test_a_search_reaches_each_pose_that_the_arm_can_take(scalar):
    robot = Robot.load(ARM, scalar)
    for values in postures(robot, 10):
        position, rotation = robot.pose(values)
        found = robot.search(position, "tool", rotation=rotation, tolerance=1e-4)
        reached = robot.pose(found.values)
        assert found and reached.position == approx(position, abs=2e-4)
        assert abs(np.dot(reached.rotation, rotation)) == approx(1, abs=1e-5)
    assert not robot.search((9, 0, 0), direction=(0, 0, -2), seed=robot.start, max_iterations=50)


def test_the_jacobian_is_the_slope_of_the_position():
    robot = Robot.load(ARM, "f64")
    for values in postures(robot, 5):
        moved = [robot.pose(values + 1e-7 * axis, "wrist").position for axis in np.eye(6)]
        slope = (np.array(moved) - robot.pose(values, "wrist").position).T / 1e-7
        assert robot.jacobian(values, "wrist")[:3] == approx(slope, abs=1e-6)


def test_dynamics_obey_the_equation_of_motion():
    robot, random = Robot.load(ARM, "f64"), np.random.default_rng(1)
    for values in postures(robot, 5):
        speeds, accelerations = random.normal(size=(2, 6))
        efforts = robot.efforts(values, speeds, accelerations)
        bias = robot.efforts(values, speeds)
        assert efforts == approx(robot.mass_matrix(values) @ accelerations + bias)
        assert robot.accelerations(values, speeds, efforts) == approx(accelerations)
    assert not Robot.load(ARM, gravity=(0, 0, 0)).efforts(0.5).any()


def test_a_driven_arm_stands_where_kinematics_says_with_the_efforts_of_dynamics():
    robot, world = Robot.load(ARM), World(gravity=(0, 0, -G), sleep=False)
    rig = world.add_robot(ARM, joints={"pan": 0.5})
    joints = [rig.joints[name] for name in robot.joint_names]
    assert world.joint_positions(joints) == approx([0.5, 0, 0, 0, 0, 0], abs=1e-6)
    values = [0.2, 0.6, 0.8, 0.1, 0.5, -0.3]
    world.drive_joints(joints, position=values)
    world.step(120)
    assert world.body("arm/hand").position == approx(robot.pose(values, "hand").position, abs=2e-3)
    assert world.joint_efforts(joints) == approx(robot.efforts(values), abs=0.05)
    limits = [world.joint(joint).freedoms[0].motor.max_force for joint in joints]
    assert limits == robot.limits.effort.tolist()


def test_the_robot_of_a_scene_has_a_rig():
    world = World.load(SCENES / "arm.toml")
    assert list(world.rig("arm").joints) == Robot.load(ARM).joint_names


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "ball.xml",
            """<mujoco><worldbody><body name="ball"><freejoint/><geom size="0.1" mass="2"/>
            </body></worldbody></mujoco>""",
        ),
        (
            "ball.sdf",
            """<sdf version="1.7"><model name="ball"><link name="ball">
            <inertial><mass>2</mass></inertial><collision name="c"><geometry>
            <sphere><radius>0.1</radius></sphere></geometry></collision></link></model></sdf>""",
        ),
    ],
)
def test_other_formats_give_their_masses(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    world = World()
    assert world.body(world.add_robot(tmp_path / name, fixed=False).bodies["ball"]).mass == 2


def test_what_is_made_up_for_a_robot_is_a_warning(tmp_path):
    (tmp_path / "bare.urdf").write_text('<robot name="bare"><link name="base"/></robot>')
    with pytest.warns(UserWarning, match="mass"):
        World().add_robot(tmp_path / "bare.urdf", fixed=False)


def test_a_rig_has_only_what_its_robot_became():
    world = World()
    rig = world.add_robot(ARM, name="a")
    world.add_robot(ARM, name="a/b", position=(3, 0, 0))
    world.add_body(kind="static", name="a/stand")
    world.add_body(kind="static", name="cup/handle")
    for each in (world, pickle.loads(pickle.dumps(world))):
        assert each.rig("a") == rig and each.rig("a/b").bodies.keys() == rig.bodies.keys()
        with refused(each, Code.NO_BODY, "no robot"):
            each.rig("cup")


def test_poses_place_a_robot_wherever_it_stands():
    robot, world = Robot.load(ARM, "f64"), World("f64")
    values = [0.2, 0.6, 0.8, 0.1, 0.5, -0.3]
    start = dict(zip(robot.joint_names, values, strict=True))
    rig = world.add_robot(ARM, position=(1, 2, 3), rotation=(0.1, 0.5, -0.5, 0.7), joints=start)
    frame = world.body("arm/base").pose @ robot.pose(values, "base").inverse()
    for link, body in rig.bodies.items():
        own, placed = robot.pose(values, link), world.body(body).pose
        assert (frame @ own).position == approx(placed.position)
        assert abs(np.dot((frame @ own).rotation, placed.rotation)) == approx(1)
        assert frame.inverse().transform_point(placed.position) == approx(own.position)
