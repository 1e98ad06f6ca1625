//! What a step needs of a body that does not change from step to step: its masses, the stiffness of its
//! elements, and how many substeps they take.
//!
//! Symplectic Euler with the explicit damping `β h K` is stable while
//!
//! ```text
//! h² ω² (1 + 2β) < 4
//! ```
//!
//! No mode of a mesh is faster than the fastest of its elements, each alone with its own share of the mass
//! (Irons and Treharne, 1971). So each element has a bound on `ω²`, the body takes the substeps that the
//! highest needs, and at the ceiling just the elements that are too fast are softened.

use instep_math::{Real, lit};
use instep_solver::lanes::LANES;
use instep_solver::{Scalar, Settings};

use crate::air::Gas;
use crate::element::{Batch, Element, Group};
use crate::magnitude::Magnitude;
use crate::member::Node;
use crate::tuning::{LEAST_DAMPING, MAX_SPEED, STABLE_BOUND};
use crate::view::View;

const GROUPS: [Group; 2] = [Group::Stretch, Group::Bend];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Model<R> {
    /// The fewest that are stable, to a step.
    pub(crate) substeps: u32,
    pub(crate) is_softened: bool,
    /// As much of the internal damping as those substeps allow, in s.
    pub(crate) retardation: R,
    /// The unit of length in the lanes is two to this power, in m.
    pub(crate) unit: i32,
    /// The unit of the particles' masses, which is that of the heaviest, in kg.
    pub(crate) mass: Magnitude<R>,
    /// For each group, what its unit of force does to that mass, in m/s².
    pub(crate) accelerations: [Magnitude<R>; 2],
    pub(crate) gas: Option<Gas<R>>,
    /// The longest side at rest, in m.
    pub(crate) size: R,
}

/// How many batches a body has.
pub(crate) fn batch_count<R: Real>(view: &View<'_, R>) -> usize {
    GROUPS.iter().map(|group| group.count(&view.shape, view.properties).div_ceil(LANES)).sum()
}

/// Two demands, cut down to fit a `whole`. The smaller is met in full if it is under half.
fn shared<R: Real>([a, b]: [Magnitude<R>; 2], whole: Magnitude<R>) -> [Magnitude<R>; 2] {
    if a + b <= whole {
        return [a, b];
    }
    let least = a.min(b).min(whole.doubled(-1));
    let rest = whole * Magnitude::of(R::ONE - (least / whole).value());
    if a < b { [least, rest] } else { [rest, least] }
}

/// `ω²` of each of an element's terms.
fn frequencies<R: Real>(element: &Element<R>, density: Magnitude<R>) -> [Magnitude<R>; 2] {
    let ([k, l], [v, w]) = (element.stiffness, element.mobility);
    [k * v / density, l * w / density]
}

/// The force of each term for a unit of strain and of the gradients in the lanes, in newtons, with its
/// stiffness cut so that `ω²` is within a `cap`.
fn strengths<R: Real>(
    element: &Element<R>,
    density: Magnitude<R>,
    cap: Magnitude<R>,
) -> [Magnitude<R>; 2] {
    let ([a, b], [v, w]) = (shared(frequencies(element, density), cap), element.mobility);
    [a / v, b / w].map(|each| (each * density).doubled(element.leverage()))
}

impl<R: Scalar> Model<R> {
    pub(crate) const EMPTY: Self = Self {
        substeps: 0,
        is_softened: false,
        retardation: R::ZERO,
        unit: 0,
        mass: Magnitude::ZERO,
        accelerations: [Magnitude::ZERO; 2],
        gas: None,
        size: R::ZERO,
    };

