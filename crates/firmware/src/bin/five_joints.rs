//! A five-joint arm follows a position round a circle, within the means of a Cortex-M0.

#![no_std]
#![no_main]

use instep_firmware::arm::Task;

#[cortex_m_rt::entry]
fn main() -> ! {
    instep_firmware::draw_circle(Task::Position)
}
