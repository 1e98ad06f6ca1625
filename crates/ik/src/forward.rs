//! Forward dynamics: by Featherstone's articulated-body algorithm (*Rigid Body Dynamics
//! Algorithms*, 7.3), or by factorising the mass matrix.
//!
//! Newton-Euler first finds the effort that gravity and speed use up. What is left accelerates a
//! robot at rest, so the passes here need no velocity terms. A floating base is six more joints at
//! one point, with no mass between them.

use instep_math::spatial::{Spatial, SpatialMatrix};
use instep_math::{Real, Vec3};

use crate::error::{require, require_length};
use crate::generalised::{Generalised, OVERFLOW, fits};
use crate::linear::{Pivots, factor, rounding, try_substitute, update};
use crate::newton_euler::Scaled;
use crate::posture::ByBody;
use crate::tolerance::{MASS_EXPONENT, SPATIAL_HEADROOM};
use crate::{Error, Inertia, Posture};

/// What stands between the efforts and the links, by joint.
pub(crate) struct Drivetrain<R, const N: usize> {
    /// In SI units.
    pub(crate) armature: [R; N],
    /// A joint that is stuck does not accelerate, whatever its effort.
    pub(crate) is_stuck: [bool; N],
}

impl<R: Real, const N: usize> Drivetrain<R, N> {
    pub(crate) const IDEAL: Self = Self { armature: [R::ZERO; N], is_stuck: [false; N] };

    /// A joint's armature in units of `2^unit` kg, unless it is stuck.
    fn rotor(&self, joint: usize, unit: i32) -> Option<R> {
        let armature = self.armature.get(joint)?.scale_pow2(-unit);
        (!self.is_stuck.get(joint)?).then_some(armature)
    }
}

/// A link with all that hangs from it, as its own joint feels it: an acceleration `a` of the
/// link's origin needs the wrench `inertia a + bias`.
#[derive(Clone, Copy)]
struct Articulated<R> {
    inertia: SpatialMatrix<R>,
    bias: Spatial<R>,
    /// The largest mass and moment that it has held. A joint's release cancels terms of this size,
    /// which says what counts as nothing left.
    sizes: [R; 2],
}

/// How a joint accelerates: by `free`, less `coupling` dotted with the acceleration it rides on.
#[derive(Clone, Copy)]
struct Response<R> {
    free: R,
    coupling: Spatial<R>,
}

impl<R: Real, const N: usize> Posture<'_, R, N> {
    /// `M⁻¹ (τ - h)` in time linear in the links. No joint may be a mimic.
    pub(crate) fn articulated(
        &self,
        speeds: &Generalised<R, N>,
        efforts: &Generalised<R, N>,
        drivetrain: &Drivetrain<R, N>,
    ) -> Result<Generalised<R, N>, Error> {
        // An inertia may reach four times the bound on torque, as levers run both ways from the base.
        let scaled = Scaled::new(self, speeds, &Generalised::ZERO, SPATIAL_HEADROOM + 2)?;
        let scaled = scaled.with_rotors(drivetrain);
        let spare = scaled.spare_efforts(speeds, efforts)?.scaled(self, -SPATIAL_HEADROOM)?;
        scaled.articulate(&spare, drivetrain)?.scaled(self, SPATIAL_HEADROOM)
    }

    /// The same for any robot, in cubic time.
    pub(crate) fn factorised(
        &self,
        speeds: &Generalised<R, N>,
        efforts: &Generalised<R, N>,
        drivetrain: &Drivetrain<R, N>,
        matrix: &mut [R],
    ) -> Result<Generalised<R, N>, Error> {
        let (count, first_joint) = (self.freedom_count(), self.base_freedoms());
        require_length(matrix.len(), count * count)?;
        let scaled = self.scaled_for_mass_matrix(speeds)?.with_rotors(drivetrain);
        let mut spare = scaled.spare_efforts(speeds, efforts)?;
        scaled.mass_matrix(matrix);
        for (joint, effort) in (0..self.robot.joint_count()).zip(&mut spare.joints) {
            let (freedom, rotor) = (first_joint + joint, drivetrain.rotor(joint, scaled.unit));
            if rotor.is_none() {
                // Its equation becomes `q̈ = 0`.
                *effort = R::ZERO;
                for other in 0..count {
                    update(matrix, [freedom, other], count, |_| R::ZERO);
                    update(matrix, [other, freedom], count, |_| R::ZERO);
                }
            }
            update(matrix, [freedom; 2], count, |entry| entry + rotor.unwrap_or(R::ONE));
        }
        factor(matrix, count, Pivots::Plain).map_err(|row| {
            row.checked_sub(first_joint).map_or(Error::SingularBase, Error::Singular)
        })?;

        // Seven for each link is room for the six of the base, and stable Rust cannot write `N + 6`.
        let mut room = [[R::ZERO; 7]; N];
        let solution = room.as_flattened_mut().get_mut(..count).unwrap_or_default();
        solution.iter_mut().zip(spare.entries(self)).for_each(|(slot, effort)| *slot = effort);
        require(try_substitute(matrix, solution).is_some(), OVERFLOW)?;
        Ok(Generalised::collect(self, solution.iter().copied()))
    }
}

