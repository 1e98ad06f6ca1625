//! From one contact to the whole patch that two features share.
//!
//! The *incident* feature slides along the normal on to the plane of the *reference* feature and
//! is clipped there. Every point that remains thus lies on both shapes, whether the normal is a
//! face's or that of two crossing edges.

use instep_math::{Real, Vec3, Wide};
use instep_shapes::Shape;

use super::feature::{Feature, Outline};
use super::polygon::{Polygon, between, corner_id, faces_id, own_corner_id, side_label};
use super::{Limits, Manifold, ManifoldPoint};
use crate::Contact;
use crate::frame::Frame;
use crate::tolerance::{ALONGSIDE_FRACTION, FACING_COSINE, PARALLEL_COSINE};

/// Room for two octagons turned against each other. Richer outlines lose their flattest corners.
type Corners<R> = Polygon<R, 16>;

/// The id of a point that no pair of features accounts for.
const WITNESS: u32 = 0xffff;

/// The manifold of one point.
pub(super) fn single<R: Real>(contact: &Contact<R>) -> Manifold<R> {
    let mut manifold = Manifold::new(contact.normal);
    manifold.push(ManifoldPoint {
        position: contact.point_a,
        separation: contact.distance,
        id: WITNESS,
    });
    manifold
}

/// Two shapes that are within the margin, in the frame of the first.
pub(crate) struct ShapePair<'a, R: Real> {
    pub(super) a: &'a Shape<'a, R>,
    pub(super) b: &'a Shape<'a, R>,
    pub(super) frame: &'a Frame<R>,
    pub(super) limits: &'a Limits<R>,
}

impl<R: Real> ShapePair<'_, R> {
    /// The manifold around the deepest contact.
    pub(super) fn around(&self, deepest: &Contact<R>) -> Manifold<R> {
        self.clip(deepest.normal, Some(deepest)).unwrap_or_else(|| single(deepest))
    }

    /// The manifold along a chosen normal, which may have no points.
    pub(super) fn along(&self, normal: Vec3<R>) -> Manifold<R> {
        self.clip(normal, None).unwrap_or(Manifold::new(normal))
    }

    /// `None` if neither shape has a feature to clip to.
    #[inline(never)]
    fn clip(&self, normal: Vec3<R>, deepest: Option<&Contact<R>>) -> Option<Manifold<R>> {
        let seen_from_b = -self.frame.vector_in(normal);
        let (on_a, on_b) =
            (Feature::facing(self.a, normal)?, Feature::facing(self.b, seen_from_b)?);
        let is_from_b = match (on_a.squareness(normal), on_b.squareness(seen_from_b)) {
            (Some(a), Some(b)) => b > a && a < R::of(PARALLEL_COSINE),
            (None, None) => !on_a.is_line(),
            (a, _) => a.is_none(),
        };
        if !is_from_b {
            let witness = deepest.map(|contact| (contact.point_a, contact.distance));
            return Patch::new(&on_a, &on_b, self.frame, normal, self.limits)?.manifold(witness);
        }
        let witness =
            deepest.map(|contact| (self.frame.point_in(contact.point_b), contact.distance));
        let a_in_b = self.frame.inverse();
        let mut manifold =
            Patch::new(&on_b, &on_a, &a_in_b, seen_from_b, self.limits)?.manifold(witness)?;
        manifold.flip(self.frame);
        Some(manifold)
    }
}

/// Two features, in the frame of the reference.
struct Patch<'a, R> {
    reference: &'a Feature<'a, R>,
    incident: &'a Feature<'a, R>,
    /// Of the incident feature.
    frame: &'a Frame<R>,
    /// From the reference toward the incident feature.
    normal: Vec3<R>,
    /// Turns an offset from the reference's anchor into a separation along the normal.
    gradient: Vec3<R>,
    limits: &'a Limits<R>,
}

impl<'a, R: Real> Patch<'a, R> {
    fn new(
        reference: &'a Feature<'a, R>,
        incident: &'a Feature<'a, R>,
        frame: &'a Frame<R>,
        normal: Vec3<R>,
        limits: &'a Limits<R>,
    ) -> Option<Self> {
        let cosine = reference.normal.dot(normal);
        // A search only comes near a face's normal, and resting bodies would feel the difference.
        let (normal, gradient) = if cosine > R::of(PARALLEL_COSINE) && !reference.is_line() {
            (reference.normal, reference.normal)
        } else if cosine > R::of(FACING_COSINE) {
            (normal, reference.normal * cosine.recip())
        } else {
            return None;
        };
        Some(Self { reference, incident, frame, normal, gradient, limits })
    }

