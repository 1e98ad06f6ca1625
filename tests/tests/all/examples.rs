//! The physics of each example under `tests/scenes`, judged by closed forms where there are any.

use std::collections::BTreeSet;
use std::path::Path;

use instep::math::{Fixed, Real, Vec3};
use instep::{BodyKind, BodyRef, Event, Heap, SoftRef, World};
use instep_import::Scene;

const G: f64 = 9.81;

/// A world after some step, with the names of its scene.
struct Moment<'a> {
    scene: &'a Scene,
    world: &'a World<Fixed, Heap>,
}

impl Moment<'_> {
    fn body(&self, name: &str) -> BodyRef<'_, Fixed> {
        self.world.body(self.scene.body(name).unwrap()).unwrap()
    }

    fn position(&self, name: &str) -> Vec3<f64> {
        wide(self.body(name).position())
    }

    fn spin(&self, name: &str) -> Vec3<f64> {
        wide(self.body(name).angular_velocity())
    }

    fn soft(&self, name: &str) -> SoftRef<'_, Fixed> {
        self.world.soft_body(self.body(name).id()).unwrap()
    }

    fn particles(&self, name: &str) -> Vec<Vec3<f64>> {
        self.soft(name).positions().map(wide).collect()
    }

    /// How much longer than at rest the line between two particles is: 0.01 is a hundredth.
    fn strain(&self, name: &str, [a, b]: [u32; 2]) -> f64 {
        let soft = self.soft(name);
        let [from, to] = [a, b].map(|end| wide(soft.shape().shape().points()[end as usize]));
        wide(soft.position(a).unwrap() - soft.position(b).unwrap()).length() / from.distance(to)
            - 1.0
    }

    fn movers(&self) -> impl Iterator<Item = BodyRef<'_, Fixed>> {
        self.world.bodies().filter(|body| body.kind() == BodyKind::Dynamic)
    }

    /// Kinetic and potential, in joules.
    fn energy(&self) -> f64 {
        let gravity = wide(self.world.settings().gravity);
        let of = |body: BodyRef<'_, Fixed>| {
            let mass = body.mass().unwrap();
            let spin = (body.rotation() * mass.axes).inverse_mul_vec3(body.angular_velocity());
            let squares = wide(body.velocity()).length_squared()
                + wide(spin).component_mul(wide(mass.radii)).length_squared();
            mass.mass.to_f64() * (squares / 2.0 - gravity.dot(wide(body.centre_of_mass())))
        };
        self.movers().map(of).sum()
    }
}

fn wide(vector: Vec3<Fixed>) -> Vec3<f64> {
    vector.map(Real::to_f64)
}

/// Runs a scene to its end. `each` sees it after every step, and `end` after the last.
fn play(name: &str, mut each: impl FnMut(&Moment<'_>), end: impl FnOnce(&Moment<'_>)) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenes/{name}.toml"));
    let scene = Scene::load(&path).unwrap();
    let mut simulation = scene.build().unwrap();
    for _ in 0..scene.steps() {
        simulation.step().unwrap();
        each(&Moment { scene: &scene, world: &simulation.world });
    }
    end(&Moment { scene: &scene, world: &simulation.world });
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value}, expected {expected} within {tolerance}"
    );
}

#[test]
fn the_pyramid_stands_and_falls_asleep() {
    play(
        "pyramid",
        |_| {},
        |end| {
            assert_near(end.position("top").distance(Vec3::Y * 9.5), 0.0, 0.01);
            assert!(end.movers().all(|cube| cube.is_asleep()));
        },
    );
}

#[test]
fn falling_boxes_gain_no_energy_and_come_to_rest_apart() {
    let mut start = None;
    let each =
        |now: &Moment<'_>| assert!(now.energy() <= *start.get_or_insert(now.energy()) * 1.001);
    play("falling_boxes", each, |end| {
        let centres: Vec<_> = end.movers().map(|cube| wide(cube.position())).collect();
        assert!(centres.len() == 125 && end.movers().all(|cube| cube.is_asleep()));
        for (index, centre) in centres.iter().enumerate() {
            assert!(
                centre.y > 0.495
                    && centres[..index].iter().all(|other| other.distance(*centre) > 0.99)
            );
        }
    });
}

