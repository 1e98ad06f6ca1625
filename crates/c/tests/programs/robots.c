// Robots, against closed forms and the laws that tie their functions together.
#include <math.h>
#include <string.h>

#include "check.h"
#include "gripper.h"

#define SAME(a, b, field) (memcmp(&(a).field, &(b).field, sizeof(a).field) == 0)

enum { JOINTS = 2 };

static InstepRobot robot;

static double real(InstepFixed number) { return instep_fixed_to_double(number); }

// Two bones of 0.5 m that turn about Z, and a tool.
static void set_up_planar_arm(void) {
    InstepLink links[3];
    for (uint32_t index = 0; index < COUNT(links); index++) {
        links[index] = instep_default_link();
        links[index].kind = index < JOINTS ? INSTEP_LINK_KIND_CONTINUOUS : INSTEP_LINK_KIND_FIXED;
        if (index > 0) {
            links[index].parent = index - 1;
            links[index].origin.position.x = INSTEP_FIXED(0.5);
        }
    }
    OK(instep_robot_init(&robot, sizeof robot, links, COUNT(links)));
}

static void check_tool_is_at(const InstepFixed *angles, double x, double y, double tolerance) {
    const double first = real(angles[0]);
    const double second = first + real(angles[1]);
    CHECK(hypot(0.5 * (cos(first) + cos(second)) - x, 0.5 * (sin(first) + sin(second)) - y) <= tolerance);
}

static void kinematics_are_those_of_a_planar_arm(void) {
    InstepFixed angles[JOINTS] = {INSTEP_FIXED(0.4), INSTEP_FIXED(1.1)};
    InstepPose tool;
    OK(instep_robot_pose(&robot, INSTEP_NO_INDEX, angles, JOINTS, &tool));
    check_tool_is_at(angles, real(tool.position.x), real(tool.position.y), 1e-8);
    InstepTwist columns[JOINTS];
    OK(instep_robot_jacobian(&robot, INSTEP_NO_INDEX, angles, columns, JOINTS));
    NEAR(columns[1].linear.x, -0.5 * sin(1.5), 1e-8);
    NEAR(columns[1].angular.z, 1, 1e-8);
    InstepFixed speeds[JOINTS];
    InstepFixed fraction;
    OK(instep_robot_joint_speeds(&robot, columns[1], INSTEP_FIXED(0.001), angles, speeds, JOINTS, &fraction));
    NEAR(speeds[0], 0, 0.01);
    NEAR(speeds[1], 1, 0.01);

    InstepGoal goal = instep_default_goal(instep_pose_at(INSTEP_VEC3(-0.2, 0.6, 0)));
    InstepOutcome outcome;
    OK(instep_robot_search(&robot, &goal, 100, angles, JOINTS, &outcome));
    CHECK(!outcome.solved); // Two joints cannot also keep the tool level.
    goal.aim = INSTEP_AIM_FREE;
    OK(instep_robot_search(&robot, &goal, 100, angles, JOINTS, &outcome));
    CHECK(outcome.solved);
    check_tool_is_at(angles, -0.2, 0.6, 1e-5);

    const InstepInertia payload = {.mass = INSTEP_FIXED(3)};
    OK(instep_robot_set_payload(&robot, &payload));
    OK(instep_robot_set_gravity(&robot, INSTEP_VEC3(0, -10, 0)));
    InstepFixed torques[JOINTS];
    OK(instep_robot_gravity_efforts(&robot, angles, torques, JOINTS));
    NEAR(torques[0], 3 * 10 * -0.2, 1e-3);
}

static void moves_take_their_time_and_end_on_target(void) {
    InstepFixed angles[JOINTS] = {INSTEP_FIXED(0), INSTEP_FIXED(1)};
    const InstepFixed target[JOINTS] = {INSTEP_FIXED(3), INSTEP_FIXED(1.5)};
    const InstepRateLimits rates = {INSTEP_FIXED(2), INSTEP_FIXED(10), INSTEP_FIXED(100)};
    const InstepRateLimits limits[JOINTS] = {rates, rates};
    const InstepFixed period = INSTEP_FIXED(0.001);
    static InstepTrajectory trajectory;
    OK(instep_trajectory_init(&trajectory, sizeof trajectory, &robot, angles, JOINTS, period));
    OK(instep_trajectory_retarget(&trajectory, &robot, target, limits, JOINTS));
    InstepFixed speeds[JOINTS];
    InstepFixed accelerations[JOINTS];
    InstepProgress progress = {0};
    int ticks = 0;
    for (; !progress.finished; ticks++) {
        OK(instep_trajectory_step(&trajectory, angles, speeds, accelerations, JOINTS, &progress));
    }
    CHECK(abs(ticks - (1500 + 200 + 100)) <= 2); // d / v + v / a + a / j
    CHECK(memcmp(angles, target, sizeof angles) == 0);

    InstepPose start;
    OK(instep_robot_pose(&robot, INSTEP_NO_INDEX, angles, JOINTS, &start));
    InstepToolMoveDef def = instep_default_tool_move(start, instep_pose_at(INSTEP_VEC3(-0.2, -0.5, 0)));
    def.linear = def.angular = rates;
    def.period = period;
    InstepToolMove stroke;
    InstepTracker tracker;
    OK(instep_tool_move_init(&stroke, sizeof stroke, &def));
    OK(instep_tracker_init(&tracker, sizeof tracker, &robot, angles, JOINTS, period, 2));
    InstepGoal goal = instep_default_goal(start);
    goal.aim = INSTEP_AIM_FREE;
    do {
        InstepOutcome outcome;
        OK(instep_tool_move_step(&stroke, &goal.pose, &progress));
        OK(instep_tracker_track(&tracker, &robot, &goal, angles, JOINTS, &outcome));
        CHECK(outcome.solved);
    } while (!progress.finished);
    check_tool_is_at(angles, -0.2, -0.5, 1e-5);
}

