//! JSON values that know their line, and are parsed only when they are asked for.
//!
//! Nothing here recurses, so JSON may nest to any depth. What a reader has no use for is only
//! checked for syntax.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde_json::value::RawValue;

use crate::ImportError;
use crate::error::line_of;
use crate::value::Whole;

/// The most commas in a file, which bounds the values that are ever held.
const MAX_VALUES: usize = 1 << 23;
/// The most items of an array that is read, such as the nodes or the accessors.
const MAX_ITEMS: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    /// The text of the value: a slice of `document`.
    text: &'a str,
    document: &'a str,
    /// The key that it, or the array that it is in, stands under.
    key: &'static str,
}

pub(super) struct Object<'a> {
    pub(super) json: Json<'a>,
    members: BTreeMap<String, &'a RawValue>,
}

impl<'a> Json<'a> {
    /// The object that is the whole of a document.
    pub(super) fn parse(document: &'a str) -> Result<Object<'a>, ImportError> {
        if document.matches(',').nth(MAX_VALUES).is_some() {
            let cause = format!("the JSON has more than the limit of {MAX_VALUES} values");
            return Err(ImportError::new(cause));
        }
        let json = Self { text: document, document, key: "glTF" };
        if !document.trim_start().starts_with('{') {
            return Err(ImportError::new("not a glTF file: it begins with neither { nor \"glTF\""));
        }
        let members = serde_json::from_str(document).map_err(|error| {
            let index = error.line().saturating_sub(1);
            let line = document.lines().nth(index).unwrap_or_default();
            // The whole file is often one line, so the quote begins a little before the fault.
            let near = &line[line.floor_char_boundary(error.column().saturating_sub(60))..];
            let cause = match error.is_eof() {
                true => "the JSON is cut short".into(),
                false => format!("this is not JSON, from column {}", error.column()),
            };
            ImportError::new(cause).quoting(near, index)
        })?;
        Ok(Object { json, members })
    }

    pub(super) fn object(self) -> Result<Object<'a>, ImportError> {
        let members = serde_json::from_str(self.text).map_err(|_| self.expected("an object"))?;
        Ok(Object { json: self, members })
    }

    fn array(self) -> Result<Vec<Self>, ImportError> {
        let items: Vec<&RawValue> =
            serde_json::from_str(self.text).map_err(|_| self.expected("an array"))?;
        if items.len() > MAX_ITEMS {
            let key = self.key;
            return Err(self.error(format!("`{key}` has more than the limit of {MAX_ITEMS} items")));
        }
        Ok(items.into_iter().map(|item| Self { text: item.get(), ..self }).collect())
    }

    pub(super) fn string(self) -> Result<String, ImportError> {
        serde_json::from_str(self.text).map_err(|_| self.expected("a string"))
    }

    pub(super) fn boolean(self) -> Result<bool, ImportError> {
        self.text.parse().map_err(|_| self.expected("true or false"))
    }

    pub(super) fn numbers<const N: usize>(self) -> Result<[f64; N], ImportError> {
        let numbers = serde_json::from_str::<Vec<f64>>(self.text).ok();
        numbers
            .and_then(|numbers| numbers.try_into().ok())
            .ok_or_else(|| self.expected(format_args!("{N} numbers")))
    }

    pub(super) fn whole(self) -> Result<usize, ImportError> {
        let whole = self.text.parse::<f64>().ok().and_then(|number| Whole::try_from(number).ok());
        let refusal = || self.expected(format_args!("a whole number from 0 to {}", u32::MAX));
        whole.map(|whole| whole.0 as usize).ok_or_else(refusal)
    }

    /// An index into a table of the file, which has `length` entries.
    pub(super) fn index(self, table: &str, length: usize) -> Result<usize, ImportError> {
        match self.whole()? {
            index if index < length => Ok(index),
            index => Err(self.error(format!(
                "`{}` names entry {index} of `{table}`, which has {length}",
                self.key
            ))),
        }
    }

    pub(super) fn expected(self, what: impl Display) -> ImportError {
        self.error(format!("expected {what} for `{}`", self.key))
    }

    /// An error that points at its line, and quotes from the value on.
    pub(super) fn error(self, cause: impl Display) -> ImportError {
        let offset = self.text.as_ptr().addr() - self.document.as_ptr().addr();
        ImportError::new(cause).quoting(&self.document[offset..], line_of(self.document, offset))
    }
}

impl<'a> Object<'a> {
    /// A member. Some exporters write `null` for one that they mean to leave out.
    pub(super) fn get(&self, key: &'static str) -> Option<Json<'a>> {
        let text = self.members.get(key)?.get();
        (text != "null").then_some(Json { text, key, ..self.json })
    }

    pub(super) fn required(&self, key: &'static str) -> Result<Json<'a>, ImportError> {
        let parent = self.json.key;
        self.get(key).ok_or_else(|| self.json.error(format!("`{key}` is missing from `{parent}`")))
    }

    /// A member as `read` takes it, if it is there.
    pub(super) fn optional<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(Json<'a>) -> Result<T, ImportError>,
    ) -> Result<Option<T>, ImportError> {
        self.get(key).map(read).transpose()
    }

    /// Each item of an array as `read` takes it. An array that is left out is empty.
    pub(super) fn list<T>(
        &self,
        key: &'static str,
        read: impl FnMut(Json<'a>) -> Result<T, ImportError>,
    ) -> Result<Vec<T>, ImportError> {
        self.optional(key, Json::array)?.into_iter().flatten().map(read).collect()
    }
}
