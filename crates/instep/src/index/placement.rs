//! What the broad phase keeps of colliders and their pairs.

use instep_broadphase::{DynamicTree, Proxy, TreeNode};
use instep_math::{Aabb, Pose, Real};
use instep_shapes::ShapeKind;
use instep_store::Buffer;

use crate::base::capacity::Resource;
use crate::base::error::Error;
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::base::table::{Pass, Resize, Table, Usage};

/// A collider as it stands in the world, with what the loops of a step read most.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement<R> {
    /// The shape's, and half the contact margin all round. Only colliders whose bounds overlap meet.
    pub(crate) bounds: Aabb<R>,
    /// No point of the shape moved further than this in the last step, in metres.
    pub(crate) travel: R,
    pub(crate) id: ColliderId,
    pub(crate) kind: ShapeKind,
    pub(crate) sensor: bool,
    /// Whether any of its materials has restitution.
    pub(crate) is_elastic: bool,
    pub(crate) pose: Pose<R>,
    /// The shape's, in metres.
    pub(crate) reach: R,
    /// The shape's, in metres.
    pub(crate) inner_radius: R,
    pub(super) proxy: Proxy,
}

impl<R: Real> Placement<R> {
    /// Bounds how far the surface moves in turning to `pose`. A turn by θ moves a point by
    /// `2 sin(θ/2)` of its radius, and the quaternion by `2 sin(θ/4)`, which is over half of that.
    #[inline]
    pub(super) fn swing_to(&self, pose: &Pose<R>) -> R {
        if self.kind == ShapeKind::Sphere {
            return R::ZERO;
        }
        let (from, to) = (self.pose.rotation, pose.rotation);
        let change = (to.xyz() - from.xyz()).abs().element_sum() + (to.w - from.w).abs();
        (change + change) * self.reach
    }
}

/// Two colliders whose fat boxes overlap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<R> {
    /// The lower first.
    pub(crate) colliders: [ColliderId; 2],
    pub(crate) slots: [u32; 2],
    /// The two cannot touch until their travels add up to this, in metres.
    pub(crate) clearance: R,
}

pub(crate) type Tree<R, S> = DynamicTree<R, <S as Storage>::Colliders<TreeNode<R>>>;

impl<R: Real, B> Table<Resource> for DynamicTree<R, B>
where
    B: Buffer<TreeNode<R>> + Clone + Table<Resource>,
{
    const NEW: Self = Self::new();

    fn copy_from(&mut self, source: &Self, pass: Pass, by: Resource) -> Result<(), Error> {
        if pass != Pass::Copy {
            return self.buffer_mut().copy_from(source.buffer(), pass, by);
        }
        self.clone_from(source);
        Ok(())
    }

    fn measure(&self, usage: &mut Usage, by: Resource) {
        self.buffer().measure(usage, by);
    }

    fn resize_room(&mut self, resize: Resize<'_>, by: Resource) -> Result<(), Error> {
        self.buffer_mut().resize_room(resize, by)
    }
}
