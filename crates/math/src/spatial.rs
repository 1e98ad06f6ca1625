//! Spatial vectors and matrices, as in Featherstone's *Rigid Body Dynamics Algorithms*.
//!
//! All are in world axes, about a point that the caller keeps in mind. The linear part comes first.
//! The world's articulations and the dynamics of `instep-ik` both stand on them.

use core::ops::{Add, Neg, Sub};

use crate::bounded::{add, cross, dot, mul, scaled, sum_of_products};
use crate::{Mat3, Real, Vec3};

/// The velocity of a point and an angular velocity, or an impulse and its moment about that point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spatial<R> {
    pub linear: Vec3<R>,
    pub angular: Vec3<R>,
}

impl<R: Real> Spatial<R> {
    pub const ZERO: Self = Self { linear: Vec3::ZERO, angular: Vec3::ZERO };

    #[inline(always)]
    pub fn from_array([x, y, z, p, q, r]: [R; 6]) -> Self {
        Self { linear: Vec3::new(x, y, z), angular: Vec3::new(p, q, r) }
    }

    #[inline(always)]
    pub fn to_array(self) -> [R; 6] {
        let Self { linear, angular } = self;
        [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
    }

    /// One of the six unit vectors, or zero for any other `index`.
    pub fn unit(index: usize) -> Self {
        Self::from_array(core::array::from_fn(|at| if at == index { R::ONE } else { R::ZERO }))
    }

    /// `vector` as the linear part for a joint's axes 0 to 2, and as the angular part for 3 to 5.
    #[inline(always)]
    pub fn on_axis(axis: usize, vector: Vec3<R>) -> Self {
        if axis < 3 {
            Self { linear: vector, ..Self::ZERO }
        } else {
            Self { angular: vector, ..Self::ZERO }
        }
    }

    /// The dot product with [`on_axis`](Self::on_axis).
    #[inline(always)]
    pub fn along(&self, axis: usize, vector: Vec3<R>) -> R {
        dot(if axis < 3 { self.linear } else { self.angular }, vector)
    }

    /// Adds a multiple of [`on_axis`](Self::on_axis).
    #[inline(always)]
    pub fn add_on_axis(&mut self, axis: usize, vector: Vec3<R>, factor: R) {
        *if axis < 3 { &mut self.linear } else { &mut self.angular } += scaled(vector, factor);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        sum_of_products(self.to_array(), other.to_array())
    }

    #[inline(always)]
    pub fn scaled(self, factor: R) -> Self {
        Self { linear: scaled(self.linear, factor), angular: scaled(self.angular, factor) }
    }

    #[inline(always)]
    pub fn map(self, function: impl Fn(R) -> R) -> Self {
        Self { linear: self.linear.map(&function), angular: self.angular.map(&function) }
    }

    /// Adds a term to a running total.
    #[inline(always)]
    pub fn accumulate(&mut self, term: Self) {
        self.linear = self.linear.zip_map(term.linear, add);
        self.angular = self.angular.zip_map(term.angular, add);
    }

    /// The same velocity, at a point `offset` away: `v + ω × offset`.
    #[inline(always)]
    pub fn velocity_at(self, offset: Vec3<R>) -> Self {
        Self { linear: self.linear + cross(self.angular, offset), ..self }
    }

    /// The same impulse, about a point from which it acts at `offset`: `τ + offset × f`.
    #[inline(always)]
    pub fn impulse_from(self, offset: Vec3<R>) -> Self {
        Self { angular: self.angular + cross(offset, self.linear), ..self }
    }
}

impl<R: Real> Add for Spatial<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl<R: Real> Sub for Spatial<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl<R: Real> Neg for Spatial<R> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { linear: -self.linear, angular: -self.angular }
    }
}

/// A symmetric matrix: an *inertia*, which gives the impulse for a change of velocity, or a
/// *mobility*, which gives the change of velocity for an impulse.
#[derive(Clone, Copy, Debug)]
pub struct SpatialMatrix<R>(pub [[R; 6]; 6]);

/// Runs a block for each entry on or above the diagonal, with indices that are constants.
macro_rules! upper_triangle {
    (|$row:ident, $column:ident| $body:block) => {
        upper_triangle!(@rows $row, $column, $body, 0 1 2 3 4 5)
    };
    (@rows $row:ident, $column:ident, $body:block, $($first:literal $($rest:literal)*)?) => {{$(
        let ($row, $column): (usize, usize) = ($first, $first);
        $body
        $(let $column: usize = $rest; $body)*
        upper_triangle!(@rows $row, $column, $body, $($rest)*)
    )?}};
}

impl<R: Real> SpatialMatrix<R> {
    pub const ZERO: Self = Self([[R::ZERO; 6]; 6]);

    /// That of a rigid body about its centre of mass.
    #[inline(always)]
    pub fn of_body(linear: Vec3<R>, angular: &Mat3<R>) -> Self {
        let row = |axis, vector| Spatial::on_axis(axis, vector).to_array();
        let linear = Mat3::from_diagonal(linear);
        Self([
            row(0, linear.x_axis),
            row(1, linear.y_axis),
            row(2, linear.z_axis),
            row(3, angular.x_axis),
            row(4, angular.y_axis),
            row(5, angular.z_axis),
        ])
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, column: usize, value: R) {
        (self.0[row][column], self.0[column][row]) = (value, value);
    }

