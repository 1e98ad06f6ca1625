//! Conversions between the header's types and Rust's.

use core::mem::MaybeUninit;

use crate::status::{Code, Refusal, Result};

/// Checks what the caller gave, and makes a `T` of it.
pub(crate) trait ToRust<T> {
    fn to_rust(&self) -> Result<T>;
}

/// Makes one of the header's types.
pub(crate) trait FromRust<T> {
    fn from_rust(value: &T) -> Self;
}

/// [`FromRust`] as a method of Rust's value.
pub(crate) trait ToC: Sized {
    fn to_c<C: FromRust<Self>>(&self) -> C {
        C::from_rust(self)
    }
}

impl<T> ToC for T {}

/// A `bool` of C, which may hold any byte.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Flag(u8);

impl Flag {
    pub(crate) fn is_set(self) -> bool {
        self.0 != 0
    }
}

impl ToRust<bool> for Flag {
    fn to_rust(&self) -> Result<bool> {
        Ok(self.is_set())
    }
}

impl FromRust<bool> for Flag {
    fn from_rust(value: &bool) -> Self {
        Self((*value).into())
    }
}

/// The number in an enum of C, which may be none of its enumerators.
pub(crate) fn number_of<E>(choice: &MaybeUninit<E>) -> u32 {
    const { assert!(size_of::<E>() == 4 && align_of::<E>() == align_of::<u32>()) };
    // SAFETY: it has the layout of a `u32`, and C has given it a value.
    unsafe { choice.as_ptr().cast::<u32>().read() }
}

/// Refuses a struct that uses fields which only a later library knows, or that was not initialised.
#[inline(never)]
pub(crate) fn check_reserved(words: &[u64]) -> Result {
    if words.iter().any(|&word| word != 0) {
        return Err(Refusal::new(
            Code::UnknownValue,
            "`reserved` is not zero: start from a default",
        ));
    }
    Ok(())
}

/// Lets an enum be checked. After `as`, it also converts to and from an enum with the same variants.
macro_rules! choices {
    ($name:ident: $($variant:ident),*) => {
        impl $name {
            pub(crate) fn checked(given: &core::mem::MaybeUninit<Self>) -> $crate::status::Result<Self> {
                let number = $crate::convert::number_of(given);
                [$(Self::$variant),*].into_iter().find(|&choice| choice as u32 == number).ok_or_else(|| {
                    let message = concat!("an Instep", stringify!($name), " is out of range");
                    $crate::status::Refusal::new($crate::status::Code::UnknownValue, message)
                })
            }
        }
    };
    ($name:ident as $rust:ty: $($variant:ident),*) => {
        choices!($name: $($variant),*);

        impl $crate::convert::ToRust<$rust> for core::mem::MaybeUninit<$name> {
            fn to_rust(&self) -> $crate::status::Result<$rust> {
                Ok(match $name::checked(self)? { $($name::$variant => <$rust>::$variant,)* })
            }
        }

        impl $crate::convert::FromRust<$rust> for core::mem::MaybeUninit<$name> {
            fn from_rust(value: &$rust) -> Self {
                Self::new(match value {
                    $(<$rust>::$variant => $name::$variant,)*
                    #[allow(unreachable_patterns, reason = "only some enums are open")]
                    _ => unreachable!("the engine has a variant that the header lacks"),
                })
            }
        }
    };
}

/// Converts a struct from one of Rust's with the same fields, and with `starting from`, also back.
macro_rules! mirror {
    ($name:ident of $rust:ty, starting from $start:expr; $($field:ident),*) => {
        mirror!($name of $rust; $($field),*);
        to_rust!($name as $rust, starting from $start; $($field),*);
    };
    ($name:ident of $rust:ty; $($field:ident),*) => {
        impl $crate::convert::FromRust<$rust> for $name {
            fn from_rust(value: &$rust) -> Self {
                fields!(Self, value; $($field),*;)
            }
        }
    };
}

/// Makes a struct of the header: some fields from the same fields of one of Rust's, and the rest as given.
macro_rules! fields {
    ($name:ident, $rust:expr; $($field:ident),*; $($other:ident: $value:expr),*) => {{
        let rust = $rust;
        $name { $($field: $crate::convert::ToC::to_c(&rust.$field),)* $($other: $value,)* reserved: [0; _] }
    }};
}

/// Converts a struct to one of Rust's, by overwriting these fields of a value to start from.
macro_rules! to_rust {
    ($name:ident as $rust:ty, starting from $start:expr; $($field:ident),*) => {
        impl $crate::convert::ToRust<$rust> for $name {
            fn to_rust(&self) -> $crate::status::Result<$rust> {
                $crate::convert::check_reserved(&self.reserved)?;
                let mut value: $rust = $start;
                assign!(value, self; $($field),*);
                Ok(value)
            }
        }
    };
}

/// Converts some fields of a struct of the header into the same fields of one of Rust's.
macro_rules! assign {
    ($rust:ident, $given:expr; $($field:ident),*) => {
        $($rust.$field = $crate::convert::ToRust::to_rust(&$given.$field)?;)*
    };
}

/// Implements both conversions as a copy.
macro_rules! same_in_both {
    ($($type:ty),*) => {$(
        impl ToRust<$type> for $type {
            fn to_rust(&self) -> Result<Self> {
                Ok(*self)
            }
        }

        impl FromRust<$type> for $type {
            fn from_rust(value: &Self) -> Self {
                *value
            }
        }
    )*};
}

same_in_both!(u32, u64);
