//! A joint's six coordinates: what they measure, and the motion that changes each one alone.

use instep_math::{Mat3, Pose, Quat, Real, Vec2, Vec3, lit};

use super::{Freedom, JointDef, JointKind};
use crate::tuning::{MAX_LENGTH, MAX_SWING_TANGENT};

/// Axes 0 to 2 are of travel, this one is of twist, and the last two are of swing.
pub(crate) const TWIST: usize = 3;

/// One axis of a joint, as it lies now. Axes of travel act at the second body's anchor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis<R> {
    /// In m or rad.
    pub(crate) position: R,
    /// The position changes at this, dotted with the second body's velocity or angular velocity
    /// against the first's: a row of the Jacobian.
    pub(crate) direction: Vec3<R>,
    /// The relative velocity or angular velocity that moves this axis at unit rate, and no other:
    /// a column of the motion subspace.
    pub(crate) motion: Vec3<R>,
}

impl<R: Real> Axis<R> {
    /// Along or about those of the world.
    pub(crate) const WORLD: [Self; 3] = [
        Self::square(Vec3::X, R::ZERO),
        Self::square(Vec3::Y, R::ZERO),
        Self::square(Vec3::Z, R::ZERO),
    ];

    /// One of three at right angles.
    #[inline]
    pub(crate) const fn square(direction: Vec3<R>, position: R) -> Self {
        Self { position, direction, motion: direction }
    }
}

#[inline]
fn triad<R: Real>(directions: Mat3<R>, positions: Vec3<R>) -> [Axis<R>; 3] {
    [
        Axis::square(directions.x_axis, positions.x),
        Axis::square(directions.y_axis, positions.y),
        Axis::square(directions.z_axis, positions.z),
    ]
}

impl<R: Real> JointKind<R> {
    /// What acts on one of the six axes. Every kind is a general joint with its own measures.
    #[inline]
    pub(crate) fn freedom(&self, axis: usize) -> Freedom<R> {
        let limited = |limits| Freedom { limits, ..Freedom::FREE };
        match (self, axis) {
            (Self::General(freedoms), _) => freedoms.get(axis).copied().unwrap_or(Freedom::FREE),
            (Self::Hinge(freedom), TWIST) | (Self::Slider(freedom), 0) => *freedom,
            // A length cannot pass zero, and a limit there would only get in its way.
            (Self::Distance(freedom), 0) => match freedom.limits {
                Some([lower, upper]) if lower == R::ZERO => freedom.with_limits(lit!(-4096), upper),
                _ => *freedom,
            },
            (Self::Distance(_), _) => Freedom::FREE,
            (Self::Ball { twist, .. }, TWIST) => limited(*twist),
            (Self::Ball { swing: Some(angle), .. }, 4) if *angle > R::ZERO => {
                limited(Some([lit!(-1e4), *angle]))
            }
            (Self::Ball { swing, .. }, 4..) if *swing != Some(R::ZERO) => Freedom::FREE,
            _ => Freedom::LOCKED,
        }
    }

    /// Whether its kind alone locks an axis at zero. That is quicker to ask than the [`freedom`](Self::freedom).
    #[inline]
    pub(crate) fn welds(&self, axis: usize) -> bool {
        match self {
            Self::Hinge(_) | Self::Slider(_) => axis != self.main_axis(),
            _ => false,
        }
    }

    /// The axis that [`Joint::position`](super::Joint::position) reads.
    pub(crate) const fn main_axis(&self) -> usize {
        if matches!(self, Self::Slider(_) | Self::Distance(_)) { 0 } else { TWIST }
    }
}

/// What an axis does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Nothing acts on it.
    Free,
    /// It has limits, a spring, a motor or losses.
    Driven,
    Locked,
}

/// How the gap between the anchors is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Travel {
    /// Along the world's axes, since there should be none.
    Point,
    /// Along the first frame's axes.
    Frame,
    /// By its length.
    Distance,
}

/// How the turn between the frames is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    /// Not at all.
    Free,
    /// To first order, since there should be none.
    Weld,
    /// By the twist, and the swing to first order.
    Hinge,
    /// By a turn about y (or else z) and then the twist, with the other swing to first order.
    /// Unlike a swing's axis times its angle, this has no singularity at half a turn.
    Universal { about_y: bool },
    /// By the twist, the angle between the x axes, and the way round.
    Cone,
    /// By the twist, and the swing's axis times its angle.
    Swing,
}

/// The coordinates that suit a joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chart {
    pub(crate) roles: [Role; 6],
    pub(crate) travel: Travel,
    pub(crate) turn: Turn,
    /// Whether the twist counts whole turns.
    pub(crate) counts_turns: bool,
}

impl Chart {
    /// That of a body that nothing holds.
    pub(crate) const FLOATING: Self = Self {
        roles: [Role::Free; 6],
        travel: Travel::Point,
        turn: Turn::Free,
        counts_turns: false,
    };

