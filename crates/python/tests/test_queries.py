"""Queries, the camera and the live view, against geometry done in NumPy."""

import json
import math
import socket
import urllib.error
import urllib.parse
import urllib.request

import instep
import numpy as np
import pytest
from instep import Collider, Pose, Sphere, World
from pytest import approx
from support import floored


def scattered(seed):
    random, world = np.random.default_rng(seed), World()
    centres, radii = random.uniform(-4, 4, (20, 3)), random.uniform(0.3, 0.9, 20)
    for centre, radius in zip(centres, radii, strict=True):
        world.add_body(Sphere(radius), kind="static", position=centre)
    return world, centres, radii


def first_spheres(origin, directions, centres, radii):
    """For each ray, the index of the sphere that it meets first, or -1, and the time."""
    square = (directions**2).sum(-1, keepdims=True)
    along = directions @ (centres - origin).T
    room = along**2 - square * (((centres - origin) ** 2).sum(-1) - radii**2)
    times = np.where((room > 0) & (along > 0), (along - np.sqrt(abs(room))) / square, np.inf)
    return np.where(np.isfinite(times.min(-1)), times.argmin(-1), -1), times.min(-1)


def test_rays_meet_the_nearest_sphere_alone_and_in_bulk():
    (world, centres, radii), origin = scattered(1), np.array([0.0, 0.0, 9.0])
    directions = np.random.default_rng(2).uniform(-4, 4, (3, 300)).T - origin
    bodies, times = first_spheres(origin, directions, centres, radii)
    hits, met = world.cast_rays(origin, directions), bodies >= 0
    assert 50 < met.sum() < 250 and (hits.bodies == bodies).all()
    assert hits.times == approx(times, abs=1e-6) and np.isnan(hits.points[~met]).all()
    outward = (hits.points - centres[bodies]) / radii[bodies, None]
    assert hits.normals[met] == approx(outward[met], abs=1e-5)
    singles = [world.cast_ray(origin, direction) for direction in directions]
    assert [hit.time if hit else math.inf for hit in singles] == hits.times.tolist()


def test_shape_queries_find_what_distances_say():
    world, centres, radii = scattered(3)
    for point in np.random.default_rng(4).uniform(-4, 4, (30, 3)):
        gaps = np.linalg.norm(centres - point, axis=1) - radii
        assert world.closest_point(point).distance == approx(gaps.min(), abs=1e-6)
        found = world.overlapping(Sphere(1.5), point)
        assert [collider.body for collider in found] == np.flatnonzero(gaps < 1.5).tolist()
        start = np.array([0.0, 9.0, 0.0])
        _, [time] = first_spheres(start, (point - start)[None], centres, radii + 0.25)
        hit = world.cast_shape(Sphere(0.25), Pose(start), point - start)
        assert (hit.time if hit else math.inf) == approx(time, abs=1e-3)
    gap = instep.Geometry(Sphere(1)).separation(Pose(), Sphere(2), Pose((0, 5, 0)))
    assert (gap.distance, gap.point_b) == (approx(2), approx((0, 3, 0)))


def test_filters_choose_what_a_ray_meets():
    world = floored()
    world.add_body(Collider(Sphere(0.5), layers=2), position=(0, 0.49, 0), name="ball")
    world.add_body(
        Collider(Sphere(0.5), sensor=True), kind="static", position=(0, 4, 0), name="eye"
    )

    def met(**filter):
        hit = world.cast_ray((0, 9, 0), (0, -1, 0), **filter)
        return hit and world.body_name(hit.body)

    assert (met(), met(sensors=True), met(max_time=1)) == ("ball", "eye", None)
    assert met(mask=1) == met(without_body="ball") == met(without_kinds=["dynamic"]) == "floor"
    assert [point.separation for point in world.find_contacts()] == approx([-0.01])
    cloth = world.add_soft(instep.Sheet((-1, 6, -1), [(2, 0, 0), (0, 0, 2)], (3, 3)), 1)
    assert world.cast_ray_soft((0, 9, 0), (0, -1, 0)).body == cloth
    assert world.cast_rays((0, 9, 0), (0, -1, 0)).bodies.tolist() == [cloth]


def test_each_pixel_shows_what_a_pinhole_would():
    (world, centres, radii), eye = scattered(5), np.array([0.0, 0.0, 9.0])
    red = {body: (1, 0, 0) for body in world.body_ids()}
    picture = world.render(eye, (0, 0, 0), size=(64, 32), field_of_view=math.pi / 2, colours=red)
    across, up = np.meshgrid((np.arange(64) - 31.5) / 16, (15.5 - np.arange(32)) / 16)
    rays = np.stack([across, up, -np.ones_like(up)], axis=-1)
    bodies, depths = first_spheres(eye, rays, centres, radii)
    assert (picture.bodies == bodies).all() and picture.depth == approx(depths, abs=1e-4)
    shown = picture.colour[bodies >= 0]
    assert not shown[:, 1:].any() and len(set(shown[:, 0])) > 20


def test_a_camera_may_look_straight_down():
    assert floored().render((0, 2, 0), (0, 0, 0), size=(3, 2)).depth == approx(np.full((2, 3), 2))


def test_the_live_view_serves_frames_and_leaves_the_bits_alone():
    world, judge = floored(), floored()
    for each in (world, judge):
        each.add_body(Sphere(0.5), position=(0, 3, 0), name="bauble")
    address, token = world.show().split("#token=")
    assert address.startswith("http://127.0.0.1:")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def frame():
        headers = {"Authorization": f"Bearer {token}"}
        return json.load(opener.open(urllib.request.Request(f"{address}frame?1", b"", headers)))

    assert b"<canvas" in opener.open(address).read()
    assert "bauble" in json.dumps(frame())
    instep.step_all([world, judge], 7)
    later = frame()
    assert later["step"] == 7 and later["sample"]
    world.hide()
    assert (world.hash(), world.body_names()) == (judge.hash(), judge.body_names())


def test_a_hidden_view_serves_nothing_and_its_port_takes_a_new_token():
    world = floored()
    link = world.show()
    address, token = link.split("#token=")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    request = urllib.request.Request(f"{address}frame?1", b"", {"Authorization": f"Bearer {token}"})
    assert world.show() == link and opener.open(request).status == 200
    world.hide()
    with pytest.raises(urllib.error.HTTPError, match="404"):
        opener.open(request)
    assert world.show(urllib.parse.urlsplit(address).port).startswith(address)
    with pytest.raises(urllib.error.HTTPError, match="403"):
        opener.open(request)


def test_a_view_moves_to_another_port_unless_that_is_taken():
    world = floored()
    first, before = world.show(), world.hash()
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(OSError, match=str(port)):
            world.show(port)
        assert (world.show(), world.hash()) == (first, before)
    assert world.show(port).startswith(f"http://127.0.0.1:{port}/")
    assert world.hash() == before
