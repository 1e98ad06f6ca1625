//! Tests of the whole engine.

use laws::dice;

mod assemblies;
mod bodies;
mod characters;
mod couplings;
mod definitions;
mod determinism;
mod drawing;
mod events;
mod examples;
mod fast_bodies;
mod generic;
mod golden;
mod joints;
mod laws;
mod layers;
mod queries;
mod readings;
mod refusals;
mod round;
mod seams;
mod support;
mod threads;
