//! Drops a ball on the ground with the solver alone: no world, no shapes and no heap.

use instep_math::{Fixed, Pose, Real, Vec3, fixed};
use instep_solver::{
    Body, BodyKind, BodyScratch, Contact, ContactPoint, ContactScratch, Error, Mass, Scratch,
    Settings, Surface, System, step,
};

const RADIUS: Fixed = fixed!(0.5);

fn main() -> Result<(), Error> {
    let solid_ball =
        Mass { mass: fixed!(1), radii: Vec3::splat(RADIUS * fixed!(0.4).sqrt()), reach: RADIUS };
    let mut bodies = [
        Body::new(BodyKind::Static, Pose::IDENTITY, Mass::ZERO),
        Body::new(BodyKind::Dynamic, Pose::from_position(Vec3::Y * fixed!(3)), solid_ball),
    ];
    let mut contacts = [Contact::new(0, 1)];
    let mut body_scratch = [BodyScratch::EMPTY; BodyScratch::<i32>::needed(1)];
    let mut contact_scratch = [ContactScratch::EMPTY; ContactScratch::<i32>::needed(1)];
    let (settings, rubber) = (Settings::new(), Surface::new(fixed!(0.5), fixed!(0.7)));

    for number in 1..=600 {
        let [ground, ball] = &bodies;
        if !contacts[0].can_recycle(ground, ball) {
            // A point that is not yet touching only keeps the ball from passing it.
            let offset = ball.pose().position - Vec3::Y * RADIUS;
            let point = ContactPoint { offset, separation: offset.y, feature: 0 };
            contacts[0].refresh(ground, ball, Vec3::Y, &[point], &rubber);
        }
        let system = System::new(&mut bodies, &[1]).with_contacts(&mut contacts, &[0]);
        let scratch = Scratch::new(&mut body_scratch).with_contacts(&mut contact_scratch);
        if step(&settings, system, scratch)?.members().all(|member| member.may_sleep) {
            println!("step {number}: at rest at {:.4} m", bodies[1].pose().position.y);
            break;
        }
        if contacts[0].has_pushed() && bodies[1].velocity().y > fixed!(0.1) {
            println!("step {number}: rebounds at {:.3} m/s", bodies[1].velocity().y);
        }
    }
    Ok(())
}
