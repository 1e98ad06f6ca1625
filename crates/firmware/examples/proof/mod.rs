//! What the proofs by the linker share. The crate's library is not used, as its logger can panic.

pub type Number = cfg_select! {
    feature = "f32" => f32,
    _ => instep::math::Fixed,
};

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn the_program_can_reach_a_panic() -> !;
    }
    the_program_can_reach_a_panic()
}
