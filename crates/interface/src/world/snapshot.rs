//! Saving a world and going back to it.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use instep::{Capacity, GeometrySet, Header, Heap, Scalar};
use instep_import::{SCENE_CEILING, Scene, Script};

use super::{State, World};
use crate::{Error, View};

/// A world as it once was, with the place that its scene's script had reached.
pub struct Snapshot {
    saved: per_scalar!(Boxed),
    scene: Option<Arc<Scene>>,
    changes_made: bool,
}

/// How far a scene's script has come within the step that is due, as plain numbers to store. For the
/// bindings; not public API.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bookmark(pub [usize; 4]);

impl Bookmark {
    /// Nothing of that step is done, which is so unless it was refused.
    pub const BEFORE_STEP: Self = Self([0, usize::MAX, usize::MAX, 0]);
}

type Boxed<R> = Box<Saved<R>>;

struct Saved<R: Scalar> {
    snapshot: instep::Snapshot<R, Heap>,
    script: Option<Script<R>>,
}

impl<R: Scalar> Saved<R> {
    #[inline(never)]
    fn of(state: &State<R>) -> Result<Box<Self>, Error> {
        let mut saved = Box::new(Self { snapshot: instep::Snapshot::new(), script: None });
        saved.overwrite(state)?;
        Ok(saved)
    }

    #[inline(never)]
    fn overwrite(&mut self, state: &State<R>) -> Result<(), Error> {
        state.world.save(&mut self.snapshot)?;
        self.script = state.script.clone();
        Ok(())
    }

    #[inline(never)]
    fn decode(
        state: &[u8],
        geometry: Option<&[u8]>,
        ceiling: Capacity,
    ) -> Result<Box<Self>, Error> {
        let mut set = GeometrySet::new();
        geometry.map_or(Ok(()), |bytes| set.import(bytes))?;
        let snapshot = instep::Snapshot::decode_within(state, &set, ceiling)?;
        Ok(Box::new(Self { snapshot, script: None }))
    }

    #[inline(never)]
    fn resume(&mut self, scene: &Scene, now: u64, remainder: [usize; 3]) -> Result<(), Error> {
        let mut script = Script::start(scene, &mut instep::World::new())?;
        script.skip_to(scene, now, remainder);
        self.script = Some(script);
        Ok(())
    }

    #[inline(never)]
    fn restore(&self, state: &mut State<R>) -> Result<(), Error> {
        state.world.restore(&self.snapshot)?;
        state.script = self.script.clone();
        Ok(())
    }
}

/// # Saving and restoring
impl World {
    /// Saves all that bears on the future.
    ///
    /// # Errors
    /// [`Code::Full`](crate::Code::Full) if there is no memory for it.
    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        let saved = map_scalar!(&self.state, |state| Saved::of(state)?);
        Ok(Snapshot { saved, scene: self.scene.clone(), changes_made: self.changes_made })
    }

    /// Saves over an older snapshot, whose memory it reuses.
    ///
    /// # Errors
    /// [`Code::OtherScalar`](crate::Code::OtherScalar), or [`Code::Full`](crate::Code::Full).
    pub fn save(&self, snapshot: &mut Snapshot) -> Result<(), Error> {
        dispatch!(&self.state, |state| snapshot.saved_mut()?.overwrite(state))?;
        snapshot.scene.clone_from(&self.scene);
        snapshot.changes_made = self.changes_made;
        Ok(())
    }

    /// Goes back to a snapshot of this or any other world in its scalar, and takes over its scene.
    /// A recording takes back the steps since then, unless they are confirmed.
    ///
    /// # Errors
    /// [`Code::OtherScalar`](crate::Code::OtherScalar), or [`Code::Full`](crate::Code::Full).
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        dispatch!(&mut self.state, |state| snapshot.saved()?.restore(state))?;
        self.scene.clone_from(&snapshot.scene);
        self.changes_made = snapshot.changes_made;
        Ok(())
    }

    /// A new world that goes on from a snapshot, in its scalar.
    ///
    /// # Errors
    /// [`Code::Full`](crate::Code::Full) if it is past [`SCENE_CEILING`].
    pub fn from_snapshot(snapshot: &Snapshot) -> Result<Self, Error> {
        let mut world = Self::new(snapshot.saved.scalar());
        world.restore(snapshot)?;
        Ok(world)
    }
}

impl Snapshot {
    /// Reads what [`View::to_bytes`] and [`View::geometry_to_bytes`] wrote, in the scalar that they
    /// name. A world of primitives needs no geometry. Bytes hold no scene, and so no script.
    ///
    /// # Errors
    /// Says what is wrong with the bytes, or that they need more than [`SCENE_CEILING`].
    pub fn from_bytes(state: &[u8], geometry: Option<&[u8]>) -> Result<Self, Error> {
        Self::from_bytes_within(state, geometry, SCENE_CEILING)
    }

    /// As [`from_bytes`](Self::from_bytes), under another ceiling.
    pub fn from_bytes_within(
        state: &[u8],
        geometry: Option<&[u8]>,
        ceiling: Capacity,
    ) -> Result<Self, Error> {
        let scalar = Header::of(state)?.scalar;
        let saved = in_scalar!(scalar, |R| Saved::<R>::decode(state, geometry, ceiling)?);
        Ok(Self { saved, scene: None, changes_made: false })
    }

    /// Its scene and its place there, which bytes lack. `None` if the scene has nothing left to do.
    #[doc(hidden)]
    pub fn bookmark(&self) -> Option<(&Arc<Scene>, Bookmark)> {
        let (scene, now) = (self.scene.as_ref()?, self.view().step_count());
        let [bodies, soft, refused] = dispatch!(&self.saved, |saved| {
            saved.script.as_ref().filter(|script| !script.is_finished(scene, now))?.remainder(now)
        });
        Some((scene, Bookmark([self.changes_made.into(), bodies, soft, refused])))
    }

    /// Gives one that was read from bytes its scene again, to go on from its [`bookmark`](Self::bookmark).
    ///
    /// # Errors
    /// As [`World::from_scene`].
    #[doc(hidden)]
    pub fn resume(&mut self, scene: Arc<Scene>, bookmark: Bookmark) -> Result<(), Error> {
        let Bookmark([changes_made, remainder @ ..]) = bookmark;
        let now = self.view().step_count();
        let (next, remainder) = match changes_made {
            0 => (now, remainder),
            _ => (now.saturating_add(1), [usize::MAX, usize::MAX, 0]),
        };
        dispatch!(&mut self.saved, |saved| saved.resume(&scene, next, remainder))?;
        (self.scene, self.changes_made) = (Some(scene), changes_made != 0);
        Ok(())
    }

    /// The saved world, to read and query.
    pub fn view(&self) -> View<'_> {
        View(map_scalar!(&self.saved, |saved| saved.snapshot.world()))
    }

    fn saved<R: Scalar>(&self) -> Result<&Saved<R>, Error> {
        let saved = dispatch!(&self.saved, |saved| &**saved as &dyn Any).downcast_ref();
        saved.ok_or_else(|| Error::other_scalar("snapshot", self.saved.scalar(), R::KIND))
    }

    fn saved_mut<R: Scalar>(&mut self) -> Result<&mut Saved<R>, Error> {
        let own = self.saved.scalar();
        let saved = dispatch!(&mut self.saved, |saved| &mut **saved as &mut dyn Any).downcast_mut();
        saved.ok_or_else(|| Error::other_scalar("snapshot", own, R::KIND))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Snapshot").field(&self.view().0).finish()
    }
}
