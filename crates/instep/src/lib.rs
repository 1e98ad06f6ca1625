//! Rigid-body physics that gives the same bits on every machine.

#![no_std]
