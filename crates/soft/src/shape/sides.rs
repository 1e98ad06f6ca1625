//! Which elements are neighbours.
//!
//! A *side* of an element is all its corners but one: the end of an edge, the edge of a triangle, or
//! the face of a tetrahedron. A shape lists them all, sorted by their corners, so that those which two
//! elements share are together.

use instep_math::Real;

use super::{Elements, RestShape};
use crate::error::Error;

/// Marks an entry whose corners are those of the next.
const CONTINUES: u32 = 1 << 31;

/// An entry of the list: four times an element, plus the place of the corner that is left out.
#[derive(Clone, Copy)]
pub(crate) struct Side(pub(crate) u32);

impl Side {
    pub(crate) const fn element(self) -> u32 {
        (self.0 & !CONTINUES) / 4
    }

    /// Its corners, in the order in which the element goes round from the one that is left out, which
    /// comes first. Places past the last hold `u32::MAX`.
    pub(crate) const fn corners(self, elements: Elements<'_>) -> [u32; 4] {
        let (count, indices) = (elements.corners(), elements.indices());
        let (mut corners, mut place) = ([u32::MAX; 4], 0);
        while place < 4 && place < count {
            let index = (self.element() as usize)
                .wrapping_mul(count)
                .wrapping_add((self.0 as usize % 4 + place) % count);
            if index < indices.len() {
                corners[place] = indices[index];
            }
            place += 1;
        }
        corners
    }

    /// Sorts by its corners, whatever their order.
    const fn key(self, elements: Elements<'_>) -> u128 {
        const fn sorted(a: u32, b: u32) -> (u32, u32) {
            if a < b { (a, b) } else { (b, a) }
        }
        let [_, a, b, c] = self.corners(elements);
        let (a, b) = sorted(a, b);
        let (b, c) = sorted(b, c);
        let (a, b) = sorted(a, b);
        (a as u128) << 64 | (b as u128) << 32 | c as u128
    }

    const fn rank(self, elements: Elements<'_>) -> u128 {
        self.key(elements) << 32 | (self.0 & !CONTINUES) as u128
    }
}

impl Elements<'_> {
    /// The table of neighbours that [`RestShape::new`] takes. `N` is the number of elements times that of
    /// their corners.
    pub const fn sides<const N: usize>(self) -> [u32; N] {
        let mut sides = [0; N];
        self.list_sides(&mut sides);
        sides
    }

    /// By heapsort, which a constant can do.
    pub(super) const fn list_sides(self, sides: &mut [u32]) {
        let mut place = 0;
        while place < sides.len() {
            sides[place] = (place / self.corners() * 4 + place % self.corners()) as u32;
            place += 1;
        }
        let (mut root, mut end) = (sides.len() / 2, sides.len());
        while end > 1 {
            if root > 0 {
                root -= 1;
            } else {
                end -= 1;
                sides.swap(0, end);
            }
            let (mut parent, rank) = (root, Side(sides[root]).rank(self));
            while 2 * parent + 1 < end {
                let (left, right) = (2 * parent + 1, 2 * parent + 2);
                let is_right =
                    right < end && Side(sides[right]).rank(self) > Side(sides[left]).rank(self);
                let child = if is_right { right } else { left };
                if Side(sides[child]).rank(self) < rank {
                    break;
                }
                sides.swap(parent, child);
                parent = child;
            }
        }
        while place > 1 {
            place -= 1;
            if Side(sides[place - 1]).key(self) == Side(sides[place]).key(self) {
                sides[place - 1] |= CONTINUES;
            }
        }
    }
}

impl<'a, R: Real> RestShape<'a, R> {
    /// Each run of [`Side`]s that have the same corners.
    pub(crate) fn side_groups(&self) -> impl Iterator<Item = &'a [u32]> + Clone + use<'a, R> {
        self.sides.split_inclusive(|side| side & CONTINUES == 0)
    }

    /// The sides that just two elements share: where a rope or cloth bends.
    pub(crate) fn shared_sides(&self) -> impl Iterator<Item = [Side; 2]> + Clone + use<'a, R> {
        self.side_groups().filter_map(|group| Some(<[u32; 2]>::try_from(group).ok()?.map(Side)))
    }

    /// The other side, if just one other element shares it.
    pub(crate) fn twin(&self, side: Side) -> Option<Side> {
        let key = side.key(self.elements);
        let first = self.sides.partition_point(|&each| Side(each).key(self.elements) < key);
        match *self.sides.get(first..)? {
            [a, b, ..] if a & CONTINUES != 0 && b & CONTINUES == 0 => {
                Some(Side(if Side(a).element() == side.element() { b } else { a }))
            }
            _ => None,
        }
    }

    /// Whether two triangles go opposite ways along the edge that they share, as those wound alike do.
    pub(crate) fn are_wound_alike(&self, sides: [Side; 2]) -> bool {
        let [[_, start, ..], [_, _, end, _]] = sides.map(|side| side.corners(self.elements));
        start == end
    }

    /// Whether it is cloth that encloses a volume: each edge joins two triangles that are wound alike.
    pub fn is_closed(&self) -> bool {
        let joined = self.shared_sides().filter(|&sides| self.are_wound_alike(sides)).count();
        matches!(self.elements, Elements::Triangles(_)) && 2 * joined == self.sides.len()
    }

    pub(super) fn check_sides(&self) -> Result<(), Error> {
        let (elements, sides) = (self.elements, self.sides);
        let exists = |&side: &u32| {
            (Side(side).element() as usize) < elements.count()
                && (side as usize % 4) < elements.corners()
        };
        let is_in_order = |(&side, &next): (&u32, &u32)| {
            let is_same = Side(side).key(elements) == Side(next).key(elements);
            Side(side).rank(elements) < Side(next).rank(elements)
                && is_same == (side & CONTINUES != 0)
        };
        let is_right = sides.len() == elements.indices().len()
            && sides.iter().all(exists)
            && sides.iter().zip(sides.iter().skip(1)).all(is_in_order);
        if is_right { Ok(()) } else { Err(Error::BadSides) }
    }
}
