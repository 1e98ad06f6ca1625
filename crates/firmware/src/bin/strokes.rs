//! A six-joint arm draws jerk-limited lines and arcs at 1 kHz, with tracking inverse kinematics
//! and gravity compensation.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    instep_firmware::draw_strokes()
}
