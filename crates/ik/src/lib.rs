//! Robot kinematics and dynamics with no heap.

#![no_std]
