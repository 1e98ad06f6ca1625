"""Closest points, rays, bounds and the camera."""

import numpy as np
import pytest
from specimens import POSE, ball, box, robot, rotation, scatter
from twin import MARGIN, layout, near, same


def test_closest_points_of_spheres_agree(agree):
    def scenario(p):
        a, b, c = ball(p), ball(p, (0.3, 0.4, 0)), ball(p, (0, 0, 0.15))
        apart = p.getClosestPoints(a, b, 1), p.getClosestPoints(bodyA=b, bodyB=a, distance=1)
        return apart, p.getClosestPoints(a, b, 0.29), p.getClosestPoints(a, c, 0)

    agree(scenario)


def test_distances_between_boxes_agree(both):
    def scenario(p):
        rng = np.random.default_rng(0)
        a, b = box(p, half=(0.1, 0.2, 0.3)), box(p)
        seen = []
        for _ in range(30):
            p.resetBasePositionAndOrientation(b, rng.uniform(0.4, 0.8, 3), rotation(rng))
            point = min(p.getClosestPoints(a, b, 5), key=lambda c: c[8])
            near(np.subtract(point[5], point[6]), np.multiply(point[7], point[8]), 1e-5)
            seen.append(point[8])
        return seen

    # Bullet rounds corners by its margin, which takes up to (sqrt(3) - 1) mm from each box.
    near(*both(scenario), 1.5 * MARGIN)


def test_closest_points_name_links(agree):
    def scenario(p):
        body, probe = robot(p, "tree4"), ball(p, (2, 0, 0))
        links = sorted({c[3] for c in p.getClosestPoints(body, probe, 10)})
        return links, {c[1:5] for c in p.getClosestPoints(probe, body, 10, linkIndexB=1)}

    agree(scenario)


def test_rays_report_hits_and_misses(agree):
    def scenario(p):
        ball(p, (0, 0, 1), radius=0.5)
        box(p, (3, 0, 1))
        starts = [(0, 0, 3), (3, 0, 3), (0, 0, 3), (0, 0, 1), (5, 0, 1)]
        ends = [(0, 0, -1), (3, 0, 0), (0, 0, 2), (0, 0, 3), (-5, 0, 1)]
        single = [p.rayTest(a, b) for a, b in zip(starts, ends, strict=True)]
        return single, p.rayTestBatch(starts, ends), p.rayTestBatch(np.array(starts), ends, 0)

    agree(scenario, MARGIN)  # Bullet casts rays by iteration, to within its margin.


def test_rays_find_the_links_of_a_moved_robot_without_a_step(both):
    def scenario(p):
        body = robot(p, "tree6")
        scatter(p, body, np.random.default_rng(0))
        centres = np.array([s[0] for s in p.getLinkStates(body, range(p.getNumJoints(body)), 0, 1)])
        return [hit[:2] + hit[3:4] for hit in p.rayTestBatch(centres + (0, 0, 3), centres)]

    # Bullet's margin rounds edges, and a ray to a centre meets a face at a cosine of 0.2 or more.
    same(*both(scenario), MARGIN / 0.2)


def test_compounds_terrain_and_concave_meshes_are_where_pybullet_puts_them(agree):
    def scenario(p):
        pair = p.createCollisionShapeArray(
            [p.GEOM_SPHERE, p.GEOM_BOX],
            radii=[0.2, 0],
            halfExtents=[(0, 0, 0), (0.1, 0.1, 0.3)],
            collisionFramePositions=[(-0.5, 0, 0), (0.5, 0, 0)],
        )
        slope = p.createCollisionShape(
            p.GEOM_HEIGHTFIELD,
            meshScale=(0.5, 0.5, 1),
            heightfieldData=[1 + 0.1 * x + 0.3 * y for y in range(5) for x in range(5)],
            numHeightfieldRows=5,
            numHeightfieldColumns=5,
        )
        gutter = p.createCollisionShape(
            p.GEOM_MESH,
            vertices=[(x, y, abs(x)) for x in (-1, 0, 1) for y in (-1, 1)],
            indices=[0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5],
        )
        for i, shape in enumerate([pair, slope, gutter]):
            p.createMultiBody(0, shape, basePosition=(0, 5 * i, 0))
        spots = [(-0.5, 0), (0, 0), (0.5, 0), (0.3, 5.1), (-0.6, 4.3), (0.3, 10.1), (-0.6, 10.1)]
        return [p.rayTest((x, y, 5), (x, y, -5)) for x, y in spots]

    agree(scenario, MARGIN)


