//! Sutherland-Hodgman clipping of a polygon of contact points, and manifold reduction to four.

use instep_math::{Real, Vec3, Wide};

use super::{Limits, Manifold, ManifoldPoint};
use crate::tolerance::CLEARLY_BETTER;

/// Marks the label of a clipping side, to tell it from the polygon's own edges.
const SIDE: u8 = 0x80;

/// The id of the corner between two labelled edges.
#[inline]
pub(super) const fn corner_id(arriving: u8, leaving: u8) -> u32 {
    (arriving as u32) << 8 | leaving as u32
}

/// The id of a polygon's own corner.
#[inline]
pub(super) const fn own_corner_id(index: usize) -> u32 {
    let label = index as u8 & !SIDE;
    corner_id(label, label)
}

/// The label of the clipping side of this index.
#[inline]
pub(super) const fn side_label(index: usize) -> u8 {
    index as u8 | SIDE
}

/// The upper half of an id: which faces the polygon came from.
#[inline]
pub(super) const fn faces_id(reference: u8, incident: u8) -> u32 {
    ((reference & 0x7f) as u32) << 24 | (incident as u32) << 16
}

/// A convex polygon, a segment or a point on a reference face, with the separation at each corner.
pub(super) struct Polygon<R, const N: usize> {
    corners: [ManifoldPoint<R>; N],
    count: usize,
}

impl<R: Real, const N: usize> Polygon<R, N> {
    pub(super) const EMPTY: Self = Self { corners: [ManifoldPoint::ZERO; N], count: 0 };

    #[inline]
    pub(super) fn corners(&self) -> &[ManifoldPoint<R>] {
        self.corners.get(..self.count).unwrap_or(&[])
    }

    /// Adds a corner, unless the polygon is full.
    #[inline]
    pub(super) fn push(&mut self, corner: ManifoldPoint<R>) {
        if let Some(free) = self.corners.get_mut(self.count) {
            *free = corner;
            self.count += 1;
        }
    }

    /// If the polygon is full, drops the corner that adds least to its area.
    pub(super) fn make_room(&mut self) {
        if self.count < N {
            return;
        }
        let at =
            |index: usize| self.corners.get(index % N).map_or(Vec3::ZERO, |corner| corner.position);
        let area = |index: usize| {
            let cross = (at(index + 1) - at(index)).cross_wide(at(index + N - 1) - at(index));
            cross.x.abs() + cross.y.abs() + cross.z.abs()
        };
        let least = (0..N).map(|index| (index, area(index)));
        let least =
            least.fold((0, R::Wide::MAX), |best, next| if next.1 < best.1 { next } else { best });
        let mut index = 0;
        self.retain(|_| {
            index += 1;
            index != least.0 + 1
        });
    }

    #[inline]
    pub(super) fn retain(&mut self, mut keep: impl FnMut(&ManifoldPoint<R>) -> bool) {
        for index in 0..core::mem::take(&mut self.count) {
            if let Some(&corner) = self.corners.get(index).filter(|corner| keep(corner)) {
                self.push(corner);
            }
        }
    }

    /// Cuts off what lies further than `limit` along `outward` (Sutherland and Hodgman), unless
    /// nothing does by more than `slack`. Equal boxes in a stack thus keep their own corners.
    pub(super) fn clip(&mut self, side: u8, outward: Vec3<R>, limit: R, slack: R) {
        let mut heights = [R::ZERO; N];
        let mut is_cut = false;
        for (height, corner) in heights.iter_mut().zip(self.corners()) {
            *height = outward.dot(corner.position) - limit;
            is_cut |= *height > slack;
        }
        if !is_cut {
            return;
        }
        let before = Self { corners: self.corners, count: core::mem::take(&mut self.count) };
        let corners = before.corners().iter().zip(heights.iter().copied());
        // A segment has one edge, where a polygon also has one from its last corner to its first.
        let mut previous = corners.clone().last().filter(|_| before.count > 2);
        for (end, end_height) in corners {
            let is_outside = end_height > R::ZERO;
            if let Some((start, start_height)) = previous.filter(|p| (p.1 > R::ZERO) != is_outside)
            {
                let edge = start.id as u8;
                let id = if is_outside { corner_id(edge, side) } else { corner_id(side, edge) };
                self.push(between(start, end, start_height / (start_height - end_height), id));
            }
            if !is_outside {
                self.push(*end);
            }
            previous = Some((end, end_height));
        }
    }

