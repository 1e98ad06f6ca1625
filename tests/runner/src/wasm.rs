//! WebAssembly, with the two imports that `wasm.mjs` supplies.

mod host {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        pub fn write(start: *const u8, length: usize);
        pub safe fn exit(status: i32) -> !;
    }
}

pub use host::exit;

#[unsafe(no_mangle)]
extern "C" fn start() -> ! {
    crate::main()
}

pub fn write(bytes: &[u8]) -> bool {
    // SAFETY: the host only reads the bytes, and only during the call.
    unsafe { host::write(bytes.as_ptr(), bytes.len()) };
    true
}
