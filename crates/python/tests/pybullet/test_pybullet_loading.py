"""What loading and building bodies yields: numbering, names, frames, inertia and shapes."""

import numpy as np
import pytest
from specimens import POSE, TREES, URDFS, box, collision, inertial, joint, link, robot, urdf
from twin import IDENTITY, G, layout, near, same

BOX = '<box size="0.2 0.4 0.6"/>'
SPHERE = '<sphere radius="0.2"/>'
CYLINDER = '<cylinder radius="0.2" length="0.6"/>'
CAPSULE = '<capsule radius="0.2" length="0.6"/>'
MESH = '<mesh filename="wedge.obj" scale="1 2 3"/>'
WEDGE = "v 0 0 0\nv .2 0 0\nv 0 .2 0\nv 0 0 .2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
MASS = inertial(3, (1, 2, 2.5))
LINKS = {
    "box": MASS + collision(BOX),
    "sphere": MASS + collision(SPHERE),
    "cylinder": MASS + collision(CYLINDER),
    "capsule": MASS + collision(CAPSULE),
    "mesh": MASS + collision(MESH),
    "offset sphere": MASS + collision(SPHERE, "0.3 0 0"),
    "offset mesh": MASS + collision(MESH, "0.3 0 0"),
    "turned box": MASS + collision(BOX, rpy="0.2 0.3 0.5"),
    "sphere at offset centre": inertial(3, xyz="0.3 0 0") + collision(SPHERE, "0.3 0 0"),
    "turned inertial frame": inertial(3, (1, 2, 2.5), rpy="0 0 0.5") + collision(BOX),
    "two shapes": MASS + collision(BOX) + collision(SPHERE, "0.5 0 0"),
    "no shape": MASS,
    "no inertial": collision(BOX),
}


def joints(p, body):
    return [p.getJointInfo(body, j) for j in range(p.getNumJoints(body))]


def dynamics(p, body):
    """Every link's dynamics but for the collision margin, of which Instep has none."""
    return [p.getDynamicsInfo(body, j)[:11] for j in range(-1, p.getNumJoints(body))]


@pytest.mark.parametrize("name", [*URDFS, *TREES, "sdf"])
def test_joints_are_numbered_named_and_placed_alike(agree, name):
    def scenario(p):
        body = robot(p, name, fixed=False)
        info = joints(p, body)
        if name == "a1":
            # These frames are principal axes, whose order and signs are the solver's choice.
            info = [i[:13] + i[16:] for i in info]
        return body, p.getBodyInfo(body), info, p.getBasePositionAndOrientation(body)[0]

    agree(scenario)


@pytest.mark.parametrize("path", [*URDFS.values(), "humanoid/humanoid.urdf"])
def test_robots_load_with_default_flags(both, path):
    def scenario(p):
        body = p.loadURDF(path, *POSE)
        return joints(p, body), p.getBasePositionAndOrientation(body), dynamics(p, body)

    got, expected = both(scenario)
    same(got[:2], expected[:2])
    for a, b in zip(got[2], expected[2], strict=True):
        same(a[:2] + a[3:], b[:2] + b[3:])
        # Inertia comes from the bounds of hulls. Cutting one to 64 vertices moves its bounds
        # by up to 2.5% (see the test of bounds), and inertia goes as their square.
        near(a[2], b[2], 0.05 * max(b[2]) + 1e-6)


def test_urdf_links_are_numbered_depth_first_in_the_order_of_the_joints(agree, tmp_path):
    limits = '<limit lower="-1" upper="2" effort="3" velocity="4"/>'
    path = urdf(
        tmp_path,
        *(link(name, MASS) for name in "dcbar"),
        joint("z", "continuous", "r", "b"),
        joint("y", "revolute", "r", "a", limits + '<dynamics damping="0.1" friction="0.2"/>'),
        joint("x", "fixed", "b", "c"),
        joint("w", "prismatic", "r", "d", limits + '<axis xyz="0 1 0"/>'),
    )
    assert [i[1] for i in agree(lambda p: joints(p, p.loadURDF(path)))] == [b"z", b"x", b"y", b"w"]


