// Builds the scene of examples/scene.rs, and plays it as a rollback game would: it runs ahead on wrong inputs, goes
// back, and plays the right ones. It records, is joined late through bytes, and prints its hash.
#include <inttypes.h>

#include "check.h"

enum { STEPS = 240, WRONG_STEPS = 7, JOIN_STEP = 100 };

// What a game keeps beside its world, and rolls back with it.
typedef struct {
    InstepBodyId player, car, shot;
} Game;

static void add_props(InstepWorldId world, InstepBodyId floor) {
    InstepColliderDef cube = instep_default_collider(cuboid(INSTEP_VEC3(0.5, 0.5, 0.5)));
    cube.material.friction = INSTEP_FIXED(0.7);
    InstepBodyId body;
    for (int level = 0; level < 3; level++) {
        InstepBodyDef def = instep_default_body(INSTEP_BODY_KIND_DYNAMIC);
        def.pose.position.y = instep_fixed_add(INSTEP_FIXED(0.5), instep_fixed_from_int(level));
        OK(instep_body_create(world, &def, &cube, 1, &body));
    }

    InstepVec3 corners[] = {INSTEP_VEC3(0, 0, 0), INSTEP_VEC3(1, 0, 0), INSTEP_VEC3(0, 1, 0), INSTEP_VEC3(0, 0, 1)};
    InstepShapeId hull;
    OK(instep_shape_hull(corners, COUNT(corners), &hull));
    InstepBodyDef rock = body_at(INSTEP_BODY_KIND_DYNAMIC, INSTEP_VEC3(-3, 1, 3));
    rock.angular_velocity = INSTEP_VEC3(1, 2, 3);
    add_body(world, rock, hull);

    InstepBodyDef door = body_at(INSTEP_BODY_KIND_DYNAMIC, INSTEP_VEC3(5, 2, 0));
    OK(instep_body_create(world, &door, &cube, 1, &body));
    OK(instep_shape_destroy(cube.shape));
    InstepJointDef hinge = instep_default_joint(INSTEP_JOINT_KIND_HINGE, floor, body, INSTEP_VEC3(4, 2, 0));
    hinge.axis = INSTEP_VEC3(0, 1, 0);
    hinge.freedom.motor.mode = INSTEP_MOTOR_MODE_VELOCITY;
    hinge.freedom.motor.velocity = INSTEP_FIXED(2);
    hinge.freedom.motor.max_force = INSTEP_FIXED(50000);
    InstepJointId joint;
    OK(instep_joint_create(world, &hinge, &joint));
}

static InstepBodyId add_player(InstepWorldId world) {
    InstepShapeId shape;
    OK(instep_shape_capsule(INSTEP_FIXED(0.5), INSTEP_FIXED(0.3), &shape));
    InstepBodyDef body = body_at(INSTEP_BODY_KIND_KINEMATIC, INSTEP_VEC3(-5, 0.8, 0));
    InstepColliderDef capsule = instep_default_collider(shape);
    InstepCharacterDef controls = instep_default_character();
    InstepBodyId player;
    OK(instep_character_create(world, &body, &capsule, &controls, &player));
    OK(instep_shape_destroy(shape));
    return player;
}

static InstepBodyId add_car(InstepWorldId world) {
    InstepBodyDef chassis = body_at(INSTEP_BODY_KIND_DYNAMIC, INSTEP_VEC3(12, 0.7, 0));
    chassis.mass.source = INSTEP_MASS_SOURCE_TOTAL;
    chassis.mass.total = INSTEP_FIXED(1200);
    InstepBodyId car = add_body(world, chassis, cuboid(INSTEP_VEC3(0.7, 0.2, 1.8)));
    InstepWheelDef wheels[4];
    size_t count;
    OK(instep_default_wheels(INSTEP_VEC3(0.8, -0.3, 1.3), INSTEP_FIXED(0.35), wheels, COUNT(wheels), &count));
    InstepVehicleDef vehicle = instep_default_vehicle();
    OK(instep_vehicle_create(world, car, &vehicle, wheels, count));
    return car;
}

static void add_rope(InstepWorldId world) {
    InstepSoftShapeId line;
    OK(instep_soft_shape_rope(INSTEP_VEC3(0, 3, -5), INSTEP_VEC3(2, 3, -5), INSTEP_VEC3(0, -0.2, 0), 8, &line));
    InstepSoftDef def = instep_default_soft(INSTEP_FIXED(1));
    InstepBodyId rope;
    OK(instep_soft_create(world, line, &def, &rope));
    OK(instep_soft_pin(world, rope, 0, (InstepBodyId){0}));
    OK(instep_soft_shape_destroy(line));
}

