//! Instances of the package's classes, made without running their Python code.
//!
//! Wherever bytecode runs, another thread may get the GIL and a signal's handler may run, both
//! while the world is locked.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple, PyType};
use pyo3::{PyTypeInfo, intern};

use super::{Any, Write};

fn allocator<'py, Base: PyTypeInfo>(
    py: Python<'py>,
    cache: &'py PyOnceLock<Py<PyAny>>,
) -> PyResult<&'py Any<'py>> {
    let find = || py.get_type::<Base>().getattr("__new__").map(Bound::unbind);
    Ok(cache.get_or_try_init(py, find)?.bind(py))
}

/// An instance of a dataclass, whose every field `fill` must enter.
pub(super) fn filled<'py>(
    class: &Bound<'py, PyType>,
    fill: &dyn Fn(&Bound<'py, PyDict>) -> PyResult<()>,
) -> PyResult<Any<'py>> {
    static NEW: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let instance = allocator::<PyAny>(class.py(), &NEW)?.call1((class,))?;
    fill(instance.getattr(intern!(class.py(), "__dict__"))?.cast()?)?;
    Ok(instance)
}

/// An instance of a dataclass, from all its fields.
pub(in crate::api) fn dataclass<'py>(
    class: &Bound<'py, PyType>,
    fields: &[(&str, &dyn Write)],
) -> PyResult<Any<'py>> {
    filled(class, &|all| {
        fields.iter().try_for_each(|(name, value)| all.set_item(name, value.write(all.py())?))
    })
}

/// An instance of a `NamedTuple`, from all its fields in order.
pub(in crate::api) fn named_tuple<'py>(
    class: &Bound<'py, PyType>,
    fields: &[Any<'py>],
) -> PyResult<Any<'py>> {
    static NEW: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    allocator::<PyTuple>(class.py(), &NEW)?.call1((class, PyTuple::new(class.py(), fields)?))
}
