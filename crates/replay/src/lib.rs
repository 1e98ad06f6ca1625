//! Recording and verifying Instep simulations.
