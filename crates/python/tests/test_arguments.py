"""What infinity, a whole pose and an argument that is left out stand for."""

from math import inf, pi

import instep
import pytest
from instep import Freedom, Motor, Pose, Sphere
from pytest import approx
from support import SCALARS, floored, yard


@pytest.mark.parametrize("scalar", SCALARS)
def test_an_infinite_limit_of_a_joint_is_the_furthest_that_it_may_go(scalar):
    world, pair = yard(scalar), ("floor", "ball")

    def limits(joint):
        return [axis.limits for axis in world.joint(joint).freedoms]

    ranges = {"hinge": (-1e6, 1e6), "slider": (-4096, 4096), "distance": (0, 4096)}
    for kind, (least, most) in ranges.items():
        joint = world.add_joint(kind, pair, limits=(0, inf))
        assert limits(joint) == [(0, most)]
        world.update_joint(joint, limits=(-inf, 1))
        assert limits(joint) == [(least, 1)]
        world.update_joint(joint, limits=(-inf, inf))
        assert limits(joint) == [None]
    general = world.add_joint("general", pair, freedoms=[Freedom(limits=(0, inf))] * 6)
    assert [most for _, most in limits(general)] == approx([4096] * 3 + [1e6, pi, pi])
    world.update_joint("socket", swing=inf, twist=(-inf, 1))
    assert (world.joint("socket").swing, world.joint("socket").twist) == (None, (-1e6, 1))
    world.step()


@pytest.mark.parametrize("scalar", SCALARS)
def test_every_other_limit_may_be_infinite(scalar):
    world = yard(scalar)
    whole = world.bounds()
    world.set_bounds([(-inf, -10, -inf), (inf, inf, inf)])
    assert world.bounds() == ((whole[0][0], -10, whole[0][2]), whole[1])
    world.set_water(0, [(-inf, -inf, -inf), (inf, 0.7, inf)])
    world.update_character("hero", push_force=inf, crush_force=inf, grip=inf)
    controls = world.character("hero").controls
    assert (controls.push_force, controls.crush_force, controls.grip) == (1e9, 1e9, 1e4)
    world.update_vehicle("car", top_speed=inf)
    world.update_soft("rope", tear_strain=inf)
    assert world.soft_body("rope").properties.tear_strain is None
    world.step()
    assert world.submerged("ball")
    picture = world.render((20, 2000, 0), (20, 0, 0), size=(1, 1), depths=(0.1, inf))
    assert picture.depth[0, 0] == approx(2000)


def test_a_controller_keeps_what_is_left_out():
    world = yard()
    expected = {"position": 0.5, "velocity": 2, "effort": 3, "stiffness": 10, "damping": 4}
    world.drive_joints(["axle"], **expected)
    for names in [*([name] for name in expected), ["position", "velocity"], []]:
        changes = {name: expected[name] + 1 for name in names}
        world.drive_joints(["axle"], **changes)
        expected |= changes
        assert world.joint("axle").freedoms[0].motor == Motor(**expected)

    world.update_joint("axle", motor=Motor(position=1, max_force=9))
    world.drive_joints(["axle"], stiffness=20)
    motor = world.joint("axle").freedoms[0].motor
    assert (motor.position, motor.stiffness, motor.max_force) == (1, 20, 9)


def test_a_pose_that_is_read_can_be_set():
    world, pose = yard(), Pose((1, 2, 3), (0.5, 0.5, 0.5, 0.5))
    world.set_pose("ball", pose)
    world.set_pose("car", world.poses(["ball"])[0])
    assert world.body("ball").pose == world.body("car").pose == pose
    world.set_pose("car", (4, 5, 6))
    assert world.body("car").pose == Pose((4, 5, 6), pose.rotation)
    lift = world.add_body(Sphere(1), kind="kinematic", position=(1, 2, 2))
    world.move_to(lift, Pose((1, 2, 2.5)))
    world.step()
    assert world.body(lift).position == approx((1, 2, 2.5))


def test_only_the_first_body_is_grey_by_default():
    world = floored()
    for place in range(15):
        world.add_body(instep.Cuboid((0.4, 0.4, 0.4)), position=(place - 7, 0.4, 0))
    colour, _, bodies = world.render((0, 6, 12), (0, 0, 0), size=(64, 32))
    is_grey = colour.min(axis=2) == colour.max(axis=2)
    assert set(bodies.flat) >= set(range(16)) and (is_grey == (bodies == 0)).all()
