// The robot "desk_arm", from `instep robot bake --language c`.
#ifndef ARM_BAKED
#define ARM_BAKED

#include "instep.h"

// INSTEP_MAX_LINKS must be at least this.
#define ARM_LINK_COUNT 8
// The length of an array of joint values.
#define ARM_JOINT_COUNT 6
// For instep_robot_set_tool.
#define ARM_TOOL 7

static const char *const ARM_LINK_NAMES[] = {"base", "turret", "upper_arm", "forearm", "cuff", "wrist", "hand", "tool"};
static const char *const ARM_JOINT_NAMES[] = {"pan", "shoulder", "elbow", "twist", "bend", "spin"};

// For instep_robot_init.
static const InstepLink ARM_LINKS[] = {
    // 0: "base"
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
            .mass = {4398046511104}, // 1024
            .centre = {{0}, {0}, {171798692}}, // 0, 0, 0.04
            .tensor_x = {{7696581394}, {0}, {0}}, // 1.792, 0, 0
            .tensor_y = {{0}, {7696581394}, {0}}, // 0, 1.792, 0
            .tensor_z = {{0}, {0}, {10775213952}}, // 0, 0, 2.5088
            .exponent = -9,
        },
        .reserved = {0},
    },
    // 1: "turret"
    {
        .parent = 0,
        .kind = INSTEP_LINK_KIND_REVOLUTE,
        .origin = {
            .position = {{0}, {0}, {343597384}}, // 0, 0, 0.08
            .rotation = {{0}, {0}, {0}, {4294967296}}, // 0, 0, 0, 1
        },
        .axis = {{0}, {0}, {4294967296}}, // 0, 0, 1
        .limits = {{-12455405158}, {12455405158}, {10737418240}, {85899345920}}, // -2.9, 2.9, 2.5, 20
        .leader = INSTEP_NO_INDEX,
        .multiplier = {4294967296}, // 1
        .offset = {0}, // 0
        .inertia = {
            .mass = {7916483719987}, // 1843.2
            .centre = {{0}, {0}, {171798692}}, // 0, 0, 0.04
            .tensor_x = {{8180366511}, {0}, {0}}, // 1.90464, 0, 0
            .tensor_y = {{0}, {8180366511}, {0}}, // 0, 1.90464, 0
            .tensor_z = {{0}, {0}, {9675702324}}, // 0, 0, 2.2528
            .exponent = -11,
        },
        .reserved = {0},
    },
    // 2: "upper_arm"
    {
        .parent = 1,
        .kind = INSTEP_LINK_KIND_REVOLUTE,
        .origin = {
            .position = {{0}, {0}, {343597384}}, // 0, 0, 0.08
            .rotation = {{0}, {0}, {0}, {4294967296}}, // 0, 0, 0, 1
        },
        .axis = {{0}, {4294967296}, {0}}, // 0, 1, 0
        .limits = {{-8589934592}, {8589934592}, {10737418240}, {128849018880}}, // -2, 2, 2.5, 30
        .leader = INSTEP_NO_INDEX,
        .multiplier = {4294967296}, // 1
        .offset = {0}, // 0
        .inertia = {
            .mass = {5277655813325}, // 1228.8
            .centre = {{0}, {0}, {644245094}}, // 0, 0, 0.15
            .tensor_x = {{36063981391}, {0}, {0}}, // 8.3968, 0, 0
            .tensor_y = {{0}, {36063981391}, {0}}, // 0, 8.3968, 0
            .tensor_z = {{0}, {0}, {3254554418}}, // 0, 0, 0.75776
            .exponent = -10,
        },
        .reserved = {0},
    },
    // 3: "forearm"
    {
        .parent = 2,
        .kind = INSTEP_LINK_KIND_REVOLUTE,
        .origin = {
            .position = {{0}, {0}, {1288490189}}, // 0, 0, 0.3
            .rotation = {{0}, {0}, {0}, {4294967296}}, // 0, 0, 0, 1
        },
        .axis = {{0}, {4294967296}, {0}}, // 0, 1, 0
        .limits = {{-11166914970}, {11166914970}, {12884901888}, {64424509440}}, // -2.6, 2.6, 3, 15
        .leader = INSTEP_NO_INDEX,
        .multiplier = {4294967296}, // 1
        .offset = {0}, // 0
        .inertia = {
            .mass = {5277655813325}, // 1228.8
            .centre = {{0}, {0}, {300647711}}, // 0, 0, 0.07
            .tensor_x = {{7476679069}, {0}, {0}}, // 1.7408, 0, 0
            .tensor_y = {{0}, {7476679069}, {0}}, // 0, 1.7408, 0
            .tensor_z = {{0}, {0}, {2374945116}}, // 0, 0, 0.55296
            .exponent = -11,
        },
        .reserved = {0},
    },
    // 4: "cuff"
    {
        .parent = 3,
        .kind = INSTEP_LINK_KIND_REVOLUTE,
        .origin = {
            .position = {{0}, {0}, {601295421}}, // 0, 0, 0.14
            .rotation = {{0}, {0}, {0}, {4294967296}}, // 0, 0, 0, 1
        },
        .axis = {{0}, {0}, {4294967296}}, // 0, 0, 1
        .limits = {{-12455405158}, {12455405158}, {17179869184}, {21474836480}}, // -2.9, 2.9, 4, 5
        .leader = INSTEP_NO_INDEX,
        .multiplier = {4294967296}, // 1
        .offset = {0}, // 0
        .inertia = {
            .mass = {6157265115546}, // 1433.6
            .centre = {{0}, {0}, {236223201}}, // 0, 0, 0.055
            .tensor_x = {{6157265116}, {0}, {0}}, // 1.4336, 0, 0
            .tensor_y = {{0}, {6157265116}, {0}}, // 0, 1.4336, 0
            .tensor_z = {{0}, {0}, {1935140465}}, // 0, 0, 0.45056
            .exponent = -12,
        },
        .reserved = {0},
    },
    // 5: "wrist"
    {
        .parent = 4,
        .kind = INSTEP_LINK_KIND_REVOLUTE,
        .origin = {
            .position = {{0}, {0}, {515396076}}, // 0, 0, 0.12
            .rotation = {{0}, {0}, {0}, {4294967296}}, // 0, 0, 0, 1
        },
        .axis = {{0}, {4294967296}, {0}}, // 0, 1, 0
        .limits = {{-9019431322}, {9019431322}, {17179869184}, {21474836480}}, // -2.1, 2.1, 4, 5
        .leader = INSTEP_NO_INDEX,
        .multiplier = {4294967296}, // 1
        .offset = {0}, // 0
        .inertia = {
            .mass = {7036874417766}, // 1638.4
            .centre = {{0}, {0}, {107374182}}, // 0, 0, 0.025
            .tensor_x = {{1794402977}, {0}, {0}}, // 0.417792, 0, 0
            .tensor_y = {{0}, {1794402977}, {0}}, // 0, 0.417792, 0
            .tensor_z = {{0}, {0}, {1688849860}}, // 0, 0, 0.393216
            .exponent = -13,
        },
        .reserved = {0},
    },
    // 6: "hand"
    {
        .parent = 5,
        .kind = INSTEP_LINK_KIND_REVOLUTE,
        .origin = {
            .position = {{0}, {0}, {214748365}}, // 0, 0, 0.05
            .rotation = {{0}, {0}, {0}, {4294967296}}, // 0, 0, 0, 1
        },
        .axis = {{0}, {0}, {4294967296}}, // 0, 0, 1
        .limits = {{-13314398618}, {13314398618}, {25769803776}, {12884901888}}, // -3.1, 3.1, 6, 3
        .leader = INSTEP_NO_INDEX,
        .multiplier = {4294967296}, // 1
        .offset = {0}, // 0
        .inertia = {
            .mass = {5277655813325}, // 1228.8
            .centre = {{0}, {0}, {107374182}}, // 0, 0, 0.025
            .tensor_x = {{1899956093}, {0}, {0}}, // 0.442368, 0, 0
            .tensor_y = {{0}, {1899956093}, {0}}, // 0, 0.442368, 0
            .tensor_z = {{0}, {0}, {2357352930}}, // 0, 0, 0.548864
            .exponent = -13,
        },
        .reserved = {0},
    },
    // 7: "tool"
    {
        .parent = 6,
        .kind = INSTEP_LINK_KIND_FIXED,
        .origin = {
            .position = {{0}, {0}, {257698038}}, // 0, 0, 0.06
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
};

#endif