    pub(crate) fn of<R: Real>(kind: &JointKind<R>) -> Self {
        let (mut roles, mut at_zero) = ([Role::Locked; 6], [true; 6]);
        for (axis, (role, at_zero)) in roles.iter_mut().zip(&mut at_zero).enumerate() {
            if kind.welds(axis) {
                continue;
            }
            let freedom = kind.freedom(axis);
            *at_zero = freedom.limits == Some([R::ZERO; 2]);
            *role = match freedom.limits {
                Some([lower, upper]) if lower == upper => Role::Locked,
                _ if freedom == Freedom::FREE => Role::Free,
                _ => Role::Driven,
            };
        }
        let travel = match (kind, at_zero) {
            (JointKind::Distance(_), _) => Travel::Distance,
            (_, [true, true, true, ..]) => Travel::Point,
            _ => Travel::Frame,
        };
        let turn = match (kind, at_zero) {
            _ if roles[TWIST..] == [Role::Free; 3] => Turn::Free,
            (JointKind::Hinge(_), _) | (_, [.., false, true, true]) => Turn::Hinge,
            (_, [.., true, true, true]) => Turn::Weld,
            (JointKind::Ball { .. }, _) => Turn::Cone,
            (_, [.., y, z]) if y || z => Turn::Universal { about_y: z },
            _ => Turn::Swing,
        };
        let counts_turns = turn == Turn::Hinge && matches!(kind, JointKind::Hinge(_))
            || roles[TWIST] != Role::Free && turn != Turn::Weld;
        Self { roles, travel, turn, counts_turns }
    }

    /// The axes of travel, for a gap from the first anchor to the second.
    #[inline]
    pub(crate) fn linear_axes<R: Real>(
        &self,
        gap: Vec3<R>,
        first: impl FnOnce() -> Quat<R>,
    ) -> [Axis<R>; 3] {
        match self.travel {
            Travel::Point => triad(Mat3::IDENTITY, gap),
            Travel::Frame => {
                let axes = Mat3::from_quat(first());
                triad(axes, axes.transpose_mul_vec3(gap))
            }
            Travel::Distance => {
                let (along, length) = gap.try_normalize_and_length().unwrap_or((Vec3::X, R::ZERO));
                let (second, third) = along.any_orthonormal_pair();
                triad(Mat3::new(along, second, third), Vec3::new(length, R::ZERO, R::ZERO))
            }
        }
    }

    /// The axes of twist and swing, for frames that are turned so in the world. The twist is left
    /// to [`twist`](Self::twist), except a weld's.
    pub(crate) fn angular_axes<R: Real>(&self, attitude: &Attitude<R>) -> [Axis<R>; 3] {
        let Attitude { axes, relative } = *attitude;
        match self.turn {
            Turn::Free | Turn::Swing => attitude.swings(),
            Turn::Weld => triad(axes, relative.xyz() * R::TWO.copysign(relative.w)),
            Turn::Hinge => {
                let lean = attitude.lean();
                triad(axes, Vec3::new(R::ZERO, lean.x + lean.x, lean.y + lean.y))
            }
            Turn::Universal { about_y } => attitude.universal(about_y),
            Turn::Cone => attitude.cone(self.roles[TWIST + 1] != Role::Free),
        }
    }

    /// The twist, with as many whole turns as bring it nearest to `expected`.
    pub(crate) fn twist<R: Real>(&self, attitude: &Attitude<R>, expected: R) -> R {
        let Turn::Universal { about_y } = self.turn else { return attitude.twist(expected) };
        // The first frame's axis of swing, as the second frame sees it.
        let seen = attitude.relative.inverse_mul_vec3(if about_y { Vec3::Y } else { Vec3::Z });
        unwrapped(if about_y { (-seen.z).atan2(seen.y) } else { seen.y.atan2(seen.z) }, expected)
    }
}

fn unwrapped<R: Real>(angle: R, expected: R) -> R {
    if (expected - angle).abs() < R::PI {
        return angle;
    }
    angle + ((expected - angle) / R::TAU).round() * R::TAU
}

/// Where a joint's anchors are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchors<R> {
    /// From each centre of mass to its anchor, in m.
    pub(crate) arms: [Vec3<R>; 2],
    /// From the first anchor to the second, in m.
    pub(crate) gap: Vec3<R>,
}

impl<R: Real> Anchors<R> {
    /// For bodies that are turned so, with their centres `span` apart.
    #[inline]
    pub(crate) fn new(def: &JointDef<R>, [a, b]: [Quat<R>; 2], span: Vec3<R>) -> Self {
        let arms = [a * def.frames[0].position, b * def.frames[1].position];
        Self { arms, gap: span + (arms[1] - arms[0]) }
    }

    pub(crate) fn at(def: &JointDef<R>, [a, b]: [Pose<R>; 2]) -> Self {
        Self::new(def, [a.rotation, b.rotation], b.position - a.position)
    }

    /// From each centre of mass to the anchor of one of them, in m.
    #[inline]
    pub(crate) fn arms_to(&self, side: usize) -> [Vec3<R>; 2] {
        let ([first, second], farthest) = (self.arms, Vec3::splat(R::of(MAX_LENGTH) * R::TWO));
        let gap = self.gap.clamp(-farthest, farthest);
        if side == 0 { [first, second - gap] } else { [first + gap, second] }
    }
}

