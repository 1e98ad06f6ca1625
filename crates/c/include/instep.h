// Instep: 3D physics and robot kinematics with the same bits on every machine. See docs/c.md.
//
// Generated from the source of crates/c. Do not edit.
//
// - A function that can be refused returns INSTEP_OK or another InstepStatus. It has then changed nothing, and
//   instep_error_message says why.
// - Start each definition from its instep_default function, and leave `reserved` alone. A later release puts its new
//   fields there, so no struct changes its size.
// - A pointer must be null, or aligned and to as many objects as its count says. Nothing else may write to them during
//   the call, and an output may not overlap another argument. Room for an object, such as an InstepRobot, must be set
//   up or zeroed, and only the library may write within it. The library checks all else.
// - A list is written through `items, capacity, count`. If it does not fit, the status is INSTEP_STATUS_SHORT_BUFFER,
//   and only `count` is written. So null and 0 ask for its length.
// - Any thread may call any function. Calls that only read one world run side by side, and the others take turns.
// - Units are SI, angles are in radians, and text is UTF-8.

#ifndef INSTEP_H
#define INSTEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The most links of a robot. To change it, define it both here and in the environment of the library's build.
#ifndef INSTEP_MAX_LINKS
#define INSTEP_MAX_LINKS 64
#endif

// In place of an index: no link, or whichever index is free.
#define INSTEP_NO_INDEX 4294967295

#define INSTEP_ROBOT_WORDS (48 + (48 * INSTEP_MAX_LINKS))

#define INSTEP_TRACKER_WORDS (8 + INSTEP_MAX_LINKS)

#define INSTEP_TRAJECTORY_WORDS (16 + (96 * INSTEP_MAX_LINKS))

// What moves a body.
enum InstepBodyKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Nothing.
    INSTEP_BODY_KIND_STATIC,
    // Its own velocity, whatever it meets.
    INSTEP_BODY_KIND_KINEMATIC,
    // Gravity, forces, contacts and joints.
    INSTEP_BODY_KIND_DYNAMIC,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepBodyKind InstepBodyKind;
#else
typedef uint32_t InstepBodyKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a dynamic body's mass comes from.
enum InstepMassSource
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The density or the mass of each collider.
    INSTEP_MASS_SOURCE_COLLIDERS,
    // `total`, spread evenly through the colliders.
    INSTEP_MASS_SOURCE_TOTAL,
    // All the fields, whatever the colliders are.
    INSTEP_MASS_SOURCE_EXPLICIT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepMassSource InstepMassSource;
#else
typedef uint32_t InstepMassSource;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How the frictions or restitutions of two surfaces make one. The later rule of the two is used.
enum InstepRule
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // That of the other surface. If neither has one, the geometric mean of frictions and the larger
    // restitution.
    INSTEP_RULE_DEFAULT,
    INSTEP_RULE_AVERAGE,
    INSTEP_RULE_GEOMETRIC_MEAN,
    INSTEP_RULE_MIN,
    INSTEP_RULE_MULTIPLY,
    INSTEP_RULE_MAX,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepRule InstepRule;
#else
typedef uint32_t InstepRule;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a motor aims for.
enum InstepMotorMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // There is no motor.
    INSTEP_MOTOR_MODE_OFF,
    // Its `velocity`.
    INSTEP_MOTOR_MODE_VELOCITY,
    // Its `position`.
    INSTEP_MOTOR_MODE_POSITION,
    // Its `effort`.
    INSTEP_MOTOR_MODE_EFFORT,
    // `stiffness * (position - now) + damping * (velocity - now) + effort`.
    INSTEP_MOTOR_MODE_PD,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepMotorMode InstepMotorMode;
#else
typedef uint32_t InstepMotorMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The motion that a joint allows.
enum InstepJointKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // None.
    INSTEP_JOINT_KIND_FIXED,
    // Any turn about the anchor, within `swing_limit`. `freedom` may have only limits, for its twist.
    INSTEP_JOINT_KIND_BALL,
    // A turn about the axis, as `freedom` says.
    INSTEP_JOINT_KIND_HINGE,
    // Travel along the axis, as `freedom` says.
    INSTEP_JOINT_KIND_SLIDER,
    // Any, with `freedom` as the rule for the distance between the anchors. It holds nothing by default:
    // equal limits make a rod, and limits from zero a rope.
    INSTEP_JOINT_KIND_DISTANCE,
    // What `freedoms` says.
    INSTEP_JOINT_KIND_GENERAL,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepJointKind InstepJointKind;
#else
typedef uint32_t InstepJointKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a blast of radius `r` weakens with the distance `d`.
enum InstepFalloff
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Not at all.
    INSTEP_FALLOFF_CONSTANT,
    // As `1 - d / r`.
    INSTEP_FALLOFF_LINEAR,
    // As the square of that.
    INSTEP_FALLOFF_QUADRATIC,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepFalloff InstepFalloff;
#else
typedef uint32_t InstepFalloff;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened. A later release may add kinds, so pass over those that you do not know.
enum InstepEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Two parts began to touch, as `contact` says.
    INSTEP_EVENT_KIND_CONTACT_BEGAN,
    // They stopped touching, or one of them went.
    INSTEP_EVENT_KIND_CONTACT_ENDED,
    // The second collider of `contact` began to overlap the first, which is a sensor.
    INSTEP_EVENT_KIND_SENSOR_ENTERED,
    // It stopped overlapping, or one of them went.
    INSTEP_EVENT_KIND_SENSOR_LEFT,
    // `joint` bore more than its threshold, and was removed.
    INSTEP_EVENT_KIND_JOINT_BROKE,
    // `body` fell asleep.
    INSTEP_EVENT_KIND_SLEPT,
    // `body` woke.
    INSTEP_EVENT_KIND_WOKE,
    // `body` left the world's bounds, and was disabled.
    INSTEP_EVENT_KIND_LEFT_BOUNDS,
    // Two colliders began to touch, as `contact` says, while collision events were on.
    INSTEP_EVENT_KIND_COLLISION_BEGAN,
    // None of their parts touches any more, or one of them went.
    INSTEP_EVENT_KIND_COLLISION_ENDED,
    // `count` elements of the soft `body` tore, of which `element` was stretched furthest.
    INSTEP_EVENT_KIND_TORE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepEventKind InstepEventKind;
#else
typedef uint32_t InstepEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What came of simulating a replay again.
enum InstepVerdictKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Each of `step` steps gave its recorded hash.
    INSTEP_VERDICT_KIND_VERIFIED,
    // Each of `step` steps gave its hash, but the bytes stop before the recording's end.
    INSTEP_VERDICT_KIND_CUT_SHORT,
    // The hash at the step count `step` is not the recorded one.
    INSTEP_VERDICT_KIND_DESYNC,
    // Nothing was simulated, since another simulation version recorded it.
    INSTEP_VERDICT_KIND_OTHER_VERSION,
    // As a desync, of a recording in floats whose maths library rounds differently.
    INSTEP_VERDICT_KIND_OTHER_LIBM,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepVerdictKind InstepVerdictKind;
#else
typedef uint32_t InstepVerdictKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a link moves on its parent.
enum InstepLinkKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Not at all.
    INSTEP_LINK_KIND_FIXED,
    // It turns about the axis, between limits.
    INSTEP_LINK_KIND_REVOLUTE,
    // It turns about the axis without end.
    INSTEP_LINK_KIND_CONTINUOUS,
    // It slides along the axis.
    INSTEP_LINK_KIND_PRISMATIC,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepLinkKind InstepLinkKind;
#else
typedef uint32_t InstepLinkKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a goal asks of a frame's rotation.
enum InstepAim
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The rotation of its `pose`.
    INSTEP_AIM_ROTATION,
    // Nothing.
    INSTEP_AIM_FREE,
    // That the frame's `axis` lie along `toward`. It may spin about it, so five joints are enough.
    INSTEP_AIM_DIRECTION,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepAim InstepAim;