impl<R: Real, const N: usize> Scaled<'_, R, N> {
    /// Coarsens the unit if a rotor outweighs the links.
    fn with_rotors(self, drivetrain: &Drivetrain<R, N>) -> Self {
        let rotors = drivetrain.armature.iter().filter(|&&armature| armature > R::ZERO);
        let units = rotors.map(|armature| armature.exponent() + 1 - MASS_EXPONENT);
        Self { unit: units.fold(self.unit, i32::max), ..self }
    }

    /// What remains of the efforts to accelerate the robot: `τ - h`.
    fn spare_efforts(
        &self,
        speeds: &Generalised<R, N>,
        efforts: &Generalised<R, N>,
    ) -> Result<Generalised<R, N>, Error> {
        let used = self.newton_euler(speeds, &Generalised::ZERO, self.posture.robot.gravity());
        Ok(efforts.scaled(self.posture, -self.unit)?.zip_map(&used, R::saturating_sub))
    }

    /// The accelerations that efforts give a robot at rest, without gravity.
    fn articulate(
        &self,
        efforts: &Generalised<R, N>,
        drivetrain: &Drivetrain<R, N>,
    ) -> Result<Generalised<R, N>, Error> {
        let mut bodies = ByBody::<_, N>::filled(Articulated::ZERO);
        self.posture.for_each_mass(|link, frame, inertia| {
            let Inertia { mass, centre, tensor, .. } =
                inertia.in_unit(self.unit).transformed(frame);
            let inertia = SpatialMatrix::of_body(Vec3::splat(mass), &tensor);
            bodies.of(link).add_at(centre, &Articulated { inertia, ..Articulated::ZERO });
        });

        // Inward, each joint in turn is set free.
        let mut responses = ByBody::<_, N>::filled(Response::STUCK);
        for node in self.posture.tree().rev() {
            let mut body = *bodies.of(node.link);
            if let Some((joint, axis)) = node.joint
                && let Some(rotor) = drivetrain.rotor(joint, self.unit)
            {
                let response = body.release(axis.to_spatial(), efforts.joint(joint), rotor);
                *responses.of(node.link) = response.ok_or(Error::Singular(joint))?.checked()?;
            }
            require_unsaturated(body.bias)?;
            // A fixed base bears any load.
            if node.parent.is_some() || self.posture.is_floating() {
                let parent = bodies.of(node.parent);
                parent.add_at(node.lever, &body);
                require_unsaturated(parent.bias)?;
            }
        }
        let mut base_responses = [Response::STUCK; 6];
        let base_axes = base_responses.iter_mut().zip(efforts.base);
        for (axis, (response, effort)) in (0..self.posture.base_freedoms()).zip(base_axes) {
            let released = bodies.base.release(Spatial::unit(axis), effort, R::ZERO);
            *response = released.ok_or(Error::SingularBase)?.checked()?;
            require_unsaturated(bodies.base.bias)?;
        }

        // Outward, each learns the acceleration that it rides on.
        let mut motions = ByBody::<_, N>::filled(Spatial::ZERO);
        for (axis, response) in base_responses.iter().enumerate().rev() {
            response.accelerate(Spatial::unit(axis), &mut motions.base)?;
        }
        let mut accelerations = Generalised { base: motions.base.to_array(), ..Generalised::ZERO };
        for node in self.posture.tree() {
            let mut motion = motions.of(node.parent).velocity_at(node.lever);
            if let Some((joint, axis)) = node.joint
                && let Some(acceleration) = accelerations.joints.get_mut(joint)
            {
                *acceleration =
                    responses.of(node.link).accelerate(axis.to_spatial(), &mut motion)?;
            }
            *motions.of(node.link) = require_unsaturated(motion)?;
        }
        Ok(accelerations)
    }
}

