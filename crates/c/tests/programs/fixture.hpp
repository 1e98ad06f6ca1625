// One of everything that the library can hold, and a good value of each type that its functions take.
#pragma once

#include <string_view>

#include "check.h"
#include "gripper.h"

struct Fixture {
    InstepWorldId world = new_world();
    InstepShapeId shape{};
    InstepSoftShapeId soft_shape{};
    InstepSnapshotId snapshot{};
    InstepBodyId floor = add_floor(world), ball{}, character{}, car{}, rope{}, removed_body{};
    InstepJointId joint{}, removed_joint{};
    InstepRobot robot{};
    InstepTracker tracker{};
    InstepTrajectory trajectory{};
    InstepToolMove stroke{};
    InstepDigest digest{};

    // The function that the next values are for.
    std::string_view function;

    Fixture() {
        OK(instep_shape_capsule(INSTEP_FIXED(0.5), INSTEP_FIXED(0.3), &shape));
        ball = add_dynamic(INSTEP_VEC3(0, 0.5, 0));
        car = add_dynamic(INSTEP_VEC3(5, 1, 0));
        removed_body = add_dynamic(INSTEP_VEC3(9, 1, 0));
        const auto hinge = good<InstepJointDef>();
        OK(instep_joint_create(world, &hinge, &joint));
        OK(instep_joint_create(world, &hinge, &removed_joint));
        const auto vehicle = good<InstepVehicleDef>();
        const auto wheel = good<InstepWheelDef>();
        OK(instep_vehicle_create(world, car, &vehicle, &wheel, 1));
        const auto body = good<InstepBodyDef>();
        const auto capsule = good<InstepColliderDef>();
        const auto controls = good<InstepCharacterDef>();
        OK(instep_character_create(world, &body, &capsule, &controls, &character));
        OK(instep_soft_shape_rope(INSTEP_VEC3(0, 1, 3), INSTEP_VEC3(1, 1, 3), {}, 1, &soft_shape));
        const auto soft = good<InstepSoftDef>();
        OK(instep_soft_create(world, soft_shape, &soft, &rope));
        OK(instep_joint_destroy(world, removed_joint));
        OK(instep_body_destroy(world, removed_body));
        OK(instep_snapshot_create(world, &snapshot));

        const InstepFixed values[ROBOT_JOINT_COUNT] = {};
        const auto move = good<InstepToolMoveDef>();
        OK(instep_robot_init(&robot, sizeof robot, ROBOT_LINKS, ROBOT_LINK_COUNT));
        OK(instep_tracker_init(&tracker, sizeof tracker, &robot, values, COUNT(values), move.period, 2));
        OK(instep_trajectory_init(&trajectory, sizeof trajectory, &robot, values, COUNT(values), move.period));
        OK(instep_tool_move_init(&stroke, sizeof stroke, &move));
        OK(instep_digest_init(&digest, sizeof digest));
    }
    Fixture(const Fixture &) = delete;
    Fixture &operator=(const Fixture &) = delete;

    // A call may have destroyed any of them already.
    ~Fixture() {
        instep_world_destroy(world);
        instep_shape_destroy(shape);
        instep_soft_shape_destroy(soft_shape);
        instep_snapshot_destroy(snapshot);
    }

    [[nodiscard]] bool is_about(std::string_view word) const { return function.find(word) != std::string_view::npos; }

    template <class T> [[nodiscard]] T good() const {
        T value{};
        make(value);
        return value;
    }

  private:
    [[nodiscard]] InstepBodyId add_dynamic(InstepVec3 position) const {
        return add_body(world, body_at(INSTEP_BODY_KIND_DYNAMIC, position), sphere(INSTEP_FIXED(0.5)));
    }

    // Zero is a good value of whatever is not listed.
    template <class T> static void make(T & /*zero*/) {}
    void make(InstepWorldId &value) const { value = world; }
    void make(InstepShapeId &value) const { value = shape; }
    void make(InstepSoftShapeId &value) const { value = soft_shape; }
    void make(InstepSnapshotId &value) const { value = snapshot; }
    void make(InstepJointId &value) const { value = joint; }
    void make(InstepColliderId &value) const { value = {floor, 0}; }
    void make(InstepBodyId &value) const {
        value = is_about("character") ? character : is_about("vehicle") ? car : is_about("soft") ? rope : ball;
    }
    void make(InstepChild &value) const { value = {good<InstepPose>(), shape}; }
    void make(InstepColliderDef &value) const { value = instep_default_collider(shape); }
    void make(InstepJointDef &value) const { value = instep_default_joint(INSTEP_JOINT_KIND_HINGE, floor, ball, {}); }
    static void make(InstepFixed &value) { value = INSTEP_FIXED(0.03); }
    static void make(InstepVec3 &value) { value = INSTEP_VEC3(0, 1, 0); }
    static void make(InstepPose &value) { value = instep_pose_at(INSTEP_VEC3(0, 1, 0)); }
    static void make(InstepSettings &value) { value = instep_default_settings(); }
    static void make(InstepBodyDef &value) { value = body_at(INSTEP_BODY_KIND_KINEMATIC, INSTEP_VEC3(-3, 0.8, 0)); }
    static void make(InstepMaterial &value) { value = instep_default_material(); }
    static void make(InstepMotor &value) { value = instep_default_motor(INSTEP_MOTOR_MODE_PD); }
    static void make(InstepCharacterDef &value) { value = instep_default_character(); }
    static void make(InstepVehicleDef &value) { value = instep_default_vehicle(); }
    static void make(InstepWheelDef &value) {
        value = instep_default_wheel(INSTEP_VEC3(0, -0.5, 0), INSTEP_FIXED(0.4));
    }
    static void make(InstepSoftDef &value) { value = instep_default_soft(INSTEP_FIXED(1)); }
    static void make(InstepSoftProperties &value) { value = instep_default_soft({}).properties; }
    static void make(InstepBlast &value) { value = instep_default_blast({}, INSTEP_FIXED(9), INSTEP_FIXED(9)); }
    static void make(InstepWater &value) { value = instep_default_water(INSTEP_VEC3(-9, 0, -9), INSTEP_VEC3(9, 1, 9)); }
    static void make(InstepFilter &value) { value = instep_default_filter(); }
    static void make(InstepLink &value) { value = ROBOT_LINKS[1], value.parent = INSTEP_NO_INDEX; }
    static void make(InstepGoal &value) { value = instep_default_goal(instep_pose_at({})); }
    static void make(InstepRateLimits &value) { value = {INSTEP_FIXED(1), INSTEP_FIXED(5), INSTEP_FIXED(50)}; }
    void make(InstepToolMoveDef &value) const {
        value = instep_default_tool_move(instep_pose_at({}), good<InstepPose>());
        value.linear = value.angular = good<InstepRateLimits>();
        value.period = INSTEP_FIXED(0.001);
    }
};
