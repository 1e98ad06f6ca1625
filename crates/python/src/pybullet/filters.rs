//! Which links meet: PyBullet's groups, masks and pairs, as a world's layers.
//!
//! By default two links meet if *either* one's group is in the other's mask, and layers need *both*. So links that are
//! filtered alike make a class, which has a layer of its own, and leaves out of its mask the classes that it avoids.

use std::collections::BTreeMap;

use instep_interface::Layers;

use super::refusal::Outcome;
use super::tree::Tree;

/// The group and the mask of a link that moves, and of a fixed base.
const DEFAULTS: [[u32; 2]; 2] = [[1, u32::MAX], [2, !2]];

/// A body's id, and the place of a link in its tree.
pub(super) type LinkId = (i32, usize);

#[derive(Clone, PartialEq)]
pub(super) struct Filters {
    /// Whether a pair meets, whatever else says. The lesser comes first.
    pub(super) pairs: BTreeMap<[LinkId; 2], bool>,
    /// Whether each group must be in the other's mask.
    pub(super) needs_both: bool,
    /// By layer.
    classes: Vec<Class>,
}

#[derive(Clone, Copy, PartialEq)]
struct Class {
    filter: [u32; 2],
    /// Its one member, if a pair overrides that link's filter.
    only: Option<LinkId>,
}

impl Default for Filters {
    fn default() -> Self {
        let classes = DEFAULTS.map(|filter| Class { filter, only: None }).into();
        Self { pairs: BTreeMap::new(), needs_both: false, classes }
    }
}

impl Filters {
    /// The same rules, with the classes that these trees need.
    pub(super) fn classified(&self, trees: &BTreeMap<i32, &Tree>) -> Outcome<Self> {
        let mut pairs = self.pairs.clone();
        pairs.retain(|pair, _| pair.iter().all(|(body, _)| trees.contains_key(body)));
        let mut filters = Self { pairs, needs_both: self.needs_both, ..Self::default() };
        let filter = |(body, link): LinkId| filter_of(trees[&body], link);
        let forced = filters
            .pairs
            .iter()
            .filter(|&(pair, &meets)| meets && !self.groups_meet(filter(pair[0]), filter(pair[1])));
        let lone = forced.flat_map(|(pair, _)| pair).map(|&it| (filter(it), Some(it)));
        let links = trees.values().flat_map(|tree| &tree.links);
        for (filter, only) in lone.chain(links.filter_map(|link| Some((link.filter?, None)))) {
            if !filters.classes.contains(&Class { filter, only }) {
                require!(filters.classes.len() < 32, "links may be filtered in 30 different ways");
                filters.classes.push(Class { filter, only });
            }
        }
        Ok(filters)
    }

    pub(super) fn layers(&self, tree: &Tree, id: LinkId) -> Layers {
        let filter = filter_of(tree, id.1);
        let own = [Some(id), None].map(|only| Class { filter, only });
        let layer = own.iter().find_map(|own| self.classes.iter().position(|class| class == own));
        let Some(layer) = layer else { return Layers::new(0, 0) };
        let own = self.classes[layer];
        let avoids = |other: &Class| {
            let pair = own.only.zip(other.only).and_then(|(a, b)| self.pair(a, b));
            !pair.unwrap_or(self.groups_meet(own.filter, other.filter))
        };
        // It takes only one of two to refuse. That is the later, so that a new class leaves the others as they are.
        Layers::new(1 << layer, !(self.layers_where(avoids) & u32::MAX >> (31 - layer)))
    }

    /// The layers of the links whose group is in a mask.
    pub(super) fn layers_in(&self, mask: u32) -> u32 {
        self.layers_where(|class| class.filter[0] & mask != 0)
    }

    pub(super) fn pair(&self, a: LinkId, b: LinkId) -> Option<bool> {
        self.pairs.get(&[a.min(b), a.max(b)]).copied()
    }

    fn layers_where(&self, test: impl Fn(&Class) -> bool) -> u32 {
        (self.classes.iter().zip(0..)).map(|(class, layer)| u32::from(test(class)) << layer).sum()
    }

    fn groups_meet(&self, [group, mask]: [u32; 2], other: [u32; 2]) -> bool {
        let (forth, back) = (group & other[1] != 0, other[0] & mask != 0);
        if self.needs_both { forth && back } else { forth || back }
    }
}

fn filter_of(tree: &Tree, link: usize) -> [u32; 2] {
    tree.links[link].filter.unwrap_or(DEFAULTS[usize::from(link == 0 && tree.is_fixed())])
}
