//! Deals a large world's awake bodies into groups that no contact, joint or coupling connects.
//!
//! The solver walks its rows a dozen times in a step. A group's rows stay in the processor's cache
//! for all of those walks, and the next group reuses their memory. Islands cannot affect each
//! other, and each list keeps its order within a group, so no result can tell. On several threads,
//! each group is also a job.

use instep_store::union_find::union;
use instep_threads::Workers;

use crate::base::storage::Storage;
use crate::index::awake::AwakeSet;

/// The fewest bodies worth a group. With their contacts they take about half a megabyte.
const GROUP_SIZE: usize = 192;
/// Past this many groups, each grows instead.
const MOST_GROUPS: usize = 256;

/// Whether a world of this many bodies has more than one group.
pub(crate) const fn divides(bodies: usize) -> bool {
    bodies > 2 * GROUP_SIZE
}

/// How many of the `awake` bodies go in a group, unless an island has more.
#[inline]
pub(super) fn group_size(
    awake: usize,
    #[cfg_attr(not(feature = "threads"), expect(unused_variables))] workers: Workers<'_>,
) -> usize {
    let size = if divides(awake) { GROUP_SIZE } else { awake };
    // A body may be a link or a whole cloth, so no group is too small to be a job.
    #[cfg(feature = "threads")]
    let size = workers.part_size(awake, usize::MAX).map_or(size, |part| part.min(size));
    size.max(awake.div_ceil(MOST_GROUPS))
}

/// The numbers that it takes to group a world: a label and a place for each body, and a place for
/// each joint.
pub(super) const fn numbers_to_group(bodies: usize, joints: usize) -> usize {
    bodies.saturating_mul(2).saturating_add(joints)
}

/// As many of those as a step on one thread needs.
pub const fn grouping_room(bodies: usize, joints: usize) -> usize {
    if divides(bodies) { numbers_to_group(bodies, joints) } else { 0 }
}

/// The group of each awake body.
pub(super) struct Groups<'a, S: Storage> {
    awake: &'a AwakeSet<S>,
    /// By body index. Until they are dealt, the parents of a union-find, none later than its child.
    labels: &'a mut [u32],
    /// Whether they are all in the first, as one large island is.
    is_single: bool,
}

/// Where each group's part of a list ends.
pub(super) type Ends = [u32; MOST_GROUPS];

impl<'a, S: Storage> Groups<'a, S> {
    /// `links` are the bodies of every constraint. A group has about `size` bodies, or one that `is_soft`.
    pub(super) fn new(
        awake: &'a AwakeSet<S>,
        labels: &'a mut [u32],
        links: impl Iterator<Item = [u32; 2]>,
        (size, is_soft): (usize, impl Fn(u32) -> bool),
    ) -> Self {
        let mut groups = Self { awake, labels, is_single: true };
        awake.bodies.iter().for_each(|&body| groups.set(body, body));
        links.for_each(|[a, b]| {
            if awake.contains(a) && awake.contains(b) {
                union(groups.labels, a, b);
            }
        });
        // An island goes where its first body would if there were no constraints.
        let (mut group, mut room) = (0, size);
        for &body in awake.bodies.iter() {
            let parent = groups.label(body);
            groups.set(body, if parent == body { group } else { groups.label(parent) });
            groups.is_single &= parent != body || group == 0;
            room = if is_soft(body) { 0 } else { room.saturating_sub(1) };
            if room == 0 {
                (group, room) = (group + 1, size);
            }
        }
        groups
    }

    /// Writes the items to `list` a group at a time. Each comes with the bodies that it acts on.
    pub(super) fn sort(
        &self,
        items: impl Iterator<Item = (u32, [u32; 2])> + Clone,
        list: &mut [u32],
    ) -> Ends {
        if self.is_single {
            let count = items.zip(list).map(|((item, _), place)| *place = item).count();
            return [count as u32; MOST_GROUPS];
        }
        let group = |[a, b]: [u32; 2]| {
            self.label(if self.awake.contains(a) { a } else { b }) as usize % MOST_GROUPS
        };
        let (mut ends, mut total) = ([0; MOST_GROUPS], 0);
        items.clone().for_each(|(_, bodies)| ends[group(bodies)] += 1);
        ends.iter_mut().for_each(|end| total += core::mem::replace(end, total));
        for (item, bodies) in items {
            let end = &mut ends[group(bodies)];
            if let Some(place) = list.get_mut(*end as usize) {
                (*place, *end) = (item, *end + 1);
            }
        }
        ends
    }

    #[inline]
    fn label(&self, body: u32) -> u32 {
        self.labels.get(body as usize).copied().unwrap_or(0)
    }

    #[inline]
    fn set(&mut self, body: u32, label: u32) {
        if let Some(place) = self.labels.get_mut(body as usize) {
            *place = label;
        }
    }
}

/// Each group's part of a list.
pub(super) fn parts<'a>(list: &'a [u32], ends: &'a Ends) -> impl Iterator<Item = &'a [u32]> {
    let starts = core::iter::once(&0).chain(ends);
    starts.zip(ends).map(|(&start, &end)| list.get(start as usize..end as usize).unwrap_or(&[]))
}