    /// `witness` is the position and the separation of the deepest point, should clipping miss it.
    fn manifold(&self, witness: Option<(Vec3<R>, R)>) -> Option<Manifold<R>> {
        let mut corners = self.projected();
        match self.reference.outline {
            Outline::Line(ends) => self.clip_to_line(&mut corners, ends)?,
            Outline::Disc { centre, radius, .. } => {
                corners = self.within_disc(&corners, centre, radius)
            }
            _ => self.clip_to_face(&mut corners),
        }
        let Limits { margin, slack, .. } = *self.limits;
        if let Some((position, separation)) = witness {
            let deep_enough = margin.min(separation + slack);
            if corners.corners().iter().all(|corner| corner.separation > deep_enough) {
                corners.make_room();
                corners.push(ManifoldPoint { position, separation, id: WITNESS });
            }
        }
        Some(corners.manifold(
            self.normal,
            faces_id(self.reference.id, self.incident.id),
            self.limits,
        ))
    }

    /// The incident feature, slid on to the reference's plane.
    fn projected(&self) -> Corners<R> {
        let (mut corners, anchor) = (Corners::EMPTY, self.reference.anchor());
        for (index, corner) in self.incident.corners().enumerate() {
            let corner = self.frame.point_out(corner);
            let separation = self.gradient.dot(corner - anchor);
            let position = corner - self.normal * separation;
            corners.make_room();
            corners.push(ManifoldPoint { position, separation, id: own_corner_id(index) });
        }
        corners
    }

    fn clip_to_face(&self, corners: &mut Corners<R>) {
        for (index, (start, end)) in self.reference.edges().enumerate() {
            // Scaled to between 1/2 and 2 in length, which is near enough for the slack.
            let outward =
                Vec3::from_wide_direction((end - start).cross_wide(self.reference.normal));
            corners.make_room();
            corners.clip(side_label(index), outward, outward.dot(start), self.limits.slack);
        }
    }

    /// Keeps the points that lie along the line. Where features cross it, the witness is all.
    fn clip_to_line(&self, corners: &mut Corners<R>, [start, end]: [Vec3<R>; 2]) -> Option<()> {
        let along = (end - start).try_normalize()?;
        for (index, (outward, end)) in [(-along, start), (along, end)].into_iter().enumerate() {
            corners.make_room();
            corners.clip(side_label(index), outward, outward.dot(end), self.limits.slack);
        }
        let across = along.cross(self.reference.normal);
        corners.retain(|&ManifoldPoint { position, .. }| {
            let radius = position.x.abs().max(position.z.abs());
            across.dot(position - start).abs() <= radius * R::of(ALONGSIDE_FRACTION)
        });
        Some(())
    }

    /// The incident corners inside the circle, the points where their edges cross it, and the
    /// disc's own corners that the incident face covers.
    fn within_disc(&self, incident: &Corners<R>, centre: Vec3<R>, radius: R) -> Corners<R> {
        let radius = radius + self.limits.slack;
        let square = radius.wide_mul(radius);
        let (mut kept, corners) = (Corners::EMPTY, incident.corners());
        let mut keep = |point: ManifoldPoint<R>| {
            if point.separation <= self.limits.margin {
                kept.make_room();
                kept.push(point);
            }
        };
        let is_inside =
            |corner: &ManifoldPoint<R>| corner.position.distance_squared_wide(centre) <= square;
        corners.iter().filter(|corner| is_inside(corner)).copied().for_each(&mut keep);
        if corners.iter().all(is_inside) {
            return kept;
        }

        let closing = corners.first().filter(|_| corners.len() > 2);
        for (start, end) in corners.iter().zip(corners.iter().skip(1).chain(closing)) {
            let Some((along, length)) = (end.position - start.position).try_normalize_and_length()
            else {
                continue;
            };
            let middle = along.dot(centre - start.position);
            let spare = square - (start.position + along * middle).distance_squared_wide(centre);
            let (half_chord, edge, rim) = (spare.sqrt(), start.id as u8, side_label(8));
            for (at, id) in [
                (middle - half_chord, corner_id(rim, edge)),
                (middle + half_chord, corner_id(edge, rim)),
            ] {
                if spare > R::Wide::ZERO && at > R::ZERO && at < length {
                    keep(between(start, end, at / length, id));
                }
            }
        }
        self.covered_corners().for_each(keep);
        kept
    }

    /// The reference's corners that lie under the incident feature, if that is a face.
    fn covered_corners(&self) -> impl Iterator<Item = ManifoldPoint<R>> {
        let (face, backward) = (self.incident, -self.frame.vector_in(self.normal));
        let cosine = face.squareness(backward);
        self.reference.corners().enumerate().filter_map(move |(index, position)| {
            let local = self.frame.point_in(position);
            let separation = face.normal.dot(local - face.anchor()) / cosine?;
            let landing = local - backward * separation;
            let is_covered = match face.outline {
                Outline::Disc { centre, radius, .. } => {
                    landing.distance_squared_wide(centre) <= radius.wide_mul(radius)
                }
                _ => face.edges().all(|(start, end)| {
                    (end - start).cross(face.normal).dot_wide(landing - start) <= R::Wide::ZERO
                }),
            };
            let id = corner_id(side_label(index), side_label(index));
            is_covered.then_some(ManifoldPoint { position, separation, id })
        })
    }
}
