// What the definitions say comes true, by closed forms. So no field is lost or swapped on its way to the engine.
#include "check.h"

#define G 9.81
#define PI 3.141592653589793

static const InstepVec3 ORIGIN = {{0}, {0}, {0}};

static InstepBodyState state_of(InstepWorldId world, InstepBodyId body) {
    InstepBodyState state;
    OK(instep_body_get_state(world, body, &state));
    return state;
}

// A ball of 2 kg and 0.5 m, whose moment of inertia is 0.2 kg m².
static InstepBodyId add_ball(InstepWorldId world, InstepVec3 position, bool has_weight) {
    InstepBodyDef def = body_at(INSTEP_BODY_KIND_DYNAMIC, position);
    def.mass.source = INSTEP_MASS_SOURCE_TOTAL;
    def.mass.total = INSTEP_FIXED(2);
    def.gravity_scale = instep_fixed_from_int(has_weight);
    return add_body(world, def, sphere(INSTEP_FIXED(0.5)));
}

static InstepBodyId add_post(InstepWorldId world) {
    InstepBodyDef def = instep_default_body(INSTEP_BODY_KIND_STATIC);
    InstepBodyId post;
    OK(instep_body_create(world, &def, NULL, 0, &post));
    return post;
}

static bool find_event(InstepWorldId world, InstepEventKind kind, int steps, InstepEvent *found) {
    for (int step = 0; step < steps; step++) {
        OK(instep_world_step(world));
        InstepEvent events[16];
        size_t count;
        OK(instep_world_events(world, events, COUNT(events), &count));
        for (size_t index = 0; index < count; index++) {
            if (events[index].kind == kind) {
                *found = events[index];
                return true;
            }
        }
    }
    return false;
}

static void pushes_move_a_body_as_its_mass_and_locks_say(InstepWorldId world) {
    InstepBodyId ball = add_ball(world, INSTEP_VEC3(1, 2, 3), false);
    OK(instep_body_set_locks(world, ball, (InstepLocks){.y = true, .about_x = true}));
    OK(instep_body_apply_impulse(world, ball, INSTEP_VEC3(2, 4, 6)));
    OK(instep_body_apply_angular_impulse(world, ball, INSTEP_VEC3(0.2, 0.4, 0.6)));
    InstepMotion motion;
    OK(instep_world_read_motions(world, &ball, &motion, 1));
    const InstepFixed read[] = {motion.pose.position.z,    motion.pose.rotation.w,   motion.velocity.x,
                                motion.velocity.y,         motion.velocity.z,        motion.angular_velocity.x,
                                motion.angular_velocity.y, motion.angular_velocity.z};
    const double expected[] = {3, 1, 1, 0, 3, 0, 2, 3};
    for (size_t index = 0; index < COUNT(read); index++) {
        NEAR(read[index], expected[index], 1e-6);
    }
    InstepBodyState state = state_of(world, ball);
    CHECK(state.locks.y && state.locks.about_x && !state.locks.x && !state.locks.about_y);

    state.mass.total = INSTEP_FIXED(4);
    state.mass.radii = INSTEP_VEC3(1, 1, 1);
    OK(instep_body_set_mass(world, ball, &state.mass));
    OK(instep_body_set_velocity(world, ball, ORIGIN));
    OK(instep_body_set_angular_velocity(world, ball, ORIGIN));
    OK(instep_body_apply_force_at(world, ball, INSTEP_VEC3(240, 0, 0), INSTEP_VEC3(1, 2, 4)));
    take_steps(world, 1);
    NEAR(state_of(world, ball).velocity.x, 240.0 / 4 / 60, 1e-6);
    NEAR(state_of(world, ball).angular_velocity.y, 240.0 / 4 / 60, 1e-6);
}

