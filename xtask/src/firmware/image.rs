//! What a linked program holds.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use object::{Object, ObjectSegment, ObjectSymbol};

/// Where RAM begins on every Cortex-M.
const RAM_START: u64 = 0x2000_0000;

pub(super) struct Image {
    /// Bytes of code, constants and initial values.
    pub(super) flash: u64,
    /// Bytes of `static` variables.
    pub(super) static_ram: u64,
    /// Soft-float and allocator routines. Only a chip without an FPU needs the former.
    pub(super) floats_and_allocators: Vec<String>,
}

impl Image {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let elf = object::File::parse(&*bytes)?;
        let in_ram = elf.segments().filter(|segment| segment.address() >= RAM_START);
        let names = elf.symbols().filter_map(|symbol| symbol.name().ok());
        Ok(Self {
            flash: elf.segments().map(|segment| segment.file_range().1).sum(),
            static_ram: in_ram.map(|segment| segment.size()).sum(),
            floats_and_allocators: names
                .filter(|name| is_soft_float(name) || is_allocator(name))
                .map(Into::into)
                .collect(),
        })
    }
}

/// Arm's names, such as `__aeabi_fmul` and `__aeabi_i2d`, and GCC's, such as `__mulsf3`.
fn is_soft_float(symbol: &str) -> bool {
    if let Some(name) = symbol.strip_prefix("__aeabi_") {
        return ["f", "d", "cf", "cd"].iter().any(|start| name.starts_with(start))
            || name.ends_with("2f")
            || name.ends_with("2d");
    }
    let is_builtin = symbol.starts_with("__") && !symbol[2..].contains('_');
    is_builtin && (symbol.contains("sf") || symbol.contains("df"))
}

fn is_allocator(symbol: &str) -> bool {
    symbol.contains("__rust_alloc") || symbol == "malloc"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn float_routines_are_told_from_integer_ones() {
        let floats = ["__aeabi_fmul", "__aeabi_dcmplt", "__aeabi_ul2f", "__adddf3", "__fixsfsi"];
        let others = ["__aeabi_lmul", "__aeabi_uldivmod", "__multi3", "__sbss", "transform"];
        assert_eq!(floats.map(is_soft_float), [true; 5]);
        assert_eq!(others.map(is_soft_float), [false; 5]);
    }
}
