//! Structs whose fields are keyword arguments, or those of a dataclass.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};

use super::instances::filled;
use super::{Any, Context};
use crate::api::failure::{Failure, Result};

pub(in crate::api) type Keywords<'a, 'py> = Option<&'a Bound<'py, PyDict>>;

/// A struct whose fields can be set by name.
pub(in crate::api) trait Fields {
    /// Returns whether it has the field.
    fn set(&mut self, name: &str, value: &Any<'_>, context: Context<'_>) -> Result<bool>;
}

/// A struct whose fields can be listed.
pub(super) trait Listed {
    fn list(&self, fields: &Bound<'_, PyDict>) -> PyResult<()>;

    /// An instance of a dataclass with the same fields.
    fn instance_of<'py>(&self, class: &Bound<'py, PyType>) -> PyResult<Any<'py>> {
        filled(class, &|fields| self.list(fields))
    }
}

/// Sets the fields that keywords name. The others keep their values, and so their exact bits.
pub(in crate::api) fn apply<T: Fields>(
    mut target: T,
    keywords: Keywords<'_, '_>,
    context: Context<'_>,
) -> Result<T> {
    set_all(&mut target, keywords, context).map(|()| target)
}

fn set_all(
    target: &mut dyn Fields,
    keywords: Keywords<'_, '_>,
    context: Context<'_>,
) -> Result<()> {
    for (name, value) in keywords.into_iter().flatten() {
        let name: String = name.extract()?;
        if !target.set(&name, &value, context).map_err(|failure| failure.at(&name))? {
            return Err(Failure::WrongType(format!("unexpected keyword argument '{name}'")));
        }
    }
    Ok(())
}

/// The fields of an instance of a dataclass, but for those that are `None`.
pub(super) fn given<'py>(
    value: &Any<'py>,
    class: &Bound<'py, PyType>,
) -> Result<Bound<'py, PyDict>> {
    if !value.is_instance(class)? {
        return Err(Failure::expected(&format!("a {}", class.name()?), value));
    }
    let fields = PyDict::new(value.py());
    for name in class.getattr("__dataclass_fields__")?.try_iter()? {
        let name: String = name?.extract()?;
        let field = value.getattr(&name)?;
        if !field.is_none() {
            fields.set_item(name, field)?;
        }
    }
    Ok(fields)
}

/// Maps structs to Python, a row to each: `use Struct { fields }`.
///
/// | Use | Implements |
/// |---|---|
/// | `set` | [`Fields`] |
/// | `list` | [`Listed`] |
/// | `write` | That, and `Write` as the dataclass of the same name |
///
/// A field is `name`, or `name = path.in.the.struct`, and then `as Limit` or the like if it may be
/// infinite. A last `..inner` takes in all the fields of a struct within.
macro_rules! records {
    ($($($use:ident)+ : $type:ident $fields:tt)*) => {$($(records!(@$use $type $fields);)+)*};

    (@set $type:ident {
        $($name:ident $(= $($path:ident).+)? $(as $wrapper:ident)?),* $(, ..$inner:ident)?
    }) => {
        impl $crate::api::convert::Fields for $type {
            fn set(&mut self, name: &str, value: &Any<'_>, context: Context<'_>) -> Result<bool> {
                match name {
                    $(stringify!($name) => {
                        records!(@place self $name $($($path)+)?) =
                            records!(@read value context $($wrapper)?);
                    })*
                    _ => return Ok(false $(|| self.$inner.set(name, value, context)?)?),
                }
                Ok(true)
            }
        }
    };
    (@list $type:ident {
        $($name:ident $(= $($path:ident).+)? $(as $wrapper:ident)?),* $(, ..$inner:ident)?
    }) => {
        impl $crate::api::convert::fields::Listed for $type {
            fn list(&self, fields: &Bound<'_, pyo3::types::PyDict>) -> PyResult<()> {
                let py = fields.py();
                $(fields.set_item(
                    pyo3::intern!(py, stringify!($name)),
                    $($wrapper)?(records!(@place self $name $($($path)+)?)).write(py)?,
                )?;)*
                $(self.$inner.list(fields)?;)?
                Ok(())
            }
        }
    };
    (@write $type:ident $fields:tt) => {
        records!(@list $type $fields);

        impl Write for $type {
            fn write<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
                self.instance_of(class!(py, $type))
            }
        }
    };

    (@place $this:ident $name:ident) => { $this.$name };
    (@place $this:ident $name:ident $($path:ident)+) => { $this$(.$path)+ };
    (@read $value:ident $context:ident) => { Read::read($value, $context)? };
    (@read $value:ident $context:ident $wrapper:ident) => { $wrapper::read($value, $context)?.0 };
}

/// Implements `Read` from the dataclass of the same name, whose fields overwrite a first value.
macro_rules! read_over {
    ($($type:ident = $start:expr;)*) => {$(
        impl Read for $type {
            fn read(value: &Any<'_>, context: Context<'_>) -> Result<Self> {
                apply($start, Some(&given(value, class!(value.py(), $type))?), context)
            }
        }
    )*};
}
