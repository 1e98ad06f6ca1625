//! How a call ends: a status, and a message for the last refusal.

use core::ffi::c_char;

#[cfg(feature = "std")]
pub(crate) use instep_interface::Code;

#[cfg(not(feature = "std"))]
pub(crate) use crate::code::Code;

/// Zero, or the number of a [`Code`]. The header declares it as that enum.
#[repr(transparent)]
#[derive(Debug, PartialEq)]
pub struct Status(u32);

/// cbindgen:ignore
impl Status {
    pub(crate) const OK: Self = Self(0);

    pub(crate) const fn of(code: Code) -> Self {
        Self(code as u32)
    }
}

pub(crate) type Result<T = ()> = core::result::Result<T, Refusal>;

pub(crate) struct Refusal {
    code: Code,
    message: platform::Message,
}

impl Refusal {
    pub(crate) fn new(code: Code, message: impl Into<platform::Message>) -> Self {
        Self { code, message: message.into() }
    }

    #[cold]
    #[inline(never)]
    fn report(self) -> Status {
        platform::keep(self.message);
        Status::of(self.code)
    }
}

impl From<instep_ik::Error> for Refusal {
    #[cold]
    fn from(error: instep_ik::Error) -> Self {
        Self::new(error.into(), platform::describe(error))
    }
}

/// Runs the body of an exported function.
pub(crate) fn call(body: impl FnOnce() -> Result) -> Status {
    platform::catch(body).map_or_else(Refusal::report, |()| Status::OK)
}

/// Why the last refused call on this thread was refused, in UTF-8. It is never null, and lasts
/// until the next refusal. In firmware there is one message for the whole program.
#[unsafe(no_mangle)]
pub extern "C" fn instep_error_message() -> *const c_char {
    platform::kept()
}

#[cfg(feature = "std")]
mod platform {
    use std::cell::RefCell;
    use std::ffi::{CString, c_char};
    use std::panic::{self, AssertUnwindSafe};

    use super::{Code, Refusal, Result};

    pub(super) type Message = String;

    thread_local!(static MESSAGE: RefCell<CString> = RefCell::default());

    // A thread that is ending, or a C++ destructor after `main`, may find its message gone.
    pub(super) fn keep(message: Message) {
        _ = MESSAGE.try_with(|kept| {
            kept.replace(CString::new(message.replace('\0', "")).unwrap_or_default())
        });
    }

    pub(super) fn kept() -> *const c_char {
        MESSAGE.try_with(|kept| kept.borrow().as_ptr()).unwrap_or(c"".as_ptr())
    }

    pub(super) fn describe(error: instep_ik::Error) -> Message {
        error.to_string()
    }

    /// A world that a panic leaves half changed is behind a poisoned lock, and is not read again.
    pub(super) fn catch(body: impl FnOnce() -> Result) -> Result {
        panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            Err(Refusal::new(Code::Internal, format!("a fault in Instep: {text}")))
        })
    }

    impl From<instep_interface::Error> for Refusal {
        #[cold]
        fn from(error: instep_interface::Error) -> Self {
            Self::new(error.code(), error.to_string())
        }
    }
}

/// Messages are constants here, since formatting one would link `core::fmt`.
#[cfg(not(feature = "std"))]
mod platform {
    use core::ffi::c_char;
    use core::sync::atomic::AtomicU8;
    use core::sync::atomic::Ordering::Relaxed;

    use instep_ik::Error;

    use super::Result;

    pub(super) type Message = &'static str;

    /// Its last byte stays zero, so an interrupt that is refused too can only garble the text.
    static MESSAGE: [AtomicU8; 128] = [const { AtomicU8::new(0) }; _];

    pub(super) fn keep(message: Message) {
        let mut bytes = message.bytes();
        let [text @ .., _] = &MESSAGE;
        text.iter().for_each(|byte| byte.store(bytes.next().unwrap_or(0), Relaxed));
    }

    pub(super) fn kept() -> *const c_char {
        MESSAGE.as_ptr().cast()
    }

    pub(super) fn describe(error: Error) -> Message {
        match error {
            Error::OutOfRange(rule) | Error::InvalidLink { rule, .. } => rule,
            Error::TooManyLinks { .. } => "there are more links than INSTEP_MAX_LINKS",
            Error::NoSuchLink(_) => "there is no such link",
            Error::NoSuchJoint(_) => "there is no such joint",
            Error::WrongLength { .. } => "the count is not the robot's",
            Error::Singular(_) => "a joint moves no mass",
            _ => "the robot has no answer",
        }
    }

    pub(super) fn catch(body: impl FnOnce() -> Result) -> Result {
        body()
    }

    /// No input leads here, and nothing can unwind. On Arm it is a hard fault, so that the program's
    /// own handler can stop the motors. Elsewhere it waits for the watchdog.
    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
        loop {
            #[cfg(target_arch = "arm")]
            // SAFETY: the instruction is undefined on purpose, and touches no memory.
            unsafe {
                core::arch::asm!("udf #0", options(nomem, nostack));
            }
            core::hint::spin_loop();
        }
    }
}