#else
typedef uint32_t InstepAim;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What kind of refusal it is. Its number is the same in every release and language.
//
// No refusal has 0. The hundreds are arguments, the two hundreds ids, the three hundreds the rules of
// a world, the four hundreds files and bytes, the five hundreds recording and comparing, and the six
// hundreds what only a caller in C can meet.
enum InstepStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The call was not refused.
    INSTEP_STATUS_OK = 0,
    // A refusal with no code of its own. A later release may give it one.
    INSTEP_STATUS_OTHER = 1,
    // A number is NaN or infinite, or a text is no number.
    INSTEP_STATUS_NOT_FINITE = 100,
    // A number is outside its scalar's range, or the range that the world allows for it.
    INSTEP_STATUS_OUT_OF_RANGE = 101,
    // A rotation or an axis is zero, or two axes that must differ are parallel.
    INSTEP_STATUS_NO_DIRECTION = 102,
    // A lower limit or corner is above the upper, or a tyre's curve is out of order.
    INSTEP_STATUS_REVERSED = 103,
    // A shape is degenerate or too large.
    INSTEP_STATUS_INVALID_SHAPE = 104,
    // A ray, a sweep or another query cannot be answered as it is put.
    INSTEP_STATUS_INVALID_QUERY = 105,
    // Geometry, a snapshot or a replay is in another scalar.
    INSTEP_STATUS_OTHER_SCALAR = 106,
    // Two slices that go together differ in length.
    INSTEP_STATUS_WRONG_LENGTH = 107,
    // The id is of a body that was removed, or that never was.
    INSTEP_STATUS_NO_BODY = 200,
    // Likewise of a collider.
    INSTEP_STATUS_NO_COLLIDER = 201,
    // Likewise of a joint.
    INSTEP_STATUS_NO_JOINT = 202,
    // The id is not of a character's body.
    INSTEP_STATUS_NOT_CHARACTER = 203,
    // Another object of the same kind has the chosen index.
    INSTEP_STATUS_INDEX_TAKEN = 204,
    // The chosen index is above the largest that an id can hold.
    INSTEP_STATUS_INDEX_TOO_LARGE = 205,
    // A collider has no such triangle or child, or a height field no such rectangle of heights.
    INSTEP_STATUS_NO_PART = 206,
    // A part would have a material that its collider does not list.
    INSTEP_STATUS_NO_MATERIAL = 207,
    // No volume of water has the number.
    INSTEP_STATUS_NO_WATER = 208,
    // The id is not of a vehicle's body.
    INSTEP_STATUS_NOT_VEHICLE = 209,
    // A vehicle has no wheel of the number.
    INSTEP_STATUS_NO_WHEEL = 210,
    // The id is not of a soft body.
    INSTEP_STATUS_NOT_SOFT = 211,
    // A soft body has no particle of the index.
    INSTEP_STATUS_NO_PARTICLE = 212,
    // The world would grow past its ceiling.
    INSTEP_STATUS_FULL = 300,
    // A dynamic body would be left without mass.
    INSTEP_STATUS_NO_MASS = 301,
    // The body is of the wrong kind for this, as a static one is for a velocity.
    INSTEP_STATUS_WRONG_BODY_KIND = 302,
    // Two bodies are needed, and the same is named twice.
    INSTEP_STATUS_SAME_BODY = 303,
    // A joint is coupled to itself.
    INSTEP_STATUS_OWN_LEADER = 304,
    // The joint is of the wrong kind for this, as a ball joint is for leading a coupling.
    INSTEP_STATUS_WRONG_JOINT_KIND = 305,
    // The shape is of the wrong kind for this, as a mesh is for new heights.
    INSTEP_STATUS_WRONG_SHAPE_KIND = 306,
    // Something is in the way of a character that would stand up.
    INSTEP_STATUS_NO_ROOM = 307,
    // The body has wheels already.
    INSTEP_STATUS_ALREADY_VEHICLE = 308,
    // An anti-roll bar has no free wheel before it to join.
    INSTEP_STATUS_LONE_ANTI_ROLL_BAR = 309,
    // A soft body is given what only a rigid one can take, such as a joint or a spin.
    INSTEP_STATUS_NOT_RIGID = 310,
    // A surface that must enclose a volume, to be filled or to hold a pressure, is open.
    INSTEP_STATUS_OPEN_MESH = 311,
    // Reading or writing a replay failed.
    INSTEP_STATUS_IO = 400,
    // A scene, a mesh or a robot cannot be read, or asks for what a world refuses.
    INSTEP_STATUS_IMPORT = 401,
    // The bytes are of another kind of file.
    INSTEP_STATUS_WRONG_FILE_KIND = 402,
    // A later release wrote the bytes.
    INSTEP_STATUS_UNKNOWN_FORMAT = 403,
    // The bytes are cut short, changed or impossible.
    INSTEP_STATUS_DAMAGED = 404,
    // A snapshot names geometry that was not given with it.
    INSTEP_STATUS_MISSING_GEOMETRY = 405,
    // A file, or one step in it, is past the limit of its size.
    INSTEP_STATUS_TOO_LARGE = 406,
    // The world is already being recorded.
    INSTEP_STATUS_ALREADY_RECORDING = 500,
    // The world is not being recorded.
    INSTEP_STATUS_NOT_RECORDING = 501,
    // The world refuses a change or a step that a replay holds.
    INSTEP_STATUS_UNPLAYABLE = 502,
    // Two files have no step in common.
    INSTEP_STATUS_NO_COMMON_STEP = 503,
    // Two files were recorded by different simulation versions.
    INSTEP_STATUS_MIXED_VERSIONS = 504,
    // A pointer is null or misaligned, or its count is more than memory can hold.
    INSTEP_STATUS_BAD_POINTER = 600,
    // A buffer is too short for what would be written to it.
    INSTEP_STATUS_SHORT_BUFFER = 601,
    // An enum is out of range, or a reserved field is not zero.
    INSTEP_STATUS_UNKNOWN_VALUE = 602,
    // A world, a shape or a snapshot is gone, or an object in the caller's memory is not set up.
    INSTEP_STATUS_NO_OBJECT = 603,
    // A fault in Instep stopped the call. A world that it was changing can only be destroyed.
    INSTEP_STATUS_INTERNAL = 604,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepStatus InstepStatus;
#else
typedef uint32_t InstepStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A number from -2^31 to just under 2^31, in steps of 2^-32. Results are rounded to the nearest,
// with halves away from zero, and no later release will change one.
typedef struct {
    // The number times 2^32. Numbers compare as these do.
    int64_t bits;
} InstepFixed;

// A point or a direction.
typedef struct {
    InstepFixed x;
    InstepFixed y;
    InstepFixed z;
} InstepVec3;

// A rotation, as a quaternion of unit length.
typedef struct {
    InstepFixed x;
    InstepFixed y;
    InstepFixed z;
    // The cosine of half the angle.
    InstepFixed w;
} InstepQuat;

// Where a frame is within its parent: a rotation, and then a translation.
typedef struct {
    // In metres.
    InstepVec3 position;
    InstepQuat rotation;
} InstepPose;

// A running hash of numbers, equal on every machine: XXH64 of their bits, least byte first.
typedef struct {
    uint64_t opaque[64];
} InstepDigest;

// What holds for a whole world.
typedef struct {
    // In m/s².
    InstepVec3 gravity;
    // Steps a second.
    uint32_t rate;
    // The fewest parts that the solver cuts a step into.
    uint32_t substeps;
    // An island that needs a finer step doubles its substeps, as long as they stay within this.
    uint32_t max_substeps;
    // Whether bodies at rest fall asleep.
    bool sleep;
    // A slower body is at rest, in m/s.
    InstepFixed sleep_speed;
    // How long a body must rest to fall asleep, in seconds.
    InstepFixed sleep_time;
    // Slower impacts do not bounce, in m/s.
    InstepFixed bounce_speed;
    uint64_t reserved[8];
} InstepSettings;

// Names a world within this process. Zero names none.
typedef struct {
    uint64_t bits;
} InstepWorldId;

// Names a body, a character, a vehicle or a soft body. Zero names none. Equal worlds give equal ids,
// so an id may be saved or sent to a peer. Messages and replays give its index, which is one less than
// the low 32 bits.
typedef struct {
    uint64_t bits;
} InstepBodyId;

// Names a joint. Zero names none. Equal worlds give equal ids.
typedef struct {
    uint64_t bits;
} InstepJointId;

// Names a shape within this process. Zero names none. Sizes are in metres, and round shapes stand
// along Y.
typedef struct {
    uint64_t bits;
} InstepShapeId;

// Three indices of vertices or particles, anticlockwise as seen from outside.
typedef struct {
    uint32_t a;
    uint32_t b;
    uint32_t c;
} InstepTriangle;

// One part of a compound.
typedef struct {
    InstepPose pose;
    // It must be convex.
    InstepShapeId shape;
} InstepChild;

// A mass and how it is spread, in its body's frame.
typedef struct {
    InstepMassSource source;
    // In kilograms. It is ignored until you also set `source`.
    InstepFixed total;
    // The centre of mass.
    InstepVec3 centre;
    // The rotation of the principal axes of inertia.
    InstepQuat axes;
    // The radii of gyration about those axes, in metres.
    InstepVec3 radii;
} InstepMass;

// The world axes that a body may not move along or turn about.
typedef struct {
    bool x;
    bool y;
    bool z;
    bool about_x;
    bool about_y;
    bool about_z;
} InstepLocks;

// Describes a body, without its colliders.
typedef struct {
    InstepBodyKind kind;
    // Chooses its id, which then does not depend on the order of creation. With `INSTEP_NO_INDEX` it
    // takes the lowest that is free: past all of its scene's, while that has bodies still to spawn.
    uint32_t index;
    // Of its origin, which need not be its centre of mass.
    InstepPose pose;
    // Of its centre of mass, in m/s.
    InstepVec3 velocity;
    // About world axes, in rad/s.
    InstepVec3 angular_velocity;
    InstepMass mass;
    // The rate at which its velocity decays, per second.
    InstepFixed linear_damping;
    // The rate at which its spin decays, per second.
    InstepFixed angular_damping;
    // The multiple of gravity that it feels.
    InstepFixed gravity_scale;
    InstepLocks locks;
    // Whether it is swept as closely as a bullet needs.
    bool ccd;
    // Whether one-way platforms let it fall through.
    bool drops_through;
    // Whether it stays awake however still it is.
    bool never_sleep;
    // A disabled body stands still, meets nothing, and its joints do nothing.
    bool enabled;
    // For your own use. It is saved, but not hashed.
    uint64_t tag;
    uint64_t reserved[8];
} InstepBodyDef;

// How a surface grips and bounces.
typedef struct {
    // The coefficient of sliding friction.
    InstepFixed friction;
    // The share of its speed that a body bounces back with.
    InstepFixed restitution;
    // The resistance to rolling.
    InstepFixed rolling_friction;
    // The resistance to spinning on the spot.
    InstepFixed spinning_friction;
    // How the surface moves over its collider, as a conveyor's does, in m/s.
    InstepVec3 surface_velocity;
    InstepRule friction_rule;
    InstepRule restitution_rule;
    uint64_t reserved[4];
} InstepMaterial;

// A bit for each of 32 layers. Two things meet if each is on a layer that the other meets.
typedef struct {
    // The layers that it is on.
    uint32_t member;
    // The layers that it meets.
    uint32_t mask;
} InstepLayers;

// Describes a collider.
typedef struct {
    // It is zero in a definition that is read, and `instep_collider_set_def` then keeps the shape.
    InstepShapeId shape;
    // Where it is on its body.
    InstepPose pose;
    InstepMaterial material;
    // In kilograms a cubic metre.
    InstepFixed density;
    // In kilograms, in place of the density; or `INSTEP_FIXED_NONE`.
    InstepFixed mass;
    InstepLayers layers;
    // Whether it only reports what overlaps it.
    bool sensor;
    // Whether it is solid only to what comes down on it from its own +Y side.
    bool one_way;
    // A disabled collider keeps its mass, but meets nothing.
    bool enabled;
    // For your own use. It is saved, but not hashed.
    uint64_t tag;
    uint64_t reserved[4];
} InstepColliderDef;

// A body as it is now. The fields that its definition has too mean the same.
typedef struct {
    InstepBodyKind kind;
    // How many substeps its island took in its last step.
    uint32_t substeps;
    InstepPose pose;
    // In the world.
    InstepVec3 centre_of_mass;
    InstepVec3 velocity;
    InstepVec3 angular_velocity;
    // As an explicit one. Its total is zero unless the body is dynamic.
    InstepMass mass;
    InstepFixed linear_damping;
    InstepFixed angular_damping;
    InstepFixed gravity_scale;
    InstepLocks locks;
    bool ccd;
    bool drops_through;
    bool never_sleep;
    bool enabled;
    // Whether it has come to rest.
    bool asleep;
    // Whether its island needed more than `max_substeps`, and so gave way.
    bool softened;
    uint64_t tag;
    uint64_t reserved[8];
} InstepBodyState;

// Names a collider.
typedef struct {
    // What carries it.
    InstepBodyId body;
    // How many colliders were added to that body before it.
    uint32_t ordinal;
} InstepColliderId;

// Where a body is, and how it moves.
typedef struct {
    InstepPose pose;
    // Of its centre of mass, in m/s.
    InstepVec3 velocity;
    // In rad/s.
    InstepVec3 angular_velocity;
} InstepMotion;

// A point in floats, for drawing. Never feed one back into a world.
typedef struct {
    float x;
    float y;
    float z;
} InstepFloat3;

// A quaternion in floats, for drawing.
typedef struct {
    float x;
    float y;
    float z;
    float w;
} InstepFloat4;

// A pose in floats, for drawing.
typedef struct {
    InstepFloat3 position;
    InstepFloat4 rotation;
} InstepFloatPose;