impl<R: Real> Articulated<R> {
    const ZERO: Self =
        Self { inertia: SpatialMatrix::ZERO, bias: Spatial::ZERO, sizes: [R::ZERO; 2] };

    /// Adds a body whose origin is at `lever` from this one's.
    #[inline(never)]
    fn add_at(&mut self, lever: Vec3<R>, other: &Self) {
        self.inertia.accumulate(&other.inertia.inertia_from(lever));
        self.bias.accumulate(other.bias.impulse_from(lever));
        let Spatial { linear, angular } = self.inertia.diagonal();
        let ([mass, moment], [other_mass, other_moment]) = (self.sizes, other.sizes);
        self.sizes = [
            mass.max(other_mass).max(linear.max_element()),
            moment.max(other_moment).max(angular.max_element()),
        ];
    }

    /// Frees the joint along the axis `S`, which pushes with `effort`. With `U = I S` and
    /// `D = Sᵀ U + armature`, the articulated inertia becomes `I - U Uᵀ / D`. `None` if `D` is lost
    /// in rounding.
    #[inline(never)]
    fn release(&mut self, axis: Spatial<R>, effort: R, armature: R) -> Option<Response<R>> {
        let [mass, moment] = self.sizes;
        let noise = rounding(if axis.angular == Vec3::ZERO { mass } else { moment });
        let reaction = self.inertia.times(axis);
        let inertia = Some(reaction.dot(axis) + armature).filter(|&inertia| inertia > noise)?;
        let coupling = reaction.map(|value| value / inertia);
        self.inertia.subtract_outer(reaction, coupling);

        let spare = effort - self.bias.dot(axis);
        self.bias.accumulate(coupling.scaled(spare));
        Some(Response { free: spare.saturating_div(inertia), coupling })
    }
}

impl<R: Real> Response<R> {
    const STUCK: Self = Self { free: R::ZERO, coupling: Spatial::ZERO };

    fn checked(self) -> Result<Self, Error> {
        require(fits(self.free, SPATIAL_HEADROOM), OVERFLOW).map(|()| self)
    }

    /// Gives the joint's acceleration, and adds it to the motion that it rides on.
    fn accelerate(&self, axis: Spatial<R>, motion: &mut Spatial<R>) -> Result<R, Error> {
        let acceleration = self.free - self.coupling.dot(*motion);
        *motion = require_unsaturated(*motion + axis.scaled(acceleration))?;
        Ok(acceleration)
    }
}

/// The spatial algebra saturates silently, at twice the size that this allows.
fn require_unsaturated<R: Real>(vector: Spatial<R>) -> Result<Spatial<R>, Error> {
    let is_in_range = vector.to_array().into_iter().all(|entry| fits(entry, SPATIAL_HEADROOM));
    require(is_in_range, OVERFLOW).map(|()| vector)
}