@pytest.mark.parametrize("case", LINKS)
def test_inertia_comes_from_the_shapes_unless_the_file_is_asked_for(agree, tmp_path, case):
    (tmp_path / "wedge.obj").write_text(WEDGE)
    path = urdf(tmp_path, link("base", LINKS[case]))

    def scenario(p):
        options = [
            {},
            {"flags": p.URDF_USE_INERTIA_FROM_FILE},
            {"flags": p.URDF_USE_IMPLICIT_CYLINDER},
            {"globalScaling": 2},
            {"globalScaling": 2, "flags": p.URDF_USE_INERTIA_FROM_FILE},
            {"useFixedBase": True},
        ]
        bodies = [p.loadURDF(path, *POSE, **o) for o in options]
        return [(dynamics(p, b), p.getBasePositionAndOrientation(b)) for b in bodies]

    agree(scenario)


def test_products_of_inertia_turn_the_inertial_frame(both, tmp_path):
    path = urdf(tmp_path, link("base", inertial(3, (1, 2, 2.5), ixy=0.3)))

    def tensor(p):
        info = p.getDynamicsInfo(p.loadURDF(path, flags=p.URDF_USE_INERTIA_FROM_FILE), -1)
        axes = np.reshape(p.getMatrixFromQuaternion(info[4]), (3, 3))
        return axes @ np.diag(info[2]) @ axes.T

    near(*both(tensor), 1e-6)


@pytest.mark.parametrize("offset", [(0, 0, 0), (0.3, 0, 0.1)])
@pytest.mark.parametrize("kind", ["SPHERE", "BOX", "CYLINDER", "CAPSULE"])
def test_created_shapes_report_their_inertia_and_dimensions(agree, kind, offset):
    def scenario(p):
        shape = getattr(p, f"GEOM_{kind}")
        size = {"radius": 0.2, "halfExtents": (0.1, 0.2, 0.3)}
        solid = p.createCollisionShape(shape, height=0.6, collisionFramePosition=offset, **size)
        look = p.createVisualShape(
            shape, length=0.6, visualFramePosition=offset, rgbaColor=(1, 0.5, 0, 1), **size
        )
        body = p.createMultiBody(3, solid, look)
        before = p.getVisualShapeData(body)
        p.changeVisualShape(body, -1, rgbaColor=(0, 0.25, 1, 0.5))
        shapes = p.getCollisionShapeData(body, -1), before, p.getVisualShapeData(body)
        return dynamics(p, body), shapes, layout(p.getDynamicsInfo(body, -1))

    agree(scenario)


def test_collision_shapes_are_reported_in_the_inertial_frame(agree, tmp_path):
    shapes = collision(BOX, "0 0.2 0", "0.1 0 0") + collision(SPHERE, "0.5 0 0")
    path = urdf(tmp_path, link("base", inertial(3, xyz="0.1 0 0", rpy="0 0 0.5") + shapes))
    # PyBullet leaves the body's id of all but the first shape uninitialised.
    agree(lambda p: [row[2:] for row in p.getCollisionShapeData(p.loadURDF(path, *POSE), -1)])


@pytest.mark.parametrize("name", TREES)
def test_created_trees_have_the_same_masses_and_inertial_frames(agree, name):
    agree(lambda p: dynamics(p, robot(p, name, fixed=False)))


def test_changed_dynamics_read_back_and_a_new_mass_rescales_inertia(agree):
    def scenario(p):
        body = box(p, half=(0.1, 0.2, 0.3))
        changes = [
            {"mass": 5},
            {"lateralFriction": 0.9, "restitution": 0.3},
            {"rollingFriction": 0.01, "spinningFriction": 0.02},
            {"localInertiaDiagonal": (1, 2, 2.5)},
        ]
        return [(p.changeDynamics(body, -1, **c), dynamics(p, body)) for c in changes]

    agree(scenario)


