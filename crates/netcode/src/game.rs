//! The rules: two characters run about a walled yard, and throw balls at each other and at some crates.
//!
//! Nothing here knows of networks, rollback or recording.

use instep::fixed::{Body, Character, Event, Number, Shape, Vec3, World, real, vec3};
use instep::math::{Hashed, Rng, hashed_fields};
use instep::{BodyId, Error};
use serde::{Deserialize, Serialize};

/// In m/s.
const RUN_SPEED: Number = real!(4);
/// In m/s.
const THROW_SPEED: Number = real!(14);
/// In steps.
const RELOAD_TIME: u32 = 20;
/// In steps.
const BALL_LIFE: u64 = 120;

/// What one player holds down in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Buttons {
    /// Along x and z: -1, 0 or 1.
    run: [i8; 2],
    jump: bool,
    throw: bool,
}

impl Buttons {
    /// Stands in for a person, who changes their mind five times a second.
    pub(crate) fn of_bot(seed: u64, player: usize, frame: i32) -> Self {
        let mut rng =
            Rng::new(Rng::new(seed).next_u64() ^ (player as u64) << 32 ^ (frame / 12) as u64);
        let run = [(); 2].map(|()| rng.below(3) as i8 - 1);
        Self { run, jump: rng.below(5) == 0, throw: rng.below(2) == 0 }
    }
}

/// All of the game that is not in the world. A ball's age is there, in its tag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Match {
    pub(crate) players: [Player; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Player {
    body: BodyId,
    /// Steps until the next throw.
    reloading: u32,
    pub(crate) throws: u32,
    times_hit: u32,
}

impl Hashed for Match {
    hashed_fields!(players);
}

impl Hashed for Player {
    hashed_fields!(body, reloading, throws, times_hit);
}

impl Match {
    pub(crate) fn set_up(world: &mut World) -> Result<Self, Error> {
        world.add(Body::stationary(Shape::cuboid(vec3!(8, 1, 8))).at(vec3!(0, -1, 0)))?;
        for side in [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z] {
            let wall = Shape::cuboid(vec3!(7, 4, 7) - side.abs() * real!(6.5));
            world.add(Body::stationary(wall).at(side * real!(6.5)))?;
        }
        for level in 0..4 {
            let place = vec3!(0, 0.3, 1) + vec3!(0, 0.6, 0) * Number::from_int(level);
            world.add(
                Body::dynamic(Shape::cuboid(vec3!(0.3, 0.3, 0.3))).with_mass(real!(5)).at(place),
            )?;
        }
        let mut join = |place| -> Result<Player, Error> {
            let capsule = Body::kinematic(Shape::capsule(real!(0.5), real!(0.4))).at(place);
            let body = world.add_character(capsule, Character::default())?;
            Ok(Player { body, reloading: 0, throws: 0, times_hit: 0 })
        };
        Ok(Self { players: [join(vec3!(-3, 1, 0))?, join(vec3!(3, 1, 0))?] })
    }

    pub(crate) fn advance(
        &mut self,
        world: &mut World,
        buttons: [Buttons; 2],
    ) -> Result<(), Error> {
        let rivals = [self.players[1].body, self.players[0].body];
        for ((player, buttons), rival) in self.players.iter_mut().zip(buttons).zip(rivals) {
            player.act(world, buttons, rival)?;
        }
        let is_old = |tag| tag != 0 && tag <= world.step_count();
        let old: Vec<_> =
            world.bodies().filter(|body| is_old(body.tag())).map(|body| body.id()).collect();
        old.into_iter().try_for_each(|ball| world.remove(ball))?;

        world.step()?;
        for event in world.events() {
            let Event::ContactBegan(contact) = event else { continue };
            let bodies = contact.colliders.map(|collider| collider.body());
            let has_ball =
                bodies.iter().any(|&body| world.body(body).is_ok_and(|body| body.tag() != 0));
            for player in &mut self.players {
                player.times_hit += u32::from(has_ball && bodies.contains(&player.body));
            }
        }
        Ok(())
    }
}

impl Player {
    fn act(&mut self, world: &mut World, buttons: Buttons, rival: BodyId) -> Result<(), Error> {
        let [x, z] = buttons.run.map(|way| Number::from_int(way.signum().into()));
        world.walk(self.body, Vec3::new(x, real!(0), z).normalize_or_zero() * RUN_SPEED)?;
        if buttons.jump && world.character(self.body)?.ground.is_some() {
            world.launch(self.body, vec3!(0, 5, 0))?;
        }
        self.reloading = self.reloading.saturating_sub(1);
        if buttons.throw && self.reloading == 0 {
            let from = world.body(self.body)?.position();
            let aim = (world.body(rival)?.position() - from + vec3!(0, 0.8, 0)).normalize_or_zero();
            let ball = Body::dynamic(Shape::sphere(real!(0.12)))
                .at(from + aim)
                .with_velocity(aim * THROW_SPEED);
            world.add(ball.with_ccd(true).with_tag(world.step_count() + BALL_LIFE))?;
            (self.reloading, self.throws) = (RELOAD_TIME, self.throws + 1);
        }
        Ok(())
    }
}
