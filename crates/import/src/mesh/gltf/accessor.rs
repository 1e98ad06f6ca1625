//! Accessors: typed arrays within the buffers of a glTF asset.
//!
//! An element is decoded when it is asked for. So a primitive costs what its own triangles do,
//! however large the arrays that it shares with others.

use std::cell::Cell;

use super::container::Buffers;
use super::json::{Json, Object};
use crate::ImportError;

/// The most substitutions of sparse accessors, with each counted as often as a primitive has it.
const MAX_SPARSE: usize = 1 << 24;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(object: &Object<'_>) -> Result<Self, ImportError> {
        let json = object.required("componentType")?;
        Ok(match json.whole()? {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(json.expected("5120, 5121, 5122, 5123, 5125 or 5126")),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    /// The number that `bytes` begin with. An `f64` holds any of them exactly.
    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    /// A normalised integer, from -1 or 0 to 1, by the equations of the specification.
    fn normalize(self, number: f64) -> f64 {
        match self {
            Self::I8 => (number / 127.0).max(-1.0),
            Self::U8 => number / 255.0,
            Self::I16 => (number / 32767.0).max(-1.0),
            Self::U16 => number / 65535.0,
            Self::U32 | Self::F32 => number,
        }
    }
}

/// An entry of `bufferViews`.
struct View<'a> {
    json: Json<'a>,
    buffer: usize,
    offset: usize,
    length: usize,
    stride: Option<usize>,
}

/// Where an array begins: the index of a view, and the bytes into it.
#[derive(Clone, Copy)]
struct Start(usize, usize);

/// Elements that stand in for some of an accessor's.
struct Sparse {
    count: usize,
    component: Component,
    indices: Start,
    values: Start,
}

/// An entry of `accessors`.
pub(super) struct Accessor<'a> {
    pub(super) json: Json<'a>,
    pub(super) count: usize,
    kind: String,
    component: Component,
    is_normalized: bool,
    /// `None` if the elements are zeros.
    start: Option<Start>,
    sparse: Option<Sparse>,
}

impl<'a> Accessor<'a> {
    fn parse(json: Json<'a>, views: usize) -> Result<Self, ImportError> {
        let start = |object: &Object<'_>| -> Result<Start, ImportError> {
            let view = object.required("bufferView")?.index("bufferViews", views)?;
            Ok(Start(view, object.optional("byteOffset", Json::whole)?.unwrap_or(0)))
        };
        let object = json.object()?;
        let sparse = object.optional("sparse", |json| {
            let sparse = json.object()?;
            let indices = sparse.required("indices")?.object()?;
            Ok(Sparse {
                count: sparse.required("count")?.whole()?,
                component: Component::of(&indices)?,
                indices: start(&indices)?,
                values: start(&sparse.required("values")?.object()?)?,
            })
        })?;
        Ok(Self {
            json,
            count: object.required("count")?.whole()?,
            kind: object.required("type")?.string()?,
            component: Component::of(&object)?,
            is_normalized: object.optional("normalized", Json::boolean)?.unwrap_or(false),
            start: object.optional("bufferView", |_| start(&object))?,
            sparse,
        })
    }
}