// A motor on one axis, in metres and newtons or in radians and newton metres.
typedef struct {
    InstepMotorMode mode;
    InstepFixed position;
    InstepFixed velocity;
    InstepFixed effort;
    InstepFixed stiffness;
    InstepFixed damping;
    // `INSTEP_FIXED_MAX` is no limit.
    InstepFixed max_force;
    // The fastest that it drives to a position. `INSTEP_FIXED_MAX` is no limit.
    InstepFixed max_speed;
    uint64_t reserved[2];
} InstepMotor;

// What governs one axis of a joint, in metres or radians.
typedef struct {
    // Whether it stays from `lower` to `upper`. Equal limits lock the axis.
    bool has_limits;
    // Whether a spring pulls it toward `spring_rest`.
    bool has_spring;
    InstepFixed lower;
    InstepFixed upper;
    InstepFixed spring_rest;
    // In hertz.
    InstepFixed spring_frequency;
    // 1 is critical damping.
    InstepFixed spring_damping_ratio;
    InstepMotor motor;
    // Viscous friction, in N·s/m or N·m·s/rad.
    InstepFixed damping;
    // Dry friction, in newtons or newton metres.
    InstepFixed friction;
    // The inertia of a rotor times the square of its gearing, in kg or kg·m².
    InstepFixed armature;
    uint64_t reserved[2];
} InstepFreedom;

// The six axes of a general joint, which are those of its frames.
typedef struct {
    InstepFreedom x;
    InstepFreedom y;
    InstepFreedom z;
    InstepFreedom about_x;
    InstepFreedom about_y;
    InstepFreedom about_z;
} InstepFreedoms;

// Describes a joint. Positions, velocities and forces are of the second body against the first.
typedef struct {
    InstepJointKind kind;
    // Chooses its id, as a body's does.
    uint32_t index;
    InstepBodyId body_a;
    InstepBodyId body_b;
    // Where it sits on each body, in the world as they stand now. Only a distance joint's two differ.
    InstepVec3 anchor_a;
    InstepVec3 anchor_b;
    // In the world, of any length but zero.
    InstepVec3 axis;
    // Whether the two frames place it instead. They do in a definition that is read.
    bool has_frames;
    // Whether the two bodies still collide with each other.
    bool collide;
    // Whether its position may also be less than its leader asks, as when a pulley's rope goes slack.
    bool slack;
    // On each body, relative to its origin. The joint's axis is their X.
    InstepPose frame_a;
    InstepPose frame_b;
    InstepFreedom freedom;
    InstepFreedoms freedoms;
    // The most that a ball joint's two axes may part by, in radians; or `INSTEP_FIXED_NONE`.
    InstepFixed swing_limit;
    // It breaks under more than this, in newtons. `INSTEP_FIXED_MAX` means never.
    InstepFixed break_force;
    // It breaks under more than this, in newton metres.
    InstepFixed break_torque;
    // Unless it is zero, this joint's position is held at `ratio * the leader's + offset`.
    InstepJointId leader;
    InstepFixed ratio;
    InstepFixed offset;
    // The twist that it has as its bodies stand now, with whole turns; or `INSTEP_FIXED_NONE`.
    InstepFixed angle;
    // For your own use. It is saved, but not hashed.
    uint64_t tag;
    uint64_t reserved[8];
} InstepJointDef;

// A joint as it is now.
typedef struct {
    // A slider's travel or a distance joint's length, in metres. For every other kind, the twist about
    // its axis in radians, with whole turns.
    InstepFixed position;
    // The rate of that.
    InstepFixed speed;
    // The mean force or torque of its motor in the last step.
    InstepFixed effort;
    // On the second body in the last step, in newtons and world axes.
    InstepVec3 force;
    // On the second body about its anchor in the last step, in newton metres.
    InstepVec3 torque;
    uint64_t reserved[4];
} InstepJointState;

// How a character moves.
typedef struct {
    // The velocity that it tries to keep over the ground, in m/s.
    InstepVec3 walk;
    // The steepest ground that it stands on and climbs, in radians.
    InstepFixed max_slope;
    // The highest step that it climbs, in metres.
    InstepFixed step_height;
    // The furthest that it drops in one step to stay on the ground, in metres.
    InstepFixed snap_distance;
    // The most that it pushes each dynamic body with, in newtons.
    InstepFixed push_force;
    // How hard its feet resist a skid, in m/s².
    InstepFixed grip;
    // It is crushed when a dynamic body pins it with more than this, in newtons.
    InstepFixed crush_force;
    // Whether it turns about its up axis as its ground does.
    bool turns_with_ground;
    uint64_t reserved[8];
} InstepCharacterDef;

// What a character or a wheel stands on, or a character has hit.
typedef struct {
    // Its body is zero if there is no ground.
    InstepColliderId collider;
    // Its triangle or child. A convex shape is part 0.
    uint32_t part;
    // In the world.
    InstepVec3 point;
    // Of unit length.
    InstepVec3 normal;
    uint64_t reserved[2];
} InstepGround;

// A character as it is now. Its body has its pose.
typedef struct {
    // What it stood on after the last step.
    InstepGround ground;
    // How it really moved in the last step, in m/s.
    InstepVec3 velocity;
    // Its velocity besides its walk: that of its fall or jump, of a knock, or of the ground.
    InstepVec3 drift;
    // Whether the last step left it pinned.
    bool is_crushed;
    uint64_t reserved[4];
} InstepCharacterState;

// A vehicle's controls, and what its wheels share.
typedef struct {
    // The part of the engine's torque in use, from -1 in reverse to 1.
    InstepFixed throttle;
    // The part of the brakes' torque in use, from 0 to 1.
    InstepFixed brake;
    // The part of the brakes' torque in use on the wheels that have a handbrake.
    InstepFixed handbrake;
    // The part of `max_steer` in use, from -1 to 1. Positive is to the left.
    InstepFixed steer;
    // The way that it faces, in its body's frame.
    InstepVec3 forward;
    // The way that its wheels travel, in its body's frame.
    InstepVec3 up;
    // At full lock, in radians.
    InstepFixed max_steer;
    // Over all driven wheels, in N·m. `INSTEP_FIXED_NONE` suits the body's mass.
    InstepFixed engine_torque;
    // Over all braked wheels, in N·m. `INSTEP_FIXED_NONE` suits the body's mass.
    InstepFixed brake_torque;
    // The speed at which the engine cuts out, in m/s.
    InstepFixed top_speed;
    // From 0 for an open differential to 1 for one that locks under power.
    InstepFixed differential_lock;
    uint64_t reserved[8];
} InstepVehicleDef;

// A tyre's grip against its slip, as straight lines from the origin through three points.
typedef struct {
    InstepFixed slip_a;
    InstepFixed grip_a;
    InstepFixed slip_b;
    InstepFixed grip_b;
    InstepFixed slip_c;
    InstepFixed grip_c;
} InstepSlipCurve;

// How a wheel grips.
typedef struct {
    // It combines with the ground's as a collider's does.
    InstepFixed friction;
    // The force against its rolling for each newton of load.
    InstepFixed rolling_resistance;
    // Its slip is the slip ratio.
    InstepSlipCurve longitudinal;
    // Its slip is the tangent of the slip angle.
    InstepSlipCurve lateral;
    uint64_t reserved[4];
} InstepTyre;

// A wheel, with its suspension.
typedef struct {
    // Its centre when it hangs free, in its body's frame.
    InstepVec3 position;
    // In metres.
    InstepFixed radius;
    // In metres.
    InstepFixed width;
    // About its axle, in kg·m². `INSTEP_FIXED_NONE` suits the body's mass.
    InstepFixed inertia;
    // How far it rises before it meets its bump stop, in metres.
    InstepFixed travel;
    // Of the body's bounce on its spring, in hertz.
    InstepFixed frequency;
    // Of that bounce: 1 is critical.
    InstepFixed damping_ratio;
    // The stiffness of a bar to the wheel before it, as a multiple of its spring's.
    InstepFixed anti_roll;
    // The part of the vehicle's steering that it follows, from -1 to 1.
    InstepFixed steering;
    // Its share of the engine's torque.
    InstepFixed drive;
    // Its share of the brakes' torque.
    InstepFixed brake;
    // Its share of the same torque under the handbrake.
    InstepFixed handbrake;
    InstepTyre tyre;
    uint64_t reserved[4];
} InstepWheelDef;

// A vehicle as it is now. Its body has its pose.
typedef struct {
    // The way that it faces, in the world.
    InstepVec3 forward;
    // How fast it goes that way, in m/s.
    InstepFixed speed;
    uint64_t reserved[8];
} InstepVehicleState;

// A wheel as the last step left it.
typedef struct {
    // What it is.
    InstepWheelDef definition;
    // For drawing, in the world. Its own X is its axle.
    InstepPose pose;
    // How far it has risen from its position, in metres.
    InstepFixed compression;
    // How fast it rolls forward, in rad/s.
    InstepFixed spin;
    // How far it has rolled forward, from -π to π.
    InstepFixed angle;
    // How far it is steered to the left, in radians.
    InstepFixed steering;
    // What it bears on.
    InstepGround ground;
    // The ground's force on it along the normal, in newtons.
    InstepFixed load;
    // The ground's force on it forward, in newtons.
    InstepFixed longitudinal_force;
    // The ground's force on it to the left, in newtons.
    InstepFixed lateral_force;
    // How much faster its rim goes than it does, as a part of the latter.
    InstepFixed slip_ratio;
    // How far to the left of its heading it goes, in radians.
    InstepFixed slip_angle;
    // Whether it slips past the peak of its tyre's curves.
    bool is_skidding;
    uint64_t reserved[4];
} InstepWheelState;

// Names the rest shape of soft bodies within this process. Zero names none. Sizes are in metres.
typedef struct {
    uint64_t bits;
} InstepSoftShapeId;

// What a soft body is made of, and what surrounds it.
typedef struct {
    // Of a rope, in newtons, or of cloth, in newtons a metre.
    InstepFixed stretch_stiffness;
    // Of cloth, in newtons a metre. `INSTEP_FIXED_NONE` is 3/8 of the stretch stiffness.
    InstepFixed shear_stiffness;
    // Of a rope, in N·m², or of cloth, in N·m.
    InstepFixed bending_stiffness;
    // Of cloth: the direction of one family of its threads at rest.
    InstepVec3 warp;
    // Of the gas in closed cloth at its rest volume, in pascals.
    InstepFixed pressure;
    // Of a solid, in pascals.
    InstepFixed youngs_modulus;
    // Of a solid: from 0 up to, but not, 0.5.
    InstepFixed poisson_ratio;
    // Its viscosity over its stiffness, in seconds.
    InstepFixed internal_damping;
    // The strain of an edge at which its element tears. With `INSTEP_FIXED_NONE`, nothing does.
    InstepFixed tear_strain;
    // The velocity of the air, in m/s. It is ignored unless `has_air` is set.
    InstepVec3 wind;
    // In kilograms a cubic metre.
    InstepFixed air_density;
    // The distance kept between it and other things, in metres.
    InstepFixed radius;
    // Coulomb's coefficient.
    InstepFixed friction;
    // The most substeps that it may ask for in a step.
    uint32_t max_substeps;
    // Whether there is air at all. By default there is none.
    bool has_air;
    // Whether it collides with itself.
    bool self_contact;
    uint64_t reserved[8];
} InstepSoftProperties;

