//! Default classes: an element takes what it leaves out from its class, and that from the class around it.

use std::collections::BTreeMap;

use crate::ImportError;
use crate::read::numbers::Field;
use crate::read::{Reader, check_count};
use crate::xml::Element;

/// How deeply classes may nest.
const MAX_CLASS_DEPTH: usize = 64;
/// The most bytes in all the defaults of one element, which are read again for each that takes them.
const MAX_DEFAULT_BYTES: usize = 4096;
/// Each of these sets the one default that all actuators share.
const ACTUATORS: [&str; 6] = ["general", "motor", "position", "velocity", "intvelocity", "damper"];
/// The class of the outermost `<default>`.
pub(super) const MAIN: &str = "main";

#[derive(Default)]
struct Class<'e> {
    parent: Option<&'e str>,
    /// By kind, in the order of the file.
    elements: BTreeMap<&'e str, Vec<&'e Element>>,
}

pub(super) struct Defaults<'e>(BTreeMap<&'e str, Class<'e>>);

/// An element, and then its defaults from the nearest outward.
pub(super) struct Styled<'e> {
    pub(super) element: &'e Element,
    pub(super) layers: Vec<&'e Element>,
}

impl<'e> Defaults<'e> {
    pub(super) fn read(root: &'e Element) -> Result<Self, ImportError> {
        let mut classes = BTreeMap::from([(MAIN, Class::default())]);
        let mut pending: Vec<_> = root.all("default").map(|element| (element, None, 1)).collect();
        pending.reverse();
        while let Some((element, parent, depth)) = pending.pop() {
            check_count(element, depth, MAX_CLASS_DEPTH, "levels of default classes")?;
            let name = if parent.is_some() { element.required("class")? } else { MAIN };
            if parent.is_some() && classes.contains_key(name) {
                return Err(element.error(format!("the class {name:?} is defined twice")));
            }
            let class = classes.entry(name).or_default();
            class.parent = parent;
            for child in element.children.iter().filter(|child| child.tag != "default") {
                let kind =
                    if ACTUATORS.contains(&child.tag.as_str()) { "general" } else { &child.tag };
                class.elements.entry(kind).or_default().push(child);
            }
            pending.extend(element.all("default").map(|inner| (inner, Some(name), depth + 1)));
        }
        Ok(Self(classes))
    }

    /// `inherited` is the class of an element that names none.
    pub(super) fn styled(
        &self,
        element: &'e Element,
        inherited: &str,
    ) -> Result<Styled<'e>, ImportError> {
        self.styled_as(element, &element.tag, inherited)
    }

    /// The same for an element whose defaults have another tag.
    pub(super) fn styled_as(
        &self,
        element: &'e Element,
        kind: &str,
        inherited: &str,
    ) -> Result<Styled<'e>, ImportError> {
        let name = element.attribute("class")?.unwrap_or(inherited);
        let own = self
            .0
            .get(name)
            .ok_or_else(|| element.error(format!("there is no default class {name:?}")))?;
        let classes = std::iter::successors(Some(own), |class| self.0.get(class.parent?));
        let defaults = classes.filter_map(|class| class.elements.get(kind));
        let (mut layers, mut bytes) = (vec![element], 0);
        for &default in defaults.flat_map(|same| same.iter().rev()) {
            bytes += default.tag_bytes();
            check_count(default, bytes, MAX_DEFAULT_BYTES, "bytes in the defaults of an element")?;
            layers.push(default);
        }
        Ok(Styled { element, layers })
    }
}

impl<'e> Styled<'e> {
    /// An element that takes no defaults.
    pub(super) fn plain(element: &'e Element) -> Self {
        Self { element, layers: vec![element] }
    }

    pub(super) fn text(&self, key: &str) -> Result<Option<&'e str>, ImportError> {
        self.layers.iter().find_map(|layer| layer.attribute(key).transpose()).transpose()
    }

    pub(super) fn field(&self, key: &'e str) -> Result<Option<Field<'e>>, ImportError> {
        self.layers.iter().find_map(|layer| Field::attribute(layer, key).transpose()).transpose()
    }

    /// One of some words.
    pub(super) fn keyword(
        &self,
        key: &'e str,
        words: &[&'static str],
    ) -> Result<Option<&'static str>, ImportError> {
        let Some((text, field)) = self.text(key)?.zip(self.field(key)?) else { return Ok(None) };
        let word = words.iter().find(|word| **word == text.trim());
        word.map(|word| Some(*word))
            .ok_or_else(|| field.error(format_args!("expected one of {}", words.join(", "))))
    }

    pub(super) fn numbers<const N: usize>(
        &self,
        reader: &mut Reader<'_>,
        key: &'e str,
    ) -> Result<Option<[f64; N]>, ImportError> {
        self.field(key)?.map(|field| reader.array(field)).transpose()
    }

    pub(super) fn number(
        &self,
        reader: &mut Reader<'_>,
        key: &'e str,
    ) -> Result<Option<f64>, ImportError> {
        Ok(self.numbers(reader, key)?.map(|[number]| number))
    }

    /// The start of a list such as `size`, of which each layer may give just the first few.
    pub(super) fn leading<const N: usize>(
        &self,
        reader: &mut Reader<'_>,
        key: &str,
        mut values: [f64; N],
    ) -> Result<[f64; N], ImportError> {
        for layer in self.layers.iter().rev() {
            let given =
                Field::attribute(layer, key)?.map_or(Ok(Vec::new()), |field| reader.list(field))?;
            values.iter_mut().zip(given).for_each(|(value, given)| *value = given);
        }
        Ok(values)
    }
}
