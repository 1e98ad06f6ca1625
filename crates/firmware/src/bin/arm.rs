//! A six-joint arm follows a circle at 1 kHz, with tracking inverse kinematics and gravity
//! compensation.

#![no_std]
#![no_main]

use instep_firmware::arm::Task;

#[cortex_m_rt::entry]
fn main() -> ! {
    instep_firmware::draw_circle(Task::Pose)
}