// Describes a soft body, besides its shape.
typedef struct {
    // Chooses its id, as a body's does.
    uint32_t index;
    // In kilograms. It is spread by length, area or volume.
    InstepFixed mass;
    // Takes the points of its shape into the world.
    InstepPose pose;
    // Of every particle, in m/s.
    InstepVec3 velocity;
    // Per second, as a body's linear damping.
    InstepFixed damping;
    InstepSoftProperties properties;
    InstepLayers layers;
    uint64_t reserved[4];
} InstepSoftDef;

// A soft body as it is now. Its body's state has its centre of mass, its velocity and its sleep.
typedef struct {
    // In kilograms.
    InstepFixed mass;
    InstepSoftProperties properties;
    InstepLayers layers;
    // The corners of the box round it.
    InstepVec3 lower;
    InstepVec3 upper;
    // How many it took in its last step.
    uint32_t substeps;
    // Whether it needed more than its `max_substeps`, and so was softer than it says.
    bool softened;
    uint64_t reserved[4];
} InstepSoftState;

// An impulse away from a point, on every dynamic body near it.
typedef struct {
    // In the world.
    InstepVec3 centre;
    // In metres.
    InstepFixed radius;
    // On a body at the centre, in newton seconds. A negative one pulls.
    InstepFixed impulse;
    InstepFalloff falloff;
    // It strikes only colliders on one of these layers.
    uint32_t mask;
    uint64_t reserved[4];
} InstepBlast;

// A box of water, in which dynamic bodies float or sink.
typedef struct {
    // Its corners.
    InstepVec3 lower;
    InstepVec3 upper;
    // In kilograms a cubic metre.
    InstepFixed density;
    // The rate at which a floating body loses its speed through the water, per second.
    InstepFixed linear_drag;
    // The rate at which it loses its spin, per second.
    InstepFixed angular_drag;
    // The water's own velocity, in m/s.
    InstepVec3 current;
    // It acts only on colliders on one of these layers.
    uint32_t mask;
    uint64_t reserved[4];
} InstepWater;

// Where and how hard two convex parts touch.
typedef struct {
    InstepColliderId collider_a;
    InstepColliderId collider_b;
    // Each collider's triangle or child. A convex shape is part 0.
    uint32_t part_a;
    uint32_t part_b;
    // The deepest point, in the world.
    InstepVec3 point;
    // Of unit length, from the first collider to the second.
    InstepVec3 normal;
    // Along the normal over the last step, in newton seconds.
    InstepFixed impulse;
    uint64_t reserved[2];
} InstepContact;

// Something that happened in a step. The fields that its kind does not name are zero.
typedef struct {
    InstepEventKind kind;
    InstepContact contact;
    InstepBodyId body;
    InstepJointId joint;
    uint32_t element;
    uint32_t count;
    uint64_t reserved[4];
} InstepEvent;

// Which colliders a query may find.
typedef struct {
    // Only those on one of these layers.
    uint32_t mask;
    // Whether it finds sensors too.
    bool sensors;
    // Whether it leaves out bodies of each kind.
    bool skip_static;
    bool skip_kinematic;
    bool skip_dynamic;
    // A body to leave out, such as the one that asks; or zero.
    InstepBodyId skip_body;
    uint64_t reserved[4];
} InstepFilter;

// The first collider that a ray or a shape meets.
typedef struct {
    // If this is false, all else is zero.
    bool found;
    // The collider's triangle or child. A convex shape is part 0.
    uint32_t part;
    InstepColliderId collider;
    // In lengths of the direction.
    InstepFixed time;
    // In the world.
    InstepVec3 point;
    // Of unit length, out of the collider.
    InstepVec3 normal;
    uint64_t reserved[2];
} InstepHit;

// Where a ray first meets a soft body.
typedef struct {
    // If this is false, all else is zero.
    bool found;
    // The index of the edge, triangle or tetrahedron.
    uint32_t element;
    // That of its particle which is nearest the point.
    uint32_t particle;
    InstepBodyId body;
    // In lengths of the direction.
    InstepFixed time;
    // In the world.
    InstepVec3 point;
    // Of unit length, and against the ray.
    InstepVec3 normal;
    uint64_t reserved[2];
} InstepSoftHit;

// The point of a collider's surface that is nearest to another point.
typedef struct {
    // If this is false, all else is zero.
    bool found;
    // The collider's triangle or child.
    uint32_t part;
    InstepColliderId collider;
    // In metres, and negative inside a solid.
    InstepFixed distance;
    // In the world.
    InstepVec3 point;
    // Of unit length, out of the collider.
    InstepVec3 normal;
    uint64_t reserved[2];
} InstepClosest;

// Names a saved world within this process. Zero names none.
typedef struct {
    uint64_t bits;
} InstepSnapshotId;

// What came of it, and where.
typedef struct {
    InstepVerdictKind kind;
    uint64_t step;
    uint64_t reserved[4];
} InstepVerdict;

// What a joint can do. `INSTEP_FIXED_MIN` and `INSTEP_FIXED_MAX` mean no limit.
typedef struct {
    // The least value, in radians or metres.
    InstepFixed lower;
    // The greatest.
    InstepFixed upper;
    // The greatest speed either way, per second.
    InstepFixed speed;
    // The greatest torque or force either way.
    InstepFixed effort;
} InstepLimits;

// The mass of a link or a payload.
typedef struct {
    // In units of 2^`exponent` kg.
    InstepFixed mass;
    // The centre of mass, in metres.
    InstepVec3 centre;
    // The columns of the inertia tensor about that centre, in units of 2^`exponent` kg m².
    InstepVec3 tensor_x;
    InstepVec3 tensor_y;
    InstepVec3 tensor_z;
    // From -64 to 64. A fingertip's 1e-9 kg m² would otherwise be four steps of a number.
    int32_t exponent;
} InstepInertia;

// A rigid part of a robot, with the joint that attaches it to its parent. Frames are those of URDF.
// `instep robot bake --language c` prints a robot's links.
typedef struct {
    // The index of an earlier link, or `INSTEP_NO_INDEX` for the robot's base.
    uint32_t parent;
    InstepLinkKind kind;
    // Where the joint is, in the parent's frame.
    InstepPose origin;
    // Of unit length, in this link's frame.
    InstepVec3 axis;
    InstepLimits limits;
    // The link whose joint this one follows as `multiplier * leader + offset`, or `INSTEP_NO_INDEX`.
    uint32_t leader;
    InstepFixed multiplier;
    InstepFixed offset;
    // In this link's frame.
    InstepInertia inertia;
    uint64_t reserved[2];
} InstepLink;

// Room for a robot of up to `INSTEP_MAX_LINKS` links, on a fixed base. Do not copy or move it.
//
// Arrays of joint values, speeds and efforts have an entry for each joint that moves on its own, in
// the order of the links. A function's `count` is the length of each. Poses are in the base's frame.
typedef struct {
    uint64_t opaque[INSTEP_ROBOT_WORDS];
} InstepRobot;

// A joint's friction and rotor inertia, on the link's side of its gears. Each is from 0 to 1e6.
typedef struct {
    // Viscous friction, in N·s/m or N·m·s/rad.
    InstepFixed damping;
    // Dry friction, in N or N·m.
    InstepFixed friction;
    // The inertia of a rotor times the square of its gearing, in kg or kg·m².
    InstepFixed armature;
} InstepLosses;

// Where the tool or a link should be.
typedef struct {
    InstepPose pose;
    InstepAim aim;
    // The link whose own frame is aimed, or `INSTEP_NO_INDEX` for the tool.
    uint32_t link;
    // Of unit length, in that frame.
    InstepVec3 axis;
    // Of unit length, in the base's frame.
    InstepVec3 toward;
    // How much the position along each axis of the base matters, from 0 to 1. At 0 it is free.
    InstepVec3 position_weights;
    // How much the rotation about each matters.
    InstepVec3 rotation_weights;
    // How near counts as met, up to 1.
    InstepFixed metres;
    // How small an angle counts as met, up to 1.
    InstepFixed radians;
    uint64_t reserved[8];
} InstepGoal;

// The velocity of a frame, in the axes of the base.
typedef struct {
    // In m/s.
    InstepVec3 linear;
    // In rad/s.
    InstepVec3 angular;
} InstepTwist;

// How near a goal the joints have come.
typedef struct {
    // Whether the goal is met, within the joints' limits.
    bool solved;
    // How many sets of joint values were tried.
    uint32_t iterations;
    // In metres, over the axes that matter.
    InstepFixed position_error;
    // In radians, over the axes that matter.
    InstepFixed rotation_error;
    uint64_t reserved[2];
} InstepOutcome;

// Room for what follows a moving goal, one tick at a time. No joint leaves its range or exceeds its
// speed: the tool lags instead.
typedef struct {
    uint64_t opaque[INSTEP_TRACKER_WORDS];
} InstepTracker;

// Room for a move of the joints to a target that may change in any tick, with no jump in speed or
// acceleration. All joints come to rest together.
typedef struct {
    uint64_t opaque[INSTEP_TRAJECTORY_WORDS];
} InstepTrajectory;

// How fast something may move.
typedef struct {
    // Per second.
    InstepFixed speed;
    // Per second squared.
    InstepFixed acceleration;
    // Per second cubed.
    InstepFixed jerk;
} InstepRateLimits;

// How far a move has come.
typedef struct {
    // Whether it is at rest on its target.
    bool finished;
    // Seconds until it is at rest.
    InstepFixed remaining;
    uint64_t reserved[2];
} InstepProgress;

// Describes a line or an arc of the tool, from rest to rest. The rotation turns about one axis.
typedef struct {
    InstepPose start;
    InstepPose end;
    // Whether it is the arc through `via`.
    bool is_arc;
    InstepVec3 via;
    // In metres. They bound the lengths of the vectors, an arc's centripetal parts included.
    InstepRateLimits linear;
    // In radians.
    InstepRateLimits angular;
    // The seconds between steps.
    InstepFixed period;
    uint64_t reserved[8];
} InstepToolMoveDef;

// Room for such a move, which gives a pose in each tick for a tracker to follow.
typedef struct {
    uint64_t opaque[160];
} InstepToolMove;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why the last refused call on this thread was refused, in UTF-8. It is never null, and lasts
// until the next refusal. In firmware there is one message for the whole program.
const char *instep_error_message(void);

// An integer, exactly.
InstepFixed instep_fixed_from_int(int32_t value);