static void fire(InstepWorldId world, Game *game) {
    InstepVec3 origin = INSTEP_VEC3(0, 1.5, 6);
    InstepFilter filter = instep_default_filter();
    InstepHit hit;
    OK(instep_world_cast_ray(world, origin, INSTEP_VEC3(0, -0.1, -1), INSTEP_FIXED(100), &filter, &hit));
    if (hit.found) {
        if (game->shot.bits != 0) {
            OK(instep_body_destroy(world, game->shot));
        }
        InstepBodyDef ball = body_at(INSTEP_BODY_KIND_DYNAMIC, origin);
        ball.velocity = instep_vec3_scale(instep_vec3_sub(hit.point, origin), INSTEP_FIXED(4));
        game->shot = add_body(world, ball, sphere(INSTEP_FIXED(0.25)));
    }
}

// Takes one step, with the inputs that belong to the step `input`.
static void play(InstepWorldId world, Game *game, int input) {
    InstepFixed phase = instep_fixed_div(instep_fixed_from_int(input), INSTEP_FIXED(20));
    InstepQuat turn = instep_quat_from_axis_angle(INSTEP_VEC3(0, 1, 0), instep_fixed_sin(phase));
    OK(instep_character_walk(world, game->player, instep_quat_rotate(turn, INSTEP_VEC3(1.5, 0, 0))));
    InstepFixed steer = instep_fixed_mul(instep_fixed_cos(phase), INSTEP_FIXED(0.3));
    OK(instep_vehicle_drive(world, game->car, INSTEP_FIXED(0.5), INSTEP_FIXED(0), steer));
    if (input % 50 == 25) {
        fire(world, game);
    }
    OK(instep_world_step(world));
}

typedef struct {
    uint8_t *bytes;
    size_t count;
} Bytes;

static Bytes read_bytes(InstepStatus (*list)(InstepSnapshotId, uint8_t *, size_t, size_t *), InstepSnapshotId from) {
    size_t count;
    CHECK(list(from, NULL, 0, &count) == INSTEP_STATUS_SHORT_BUFFER);
    uint8_t *bytes = malloc(count);
    OK(list(from, bytes, count, &count));
    return (Bytes){bytes, count};
}

static InstepWorldId join_through_bytes(InstepSnapshotId saved) {
    InstepWorldId world = new_world();
    Bytes state = read_bytes(instep_snapshot_state_bytes, saved);
    Bytes geometry = read_bytes(instep_snapshot_geometry_bytes, saved);
    InstepSnapshotId received;
    CHECK(instep_snapshot_from_bytes(world, state.bytes, state.count, NULL, 0, &received) ==
          INSTEP_STATUS_MISSING_GEOMETRY);
    OK(instep_snapshot_from_bytes(world, state.bytes, state.count, geometry.bytes, geometry.count, &received));
    free(state.bytes);
    free(geometry.bytes);
    OK(instep_world_restore(world, received));
    OK(instep_snapshot_destroy(received));
    return world;
}

static void verify_recording(InstepWorldId world) {
    OK(instep_recording_finish(world));
    size_t count;
    CHECK(instep_recording_take(world, NULL, 0, &count) == INSTEP_STATUS_SHORT_BUFFER);
    uint8_t *replay = malloc(count);
    OK(instep_recording_take(world, replay, count, &count));
    InstepVerdict verdict;
    OK(instep_replay_verify(replay, count, &verdict));
    CHECK(verdict.kind == INSTEP_VERDICT_KIND_VERIFIED && verdict.step == STEPS);
    OK(instep_replay_verify(replay, count / 2, &verdict));
    CHECK(verdict.kind == INSTEP_VERDICT_KIND_CUT_SHORT && verdict.step < STEPS);
    free(replay);
    OK(instep_recording_take(world, NULL, 0, &count));
    CHECK(count == 0);
}

int main(void) {
    InstepWorldId world = new_world();
    add_props(world, add_floor(world));
    Game game = {.player = add_player(world)};
    game.car = add_car(world);
    add_rope(world);

    InstepSnapshotId saved;
    OK(instep_snapshot_create(world, &saved));
    OK(instep_recording_start(world, 60));
    InstepWorldId late_world = {0};
    Game late_game = game;
    for (int step = 0; step < STEPS; step++) {
        if (step % 20 == 0) {
            OK(instep_recording_confirm(world, (uint64_t)step));
            OK(instep_world_save(world, saved));
            uint64_t before = hash_of(world);
            Game mistaken = game;
            for (int wrong = 0; wrong < WRONG_STEPS; wrong++) {
                play(world, &mistaken, 22 + wrong);
            }
            CHECK(hash_of(world) != before);
            OK(instep_world_restore(world, saved));
        }
        if (step == JOIN_STEP) {
            late_world = join_through_bytes(saved);
            late_game = game;
        }
        play(world, &game, step);
        if (step >= JOIN_STEP) {
            play(late_world, &late_game, step);
        }
    }
    CHECK(hash_of(late_world) == hash_of(world));
    verify_recording(world);
    printf("hash: %016" PRIx64 "\n", hash_of(world));

    OK(instep_snapshot_destroy(saved));
    OK(instep_world_destroy(late_world));
    OK(instep_world_destroy(world));
    return 0;
}
