//! Tests the routines of `memory.s`, at every short length and every alignment.

#![no_std]
#![no_main]

use core::array::from_fn;
use core::hint::black_box;
use core::ops::Range;

use instep_firmware::{Meter, finish};

const OFFSETS: usize = 8;
const LENGTHS: usize = 41;
const SIZE: usize = OFFSETS + LENGTHS;

/// Does something to items numbered from 1, and checks each against the number that it should then have.
fn check<T: From<u8> + PartialEq>(
    action: impl Fn(&mut [T; SIZE]),
    number: impl Fn(usize) -> usize,
) {
    let mut items = from_fn(|place| T::from(black_box(place as u8 + 1)));
    action(black_box(&mut items));
    defmt::assert!(
        items.iter().zip(0..).all(|(item, place)| *item == T::from(number(place) as u8))
    );
}

fn move_copy_and_clear<T: From<u8> + PartialEq + Copy>(source: Range<usize>, to: usize) {
    let target = to..to + source.len();
    let within = |place, number| if target.contains(&place) { number } else { place + 1 };
    let moved = |place: usize| within(place, (place + source.start + 1).wrapping_sub(to));
    check::<T>(|items| items.copy_within(source.clone(), to), moved);
    let copy = |items: &mut [T; SIZE]| {
        let before = black_box(*items);
        items[target.clone()].copy_from_slice(&before[source.clone()]);
    };
    check(copy, moved);
    check::<T>(|items| items[target.clone()].fill(0.into()), |place| within(place, 0));
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut meter = Meter::start();
    for length in 0..LENGTHS {
        for offsets in 0..OFFSETS * OFFSETS {
            let (from, to) = black_box((offsets / OFFSETS, offsets % OFFSETS));
            meter.measure(|| {
                move_copy_and_clear::<u8>(from..from + length, to);
                move_copy_and_clear::<u32>(from..from + length, to);
            });
        }
    }
    meter.report();
    finish()
}
