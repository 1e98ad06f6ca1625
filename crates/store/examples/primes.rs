//! One function fills any buffer, and stops cleanly when the buffer is full.

use instep_store::{Buffer, Full, Inline};

fn primes_below(end: u32, primes: &mut impl Buffer<u32>) -> Result<(), Full> {
    for number in 2..end {
        if primes.iter().all(|prime| number % prime != 0) {
            primes.push(number)?;
        }
    }
    Ok(())
}

fn main() {
    let mut primes = Inline::<u32, 10>::EMPTY;
    if let Err(full) = primes_below(100, &mut primes) {
        println!("stopped early: {full}");
    }
    println!("{primes:?}");
}
