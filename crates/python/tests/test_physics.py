"""Each kind of object, against a closed form."""

import copy
import math
from dataclasses import asdict, replace

import instep
import numpy as np
import pytest
from instep import Collider, Cuboid, Motor, Sphere, World
from pytest import approx
from support import SCALARS, G, floored

CUBE = Cuboid((0.5, 0.5, 0.5))
CORNERS = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
TETRAHEDRON = (
    [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)],
    [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)],
)


@pytest.mark.parametrize("scalar", SCALARS)
def test_pushes_follow_newton(scalar):
    world = World(scalar, gravity=(0, 0, 0), rate=100)
    ball = world.add_body(Sphere(0.5), mass=2)
    world.apply_impulse(ball, (0, 0, 2), point=(0.5, 0, 0))
    world.apply_force(ball, (200, 0, 0))
    world.apply_acceleration(ball, (0, 300, 0))
    world.step()
    inertia = 0.4 * 2 * 0.5**2
    assert world.velocities()[0] == approx([1, 3, 1, 0, -1 / inertia, 0], abs=1e-4)
    state = world.body(ball)
    row = state.position + state.rotation + state.velocity + state.angular_velocity
    assert tuple(world.motions([ball])[0]) == row
    assert tuple(world.poses()[0]) == row[:7]


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        (Sphere(0.5), math.pi / 6),
        (instep.Capsule(1, 0.5), math.pi / 2 + math.pi / 6),
        (instep.Cylinder(1, 0.5), math.pi / 2),
        (instep.Cone(1, 0.5), math.pi / 6),
        (instep.Hull(CORNERS), 1),
        (instep.Mesh(*TETRAHEDRON), 1 / 6),
        (instep.Decomposed(*TETRAHEDRON), 1 / 6),
        (instep.Compound([(CUBE, instep.Pose((x, 0, 0))) for x in (-1, 1)]), 2),
        (instep.Geometry(CUBE), 1),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_shape_weighs_its_volume_of_water(shape, volume):
    world = World()
    assert world.body(world.add_body(shape)).mass == approx(1000 * volume, rel=1e-3)


def test_a_mesh_file_gives_its_tables(tmp_path):
    (tmp_path / "one.obj").write_text("v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3")
    mesh = instep.Mesh.load(tmp_path / "one.obj")
    assert mesh.vertices[mesh.triangles].tolist() == [[[0, 0, 0], [2, 0, 0], [0, 3, 0]]]


def test_what_is_read_goes_back_unchanged():
    world = floored()
    mass = instep.MassProperties(3, (0.25, 0.5, 0.5), centre=(0.125, 0, 0))
    given = Collider(instep.Geometry(CUBE), friction_rule="min", layers=6, position=(1, 2, 3))
    body = world.add_body(given, mass=mass)
    [collider] = world.collider_ids(body)
    motor = Motor(position=1, velocity=0, effort=0.5, stiffness=4, damping=2, max_speed=3)
    joint = world.add_joint("slider", ("floor", body), motor=motor, limits=(-1, 2))
    assert (world.collider(collider), world.body(body).mass_properties) == (given, mass)
    assert world.joint(joint).freedoms == [instep.Freedom(motor=motor, limits=(-1, 2))]
    assert (collider.body, world.joint(joint).break_force) == (body, math.inf)
    world.update_collider(collider, friction=0.25)
    assert world.collider(collider) == replace(given, friction=0.25)
    assert World(**asdict(World().settings)).hash() == World().hash()


