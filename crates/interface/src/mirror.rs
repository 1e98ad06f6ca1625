//! Conversions between this crate's types and the generic ones that they mirror.

use instep::math::{Aabb, Quat, Real, Vec3};

use crate::{Error, Number, Pose, Vector};

/// Copies a generic value out of its scalar, without loss.
pub(crate) trait FromGeneric<T> {
    fn from_generic(generic: &T) -> Self;
}

/// Rounds a value into a scalar, and refuses a number that the scalar cannot hold.
pub(crate) trait ToGeneric<T> {
    fn to_generic(&self) -> Result<T, Error>;
}

/// [`FromGeneric`] as a method of the generic value.
pub(crate) trait Erase: Sized {
    fn erase<M: FromGeneric<Self>>(&self) -> M {
        M::from_generic(self)
    }
}

impl<T> Erase for T {}

/// The last arm of a match on one of the engine's open enums. This crate is released with one exact
/// version of the engine, so only a variant that was added there and forgotten here can reach it.
#[track_caller]
pub(crate) fn unmirrored() -> ! {
    unreachable!("the engine has a variant that the interface lacks")
}

/// Declares a struct with the fields of a generic one, and its [`FromGeneric`].
///
/// With `starting from`, it also gets [`ToGeneric`], which overwrites each field of that value. So
/// a field that the engine gains keeps its default until it is listed here.
macro_rules! mirror {
    (
        $(#[$attribute:meta])*
        struct $name:ident of $generic:ty, starting from |$this:pat_param| $start:expr;
        $($(#[$doc:meta])* $field:ident: $type:ty,)*
    ) => {
        mirror! { $(#[$attribute])* struct $name of $generic; $($(#[$doc])* $field: $type,)* }

        impl<R: instep::math::Real> $crate::mirror::ToGeneric<$generic> for $name {
            #[inline(never)]
            fn to_generic(&self) -> Result<$generic, $crate::Error> {
                let $this = self;
                let mut generic: $generic = $start;
                $(generic.$field = $crate::mirror::ToGeneric::to_generic(&self.$field)?;)*
                Ok(generic)
            }
        }
    };
    (
        $(#[$attribute:meta])*
        struct $name:ident of $generic:ty;
        $($(#[$doc:meta])* $field:ident: $type:ty,)*
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }

        impl<R: instep::math::Real> $crate::mirror::FromGeneric<$generic> for $name {
            #[inline(never)]
            fn from_generic(generic: &$generic) -> Self {
                Self { $($field: $crate::mirror::Erase::erase(&generic.$field),)* }
            }
        }
    };
}

/// Implements both conversions as a copy, for types that hold no number.
macro_rules! same_in_every_scalar {
    ($($type:ty),*) => {$(
        impl FromGeneric<$type> for $type {
            fn from_generic(generic: &Self) -> Self {
                *generic
            }
        }

        impl ToGeneric<$type> for $type {
            fn to_generic(&self) -> Result<Self, Error> {
                Ok(*self)
            }
        }
    )*};
}

same_in_every_scalar!(bool, u32, u64, instep::BodyId, instep::ColliderId, instep::JointId);
same_in_every_scalar!(instep::BodyKind, instep::Combine, instep::Layers, instep::Locks);
same_in_every_scalar!(instep::Falloff);

impl<T, M: FromGeneric<T>> FromGeneric<Option<T>> for Option<M> {
    fn from_generic(generic: &Option<T>) -> Self {
        generic.as_ref().map(M::from_generic)
    }
}

impl<T, M: ToGeneric<T>> ToGeneric<Option<T>> for Option<M> {
    fn to_generic(&self) -> Result<Option<T>, Error> {
        self.as_ref().map(M::to_generic).transpose()
    }
}

impl<T, M: FromGeneric<T>, const N: usize> FromGeneric<[T; N]> for [M; N] {
    fn from_generic(generic: &[T; N]) -> Self {
        std::array::from_fn(|index| generic[index].erase())
    }
}

impl<T, M: ToGeneric<T>> ToGeneric<[T; 2]> for [M; 2] {
    fn to_generic(&self) -> Result<[T; 2], Error> {
        Ok([self[0].to_generic()?, self[1].to_generic()?])
    }
}

impl<T, M: ToGeneric<T>> ToGeneric<[T; 3]> for [M; 3] {
    fn to_generic(&self) -> Result<[T; 3], Error> {
        Ok([self[0].to_generic()?, self[1].to_generic()?, self[2].to_generic()?])
    }
}

impl<T, M: ToGeneric<T>> ToGeneric<Vec<T>> for [M] {
    #[inline(never)]
    fn to_generic(&self) -> Result<Vec<T>, Error> {
        let mut all = Vec::with_capacity(self.len());
        for item in self {
            all.push(item.to_generic()?);
        }
        Ok(all)
    }
}

impl<R: Real> FromGeneric<Vec3<R>> for Vector {
    fn from_generic(generic: &Vec3<R>) -> Self {
        generic.map(Number::of).to_array()
    }
}

impl<R: Real> ToGeneric<Vec3<R>> for Vector {
    #[inline(never)]
    fn to_generic(&self) -> Result<Vec3<R>, Error> {
        let [x, y, z] = self;
        Ok(Vec3::new(x.to_generic()?, y.to_generic()?, z.to_generic()?))
    }
}

impl<R: Real> FromGeneric<Quat<R>> for [Number; 4] {
    fn from_generic(generic: &Quat<R>) -> Self {
        generic.map(Number::of).to_array()
    }
}

impl<R: Real> ToGeneric<Quat<R>> for [Number; 4] {
    #[inline(never)]
    fn to_generic(&self) -> Result<Quat<R>, Error> {
        let [x, y, z, w] = self;
        Ok(Quat::new(x.to_generic()?, y.to_generic()?, z.to_generic()?, w.to_generic()?))
    }
}

impl<R: Real> FromGeneric<instep::math::Pose<R>> for Pose {
    fn from_generic(generic: &instep::math::Pose<R>) -> Self {
        Self { position: generic.position.erase(), rotation: generic.rotation.erase() }
    }
}

impl<R: Real> ToGeneric<instep::math::Pose<R>> for Pose {
    fn to_generic(&self) -> Result<instep::math::Pose<R>, Error> {
        Ok(instep::math::Pose::new(self.position.to_generic()?, self.rotation.to_generic()?))
    }
}

impl<R: Real> FromGeneric<Aabb<R>> for [Vector; 2] {
    fn from_generic(generic: &Aabb<R>) -> Self {
        [generic.min.erase(), generic.max.erase()]
    }
}

impl<R: Real> ToGeneric<Aabb<R>> for [Vector; 2] {
    fn to_generic(&self) -> Result<Aabb<R>, Error> {
        Ok(Aabb::new(self[0].to_generic()?, self[1].to_generic()?))
    }
}
