//! A change as bytes. For `instep-replay`; not public API.

use alloc::vec::Vec;

use instep_math::Real;
use instep_shapes::Geometry;

use super::error::{DecodeError, Flaw, Section};
use super::geometry::{GeometrySource, attach, detach};
use crate::collider::Collider;
use crate::edit::Change;

/// The change, then for each of its colliders the fingerprint of any geometry that was taken out.
type Saved<'a, R> = (Change<'a, R>, Vec<Option<u64>>);

impl<R: Real> Change<'_, R> {
    /// Its bytes, and the geometry that they name by fingerprint.
    pub fn encode(&self) -> (Vec<u8>, Vec<Geometry<R>>) {
        let mut change = self.clone();
        let tables: Vec<_> = change.colliders_mut().map(detach).collect();
        let fingerprints = tables.iter().map(|each| each.as_ref().map(Geometry::fingerprint));
        let saved: Saved<'_, R> = (change, fingerprints.collect());
        let bytes = postcard::to_extend(&saved, Vec::new()).unwrap_or_default();
        (bytes, tables.into_iter().flatten().collect())
    }

    /// Its values are not checked: a world does that when it is given the change.
    pub fn decode(bytes: &[u8], geometry: &dyn GeometrySource<R>) -> Result<Self, DecodeError> {
        let located = |flaw: Flaw| flaw.at(Section::Changes, 0);
        let Ok(((mut change, fingerprints), [])) = postcard::take_from_bytes::<Saved<'_, R>>(bytes)
        else {
            return Err(located(Flaw::UNREADABLE));
        };
        for (collider, fingerprint) in change.colliders_mut().zip(fingerprints) {
            attach(collider, fingerprint, &|wanted| geometry.find(wanted)).map_err(located)?;
        }
        Ok(change)
    }

    /// A collider that is not listed here is still recorded, but with all its tables.
    fn colliders_mut(&mut self) -> impl Iterator<Item = &mut Collider<R>> {
        let (first, more): (_, &mut [_]) = match self {
            Self::AddBody(body, more) => (body.collider.as_mut(), more.to_mut()),
            Self::AddCharacter(body, _) => (body.collider.as_mut(), &mut []),
            Self::AddCollider(_, collider) | Self::SetCollider(_, collider) => {
                (Some(collider), &mut [])
            }
            _ => (None, &mut []),
        };
        first.into_iter().chain(more)
    }
}
