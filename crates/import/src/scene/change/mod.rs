//! `[[change]]` tables: what to do to a world at given steps.

mod make_up;

use std::ops::Range;

use instep::{BodyId, Error, Heap, JointId, Scalar, World};
use instep_math::{Pose, Vec3};
use serde::Deserialize;

use super::blast::BlastSpec;
use super::body::{InertiaSpec, Kind};
use super::character::CharacterSpec;
use super::collider::ColliderChange;
use super::coupling::{GearSpec, PulleySpec, RackSpec, Tie};
use super::drive::{DriveSpec, MotorSpec};
use super::joint::SpringSpec;
use super::location::{Fault, Within, check_rules};
use super::names::{Directory, Label};
use super::settings::WorldSpec;
use super::soft::{ParticleSpec, PinSpec, SoftChange};
use super::terrain::{HeightsSpec, PartsSpec};
use super::vehicle::{VehicleSpec, WheelSpec};
use super::water::WaterSpec;
use crate::value::{Amount, Limits, Number, Rotation, Tuple, Vector, Whole};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a change's table")]
pub(super) struct ChangeSpec {
    /// A change that is made at once, in a running world, has none.
    step: Option<Whole>,
    until: Option<Whole>,
    world: Option<Box<WorldSpec>>,
    gravity: Option<Vector>,
    max_substeps: Option<Whole>,
    blast: Option<Box<BlastSpec>>,
    water: Option<Box<WaterSpec>>,
    body: Option<Label>,
    joint: Option<Label>,
    kind: Option<Kind>,
    enabled: Option<bool>,
    drops_through: Option<bool>,
    never_sleep: Option<bool>,
    mass: Option<Number>,
    inertia: Option<Box<InertiaSpec>>,
    linear_damping: Option<Number>,
    angular_damping: Option<Number>,
    gravity_scale: Option<Number>,
    lock_position: Option<Tuple<bool, 3>>,
    lock_rotation: Option<Tuple<bool, 3>>,
    ccd: Option<bool>,
    collider: Option<Box<ColliderChange>>,
    position: Option<Vector>,
    rotation: Option<Rotation>,
    move_to: Option<Vector>,
    velocity: Option<Vector>,
    angular_velocity: Option<Vector>,
    walk: Option<Vector>,
    launch: Option<Vector>,
    height: Option<Number>,
    character: Option<Box<CharacterSpec>>,
    vehicle: Option<Box<VehicleSpec>>,
    wheel: Option<Box<WheelSpec>>,
    soft: Option<Box<SoftChange>>,
    release: Option<Box<PinSpec>>,
    particle: Option<Box<ParticleSpec>>,
    pin: Option<Box<PinSpec>>,
    force: Option<Vector>,
    impulse: Option<Vector>,
    point: Option<Vector>,
    torque: Option<Vector>,
    angular_impulse: Option<Vector>,
    part_materials: Option<PartsSpec>,
    heights: Option<HeightsSpec>,
    motor: Option<MotorSpec>,
    passive: Option<bool>,
    damping: Option<Amount>,
    friction: Option<Amount>,
    armature: Option<Amount>,
    limits: Option<Limits>,
    spring: Option<SpringSpec>,
    break_force: Option<Number>,
    break_torque: Option<Number>,
    collide: Option<bool>,
    gear: Option<Box<GearSpec>>,
    rack: Option<Box<RackSpec>>,
    pulley: Option<Box<PulleySpec>>,
    #[serde(default)]
    uncouple: bool,
    #[serde(default)]
    remove: bool,
}

impl ChangeSpec {
    /// The step counts at which the change is made.
    pub(super) fn steps(&self) -> Range<u64> {
        let first = self.step.map_or(0, |step| step.0.into());
        first..self.until.map_or(first + 1, |until| until.0.into())
    }

    pub(super) fn check_has_step(&self) -> Result<(), Fault> {
        self.step.map(drop).ok_or_else(|| Fault::new("missing field `step`"))
    }

    pub(super) fn check_has_no_step(&self) -> Result<(), Fault> {
        let rule = "a change in a running world is made at once";
        check_rules(&[("step", self.step.is_some(), rule), ("until", self.until.is_some(), rule)])
    }

    pub(super) fn removes(&self) -> bool {
        self.remove
    }

