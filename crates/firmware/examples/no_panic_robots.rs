//! A proof by the linker that moves, postures and closed chains cannot panic, by the method of
//! `no_panic.rs`. It is linked, never run.

#![no_std]
#![no_main]

use core::hint::black_box;

use instep_ik::{ClosedChain, Geared, Posture, Robot, ToolMove, ToolPath, Trajectory};

mod proof;

use self::proof::Number;

/// Not a power of two, so that no mask can stand in for a check of bounds.
const N: usize = 13;

/// Calls each function with arguments that come from outside, so the optimiser must allow for any
/// state at all.
macro_rules! call {
    ($($function:expr => ($($argument:tt),*);)*) => {$(
        let _ = black_box($function($(call!(@any $argument)),*));
    )*};
    (@any $argument:tt) => { anything() };
}

fn anything<T>() -> T {
    // SAFETY: the program is never run.
    unsafe { black_box(core::ptr::dangling::<T>()).read_volatile() }
}

fn closed_chain<const K: usize>() {
    call! {
        ClosedChain::<Number, K>::with_branch => (chain, elbows, assembly);
        ClosedChain::<Number, K>::position => (chain, angles);
        ClosedChain::<Number, K>::angles => (chain, position);
        ClosedChain::<Number, K>::jacobian => (chain, angles);
        ClosedChain::<Number, K>::velocity => (chain, angles, speeds);
        ClosedChain::<Number, K>::speeds => (chain, angles, velocity);
        ClosedChain::<Number, K>::efforts => (chain, angles, force);
        ClosedChain::<Number, K>::force => (chain, angles, efforts);
    }
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    call! {
        Trajectory::<Number, N>::new => (robot, values, period);
        Trajectory::<Number, N>::retarget => (trajectory, robot, target, limits);
        Trajectory::<Number, N>::stop => (trajectory);
        Trajectory::<Number, N>::step => (trajectory, values, speeds, accelerations);
        Trajectory::<Number, N>::remaining => (trajectory);
        ToolPath::<Number>::line => (start, end);
        ToolPath::<Number>::arc => (start, via, end);
        ToolPath::<Number>::around => (start, centre, axis, angle);
        ToolMove::<Number>::new => (path, linear, angular, period);
        ToolMove::<Number>::set_override => (stroke, fraction);
        ToolMove::<Number>::step => (stroke);

        Robot::<Number, N>::posture => (robot, values);
        Robot::<Number, N>::efforts => (robot, values, speeds, accelerations, efforts);
        Robot::<Number, N>::gravity_efforts => (robot, values, efforts);
        Robot::<Number, N>::limit_efforts => (robot, efforts);
        Posture::<Number, N>::floating => (posture, base);
        Posture::<Number, N>::with_forces => (posture, forces);
        Posture::<Number, N>::with_losses => (posture, losses);
        Posture::<Number, N>::pose => (posture, tip);
        Posture::<Number, N>::jacobian => (posture, tip, columns);
        Posture::<Number, N>::mass => (posture);
        Posture::<Number, N>::centre_of_mass => (posture);
        Posture::<Number, N>::centre_of_mass_jacobian => (posture, columns);
        Posture::<Number, N>::efforts => (posture, speeds, accelerations, efforts);
        Posture::<Number, N>::gravity_efforts => (posture, efforts);
        Posture::<Number, N>::mass_matrix => (posture, matrix);
        Posture::<Number, N>::accelerations => (posture, speeds, efforts, accelerations);
        Posture::<Number, N>::coupled_accelerations => (posture, speeds, efforts, scratch, accelerations);
        Geared::<Number, N>::efforts => (geared, speeds, accelerations, efforts);
        Geared::<Number, N>::mass_matrix => (geared, matrix);
        Geared::<Number, N>::accelerations => (geared, speeds, efforts, accelerations);
        Geared::<Number, N>::coupled_accelerations => (geared, speeds, efforts, scratch, accelerations);

        ClosedChain::<Number, 3>::delta => (base_radius, effector_radius, arm, rod);
        ClosedChain::<Number, 2>::five_bar => (spacing, arms, rods);
    }
    closed_chain::<2>();
    closed_chain::<3>();
}
