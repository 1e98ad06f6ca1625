//! A world as it was, and its pickle.

use std::path::PathBuf;
use std::sync::Arc;

use instep_import::live::Directory;
use instep_interface::{self as interface, BodyId, Bookmark, JointId};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyType;

use super::convert::{Any, Write};
use super::failure::Result;
use super::sources::Sources;
use super::world::Rigs;

/// A world as it once was, with its names and the place that its scene's script had reached.
#[pyclass(frozen, module = "instep")]
pub(super) struct Snapshot {
    pub(super) saved: interface::Snapshot,
    pub(super) names: Arc<Directory>,
    pub(super) rigs: Arc<Rigs>,
    /// Kept only if the scene had anything left to do.
    pub(super) sources: Option<Arc<Sources>>,
}

/// The reserved indices, the names of the bodies and of the joints, and the robots.
type PickledNames = ([u32; 2], Vec<(u64, String)>, Vec<(u64, String)>, Rigs);
/// The scene's text and path, its other files, and the bookmark. A path is a string, as `pathlib`'s
/// classes cannot be unpickled on another kind of system.
type PickledScript<Bytes> = (String, String, Vec<(String, Option<Bytes>)>, [usize; 4]);

#[pymethods]
impl Snapshot {
    /// Reads what `to_bytes` and `geometry_to_bytes` wrote. A world of primitives needs no
    /// geometry.
    #[staticmethod]
    #[pyo3(signature = (state, geometry = None))]
    fn from_bytes(state: PyBackedBytes, geometry: Option<PyBackedBytes>) -> Result<Self> {
        let saved = interface::Snapshot::from_bytes(&state, geometry.as_deref())?;
        Ok(Self {
            saved,
            names: Arc::new(Directory::of(None)),
            rigs: Arc::default(),
            sources: None,
        })
    }

    /// The state, as bytes that Instep reads in any language. They hold no names and no script, and
    /// only name hulls, meshes and soft shapes.
    fn to_bytes(&self) -> Vec<u8> {
        self.saved.view().to_bytes()
    }

    /// The geometry that `to_bytes` only names.
    fn geometry_to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.saved.view().geometry_to_bytes()?)
    }

    /// The hash of the saved world.
    fn hash(&self) -> u64 {
        self.saved.view().hash()
    }

    /// How many steps it had taken.
    #[getter]
    fn step_count(&self) -> u64 {
        self.saved.view().step_count()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Any<'py>, Any<'py>)> {
        let names: PickledNames = (
            self.names.reserved(),
            self.names.body_names().map(|(id, name)| (id.to_bits(), name.into())).collect(),
            self.names.joint_names().map(|(id, name)| (id.to_bits(), name.into())).collect(),
            Rigs::clone(&self.rigs),
        );
        let unfinished = self.saved.bookmark().zip(self.sources.as_deref());
        let script = unfinished.map(|((scene, bookmark), sources)| -> PickledScript<&[u8]> {
            let files = sources
                .files
                .iter()
                .map(|(path, bytes)| (path.display().to_string(), bytes.as_deref()));
            (
                scene.source().0.into(),
                sources.path.display().to_string(),
                files.collect(),
                bookmark.0,
            )
        });
        let arguments = (self.to_bytes(), self.geometry_to_bytes()?, names, script);
        Ok((py.get_type::<Self>().getattr("_unpickle")?, arguments.into_bound_py_any(py)?))
    }

    #[classmethod]
    fn _unpickle(
        class: &Bound<'_, PyType>,
        state: PyBackedBytes,
        geometry: PyBackedBytes,
        names: PickledNames,
        script: Option<PickledScript<PyBackedBytes>>,
    ) -> Result<Self> {
        let (mut snapshot, (reserved, bodies, joints, rigs)) =
            (Self::from_bytes(state, Some(geometry))?, names);
        let mut names = Directory::reserving(reserved);
        bodies.into_iter().for_each(|(id, name)| names.name_body(BodyId::from_bits(id), name));
        joints.into_iter().for_each(|(id, name)| names.name_joint(JointId::from_bits(id), name));
        (snapshot.names, snapshot.rigs) = (Arc::new(names), Arc::new(rigs));
        if let Some((text, path, files, bookmark)) = script {
            let files = files
                .into_iter()
                .map(|(path, bytes)| (PathBuf::from(path), bytes.map(|it| it.to_vec())));
            let (sources, saved) =
                (Sources { path: path.into(), files: files.collect() }, &mut snapshot.saved);
            class.py().detach(|| {
                sources.rebuild(&text, |scene| Ok(saved.resume(scene, Bookmark(bookmark))?))
            })?;
            snapshot.sources = Some(Arc::new(sources));
        }
        Ok(snapshot)
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Any<'_>) -> Py<Self> {
        this
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let scalar = self.saved.view().scalar().write(py)?;
        Ok(format!(
            "<instep.Snapshot in {scalar}: step {}, hash {:016x}>",
            self.step_count(),
            self.hash()
        ))
    }
}
