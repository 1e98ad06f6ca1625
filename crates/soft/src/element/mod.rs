//! The elastic forces, computed in the solver's lanes.
//!
//! Every kind of element is linear in its corners up to its *deformation gradient* `F`, and linear again
//! from its stress `P` to their forces:
//!
//! ```text
//! F = Σ eⱼ ⊗ bⱼ        eⱼ is the edge from corner 0 to corner j, and bⱼ that corner's gradient at rest
//! fⱼ = -V P(F) bⱼ      f₀ = -Σ fⱼ
//! ```
//!
//! A [`Stencil`] does both, and each kind gives only `P(F)`. Every lane holds a coefficient, under 16 in
//! size, so all is scaled:
//!
//! | Quantity | Held as |
//! |---|---|
//! | An edge, and a particle's motion in a substep | In the model's unit of length, within ±2 |
//! | `bⱼ` | Over a power of two, its *leverage*, that brings the largest between 1/4 and 1/2 |
//! | `F` | A quarter of it, within ±5/4. An element that is stretched further pulls no harder |
//! | A force | In a unit for which the stiffnesses at any one particle add up to under 1/4 |

mod bending;
mod membrane;
mod solid;
mod spring;
mod stencil;

use instep_math::Real;
use instep_solver::lanes::{
    COEFFICIENT_BITS, Family, Kernel, LANES, Lanes, OneOf, Single, Triple, Word,
};
use instep_solver::{LaneWidth, Scalar};

use self::membrane::Membranes;
use self::solid::Solids;
use self::spring::{Bends, Edges};
pub(crate) use self::stencil::Element;
use crate::member::Node;
use crate::properties::Properties;
use crate::shape::{Elements, RestShape};

/// How many batches hold any `bodies` soft bodies that have so many `elements` in all. Springs that resist bending
/// count among those: up to one more for each edge of a rope, and three for each triangle of cloth.
pub const fn batches_needed(elements: usize, bodies: usize) -> usize {
    // Each body may leave two batches part empty.
    let part_empty = if LANES > 1 { bodies.saturating_mul(2) } else { 0 };
    (elements / LANES).saturating_add(part_empty)
}

/// Room for a particle in the lanes: its motion, the force that stretches it, and the force that bends it.
/// A body's are laid out as all of the first, then all of the second, and then all of the third.
pub type Rows<W> = [Triple<W>; 3];

/// As many elements of one kind as there are lanes.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Batch<W>(Kind<W>);

#[derive(Clone, Copy, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box one on")]
enum Kind<W> {
    Unused,
    Edges(Edges<W>),
    Bends(Bends<W>),
    Membranes(Membranes<W>),
    Solids(Solids<W>),
}

/// Does the same to a batch of any kind.
macro_rules! for_any {
    ($kind:expr, $batch:ident => $action:expr) => {
        match $kind {
            Kind::Unused => {}
            Kind::Edges($batch) => $action,
            Kind::Bends($batch) => $action,
            Kind::Membranes($batch) => $action,
            Kind::Solids($batch) => $action,
        }
    };
}

/// Forces are summed in two groups, each with its own unit, because bending is far the weaker.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Group {
    Stretch,
    Bend,
}

impl Group {
    /// How many of a body's elements are in it.
    pub(crate) fn count<R: Real>(
        self,
        shape: &RestShape<'_, R>,
        properties: &Properties<R>,
    ) -> usize {
        match (self, shape.elements()) {
            (Self::Stretch, elements) => elements.count(),
            (Self::Bend, Elements::Tetrahedra(_)) => 0,
            (Self::Bend, _) if properties.bending_stiffness == R::ZERO => 0,
            (Self::Bend, _) => bending::count(shape),
        }
    }

    /// Visits them, in order.
    pub(crate) fn for_each<R: Real>(
        self,
        shape: &RestShape<'_, R>,
        properties: &Properties<R>,
        visit: &mut dyn FnMut(&Element<R>),
    ) {
        if self == Self::Bend {
            if self.count(shape, properties) > 0 {
                bending::for_each(shape, properties.bending_stiffness, visit);
            }
            return;
        }
        let element = match shape.elements() {
            Elements::Edges(_) => spring::edge,
            Elements::Triangles(_) => membrane::triangle,
            Elements::Tetrahedra(_) => solid::tetrahedron,
        };
        (0..shape.elements().count() as u32)
            .for_each(|index| visit(&element(shape, index, properties)));
    }
}

impl<W: Word> Batch<W> {
    pub const EMPTY: Self = Self(Kind::Unused);

    /// One for a group of a body with these `elements`, whose lanes all do nothing.
    pub(crate) fn new(group: Group, elements: Elements<'_>) -> Self {
        Self(match (group, elements) {
            (Group::Bend, _) => Kind::Bends(Bends::EMPTY),
            (_, Elements::Edges(_)) => Kind::Edges(Edges::EMPTY),
            (_, Elements::Triangles(_)) => Kind::Membranes(Membranes::EMPTY),
            (_, Elements::Tetrahedra(_)) => Kind::Solids(Solids::EMPTY),
        })
    }

    /// Puts an element in a lane. Lengths are in a unit of `2^unit` metres.
    pub(crate) fn set<R: Scalar<Word = W>>(
        &mut self,
        lane: usize,
        element: &Element<R>,
        stiffness: [R; 2],
        unit: i32,
    ) {
        for_any!(&mut self.0, batch => batch.stencil.set(lane, element, stiffness, unit));
    }

