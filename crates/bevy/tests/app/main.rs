//! Headless apps, judged by the plain engine, by closed forms and by each other.

mod audit;
mod drawing;
mod editing;
mod following;
mod game;
mod harness;
mod order;
mod plain;
mod reports;
mod rollback;
mod threads;
