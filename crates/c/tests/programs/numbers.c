// The arithmetic, against that of doubles.
#include <math.h>
#include <string.h>

#include "check.h"

// Half a step of a number, which is all that rounding to the nearest may lose.
static const double HALF_STEP = 0.5 / 4294967296.0 + 1e-14;

static uint64_t seed = 1;

static InstepFixed random_within(double bound) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return instep_fixed_from_double(bound * ((double)(seed >> 11) / 4503599627370496.0 - 1));
}

static InstepVec3 random_vector(void) { return (InstepVec3){random_within(2), random_within(2), random_within(2)}; }

static double real(InstepFixed number) { return instep_fixed_to_double(number); }

static void check_same(InstepVec3 a, InstepVec3 b) { NEAR(instep_vec3_length(instep_vec3_sub(a, b)), 0, 1e-7); }

static void functions_agree_with_doubles(InstepFixed a, InstepFixed b) {
    const double x = real(a);
    const double y = real(b);
    NEAR(instep_fixed_add(a, b), x + y, 0);
    NEAR(instep_fixed_sub(a, b), x - y, 0);
    NEAR(instep_fixed_mul(a, b), x * y, HALF_STEP);
    NEAR(instep_fixed_div(a, b), x / y, HALF_STEP + fabs(x / y) * 1e-15);
    NEAR(instep_fixed_abs(a), fabs(x), 0);
    NEAR(instep_fixed_floor(a), floor(x), 0);
    NEAR(instep_fixed_ceil(a), ceil(x), 0);
    NEAR(instep_fixed_round(a), round(x), 0);
    CHECK(instep_fixed_to_int(a) == (int32_t)x);
    NEAR(instep_fixed_sqrt(a), x > 0 ? sqrt(x) : 0, HALF_STEP);
    NEAR(instep_fixed_sin(a), sin(x), 1e-8);
    NEAR(instep_fixed_cos(a), cos(x), 1e-8);
    NEAR(instep_fixed_tan(a), tan(x), 1e-8 * (1 + tan(x) * tan(x)));
    NEAR(instep_fixed_asin(a), asin(fmax(-1, fmin(x, 1))), 1e-8);
    NEAR(instep_fixed_acos(a), acos(fmax(-1, fmin(x, 1))), 1e-8);
    NEAR(instep_fixed_atan2(a, b), atan2(x, y), 1e-8);
    NEAR(instep_fixed_exp(a), exp(x), 1e-7);
    NEAR(instep_fixed_ln(instep_fixed_abs(a)), log(fabs(x)), 1e-8);
    NEAR(instep_fixed_pow(instep_fixed_exp(a), b), pow(real(instep_fixed_exp(a)), y), 1e-7 * (1 + exp(x * y)));
}

static void text_reads_back_as_the_same_bits(InstepFixed number) {
    char text[24];
    size_t count;
    OK(instep_fixed_format(number, text, sizeof text, &count));
    CHECK(count == strlen(text) + 1);
    InstepFixed read;
    OK(instep_fixed_parse(text, &read));
    CHECK(read.bits == number.bits);
}

// v cos t + (k x v) sin t + k (k . v) (1 - cos t), by Rodrigues.
static InstepVec3 turned(InstepVec3 v, InstepVec3 k, InstepFixed t) {
    InstepFixed along = instep_fixed_mul(instep_vec3_dot(k, v), instep_fixed_sub(INSTEP_FIXED(1), instep_fixed_cos(t)));
    InstepVec3 across = instep_vec3_scale(instep_vec3_cross(k, v), instep_fixed_sin(t));
    return instep_vec3_add(instep_vec3_add(instep_vec3_scale(v, instep_fixed_cos(t)), across),
                           instep_vec3_scale(k, along));
}

static void rotations_and_poses_obey_their_laws(void) {
    const InstepVec3 axis = instep_vec3_normalize(random_vector());
    const InstepVec3 point = random_vector();
    const InstepFixed angle = random_within(3);
    const InstepQuat turn = instep_quat_from_axis_angle(axis, angle);
    check_same(instep_quat_rotate(turn, point), turned(point, axis, angle));
    check_same(instep_quat_rotate(instep_quat_inverse(turn), turned(point, axis, angle)), point);

    const InstepPose moved = instep_pose_at(point);
    const InstepQuat half = instep_quat_slerp(moved.rotation, turn, INSTEP_FIXED(0.5));
    check_same(instep_quat_rotate(half, point), turned(point, axis, instep_fixed_div(angle, INSTEP_FIXED(2))));
    const InstepQuat other = instep_quat_normalize((InstepQuat){point.x, point.y, point.z, angle});
    check_same(instep_quat_rotate(instep_quat_mul(turn, other), point), turned(point, axis, angle));
    check_same(instep_quat_rotate(instep_quat_from_rotation_arc(axis, instep_vec3_normalize(point)), axis),
               instep_vec3_normalize(point));

    const InstepPose pose = {random_vector(), turn};
    const InstepVec3 placed = instep_vec3_add(pose.position, turned(point, axis, angle));
    check_same(instep_pose_transform_point(pose, point), placed);
    check_same(instep_pose_mul(pose, moved).position, placed);
    check_same(instep_pose_transform_point(instep_pose_inverse(pose), placed), point);
}

int main(void) {
    for (int round = 0; round < 1000; round++) {
        const InstepFixed a = random_within(3);
        functions_agree_with_doubles(a, random_within(3));
        text_reads_back_as_the_same_bits(random_within(2e9));
        rotations_and_poses_obey_their_laws();

        const double constant = real(a) * pow(7.3, round % 11);
        CHECK(INSTEP_BITS(constant) == instep_fixed_from_double(constant).bits);
    }
    text_reads_back_as_the_same_bits(INSTEP_FIXED_MIN);
    text_reads_back_as_the_same_bits(INSTEP_FIXED_MAX);
    CHECK(INSTEP_BITS(-1.5 / 4294967296.0) == -2);
    CHECK(instep_fixed_add(INSTEP_FIXED_MAX, (InstepFixed){1}).bits == INT64_MIN);
    CHECK(instep_fixed_div(INSTEP_FIXED(-1), INSTEP_FIXED(0)).bits == INT64_MIN);

    // The hash of nothing is that of XXH64's reference implementation.
    InstepDigest digest;
    uint64_t hash;
    OK(instep_digest_init(&digest, sizeof digest));
    const InstepDigest copy = digest;
    OK(instep_digest_hash(&copy, &hash));
    CHECK(hash == 0xEF46DB3751D8E999U);
    return 0;
}