static void a_falling_ball_is_sensed_lands_and_sleeps(InstepWorldId world) {
    OK(instep_world_set_threads(world, 2));
    InstepBodyId floor = add_floor(world);
    InstepColliderDef def = instep_default_collider(sphere(INSTEP_FIXED(0.2)));
    def.sensor = true;
    InstepColliderId sensor;
    OK(instep_collider_create(world, floor, &def, &sensor));
    OK(instep_shape_destroy(def.shape));
    // A definition that is read has no shape, and keeps the one that the collider has.
    OK(instep_collider_get_def(world, sensor, &def));
    def.pose.position = INSTEP_VEC3(0, 2.5, 0);
    OK(instep_collider_set_def(world, sensor, &def));
    InstepBodyId ball = add_ball(world, INSTEP_VEC3(0, 3, 0), true);

    InstepEvent event;
    CHECK(find_event(world, INSTEP_EVENT_KIND_SENSOR_ENTERED, 60, &event));
    CHECK(event.contact.collider_a.ordinal == 1 && event.contact.collider_b.body.bits == ball.bits);
    CHECK(find_event(world, INSTEP_EVENT_KIND_CONTACT_BEGAN, 60, &event));
    CHECK(event.contact.collider_a.body.bits == floor.bits);
    NEAR(event.contact.normal.y, 1, 1e-6);
    take_steps(world, 20);
    InstepVec3 force;
    OK(instep_body_contact_force(world, ball, &force));
    NEAR(force.y, 2 * G, 0.02 * G);
    CHECK(find_event(world, INSTEP_EVENT_KIND_SLEPT, 120, &event) && event.body.bits == ball.bits);
}

static void queries_find_what_their_filter_admits(InstepWorldId world) {
    InstepBodyId floor = add_floor(world);
    InstepBodyId ball = add_ball(world, INSTEP_VEC3(0, 3, 0), false);
    const InstepVec3 above = INSTEP_VEC3(0, 10, 0);
    const InstepVec3 down = INSTEP_VEC3(0, -2, 0);
    InstepFilter filters[5];
    for (size_t index = 0; index < COUNT(filters); index++) {
        filters[index] = instep_default_filter();
    }
    filters[1].skip_dynamic = true;
    filters[2].skip_body = ball;
    filters[3].skip_static = true;
    filters[4].mask = 2;
    const double times[] = {3.25, 5, 5, 3.25, 0};
    InstepHit hit;
    for (size_t index = 0; index < COUNT(filters); index++) {
        OK(instep_world_cast_ray(world, above, down, INSTEP_FIXED_MAX, &filters[index], &hit));
        CHECK(hit.found == (times[index] > 0));
        NEAR(hit.time, times[index], 1e-6);
    }

    InstepShapeId probe = sphere(INSTEP_FIXED(1));
    OK(instep_world_cast_shape(world, probe, instep_pose_at(above), down, INSTEP_FIXED(9), filters, &hit));
    NEAR(hit.time, 2.75, 1e-3);
    InstepColliderId found[2];
    size_t count;
    OK(instep_world_overlapping(world, probe, instep_pose_at(ORIGIN), filters, found, COUNT(found), &count));
    CHECK(count == 1 && found[0].body.bits == floor.bits);
    InstepClosest closest;
    OK(instep_world_closest_point(world, above, INSTEP_FIXED(20), filters, &closest));
    NEAR(closest.distance, 6.5, 1e-6);
    OK(instep_shape_destroy(probe));
}

// A weight of 2 kg on a vertical slider, or on a general joint that is free only along it.
static InstepJointState settle(InstepWorldId world, InstepFreedom freedom, InstepJointKind kind) {
    InstepBodyId ball = add_ball(world, ORIGIN, true);
    InstepJointDef def = instep_default_joint(kind, add_post(world), ball, ORIGIN);
    def.axis = INSTEP_VEC3(0, 1, 0);
    InstepFreedom locked = def.freedom;
    locked.has_limits = true;
    def.freedoms = (InstepFreedoms){freedom, locked, locked, locked, locked, locked};
    def.freedom = freedom;
    InstepJointId joint;
    OK(instep_joint_create(world, &def, &joint));
    take_steps(world, 60);

    // A definition that is read goes back without loss.
    OK(instep_joint_get_def(world, joint, &def));
    OK(instep_joint_set_def(world, joint, &def));
    take_steps(world, 120);
    InstepJointState state;
    OK(instep_joint_get_state(world, joint, &state));
    state.position = state_of(world, ball).pose.position.y;
    OK(instep_body_destroy(world, ball));
    return state;
}