// The integer part, rounded toward zero.
int32_t instep_fixed_to_int(InstepFixed x);

// The nearest number, saturating. NaN gives zero.
InstepFixed instep_fixed_from_double(double value);

// The nearest `double`, which is exact within 2,097,152 of zero.
double instep_fixed_to_double(InstepFixed x);

// Reads a decimal, such as `-2.5e-3`, as the nearest number.
InstepStatus instep_fixed_parse(const char *text, InstepFixed *x);

// Writes the shortest decimal that reads back as `x`, as a list that ends with a zero. It takes at
// most 24 bytes. Firmware lacks this.
InstepStatus instep_fixed_format(InstepFixed x, char *text, size_t capacity, size_t *count);

// `a + b`, which wraps on overflow.
InstepFixed instep_fixed_add(InstepFixed a, InstepFixed b);

// `a - b`, which wraps on overflow.
InstepFixed instep_fixed_sub(InstepFixed a, InstepFixed b);

// `a * b`, which wraps on overflow.
InstepFixed instep_fixed_mul(InstepFixed a, InstepFixed b);

// `a / b`, which saturates, also when `b` is zero. `0 / 0` is 0.
InstepFixed instep_fixed_div(InstepFixed a, InstepFixed b);

// `a` to the power `b`, which saturates. A negative `a` to a fractional power gives 0.
InstepFixed instep_fixed_pow(InstepFixed a, InstepFixed b);

// The magnitude.
InstepFixed instep_fixed_abs(InstepFixed x);

// The greatest integer that is not above `x`.
InstepFixed instep_fixed_floor(InstepFixed x);

// The least integer that is not below `x`.
InstepFixed instep_fixed_ceil(InstepFixed x);

// The nearest integer.
InstepFixed instep_fixed_round(InstepFixed x);

// The square root. A negative number gives 0.
InstepFixed instep_fixed_sqrt(InstepFixed x);

// The sine of an angle in radians.
InstepFixed instep_fixed_sin(InstepFixed x);

// The cosine.
InstepFixed instep_fixed_cos(InstepFixed x);

// The tangent.
InstepFixed instep_fixed_tan(InstepFixed x);

// The angle with this sine. `x` is first held between -1 and 1.
InstepFixed instep_fixed_asin(InstepFixed x);

// The angle with this cosine. `x` is first held between -1 and 1.
InstepFixed instep_fixed_acos(InstepFixed x);

// e to the power `x`, which saturates.
InstepFixed instep_fixed_exp(InstepFixed x);

// The natural logarithm. Zero and negative numbers give the least number.
InstepFixed instep_fixed_ln(InstepFixed x);

// The angle of the point (`x`, `y`), from -π to π.
InstepFixed instep_fixed_atan2(InstepFixed y, InstepFixed x);

// `a + b`.
InstepVec3 instep_vec3_add(InstepVec3 a, InstepVec3 b);

// `a - b`.
InstepVec3 instep_vec3_sub(InstepVec3 a, InstepVec3 b);

// A vector times a number.
InstepVec3 instep_vec3_scale(InstepVec3 vector, InstepFixed factor);

// The dot product, rounded once.
InstepFixed instep_vec3_dot(InstepVec3 a, InstepVec3 b);

// The cross product.
InstepVec3 instep_vec3_cross(InstepVec3 a, InstepVec3 b);

// The length.
InstepFixed instep_vec3_length(InstepVec3 vector);

// The unit vector along this one. Zero gives zero.
InstepVec3 instep_vec3_normalize(InstepVec3 vector);

// A right-handed turn about a unit axis, in radians.
InstepQuat instep_quat_from_axis_angle(InstepVec3 axis, InstepFixed angle);

// The shortest turn that takes one unit vector to another.
InstepQuat instep_quat_from_rotation_arc(InstepVec3 from, InstepVec3 to);

// The rotation by `b`, and then by `a`.
InstepQuat instep_quat_mul(InstepQuat a, InstepQuat b);

// The opposite rotation.
InstepQuat instep_quat_inverse(InstepQuat rotation);

// The unit quaternion along this one. Zero gives no rotation.
InstepQuat instep_quat_normalize(InstepQuat quat);

// A vector after a rotation.
InstepVec3 instep_quat_rotate(InstepQuat rotation, InstepVec3 vector);

// Turns from `a` at 0 to `b` at 1 the short way round, at constant speed.
InstepQuat instep_quat_slerp(InstepQuat a, InstepQuat b, InstepFixed t);

// A pose at a position, and not turned.
InstepPose instep_pose_at(InstepVec3 position);

// The pose of a child in its parent's own parent.
InstepPose instep_pose_mul(InstepPose parent, InstepPose child);

// The pose that undoes this one.
InstepPose instep_pose_inverse(InstepPose pose);

// Takes a point from a frame to its parent.
InstepVec3 instep_pose_transform_point(InstepPose pose, InstepVec3 point);

// Sets up a digest of nothing. `size` is `sizeof *digest`.
InstepStatus instep_digest_init(InstepDigest *digest, size_t size);

// Adds numbers.
InstepStatus instep_digest_add(InstepDigest *digest, const InstepFixed *numbers, size_t count);

// The hash of all that has been added so far.
InstepStatus instep_digest_hash(const InstepDigest *digest, uint64_t *hash);

// The release of the library that is running, such as "0.1.0".
const char *instep_version(void);

// Peers reach the same hashes only if this is the same for them all.
uint32_t instep_simulation_version(void);

// Earth's gravity along -Y, and 60 steps a second.
InstepSettings instep_default_settings(void);

// Makes an empty world.
InstepStatus instep_world_create(const InstepSettings *settings, InstepWorldId *world);

// Makes a world from a scene file. Its steps also make the changes that the scene has due.
InstepStatus instep_world_load(const char *path, InstepWorldId *world);

// Frees a world with all that is in it. Its snapshots and shapes remain.
InstepStatus instep_world_destroy(InstepWorldId world);

// Takes one step. The changes that its scene has due count as calls of their own, so those before a
// refusal stay made.
InstepStatus instep_world_step(InstepWorldId world);

// Has its steps shared among from 1 to 256 threads, which the library starts. Every number gives the same
// results. At first it is 1, the caller's thread.
InstepStatus instep_world_set_threads(InstepWorldId world, uint32_t threads);

// How many steps have been taken.
InstepStatus instep_world_step_count(InstepWorldId world, uint64_t *steps);

// A hash of all that bears on the future, equal on every machine and from every language.
InstepStatus instep_world_hash(InstepWorldId world, uint64_t *hash);

// Reads the settings.
InstepStatus instep_world_get_settings(InstepWorldId world, InstepSettings *settings);

// Replaces the settings. A change of gravity wakes every body.
InstepStatus instep_world_set_settings(InstepWorldId world, const InstepSettings *settings);

// Sets the corners of the box that bodies are disabled for leaving.
InstepStatus instep_world_set_bounds(InstepWorldId world, InstepVec3 lower, InstepVec3 upper);

// The body that has a name in the world's scene.
InstepStatus instep_world_find_body(InstepWorldId world, const char *name, InstepBodyId *body);

// The joint that has a name in the world's scene.
InstepStatus instep_world_find_joint(InstepWorldId world, const char *name, InstepJointId *joint);

// A ball.
InstepStatus instep_shape_sphere(InstepFixed radius, InstepShapeId *shape);

// A box.
InstepStatus instep_shape_cuboid(InstepVec3 half_extents, InstepShapeId *shape);

// A cylinder with round ends. `half_height` is that of the straight part.
InstepStatus instep_shape_capsule(InstepFixed half_height, InstepFixed radius, InstepShapeId *shape);

// A cylinder with flat ends.
InstepStatus instep_shape_cylinder(InstepFixed half_height, InstepFixed radius, InstepShapeId *shape);

// A cone with its tip upward.
InstepStatus instep_shape_cone(InstepFixed half_height, InstepFixed radius, InstepShapeId *shape);

// All that lies behind a plane, which is `offset` from the origin along its unit normal.
InstepStatus instep_shape_plane(InstepVec3 normal, InstepFixed offset, InstepShapeId *shape);

// The convex hull of some points.
InstepStatus instep_shape_hull(const InstepVec3 *points, size_t count, InstepShapeId *shape);

// A surface of triangles.
InstepStatus instep_shape_mesh(const InstepVec3 *vertices,
                               size_t vertex_count,
                               const InstepTriangle *triangles,
                               size_t triangle_count,
                               InstepShapeId *shape);

// A grid of heights, row by row. A row has `columns` of them, along X. It is centred on the origin.
InstepStatus instep_shape_height_field(const InstepFixed *heights,
                                       size_t count,
                                       size_t columns,
                                       InstepFixed spacing_x,
                                       InstepFixed spacing_z,
                                       InstepShapeId *shape);

// Convex shapes that move as one.
InstepStatus instep_shape_compound(const InstepChild *children, size_t count, InstepShapeId *shape);

// Gives up the id. Colliders and compounds that use the shape keep it.
InstepStatus instep_shape_destroy(InstepShapeId shape);

// A body at rest at the origin, whose mass comes from its colliders.
InstepBodyDef instep_default_body(InstepBodyKind kind);

// Adds a body with its colliders, which get the ordinals from 0.
InstepStatus instep_body_create(InstepWorldId world,
                                const InstepBodyDef *def,
                                const InstepColliderDef *colliders,
                                size_t count,
                                InstepBodyId *body);

// Removes a body of any kind, with its colliders, joints and wheels.
InstepStatus instep_body_destroy(InstepWorldId world, InstepBodyId body);

// Whether an id names a body that is in the world now.
InstepStatus instep_body_exists(InstepWorldId world, InstepBodyId body, bool *exists);

// Reads one body.
InstepStatus instep_body_get_state(InstepWorldId world, InstepBodyId body, InstepBodyState *state);

// Lists every body, in order of index.
InstepStatus instep_world_bodies(InstepWorldId world, InstepBodyId *bodies, size_t capacity, size_t *count);

// Lists the bodies that the last step moved. A restore may move any others too.
InstepStatus instep_world_moved_bodies(InstepWorldId world, InstepBodyId *bodies, size_t capacity, size_t *count);

// Stops two bodies from colliding with, or sensing, each other; or lets them again.
InstepStatus instep_body_set_excluded(InstepWorldId world, InstepBodyId body, InstepBodyId other, bool excluded);

// The surface that a collider has by default.
InstepMaterial instep_default_material(void);

// A solid collider of water's density at its body's origin.
InstepColliderDef instep_default_collider(InstepShapeId shape);

// Adds a collider to a body, and works out the body's mass again.
InstepStatus instep_collider_create(InstepWorldId world,
                                    InstepBodyId body,
                                    const InstepColliderDef *def,
                                    InstepColliderId *collider);

// Removes a collider. A dynamic body must be left with some mass.
InstepStatus instep_collider_destroy(InstepWorldId world, InstepColliderId collider);

