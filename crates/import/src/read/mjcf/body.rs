//! The tree of bodies, with their joints, sites and masses.

use instep_math::{Mat3, Pose, Vec3};

use super::Mjcf;
use super::defaults::{MAIN, Styled};
use crate::ImportError;
use crate::description::{Joint, Moments, Motion, Part, Spring};
use crate::read::{MAX_PARTS, MAX_SHAPES, check_count};
use crate::xml::Element;

/// Where an element is.
#[derive(Clone, Copy)]
pub(super) struct Context<'e> {
    pub(super) part: usize,
    /// The frame that its pose is in, on that part.
    pub(super) frame: Pose<f64>,
    /// Its default class, unless it names one.
    pub(super) class: &'e str,
    /// Whether its body's mass is that of its geoms, and not that of an `<inertial>`.
    pub(super) geoms_weigh: bool,
}

impl<'e> Mjcf<'_, '_, 'e> {
    /// Reads every body, depth first as MuJoCo numbers them.
    pub(super) fn walk(&mut self) -> Result<(), ImportError> {
        self.link_names.unique("world", 0);
        let world = Context { part: 0, frame: Pose::IDENTITY, class: MAIN, geoms_weigh: false };
        let mut pending: Vec<_> =
            self.section("worldbody").map(|element| (element, world)).collect();
        pending.reverse();
        while let Some((element, context)) = pending.pop() {
            let inner = self.visit(element, context).map_err(|error| {
                error.about(format!("body {:?}", self.description.parts[context.part].name))
            })?;
            if let Some(inner) = inner {
                pending.extend(element.children.iter().rev().map(|child| (child, inner)));
            }
        }
        for part in 1..self.masses.len() {
            self.masses[part] = self.bounded(&self.masses[part]);
        }
        Ok(())
    }

