//! Bounded buffers, inline or on the heap, for Instep.

#![no_std]
