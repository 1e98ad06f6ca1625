"""Resting, sliding, rolling, bouncing, collision filters and contact reports."""

import numpy as np
import pytest
from specimens import URDFS, ball, box, collision, inertial, joint, link, movable, undamped, urdf
from twin import MARGIN, SINK, STEP, G, drift, layout, near, same


def ground(p):
    p.setGravity(0, 0, -G)
    return p.loadURDF("plane.urdf")


def height(p, body):
    return p.getBasePositionAndOrientation(body)[0][2]


@pytest.mark.parametrize("path", ["cube_small.urdf", "sphere2.urdf", "lego/lego.urdf"])
def test_a_dropped_object_rests_at_the_same_height(agree, path):
    def scenario(p):
        ground(p)
        body = p.loadURDF(path)
        position, orientation = p.getBasePositionAndOrientation(body)
        lift = 0.005 - p.getAABB(body)[0][2]
        p.resetBasePositionAndOrientation(body, np.add(position, (0, 0, lift)), orientation)
        p.run(240)
        return height(p, body)

    agree(scenario, SINK + MARGIN)


def test_created_planes_and_meshes_bear_weight(agree):
    def scenario(p):
        p.setGravity(0, 0, -G)
        p.createMultiBody(0, p.createCollisionShape(p.GEOM_PLANE))
        corners = [(x, y, z) for x in (-0.2, 0.2) for y in (-0.2, 0.2) for z in (-0.1, 0.1)]
        shapes = [
            p.createCollisionShape(p.GEOM_MESH, vertices=corners),
            p.createCollisionShape(p.GEOM_MESH, fileName="cube.obj", meshScale=(0.4, 0.4, 0.2)),
            p.createCollisionShape(p.GEOM_CYLINDER, radius=0.2, height=0.2),
        ]
        bodies = [p.createMultiBody(1, s, -1, (i, 0, 0.11)) for i, s in enumerate(shapes)]
        p.run(240)
        return [height(p, b) for b in bodies]

    agree(scenario, SINK + MARGIN)


def test_a_contact_is_reported_from_the_side_of_the_body_asked_about(both):
    def scenario(p):
        plane, body = ground(p), ball(p, (1, 2, 0.1))
        p.run(120)
        assert p.getContactPoints(body, linkIndexA=3) == ()
        assert len(p.getContactPoints()) == 1
        return (
            *p.getContactPoints(body),
            *p.getContactPoints(plane, body),
            *p.getContactPoints(bodyB=body),
            *p.getContactPoints(bodyA=body, bodyB=plane, linkIndexA=-1, linkIndexB=-1),
        )

    got, expected = both(scenario)
    assert layout(got) == layout(expected)
    for a, b in zip(got, expected, strict=True):
        same(a[:9], b[:9], SINK)
        near(a[9], b[9], 0.2)  # Statics, to 1% of the weight.


def test_the_forces_of_a_patch_add_up_to_the_load(agree):
    def scenario(p):
        p.setGravity(2, 0, -G)
        plane, body = p.loadURDF("plane.urdf"), box(p, (0, 0, 0.1))
        p.run(240)
        points = p.getContactPoints(body, plane)
        friction = sum(np.multiply(c[10], c[11]) + np.multiply(c[12], c[13]) for c in points)
        return sum(c[9] for c in points), float(np.linalg.norm(friction))

    near(agree(scenario, 0.2), (2 * G, 4), 0.2)  # Statics, to 1% of the weight.


def test_collision_detection_alone_finds_contacts_and_moves_nothing(agree):
    def scenario(p):
        a, _ = ball(p), ball(p, (0.15, 0, 0))
        p.performCollisionDetection()
        return [c[:10] for c in p.getContactPoints(a)], p.getBasePositionAndOrientation(a)

    agree(scenario)


@pytest.mark.parametrize(("floor", "block"), [(1.0, 0.5), (0.5, 0.4)])
def test_friction_is_the_product_of_the_two_coefficients(both, floor, block):
    def scenario(p):
        p.changeDynamics(ground(p), -1, lateralFriction=floor)
        body = undamped(p, box(p, (0, 0, 0.02), half=(0.1, 0.1, 0.02)))
        p.changeDynamics(body, -1, lateralFriction=block)
        p.run(24)
        p.resetBaseVelocity(body, (1, 0, 0))
        p.run(180)
        return p.getBasePositionAndOrientation(body)[0]

    # It stops after v^2 / (2 mu g). The methods differ by up to a step's travel at 1 m/s.
    got, expected = both(scenario)
    near(got, expected, STEP + SINK)
    near(got[0], 1 / (2 * floor * block * G), STEP + SINK)


