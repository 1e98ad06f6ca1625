//! Deterministic scalars, vectors and rotations for Instep.

#![no_std]
