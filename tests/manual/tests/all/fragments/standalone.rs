//! Fragments that lack only a function around them. Nothing is imported for them, and they run.

use super::Outcome;

#[test]
fn a_hammock_is_built_and_stepped() -> Outcome {
    soft_soft_bodies!();
    Ok(())
}

#[test]
fn a_car_is_built_and_driven() -> Outcome {
    vehicles_vehicles!();
    Ok(())
}

#[test]
fn the_interface_refuses_a_removed_body() -> Outcome {
    interface_the_interface!();
    Ok(())
}

#[test]
fn a_step_on_rayon_gives_the_same_hash() -> Outcome {
    threads_threads!();
    Ok(())
}

#[test]
fn a_pool_of_the_users_own_is_accepted() -> Outcome {
    threads_your_own_job_system!();
    Ok(())
}
