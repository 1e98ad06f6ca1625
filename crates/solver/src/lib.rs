//! A deterministic soft-step solver for contacts and joints.

#![no_std]
