//! Trees and a spatial hash over boxes, with no heap.

#![no_std]
