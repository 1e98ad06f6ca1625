// Drops a ball, rolls the world back, and reaches the same hash again.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "instep.h"

static void require(InstepStatus status) {
    if (status != INSTEP_OK) {
        (void)fprintf(stderr, "%s\n", instep_error_message());
        exit(EXIT_FAILURE);
    }
}

static InstepBodyId add_body(InstepWorldId world, InstepBodyKind kind, InstepShapeId shape, InstepVec3 position) {
    InstepBodyDef def = instep_default_body(kind);
    def.pose.position = position;
    InstepColliderDef collider = instep_default_collider(shape);
    collider.material.restitution = INSTEP_FIXED(0.5);
    InstepBodyId body;
    require(instep_body_create(world, &def, &collider, 1, &body));
    require(instep_shape_destroy(shape)); // The collider keeps it.
    return body;
}

static uint64_t run(InstepWorldId world, InstepBodyId ball) {
    for (int step = 0; step < 90; step++) {
        require(instep_world_step(world));
    }
    InstepFloatPose pose;
    uint64_t hash = 0;
    require(instep_world_read_float_poses(world, &ball, &pose, 1));
    require(instep_world_hash(world, &hash));
    printf("height %.3f m, hash %016" PRIx64 "\n", (double)pose.position.y, hash);
    return hash;
}

int main(void) {
    InstepSettings settings = instep_default_settings();
    InstepWorldId world;
    require(instep_world_create(&settings, &world));

    InstepShapeId shape;
    require(instep_shape_cuboid(INSTEP_VEC3(50, 0.5, 50), &shape));
    add_body(world, INSTEP_BODY_KIND_STATIC, shape, INSTEP_VEC3(0, -0.5, 0));
    require(instep_shape_sphere(INSTEP_FIXED(0.5), &shape));
    InstepBodyId ball = add_body(world, INSTEP_BODY_KIND_DYNAMIC, shape, INSTEP_VEC3(0, 5, 0));

    InstepSnapshotId start;
    require(instep_snapshot_create(world, &start));
    uint64_t first = run(world, ball);
    require(instep_world_restore(world, start));
    uint64_t second = run(world, ball); // The same on this machine, and on any other.

    require(instep_snapshot_destroy(start));
    require(instep_world_destroy(world));
    return first == second ? EXIT_SUCCESS : EXIT_FAILURE;
}
