// What the test programs share.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include "instep.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == INSTEP_OK)
#define NEAR(number, expected, tolerance) CHECK(is_near(number, expected, tolerance))

static inline void check(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        (void)fprintf(stderr, "%s:%d: failed: %s\nlast refusal: %s\n", file, line, text, instep_error_message());
        abort();
    }
}

static inline bool is_near(InstepFixed number, double expected, double tolerance) {
    double value = instep_fixed_to_double(number);
    if (value < expected - tolerance || value > expected + tolerance) {
        (void)fprintf(stderr, "%.9g is not %.9g\n", value, expected);
        return false;
    }
    return true;
}

static inline InstepWorldId new_world(void) {
    InstepSettings settings = instep_default_settings();
    InstepWorldId world;
    OK(instep_world_create(&settings, &world));
    return world;
}

static inline uint64_t hash_of(InstepWorldId world) {
    uint64_t hash;
    OK(instep_world_hash(world, &hash));
    return hash;
}

static inline InstepBodyDef body_at(InstepBodyKind kind, InstepVec3 position) {
    InstepBodyDef def = instep_default_body(kind);
    def.pose.position = position;
    return def;
}

// Adds a body with one collider, and gives up the shape's id.
static inline InstepBodyId add_body(InstepWorldId world, InstepBodyDef def, InstepShapeId shape) {
    InstepColliderDef collider = instep_default_collider(shape);
    InstepBodyId body;
    OK(instep_body_create(world, &def, &collider, 1, &body));
    OK(instep_shape_destroy(shape));
    return body;
}

static inline InstepShapeId cuboid(InstepVec3 half_extents) {
    InstepShapeId shape;
    OK(instep_shape_cuboid(half_extents, &shape));
    return shape;
}

static inline InstepShapeId sphere(InstepFixed radius) {
    InstepShapeId shape;
    OK(instep_shape_sphere(radius, &shape));
    return shape;
}

// A slab whose top is at y = 0.
static inline InstepBodyId add_floor(InstepWorldId world) {
    InstepBodyDef def = body_at(INSTEP_BODY_KIND_STATIC, INSTEP_VEC3(0, -0.5, 0));
    return add_body(world, def, cuboid(INSTEP_VEC3(50, 0.5, 50)));
}

static inline void take_steps(InstepWorldId world, int steps) {
    for (int step = 0; step < steps; step++) {
        OK(instep_world_step(world));
    }
}

#endif