def test_a_ball_rolls_down_a_slope(both):
    def scenario(p):
        ground(p)
        body = undamped(p, ball(p, (0, 0, 0.1)))
        p.run(24)
        p.setGravity(2, 0, -G)
        p.run(120)
        return p.getBasePositionAndOrientation(body)[0], p.getBaseVelocity(body)[0]

    got, expected = both(scenario)
    same(got[0], expected[0], drift(2, 120) + SINK)
    # Sinking changes the lever by under 1%, and so the 5/7 m/s reached by less than that.
    same(got[1], expected[1], 0.01 * 5 / 7)


@pytest.mark.parametrize(("floor", "bounce"), [(0.0, 0.9), (0.8, 0.9)])
def test_restitution_is_the_product_of_the_two_coefficients(both, floor, bounce):
    def scenario(p):
        p.changeDynamics(p.loadURDF("plane.urdf"), -1, restitution=floor)
        body = undamped(p, ball(p, (0, 0, 0.2)))
        p.changeDynamics(body, -1, restitution=bounce)
        p.resetBaseVelocity(body, (0, 0, -2))
        p.run(30)
        return p.getBaseVelocity(body)[0][2]

    # Either may push out part of one step's penetration as speed: Bullet a share of 0.08 to 0.2.
    near(*both(scenario), 0.2 * 2)


def test_a_stack_stands(agree):
    def scenario(p):
        ground(p)
        stack = [box(p, (0, 0, 0.1 + 0.2 * i)) for i in range(4)]
        p.run(480)
        return [p.getBasePositionAndOrientation(b)[0] for b in stack]

    agree(scenario, 4 * SINK)


def test_filters_choose_what_collides(agree):
    def scenario(p):
        plane = ground(p)
        balls = [ball(p, (i, 0, 0.11)) for i in range(5)]
        p.setCollisionFilterGroupMask(balls[1], -1, 0, 0)
        p.setCollisionFilterPair(plane, balls[2], -1, -1, enableCollision=0)
        p.setCollisionFilterPair(plane, balls[3], -1, -1, 0)
        p.setCollisionFilterPair(balls[3], plane, -1, -1, 1)
        p.setCollisionFilterGroupMask(balls[4], -1, 0, 0)
        p.setCollisionFilterPair(plane, balls[4], -1, -1, 1)
        p.run(60)
        return [height(p, b) > 0.09 for b in balls]

    assert agree(scenario) == [True, False, False, True, True]


@pytest.mark.parametrize("flag", [None, "URDF_USE_SELF_COLLISION"])
def test_links_of_one_body_collide_only_when_asked_and_not_with_their_parent(agree, tmp_path, flag):
    solid = inertial(1) + collision('<sphere radius="0.1"/>')
    origin = '<axis xyz="0 0 1"/><origin xyz="{} 0 0"/>'
    path = urdf(
        tmp_path,
        *(link(name, solid) for name in ("base", "a", "b")),
        joint("a", "continuous", "base", "a", origin.format(0.09)),
        joint("b", "continuous", "base", "b", origin.format(-0.09)),
    )

    def scenario(p):
        p.loadURDF(path, flags=getattr(p, flag) if flag else 0)
        p.run(1)
        return sorted({tuple(sorted(c[3:5])) for c in p.getContactPoints()})

    assert agree(scenario) == ([(0, 1)] if flag else [])


def test_a_quadruped_stands_on_its_toes(both):
    def scenario(p):
        plane, body = ground(p), p.loadURDF(URDFS["a1"], (0, 0, 0.275))
        joints, stance = movable(p, body), [0, 0.9, -1.8] * 4
        for j, angle in zip(joints, stance, strict=True):
            p.resetJointState(body, j, angle)
        p.setJointMotorControlArray(body, joints, p.POSITION_CONTROL, stance, forces=[33.5] * 12)
        p.run(480)
        points = [c for c in p.getContactPoints(body, plane) if c[9] > 0]
        return sorted({c[3] for c in points}), height(p, body), sum(c[9] for c in points)

    got, expected = both(scenario)
    same(got[:2], expected[:2], SINK + MARGIN)
    near(got[2], expected[2], 0.01 * expected[2])  # Statics.


def test_r2d2_drives_on_its_wheels(both):
    def scenario(p):
        ground(p)
        body = p.loadURDF("r2d2.urdf", (0, 0, 0.475))
        p.run(120)
        p.setJointMotorControlArray(
            body, [2, 3, 6, 7], p.VELOCITY_CONTROL, targetVelocities=[-4] * 4, forces=[10] * 4
        )
        p.run(360)
        return p.getBasePositionAndOrientation(body)[0]

    # Wheels of 35 mm roll 0.21 m. The margin and sinking change their radius by up to 6%.
    near(*both(scenario), 0.06 * 0.21)
