// One of everything that the library can hold, and a good value of each type that its functions take.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "check.h"
#include "gripper.h"

template <class T, class... Listed> constexpr bool is_one_of = (std::is_same_v<T, Listed> || ...);

// Enough for any list of the fixture's.
constexpr size_t CAPACITY = 64;
constexpr size_t BYTE_CAPACITY = 16384;

struct Fixture {
    static constexpr const char *SCENE = "crates/c/tests/programs/script.toml";

    // What the values are for.
    std::string_view function;

    InstepWorldId world{};
    InstepShapeId shape{};
    InstepSoftShapeId soft_shape{};
    InstepSnapshotId snapshot{};
    InstepBodyId floor{}, ball{}, platform{}, character{}, car{}, rope{}, removed_body{};
    InstepJointId joint{}, removed_joint{};
    InstepRobot robot{};
    InstepTracker tracker{};
    InstepTrajectory trajectory{};
    InstepToolMove stroke{};
    InstepDigest digest{};

    explicit Fixture(std::string_view name) : function(name) {
        OK(instep_world_load(SCENE, &world));
        const InstepFixed heights[25] = {};
        OK(instep_shape_height_field(heights, COUNT(heights), 5, INSTEP_FIXED(5), INSTEP_FIXED(5), &shape));
        floor = add_body(world, instep_default_body(INSTEP_BODY_KIND_STATIC), shape);
        platform = add_body(world, body_at(INSTEP_BODY_KIND_KINEMATIC, INSTEP_VEC3(0, 3, 0)), sphere(INSTEP_FIXED(1)));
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
        const auto water = good<InstepWater>();
        OK(instep_world_set_water(world, 0, &water));
        OK(instep_joint_destroy(world, removed_joint));
        OK(instep_body_destroy(world, removed_body));
        OK(instep_snapshot_create(world, &snapshot));
        if (is_about("confirm") || is_about("finish") || is_about("take")) {
            OK(instep_recording_start(world, 0));
            OK(instep_recording_confirm(world, 0));
        }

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

    // The same for a function's second argument of a type, or a later one.
    template <class T> [[nodiscard]] T good_again(int earlier) const {
        if constexpr (std::is_same_v<T, InstepBodyId>) {
            return floor;
        } else if constexpr (std::is_same_v<T, InstepVec3>) {
            return {instep_fixed_from_int(earlier), instep_fixed_from_int(earlier * earlier), INSTEP_FIXED(1)};
        } else {
            return good<T>();
        }
    }

    // It is empty for a type that is only ever passed alone.
    template <class T> [[nodiscard]] std::vector<T> good_array() const {
        if constexpr (std::is_same_v<T, InstepVec3>) {
            return {{}, INSTEP_VEC3(1, 0, 0), INSTEP_VEC3(0, 1, 0), INSTEP_VEC3(0, 0, 1)};
        } else if constexpr (std::is_same_v<T, InstepTriangle>) {
            return {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
        } else if constexpr (std::is_same_v<T, uint32_t>) {
            return {0, 1, 2, 3};
        } else if constexpr (std::is_same_v<T, uint8_t>) {
            return bytes();
        } else if constexpr (std::is_same_v<T, InstepLosses>) {
            return {std::begin(ROBOT_LOSSES), std::end(ROBOT_LOSSES)};
        } else if constexpr (std::is_same_v<T, InstepFixed>) {
            return std::vector(is_about("height") ? 4 : ROBOT_JOINT_COUNT, INSTEP_FIXED(0.03));
        } else {
            constexpr bool is_listed =
                is_one_of<T, InstepBodyId, InstepChild, InstepColliderDef, InstepMaterial, InstepWheelDef, InstepLink>;
            return std::vector(is_listed ? 1 : 0, good<T>());
        }
    }

    [[nodiscard]] const char *text() const {
        return is_about("links")        ? "robots/arm.urdf"
               : is_about("load")       ? SCENE
               : is_about("find_body")  ? "kicked"
               : is_about("find_joint") ? "socket"
                                        : "1";
    }

  private:
    mutable bool has_given_state = false;

    [[nodiscard]] InstepBodyId add_dynamic(InstepVec3 position) const {
        return add_body(world, body_at(INSTEP_BODY_KIND_DYNAMIC, position), sphere(INSTEP_FIXED(0.5)));
    }

    // One material's number, a replay, or a snapshot's state and then its geometry.
    [[nodiscard]] std::vector<uint8_t> bytes() const {
        if (is_about("materials")) {
            return {0};
        }
        std::vector<uint8_t> all(BYTE_CAPACITY);
        size_t count = 0;
        if (is_about("replay")) {
            OK(instep_recording_start(world, 0));
            OK(instep_recording_finish(world));
            OK(instep_recording_take(world, all.data(), all.size(), &count));
        } else {
            const auto list =
                std::exchange(has_given_state, true) ? instep_snapshot_geometry_bytes : instep_snapshot_state_bytes;
            OK(list(snapshot, all.data(), all.size(), &count));
        }
        all.resize(count);
        return all;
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
        value = is_about("character")        ? character
                : is_about("vehicle_create") ? ball
                : is_about("vehicle")        ? car
                : is_about("soft")           ? rope
                : is_about("move_to")        ? platform
                                             : ball;
    }
    void make(InstepChild &value) const { value = {good<InstepPose>(), shape}; }
    void make(InstepColliderDef &value) const { value = instep_default_collider(shape); }
    void make(InstepJointDef &value) const { value = instep_default_joint(INSTEP_JOINT_KIND_HINGE, floor, ball, {}); }
    void make(InstepFixed &value) const { value = is_about("set_height") ? INSTEP_FIXED(1.2) : INSTEP_FIXED(0.5); }
    void make(uint32_t &value) const {
        value = is_about("tables") ? 4 : is_about("soft_shape") || is_about("heights") || is_about("threads") ? 2 : 0;
    }
    void make(InstepVec3 &value) const {
        value = is_about("plane") ? INSTEP_VEC3(0, 1, 0) : INSTEP_VEC3(0.3, 0.4, 0.5);
    }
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