    /// Also gives the `nodes` their masses, and fills the `batches`.
    #[inline(never)]
    pub(crate) fn new(
        view: &View<'_, R>,
        settings: &Settings<R>,
        nodes: &mut [Node<R>],
        batches: &mut [Batch<R::Word>],
    ) -> Self {
        let View { shape, properties, .. } = view;
        let (total, measure) = shape.lump(nodes, |node| &mut node.mass);
        let mass = Magnitude::of(view.mass) / Magnitude::of(total);
        let (density, rate) = (mass / measure, Magnitude::whole(settings.rate));

        let [stretch, bend] = GROUPS.map(|group| {
            let mut highest = Magnitude::ZERO;
            group.for_each(shape, properties, &mut |element| {
                let [a, b] = frequencies(element, density);
                highest = highest.max(a + b);
            });
            highest
        });
        let (mut gas, pressure) = Gas::new(shape, properties.pressure, mass, density).unzip();
        let pressure = pressure.unwrap_or(Magnitude::ZERO);

        let ceiling = properties.max_substeps.max(settings.substeps);
        let (wanted, damping) =
            (stretch + bend + pressure, Magnitude::of(properties.internal_damping));
        let needed = (stable_rate(wanted, damping) / rate).value().ceil().to_int() as u32;
        let substeps = needed.clamp(settings.substeps.min(ceiling), ceiling);
        let substep_rate = rate * Magnitude::whole(substeps);
        // Damping gives way before stiffness does.
        let room = substep_rate.squared() * Magnitude::of(R::of(STABLE_BOUND));
        let cap = room / Magnitude::of(R::ONE + R::of(LEAST_DAMPING) * R::TWO);
        let most_damping =
            Magnitude::of((room / wanted).value() - R::ONE).doubled(-1) / substep_rate;
        let [elastic, allowed] = shared([stretch + bend, pressure], cap);
        let caps = shared([stretch, bend], elastic);
        gas.iter_mut().for_each(|gas| gas.weaken(allowed / pressure));

        // An edge may grow to eight times the longest, and a particle move at the speed limit.
        let longest =
            shape.simplices().map(|each| each.metres(each.lengths().fold(R::ZERO, R::max)));
        let travel = Magnitude::of(R::of(MAX_SPEED)) / substep_rate;
        let unit = longest
            .fold(Magnitude::ZERO, Magnitude::max)
            .doubled(2)
            .max(travel.doubled(-1))
            .exponent()
            + 1;

        let (mut accelerations, mut first) = ([Magnitude::ZERO; 2], 0);
        for ((group, cap), acceleration) in GROUPS.into_iter().zip(caps).zip(&mut accelerations) {
            group.for_each(shape, properties, &mut |element| {
                let [a, b] = strengths(element, density, cap);
                *acceleration = acceleration.max((a + b).doubled(2) / (element.share * density));
            });
            let (force, mut place) = (*acceleration * mass, first);
            group.for_each(shape, properties, &mut |element| {
                if let Some(batch) = batches.get_mut(place / LANES) {
                    if place % LANES == 0 {
                        *batch = Batch::new(group, shape.elements());
                    }
                    let stiffness = strengths(element, density, cap)
                        .map(|each| (each / force).value().min(lit!(0.25)));
                    batch.set(place, element, stiffness, unit);
                }
                place += 1;
            });
            first = place.next_multiple_of(LANES);
        }
        Self {
            substeps,
            is_softened: needed > ceiling,
            retardation: damping.min(most_damping).value(),
            unit,
            mass,
            accelerations,
            gas,
            size: shape.bounds().size().max_element(),
        }
    }
}

/// The fewest substeps a second, `n`, for a squared frequency `ω²` and a retardation time `τ`. It solves
/// `ω² (1 + 2β) = B n²` for the bound `B`, with `β` at `τ n` or at its least.
fn stable_rate<R: Real>(square: Magnitude<R>, retardation: Magnitude<R>) -> Magnitude<R> {
    let square = square / Magnitude::of(R::of(STABLE_BOUND));
    let viscous = square * retardation;
    let undamped = square * Magnitude::of(R::ONE + R::of(LEAST_DAMPING) * R::TWO);
    undamped.sqrt().max(viscous + (viscous.squared() + square).sqrt())
}
