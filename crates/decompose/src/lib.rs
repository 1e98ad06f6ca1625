//! Concave meshes into convex pieces.