    /// The manifold of the corners within `margin`. `faces` completes their ids.
    pub(super) fn manifold(
        &mut self,
        normal: Vec3<R>,
        faces: u32,
        limits: &Limits<R>,
    ) -> Manifold<R> {
        self.weighted_manifold(normal, faces, limits, &|_| R::ONE)
    }

    /// The same, where a corner's reach counts only by its `worth`, from 0 to 1.
    pub(super) fn weighted_manifold(
        &mut self,
        normal: Vec3<R>,
        faces: u32,
        limits: &Limits<R>,
        worth: &impl Fn(&ManifoldPoint<R>) -> R,
    ) -> Manifold<R> {
        self.retain(|corner| corner.separation <= limits.margin);
        let mut manifold = Manifold::new(normal);
        let chosen = if self.count > 4 {
            widest_four(self.corners(), normal, limits.slack, worth)
        } else {
            !0
        };
        for (index, corner) in self.corners().iter().enumerate() {
            if chosen >> (index & 31) & 1 != 0 {
                manifold.push(ManifoldPoint { id: corner.id | faces, ..*corner });
            }
        }
        manifold
    }
}

/// The point a `fraction` of the way along an edge.
#[inline]
pub(super) fn between<R: Real>(
    start: &ManifoldPoint<R>,
    end: &ManifoldPoint<R>,
    fraction: R,
    id: u32,
) -> ManifoldPoint<R> {
    let position = start.position.lerp(end.position, fraction);
    ManifoldPoint { position, separation: start.separation.lerp(end.separation, fraction), id }
}

/// One bit for each of the deepest corner and up to three more that span most area with it.
///
/// Near ties go to the earlier corner, so that a resting body keeps its choice.
#[inline(never)]
fn widest_four<R: Real>(
    corners: &[ManifoldPoint<R>],
    normal: Vec3<R>,
    slack: R,
    worth: &impl Fn(&ManifoldPoint<R>) -> R,
) -> u32 {
    let deepest = corners.iter().fold(R::MAX, |least, corner| least.min(corner.separation));
    let is_deepest =
        |corner: &ManifoldPoint<R>| corner.separation <= deepest + slack.scale_pow2(-3);
    let first = corners.iter().enumerate().find(|(_, corner)| is_deepest(corner));
    let Some((first, &ManifoldPoint { position: a, .. })) = first else { return 0 };

    let mut chosen = 1 << (first & 31);
    let mut choose = |score: &dyn Fn(Vec3<R>, R) -> R::Wide| {
        let (mut best, mut to_beat) = ((first, a), R::Wide::ZERO);
        for (index, corner) in corners.iter().enumerate() {
            let score = score(corner.position, worth(corner));
            if score > to_beat {
                (best, to_beat) = ((index, corner.position), score.times(R::of(CLEARLY_BETTER)));
            }
        }
        chosen |= 1 << (best.0 & 31);
        best.1
    };
    let b = choose(&|point, worth| ((point - a) * worth).length_squared_wide());
    let right_of_ab = (b - a).cross(normal);
    let c = choose(&|point, worth| right_of_ab.dot_wide(point - a).abs().times(worth));
    let (a, b) = if right_of_ab.dot_wide(c - a) > R::Wide::ZERO { (b, a) } else { (a, b) };
    let outward = |start, end: Vec3<R>| (end - start).cross(normal);
    let sides = [(&a, outward(a, b)), (&b, outward(b, c)), (&c, outward(c, a))];
    choose(&|point, worth| {
        let beyond = sides.iter().map(|&(&start, outward)| outward.dot_wide(point - start));
        beyond.fold(R::Wide::ZERO, Wide::max).times(worth)
    });
    chosen
}