def test_an_sdf_gives_a_body_for_each_model(agree, tmp_path):
    def model(name, pose, static):
        return f"""<model name="{name}"><static>{static}</static><pose>{pose}</pose>
            <link name="{name}_link"><pose>0 0 0.2 0 0 0</pose>
            <inertial><mass>2</mass><inertia><ixx>1</ixx><iyy>1</iyy><izz>1</izz>
            <ixy>0</ixy><ixz>0</ixz><iyz>0</iyz></inertia></inertial>
            <collision name="shape"><geometry><box><size>0.2 0.4 0.6</size></box></geometry>
            </collision></link></model>"""

    path = tmp_path / "two.sdf"
    models = model("post", "1 0 0 0 0 0.5", 1) + model("crate", "0 2 0 0.3 0 0", 0)
    path.write_text(f'<sdf version="1.6"><world name="yard">{models}</world></sdf>')

    def scenario(p):
        ids = p.loadSDF(str(path))
        poses = [p.getBasePositionAndOrientation(b) for b in ids]
        return ids, poses, [(p.getBodyInfo(b), dynamics(p, b)) for b in ids]

    agree(scenario)


def test_a_link_named_world_is_fixed_in_a_static_model(agree, tmp_path):
    path = tmp_path / "post.sdf"
    path.write_text("""<sdf version="1.6"><world name="yard"><model name="post"><static>1</static>
        <link name="world"><inertial><mass>2</mass><inertia><ixx>1</ixx><iyy>1</iyy><izz>1</izz>
        <ixy>0</ixy><ixz>0</ixz><iyz>0</iyz></inertia></inertial></link></model></world></sdf>""")
    assert agree(lambda p: p.getDynamicsInfo(p.loadSDF(str(path))[0], -1)[0]) == 0


@pytest.mark.parametrize("name", ["new", "new_free_base"])
def test_a_link_named_world_is_free_if_it_has_mass(agree, name):
    def scenario(p):
        (body,) = p.loadSDF(f"gripper/wsg50_one_motor_gripper_{name}.sdf")
        return [d[0] for d in dynamics(p, body)]

    agree(scenario)


@pytest.mark.parametrize(
    "name", ["ant", "half_cheetah", "hopper", "inverted_pendulum", "humanoid_symmetric"]
)
def test_an_mjcf_gives_the_same_bodies_joints_and_masses(agree, name):
    def own(label):
        """PyBullet makes up names from counters for what it inserts."""
        return b"" if label.startswith((b"jointfix", b"link")) else label

    def scenario(p):
        ids = p.loadMJCF(f"mjcf/{name}.xml")
        info = [(own(i[1]), i[2:5], i[8:10], own(i[12]), i[16]) for i in joints(p, ids[-1])]
        masses = [d[0] for d in dynamics(p, ids[-1])]
        return ids, info, masses, p.getBasePositionAndOrientation(ids[-1])

    agree(scenario, 1e-5)  # Single precision in PyBullet's parser, on masses of tens of kg.


def test_a_cloth_hangs_from_its_anchors(both):
    def scenario(p):
        p.resetSimulation(p.RESET_USE_DEFORMABLE_WORLD)
        p.setGravity(0, 0, -G)
        springs = {"useMassSpring": 1, "springElasticStiffness": 40, "springDampingStiffness": 0.1}
        cloth = p.loadSoftBody("cloth_z_up.obj", (0, 0, 2), IDENTITY, 0.5, 1, **springs)
        count, start = p.getMeshData(cloth, -1, flags=p.MESH_DATA_SIMULATION_MESH)
        corner = max(range(count), key=lambda i: start[i][0] + start[i][1])
        p.createSoftBodyAnchor(cloth, corner, -1, -1)
        p.run(48)
        end = p.getMeshData(cloth, -1, flags=p.MESH_DATA_SIMULATION_MESH)[1]
        near(end[corner], start[corner], 1e-3)
        # The models of cloth differ. In any, the far corner falls almost freely at first:
        # 0.2 m in 0.2 s, of which we ask for half and allow half as much again.
        assert 0.1 < 2 - min(v[2] for v in end) < 0.3
        return cloth, count, sorted(tuple(round(x, 4) for x in v) for v in start)

    same(*both(scenario))
