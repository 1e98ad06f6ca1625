//! Solves for a position just behind an arm's own base, turning down poses in which it hits itself.
//!
//! Run it from the root of the repository, or pass the path of `arm.urdf`.

use std::error::Error;

use instep::SelfCollision;
use instep::ik::{Goal, Robot, Search};
use instep::math::{Fixed, Vec3, fixed};
use instep_import::Urdf;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or("robots/arm.urdf".to_owned());
    let urdf = Urdf::load(path)?;
    let (links, names) = (urdf.links::<Fixed>(), urdf.link_names().collect::<Vec<_>>());
    let robot = Robot::<_, 16>::new(&links)?;

    let owned = urdf.shapes(64).collect::<Result<Vec<_>, _>>()?;
    let shapes: Vec<_> = owned.iter().map(|on| (on.link, on.pose, on.geometry.shape())).collect();
    let body = SelfCollision::new(&shapes);

    let goal = Goal::position(Vec3::new(fixed!(-0.08), fixed!(0), fixed!(0.04)));
    let seed = [fixed!(0), fixed!(2), fixed!(2.4), fixed!(0), fixed!(0.5), fixed!(0)];
    let mut search = Search::new(&robot, [goal], &seed)?;
    let outcome = search.run_with(&robot, 1000, &mut |values| {
        let touching = body.find(&robot, values);
        if let Ok(Some([a, b])) = touching {
            println!("turned down {values:.2?}: {} touches {}", names[a], names[b]);
        }
        touching == Ok(None)
    })?;
    println!("solved: {}, at {:.2?}", outcome.solved, search.joints());
    Ok(())
}
