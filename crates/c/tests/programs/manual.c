// The examples of docs/c.md, with what they take as given. They are only compiled.
#include <instep.h>
#include <stdio.h>

void drop_a_ball(InstepWorldId world) {
#include "example_1.inc"
}

enum { ARM_LINK_COUNT = 7, ARM_JOINT_COUNT = 6 };
extern const InstepLink ARM_LINKS[ARM_LINK_COUNT];

void control_an_arm(InstepPose target, InstepFixed *angles, InstepFixed *torques) {
    InstepOutcome outcome;
#include "example_2.inc"
}