// Reads a collider, apart from its shape.
InstepStatus instep_collider_get_def(InstepWorldId world, InstepColliderId collider, InstepColliderDef *def);

// Replaces all about a collider but its id.
InstepStatus instep_collider_set_def(InstepWorldId world, InstepColliderId collider, const InstepColliderDef *def);

// Lists a body's colliders.
InstepStatus instep_body_colliders(InstepWorldId world,
                                   InstepBodyId body,
                                   InstepColliderId *colliders,
                                   size_t capacity,
                                   size_t *count);

// Sets the materials that a collider's triangles or children may have. They are numbered from 1.
InstepStatus instep_collider_set_materials(InstepWorldId world,
                                           InstepColliderId collider,
                                           const InstepMaterial *materials,
                                           size_t count);

// Gives the parts from `first` on the materials of these numbers. Zero is the collider's own.
InstepStatus instep_collider_set_part_materials(InstepWorldId world,
                                                InstepColliderId collider,
                                                uint32_t first,
                                                const uint8_t *numbers,
                                                size_t count);

// Replaces a rectangle of a height field's heights, which is `columns` wide.
InstepStatus instep_collider_set_heights(InstepWorldId world,
                                         InstepColliderId collider,
                                         uint32_t first_column,
                                         uint32_t first_row,
                                         uint32_t columns,
                                         const InstepFixed *heights,
                                         size_t count);

// Puts a body somewhere at once, meeting nothing on the way. Like each change below, it wakes it.
InstepStatus instep_body_set_pose(InstepWorldId world, InstepBodyId body, InstepPose pose);

// Has the next step carry a kinematic body there, pushing what is in the way.
InstepStatus instep_body_move_to(InstepWorldId world, InstepBodyId body, InstepPose pose);

// Sets the velocity of its centre of mass, in m/s.
InstepStatus instep_body_set_velocity(InstepWorldId world, InstepBodyId body, InstepVec3 velocity);

// Sets its spin about world axes, in rad/s.
InstepStatus instep_body_set_angular_velocity(InstepWorldId world, InstepBodyId body, InstepVec3 spin);

// Sets what moves it.
InstepStatus instep_body_set_kind(InstepWorldId world, InstepBodyId body, InstepBodyKind kind);

// Sets where its mass comes from.
InstepStatus instep_body_set_mass(InstepWorldId world, InstepBodyId body, const InstepMass *mass);

// Sets the rates at which its velocity and its spin decay, per second.
InstepStatus instep_body_set_damping(InstepWorldId world, InstepBodyId body, InstepFixed linear, InstepFixed angular);

// Sets the multiple of gravity that it feels.
InstepStatus instep_body_set_gravity_scale(InstepWorldId world, InstepBodyId body, InstepFixed scale);

// Sets its locks, and stops any motion on those axes.
InstepStatus instep_body_set_locks(InstepWorldId world, InstepBodyId body, InstepLocks locks);

// Sets whether it is swept as closely as a bullet needs.
InstepStatus instep_body_set_ccd(InstepWorldId world, InstepBodyId body, bool ccd);

// Sets whether one-way platforms let it fall through.
InstepStatus instep_body_set_drops_through(InstepWorldId world, InstepBodyId body, bool drops);

// Sets whether it stays awake however still it is.
InstepStatus instep_body_set_never_sleep(InstepWorldId world, InstepBodyId body, bool never);

// Sets whether it takes part in the simulation.
InstepStatus instep_body_set_enabled(InstepWorldId world, InstepBodyId body, bool enabled);

// Sets its tag. This alone does not wake it.
InstepStatus instep_body_set_tag(InstepWorldId world, InstepBodyId body, uint64_t tag);

// Wakes it and its island.
InstepStatus instep_body_wake(InstepWorldId world, InstepBodyId body);

// Pushes a dynamic body on its centre of mass through the next step, in newtons and world axes.
InstepStatus instep_body_apply_force(InstepWorldId world, InstepBodyId body, InstepVec3 force);

// Pushes it on a point in the world through the next step, in newtons.
InstepStatus instep_body_apply_force_at(InstepWorldId world, InstepBodyId body, InstepVec3 force, InstepVec3 point);

// Turns it through the next step, in newton metres.
InstepStatus instep_body_apply_torque(InstepWorldId world, InstepBodyId body, InstepVec3 torque);

// Strikes it on its centre of mass at once, in newton seconds.
InstepStatus instep_body_apply_impulse(InstepWorldId world, InstepBodyId body, InstepVec3 impulse);

// Strikes it on a point in the world at once, in newton seconds.
InstepStatus instep_body_apply_impulse_at(InstepWorldId world, InstepBodyId body, InstepVec3 impulse, InstepVec3 point);

// Spins it at once, in newton metre seconds.
InstepStatus instep_body_apply_angular_impulse(InstepWorldId world, InstepBodyId body, InstepVec3 impulse);

// Writes the pose of each of `count` bodies.
InstepStatus instep_world_read_poses(InstepWorldId world, const InstepBodyId *bodies, InstepPose *poses, size_t count);

// Writes the pose and the velocities of each of `count` bodies.
InstepStatus instep_world_read_motions(InstepWorldId world,
                                       const InstepBodyId *bodies,
                                       InstepMotion *motions,
                                       size_t count);

// Writes the pose of each of `count` bodies in floats, for drawing.
InstepStatus instep_world_read_float_poses(InstepWorldId world,
                                           const InstepBodyId *bodies,
                                           InstepFloatPose *poses,
                                           size_t count);

// A motor with no limits, whose other numbers are zero.
InstepMotor instep_default_motor(InstepMotorMode mode);

// An unbreakable joint at a point in the world, with X as its axis. Its freedoms are all free.
InstepJointDef instep_default_joint(InstepJointKind kind, InstepBodyId body_a, InstepBodyId body_b, InstepVec3 anchor);

// Adds a joint.
InstepStatus instep_joint_create(InstepWorldId world, const InstepJointDef *def, InstepJointId *joint);

// Removes a joint.
InstepStatus instep_joint_destroy(InstepWorldId world, InstepJointId joint);

// Whether an id names a joint that is in the world now. One that has broken is not.
InstepStatus instep_joint_exists(InstepWorldId world, InstepJointId joint, bool *exists);

// Reads how a joint stands, and what it bears.
InstepStatus instep_joint_get_state(InstepWorldId world, InstepJointId joint, InstepJointState *state);

// Reads what a joint is.
InstepStatus instep_joint_get_def(InstepWorldId world, InstepJointId joint, InstepJointDef *def);

// Replaces all about a joint but its index and its bodies. It keeps its impulses.
InstepStatus instep_joint_set_def(InstepWorldId world, InstepJointId joint, const InstepJointDef *def);

// Replaces the motor of a hinge, a slider or a distance joint.
InstepStatus instep_joint_set_motor(InstepWorldId world, InstepJointId joint, const InstepMotor *motor);

// Lists every joint, in order of index.
InstepStatus instep_world_joints(InstepWorldId world, InstepJointId *joints, size_t capacity, size_t *count);

// A character that stands still.
InstepCharacterDef instep_default_character(void);

// Adds a character: a kinematic body with one capsule. It is destroyed as any body is.
InstepStatus instep_character_create(InstepWorldId world,
                                     const InstepBodyDef *body,
                                     const InstepColliderDef *capsule,
                                     const InstepCharacterDef *def,
                                     InstepBodyId *character);

// Reads how a character has moved.
InstepStatus instep_character_get_state(InstepWorldId world, InstepBodyId character, InstepCharacterState *state);

// Reads how it is told to move.
InstepStatus instep_character_get_def(InstepWorldId world, InstepBodyId character, InstepCharacterDef *def);

// Replaces that.
InstepStatus instep_character_set_def(InstepWorldId world, InstepBodyId character, const InstepCharacterDef *def);

// Sets its `walk` alone, which holds until it is set again.
InstepStatus instep_character_walk(InstepWorldId world, InstepBodyId character, InstepVec3 velocity);

// Adds to its velocity: a jump, or a knock.
InstepStatus instep_character_launch(InstepWorldId world, InstepBodyId character, InstepVec3 velocity);

// Makes it crouch or stand, where there is room. The height is from end to end.
InstepStatus instep_character_set_height(InstepWorldId world, InstepBodyId character, InstepFixed height);

// Lists what it ran into or lay against in the last step.
InstepStatus instep_character_hits(InstepWorldId world,
                                   InstepBodyId character,
                                   InstepGround *hits,
                                   size_t capacity,
                                   size_t *count);

// A vehicle whose controls are at rest.
InstepVehicleDef instep_default_vehicle(void);

// A wheel whose width and travel suit its radius.
InstepWheelDef instep_default_wheel(InstepVec3 position, InstepFixed radius);

// Lists the four wheels of an ordinary car, mirrored from its front left one.
InstepStatus instep_default_wheels(InstepVec3 front_left,
                                   InstepFixed radius,
                                   InstepWheelDef *wheels,
                                   size_t capacity,
                                   size_t *count);

// Gives a dynamic body wheels. The body's id then names the vehicle.
InstepStatus instep_vehicle_create(InstepWorldId world,
                                   InstepBodyId body,
                                   const InstepVehicleDef *def,
                                   const InstepWheelDef *wheels,
                                   size_t count);

// Takes a vehicle's wheels away, and leaves its body.
InstepStatus instep_vehicle_destroy(InstepWorldId world, InstepBodyId vehicle);

// Sets its throttle, brake and steering, which hold until they are set again.
InstepStatus instep_vehicle_drive(InstepWorldId world,
                                  InstepBodyId vehicle,
                                  InstepFixed throttle,
                                  InstepFixed brake,
                                  InstepFixed steer);

// Reads how it moves.
InstepStatus instep_vehicle_get_state(InstepWorldId world, InstepBodyId vehicle, InstepVehicleState *state);

// Reads what it is, and how it is driven.
InstepStatus instep_vehicle_get_def(InstepWorldId world, InstepBodyId vehicle, InstepVehicleDef *def);

// Replaces that.
InstepStatus instep_vehicle_set_def(InstepWorldId world, InstepBodyId vehicle, const InstepVehicleDef *def);

// Lists its wheels, in the order that they were given.
InstepStatus instep_vehicle_wheels(InstepWorldId world,
                                   InstepBodyId vehicle,
                                   InstepWheelState *wheels,
                                   size_t capacity,
                                   size_t *count);

// Replaces one of them. They are numbered from 0.
InstepStatus instep_vehicle_set_wheel(InstepWorldId world,
                                      InstepBodyId vehicle,
                                      uint32_t number,
                                      const InstepWheelDef *def);

// A rope along a parabola, whose middle is `sag` from that of the straight one. Its particles count
// from 0 at `start` to `segments` at `end`.
InstepStatus instep_soft_shape_rope(InstepVec3 start,
                                    InstepVec3 end,
                                    InstepVec3 sag,
                                    uint32_t segments,
                                    InstepSoftShapeId *shape);