/// How a joint's frames are turned.
#[derive(Clone, Copy)]
pub(crate) struct Attitude<R> {
    /// Of the first frame.
    pub(crate) axes: Mat3<R>,
    /// The second frame in the first: a twist about x, then a swing about an axis across it.
    relative: Quat<R>,
}

impl<R: Real> Attitude<R> {
    /// For bodies that are turned so.
    #[inline]
    pub(crate) fn new(def: &JointDef<R>, [a, b]: [Quat<R>; 2]) -> Self {
        let (first, second) = (a * def.frames[0].rotation, b * def.frames[1].rotation);
        Self { axes: Mat3::from_quat(first), relative: first.inv_mul(second) }
    }

    /// The twist, with as many whole turns as bring it nearest to `expected`.
    pub(super) fn twist(&self, expected: R) -> R {
        unwrapped(self.relative.x.atan2(self.relative.w) * R::TWO, expected)
    }

    /// The swing's axis along y and z, times half the sine of its angle.
    #[inline]
    fn lean(&self) -> Vec2<R> {
        let Quat { x, y, z, w } = self.relative;
        Vec2::new(w * y - x * z, w * z + x * y)
    }

    fn swing(&self) -> Swing<R> {
        let (axis, half_sine) =
            self.lean().try_normalize_and_length().unwrap_or((Vec2::X, R::ZERO));
        let Quat { y, z, .. } = self.relative;
        let Mat3 { y_axis, z_axis, .. } = self.axes;
        Swing {
            axis,
            along: y_axis * axis.x + z_axis * axis.y,
            across: z_axis * axis.x - y_axis * axis.y,
            sine: half_sine * R::TWO,
            cosine: R::ONE - (y * y + z * z) * R::TWO,
        }
    }

    /// With `t = tan(θ / 2)` for a swing `θ`, the twist changes at `(x - t across) · ω`.
    fn cone(&self, needs_angle: bool) -> [Axis<R>; 3] {
        let (swing @ Swing { along, across, .. }, x) = (self.swing(), self.axes.x_axis);
        let tangent = swing.half_tangent();
        [
            Axis { position: R::ZERO, direction: x - across * tangent, motion: x },
            Axis::square(along, if needs_angle { swing.angle() } else { R::ZERO }),
            Axis { position: R::ZERO, direction: across, motion: across + x * tangent },
        ]
    }

    /// The twist, and the y and z parts of the swing's axis times its angle.
    pub(super) fn swings(&self) -> [Axis<R>; 3] {
        let (swing @ Swing { axis, along, across, .. }, x) = (self.swing(), self.axes.x_axis);
        let (angle, tangent) = (swing.angle(), swing.half_tangent());
        // These are of the swing that `tangent` stands for, so that the two bases stay dual.
        let scale = R::TWO / (R::ONE + tangent * tangent);
        let (sine, cosine) = (tangent * scale, scale - R::ONE);
        let stretch = if angle < lit!(1e-3) { R::ONE } else { angle / sine };
        // Turning about `along` widens the swing, and turning about these carries its axis round.
        let direction = (x * sine + across * cosine) * stretch;
        let motion = (x * tangent + across) * stretch.recip();
        let part = |a: R, b: R| Axis {
            position: angle * a,
            direction: along * a + direction * b,
            motion: along * a + motion * b,
        };
        let motion = x * cosine - across * sine;
        let twist = Axis { position: R::ZERO, direction: x - across * tangent, motion };
        [twist, part(axis.x, -axis.y), part(axis.y, axis.x)]
    }

    fn universal(&self, about_y: bool) -> [Axis<R>; 3] {
        let (Mat3 { x_axis, y_axis, z_axis }, second) = (self.axes, self.relative * Vec3::X);
        let toward = if about_y { -second.z } else { second.y };
        let heading = Vec2::new(second.x, toward).normalize_or(Vec2::X);
        let x = x_axis * heading.x + if about_y { -z_axis } else { y_axis } * heading.y;
        let angle = heading.y.atan2(heading.x);
        if about_y {
            triad(Mat3::new(x, y_axis, x.cross(y_axis)), Vec3::new(R::ZERO, angle, second.y))
        } else {
            triad(Mat3::new(x, z_axis.cross(x), z_axis), Vec3::new(R::ZERO, -second.z, angle))
        }
    }
}

/// The turn that takes the first frame's x axis to the second's.
#[derive(Clone, Copy)]
struct Swing<R> {
    /// Its unit axis, along the first frame's y and z.
    axis: Vec2<R>,
    /// The same in the world, and `x` crossed with that.
    along: Vec3<R>,
    across: Vec3<R>,
    sine: R,
    cosine: R,
}

impl<R: Real> Swing<R> {
    fn angle(&self) -> R {
        self.sine.atan2(self.cosine)
    }

    fn half_tangent(&self) -> R {
        let (most, sum) = (R::of(MAX_SWING_TANGENT), R::ONE + self.cosine);
        if self.sine < sum * most { self.sine / sum } else { most }
    }
}