def test_bounds_of_primitives_agree(agree):
    def scenario(p):
        bodies = ball(p, (1, 2, 3)), box(p, POSE[0], half=(0.1, 0.2, 0.3), baseOrientation=POSE[1])
        return [p.getAABB(b) for b in bodies]

    agree(scenario)


def test_bounds_of_hulls_agree(both):
    def scenario(p):
        body = p.loadURDF("kuka_iiwa/model.urdf")
        return np.array([p.getAABB(body, j) for j in range(-1, 7)])

    # Bullet counts its margin up to four times. The 64 vertices of a cut hull are about 25
    # degrees apart, so that it falls short by 1 - cos(12.5 degrees) = 2.5% of up to 0.15 m.
    near(*both(scenario), 4 * MARGIN + 0.025 * 0.15)


def test_overlapping_objects_are_listed_or_none(agree):
    def scenario(p):
        for i in range(3):
            ball(p, (i, 0, 0))
        found = p.getOverlappingObjects((0.5, -1, -1), (2.5, 1, 1))
        return type(found), sorted(found), p.getOverlappingObjects((0, 0, 5), (1, 1, 6))

    agree(scenario)


def photograph(p, flag):
    p.loadURDF("plane.urdf")
    look = p.createVisualShape(p.GEOM_BOX, halfExtents=(0.2, 0.2, 0.2), rgbaColor=(1, 0, 0, 1))
    p.createMultiBody(0, -1, look, (0.5, 0.7, 0.2))  # Seen, though nothing collides with it.
    robot(p, "tree1")
    view = p.computeViewMatrix((2, 1, 2), (0.3, 0, 0.3), (0, 0, 1))
    projection = p.computeProjectionMatrixFOV(45, 4 / 3, 0.1, 20)
    return p.getCameraImage(160, 120, view, projection, flags=getattr(p, flag) if flag else 0)


def neighbours(image):
    """The image moved by up to a pixel each way: a ray and a rasteriser sample that far apart."""
    padded = np.pad(image, 1, mode="edge")
    rows, columns = image.shape
    return np.array([padded[i : i + rows, j : j + columns] for i in range(3) for j in range(3)])


@pytest.mark.parametrize("flag", [None, "ER_SEGMENTATION_MASK_OBJECT_AND_LINKINDEX"])
def test_the_camera_sees_the_same_bodies_at_the_same_depths(both, flag):
    got, expected = both(lambda p: photograph(p, flag))
    assert layout(got) == layout(expected)
    assert got[:2] == (160, 120)
    assert len(np.unique(expected[4])) >= 3
    # Only slivers thinner than a pixel may fall outside what the neighbouring pixels show.
    assert (neighbours(expected[4]) == got[4]).any(axis=0).mean() > 0.995
    depths = neighbours(expected[3])[:, 1:-1, 1:-1]
    depth = got[3][1:-1, 1:-1]
    assert (
        (depths.min(axis=0) - 1e-5 <= depth) & (depth <= depths.max(axis=0) + 1e-5)
    ).mean() > 0.99
    red, green, blue, alpha = got[2][got[4] == 1].mean(axis=0)
    assert red > 2 * max(green, blue)
    assert alpha == 255


def test_the_background_is_at_the_far_plane(both):
    def scenario(p):
        view = p.computeViewMatrix((2, 0, 0), (0, 0, 0), (0, 0, 1))
        image = p.getCameraImage(4, 3, view, p.computeProjectionMatrixFOV(60, 1, 0.1, 10))
        return np.array(image[3:])

    near(*both(scenario), 1e-6)
