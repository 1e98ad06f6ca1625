//! Distance, penetration, contact manifolds and ray casts.

#![no_std]
