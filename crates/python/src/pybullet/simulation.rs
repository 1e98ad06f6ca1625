//! One client's world, and the books that tell what each part of it is to PyBullet.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use instep_import::ReadOptions;
use instep_interface::{Body, BodyId, BodyKind, Settings, Snapshot, World};
use instep_math::Pose;

use super::clock::Clock;
use super::constraint::Constraint;
use super::filters::{Filters, LinkId};
use super::multibody::Multibody;
use super::refusal::Outcome;
use super::rig::Rig;
use super::shape::Shape;
use super::tree::Tree;

/// In m/s. Slower impacts do not bounce.
const BOUNCE_SPEED: f64 = 0.2;

pub(super) struct Simulation<'a> {
    pub(super) world: &'a mut World,
    pub(super) books: &'a mut Books,
    pub(super) shelf: &'a mut Shelf,
}

/// What goes back in time with the world.
#[derive(Clone)]
pub(super) struct Books {
    /// These two share their ids.
    pub(super) multibodies: BTreeMap<i32, Multibody>,
    pub(super) softs: BTreeMap<i32, Soft>,
    pub(super) constraints: BTreeMap<i32, Constraint>,
    /// The id of the latest, as these are not used again.
    pub(super) last_constraint: i32,
    pub(super) filters: Filters,
    pub(super) clock: Clock,
    /// A static body without shapes, for constraints on the world.
    pub(super) ground: BodyId,
}

#[derive(Clone)]
pub(super) struct Soft {
    pub(super) id: BodyId,
    pub(super) name: String,
    pub(super) colour: [f64; 4],
}

/// What does not.
#[derive(Default)]
pub(super) struct Shelf {
    pub(super) search_path: Option<PathBuf>,
    /// Those that `createCollisionShape` made, and those of `createVisualShape`.
    pub(super) solids: Vec<Option<Vec<Shape>>>,
    pub(super) visuals: Vec<Option<Vec<Shape>>>,
    pub(super) saved: BTreeMap<i32, (Snapshot, Books)>,
    /// They are only reported.
    pub(super) solver_iterations: Option<i32>,
}

/// The lowest id that is not taken.
pub(super) fn vacancy(is_taken: impl Fn(&i32) -> bool) -> i32 {
    (0..).find(|id| !is_taken(id)).unwrap_or_default()
}

impl Books {
    /// Empties a world, and gives it PyBullet's defaults.
    pub(super) fn open(world: &mut World, clock: Clock) -> Outcome<Self> {
        let mut settings = Settings::default();
        // An island still doubles its substeps when it needs to.
        (settings.rate, settings.substeps, settings.sleep) = (clock.rate, 1, false);
        (settings.gravity, settings.bounce_speed) = ([0.into(); 3], BOUNCE_SPEED.into());
        *world = World::new(world.scalar());
        world.set_settings(&settings)?;
        Ok(Self {
            multibodies: BTreeMap::new(),
            softs: BTreeMap::new(),
            constraints: BTreeMap::new(),
            last_constraint: 0,
            filters: Filters::default(),
            clock,
            ground: world.add_body(&Body::new(BodyKind::Static), &[])?,
        })
    }

    pub(super) fn has(&self, id: i32) -> bool {
        self.multibodies.contains_key(&id) || self.softs.contains_key(&id)
    }

    pub(super) fn multibody(&self, id: i32) -> Outcome<&Multibody> {
        self.multibodies.get(&id).ok_or_else(|| absent(id, self.softs.contains_key(&id)))
    }

    pub(super) fn multibody_mut(&mut self, id: i32) -> Outcome<&mut Multibody> {
        self.multibodies.get_mut(&id).ok_or_else(|| absent(id, self.softs.contains_key(&id)))
    }

    pub(super) fn soft(&self, id: i32) -> Outcome<&Soft> {
        self.softs.get(&id).ok_or_else(|| refusal!("there is no soft body {id}"))
    }

    /// From PyBullet's two numbers for it.
    pub(super) fn link(&self, body: i32, link: i32) -> Outcome<LinkId> {
        Ok((body, self.multibody(body)?.tree.link(link)?))
    }

    pub(super) fn trees(&self) -> BTreeMap<i32, &Tree> {
        self.multibodies.iter().map(|(&id, body)| (id, &*body.tree)).collect()
    }

    /// Takes new filters. A rig is stale if they put any of its links on other layers.
    pub(super) fn set_filters(&mut self, filters: Filters) {
        for (&id, Multibody { tree, is_stale, .. }) in &mut self.multibodies {
            let differs =
                |link| filters.layers(tree, (id, link)) != self.filters.layers(tree, (id, link));
            *is_stale |= (0..tree.links.len()).any(differs);
        }
        self.filters = filters;
    }
}

fn absent(id: i32, is_soft: bool) -> super::refusal::Refusal {
    if is_soft {
        refusal!("body {id} is soft, and this needs a rigid one")
    } else {
        refusal!("there is no body {id}")
    }
}

