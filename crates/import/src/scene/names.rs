//! The ids and names of one kind of object.

use std::collections::{BTreeMap, BTreeSet};

use super::limits::MAX_ID;
use super::location::{Fault, Within};
use crate::value::Whole;

/// A scene uses each id once, so an id's bits are its index.
#[derive(Debug)]
pub(super) struct Names {
    noun: &'static str,
    /// In the order of the file.
    ids: Vec<u32>,
    by_name: BTreeMap<String, u64>,
    by_id: BTreeMap<u64, String>,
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
        let mut names =
            Self { noun, ids: Vec::new(), by_name: BTreeMap::new(), by_id: BTreeMap::new() };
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

    /// Gives ids above all the others to objects that have no table, and returns the first.
    pub(super) fn append(&mut self, names: impl Iterator<Item = String>) -> Result<u32, Fault> {
        let first = self.end();
        names.zip(first..).try_for_each(|(name, id)| self.give(id, name))?;
        Ok(first)
    }

    /// One more than the highest id.
    pub(super) fn end(&self) -> u32 {
        let appended = self.by_id.keys().next_back().map(|&id| id as u32);
        self.ids.iter().copied().chain(appended).max().map_or(0, |id| id + 1)
    }

    /// Names an object that has no table of this kind.
    pub(super) fn give(&mut self, id: u32, name: String) -> Result<(), Fault> {
        if self.by_name.insert(name.clone(), id.into()).is_some() {
            return Err(Fault::new(format!("an earlier {} is named {name:?}", self.noun)));
        }
        self.by_id.insert(id.into(), name);
        Ok(())
    }

    pub(super) fn find(&self, name: &str) -> Result<u64, Fault> {
        self.by_name
            .get(name)
            .copied()
            .ok_or_else(|| Fault::new(format!("no {} is named {name:?}", self.noun)))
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