/// The accessors of an asset, and all that they read from.
pub(super) struct Accessors<'a> {
    entries: Vec<Accessor<'a>>,
    views: Vec<View<'a>>,
    buffers: Buffers<'a>,
    /// Sparse substitutions that have been read.
    substitutions: Cell<usize>,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(root: &Object<'a>, buffers: Buffers<'a>) -> Result<Self, ImportError> {
        let views = root.list("bufferViews", |json| {
            let view = json.object()?;
            Ok(View {
                json,
                buffer: view.required("buffer")?.index("buffers", buffers.len())?,
                offset: view.optional("byteOffset", Json::whole)?.unwrap_or(0),
                length: view.required("byteLength")?.whole()?,
                stride: view.optional("byteStride", Json::whole)?.filter(|stride| *stride > 0),
            })
        })?;
        let entries = root.list("accessors", |json| Accessor::parse(json, views.len()))?;
        Ok(Self { entries, views, buffers, substitutions: Cell::new(0) })
    }

    /// The accessor that a value names.
    pub(super) fn get(&self, index: Json<'_>) -> Result<&Accessor<'a>, ImportError> {
        Ok(&self.entries[index.index("accessors", self.entries.len())?])
    }

    pub(super) fn positions(&self, accessor: &Accessor<'_>) -> Result<Array<'_, 3>, ImportError> {
        if accessor.kind != "VEC3" {
            return Err(accessor.json.error("an accessor of positions must have the type VEC3"));
        }
        self.open(accessor)
    }

    pub(super) fn indices(&self, accessor: &Accessor<'_>) -> Result<Array<'_, 1>, ImportError> {
        if accessor.kind != "SCALAR" || !accessor.component.is_unsigned() || accessor.is_normalized
        {
            return Err(accessor.json.error("an accessor of indices must hold unsigned scalars"));
        }
        self.open(accessor)
    }

    fn open<const N: usize>(&self, accessor: &Accessor<'_>) -> Result<Array<'_, N>, ImportError> {
        let &Accessor { json, count, component, is_normalized, start, .. } = accessor;
        let dense = start.map(|start| self.elements(json, start, count, component)).transpose()?;
        let mut array = Array { dense, replaced: Vec::new(), substitutes: None, is_normalized };
        if let Some(sparse) = &accessor.sparse {
            self.substitutions.set(self.substitutions.get().saturating_add(sparse.count));
            if self.substitutions.get() > MAX_SPARSE {
                return Err(json.error(format!(
                    "sparse accessors replace more than the limit of {MAX_SPARSE} elements"
                )));
            }
            let indices =
                self.elements::<1>(json, sparse.indices, sparse.count, sparse.component)?;
            array.replaced =
                (0..sparse.count).map(|place| indices.get(place)[0] as usize).collect();
            if !array.replaced.iter().chain([&count]).is_sorted_by(|a, b| a < b) {
                return Err(json.error("sparse indices must ascend, and stay below `count`"));
            }
            array.substitutes =
                Some(self.elements(json, sparse.values, sparse.count, component)?);
        }
        Ok(array)
    }

    /// `count` elements of an accessor, if they all lie within their view, and that in its buffer.
    fn elements<const N: usize>(
        &self,
        accessor: Json<'_>,
        Start(view, offset): Start,
        count: usize,
        component: Component,
    ) -> Result<Elements<'_, N>, ImportError> {
        let view = &self.views[view];
        let buffer = self.buffers.get(view.buffer)?;
        let bytes = buffer.get(view.offset..).and_then(|rest| rest.get(..view.length));
        let bytes = bytes.ok_or_else(|| {
            view.json.error(format!("this view runs past its buffer of {} bytes", buffer.len()))
        })?;
        let size = N * component.size();
        let stride = view.stride.unwrap_or(size);
        if stride < size {
            return Err(view
                .json
                .error(format!("`byteStride` is less than an element's {size} bytes")));
        }
        let span =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(offset..).and_then(|rest| rest.get(..span)).ok_or_else(|| {
            accessor.error(format!("this accessor runs past its view of {} bytes", view.length))
        })?;
        Ok(Elements { bytes, stride, component })
    }
}

/// Evenly spaced elements of `N` components.
struct Elements<'a, const N: usize> {
    bytes: &'a [u8],
    stride: usize,
    component: Component,
}

impl<const N: usize> Elements<'_, N> {
    fn get(&self, index: usize) -> [f64; N] {
        let Self { bytes, stride, component } = *self;
        std::array::from_fn(|axis| {
            component.read(&bytes[index * stride + axis * component.size()..])
        })
    }
}

/// The contents of an accessor.
pub(super) struct Array<'a, const N: usize> {
    dense: Option<Elements<'a, N>>,
    /// The indices that have a substitute, in ascending order.
    replaced: Vec<usize>,
    substitutes: Option<Elements<'a, N>>,
    is_normalized: bool,
}

impl<const N: usize> Array<'_, N> {
    /// The element at an index below the accessor's count.
    pub(super) fn get(&self, index: usize) -> [f64; N] {
        let (elements, index) = match self.replaced.binary_search(&index) {
            Ok(place) => (&self.substitutes, place),
            Err(_) => (&self.dense, index),
        };
        let Some(elements) = elements else { return [0.0; N] };
        let numbers = elements.get(index);
        if self.is_normalized {
            numbers.map(|number| elements.component.normalize(number))
        } else {
            numbers
        }
    }
}