def test_a_resting_box_bears_its_weight_and_reports_its_events():
    world, events = floored(), []
    world.set_collision_events(True)
    box = world.add_body(CUBE, mass=3, position=(0, 1.5, 0))
    gate = world.add_body(Collider(Sphere(0.1), sensor=True), kind="static", position=(0, 1.2, 0))
    imu = instep.Imu(world, box)
    world.step()
    assert imu.read(world).specific_force == approx((0, 0, 0), abs=1e-4)
    assert [overlap.sensor.body for overlap in world.overlaps()] == [gate]
    for _ in range(120):
        world.step()
        events += world.events()
        felt = imu.read(world)
    kinds = {instep.SensorLeft, instep.ContactBegan, instep.CollisionBegan, instep.Slept}
    assert {type(event) for event in events} == kinds and events[-1] == instep.Slept(box)
    assert world.contact_force(box) == approx((0, 3 * G, 0), abs=0.05)
    assert [contact.normal_force for contact in world.contacts_of(box)] == approx([3 * G], 0.01)
    assert world.collisions() == [contact.colliders for contact in world.contacts()]
    assert felt.specific_force == approx((0, G, 0), abs=0.01)
    assert copy.copy(imu) is not imu


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("fixed", {}),
        ("ball", {"swing": 1, "twist": (-1, 1)}),
        ("hinge", {"axis": (1, 0, 0)}),
        ("slider", {"axis": (1, 0, 0)}),
        ("distance", {"second_anchor": (0, -1, 0), "limits": (0, 1)}),
        ("general", {"freedoms": [instep.Freedom(limits=(0, 0))] * 6}),
    ],
)
def test_a_joint_holds_a_weight_until_it_breaks(kind, options):
    world = World(sleep=False)
    bodies = world.add_body(kind="static"), world.add_body(Sphere(0.2), mass=2, position=(0, -1, 0))
    joint = world.add_joint(kind, bodies, anchor=(0, 0, 0), name="link", **options)
    world.step(60)
    assert (world.joint("link").kind, world.joint_name(joint)) == (kind, "link")
    assert world.joint(joint).force == approx((0, 2 * G, 0), abs=0.05)
    world.update_joint(joint, break_force=G)
    world.step()
    assert instep.JointBroke(joint) in world.events() and world.joint_names() == {}
    assert world.joint_name(joint) == "link"


def test_motors_and_gears_do_as_they_are_told():
    world = World(gravity=(0, 0, 0), sleep=False)
    post = world.add_body(kind="static")
    discs = [world.add_body(Sphere(0.5), mass=10, position=(2 * x, 0, 0)) for x in range(3)]
    joints = [world.add_joint("hinge", (post, disc)) for disc in discs[:2]]
    world.drive_joints(joints, effort=[2, -3])
    world.step(60)
    assert world.joint_speeds() == approx([2, -3], rel=1e-3)  # Each has 1 kg·m².
    assert world.joint_efforts() == approx([2, -3], rel=1e-3)
    world.drive_joints(joints, position=0, effort=[50, 0], stiffness=100, damping=20)
    world.drive_joints(joints, position=1)
    geared = world.add_joint("hinge", (post, discs[2]), coupling=instep.Coupling(joints[0], -2))
    world.step(300)
    assert world.joint_positions([*joints, geared]) == approx([1.5, 1, -3], abs=0.01)
    world.update_joint(joints[1], motor=None)
    world.drive_joints(joints[1:], velocity=4)
    world.step(10)
    assert world.joint(joints[1]).speed == approx(4, rel=1e-3)


def test_a_box_floats_at_the_depth_of_archimedes():
    world = World()
    world.set_water(3, [(-9, -9, -9), (9, 0, 9)], linear_drag=5)
    raft = world.add_body(Collider(Cuboid((1, 0.25, 1)), density=250))
    world.step(400)
    assert world.submerged(raft).volume == approx(0.5, rel=0.02)
    assert world.waters()[3].linear_drag == 5
    world.remove_water(3)
    assert world.submerged(raft) is None


def test_a_blast_fades_with_the_distance_to_a_body():
    world = World()
    ball = world.add_body(Sphere(0.5), mass=2, position=(2.5, 0, 0))
    world.apply_blast((0, 0, 0), 4, 16, falloff="quadratic")
    assert world.body(ball).velocity == approx((16 * 0.5**2 / 2, 0, 0), abs=1e-6)