    /// Returns the context of an element's children, if it has any to visit.
    fn visit(
        &mut self,
        element: &'e Element,
        context: Context<'e>,
    ) -> Result<Option<Context<'e>>, ImportError> {
        match element.tag.as_str() {
            "body" => return self.body(element, context).map(Some),
            "frame" => {
                let frame =
                    context.frame * self.compiler.pose(self.reader, &Styled::plain(element))?;
                let class = element.attribute("childclass")?.unwrap_or(context.class);
                return Ok(Some(Context { frame, class, ..context }));
            }
            "joint" | "freejoint" => self.add_joint(element, context)?,
            "geom" => self.geom(element, context)?,
            "inertial" => {
                let written = self.inertial(element, context)?;
                if !context.geoms_weigh {
                    self.masses[context.part] = written;
                }
            }
            "site" => {
                if let Some(name) = self.reader.optional_name(element)? {
                    check_count(element, self.sites.len() + 1, MAX_SHAPES, "named sites")?;
                    let (pose, _) = self.placed(&self.defaults.styled(element, context.class)?)?;
                    self.sites.insert(name, (context.part, context.frame * pose));
                }
            }
            "camera" | "light" => {}
            _ => self.reader.leave_out(element),
        }
        Ok(None)
    }

    fn body(
        &mut self,
        element: &'e Element,
        outer: Context<'e>,
    ) -> Result<Context<'e>, ImportError> {
        let part = self.description.parts.len();
        check_count(element, part, MAX_PARTS, "bodies")?;
        let name = self.reader.optional_name(element)?.filter(|name| !name.is_empty());
        if name.is_some_and(|name| self.bodies.insert(name, part).is_some()) {
            return Err(element.error("another body has this name"));
        }
        let origin = outer.frame * self.compiler.pose(self.reader, &Styled::plain(element))?;
        let name = self.link_names.unique(name.unwrap_or(&format!("body{part}")), part);
        self.description.parts.push(Part {
            parent: Some(outer.part),
            origin,
            gravity_scale: 1.0 - self.reader.number(element, "gravcomp")?.unwrap_or(0.0),
            robot: if outer.part == 0 { part } else { self.description.parts[outer.part].robot },
            self_collides: true,
            ..Part::new(name)
        });
        let pose = self.poses[outer.part] * origin;
        self.poses.push(pose);
        self.masses.push(Moments::ZERO);
        let frame = if self.compiler.is_global { pose.inverse() } else { Pose::IDENTITY };
        let class = element.attribute("childclass")?.unwrap_or(outer.class);
        let geoms_weigh =
            self.compiler.inertia_from_geoms.unwrap_or(element.child("inertial").is_none());
        Ok(Context { part, frame, class, geoms_weigh })
    }

    fn add_joint(&mut self, element: &'e Element, context: Context<'e>) -> Result<(), ImportError> {
        check_count(element, self.joint_count + 1, MAX_PARTS, "joints")?;
        let written = self.reader.optional_name(element)?.filter(|name| !name.is_empty());
        let name = self
            .joint_names
            .unique(written.unwrap_or(&format!("joint{}", self.joint_count)), self.joint_count);
        self.joint_count += 1;
        let joint = match element.tag.as_str() {
            "freejoint" => Joint::new(name, Motion::Floating),
            _ => self
                .read_joint(&self.defaults.styled(element, context.class)?, name)?
                .transformed(&context.frame),
        };
        let part = &mut self.description.parts[context.part];
        let is_alone = part.joints.is_empty() && part.parent == Some(0);
        if context.part == 0 {
            return Err(element.error("the world cannot have a joint"));
        } else if part.is_floating() || joint.motion == Motion::Floating && !is_alone {
            return Err(
                element.error("a free joint must be the only joint of a child of the world")
            );
        } else if written.is_some_and(|name| {
            self.joints.insert(name, (context.part, part.joints.len())).is_some()
        }) {
            return Err(element.error("another joint has this name"));
        }
        part.joints.push(joint);
        Ok(())
    }

    fn read_joint(&mut self, styled: &Styled<'e>, name: String) -> Result<Joint, ImportError> {
        let (reader, compiler) = (&mut *self.reader, &self.compiler);
        // Only Bullet knows `fixed`.
        let kind = styled
            .keyword("type", &["hinge", "slide", "ball", "free", "fixed"])?
            .unwrap_or("hinge");
        let value =
            |written: f64| if kind == "slide" { written } else { compiler.radians(written) };
        let range =
            compiler.range(reader, styled, ["range", "limited"])?.map(|range| range.map(value));
        let motion = match (kind, range) {
            ("hinge", Some(_)) => Motion::Revolute,
            ("hinge", None) => Motion::Continuous,
            ("slide", _) => Motion::Prismatic,
            ("ball", _) => Motion::Ball(range.map(|[_, widest]| [widest; 3])),
            ("free", _) => Motion::Floating,
            _ => return Ok(Joint::new(name, Motion::Fixed)),
        };
        let mut joint = Joint::new(name, motion);
        let mut rest = 0.0;
        if motion != Motion::Floating {
            joint.anchor = styled.numbers(reader, "pos")?.unwrap_or_default().into();
        }
        if joint.has_one_axis() {
            joint.axis =
                styled.field("axis")?.map_or(Ok(Vec3::Z), |field| reader.direction(field))?;
            joint.reference = value(styled.number(reader, "ref")?.unwrap_or(0.0));
            rest = value(styled.number(reader, "springref")?.unwrap_or(0.0));
            range.into_iter().for_each(|range| joint.set_range(range, &mut reader.warnings));
            let efforts =
                compiler.range(reader, styled, ["actuatorfrcrange", "actuatorfrclimited"])?;
            joint.effort = Joint::limit(efforts.map(|[least, most]| most.max(-least)));
        }
        let mut losses = [0.0; 4];
        for (loss, key) in
            losses.iter_mut().zip(["damping", "frictionloss", "armature", "stiffness"])
        {
            *loss = reader.loss(&joint.name, key, styled.field(key)?);
        }
        let dynamics = &mut joint.dynamics;
        [dynamics.damping, dynamics.friction, dynamics.armature, _] = losses;
        dynamics.spring = Spring::new(losses[3], rest);

        let lacks = [
            (motion == Motion::Floating && losses != [0.0; 4], "is free, so nothing acts on it"),
            (
                matches!(motion, Motion::Ball(Some(_))),
                "is limited about each axis, and not in its whole angle",
            ),
            (styled.text("springdamper")?.is_some(), "has its `springdamper` left out"),
        ];
        for (_, text) in lacks.into_iter().filter(|(applies, _)| *applies) {
            reader.warn(styled.element, format_args!("joint {:?} {text}", joint.name));
        }
        Ok(joint)
    }

    fn inertial(
        &mut self,
        element: &'e Element,
        context: Context<'e>,
    ) -> Result<Moments, ImportError> {
        let frame = context.frame * self.compiler.pose(self.reader, &Styled::plain(element))?;
        let mass = self.reader.number(element, "mass")?.unwrap_or(0.0);
        let [xx, yy, zz] = self.reader.numbers(element, "diaginertia")?.unwrap_or_default();
        let entries =
            self.reader.numbers(element, "fullinertia")?.unwrap_or([xx, yy, zz, 0.0, 0.0, 0.0]);
        let tensor = self.reader.tensor(element, entries);
        self.description.parts[context.part].remarks.inertial = Some((frame, mass, tensor));
        Ok(Moments::new(mass, Vec3::ZERO, tensor).transformed(&frame))
    }

    /// With the compiler's least mass and least principal moment.
    fn bounded(&self, moments: &Moments) -> Moments {
        let (least_mass, least_moment) = (self.compiler.least_mass, self.compiler.least_moment);
        if least_mass <= 0.0 && least_moment <= 0.0 {
            return *moments;
        }
        let (principal, axes) = moments.central_tensor().symmetric_eigen();
        let tensor = Mat3::from_diagonal(principal.max(Vec3::splat(least_moment)));
        Moments::new(moments.mass.max(least_mass), Vec3::ZERO, tensor)
            .transformed(&Pose::new(moments.centre(), axes))
    }
}