static void baked_links_are_the_file_bit_for_bit(void) {
    InstepLink links[ROBOT_LINK_COUNT];
    size_t count;
    OK(instep_links_load("crates/c/tests/programs/gripper.urdf", links, COUNT(links), &count));
    for (size_t index = 0; index < COUNT(links); index++) {
        const InstepLink a = links[index];
        const InstepLink b = ROBOT_LINKS[index];
        CHECK(a.parent == b.parent && a.kind == b.kind && SAME(a, b, origin) && SAME(a, b, axis) && SAME(a, b, limits));
        CHECK(a.leader == b.leader && SAME(a, b, multiplier) && SAME(a, b, offset));
        CHECK(SAME(a, b, inertia.mass) && SAME(a, b, inertia.centre) && a.inertia.exponent == b.inertia.exponent);
        CHECK(SAME(a, b, inertia.tensor_x) && SAME(a, b, inertia.tensor_y) && SAME(a, b, inertia.tensor_z));
    }
    CHECK(strcmp(ROBOT_LINK_NAMES[0], "base\\") == 0 && strcmp(ROBOT_LINK_NAMES[1], "wrist \xc3\xa9") == 0);
}

static void forward_dynamics_undo_inverse_dynamics(void) {
    OK(instep_robot_init(&robot, sizeof robot, ROBOT_LINKS, ROBOT_LINK_COUNT));
    const InstepFixed values[JOINTS] = {INSTEP_FIXED(0.7), INSTEP_FIXED(0.02)};
    const InstepFixed speeds[JOINTS] = {INSTEP_FIXED(2), INSTEP_FIXED(-0.1)};
    const InstepFixed none[JOINTS] = {{0}, {0}};
    const InstepFixed wanted[JOINTS] = {INSTEP_FIXED(3), INSTEP_FIXED(-1)};
    InstepFixed bias[JOINTS];
    InstepFixed efforts[JOINTS];
    InstepFixed matrix[JOINTS * JOINTS];
    OK(instep_robot_efforts(&robot, NULL, 0, values, speeds, none, bias, JOINTS));
    OK(instep_robot_mass_matrix(&robot, NULL, 0, values, matrix, JOINTS));
    NEAR(matrix[3], 0.2 + 0.001 * 10 * 10,
         1e-6); // The finger, and the inertia of its follower times the ratio squared.
    OK(instep_robot_efforts(&robot, ROBOT_LOSSES, ROBOT_LINK_COUNT, values, speeds, wanted, efforts, JOINTS));
    NEAR(efforts[0], real(bias[0]) + 3 * real(matrix[0]) - real(matrix[1]) + 0.5 * 2 + 0.25, 1e-6);

    InstepFixed found[JOINTS];
    CHECK(instep_robot_mass_matrix(&robot, ROBOT_LOSSES, JOINTS, values, matrix, JOINTS) == INSTEP_STATUS_WRONG_LENGTH);
    OK(instep_robot_accelerations(&robot, ROBOT_LOSSES, ROBOT_LINK_COUNT, values, speeds, efforts, found, JOINTS));
    NEAR(found[0], 3, 1e-5);
    NEAR(found[1], -1, 1e-5);
}

static void memory_that_holds_no_robot_is_refused(void) {
    static InstepRobot other;
    InstepLimits limits[JOINTS];
    size_t count;
    CHECK(instep_robot_limits(&other, limits, JOINTS, &count) == INSTEP_STATUS_NO_OBJECT);
    other = robot;
    CHECK(instep_robot_limits(&other, limits, JOINTS, &count) == INSTEP_STATUS_NO_OBJECT);
    CHECK(instep_trajectory_stop((InstepTrajectory *)&robot) == INSTEP_STATUS_NO_OBJECT);

    InstepLink orphan = instep_default_link();
    orphan.parent = 5;
    CHECK(instep_robot_init(&robot, sizeof robot, &orphan, 1) == INSTEP_STATUS_OUT_OF_RANGE);
    CHECK(instep_robot_init(&robot, sizeof robot / 2, ROBOT_LINKS, 1) == INSTEP_STATUS_SHORT_BUFFER);
    OK(instep_robot_limits(&robot, limits, JOINTS, &count));
    NEAR(limits[1].upper, 0.04, 1e-9);
}

int main(void) {
    set_up_planar_arm();
    kinematics_are_those_of_a_planar_arm();
    moves_take_their_time_and_end_on_target();
    baked_links_are_the_file_bit_for_bit();
    forward_dynamics_undo_inverse_dynamics();
    memory_that_holds_no_robot_is_refused();
    return 0;
}
