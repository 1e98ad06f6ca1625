//! What COLLADA writes as text: lists of numbers, and references to elements.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use crate::ImportError;
use crate::value::Whole;
use crate::xml::Element;

/// Elements by their tag and `id`. An id should be unique, but exporters give a node, its geometry
/// and its material the same one.
#[derive(Default)]
pub(super) struct Ids<'a>(HashMap<(&'a str, &'a str), &'a Element>);

impl<'a> Ids<'a> {
    /// The elements down to `depth` levels below `root`. Of two with the same tag and id, the first
    /// is kept.
    pub(super) fn within(root: &'a Element, depth: usize) -> Self {
        let (mut ids, mut pending) = (HashMap::new(), vec![(root, depth)]);
        while let Some((element, depth)) = pending.pop() {
            if let Ok(Some(id)) = element.attribute("id") {
                ids.entry((element.tag.as_str(), id)).or_insert(element);
            }
            if depth > 0 {
                pending.extend(element.children.iter().rev().map(|child| (child, depth - 1)));
            }
        }
        Self(ids)
    }

    /// The element, with one of `tags`, that the attribute `key` of `from` refers to.
    pub(super) fn follow(
        &self,
        from: &Element,
        key: &str,
        tags: &[&str],
    ) -> Result<&'a Element, ImportError> {
        let url = from.required(key)?;
        let (file, id) = url.split_once('#').unwrap_or(("", url));
        if !file.is_empty() {
            return Err(from.error(format!(
                "\"{url:.64}\" is in another file, and a COLLADA mesh may include none"
            )));
        }
        let find = |id: &str| tags.iter().find_map(|tag| self.0.get(&(*tag, id)).copied());
        let found = find(id).or_else(|| find(&percent_decode_str(id).decode_utf8_lossy()));
        found.ok_or_else(|| {
            from.error(format!("there is no <{}> with the id \"{id:.64}\"", tags[0]))
        })
    }
}

/// The numbers within an element.
pub(super) fn floats(element: &Element) -> impl Iterator<Item = Result<f64, ImportError>> {
    element.text().split_ascii_whitespace().map(|word| {
        word.parse().map_err(|_| element.error(format!("\"{word:.64}\" is not a number")))
    })
}

/// Exactly `N` numbers.
pub(super) fn numbers<const N: usize>(element: &Element) -> Result<[f64; N], ImportError> {
    let numbers: Vec<f64> = floats(element).take(N + 1).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|_| element.error(format!("<{}> needs {N} numbers", element.tag)))
}

/// A count or an index that is written in `element`.
pub(super) fn whole(element: &Element, word: &str) -> Result<usize, ImportError> {
    let whole =
        word.parse().ok().or_else(|| Some(Whole::try_from(word.parse::<f64>().ok()?).ok()?.0));
    whole.map(|whole| whole as usize).ok_or_else(|| {
        element.error(format!("\"{word:.64}\" is not a whole number from 0 to {}", u32::MAX))
    })
}

/// The count or the index in an attribute, if it is there.
pub(super) fn whole_attribute(element: &Element, key: &str) -> Result<Option<usize>, ImportError> {
    element.attribute(key)?.map(|word| whole(element, word.trim())).transpose()
}