    /// Reads its edges from where the particles are, and switches off the elements that are torn.
    pub(crate) fn load<R: Scalar<Word = W>>(
        &mut self,
        nodes: &[Node<R>],
        torn: &[bool],
        unit: i32,
    ) {
        for_any!(&mut self.0, batch => batch.stencil.load(nodes, torn, unit));
    }

    /// The corners of its triangles, if it is of cloth. An unused lane has three that are the same.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let corners =
            if let Kind::Membranes(batch) = &self.0 { Some(&batch.stencil.corners) } else { None };
        corners
            .into_iter()
            .flat_map(|[a, b, c]| a.iter().zip(b).zip(c).map(|((&a, &b), &c)| [a, b, c]))
    }
}

/// The damping `β`, as a coefficient times a whole number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viscosity<W> {
    coefficient: W,
    whole: W,
    /// 1/4 over the whole number.
    limit: W,
}

impl<W: Word> Viscosity<W> {
    pub(crate) const NONE: Self = Self { coefficient: W::ZERO, whole: W::ZERO, limit: W::ZERO };

    pub(crate) fn new<R: Scalar<Word = W>>(damping: R) -> Self {
        let power = (damping.exponent() + 2).clamp(0, 16);
        Self {
            coefficient: damping.scale_pow2(-power).to_word(COEFFICIENT_BITS),
            whole: W::from_whole(1 << power),
            limit: W::from_fraction(bits(0.25) >> power),
        }
    }

    /// `β (now - before)`, within ±1/4, for a measure of strain. It keeps `now` for the next substep.
    #[inline(always)]
    fn of<L: Lanes<Word = W>>(&self, access: L::Access, now: L, before: &mut [W; LANES]) -> L {
        let change = (now - L::load(access, before)) * L::splat(access, self.coefficient);
        now.store(access, before);
        change.clamp_abs(L::splat(access, self.limit)).times_whole(L::splat(access, self.whole))
    }
}

/// The bits of a coefficient.
const fn bits(value: f64) -> i32 {
    (value * (1 << COEFFICIENT_BITS) as f64 + 0.5) as i32
}

/// A constant in every lane.
macro_rules! constant {
    ($access:expr, $value:expr) => {
        L::fraction($access, const { $crate::element::bits($value) })
    };
}
use constant;

/// `Σ aᵢ bᵢ`, rounded once.
#[inline(always)]
fn dot<L: Lanes, const N: usize>(a: [L; N], b: [L; N]) -> L {
    let mut sum = a[0].product(b[0]);
    for index in 1..N {
        sum = a[index].add_product(b[index], sum);
    }
    L::round(sum)
}

/// The length of a vector from its square, and one over that. Under 1/16 they are those of 1/16.
#[inline(always)]
fn length_and_inverse<L: Lanes>(access: L::Access, square: L) -> (L, L) {
    let square = square.max(constant!(access, 1.0 / 250.0));
    let inverse = square.inverse_sqrt(access);
    (square * inverse, inverse)
}

/// One pass over a body's elements: moves their edges by the particles' motion, and adds up their forces.
pub(crate) struct Forces<'a, W> {
    pub(crate) batches: &'a mut [Batch<W>],
    pub(crate) motion: &'a [Triple<W>],
    pub(crate) stretch: &'a mut [Triple<W>],
    pub(crate) bend: &'a mut [Triple<W>],
    pub(crate) viscosity: Viscosity<W>,
}

impl<W: Word> Forces<'_, W> {
    #[inline]
    pub(crate) fn run(self, width: LaneWidth) {
        struct OfAnyWord<'a>(core::marker::PhantomData<&'a ()>);
        impl<'a> Family for OfAnyWord<'a> {
            type Of<W: Word> = Forces<'a, W>;
        }
        // These are not generic, so each kernel is compiled here and nowhere else.
        macro_rules! entry {
            ($word:ty, $forces:expr) => {{
                #[inline(never)]
                fn run(forces: Forces<'_, $word>, width: LaneWidth) {
                    forces.run_here(width);
                }
                run($forces, width)
            }};
        }
        match W::tell_apart::<OfAnyWord<'_>>(self) {
            OneOf::Integer(forces) => entry!(i32, forces),
            OneOf::Single(forces) => entry!(f32, forces),
            OneOf::Double(forces) => entry!(f64, forces),
        }
    }

    #[inline(always)]
    fn run_here(self, width: LaneWidth) {
        W::run_kernel(self, width);
    }

    #[inline(always)]
    fn of_batch<L: Lanes<Word = W>>(&mut self, access: L::Access, index: usize) {
        let Some(Batch(kind)) = self.batches.get_mut(index) else { return };
        let forces =
            if matches!(kind, Kind::Bends(_)) { &mut *self.bend } else { &mut *self.stretch };
        for_any!(kind, batch => {
            let deformation = batch.stencil.deform::<L>(access, self.motion);
            let stress = batch.stress(access, deformation, &self.viscosity);
            batch.stencil.exert(access, stress, forces);
        });
    }
}

impl<W: Word> Kernel<W> for Forces<'_, W> {
    #[inline(always)]
    fn all_at_once<L: Lanes<Word = W>>(mut self, access: L::Access) {
        for index in 0..self.batches.len() {
            self.of_batch::<L>(access, index);
        }
    }

    #[inline(never)]
    fn one_by_one(mut self) {
        for index in 0..self.batches.len() * LANES {
            self.of_batch::<Single<W>>(index % LANES, index / LANES);
        }
    }
}