#[test]
fn rolling_friction_slows_one_ball_and_holds_another() {
    play(
        "rolling_friction",
        |_| {},
        |end| {
            let (sine, cosine) = 10.0_f64.to_radians().sin_cos();
            for (name, friction) in [("free", 0.0), ("slowed", 0.04), ("held", 0.12)] {
                let expected = 3.0 * 5.0 / 7.0 * G * (sine - friction / 0.5 * cosine).max(0.0);
                assert_near(
                    wide(end.body(name).velocity()).length(),
                    expected,
                    0.02 * expected + 0.001,
                );
            }
        },
    );
}

#[test]
fn each_joint_holds_its_body_where_it_should() {
    let mut broken = 0;
    let each = |now: &Moment<'_>| {
        broken +=
            now.world.events().iter().filter(|event| matches!(event, Event::JointBroke(_))).count();
        assert_near(now.position("on_rod").distance(Vec3::new(-2.0, 5.0, 0.0)), 2.0, 0.001);
    };
    play("joints", each, |end| {
        let lowered = |x: f64, angle: f64| [x, 5.0 - angle.sin(), angle.cos()];
        let places = [
            ("welded", [-10.0, 5.0, 1.0]),
            ("swinging", lowered(-8.0, 0.5)),
            ("flap", lowered(-6.0, 1.0)),
            ("drawer", [-4.0, 3.4, 0.8]),
            ("on_rope", [0.0, 2.0, 0.0]),
            ("on_spring", [2.0, 4.0 - G / f64::TAU.powi(2), 0.0]),
            ("turret", [4.0, 4.5, 0.0]),
            ("too_heavy", [6.0, 0.25, 0.0]),
        ];
        for (name, place) in places {
            assert!(
                end.position(name).distance(place.into()) < 0.01,
                "{name} is at {}",
                end.position(name)
            );
        }
        assert_near(end.spin("turret").y, 1.0, 0.01);
    });
    assert_eq!(broken, 1);
}

#[test]
fn a_motor_lifts_its_load_only_if_it_has_the_torque() {
    let mut lowest = 0.0_f64;
    let each = |now: &Moment<'_>| {
        // Until it turns back, the weak arm has the energy that gravity gave, less the motor's work.
        let (place, spin) = (now.position("weak"), now.spin("weak").z);
        let angle = (-place.y).atan2(place.x);
        if spin < 0.0 && angle > lowest {
            lowest = angle;
            assert_near(10.04 * spin * spin / 2.0, 10.0 * G * angle.sin() - 60.0 * angle, 0.5);
        }
    };
    play("motor_under_load", each, |end| {
        assert_near(end.spin("strong").z, 0.5, 0.005);
        // The torque left over brings the arm up to speed, a little behind an instant start.
        let lag = 0.5 * 0.5 / (2.0 * (150.0 - 10.0 * G) / 10.04);
        assert_near(end.position("strong").y, (1.0 - lag).sin(), 0.005);
    });
    assert_near(lowest, 1.63, 0.03);
}

#[test]
fn the_t_handle_flips_and_keeps_its_energy() {
    let (mut flips, mut is_upright, mut start) = (0, true, None);
    let each = |now: &Moment<'_>| {
        let was_upright = std::mem::replace(
            &mut is_upright,
            wide(now.body("handle").rotation() * Vec3::Y).y > 0.0,
        );
        flips += u32::from(was_upright != is_upright);
        assert_near(now.energy() / *start.get_or_insert(now.energy()), 1.0, 0.01);
    };
    play("t_handle", each, |end| assert_near(end.spin("handle").y, 6.0, 1.0));
    assert!(flips >= 3, "{flips} flips");
}

#[test]
fn the_ragdoll_goes_down_the_stairs_in_one_piece() {
    let widest_gap = |now: &Moment<'_>| {
        let frames = now.world.joints().map(|joint| joint.frames());
        frames.map(|[a, b]| wide(a.position - b.position).length()).fold(0.0, f64::max)
    };
    let each = |now: &Moment<'_>| assert_near(widest_gap(now), 0.0, 0.001);
    play("ragdoll", each, |end| {
        assert!(end.position("pelvis").y < 1.0 && end.position("pelvis").z > 1.5);
        assert!(end.movers().all(|limb| wide(limb.velocity()).length() < 0.05 && wide(limb.position()).y > 0.04));
    });
}

#[test]
fn the_car_crosses_the_hills_upright_at_the_speed_of_its_wheels() {
    let mut halfway = 0.0;
    let each = |now: &Moment<'_>| {
        assert!(wide(now.body("chassis").rotation() * Vec3::Y).y > 0.9);
        if now.world.step_count() == 300 {
            halfway = now.position("chassis").x;
        }
    };
    let mut finish = 0.0;
    play("car", each, |end| finish = end.position("chassis").x);
    assert_near((finish - halfway) / 5.0, 10.0 * 0.4, 0.3);
}