static void joints_keep_their_limits_springs_and_motors(InstepWorldId world) {
    const InstepBodyId none = {0};
    const InstepFreedom free = instep_default_joint(INSTEP_JOINT_KIND_SLIDER, none, none, ORIGIN).freedom;
    InstepFreedom freedom = free;
    freedom.has_limits = true;
    freedom.lower = INSTEP_FIXED(-0.3);
    freedom.upper = INSTEP_FIXED(0.1);
    NEAR(settle(world, freedom, INSTEP_JOINT_KIND_SLIDER).position, -0.3, 1e-3);
    NEAR(settle(world, freedom, INSTEP_JOINT_KIND_GENERAL).position, -0.3, 1e-3);

    freedom = free;
    freedom.has_spring = true;
    freedom.spring_rest = INSTEP_FIXED(1);
    freedom.spring_frequency = INSTEP_FIXED(2);
    NEAR(settle(world, freedom, INSTEP_JOINT_KIND_SLIDER).position, 1 - G / (4 * PI * 4 * PI), 5e-3);

    freedom = free;
    freedom.motor = instep_default_motor(INSTEP_MOTOR_MODE_PD);
    freedom.motor.position = INSTEP_FIXED(0.5);
    freedom.motor.velocity = INSTEP_FIXED(0.1);
    freedom.motor.effort = INSTEP_FIXED(7);
    freedom.motor.stiffness = INSTEP_FIXED(200);
    freedom.motor.damping = INSTEP_FIXED(40);
    NEAR(settle(world, freedom, INSTEP_JOINT_KIND_SLIDER).position, 0.5 + (7 + 40 * 0.1 - 2 * G) / 200, 5e-3);
    freedom.motor.mode = INSTEP_MOTOR_MODE_EFFORT;
    NEAR(settle(world, freedom, INSTEP_JOINT_KIND_SLIDER).speed, (7.0 / 2 - G) * 3, 1e-3);
    freedom.motor.mode = INSTEP_MOTOR_MODE_POSITION;
    freedom.motor.max_speed = INSTEP_FIXED(0.1);
    InstepJointState state = settle(world, freedom, INSTEP_JOINT_KIND_SLIDER);
    NEAR(state.position, 0.3, 5e-3);
    NEAR(state.effort, 2 * G, 0.02 * G);
}

static void a_follower_keeps_its_ratio_and_a_weak_joint_breaks(InstepWorldId world) {
    InstepBodyId post = add_post(world);
    InstepJointId joints[2] = {{0}, {0}};
    for (int index = 0; index < 2; index++) {
        const InstepVec3 place = {instep_fixed_from_int(3 * index), {0}, {0}};
        InstepJointDef def = instep_default_joint(INSTEP_JOINT_KIND_HINGE, post, add_ball(world, place, true), place);
        def.leader = joints[0];
        def.ratio = INSTEP_FIXED(-3);
        OK(instep_joint_create(world, &def, &joints[index]));
    }
    InstepMotor motor = instep_default_motor(INSTEP_MOTOR_MODE_VELOCITY);
    motor.velocity = INSTEP_FIXED(0.5);
    OK(instep_joint_set_motor(world, joints[0], &motor));
    take_steps(world, 30);
    InstepJointState state;
    OK(instep_joint_get_state(world, joints[1], &state));
    NEAR(state.speed, -1.5, 1e-3);

    InstepJointDef def;
    OK(instep_joint_get_def(world, joints[1], &def));
    CHECK(def.leader.bits == joints[0].bits);
    def.break_force = INSTEP_FIXED(G);
    OK(instep_joint_set_def(world, joints[1], &def));
    InstepEvent event;
    CHECK(find_event(world, INSTEP_EVENT_KIND_JOINT_BROKE, 5, &event) && event.joint.bits == joints[1].bits);
}