    /// The product with a vector.
    #[inline(always)]
    pub fn times(&self, vector: Spatial<R>) -> Spatial<R> {
        let ([a, b, c, d, e, f], vector) = (self.0, vector.to_array());
        let row = |row| sum_of_products(row, vector);
        Spatial::from_array([row(a), row(b), row(c), row(d), row(e), row(f)])
    }

    /// The product with [`Spatial::on_axis`].
    #[inline(always)]
    pub fn times_axis(&self, axis: usize, vector: Vec3<R>) -> Spatial<R> {
        let [a, b, c, d, e, f] = &self.0;
        if vector == Vec3::ZERO.with(axis % 3, R::ONE) {
            return Spatial::from_array(self.0[axis % 6]);
        }
        let [x, y, z] = if axis < 3 { [a, b, c] } else { [d, e, f] };
        let entry = |at: usize| dot(Vec3::new(x[at], y[at], z[at]), vector);
        Spatial::from_array([entry(0), entry(1), entry(2), entry(3), entry(4), entry(5)])
    }

    /// The entries on the diagonal.
    #[inline(always)]
    pub fn diagonal(&self) -> Spatial<R> {
        let entry = |index: usize| self.0[index][index];
        Spatial::from_array([entry(0), entry(1), entry(2), entry(3), entry(4), entry(5)])
    }

    /// The sums of the diagonal's linear part, and of its angular part.
    #[inline(always)]
    pub fn traces(&self) -> [R; 2] {
        let entry = |index: usize| self.0[index][index];
        [entry(0) + entry(1) + entry(2), entry(3) + entry(4) + entry(5)]
    }

    /// Adds to the diagonal's linear part, and to its angular part.
    #[inline(always)]
    pub fn add_to_diagonal(&mut self, terms: [R; 2]) {
        for index in 0..6 {
            self.0[index][index] += terms[index / 3];
        }
    }

    /// Adds a term to a running total.
    #[inline(always)]
    pub fn accumulate(&mut self, term: &Self) {
        upper_triangle!(|row, column| {
            self.set(row, column, add(self.0[row][column], term.0[row][column]));
        });
    }

    pub fn scaled(mut self, factor: R) -> Self {
        upper_triangle!(|row, column| {
            self.set(row, column, mul(self.0[row][column], factor));
        });
        self
    }

    /// Subtracts `a bᵀ`, for two vectors that are parallel.
    #[inline(always)]
    pub fn subtract_outer(&mut self, a: Spatial<R>, b: Spatial<R>) {
        let (a, b) = (a.to_array(), b.to_array());
        upper_triangle!(|row, column| {
            self.set(row, column, self.0[row][column] - mul(a[row], b[column]));
        });
    }

    /// Adds `a bᵀ + b aᵀ`, where `a` is [`Spatial::on_axis`].
    #[inline(always)]
    pub fn add_axis_outer(&mut self, axis: usize, vector: Vec3<R>, b: Spatial<R>) {
        let (a, b) = (Spatial::on_axis(axis, vector).to_array(), b.to_array());
        upper_triangle!(|row, column| {
            if if axis < 3 { row < 3 } else { column >= 3 } {
                let term = sum_of_products([a[row], b[row]], [b[column], a[column]]);
                self.set(row, column, add(self.0[row][column], term));
            }
        });
    }

    /// Becomes `X M Xᵀ`, where `X` adds `r ×` the part that starts at `KEPT` to the other part:
    ///
    /// ```text
    /// ┌ A  Bᵀ ┐      B' = B + r× A
    /// └ B  C  ┘      C' = C + r× Bᵀ + (r× B'ᵀ)ᵀ
    /// ```
    #[inline(always)]
    fn shift<const KEPT: usize>(&mut self, r: Vec3<R>) {
        let (r, moved, old) = (r.to_array(), 3 - KEPT, self.0);
        let turned = |at: usize| [r[(at + 1) % 3], -r[(at + 2) % 3]];
        let across = |row: &[R; 6], at: usize| [row[KEPT + (at + 2) % 3], row[KEPT + (at + 1) % 3]];
        upper_triangle!(|row, column| {
            if row < 3 && column >= 3 {
                let (i, j) = if KEPT == 0 { (column - 3, row) } else { (row, column) };
                let term = sum_of_products(turned(i), across(&old[j], i));
                self.set(row, column, old[row][column] + term);
            }
        });
        upper_triangle!(|row, column| {
            if row / 3 == moved / 3 && column / 3 == moved / 3 {
                let (i, j) = (row % 3, column % 3);
                let ([a, b], [c, d]) = (turned(i), turned(j));
                let ([p, q], [s, t]) = (across(&old[column], i), across(&self.0[row], j));
                self.set(
                    row,
                    column,
                    old[row][column] + sum_of_products([a, b, c, d], [p, q, s, t]),
                );
            }
        });
    }

    /// The same inertia, about a point from which it lies at `offset`.
    #[inline(always)]
    pub fn inertia_from(mut self, offset: Vec3<R>) -> Self {
        self.shift::<0>(offset);
        self
    }

    /// The same mobility, at a point `offset` away.
    #[inline(never)]
    pub fn mobility_at(&self, offset: Vec3<R>) -> Self {
        let mut mobility = *self;
        mobility.shift::<3>(-offset);
        mobility
    }
}
