//! The sizes of a world's buffers, by name.

use core::fmt;

/// Hands the list of a world's resources to another macro. [`Capacity`], [`Resource`] and every
/// [`Storage`](crate::Storage) are made from it.
#[doc(hidden)]
#[macro_export]
macro_rules! __for_each_resource {
    ($callback:path) => {
        $callback! {
            /// One more than the largest index of a body. Inline default: 16.
            bodies Bodies,
            /// Colliders, over all bodies. Inline default: one for each body.
            colliders Colliders,
            /// Pairs of colliders whose bounds overlap. Inline default: twice `contacts`, plus `overlaps`.
            pairs Pairs,
            /// Pairs of convex parts that touch. Inline default: three for each collider.
            contacts Contacts,
            /// Pairs of a sensor and a collider inside it. Inline default: none.
            overlaps Overlaps,
            /// One more than the largest index of a joint. Inline default: none.
            joints Joints,
            /// Characters. Inline default: none.
            characters Characters,
            /// Pairs of bodies that are excluded from colliding. Inline default: none.
            exclusions Exclusions,
            /// Events that one step could report at worst. Inline default: enough for full buffers.
            events Events,
            /// Materials that colliders have besides their own. Inline default: none.
            materials Materials,
            /// Blocks of 64 parts in a row, of which any has such a material. Inline default: none.
            material_blocks MaterialBlocks,
            /// Squares of 4 by 4 heights of a height field, of which any is edited. Inline default: none.
            height_tiles HeightTiles,
            /// Vehicles. Inline default: none.
            vehicles Vehicles,
            /// Wheels, over all vehicles. Inline default: four for each vehicle.
            wheels Wheels,
            /// Pairs of colliders that touch or are about to, while collision events are on. Inline default: none.
            collisions Collisions,
            /// Volumes of water. Inline default: none.
            waters Waters,
            /// Soft bodies. Each is also one of the `bodies`. Inline default: none.
            soft_bodies SoftBodies,
            /// Particles, over all soft bodies. Inline default: none.
            particles Particles,
            /// Their edges, triangles and tetrahedra. Inline, count an edge twice and a triangle four times if it resists
            /// bending. Inline default: one for each particle, which does for limp ropes.
            soft_elements SoftElements,
            /// Particles that are pinned. Inline default: two for each soft body.
            pins Pins,
            /// Points at which soft bodies may touch in a step, and pins on dynamic bodies. Inline default: one for each particle.
            soft_contacts SoftContacts,
            /// Facets of two soft bodies that are near each other, or of one that has self-contact. Inline default: none.
            soft_facets SoftFacets,
        }
    };
}

macro_rules! resources {
    ($($(#[$doc:meta])* $field:ident $variant:ident,)*) => {
        /// A number for each of a world's buffers: a size, a ceiling or a high-water mark.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub struct Capacity {
            $($(#[$doc])* #[cfg_attr(feature = "serde", serde(default))] pub $field: usize,)*
        }

        /// Names one of a world's buffers, and so a field of [`Capacity`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum Resource {
            $($(#[$doc])* $variant,)*
        }

        impl Capacity {
            /// No limit on any buffer.
            pub const UNLIMITED: Self = Self { $($field: usize::MAX,)* };

            /// The number for one buffer.
            pub const fn get(&self, resource: Resource) -> usize {
                match resource {
                    $(Resource::$variant => self.$field,)*
                }
            }

            /// The larger of two numbers for each buffer.
            #[cfg(feature = "alloc")]
            pub(crate) fn at_least(&self, other: &Self) -> Self {
                Self { $($field: self.$field.max(other.$field),)* }
            }

            pub(crate) const fn get_mut(&mut self, resource: Resource) -> &mut usize {
                match resource {
                    $(Resource::$variant => &mut self.$field,)*
                }
            }
        }

        impl fmt::Display for Resource {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(match self {
                    $(Self::$variant => stringify!($field),)*
                })
            }
        }
    };
}

crate::__for_each_resource!(resources);

impl Capacity {
    /// Gives each field that is still unlimited its inline default.
    #[doc(hidden)]
    pub const fn or_defaults(self) -> Self {
        const fn or(chosen: usize, default: usize) -> usize {
            if chosen == usize::MAX { default } else { chosen }
        }
        let bodies = or(self.bodies, 16);
        let colliders = or(self.colliders, bodies);
        let contacts = or(self.contacts, 3 * colliders);
        let overlaps = or(self.overlaps, 0);
        let joints = or(self.joints, 0);
        let collisions = or(self.collisions, 0);
        let of_collisions = if collisions > 0 { contacts + collisions } else { 0 };
        let vehicles = or(self.vehicles, 0);
        let (soft_bodies, particles) = (or(self.soft_bodies, 0), or(self.particles, 0));
        Self {
            bodies,
            colliders,
            pairs: or(self.pairs, 2 * contacts + overlaps),
            contacts,
            overlaps,
            joints,
            characters: or(self.characters, 0),
            exclusions: or(self.exclusions, 0),
            events: or(
                self.events,
                2 * (contacts + overlaps + bodies) + joints + of_collisions + soft_bodies,
            ),
            materials: or(self.materials, 0),
            material_blocks: or(self.material_blocks, 0),
            height_tiles: or(self.height_tiles, 0),
            vehicles,
            wheels: or(self.wheels, 4 * vehicles),
            collisions,
            waters: or(self.waters, 0),
            soft_bodies,
            particles,
            soft_elements: or(self.soft_elements, particles),
            pins: or(self.pins, 2 * soft_bodies),
            soft_contacts: or(self.soft_contacts, particles),
            soft_facets: or(self.soft_facets, 0),
        }
    }
}