static void a_cube_floats_at_its_density_and_a_blast_fades(InstepWorldId world) {
    InstepWater water = instep_default_water(INSTEP_VEC3(-5, -5, -5), INSTEP_VEC3(5, 0, 5));
    water.density = INSTEP_FIXED(4000);
    water.linear_drag = INSTEP_FIXED(10);
    OK(instep_world_set_water(world, 3, &water));
    InstepBodyDef def = instep_default_body(INSTEP_BODY_KIND_DYNAMIC);
    def.never_sleep = true;
    InstepBodyId raft = add_body(world, def, cuboid(INSTEP_VEC3(2, 0.5, 2)));
    take_steps(world, 300);
    NEAR(state_of(world, raft).pose.position.y, 0.5 - 1000.0 / 4000, 5e-3);

    InstepBodyId ball = add_ball(world, INSTEP_VEC3(22, 0, 0), false);
    InstepBlast blast = instep_default_blast(INSTEP_VEC3(20, 0, 0), INSTEP_FIXED(3), INSTEP_FIXED(8));
    blast.falloff = INSTEP_FALLOFF_QUADRATIC;
    OK(instep_world_apply_blast(world, &blast));
    NEAR(state_of(world, ball).velocity.x, 8.0 * 0.5 * 0.5 / 2, 1e-3);
}

static void wheels_carry_their_car_and_a_character_stands_on_its_ground(InstepWorldId world) {
    InstepBodyId floor = add_floor(world);
    InstepBodyDef def = body_at(INSTEP_BODY_KIND_DYNAMIC, INSTEP_VEC3(0, 0.7, 0));
    InstepBodyId car = add_body(world, def, cuboid(INSTEP_VEC3(0.5, 0.2, 1.5)));
    InstepWheelDef wheels[4];
    size_t count;
    OK(instep_default_wheels(INSTEP_VEC3(0.8, -0.3, 1.3), INSTEP_FIXED(0.35), wheels, COUNT(wheels), &count));
    InstepVehicleDef vehicle = instep_default_vehicle();
    OK(instep_vehicle_create(world, car, &vehicle, wheels, count));

    def = body_at(INSTEP_BODY_KIND_KINEMATIC, INSTEP_VEC3(9, 1, 0));
    InstepColliderDef capsule = instep_default_collider((InstepShapeId){0});
    OK(instep_shape_capsule(INSTEP_FIXED(0.5), INSTEP_FIXED(0.3), &capsule.shape));
    InstepCharacterDef controls = instep_default_character();
    controls.walk = INSTEP_VEC3(0, 0, 2);
    InstepBodyId walker;
    OK(instep_character_create(world, &def, &capsule, &controls, &walker));
    OK(instep_shape_destroy(capsule.shape));
    take_steps(world, 180);

    InstepWheelState states[4];
    OK(instep_vehicle_wheels(world, car, states, COUNT(states), &count));
    NEAR(states[3].load, 1200 * G / 4, 0.02 * 1200 * G / 4);
    CHECK(states[3].ground.collider.body.bits == floor.bits);
    NEAR(states[3].definition.tyre.longitudinal.slip_b, 0.12, 1e-9);
    NEAR(states[3].definition.tyre.longitudinal.grip_c, 0.8, 1e-9);
    InstepCharacterState state;
    OK(instep_character_get_state(world, walker, &state));
    CHECK(state.ground.collider.body.bits == floor.bits);
    NEAR(state.velocity.z, 2, 1e-3);
    NEAR(state_of(world, walker).pose.position.y, 0.8, 0.02);
}

