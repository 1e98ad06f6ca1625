//! Contexts for `shapes.md`, `meshes.md` and `decomposition.md`.

use instep::fixed::{Collider, MassProperties, Number, Pose, Shape, Vec3, real};

use super::Outcome;

fn mass(shape: Shape, density: Number, pose: Pose, other_mass: MassProperties) -> Outcome {
    shapes_mass!();
    Ok(())
}

fn meshes(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Outcome {
    meshes_mesh_files!();
    decomposition_in_rust!();
    Ok(())
}