    /// Finds what can be found before the change is due.
    pub(super) fn check(
        &self,
        names: &Directory,
        is_soft: &dyn Fn(BodyId) -> bool,
    ) -> Result<(), Fault> {
        let (body, joint) = self.subjects(names)?;
        let vectors = [
            self.position,
            self.move_to,
            self.velocity,
            self.angular_velocity,
            self.walk,
            self.launch,
            self.torque,
            self.angular_impulse,
        ];
        let is_push = self.force.or(self.impulse).is_some();
        let needs_body = is_push
            || vectors.iter().any(Option::is_some)
            || self.enabled.or(self.drops_through).or(self.never_sleep).is_some()
            || self.kind.is_some()
            || self.height.is_some()
            || self.character.is_some()
            || self.vehicle.is_some()
            || self.wheel.is_some()
            || self.part_materials.is_some()
            || self.heights.is_some()
            || self.rotation.is_some()
            || self.remakes_body();
        let tie = self.tie(names)?;
        if let Some(key) =
            self.axis_key(tie.as_ref()).or(self.whole_joint_key()).filter(|_| joint.is_none())
        {
            return Err(Fault::new(format!("`{key}` needs a `joint`"))).at(key);
        }
        self.drive().check(false)?;
        self.check_soft(names, body.is_some_and(is_soft))?;
        let has_plane = self.world.as_ref().is_some_and(|world| world.plane.is_some());
        let rules = [
            ("until", self.steps().is_empty(), "`until` must be greater than `step`"),
            ("world", has_plane, "only a scene's `[world]` takes a `plane`"),
            (
                self.step.map_or("body", |_| "step"),
                needs_body && body.is_none(),
                "this change needs a `body`",
            ),
            ("point", self.point.is_some() && !is_push, "`point` needs a `force` or an `impulse`"),
            (
                "uncouple",
                self.uncouple && tie.is_some(),
                "give a coupling or `uncouple`, and not both",
            ),
            (
                "remove",
                self.remove && body.is_none() && joint.is_none(),
                "`remove` needs a `body` or a `joint`",
            ),
        ];
        check_rules(&rules)
    }

    pub(super) fn apply<R: Scalar>(
        &self,
        names: &Directory,
        world: &mut World<R, Heap>,
    ) -> Result<(), Fault> {
        let (body, joint) = self.subjects(names)?;
        self.world.iter().try_for_each(|settings| settings.apply(world)).at("world")?;
        if self.gravity.is_some() || self.max_substeps.is_some() {
            world.update_settings(|settings| {
                settings.gravity = self.gravity.map_or(settings.gravity, Vector::get);
                settings.max_substeps =
                    self.max_substeps.map_or(settings.max_substeps, |most| most.0);
            })?;
        }
        self.water.iter().try_for_each(|water| water.change(world)).at("water")?;
        given("blast", self.blast.as_deref(), |blast| world.apply_blast(blast.build()))?;
        if let Some(joint) = joint {
            self.change_joint(world, joint, self.tie(names)?)?;
        }
        body.map_or(Ok(()), |body| self.change_body(names, world, body))
    }

    fn check_soft(&self, names: &Directory, is_soft: bool) -> Result<(), Fault> {
        let keys = [
            ("soft", self.soft.is_some()),
            ("release", self.release.is_some()),
            ("particle", self.particle.is_some()),
            ("pin", self.pin.is_some()),
        ];
        if let Some((key, _)) = keys.into_iter().find(|&(_, is_given)| is_given && !is_soft) {
            return Err(Fault::new(format!("`{key}` needs a `body` that is soft"))).at(key);
        }
        self.release.iter().try_for_each(|spec| spec.check_release(names)).at("release")?;
        self.pin.iter().try_for_each(|spec| spec.check(names)).at("pin")
    }

    fn drive(&self) -> DriveSpec {
        let Self { motor, passive, damping, friction, armature, .. } = *self;
        DriveSpec { motor, passive, damping, friction, armature }
    }

    fn tie(&self, names: &Directory) -> Result<Option<Tie>, Fault> {
        Tie::find(&names.joints, &self.gear, &self.rack, &self.pulley)
    }

