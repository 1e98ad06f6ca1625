//! Keeps each touch's contact up to date, and reports when it begins and ends.

use instep_math::{Pose, Real, Vec3};
use instep_narrowphase::Manifold;
use instep_solver::{self as solver, Contact, ContactPoint, MAX_POINTS, Scalar, Surface};
use instep_store::Buffer;

use super::collide::{Meeting, Placed, Scene, scene};
use crate::capacity::reserved;
use crate::event::{ContactInfo, Event};
use crate::state::NONE;
use crate::storage::Storage;
use crate::tolerance::{ONE_WAY_COSINE, PARTED_GAP, TOUCH_GAP};
use crate::touch::Touch;
use crate::world::World;

impl<R: Scalar, S: Storage> World<R, S> {
    /// Makes afresh each contact that cannot be recycled, and drops the touches left without points.
    #[inline(never)]
    pub(super) fn update_contacts(&mut self) {
        let Self { state, index, .. } = self;
        let (touches, motions) = (&mut state.touches, &*state.motions);
        let scene = scene!(state, index);
        touches.active.retain(|touch| {
            let [first, second] = touch.bodies();
            if touch.contact == NONE {
                touch.contact = claim(
                    &mut touches.pool,
                    &mut touches.free,
                    Contact::new(first as u32, second as u32),
                );
            }
            let (Some(contact), Some(a), Some(b)) = (
                touches.pool.get_mut(touch.contact as usize),
                motions.get(first),
                motions.get(second),
            ) else {
                return false;
            };
            if contact.can_recycle(a, b) || scene.refresh(touch, contact, [a, b]).is_some() {
                return true;
            }
            if touch.reported {
                reserved(state.events.push(ended(touch, &touches.pool, motions)));
            }
            reserved(touches.free.push(touch.contact));
            false
        });
    }

    #[inline(never)]
    pub(super) fn report_contacts(&mut self) {
        let state = &mut self.state;
        let (pool, motions) = (&*state.touches.pool, &*state.motions);
        for touch in state.touches.active.iter_mut() {
            let Some(contact) = pool.get(touch.contact as usize) else { continue };
            let gap = R::of(if touch.reported { PARTED_GAP } else { TOUCH_GAP });
            let is_close = || contact.separation().is_some_and(|least| least <= gap);
            let touches = !touch.passing && (contact.has_pushed() || is_close());
            if touches != touch.reported {
                touch.reported = touches;
                let began = || {
                    let mut info = describe(touch, pool, motions);
                    // The point was found before the solver moved the body that it is measured from.
                    let [first, _] = touch.bodies();
                    if let (Some(body), Some(motion)) =
                        (state.bodies.at(first as u32), motions.get(first))
                    {
                        info.point += body.centre().position - motion.pose().position;
                    }
                    Event::ContactBegan(info)
                };
                reserved(state.events.push(if touches {
                    began()
                } else {
                    ended(touch, pool, motions)
                }));
            }
        }
    }
}

/// Puts a contact in the pool, and returns its place.
fn claim<R: Scalar>(
    pool: &mut impl Buffer<Contact<R>>,
    free: &mut impl Buffer<u32>,
    contact: Contact<R>,
) -> u32 {
    let place = free.pop().unwrap_or(pool.len() as u32);
    match pool.get_mut(place as usize) {
        Some(unused) => *unused = contact,
        None => reserved(pool.push(contact)),
    }
    place
}

