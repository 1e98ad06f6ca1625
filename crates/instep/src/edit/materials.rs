//! Giving the triangles and children of a collider materials of their own.

use instep_math::{Aabb, Pose};
use instep_solver::Scalar;
use instep_store::Buffer;

use super::editor::Editor;
use crate::base::capacity::Resource;
use crate::base::error::{Error, reserved};
use crate::base::id::ColliderId;
use crate::base::storage::Storage;
use crate::definitions::Material;
use crate::state::colliders::Colliders;
use crate::state::overlays::{BLOCK_PARTS, Entry, ListedMaterial, MaterialBlock, drop_entries};

impl<R: Scalar, S: Storage> Editor<'_, R, S> {
    pub(super) fn list_materials(
        &mut self,
        id: ColliderId,
        materials: &[Material<R>],
    ) -> Result<(), Error> {
        let (slot, record) = self.objects.find_collider(id).ok_or(Error::NoCollider(id))?;
        let count = u8::try_from(materials.len()).map_err(|_| Error::TooManyMaterials)?;
        materials.iter().try_for_each(Material::validate)?;
        let overlays = &self.objects.colliders.overlays;
        let highest = Entry::of(&overlays.blocks, id).iter().map(MaterialBlock::highest).max();
        if let Some(number) = highest.filter(|&highest| highest > count) {
            return Err(Error::NoMaterial(number));
        }
        let whole = overlays.shape(id, &record.collider).among(S::SHAPES).bounds(&Pose::IDENTITY);
        let table = &mut self.objects.colliders.overlays.materials;
        let others = table.len() - Entry::of(table, id).len();
        Resource::Materials.fits(table.reserve(others + materials.len()))?;

        drop_entries(table, id);
        for (&material, number) in materials.iter().zip(1..=u8::MAX) {
            reserved(table.merge(&[ListedMaterial { collider: id, number, material }], Entry::key));
        }
        self.resurface(slot, &whole);
        Ok(())
    }

    pub(super) fn assign_materials(
        &mut self,
        id: ColliderId,
        first: u32,
        numbers: &[u8],
    ) -> Result<(), Error> {
        let slot = self.check_numbers(id, first, numbers)?;
        let Colliders { pool, overlays } = &mut self.objects.colliders;
        let parts = (first..u32::MAX).zip(numbers.iter().copied());
        let key = |part: u32| (id, [0, part / BLOCK_PARTS]);

        let (mut needed, mut last) = (overlays.blocks.len(), None);
        for (part, _) in parts.clone().filter(|&(_, number)| number != 0) {
            let is_next = last.replace(key(part)) != Some(key(part));
            needed +=
                usize::from(is_next && Entry::position(&overlays.blocks, key(part)).is_none());
        }
        Resource::MaterialBlocks.fits(overlays.blocks.reserve(needed))?;

        let Some(record) = pool.at(slot) else { return Ok(()) };
        let mut changed: Option<Aabb<R>> = None;
        for (part, number) in parts {
            if overlays.material_number(id, part) == number {
                continue;
            }
            let blocks = &mut overlays.blocks;
            if Entry::position(blocks, key(part)).is_none() {
                let blank =
                    MaterialBlock { collider: id, place: part / BLOCK_PARTS, numbers: [0; 8] };
                reserved(blocks.merge(&[blank], Entry::key));
            }
            if let Some(block) =
                Entry::position(blocks, key(part)).and_then(|at| blocks.get_mut(at))
            {
                block.set(part, number);
            }
            if let Some(piece) = overlays.shape(id, &record.collider).among(S::SHAPES).part(part) {
                let pose = piece.placed(&Pose::IDENTITY);
                let bounds = piece.shape.among(S::SHAPES.with_parts()).bounds(&pose);
                changed = Some(changed.map_or(bounds, |so_far| so_far.union(&bounds)));
            }
        }
        overlays.blocks.retain(|block| !block.is_blank());
        if let Some(changed) = changed {
            self.resurface(slot, &changed);
        }
        Ok(())
    }

    /// Checks that a collider has these parts and materials, and returns its pool slot.
    pub(crate) fn check_numbers(
        &self,
        id: ColliderId,
        first: u32,
        numbers: &[u8],
    ) -> Result<u32, Error> {
        let (slot, record) = self.objects.find_collider(id).ok_or(Error::NoCollider(id))?;
        let count = record.collider.geometry.shape().among(S::SHAPES).part_count();
        if u64::from(first) + numbers.len() as u64 > u64::from(count) {
            return Err(Error::NoPart(first.max(count)));
        }
        let listed = Entry::of(&self.objects.colliders.overlays.materials, id).len();
        let stray = numbers.iter().find(|&&number| usize::from(number) > listed);
        stray.map_or(Ok(slot), |&number| Err(Error::NoMaterial(number)))
    }
}
