//! Inertia tensors per unit mass: summing them, and finding their principal axes.

use instep_math::{Mat3, Quat, Real, Vec3, lit};

use crate::Solid;
use crate::scaled::{Scaled, working_shift};

/// A symmetric inertia tensor over mass, in scaled lengths squared.
#[derive(Clone, Copy)]
pub(crate) struct Moments<R> {
    /// The entries xx, yy and zz.
    diagonal: Vec3<R>,
    /// The entries yz, zx and xy.
    across: Vec3<R>,
}

impl<R: Real> Moments<R> {
    pub(crate) const ZERO: Self = Self { diagonal: Vec3::ZERO, across: Vec3::ZERO };

    /// Adds a `share` of the mass at `offset`.
    pub(crate) fn add_point(&mut self, share: R, offset: Vec3<R>) {
        let (squares, across) = products(offset);
        let Vec3 { x, y, z } = squares;
        self.diagonal += Vec3::new(y + z, z + x, x + y) * share;
        self.across -= across * share;
    }

    /// Adds a `share` of the mass as a body at the origin.
    pub(crate) fn add_body(&mut self, share: R, axes: Quat<R>, radii: Vec3<R>) {
        let Mat3 { x_axis, y_axis, z_axis } = Mat3::from_quat(axes);
        for arm in [x_axis * radii.x, y_axis * radii.y, z_axis * radii.z] {
            let (squares, across) = products(arm);
            self.diagonal += squares * share;
            self.across += across * share;
        }
    }

    /// The principal axes and radii of gyration of a body whose lengths were scaled by `shift`.
    ///
    /// `measure` gives the moments of the body after a turn. They are measured a second time in
    /// the principal frame, because a needle's least moment is lost in the rounding of its others.
    pub(crate) fn principal(shift: i32, measure: &dyn Fn(Quat<R>) -> Self) -> (Quat<R>, Vec3<R>) {
        let (_, axes) = measure(Quat::IDENTITY).to_matrix().symmetric_eigen();
        let squares = measure(axes.conjugate()).diagonal.max(Vec3::ZERO);
        (axes, squares.map(R::sqrt).scale_pow2(-shift))
    }

    fn to_matrix(self) -> Mat3<R> {
        let Self { diagonal, across } = self;
        Mat3::from_cols(
            Vec3::new(diagonal.x, across.z, across.y),
            Vec3::new(across.z, diagonal.y, across.x),
            Vec3::new(across.y, across.x, diagonal.z),
        )
    }
}

/// The entries of `v vᵀ`, laid out as in [`Moments`].
fn products<R: Real>(Vec3 { x, y, z }: Vec3<R>) -> (Vec3<R>, Vec3<R>) {
    (Vec3::new(x * x, y * y, z * z), Vec3::new(y * z, z * x, x * y))
}

/// Calls its argument with each triangle of a surface.
pub(crate) type Surface<'a, R> = &'a dyn Fn(&mut dyn FnMut([Vec3<R>; 3]));

/// The solid inside a closed `surface`, wound either way, that lies within `size` of `apex` on
/// every axis. It is summed as tetrahedra that meet at `apex`.
pub(crate) fn enclosed<R: Real>(
    surface: Surface<'_, R>,
    apex: Vec3<R>,
    size: R,
) -> Option<Solid<R>> {
    let shift = working_shift(size);
    let tetrahedra = |visit: &mut dyn FnMut(R, [Vec3<R>; 3])| {
        surface(&mut |corners| {
            let [a, b, c] = corners.map(|corner| (corner - apex).scale_pow2(shift));
            visit((b - a).cross(c - a).dot(a), [a, b, c]);
        });
    };

    let mut sixfold = R::ZERO;
    tetrahedra(&mut |weight, _| sixfold += weight);
    if sixfold == R::ZERO {
        return None;
    }
    let mut centre = Vec3::ZERO;
    tetrahedra(&mut |weight, [a, b, c]| centre += (a + b + c) * (weight / sixfold));
    let centre = centre.scale_pow2(-2);

    let (axes, radii) = Moments::principal(shift, &|frame| {
        // A tetrahedron has the moments of a twentieth of its mass at each corner and at their sum.
        let mut moments = Moments::ZERO;
        tetrahedra(&mut |weight, corners| {
            let [a, b, c] = corners.map(|corner| frame * (corner - centre));
            let (d, share) = (frame * -centre, weight / sixfold);
            for point in [a, b, c, d, a + b + c + d] {
                moments.add_point(share, point);
            }
        });
        let twentieth: R = lit!(0.05);
        Moments { diagonal: moments.diagonal * twentieth, across: moments.across * twentieth }
    });
    let volume = Scaled::new(sixfold.abs(), -3 * shift).times(lit!(1.0 / 6.0));
    Some(Solid { volume, centre: apex + centre.scale_pow2(-shift), axes, radii })
}
