// The robot "two\012lines \042); */ \077\077/", from `instep robot bake --language c`.
#ifndef ROBOT_BAKED
#define ROBOT_BAKED

#include "instep.h"

// INSTEP_MAX_LINKS must be at least this.
#define ROBOT_LINK_COUNT 4
// The length of an array of joint values.
#define ROBOT_JOINT_COUNT 2

static const char *const ROBOT_LINK_NAMES[] = {"base\134", "wrist \303\251", "left", "right"};
static const char *const ROBOT_JOINT_NAMES[] = {"roll", "slide"};

// For instep_robot_init.
static const InstepLink ROBOT_LINKS[] = {
    // 0: "base\134"
    {
        .parent = INSTEP_NO_INDEX,
        .kind = INSTEP_LINK_KIND_FIXED,
        .origin = {
            .position = {{0}, {0}, {0}}, // 0, 0, 0
            .rotation = {{0}, {0}, {0}, {4294967296}}, // 0, 0, 0, 1
        },
        .axis = {{0}, {0}, {4294967296}}, // 0, 0, 1
        .limits = {{0}, {0}, {INT64_MAX}, {INT64_MAX}}, // 0, 0, none, none
        .leader = INSTEP_NO_INDEX,
        .multiplier = {4294967296}, // 1
        .offset = {0}, // 0
        .inertia = {
            .mass = {0}, // 0
            .centre = {{0}, {0}, {0}}, // 0, 0, 0
            .tensor_x = {{0}, {0}, {0}}, // 0, 0, 0
            .tensor_y = {{0}, {0}, {0}}, // 0, 0, 0
            .tensor_z = {{0}, {0}, {0}}, // 0, 0, 0
            .exponent = 0,
        },
        .reserved = {0},
    },
    // 1: "wrist \303\251"
    {
        .parent = 0,
        .kind = INSTEP_LINK_KIND_CONTINUOUS,
        .origin = {
            .position = {{0}, {0}, {1288490189}}, // 0, 0, 0.3
            .rotation = {{147191959}, {455354628}, {616637796}, {4223445109}}, // 0.0342707986, 0.1060205111, 0.143572175, 0.9833474432
        },
        .axis = {{0}, {4294967296}, {0}}, // 0, 1, 0
        .limits = {{INT64_MIN}, {INT64_MAX}, {INT64_MAX}, {INT64_MAX}}, // none, none, none, none
        .leader = INSTEP_NO_INDEX,
        .multiplier = {4294967296}, // 1
        .offset = {0}, // 0
        .inertia = {
            .mass = {4398046511104}, // 1024
            .centre = {{429496730}, {85899346}, {128849019}}, // 0.1, 0.02, 0.03
            .tensor_x = {{65970697667}, {2199023256}, {4398046511}}, // 15.36, 0.512, 1.024
            .tensor_y = {{2199023256}, {87960930222}, {6597069767}}, // 0.512, 20.48, 1.536
            .tensor_z = {{4398046511}, {6597069767}, {109951162778}}, // 1.024, 1.536, 25.6
            .exponent = -9,
        },
        .reserved = {0},
    },
    // 2: "left"
    {
        .parent = 1,
        .kind = INSTEP_LINK_KIND_PRISMATIC,
        .origin = {
            .position = {{858993459}, {0}, {0}}, // 0.2, 0, 0
            .rotation = {{0}, {0}, {0}, {4294967296}}, // 0, 0, 0, 1
        },
        .axis = {{4294967296}, {0}, {0}}, // 1, 0, 0
        .limits = {{-42949673}, {171798692}, {858993459}, {128849018880}}, // -0.01, 0.04, 0.2, 30
        .leader = INSTEP_NO_INDEX,
        .multiplier = {4294967296}, // 1
        .offset = {0}, // 0
        .inertia = {
            .mass = {7036874417766}, // 1638.4
            .centre = {{0}, {0}, {0}}, // 0, 0, 0
            .tensor_x = {{35184372089}, {0}, {0}}, // 8.192, 0, 0
            .tensor_y = {{0}, {35184372089}, {0}}, // 0, 8.192, 0
            .tensor_z = {{0}, {0}, {35184372089}}, // 0, 0, 8.192
            .exponent = -13,
        },
        .reserved = {0},
    },
    // 3: "right"
    {
        .parent = 1,
        .kind = INSTEP_LINK_KIND_REVOLUTE,
        .origin = {
            .position = {{858993459}, {214748365}, {0}}, // 0.2, 0.05, 0
            .rotation = {{0}, {0}, {0}, {4294967296}}, // 0, 0, 0, 1
        },
        .axis = {{0}, {0}, {4294967296}}, // 0, 0, 1
        .limits = {{-4294967296}, {4294967296}, {38654705664}, {12884901888}}, // -1, 1, 9, 3
        .leader = 2,
        .multiplier = {-42949672960}, // -10
        .offset = {429496730}, // 0.1
        .inertia = {
            .mass = {5277655813325}, // 1228.8
            .centre = {{0}, {0}, {0}}, // 0, 0, 0
            .tensor_x = {{17592186044}, {0}, {0}}, // 4.096, 0, 0
            .tensor_y = {{0}, {17592186044}, {0}}, // 0, 4.096, 0
            .tensor_z = {{0}, {0}, {17592186044}}, // 0, 0, 4.096
            .exponent = -12,
        },
        .reserved = {0},
    },
};

// By link: each joint's damping, dry friction and rotor inertia.
static const InstepLosses ROBOT_LOSSES[] = {
    {{0}, {0}, {0}}, // 0, 0, 0
    {{2147483648}, {1073741824}, {0}}, // 0.5, 0.25, 0
    {{0}, {0}, {0}}, // 0, 0, 0
    {{0}, {0}, {0}}, // 0, 0, 0
};

#endif
