//! The centre of mass, `c = Σ mᵢ cᵢ / Σ mᵢ`, and its derivative.

use instep_math::{Pose, Real, Vec3};

use crate::error::{require, require_length};
use crate::generalised::{Generalised, OVERFLOW, fits};
use crate::newton_euler::Scaled;
use crate::posture::{ByBody, Node};
use crate::sparse::rotate;
use crate::{Error, Posture};

/// A link and all that hangs from it.
#[derive(Clone, Copy)]
struct Subtree<R> {
    mass: R,
    /// The first moment of mass about the link's origin.
    moment: Vec3<R>,
}

impl<R: Real> Subtree<R> {
    const EMPTY: Self = Self { mass: R::ZERO, moment: Vec3::ZERO };

    fn add_at(&mut self, lever: Vec3<R>, other: Self) {
        self.mass += other.mass;
        self.moment += other.moment + lever * other.mass;
    }
}

impl<R: Real, const N: usize> Posture<'_, R, N> {
    /// The kilograms that can move, payload included: all of a floating robot, and all but what is
    /// fixed to a fixed base.
    pub fn mass(&self) -> Result<R, Error> {
        let (subtrees, unit) = self.subtrees()?;
        let mass = subtrees.base.mass;
        require(fits(mass, unit), OVERFLOW)?;
        Ok(mass.scale_pow2(unit))
    }

    /// The centre of that [`mass`](Self::mass).
    ///
    /// # Errors
    /// [`Error::Massless`] if there is none.
    #[doc(alias("center_of_mass", "com"))]
    pub fn centre_of_mass(&self) -> Result<Vec3<R>, Error> {
        let centre = centre_of(self.subtrees()?.0.base)?;
        Ok(self.in_world(Pose::from_position(centre)).position)
    }

    /// Writes, for each freedom, the velocity of the centre of mass when it alone has unit speed.
    ///
    /// # Errors
    /// [`Error::Massless`] if no mass can move.
    #[doc(alias("center_of_mass_jacobian"))]
    pub fn centre_of_mass_jacobian(&self, columns: &mut [Vec3<R>]) -> Result<(), Error> {
        require_length(columns.len(), self.freedom_count())?;
        let (mut subtrees, _) = self.subtrees()?;
        let (centre, total) = (centre_of(subtrees.base)?, subtrees.base.mass);
        columns.fill(Vec3::ZERO);
        for (column, twist) in columns.iter_mut().zip(self.base_columns(centre)) {
            *column = self.to_world_axes(twist.linear);
        }
        for Node { link, joint, .. } in self.tree() {
            if let Some((joint, axis)) = joint
                && let Some(column) = columns.get_mut(self.base_freedoms() + joint)
            {
                // The momentum that the joint gives its subtree, over the whole mass.
                let Subtree { mass, moment } = *subtrees.of(link);
                let swept = axis.angular.cross(moment.map(|part| part / total));
                *column += self.to_world_axes(axis.linear * (mass / total) + swept);
            }
        }
        Ok(())
    }

    /// Each body's subtree, and the power of two that is their unit of mass.
    fn subtrees(&self) -> Result<(ByBody<Subtree<R>, N>, i32), Error> {
        let unit = Scaled::new(self, &Generalised::ZERO, &Generalised::ZERO, 0)?.unit;
        let mut subtrees = ByBody::filled(Subtree::EMPTY);
        self.for_each_mass(|link, frame, inertia| {
            let mass = inertia.mass.scale_pow2(inertia.exponent - unit);
            let lever = frame.position + rotate(frame.rotation, inertia.centre);
            subtrees.of(link).add_at(lever, Subtree { mass, ..Subtree::EMPTY });
        });
        for node in self.tree().rev() {
            let subtree = *subtrees.of(node.link);
            subtrees.of(node.parent).add_at(node.lever, subtree);
        }
        Ok((subtrees, unit))
    }
}

fn centre_of<R: Real>(Subtree { mass, moment }: Subtree<R>) -> Result<Vec3<R>, Error> {
    if mass > R::ZERO { Ok(moment.map(|part| part / mass)) } else { Err(Error::Massless) }
}