#[test]
fn the_vehicle_keeps_to_the_terrain_turns_about_and_parks() {
    let each = |now: &Moment<'_>| {
        let car = now.world.vehicle(now.body("car").id()).unwrap();
        assert!(car.wheels().filter(|wheel| wheel.ground().is_some()).count() >= 3);
        if (180..810).contains(&now.world.step_count()) {
            assert_near(car.speed().to_f64(), 8.0, 0.5);
        }
    };
    play("vehicle", each, |end| {
        // At 0.4 g its tyres slip by a few degrees, against a steering angle of ten.
        let diameter = 2.0 * 2.6 / (0.6 * 0.286_f64).tan();
        assert_near(end.position("car").x + 15.0, diameter, 0.1 * diameter);
        assert!(
            wide(end.body("car").rotation() * Vec3::Z).z < -0.98 && end.body("car").is_asleep()
        );
    });
}

#[test]
fn the_platform_level_plays_out_exactly_in_its_plane() {
    let mut scored = Vec::new();
    let each = |now: &Moment<'_>| {
        for body in now.movers() {
            assert_eq!([body.position().z, body.rotation().x, body.rotation().y], [Fixed::ZERO; 3]);
        }
        if let step @ (99 | 239 | 360) = now.world.step_count() {
            let (player, height) = (now.position("player"), if step == 239 { 2.7 } else { 0.6 });
            assert_near(player.x, -3.0, 0.25);
            assert_near(player.y, height, 0.02);
        }
        for event in now.world.events() {
            let Event::SensorEntered(overlap) = event else { continue };
            scored.extend(now.scene.body_name(overlap.other.body()).map(str::to_owned));
        }
    };
    play("platform_level", each, |end| {
        assert!(end.position("crate").x > -8.0 && end.position("crate").y < 0.31);
        assert_near(end.position("jumper").y, 2.7, 0.005);
        assert_near(end.position("rider").y, 3.6, 0.005);
    });
    assert!(scored.contains(&"ball".to_owned()), "{scored:?}");
}

#[test]
fn a_pool_break_passes_the_blow_through_the_rack_and_comes_to_rest() {
    let (mut least, mut momenta, mut cushioned) = (f64::MAX, Vec::new(), BTreeSet::new());
    let each = |now: &Moment<'_>| {
        // A millimetre of height for all sixteen balls.
        assert!(now.energy() <= least + 16.0 * 0.17 * G * 0.001);
        least = least.min(now.energy());
        let momentum: f64 = now.movers().map(|ball| ball.velocity().x.to_f64()).sum();
        momenta.push((now.position("1").x, momentum));
        for event in now.world.events() {
            if let Event::ContactBegan(contact) = event
                && let [Some("cushions"), Some(ball)] =
                    contact.colliders.map(|collider| now.scene.body_name(collider.body()))
            {
                cushioned.insert(ball.to_owned());
            }
        }
    };
    play("pool_break", each, |end| {
        let balls: Vec<_> = end.movers().map(|ball| wide(ball.position())).collect();
        assert!(end.movers().all(|ball| ball.is_asleep()));
        for (index, ball) in balls.iter().enumerate() {
            assert!(ball.x.abs() < 1.27 && ball.z.abs() < 0.635, "{ball}");
            assert_near(ball.y, 0.028_575, 0.0005);
            assert!(balls[..index].iter().all(|other| other.distance(*ball) > 0.0566));
        }
    });
    // The rules ask a break to drive four balls of the rack to a cushion.
    assert!(cushioned.iter().filter(|&ball| ball != "cue").count() >= 4, "{cushioned:?}");
    // In the step of the blow, the cloth can take a few hundredths of a metre a second from each ball.
    let blow = momenta.iter().position(|&(apex, _)| apex != momenta[0].0).unwrap();
    assert_near(momenta[blow].1, momenta[blow - 1].1, 0.05 * momenta[blow - 1].1);
}

#[test]
fn a_tower_of_toy_blocks_stands_while_one_is_pushed_out() {
    let each = |now: &Moment<'_>| {
        let top = now.position("top");
        assert!(top.distance(Vec3::Y * 0.2625) < 0.003, "{top}");
    };
    play("block_tower", each, |end| {
        assert!(end.position("loose").y < 0.04 && end.movers().all(|block| block.is_asleep()));
    });
}

