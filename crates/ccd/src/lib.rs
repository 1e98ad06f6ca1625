//! Sweeps and time of impact.

#![no_std]