def test_terrain_takes_new_heights_and_materials():
    world = World()
    field = world.add_body(instep.HeightField(np.zeros((3, 4)), (1, 1)), kind="static")
    [ground] = world.collider_ids(field)
    world.set_heights(ground, (3, 0), [[2], [2], [2]])
    hit = world.cast_ray((1.25, 5, 0.1), (0, -1, 0))
    assert hit.point[1] == approx(1.5)
    world.set_materials(ground, [instep.Material(friction=0.125)])
    world.set_part_materials(ground, hit.part, [1])
    assert world.material_at(ground, hit.part) == instep.Material(friction=0.125)


def test_a_character_walks_at_its_pace_and_jumps_to_its_height():
    world = floored()
    hero = world.add_character(instep.Capsule(0.6, 0.3), position=(0, 0.91, 0), walk=(2, 0, 0))
    world.step(60)
    assert world.body(hero).position[0] == approx(2, abs=0.05)
    assert world.character(hero).ground.collider.body == world.body("floor").id
    world.walk(hero, (0, 0, 0))
    world.launch(hero, (0, G / 2, 0))
    world.step(30)
    assert world.body(hero).position[1] == approx(0.91 + G / 8, abs=0.06)


def test_a_car_rests_on_its_wheels_and_drives_to_its_top_speed():
    world = floored(sleep=False)
    car = world.add_body(Cuboid((0.9, 0.3, 2)), mass=1000, position=(0, 0.8, 0))
    world.add_vehicle(car, instep.Wheel.four((0.8, -0.4, 1.3), 0.35), top_speed=5)
    world.step(120)
    assert sum(wheel.load for wheel in world.vehicle(car).wheels) == approx(1000 * G, rel=0.01)
    world.drive(car, throttle=1)
    world.step(400)
    assert world.vehicle(car).speed == approx(5, rel=0.05)


def test_a_wheel_has_the_defaults_of_a_scene():
    scene = World.parse("""
        [[body]]
        shape = { cuboid = { half_extents = [0.5, 0.5, 0.5] } }
        wheel = [{ position = [0, -1, 0], radius = 0.3 }]
    """)
    world = World()
    world.add_vehicle(world.add_body(CUBE), [instep.Wheel((0, -1, 0), 0.3)])
    assert world.vehicle(0).wheels == scene.vehicle(0).wheels


def test_a_pinned_rope_hangs_straight_down():
    world = World()
    rope = world.add_soft(instep.Rope((0, 0, 0), (1, 0, 0), 4), 1, damping=5)
    world.pin(rope, 0)
    world.step(400)
    expected = np.outer(np.linspace(0, 1, 5), (0, -1, 0))
    assert world.particle_positions(rope) == approx(expected, abs=0.02)
    assert world.pins(rope) == [instep.Pin(0, None, (0, 0, 0))]


@pytest.mark.parametrize(
    ("shape", "particles", "facets"),
    [
        (instep.Sheet((0, 0, 0), [(1, 0, 0), (0, 0, 1)], (2, 3)), 12, 12),
        (instep.Balloon(0.5, 0), 12, 20),
        (instep.Block((0.5, 0.5, 0.5), (1, 1, 1)), 8, 12),
        (instep.SoftMesh(TETRAHEDRON[0], tetrahedra=[(0, 1, 2, 3)]), 4, 4),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_soft_body_falls_freely(shape, particles, facets):
    world = World()
    soft = world.add_soft(shape, 2, damping=0)
    world.step(6)
    assert world.particle_velocities(soft) == approx(
        np.tile((0, -G / 10, 0), (particles, 1)), abs=1e-3
    )
    assert (world.facets(soft).shape, world.soft_body(soft).mass) == ((facets, 3), 2)


def test_a_filled_mesh_keeps_its_surface_as_a_skin():
    world = World()
    vertices, triangles = world.skin(world.add_soft(instep.Filled(*TETRAHEDRON, 0.25), 1))
    assert vertices[triangles] == approx(np.array(TETRAHEDRON[0])[TETRAHEDRON[1],], abs=1e-5)
