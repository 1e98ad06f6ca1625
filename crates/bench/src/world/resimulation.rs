//! The worst frame of a rollback game: a restore, and eight steps that are each saved.

use std::collections::VecDeque;
use std::time::Duration;

use instep::{Heap, History, Scalar};
use instep_math::Fixed;

use super::ours::Instep;
use super::rapier::{Rapier, State};
use super::scenes::{self, Scene};
use super::{Engine, TURN};
use crate::frame::{Bench, print_row, time};

const NAME: &str = "rollback/frame";

/// The steps in a frame, of which the last is new. As many states are kept.
const STEPS: usize = 8;

/// An engine, and its states after each of its last [`STEPS`] steps.
trait Game {
    fn engine(&mut self) -> &mut dyn Engine;
    fn save(&mut self);
    /// Goes back to the oldest state, which it keeps, and forgets the others.
    fn roll_back(&mut self);

    fn advance(&mut self, steps: usize) {
        for _ in 0..steps {
            self.engine().step();
            self.save();
        }
    }
}

impl<R: Scalar> Game for (Instep<R>, History<R, Heap, STEPS>) {
    fn engine(&mut self) -> &mut dyn Engine {
        &mut self.0
    }

    fn save(&mut self) {
        self.1.save(&self.0.world).expect("a heap world grows");
    }

    fn roll_back(&mut self) {
        let oldest = self.0.world.step_count() + 1 - STEPS as u64;
        self.1.roll_back(&mut self.0.world, oldest).expect("the ring holds it");
    }
}

impl Game for (Rapier, VecDeque<State>) {
    fn engine(&mut self) -> &mut dyn Engine {
        &mut self.0
    }

    fn save(&mut self) {
        if self.1.len() == STEPS {
            self.1.pop_front();
        }
        self.1.push_back(self.0.clone_state());
    }

    fn roll_back(&mut self) {
        self.1.truncate(1);
        self.0.restore(self.1[0].clone());
    }
}

fn games(scene: &Scene) -> [(&'static str, Box<dyn Game>); 3] {
    [
        ("rapier f32", Box::new((Rapier::load(scene), VecDeque::new()))),
        ("instep f32", Box::new((Instep::<f32>::load(scene), History::new()))),
        ("instep fixed", Box::new((Instep::<Fixed>::load(scene), History::new()))),
    ]
}

pub fn run(bench: &Bench) {
    if !bench.wants(NAME) {
        return;
    }
    let scene = scenes::small_pile();
    let ([untimed, frames], mut games) = (scene.steps, games(&scene));
    let moving = scene.parts.iter().filter(|part| !part.is_static).count();
    let (mut taken, mut speeds) = ([Duration::ZERO; 3], [0.0; 3]);
    games.iter_mut().for_each(|(_, game)| game.advance(untimed));
    for _ in 0..frames / TURN {
        for (((_, game), taken), speeds) in games.iter_mut().zip(&mut taken).zip(&mut speeds) {
            for _ in 0..TURN {
                *taken += time(|| {
                    game.roll_back();
                    game.advance(STEPS);
                });
                let speed = |part| game.engine().state(part).1.length();
                *speeds += (0..scene.parts.len()).map(speed).sum::<f64>();
            }
        }
    }
    for (index, (name, mut straight)) in self::games(&scene).into_iter().enumerate() {
        (0..untimed + frames).for_each(|_| straight.engine().step());
        let is_same = |part| games[index].1.engine().state(part) == straight.engine().state(part);
        assert!((0..scene.parts.len()).all(is_same), "{name}: rolling back changed the outcome");
        let note = format!("mean speed {:.2} m/s", speeds[index] / (moving * frames) as f64);
        let ratio = taken[index].div_duration_f64(taken[0]);
        print_row(NAME, name, taken[index].as_secs_f64() / frames as f64, Some(ratio), &note);
    }
}