// A parallelogram of cloth. The particle that is `a` and `b` cells along its sides from `corner` has
// the index `a * (cells_b + 1) + b`.
InstepStatus instep_soft_shape_sheet(InstepVec3 corner,
                                     InstepVec3 side_a,
                                     InstepVec3 side_b,
                                     uint32_t cells_a,
                                     uint32_t cells_b,
                                     InstepSoftShapeId *shape);

// Cloth in the shape of a mesh. Vertices that no triangle has are left out.
InstepStatus instep_soft_shape_cloth(const InstepVec3 *vertices,
                                     size_t vertex_count,
                                     const InstepTriangle *triangles,
                                     size_t triangle_count,
                                     InstepSoftShapeId *shape);

// A closed sphere of cloth: an icosahedron whose triangles are split into four, `splits` times.
InstepStatus instep_soft_shape_ball(InstepFixed radius, uint32_t splits, InstepSoftShapeId *shape);

// A solid box about the origin. Each cell is five tetrahedra.
InstepStatus instep_soft_shape_block(InstepVec3 half_extents,
                                     uint32_t cells_x,
                                     uint32_t cells_y,
                                     uint32_t cells_z,
                                     InstepSoftShapeId *shape);

// A solid in the shape of a closed mesh, which becomes its skin. Its particles are about `spacing` apart.
InstepStatus instep_soft_shape_filled(const InstepVec3 *vertices,
                                      size_t vertex_count,
                                      const InstepTriangle *triangles,
                                      size_t triangle_count,
                                      InstepFixed spacing,
                                      InstepSoftShapeId *shape);

// A particle at each point, joined by elements of `corners` indices each: 2 for a rope or a net, 3
// for cloth, and 4 for a solid.
InstepStatus instep_soft_shape_tables(const InstepVec3 *points,
                                      size_t point_count,
                                      const uint32_t *indices,
                                      size_t index_count,
                                      uint32_t corners,
                                      InstepSoftShapeId *shape);

// Gives up the id. Soft bodies that have the shape keep it.
InstepStatus instep_soft_shape_destroy(InstepSoftShapeId shape);

// A soft body of `mass` kilograms, at rest where the points of its shape are.
InstepSoftDef instep_default_soft(InstepFixed mass);

// Adds a rope, some cloth or a soft solid. It is placed, pushed and destroyed as any body is.
InstepStatus instep_soft_create(InstepWorldId world,
                                InstepSoftShapeId shape,
                                const InstepSoftDef *def,
                                InstepBodyId *soft);

// Reads a soft body, without its particles.
InstepStatus instep_soft_get_state(InstepWorldId world, InstepBodyId soft, InstepSoftState *state);

// Replaces its properties.
InstepStatus instep_soft_set_properties(InstepWorldId world, InstepBodyId soft, const InstepSoftProperties *properties);

// Changes what it collides with.
InstepStatus instep_soft_set_layers(InstepWorldId world, InstepBodyId soft, InstepLayers layers);

// Puts one particle at a position in the world, with a velocity.
InstepStatus instep_soft_set_particle(InstepWorldId world,
                                      InstepBodyId soft,
                                      uint32_t particle,
                                      InstepVec3 position,
                                      InstepVec3 velocity);

// Pins a particle where it is, `to` a rigid body, or to the world if that id is zero.
InstepStatus instep_soft_pin(InstepWorldId world, InstepBodyId soft, uint32_t particle, InstepBodyId to);

// Pins it at an `anchor` in that body's frame, or in the world. Call this again to drag it.
InstepStatus instep_soft_pin_at(InstepWorldId world,
                                InstepBodyId soft,
                                uint32_t particle,
                                InstepBodyId to,
                                InstepVec3 anchor);

// Lets a particle go, if it is pinned.
InstepStatus instep_soft_release(InstepWorldId world, InstepBodyId soft, uint32_t particle);

// Lists where each particle is in the world.
InstepStatus instep_soft_positions(InstepWorldId world,
                                   InstepBodyId soft,
                                   InstepVec3 *positions,
                                   size_t capacity,
                                   size_t *count);

// Lists how fast each moves, in m/s.
InstepStatus instep_soft_velocities(InstepWorldId world,
                                    InstepBodyId soft,
                                    InstepVec3 *velocities,
                                    size_t capacity,
                                    size_t *count);

// Lists where each is in floats, for drawing.
InstepStatus instep_soft_float_positions(InstepWorldId world,
                                         InstepBodyId soft,
                                         InstepFloat3 *positions,
                                         size_t capacity,
                                         size_t *count);

// Lists the particles of each piece of its surface that is not torn. A rope's repeat their last.
InstepStatus instep_soft_facets(InstepWorldId world,
                                InstepBodyId soft,
                                InstepTriangle *facets,
                                size_t capacity,
                                size_t *count);

// Lists where each vertex of the mesh that it fills now is, for drawing.
InstepStatus instep_soft_skin(InstepWorldId world,
                              InstepBodyId soft,
                              InstepFloat3 *vertices,
                              size_t capacity,
                              size_t *count);

// A blast that fades evenly to nothing at its radius.
InstepBlast instep_default_blast(InstepVec3 centre, InstepFixed radius, InstepFixed impulse);

// Strikes each dynamic body within a blast's radius.
InstepStatus instep_world_apply_blast(InstepWorldId world, const InstepBlast *blast);

// Still, fresh water.
InstepWater instep_default_water(InstepVec3 lower, InstepVec3 upper);

// Adds a volume of water under a number of your choice, or replaces the one that has it.
InstepStatus instep_world_set_water(InstepWorldId world, uint32_t number, const InstepWater *water);

// Removes a volume of water.
InstepStatus instep_world_remove_water(InstepWorldId world, uint32_t number);

// Lists what the last step reported, in the order that it did.
InstepStatus instep_world_events(InstepWorldId world, InstepEvent *events, size_t capacity, size_t *count);

// Has steps also report when each pair of colliders begins and ceases to touch, whatever their parts do.
InstepStatus instep_world_set_collision_events(InstepWorldId world, bool on);

// Lists the contacts that have begun and not ended.
InstepStatus instep_world_contacts(InstepWorldId world, InstepContact *contacts, size_t capacity, size_t *count);

// The sum of the forces of a body's contacts on it, in newtons.
InstepStatus instep_body_contact_force(InstepWorldId world, InstepBodyId body, InstepVec3 *force);

// Every collider but sensors.
InstepFilter instep_default_filter(void);

// The first collider on the points `origin + direction * time`, for times up to `max_time`.
InstepStatus instep_world_cast_ray(InstepWorldId world,
                                   InstepVec3 origin,
                                   InstepVec3 direction,
                                   InstepFixed max_time,
                                   const InstepFilter *filter,
                                   InstepHit *hit);

// The first soft body that a ray meets. No other query meets them.
InstepStatus instep_world_cast_ray_soft(InstepWorldId world,
                                        InstepVec3 origin,
                                        InstepVec3 direction,
                                        InstepFixed max_time,
                                        const InstepFilter *filter,
                                        InstepSoftHit *hit);

// The first collider that a shape meets as it goes from `pose`, up to `max_time` lengths of `direction`.
InstepStatus instep_world_cast_shape(InstepWorldId world,
                                     InstepShapeId shape,
                                     InstepPose pose,
                                     InstepVec3 direction,
                                     InstepFixed max_time,
                                     const InstepFilter *filter,
                                     InstepHit *hit);

// Lists the colliders that overlap a shape.
InstepStatus instep_world_overlapping(InstepWorldId world,
                                      InstepShapeId shape,
                                      InstepPose pose,
                                      const InstepFilter *filter,
                                      InstepColliderId *colliders,
                                      size_t capacity,
                                      size_t *count);

// The nearest point on any collider within `max_distance`.
InstepStatus instep_world_closest_point(InstepWorldId world,
                                        InstepVec3 point,
                                        InstepFixed max_distance,
                                        const InstepFilter *filter,
                                        InstepClosest *closest);

// Saves all of a world that bears on its future, in a new snapshot.
InstepStatus instep_snapshot_create(InstepWorldId world, InstepSnapshotId *snapshot);

// Frees a snapshot.
InstepStatus instep_snapshot_destroy(InstepSnapshotId snapshot);

// Saves a world over an older snapshot, whose memory it reuses.
InstepStatus instep_world_save(InstepWorldId world, InstepSnapshotId snapshot);

// Goes back to a snapshot of this or any other world. Ids, sleep and events come back too. A
// recording takes back the steps since then, unless they are confirmed.
InstepStatus instep_world_restore(InstepWorldId world, InstepSnapshotId snapshot);

// Lists a snapshot's state as portable bytes. They only name its hulls, meshes and soft shapes.
InstepStatus instep_snapshot_state_bytes(InstepSnapshotId snapshot, uint8_t *bytes, size_t capacity, size_t *count);

// Lists the geometry that those bytes name, as portable bytes.
InstepStatus instep_snapshot_geometry_bytes(InstepSnapshotId snapshot, uint8_t *bytes, size_t capacity, size_t *count);

// Reads such bytes, from any language, as a new snapshot for `world`. A world of primitives needs no
// geometry. Bytes hold no scene, so if `world` was loaded from one, the snapshot goes on with that.
InstepStatus instep_snapshot_from_bytes(InstepWorldId world,
                                        const uint8_t *state,
                                        size_t state_count,
                                        const uint8_t *geometry,
                                        size_t geometry_count,
                                        InstepSnapshotId *snapshot);

// Starts recording from the present state. The whole state is kept after each step whose count is a
// multiple of `keyframe_interval`; with 0, only the first and the last are. All bytes of an earlier
// recording must have been taken.
InstepStatus instep_recording_start(InstepWorldId world, uint64_t keyframe_interval);

// Says that the steps up to this step count will not be rolled back, so that their bytes can be taken.
InstepStatus instep_recording_confirm(InstepWorldId world, uint64_t step);

// Confirms every step, and stops recording.
InstepStatus instep_recording_finish(InstepWorldId world);

// Lists the confirmed bytes that have not been taken yet. Joined in order, they make a replay file.
InstepStatus instep_recording_take(InstepWorldId world, uint8_t *bytes, size_t capacity, size_t *count);

// Simulates every step of a replay again, in whichever scalar it was recorded, and compares each hash.
InstepStatus instep_replay_verify(const uint8_t *bytes, size_t count, InstepVerdict *verdict);

// A massless link on the base, which does not move. Its axis is Z, and it has no limits.
InstepLink instep_default_link(void);

// Reads the links of a URDF, SDFormat or MJCF file, as a list. Firmware lacks this.
InstepStatus instep_links_load(const char *path, InstepLink *links, size_t capacity, size_t *count);

// Sets up a robot from links, which it copies. `size` is `sizeof *robot`. Its tool is its last link,
// and gravity is 9.81 m/s² along -Z.
InstepStatus instep_robot_init(InstepRobot *robot, size_t size, const InstepLink *links, size_t count);

