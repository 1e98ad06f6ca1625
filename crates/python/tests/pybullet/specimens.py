"""Bodies and robots that the tests build, in the same way on either engine."""

import numpy as np
from twin import ZERO

POSE = ((0.3, -0.2, 0.5), (0.1, -0.5, 0.5, 0.7))
URDFS = {
    "panda": "franka_panda/panda.urdf",
    "kuka": "kuka_iiwa/model.urdf",
    "r2d2": "r2d2.urdf",
    "a1": "a1/a1.urdf",
    "laikago": "laikago/laikago_toes.urdf",
    "cartpole": "cartpole.urdf",
}
TREES = [f"tree{seed}" for seed in range(8)]


def rotation(rng):
    q = rng.normal(size=4)
    return q / np.linalg.norm(q)


def ball(p, position=ZERO, mass=2.0, radius=0.1, **options):
    shape = p.createCollisionShape(p.GEOM_SPHERE, radius=radius)
    return p.createMultiBody(mass, shape, basePosition=position, **options)


def box(p, position=ZERO, mass=2.0, half=(0.1, 0.1, 0.1), **options):
    shape = p.createCollisionShape(p.GEOM_BOX, halfExtents=half)
    return p.createMultiBody(mass, shape, basePosition=position, **options)


def undamped(p, body):
    p.changeDynamics(body, -1, linearDamping=0, angularDamping=0)
    return body


def movable(p, body):
    return [j for j in range(p.getNumJoints(body)) if p.getJointInfo(body, j)[2] != p.JOINT_FIXED]


def release(p, body):
    """Turns off the default motors."""
    joints = movable(p, body)
    p.setJointMotorControlArray(body, joints, p.VELOCITY_CONTROL, forces=[0] * len(joints))
    return body


def tree(p, seed, fixed):
    """A random tree, whose links are not listed depth first and whose frames all differ."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(3, 9))
    shapes = [
        p.createCollisionShape(p.GEOM_BOX, halfExtents=rng.uniform(0.05, 0.15, 3))
        for _ in range(n + 1)
    ]
    kinds = [p.JOINT_REVOLUTE, p.JOINT_REVOLUTE, p.JOINT_PRISMATIC, p.JOINT_FIXED]
    axes = rng.normal(size=(n, 3))
    return p.createMultiBody(
        baseMass=0 if fixed else 3,
        baseCollisionShapeIndex=shapes[n],
        basePosition=POSE[0],
        baseOrientation=POSE[1],
        baseInertialFramePosition=rng.uniform(-0.1, 0.1, 3),
        baseInertialFrameOrientation=rotation(rng),
        linkMasses=rng.uniform(0.5, 2, n).tolist(),
        linkCollisionShapeIndices=shapes[:n],
        linkVisualShapeIndices=[-1] * n,
        linkPositions=rng.uniform(-0.3, 0.3, (n, 3)).tolist(),
        linkOrientations=[rotation(rng) for _ in range(n)],
        linkInertialFramePositions=rng.uniform(-0.1, 0.1, (n, 3)).tolist(),
        linkInertialFrameOrientations=[rotation(rng) for _ in range(n)],
        linkParentIndices=[int(rng.integers(0, i + 1)) for i in range(n)],
        linkJointTypes=[p.JOINT_REVOLUTE] + [kinds[k] for k in rng.integers(0, 4, n - 1)],
        linkJointAxis=(axes / np.linalg.norm(axes, axis=1, keepdims=True)).tolist(),
    )


def robot(p, name, fixed=True):
    """Loads a specimen by name. URDFs keep their own inertia, so hulls play no part in it."""
    if name.startswith("tree"):
        return tree(p, int(name[4:]), fixed)
    if name == "sdf":
        return p.loadSDF("kuka_iiwa/model.sdf")[0]
    if name.startswith("mjcf/"):
        return p.loadMJCF(f"{name}.xml")[-1]
    return p.loadURDF(URDFS[name], *POSE, useFixedBase=fixed, flags=p.URDF_USE_INERTIA_FROM_FILE)


def scatter(p, body, rng):
    """Puts the joints in a random state within their limits, and returns it."""
    positions, velocities = [], []
    for j in movable(p, body):
        lower, upper = p.getJointInfo(body, j)[8:10]
        lower, upper = (max(lower, -2), min(upper, 2)) if lower < upper else (-0.5, 0.5)
        positions.append(rng.uniform(lower, upper))
        velocities.append(rng.uniform(-1, 1))
        p.resetJointState(body, j, positions[-1], velocities[-1])
    return positions, velocities


def inertial(mass, diagonal=(1, 1, 1), xyz="0 0 0", rpy="0 0 0", ixy=0):
    x, y, z = diagonal
    return (
        f'<inertial><origin xyz="{xyz}" rpy="{rpy}"/><mass value="{mass}"/>'
        f'<inertia ixx="{x}" iyy="{y}" izz="{z}" ixy="{ixy}" ixz="0" iyz="0"/></inertial>'
    )


def collision(geometry, xyz="0 0 0", rpy="0 0 0"):
    origin = f'<origin xyz="{xyz}" rpy="{rpy}"/>'
    return f"<collision>{origin}<geometry>{geometry}</geometry></collision>"


def link(name, content=""):
    return f'<link name="{name}">{content}</link>'


def joint(name, kind, parent, child, content=""):
    ends = f'<parent link="{parent}"/><child link="{child}"/>'
    return f'<joint name="{name}" type="{kind}">{ends}{content}</joint>'


def urdf(folder, *parts):
    """Writes a URDF under a new name, because PyBullet caches files by name."""
    path = folder / f"robot{len(list(folder.iterdir()))}.urdf"
    path.write_text(f'<robot name="specimen">{"".join(parts)}</robot>')
    return str(path)


def one_joint(p, folder, kind="prismatic", axis="1 0 0", limit=50, extra="", centre="0 0 0"):
    """A link of 2 kg and 0.5 kg m^2 on one joint to a fixed base, without damping."""
    bounds = f'<limit lower="{-limit}" upper="{limit}" effort="3" velocity="0.1"/>'
    path = urdf(
        folder,
        link("base", inertial(1)),
        link("load", inertial(2, (0.5, 0.5, 0.5), centre)),
        joint("joint", kind, "base", "load", f'<axis xyz="{axis}"/>{bounds}{extra}'),
    )
    return undamped(p, p.loadURDF(path, useFixedBase=True, flags=p.URDF_USE_INERTIA_FROM_FILE))


def state(p):
    """Everything that moves, for exact comparison."""
    bodies = [p.getBodyUniqueId(i) for i in range(p.getNumBodies())]
    return [
        (
            p.getBasePositionAndOrientation(b),
            p.getBaseVelocity(b),
            [p.getJointState(b, j)[:2] for j in range(p.getNumJoints(b))],
        )
        for b in bodies
    ]


def busy_scene(p):
    """A driven arm, body 1, and a falling pile, bodies 2 to 7, on the plane."""
    p.setGravity(0, 0, -10)
    p.loadURDF("plane.urdf")
    arm = p.loadURDF(URDFS["kuka"], (1, 0, 0), useFixedBase=True)
    p.setJointMotorControlArray(arm, range(7), p.POSITION_CONTROL, [0.8] * 7, forces=[60] * 7)
    rng = np.random.default_rng(1)
    for i in range(6):
        make = box if i % 2 else ball
        make(p, (0.02 * i, 0.01 * i, 0.2 + 0.35 * i), baseOrientation=rotation(rng))