impl<R: Scalar, S: Storage> Scene<'_, R, S> {
    /// `None` if the parts no longer touch.
    fn refresh(
        &self,
        touch: &mut Touch,
        contact: &mut Contact<R>,
        [a, b]: [&solver::Body<R>; 2],
    ) -> Option<()> {
        let pair = [self.placed(touch.slots[0])?, self.placed(touch.slots[1])?];
        let Meeting::Touching(manifold, frame) = self.collide(pair, touch.parts) else {
            return None;
        };
        fill(contact, [a, b], pair, &manifold, &frame);
        let normal = frame.transform_vector(manifold.normal);
        touch.passing = self.lets_through(pair, normal, &manifold, touch.passing);
        Some(())
    }

    /// Whether a one-way platform is open to the other collider. What began to pass through is held
    /// only once it is clear on top, or it would be thrown up through the platform.
    fn lets_through(
        &self,
        [a, b]: [Placed<'_, R>; 2],
        normal: Vec3<R>,
        manifold: &Manifold<R>,
        was_passing: bool,
    ) -> bool {
        let is_sunk = || manifold.points().iter().any(|point| point.separation < -R::of(TOUCH_GAP));
        [(a, b, normal), (b, a, -normal)].into_iter().any(|(platform, other, outward)| {
            platform.collider.one_way
                && (!self.holds(platform, other, outward) || was_passing && is_sunk())
        })
    }

    /// Whether a one-way platform is solid to a collider that meets it where its normal is `outward`.
    pub(crate) fn holds(
        &self,
        platform: Placed<'_, R>,
        other: Placed<'_, R>,
        outward: Vec3<R>,
    ) -> bool {
        let drops =
            self.bodies.get(other.placement.id.body()).is_some_and(|body| body.drops_through);
        !drops
            && platform.placement.pose.transform_vector(Vec3::Y).dot(outward)
                >= R::of(ONE_WAY_COSINE)
    }
}

/// Gives a contact the points of a manifold whose frame stands at `frame` in the world.
pub(super) fn fill<R: Scalar>(
    contact: &mut Contact<R>,
    [a, b]: [&solver::Body<R>; 2],
    pair: [Placed<'_, R>; 2],
    manifold: &Manifold<R>,
    frame: &Pose<R>,
) {
    // Relative to the first body, so that far from the origin no bit is different.
    let frame = Pose::new(frame.position - a.pose().position, frame.rotation);
    let mut points =
        [ContactPoint { offset: Vec3::ZERO, separation: R::ZERO, feature: 0 }; MAX_POINTS];
    for (point, found) in points.iter_mut().zip(manifold.points()) {
        let offset = frame.transform_point(found.position);
        *point = ContactPoint { offset, separation: found.separation, feature: found.id };
    }
    let points = points.get(..manifold.points().len()).unwrap_or(&[]);
    contact.refresh(a, b, frame.transform_vector(manifold.normal), points, &surface(pair));
}

fn surface<R: Real>(pair: [Placed<'_, R>; 2]) -> Surface<R> {
    let [a, b] = pair.map(|placed| &placed.collider.material);
    let [first_run, second_run] =
        pair.map(|placed| match placed.collider.material.surface_velocity {
            run if run == Vec3::ZERO => Vec3::ZERO,
            run => placed.placement.pose.transform_vector(run),
        });
    let mut surface = Surface::new(a.friction_with(b), a.restitution_with(b));
    surface.rolling_friction = a.rolling_friction.max(b.rolling_friction);
    surface.spinning_friction = a.spinning_friction.max(b.spinning_friction);
    surface.velocity = first_run - second_run;
    surface
}

#[inline(never)]
pub(crate) fn describe<R: Scalar>(
    touch: &Touch,
    pool: &[Contact<R>],
    motions: &[solver::Body<R>],
) -> ContactInfo<R> {
    let Touch { colliders, parts, .. } = *touch;
    let mut info =
        ContactInfo { colliders, parts, point: Vec3::ZERO, normal: Vec3::ZERO, impulse: R::ZERO };
    if let (Some(contact), [Some(a), Some(b)]) =
        (pool.get(touch.contact as usize), touch.bodies().map(|body| motions.get(body)))
    {
        let deepest =
            contact.points().reduce(|a, b| if b.separation < a.separation { b } else { a });
        info.point = a.pose().position + deepest.map_or(Vec3::ZERO, |point| point.offset);
        (info.normal, info.impulse) = (contact.normal(), contact.impulse(a, b));
    }
    info
}

pub(super) fn ended<R: Scalar>(
    touch: &Touch,
    pool: &[Contact<R>],
    motions: &[solver::Body<R>],
) -> Event<R> {
    Event::ContactEnded(ContactInfo { impulse: R::ZERO, ..describe(touch, pool, motions) })
}
