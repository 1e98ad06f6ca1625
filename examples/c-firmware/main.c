// A six-joint arm follows a circle at 1 kHz, with tracking inverse kinematics and gravity compensation. It is the
// program `arm` of crates/firmware, and gives the same angles and torques bit for bit.
//
// arm.h is what `instep robot bake robots/arm.urdf --language c --prefix ARM` prints.
#include "arm.h"
#include "board.h"
#include "instep.h"

// Ticks of 1 ms in a lap of the circle.
enum { LAP = 500 };

static InstepRobot robot;
static InstepTracker tracker;
static InstepGoal goal;
static InstepVec3 home;

// What to send to the motors, in radians and newton metres.
static InstepFixed angles[ARM_JOINT_COUNT] = {{INSTEP_BITS(0.3)}, {INSTEP_BITS(0.4)}, {INSTEP_BITS(1.5)},
                                              {INSTEP_BITS(0.2)}, {INSTEP_BITS(1.1)}, {0}};
static InstepFixed torques[ARM_JOINT_COUNT];

static void require(InstepStatus status) {
    if (status != INSTEP_OK) {
        board_print_decimal(instep_error_message(), status);
        board_exit(false);
    }
}

static void start(void) {
    static const InstepInertia payload = {.mass = {INSTEP_BITS(0.25)}};
    require(instep_robot_init(&robot, sizeof robot, ARM_LINKS, ARM_LINK_COUNT));
    require(instep_robot_set_payload(&robot, &payload));
    // One step follows a smooth path, and makes every tick cost the same.
    require(instep_tracker_init(&tracker, sizeof tracker, &robot, angles, ARM_JOINT_COUNT, INSTEP_FIXED(0.001), 1));

    InstepPose tool;
    require(instep_robot_pose(&robot, INSTEP_NO_INDEX, angles, ARM_JOINT_COUNT, &tool));
    goal = instep_default_goal(tool);
    home = tool.position;
}

// Finds the next angles, and the torques that hold the arm there. Says whether the tool is on its goal.
static bool tick(int count) {
    const InstepFixed phase =
        instep_fixed_mul(instep_fixed_from_int(count % LAP), INSTEP_FIXED(6.283185307179586 / LAP));
    const InstepVec3 circle = {
        instep_fixed_sub(instep_fixed_cos(phase), INSTEP_FIXED(1)), instep_fixed_sin(phase), {0}};
    goal.pose.position = instep_vec3_add(home, instep_vec3_scale(circle, INSTEP_FIXED(0.03)));

    InstepOutcome outcome;
    bool was_over = false;
    require(instep_tracker_track(&tracker, &robot, &goal, angles, ARM_JOINT_COUNT, &outcome));
    require(instep_robot_gravity_efforts(&robot, angles, torques, ARM_JOINT_COUNT));
    require(instep_robot_limit_efforts(&robot, torques, ARM_JOINT_COUNT, &was_over));
    return outcome.solved;
}

int main(void) {
    static InstepDigest digest;
    require(instep_digest_init(&digest, sizeof digest));
    start();

    uint32_t total = 0;
    uint32_t most = 0;
    for (int count = 1; count <= LAP; count++) {
        const uint32_t before = board_ticks();
        const bool is_solved = tick(count);
        const uint32_t taken = board_instructions_since(before);
        if (!is_solved) {
            board_print_decimal("missed in tick", (uint32_t)count);
            return 1;
        }
        total += taken;
        most = taken > most ? taken : most;
        require(instep_digest_add(&digest, angles, ARM_JOINT_COUNT));
        require(instep_digest_add(&digest, torques, ARM_JOINT_COUNT));
    }

    uint64_t hash = 0;
    require(instep_digest_hash(&digest, &hash));
    board_print_hex("hash", hash);
    board_print_decimal("mean instructions", total / LAP);
    board_print_decimal("most instructions", most);
    board_print_decimal("peak stack", board_peak_stack());
    return 0;
}