impl Shelf {
    /// A path from the current folder, or else from the search path.
    pub(super) fn find(&self, path: &Path) -> PathBuf {
        let searched = self.search_path.as_ref().map(|folder| folder.join(path));
        searched.filter(|it| !path.exists() && it.exists()).unwrap_or_else(|| path.into())
    }

    /// The shapes of an index, where -1 is none.
    pub(super) fn solid(&self, index: i32) -> Outcome<&[Shape]> {
        shapes(&self.solids, index).ok_or_else(|| refusal!("there is no collision shape {index}"))
    }

    pub(super) fn visual(&self, index: i32) -> Outcome<&[Shape]> {
        shapes(&self.visuals, index).ok_or_else(|| refusal!("there is no visual shape {index}"))
    }

    pub(super) fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.search_path.extend(self.search_path.clone());
        options
    }
}

fn shapes(list: &[Option<Vec<Shape>>], index: i32) -> Option<&[Shape]> {
    usize::try_from(index).map_or(Some(&[]), |index| list.get(index)?.as_deref())
}

impl Simulation<'_> {
    /// Adds all of some trees at rest, or none. Each comes with the pose of its base's link.
    pub(super) fn add(&mut self, trees: Vec<(Tree, Pose<f64>)>) -> Outcome<Vec<i32>> {
        let books = &mut *self.books;
        let ids: Vec<_> = (0..).filter(|&id| !books.has(id)).take(trees.len()).collect();
        let added = || ids.iter().copied().zip(trees.iter().map(|(tree, _)| tree));
        let mut filters = None;
        if added().flat_map(|(_, tree)| &tree.links).any(|link| link.filter.is_some()) {
            let all = books.trees().into_iter().chain(added()).collect();
            filters = Some(books.filters.classified(&all)?);
        }
        let mut bodies = Vec::<Multibody>::new();
        for (&id, (tree, pose)) in ids.iter().zip(trees) {
            let (state, filters) = (tree.at_rest(pose), filters.as_ref().unwrap_or(&books.filters));
            let rig = Rig::spawn(self.world, (id, &tree), &state, filters)
                .inspect_err(|_| bodies.iter().for_each(|body| body.rig.remove(self.world)))?;
            bodies.push(Multibody::new(tree, rig, state));
        }
        let is_refiltered = filters.map(|filters| books.set_filters(filters)).is_some();
        books.multibodies.extend(ids.iter().copied().zip(bodies));
        if is_refiltered {
            self.refresh()?;
        }
        Ok(ids)
    }

    /// Removes a body with its constraints and its pair filters.
    pub(super) fn remove(&mut self, id: i32) -> Outcome {
        require!(self.books.has(id), "there is no body {id}");
        let held = self.books.constraints.extract_if(.., |_, constraint| constraint.holds(id));
        for (_, constraint) in Vec::from_iter(held) {
            constraint.detach(self.world, self.books)?;
        }
        self.books.filters.pairs.retain(|pair, _| pair.iter().all(|link| link.0 != id));
        self.books.multibodies.remove(&id).into_iter().for_each(|it| it.rig.remove(self.world));
        if let Some(soft) = self.books.softs.remove(&id) {
            self.world.remove_body(soft.id)?;
        }
        Ok(())
    }

    /// Renews the rigs that are stale, and attaches again what was attached to them.
    pub(super) fn refresh(&mut self) -> Outcome {
        let Books { multibodies, filters, .. } = &mut *self.books;
        let mut renewed = Vec::new();
        let outcome =
            multibodies.iter_mut().filter(|(_, body)| body.is_stale).try_for_each(|(&id, body)| {
                body.renew(self.world, id, filters)
                    .map_err(|it| it.about(format_args!("body {id}")))?;
                renewed.push(id);
                Ok(())
            });
        if renewed.is_empty() {
            return outcome;
        }
        // A link without shapes may share a body with others, and meets nothing anyway.
        let is_solid = |&(id, link): &LinkId| !multibodies[&id].tree.links[link].solids.is_empty();
        let parted =
            filters.pairs.iter().filter(|&(pair, &meets)| !meets && pair[0].0 != pair[1].0);
        for (pair, _) in parted.filter(|(pair, _)| pair.iter().all(is_solid)) {
            let bodies = pair.map(|(id, link)| multibodies[&id].rig.body(link));
            self.world.set_excluded(bodies, true)?;
        }
        self.attach_where(|constraint| renewed.iter().any(|&id| constraint.holds(id)))?;
        outcome
    }

    /// Makes the world agree with some of the constraints.
    pub(super) fn attach_where(&mut self, test: impl Fn(&Constraint) -> bool) -> Outcome {
        let mut constraints = std::mem::take(&mut self.books.constraints);
        let mut chosen = constraints.values_mut().filter(|constraint| test(constraint));
        let outcome = chosen.try_for_each(|constraint| constraint.attach(self.world, self.books));
        self.books.constraints = constraints;
        outcome
    }

    pub(super) fn update_settings(&mut self, change: impl FnOnce(&mut Settings)) -> Outcome {
        let mut settings = self.world.view().settings();
        change(&mut settings);
        Ok(self.world.set_settings(&settings)?)
    }
}