#[test]
fn a_pinball_keeps_pace_round_the_arch_bounces_off_a_bumper_and_is_flipped() {
    let (mut before, mut least) = (None::<[Vec3<f64>; 2]>, f64::MAX);
    let (mut bumps, mut fastest_return) = (0, 0.0_f64);
    let each = |now: &Moment<'_>| {
        let (position, velocity) = (now.position("ball"), wide(now.body("ball").velocity()));
        assert!(
            position.x.abs() < 0.25 && position.z.abs() < 0.55 && (0.0..0.06).contains(&position.y)
        );
        let Some([last_position, last_velocity]) = before.replace([position, velocity]) else {
            return;
        };
        if now.world.step_count() > 124 {
            return fastest_return = fastest_return.max(-velocity.z);
        }
        assert!(now.energy() <= least + 1e-4);
        least = least.min(now.energy());
        if position.z < -0.3 && last_position.z < -0.3 {
            assert!(position.distance(last_position) > 0.98 * velocity.length() / 60.0);
        }
        for event in now.world.events() {
            if let Event::ContactBegan(contact) = event
                && now.scene.body_name(contact.colliders[1].body()).unwrap().starts_with("bumper")
            {
                let normal = wide(contact.normal);
                assert_near(-velocity.dot(normal) / last_velocity.dot(normal), 0.9, 0.03);
                bumps += 1;
            }
        }
    };
    play("pinball", each, |_| ());
    assert!(bumps > 0 && fastest_return > 1.0, "{bumps} bumps, and {fastest_return} m/s");
}

#[test]
fn the_flag_flies_downwind_and_follows_the_wind_round() {
    let mut flies = [Vec3::ZERO; 2];
    let each = |now: &Moment<'_>| {
        // Its threads run along the rows of eleven particles, and from each row to the next.
        assert!((0..165).all(|first| now.strain("flag", [first, first + 11]) < 0.1));
        assert_near(now.particles("flag")[10].distance(Vec3::new(0.04, 2.5, 0.0)), 0.0, 1e-4);
        if let step @ (180..240 | 420..480) = now.world.step_count() {
            flies[step as usize / 240] += (now.position("flag") - Vec3::Y * 2.0) / 60.0;
        }
    };
    play("flag", each, |end| assert!(!end.soft("flag").is_softened()));
    // Flat out, its centre would be 0.79 m from the pole.
    for (fly, wind) in flies.into_iter().zip([Vec3::new(9.0, 0.0, -1.0), Vec3::NEG_Z]) {
        assert!(fly.dot(wind.normalize_or_zero()) > 0.55, "{fly}");
    }
}

#[test]
fn the_ropes_of_the_bridge_carry_the_weight_of_all_that_is_on_them() {
    play(
        "rope_bridge",
        |_| {},
        |end| {
            assert_near(end.position("crate").distance(end.position("plank5")), 0.22, 0.02);
            let lift = |rope, [anchor, next]: [u32; 2]| {
                let points = end.particles(rope);
                let along = (points[anchor as usize] - points[next as usize]).normalize_or_zero();
                50_000.0 * end.strain(rope, [anchor, next]) * along.y
            };
            let lifts = ["near", "far"].map(|rope| lift(rope, [0, 1]) + lift(rope, [19, 18]));
            // Each rope's end particles, with a nineteenth of its mass, hang from the banks.
            let weight = (40.0 + 9.0 * 4.0 + 2.0 * 4.0 * 18.0 / 19.0) * G;
            assert_near(lifts[0] + lifts[1], weight, 0.1 * weight);
        },
    );
}

#[test]
fn the_jelly_knocks_the_tower_over_and_keeps_its_volume() {
    let volume = |now: &Moment<'_>| {
        let points = now.particles("jelly");
        let faces = now.soft("jelly").facets().map(|facet| facet.map(|at| points[at as usize]));
        faces.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f64>() / 0.064
    };
    let each = |now: &Moment<'_>| {
        assert!(now.particles("jelly").iter().all(|point| point.y > -0.002));
        assert_near(volume(now), 1.0, 0.25);
    };
    play("jelly", each, |end| {
        assert!(end.position("top").y < 0.5, "{}", end.position("top"));
        // Its own weight presses it by ρ g h / 2 over its bulk modulus of 50 kPa, at most.
        assert_near(volume(end), 1.0, 0.04);
    });
}
