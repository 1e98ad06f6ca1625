// Builds the scene of examples/scene.rs in C++, with the header's operators. Two threads play it, each rolling back by
// its own number of steps, while others read their worlds until they are destroyed. It prints their hash.
#include <array>
#include <chrono>
#include <cinttypes>
#include <future>
#include <thread>

#include "check.h"

namespace {

constexpr int STEPS = 240;

class Game {
  public:
    Game() {
        add_props(add_floor(world));
        add_player();
        add_car();
        add_rope();
        OK(instep_snapshot_create(world, &saved));
    }
    Game(const Game &) = delete;
    Game &operator=(const Game &) = delete;
    ~Game() {
        OK(instep_snapshot_destroy(saved));
        OK(instep_world_destroy(world));
    }

    [[nodiscard]] InstepWorldId id() const { return world; }

    uint64_t run(int wrong_steps) {
        for (int step = 0; step < STEPS; step++) {
            if (step % 30 == 0) {
                OK(instep_world_save(world, saved));
                const InstepBodyId saved_shot = shot;
                for (int wrong = 0; wrong < wrong_steps; wrong++) {
                    play(24 + wrong);
                }
                OK(instep_world_restore(world, saved));
                shot = saved_shot;
            }
            play(step);
        }
        return hash_of(world);
    }

  private:
    InstepWorldId world = new_world();
    InstepSnapshotId saved{};
    InstepBodyId player{}, car{}, shot{};

    void add_props(InstepBodyId floor) {
        auto cube = instep_default_collider(cuboid(INSTEP_VEC3(0.5, 0.5, 0.5)));
        cube.material.friction = INSTEP_FIXED(0.7);
        const auto add_cube = [&](InstepVec3 position) {
            const auto def = body_at(INSTEP_BODY_KIND_DYNAMIC, position);
            InstepBodyId body{};
            OK(instep_body_create(world, &def, &cube, 1, &body));
            return body;
        };
        for (auto height = INSTEP_FIXED(0.5); height < INSTEP_FIXED(3); height += INSTEP_FIXED(1)) {
            add_cube({{}, height, {}});
        }

        const std::array corners{InstepVec3{}, INSTEP_VEC3(1, 0, 0), INSTEP_VEC3(0, 1, 0), INSTEP_VEC3(0, 0, 1)};
        InstepShapeId hull{};
        OK(instep_shape_hull(corners.data(), corners.size(), &hull));
        auto rock = body_at(INSTEP_BODY_KIND_DYNAMIC, INSTEP_VEC3(-3, 1, 3));
        rock.angular_velocity = INSTEP_VEC3(1, 2, 3);
        add_body(world, rock, hull);

        const auto door = add_cube(INSTEP_VEC3(5, 2, 0));
        auto hinge = instep_default_joint(INSTEP_JOINT_KIND_HINGE, floor, door, INSTEP_VEC3(4, 2, 0));
        hinge.axis = INSTEP_VEC3(0, 1, 0);
        hinge.freedom.motor = instep_default_motor(INSTEP_MOTOR_MODE_VELOCITY);
        hinge.freedom.motor.velocity = INSTEP_FIXED(2);
        hinge.freedom.motor.max_force = INSTEP_FIXED(50000);
        InstepJointId joint{};
        OK(instep_joint_create(world, &hinge, &joint));
        OK(instep_shape_destroy(cube.shape));
    }

    void add_player() {
        auto capsule = instep_default_collider({});
        OK(instep_shape_capsule(INSTEP_FIXED(0.5), INSTEP_FIXED(0.3), &capsule.shape));
        const auto body = body_at(INSTEP_BODY_KIND_KINEMATIC, INSTEP_VEC3(-5, 0.8, 0));
        const auto controls = instep_default_character();
        OK(instep_character_create(world, &body, &capsule, &controls, &player));
        OK(instep_shape_destroy(capsule.shape));
    }

    void add_car() {
        auto chassis = body_at(INSTEP_BODY_KIND_DYNAMIC, INSTEP_VEC3(12, 0.7, 0));
        chassis.mass.source = INSTEP_MASS_SOURCE_TOTAL;
        chassis.mass.total = INSTEP_FIXED(1200);
        car = add_body(world, chassis, cuboid(INSTEP_VEC3(0.7, 0.2, 1.8)));
        std::array<InstepWheelDef, 4> wheels{};
        size_t count = 0;
        OK(instep_default_wheels(INSTEP_VEC3(0.8, -0.3, 1.3), INSTEP_FIXED(0.35), wheels.data(), wheels.size(),
                                 &count));
        const auto vehicle = instep_default_vehicle();
        OK(instep_vehicle_create(world, car, &vehicle, wheels.data(), count));
    }

    void add_rope() {
        InstepSoftShapeId line{};
        OK(instep_soft_shape_rope(INSTEP_VEC3(0, 3, -5), INSTEP_VEC3(2, 3, -5), -INSTEP_VEC3(0, 0.2, 0), 8, &line));
        const auto def = instep_default_soft(INSTEP_FIXED(1));
        InstepBodyId rope{};
        OK(instep_soft_create(world, line, &def, &rope));
        OK(instep_soft_pin(world, rope, 0, {}));
        OK(instep_soft_shape_destroy(line));
    }

    void play(int input) {
        const auto phase = instep_fixed_from_int(input) / INSTEP_FIXED(20);
        const auto turn = instep_quat_from_axis_angle(INSTEP_VEC3(0, 1, 0), instep_fixed_sin(phase));
        OK(instep_character_walk(world, player, turn * INSTEP_VEC3(1.5, 0, 0)));
        OK(instep_vehicle_drive(world, car, INSTEP_FIXED(0.5), {}, instep_fixed_cos(phase) * INSTEP_FIXED(0.3)));

        const auto origin = INSTEP_VEC3(0, 1.5, 6);
        const auto filter = instep_default_filter();
        InstepHit hit{};
        OK(instep_world_cast_ray(world, origin, INSTEP_VEC3(0, -0.1, -1), INSTEP_FIXED(100), &filter, &hit));
        if (input % 50 == 25 && hit.found) {
            if (shot.bits != 0) {
                OK(instep_body_destroy(world, shot));
            }
            auto ball = body_at(INSTEP_BODY_KIND_DYNAMIC, origin);
            ball.velocity = (hit.point - origin) * INSTEP_FIXED(4);
            shot = add_body(world, ball, sphere(INSTEP_FIXED(0.25)));
        }
        OK(instep_world_step(world));
    }
};

// Reads a world for as long as it lives.
InstepStatus watch(InstepWorldId world) {
    InstepStatus status = INSTEP_OK;
    for (uint64_t hash = 0; status == INSTEP_OK; std::this_thread::sleep_for(std::chrono::microseconds(100))) {
        status = instep_world_hash(world, &hash);
    }
    return status;
}

uint64_t play_while_watched(int wrong_steps) {
    std::future<InstepStatus> watcher;
    uint64_t hash = 0;
    {
        Game game;
        watcher = std::async(std::launch::async, watch, game.id());
        hash = game.run(wrong_steps);
    }
    CHECK(watcher.get() == INSTEP_STATUS_NO_OBJECT);
    return hash;
}

} // namespace

int main() {
    auto peer = std::async(std::launch::async, play_while_watched, 9);
    const uint64_t hash = play_while_watched(2);
    CHECK(peer.get() == hash);
    std::printf("hash: %016" PRIx64 "\n", hash);
}