static void a_rope_stretches_under_its_weight_and_tears(InstepWorldId world) {
    InstepSoftShapeId line;
    OK(instep_soft_shape_rope(ORIGIN, INSTEP_VEC3(0, -2, 0), ORIGIN, 10, &line));
    InstepSoftDef def = instep_default_soft(INSTEP_FIXED(3));
    def.properties.stretch_stiffness = INSTEP_FIXED(1000);
    def.damping = INSTEP_FIXED(5);
    InstepBodyId rope;
    OK(instep_soft_create(world, line, &def, &rope));
    OK(instep_soft_shape_destroy(line));
    OK(instep_soft_pin(world, rope, 0, (InstepBodyId){0}));
    take_steps(world, 180);

    InstepVec3 positions[11];
    size_t count;
    OK(instep_soft_positions(world, rope, positions, COUNT(positions), &count));
    const double stretch = 3 * G * 2 / (2 * 1000); // m g L / (2 k)
    NEAR(positions[10].y, -2 - stretch, 0.05 * stretch);
    InstepSoftHit hit;
    InstepFilter filter = instep_default_filter();
    OK(instep_world_cast_ray_soft(world, INSTEP_VEC3(-1, -1, 0), INSTEP_VEC3(1, 0, 0), INSTEP_FIXED(2), &filter, &hit));
    CHECK(hit.found && hit.body.bits == rope.bits && hit.particle == 5);

    def.properties.tear_strain = INSTEP_FIXED(0.02);
    OK(instep_soft_set_properties(world, rope, &def.properties));
    InstepEvent event;
    CHECK(find_event(world, INSTEP_EVENT_KIND_TORE, 5, &event) && event.body.bits == rope.bits && event.count > 0);
}

// The scene spawns a body, and kicks another, after a body has been added and a peer has joined.
static void a_scene_goes_on_for_a_peer_that_joins_through_bytes(void) {
    InstepWorldId worlds[2];
    for (size_t index = 0; index < COUNT(worlds); index++) {
        OK(instep_world_load("crates/c/tests/programs/script.toml", &worlds[index]));
    }
    add_ball(worlds[0], INSTEP_VEC3(0, 9, 0), true);
    take_steps(worlds[0], 2);
    InstepSnapshotId snapshot;
    uint8_t bytes[4096];
    size_t count;
    OK(instep_snapshot_create(worlds[0], &snapshot));
    OK(instep_snapshot_state_bytes(snapshot, bytes, sizeof bytes, &count));
    OK(instep_snapshot_from_bytes(worlds[1], bytes, count, NULL, 0, &snapshot));
    OK(instep_world_restore(worlds[1], snapshot));

    for (size_t index = 0; index < COUNT(worlds); index++) {
        take_steps(worlds[index], 5);
        InstepBodyId body;
        OK(instep_world_find_body(worlds[index], "kicked", &body));
        NEAR(state_of(worlds[index], body).velocity.x, 3, 1e-6);
        OK(instep_world_find_body(worlds[index], "late", &body));
        NEAR(state_of(worlds[index], body).velocity.y, -G * 5 / 60, 1e-6);
    }
    CHECK(hash_of(worlds[0]) == hash_of(worlds[1]));
}

int main(void) {
    a_scene_goes_on_for_a_peer_that_joins_through_bytes();
    void (*const tests[])(InstepWorldId) = {
        pushes_move_a_body_as_its_mass_and_locks_say,
        a_falling_ball_is_sensed_lands_and_sleeps,
        queries_find_what_their_filter_admits,
        joints_keep_their_limits_springs_and_motors,
        a_follower_keeps_its_ratio_and_a_weak_joint_breaks,
        a_cube_floats_at_its_density_and_a_blast_fades,
        wheels_carry_their_car_and_a_character_stands_on_its_ground,
        a_rope_stretches_under_its_weight_and_tears,
    };
    for (size_t index = 0; index < COUNT(tests); index++) {
        InstepWorldId world = new_world();
        tests[index](world);
        OK(instep_world_destroy(world));
    }
    return 0;
}
