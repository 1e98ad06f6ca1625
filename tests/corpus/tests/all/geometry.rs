//! The names that old files have for geometry still find it, wherever it is kept.

use std::cell::Cell;

use instep::shapes::Geometry;
use instep::{GeometrySet, GeometrySource, Heap, Scalar, Snapshot};

use crate::release::Release;

crate::for_every_release!(old_fingerprints_find_their_geometry);

/// A user's own source, which counts how often it is gone through.
struct Assets<R: Scalar>(Vec<Geometry<R>>, Cell<u32>);

impl<R: Scalar> GeometrySource<R> for Assets<R> {
    fn find(&self, fingerprint: u64) -> Option<Geometry<R>> {
        self.0.find(fingerprint)
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Geometry<R>)) {
        self.1.update(|count| count + 1);
        self.0.iter().for_each(visit);
    }
}

fn old_fingerprints_find_their_geometry<R: Scalar>(release: &Release<R>) {
    let snapshot = release.file("snapshot");
    let names = GeometrySet::<R>::new().missing(&snapshot).unwrap();
    assert_eq!(names.len(), release.geometry.fingerprints().count());
    let soft = Vec::from_iter(names.iter().filter_map(|&name| release.geometry.find_soft(name)));
    let rigid = names.iter().filter_map(|&name| release.geometry.find(name));
    assert_eq!(rigid.count() + soft.len(), names.len());

    // A game that builds its own level, and so has never seen the old names.
    let level = Vec::from_iter(release.geometry.iter().cloned());
    let mut built = GeometrySet::<R>::new();
    level.iter().for_each(|geometry| assert!(built.insert(geometry)));
    soft.iter().for_each(|shape| assert!(built.insert_soft(shape)));
    assert_eq!(built.missing(&snapshot), Ok(Vec::new()));
    // A peer that asks it for them by those names.
    let mut sent = GeometrySet::new();
    sent.import(&built.export(&names).unwrap()).unwrap();

    let assets = Assets(level.clone(), Cell::new(0));
    for opened in [
        Snapshot::decode(&snapshot, &(&assets, &*soft)),
        Snapshot::<R, Heap>::decode(&snapshot, &(&*level, &*soft)),
        Snapshot::decode(&snapshot, &built),
        Snapshot::decode(&snapshot, &sent),
    ] {
        release.assert_listed(
            opened.unwrap().world(),
            "snapshot.txt",
            release.is_same_simulation(),
        );
    }
    assert!(assets.1.get() <= 1);
}
