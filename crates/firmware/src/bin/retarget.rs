//! A six-joint arm is given a new target and new limits in every tick of 1 ms, with gravity
//! compensation.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    instep_firmware::chase_targets()
}
