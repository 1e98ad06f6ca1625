//! The ids and names of bodies and joints.

use std::collections::{BTreeMap, BTreeSet};

use instep::{BodyId, Error, JointId};
use serde::Deserialize;

use super::limits::MAX_ID;
use super::location::{Fault, Within};
use crate::value::{Tuple, Whole};

/// How one table refers to a body or a joint: by name or, in a running world, by the bits of its id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(untagged, expecting = "expected the name of a body or a joint")]
pub enum Label {
    /// Its name.
    Name(String),
    /// Its index, plus its generation times 2^32.
    Id(u64),
}

/// The names of a world's bodies and joints.
#[derive(Clone, Debug)]
pub struct Directory {
    pub(super) bodies: Names,
    pub(super) joints: Names,
}

impl Directory {
    /// The name of a body, if it has one.
    pub fn body_name(&self, id: BodyId) -> Option<&str> {
        self.bodies.name(id.to_bits())
    }

    /// The name of a joint, if it has one.
    pub fn joint_name(&self, id: JointId) -> Option<&str> {
        self.joints.name(id.to_bits())
    }

    pub(super) fn body_id(&self, label: &Label) -> Result<BodyId, Fault> {
        self.bodies.find(label).map(BodyId::from_bits)
    }

    pub(super) fn pair(&self, Tuple([a, b]): &Tuple<Label, 2>) -> Result<[BodyId; 2], Fault> {
        Ok([self.body_id(a).at("bodies")?, self.body_id(b).at("bodies")?])
    }
}

/// Those of one kind of object. A scene uses each id once, so there an id's bits are its index.
#[derive(Clone, Debug)]
pub(super) struct Names {
    noun: &'static str,
    /// In the order of the file.
    ids: Vec<u32>,
    by_name: BTreeMap<String, u64>,
    by_id: BTreeMap<u64, String>,
    /// Only in a running world: how many indices, from 0, its scene has set aside.
    pub(super) reserved: Option<u32>,
}

impl Names {
    /// An object without an id takes the lowest one that no object in the file asks for.
    pub(super) fn new(
        noun: &'static str,
        objects: Vec<(Option<Whole>, Option<&str>)>,
    ) -> Result<Self, Fault> {
        let mut chosen = BTreeSet::new();
        for (item, (id, _)) in objects.iter().enumerate() {
            let refusal = match *id {
                Some(Whole(id)) if id > MAX_ID => {
                    format!("the id {id} is above the largest, {MAX_ID}")
                }
                Some(Whole(id)) if !chosen.insert(id) => {
                    format!("an earlier {noun} has the id {id}")
                }
                _ => continue,
            };
            return Err(Fault::new(refusal)).at("id").in_item(noun, item);
        }

        let mut free = (0..).filter(|id| !chosen.contains(id));
        let mut names = Self::empty(noun);
        for (item, (id, name)) in objects.into_iter().enumerate() {
            let id = id.map(|id| id.0).or_else(|| free.next()).unwrap_or(u32::MAX);
            names.ids.push(id);
            let Some(name) = name else { continue };
            names.by_id.insert(id.into(), name.into());
            if names.by_name.insert(name.into(), id.into()).is_some() {
                return Err(Fault::new(format!("an earlier {noun} is named {name:?}")))
                    .at("name")
                    .in_item(noun, item);
            }
        }
        Ok(names)
    }

    pub(super) fn empty(noun: &'static str) -> Self {
        let (by_name, by_id) = Default::default();
        Self { noun, ids: Vec::new(), by_name, by_id, reserved: None }
    }

    /// Gives ids above all the others to objects that have no table, and returns the first.
    pub(super) fn append(&mut self, names: impl Iterator<Item = String>) -> Result<u32, Fault> {
        let first = self.end();
        names.zip(first..).try_for_each(|(name, id)| self.give(id.into(), name))?;
        Ok(first)
    }

    /// One more than the highest id.
    pub(super) fn end(&self) -> u32 {
        let appended = self.by_id.keys().next_back().map(|&id| id as u32);
        self.ids.iter().copied().chain(appended).max().map_or(0, |id| id + 1)
    }

    /// Names an object that has no table of this kind.
    pub(super) fn give(&mut self, id: u64, name: String) -> Result<(), Fault> {
        if self.by_name.insert(name.clone(), id).is_some() {
            return Err(Fault::new(format!("an earlier {} is named {name:?}", self.noun)));
        }
        self.by_id.insert(id, name);
        Ok(())
    }

    /// Frees an object's name for another.
    pub(super) fn forget(&mut self, id: u64) {
        if let Some(name) = self.by_id.remove(&id) {
            self.by_name.remove(&name);
        }
    }

    /// Gives an object a name, in place of any that it has and of any other holder.
    pub(super) fn rename(&mut self, id: u64, name: String) {
        self.forget(id);
        if let Some(holder) = self.by_name.insert(name.clone(), id) {
            self.by_id.remove(&holder);
        }
        self.by_id.insert(id, name);
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (u64, &str)> {
        self.by_id.iter().map(|(&id, name)| (id, name.as_str()))
    }

    pub(super) fn named_ids(&self) -> impl Iterator<Item = u64> {
        self.by_id.keys().copied()
    }

    pub(super) fn id(&self, name: &str) -> Option<u64> {
        self.by_name.get(name).copied()
    }

    pub(super) fn find(&self, label: &Label) -> Result<u64, Fault> {
        let noun = self.noun;
        let like = match noun {
            "joint" => Error::NoJoint(JointId::from_bits(u64::MAX)),
            _ => Error::NoBody(BodyId::from_bits(u64::MAX)),
        };
        match label {
            Label::Name(name) => self
                .id(name)
                .ok_or_else(|| Fault::new(format!("no {noun} is named {name:?}")).like(like)),
            Label::Id(id) if self.reserved.is_some() => Ok(*id),
            Label::Id(id) => Err(Fault::new(format!("expected the name of a {noun}, not {id}"))),
        }
    }

    pub(super) fn name(&self, id: u64) -> Option<&str> {
        self.by_id.get(&id).map(String::as_str)
    }

    /// Each object's id and place in the file, by id, so that the order of the file cannot matter.
    pub(super) fn in_order(&self) -> Vec<(u32, usize)> {
        let mut order: Vec<_> = self.ids.iter().copied().zip(0..).collect();
        order.sort_unstable();
        order
    }
}
