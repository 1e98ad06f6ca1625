// Bad calls get their own status and message, and what is destroyed gives its memory back.
#include <string.h>

#include "check.h"

#define REFUSED(call, status, words) CHECK((call) == (status) && strstr(instep_error_message(), words) != NULL)

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): AddressSanitizer's own.
size_t __sanitizer_get_current_allocated_bytes(void);

static void bad_calls_change_nothing(void) {
    InstepWorldId world;
    OK(instep_world_load("tests/scenes/pyramid.toml", &world));
    InstepBodyDef def = body_at(INSTEP_BODY_KIND_DYNAMIC, INSTEP_VEC3(0, 50, 0));
    InstepBodyId gone = add_body(world, def, sphere(INSTEP_FIXED(1)));
    OK(instep_body_destroy(world, gone));
    InstepBodyId ball = add_body(world, def, sphere(INSTEP_FIXED(1))); // It takes the same index.
    InstepSnapshotId snapshot;
    OK(instep_snapshot_create(world, &snapshot));
    const uint64_t before = hash_of(world);

    InstepBodyId made = {77};
    InstepColliderDef collider = instep_default_collider(sphere(INSTEP_FIXED(1)));
    REFUSED(instep_body_create(world, NULL, &collider, 1, &made), INSTEP_STATUS_BAD_POINTER, "`def` is null");
    REFUSED(instep_body_create(world, &def, &collider, 1, NULL), INSTEP_STATUS_BAD_POINTER, "`body` is null");
    REFUSED(instep_body_create(world, &def, NULL, 1, &made), INSTEP_STATUS_BAD_POINTER, "array");
    REFUSED(instep_body_create(world, &def, &collider, SIZE_MAX, &made), INSTEP_STATUS_BAD_POINTER, "count");
    REFUSED(instep_body_create(world, &def, NULL, 0, &made), INSTEP_STATUS_NO_MASS, "mass");
    collider.material.friction_rule = 6;
    REFUSED(instep_body_create(world, &def, &collider, 1, &made), INSTEP_STATUS_UNKNOWN_VALUE, "InstepRule");
    collider.material.friction_rule = INSTEP_RULE_MAX;
    collider.material.reserved[3] = 1;
    REFUSED(instep_body_create(world, &def, &collider, 1, &made), INSTEP_STATUS_UNKNOWN_VALUE, "reserved");
    collider.material.reserved[3] = 0;
    OK(instep_shape_destroy(collider.shape));
    REFUSED(instep_body_create(world, &def, &collider, 1, &made), INSTEP_STATUS_NO_OBJECT, "shape");
    CHECK(made.bits == 77);

    bool exists[2];
    OK(instep_body_exists(world, gone, &exists[0]));
    OK(instep_body_exists(world, ball, &exists[1]));
    CHECK(!exists[0] && exists[1]);
    REFUSED(instep_body_wake(world, gone), INSTEP_STATUS_NO_BODY, "body");
    REFUSED(instep_body_wake(world, (InstepBodyId){0}), INSTEP_STATUS_NO_BODY, "zero");
    REFUSED(instep_body_set_kind(world, ball, 3), INSTEP_STATUS_UNKNOWN_VALUE, "InstepBodyKind");
    REFUSED(instep_body_set_velocity(world, ball, INSTEP_VEC3(1e8, 0, 0)), INSTEP_STATUS_OUT_OF_RANGE, "");
    REFUSED(instep_world_set_threads(world, 0), INSTEP_STATUS_OUT_OF_RANGE, "from 1 to 256");
    REFUSED(instep_world_step((InstepWorldId){snapshot.bits}), INSTEP_STATUS_NO_OBJECT, "world");
    REFUSED(instep_world_find_body(world, "no such", &made), INSTEP_STATUS_NO_BODY, "\"no such\"");
    REFUSED(instep_world_find_body(world, "\xff", &made), INSTEP_STATUS_UNKNOWN_VALUE, "UTF-8");
    REFUSED(instep_world_load("missing.toml", &world), INSTEP_STATUS_IMPORT, "missing.toml");
    REFUSED(instep_recording_finish(world), INSTEP_STATUS_NOT_RECORDING, "recorded");
    REFUSED(instep_snapshot_from_bytes(world, (const uint8_t *)"not a snapshot", 14, NULL, 0, &snapshot),
            INSTEP_STATUS_WRONG_FILE_KIND, "");

    InstepBodyId first = {1};
    InstepJointDef socket = instep_default_joint(INSTEP_JOINT_KIND_BALL, first, ball, def.pose.position);
    socket.freedom.motor.mode = INSTEP_MOTOR_MODE_VELOCITY;
    InstepJointId joint;
    REFUSED(instep_joint_create(world, &socket, &joint), INSTEP_STATUS_WRONG_JOINT_KIND, "ball");

    InstepBodyId bodies[2] = {ball, gone};
    size_t count;
    REFUSED(instep_world_bodies(world, bodies, COUNT(bodies), &count), INSTEP_STATUS_SHORT_BUFFER, "capacity");
    CHECK(count > COUNT(bodies) && bodies[0].bits == ball.bits);
    InstepPose poses[2] = {0};
    REFUSED(instep_world_read_poses(world, bodies, poses, COUNT(poses)), INSTEP_STATUS_NO_BODY, "body");
    CHECK(poses[0].position.y.bits == 0);
    CHECK(hash_of(world) == before);

    take_steps(world, 3);
    OK(instep_recording_start(world, 0));
    take_steps(world, 3);
    OK(instep_recording_finish(world));
    REFUSED(instep_recording_start(world, 0), INSTEP_STATUS_ALREADY_RECORDING, "taken");
    OK(instep_snapshot_destroy(snapshot));
    REFUSED(instep_world_restore(world, snapshot), INSTEP_STATUS_NO_OBJECT, "snapshot");
    OK(instep_world_destroy(world));
    REFUSED(instep_world_destroy(world), INSTEP_STATUS_NO_OBJECT, "world");
}

int main(void) {
    CHECK(strcmp(instep_error_message(), "") == 0 && strchr(instep_version(), '.') != NULL);
    // LeakSanitizer cannot see what the library's tables still hold, but the count of bytes can.
    bad_calls_change_nothing();
    const size_t allocated = __sanitizer_get_current_allocated_bytes();
    bad_calls_change_nothing();
    CHECK(__sanitizer_get_current_allocated_bytes() == allocated);
    return 0;
}
