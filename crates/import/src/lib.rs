//! Scene, mesh and URDF files for Instep.
