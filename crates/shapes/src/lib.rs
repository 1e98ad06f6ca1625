//! Collision shapes, their bounds and mass, and convex hulls.

#![no_std]