// Lists each joint's limits, calibrated, and narrowed so that its followers keep theirs.
InstepStatus instep_robot_limits(const InstepRobot *robot, InstepLimits *limits, size_t capacity, size_t *count);

// Chooses the tool's link, and its pose on that link.
InstepStatus instep_robot_set_tool(InstepRobot *robot, uint32_t link, InstepPose offset);

// Sets the mass that the tool carries, in the tool's frame.
InstepStatus instep_robot_set_payload(InstepRobot *robot, const InstepInertia *payload);

// Sets the acceleration of free fall, as for an arm on a wall.
InstepStatus instep_robot_set_gravity(InstepRobot *robot, InstepVec3 gravity);

// Has a joint count as its motor does: `model = ±reading + offset`.
InstepStatus instep_robot_calibrate(InstepRobot *robot, uint32_t joint, InstepFixed offset, bool reversed);

// The torques and forces that hold the robot and its payload still.
InstepStatus instep_robot_gravity_efforts(const InstepRobot *robot,
                                          const InstepFixed *values,
                                          InstepFixed *efforts,
                                          size_t count);

// Holds each effort to its joint's limit, and says whether any was over.
InstepStatus instep_robot_limit_efforts(const InstepRobot *robot, InstepFixed *efforts, size_t count, bool *was_over);

// The torques and forces that produce these accelerations, with gravity and the payload. `losses`
// has an entry for each link, or none for ideal joints.
InstepStatus instep_robot_efforts(const InstepRobot *robot,
                                  const InstepLosses *losses,
                                  size_t loss_count,
                                  const InstepFixed *values,
                                  const InstepFixed *speeds,
                                  const InstepFixed *accelerations,
                                  InstepFixed *efforts,
                                  size_t count);

// The mass matrix, as `count` rows of `count` entries.
InstepStatus instep_robot_mass_matrix(const InstepRobot *robot,
                                      const InstepLosses *losses,
                                      size_t loss_count,
                                      const InstepFixed *values,
                                      InstepFixed *matrix,
                                      size_t count);

// The accelerations that these torques and forces produce.
InstepStatus instep_robot_accelerations(const InstepRobot *robot,
                                        const InstepLosses *losses,
                                        size_t loss_count,
                                        const InstepFixed *values,
                                        const InstepFixed *speeds,
                                        const InstepFixed *efforts,
                                        InstepFixed *accelerations,
                                        size_t count);

// The tool at a pose, to within 1e-5 m and 1e-5 rad.
InstepGoal instep_default_goal(InstepPose pose);

// Where a link is at these joint values. `INSTEP_NO_INDEX` is the tool.
InstepStatus instep_robot_pose(const InstepRobot *robot,
                               uint32_t link,
                               const InstepFixed *values,
                               size_t count,
                               InstepPose *pose);

// For each joint, the velocity of a link or the tool when that joint alone moves at unit speed.
InstepStatus instep_robot_jacobian(const InstepRobot *robot,
                                   uint32_t link,
                                   const InstepFixed *values,
                                   InstepTwist *columns,
                                   size_t count);

// Searches from `values` for joint values that meet a goal, and leaves the best that it finds there.
// They may be on another branch: to move a robot continuously, use a tracker.
InstepStatus instep_robot_search(const InstepRobot *robot,
                                 const InstepGoal *goal,
                                 uint32_t max_iterations,
                                 InstepFixed *values,
                                 size_t count,
                                 InstepOutcome *outcome);

// Sets up a tracker that is called every `period` seconds. `size` is `sizeof *tracker`. Spare joints
// drift back to `rest`. `max_steps` bounds the cost of a tick: 1 follows a smooth path, and 2 most.
InstepStatus instep_tracker_init(InstepTracker *tracker,
                                 size_t size,
                                 const InstepRobot *robot,
                                 const InstepFixed *rest,
                                 size_t count,
                                 InstepFixed period,
                                 uint32_t max_steps);

// Moves joint values toward a goal by one period's worth.
InstepStatus instep_tracker_track(const InstepTracker *tracker,
                                  const InstepRobot *robot,
                                  const InstepGoal *goal,
                                  InstepFixed *values,
                                  size_t count,
                                  InstepOutcome *outcome);

// The joint speeds that give the tool a velocity for `period` seconds, within the joints' limits.
// `fraction` is what the whole motion was slowed to for their sake, up to 1.
InstepStatus instep_robot_joint_speeds(const InstepRobot *robot,
                                       InstepTwist velocity,
                                       InstepFixed period,
                                       const InstepFixed *values,
                                       InstepFixed *speeds,
                                       size_t count,
                                       InstepFixed *fraction);

// Sets one up at rest, to be stepped every `period` seconds. `size` is `sizeof *trajectory`.
InstepStatus instep_trajectory_init(InstepTrajectory *trajectory,
                                    size_t size,
                                    const InstepRobot *robot,
                                    const InstepFixed *values,
                                    size_t count,
                                    InstepFixed period);

// Heads for a target from the present state, within the robot's ranges and speeds and these limits.
InstepStatus instep_trajectory_retarget(InstepTrajectory *trajectory,
                                        const InstepRobot *robot,
                                        const InstepFixed *target,
                                        const InstepRateLimits *limits,
                                        size_t count);

// Brings each joint to rest as soon as its limits allow, wherever that is.
InstepStatus instep_trajectory_stop(InstepTrajectory *trajectory);

// Goes on by one period, and writes the joints' values, speeds and accelerations.
InstepStatus instep_trajectory_step(InstepTrajectory *trajectory,
                                    InstepFixed *values,
                                    InstepFixed *speeds,
                                    InstepFixed *accelerations,
                                    size_t count,
                                    InstepProgress *progress);

// A straight line. Its limits and its period are yours to set.
InstepToolMoveDef instep_default_tool_move(InstepPose start, InstepPose end);

// Plans the quickest move within the limits. `size` is `sizeof *stroke`.
InstepStatus instep_tool_move_init(InstepToolMove *stroke, size_t size, const InstepToolMoveDef *def);

// Limits the speed to a fraction of the full, from 0 to 1, without leaving the path.
InstepStatus instep_tool_move_set_override(InstepToolMove *stroke, InstepFixed fraction);

// Goes on by one period, and gives the pose. Once it has finished, that is the end.
InstepStatus instep_tool_move_step(InstepToolMove *stroke, InstepPose *pose, InstepProgress *progress);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* INSTEP_H */


#ifndef INSTEP_SHORTHAND_H
#define INSTEP_SHORTHAND_H

#define INSTEP_OK INSTEP_STATUS_OK

// The bits of the number nearest to a constant, worked out by the compiler. In C, a static takes {INSTEP_BITS(0.5)}.
#define INSTEP_BITS(x) ((int64_t)((x) * 4294967296.0) + (int64_t)(2 * ((x) * 4294967296.0 - INSTEP_WHOLE_(x))))
#define INSTEP_WHOLE_(x) ((double)(int64_t)((x) * 4294967296.0))

#ifdef __cplusplus
#define INSTEP_LITERAL_(type) type
#else
#define INSTEP_LITERAL_(type) (type)
#endif

// A number, and a vector, from constants.
#define INSTEP_FIXED(x) (INSTEP_LITERAL_(InstepFixed){INSTEP_BITS(x)})
#define INSTEP_VEC3(x, y, z) (INSTEP_LITERAL_(InstepVec3){{INSTEP_BITS(x)}, {INSTEP_BITS(y)}, {INSTEP_BITS(z)}})

// The ends of the range. In a field that says so, either means no limit.
#define INSTEP_FIXED_MIN (INSTEP_LITERAL_(InstepFixed){INT64_MIN})
#define INSTEP_FIXED_MAX (INSTEP_LITERAL_(InstepFixed){INT64_MAX})

// No number, in a field that says it may have none.
#define INSTEP_FIXED_NONE INSTEP_FIXED_MIN

#ifdef __cplusplus
inline InstepFixed operator+(InstepFixed a, InstepFixed b) { return instep_fixed_add(a, b); }
inline InstepFixed operator-(InstepFixed a, InstepFixed b) { return instep_fixed_sub(a, b); }
inline InstepFixed operator*(InstepFixed a, InstepFixed b) { return instep_fixed_mul(a, b); }
inline InstepFixed operator/(InstepFixed a, InstepFixed b) { return instep_fixed_div(a, b); }
inline InstepFixed operator-(InstepFixed a) { return InstepFixed{0} - a; }
inline InstepFixed &operator+=(InstepFixed &a, InstepFixed b) { return a = a + b; }
inline InstepFixed &operator-=(InstepFixed &a, InstepFixed b) { return a = a - b; }
inline InstepFixed &operator*=(InstepFixed &a, InstepFixed b) { return a = a * b; }
inline InstepFixed &operator/=(InstepFixed &a, InstepFixed b) { return a = a / b; }
constexpr bool operator==(InstepFixed a, InstepFixed b) { return a.bits == b.bits; }
constexpr bool operator!=(InstepFixed a, InstepFixed b) { return a.bits != b.bits; }
constexpr bool operator<(InstepFixed a, InstepFixed b) { return a.bits < b.bits; }
constexpr bool operator>(InstepFixed a, InstepFixed b) { return a.bits > b.bits; }
constexpr bool operator<=(InstepFixed a, InstepFixed b) { return a.bits <= b.bits; }
constexpr bool operator>=(InstepFixed a, InstepFixed b) { return a.bits >= b.bits; }
inline InstepVec3 operator+(InstepVec3 a, InstepVec3 b) { return instep_vec3_add(a, b); }
inline InstepVec3 operator-(InstepVec3 a, InstepVec3 b) { return instep_vec3_sub(a, b); }
inline InstepVec3 operator-(InstepVec3 a) { return InstepVec3{} - a; }
inline InstepVec3 operator*(InstepVec3 a, InstepFixed b) { return instep_vec3_scale(a, b); }
inline InstepVec3 operator*(InstepFixed a, InstepVec3 b) { return b * a; }
inline InstepVec3 &operator+=(InstepVec3 &a, InstepVec3 b) { return a = a + b; }
inline InstepVec3 &operator-=(InstepVec3 &a, InstepVec3 b) { return a = a - b; }
inline InstepVec3 &operator*=(InstepVec3 &a, InstepFixed b) { return a = a * b; }
constexpr bool operator==(InstepVec3 a, InstepVec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
constexpr bool operator!=(InstepVec3 a, InstepVec3 b) { return !(a == b); }
inline InstepVec3 operator*(InstepQuat a, InstepVec3 b) { return instep_quat_rotate(a, b); }
inline InstepQuat operator*(InstepQuat a, InstepQuat b) { return instep_quat_mul(a, b); }
inline InstepPose operator*(InstepPose a, InstepPose b) { return instep_pose_mul(a, b); }
#endif

#endif  /* INSTEP_SHORTHAND_H */