    /// The first key given of those that set something on a joint's one axis.
    fn axis_key(&self, tie: Option<&Tie>) -> Option<&'static str> {
        let coupling = tie.map(Tie::key).or(self.uncouple.then_some("uncouple"));
        let travel = self.limits.map(|_| "limits").or(self.spring.map(|_| "spring"));
        self.drive().first_key().or(coupling).or(travel)
    }

    pub(super) fn subjects(
        &self,
        names: &Directory,
    ) -> Result<(Option<BodyId>, Option<JointId>), Fault> {
        let body =
            self.body.as_ref().map(|label| names.bodies.find(label)).transpose().at("body")?;
        let joint =
            self.joint.as_ref().map(|label| names.joints.find(label)).transpose().at("joint")?;
        Ok((body.map(BodyId::from_bits), joint.map(JointId::from_bits)))
    }

    #[inline(never)]
    fn change_joint<R: Scalar>(
        &self,
        world: &mut World<R, Heap>,
        id: JointId,
        tie: Option<Tie>,
    ) -> Result<(), Fault> {
        let present = world.joint(id).at("joint")?;
        let (mut joint, axis_key) = (present.definition(), self.axis_key(tie.as_ref()));
        if let Some(key) = axis_key {
            let refusal =
                || Fault::new(format!("only a hinge, slider or distance joint takes `{key}`"));
            let freedom = joint.freedom_mut().ok_or_else(refusal).at(key)?;
            self.drive().apply(freedom, None)?;
            freedom.limits = self.limits.map(Limits::get).or(freedom.limits);
            freedom.spring = self.spring.map(|it| it.build(present.position())).or(freedom.spring);
            joint.coupling = joint.coupling.filter(|_| !self.uncouple);
            if let Some(tie) = tie {
                joint.coupling = Some(tie.coupling(world, id)?);
            }
        }
        if let Some(key) = axis_key.or(self.whole_joint_key()) {
            self.remake_joint(&mut joint);
            world.update_joint(id, |old| *old = joint).at(key)?;
        }
        given("remove", self.remove.then_some(id), |id| world.remove_joint(id))
    }

    #[inline(never)]
    fn change_body<R: Scalar>(
        &self,
        names: &Directory,
        world: &mut World<R, Heap>,
        id: BodyId,
    ) -> Result<(), Fault> {
        let pose = world.body(id).at("body")?.pose();
        let rotation = self.rotation.map_or(pose.rotation, Rotation::get);
        // A rotation alone turns the body where it stands.
        let stays = self.rotation.filter(|_| self.move_to.is_none()).map(|_| pose.position);
        let point: Option<Vec3<R>> = self.point.map(Vector::get);

        self.remake_body(world, id)?;
        given("kind", self.kind, |kind| world.set_kind(id, kind.into()))?;
        given("enabled", self.enabled, |enabled| world.set_enabled(id, enabled))?;
        given("drops_through", self.drops_through, |drops| world.set_drops_through(id, drops))?;
        given("never_sleep", self.never_sleep, |never| world.set_never_sleep(id, never))?;
        given("position", self.position.map(Vector::get).or(stays), |to| {
            world.set_pose(id, Pose::new(to, rotation))
        })?;
        given("move_to", self.move_to, |to| world.move_to(id, Pose::new(to.get(), rotation)))?;
        given("velocity", self.velocity, |velocity| world.set_velocity(id, velocity.get()))?;
        given("angular_velocity", self.angular_velocity, |spin| {
            world.set_angular_velocity(id, spin.get())
        })?;
        given("character", self.character.as_deref(), |spec| {
            world.update_character(id, |controls| *controls = spec.over(*controls))
        })?;
        // As in a game, one that has no room to stand up stays as it is.
        given("height", self.height, |height| {
            match world.set_character_height(id, height.get()) {
                Err(Error::NoRoom(_)) => Ok(()),
                outcome => outcome,
            }
        })?;
        given("vehicle", self.vehicle.as_deref(), |spec| {
            world.update_vehicle(id, |it| spec.apply(it))
        })?;
        self.wheel.iter().try_for_each(|wheel| wheel.change(world, id)).at("wheel")?;
        self.soft.iter().try_for_each(|soft| soft.apply(world, id)).at("soft")?;
        self.release.iter().try_for_each(|spec| spec.release(world, id)).at("release")?;
        given("particle", self.particle.as_deref(), |particle| particle.apply(world, id))?;
        self.pin.iter().try_for_each(|spec| spec.pin(names, world, id)).at("pin")?;
        given("walk", self.walk, |velocity| world.walk(id, velocity.get()))?;
        given("launch", self.launch, |velocity| world.launch(id, velocity.get()))?;
        given("force", self.force, |force| match point {
            Some(point) => world.apply_force_at(id, force.get(), point),
            None => world.apply_force(id, force.get()),
        })?;
        given("impulse", self.impulse, |impulse| match point {
            Some(point) => world.apply_impulse_at(id, impulse.get(), point),
            None => world.apply_impulse(id, impulse.get()),
        })?;
        given("torque", self.torque, |torque| world.apply_torque(id, torque.get()))?;
        given("angular_impulse", self.angular_impulse, |twist| {
            world.apply_angular_impulse(id, twist.get())
        })?;
        self.part_materials
            .iter()
            .try_for_each(|parts| parts.apply(world, id))
            .at("part_materials")?;
        self.heights.iter().try_for_each(|heights| heights.apply(world, id)).at("heights")?;
        given("remove", self.remove.then_some(id), |id| world.remove(id))
    }
}

/// Acts on the value of a key, if it was given, and locates any refusal at that key.
fn given<T>(
    key: &'static str,
    value: Option<T>,
    act: impl FnOnce(T) -> Result<(), Error>,
) -> Result<(), Fault> {
    value.map_or(Ok(()), act).at(key)
}
