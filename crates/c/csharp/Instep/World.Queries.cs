#nullable enable

using System;

namespace Instep
{
    // Without a filter, a query finds every collider but sensors.
    public sealed partial class World
    {
        /// <summary>
        /// The first collider on the points <c>origin + direction * time</c>, up to a time, if there is one.
        /// </summary>
        public Hit CastRay(Vec3 origin, Vec3 direction, Fixed maxTime, in Filter? filter = null) => Checked(
            Native.instep_world_cast_ray(Id, origin, direction, maxTime, filter ?? Filter.Default(), out var hit), hit);

        /// <summary>The first soft body on a ray, if there is one. No other query meets them.</summary>
        public SoftHit CastRaySoft(Vec3 origin, Vec3 direction, Fixed maxTime, in Filter? filter = null) => Checked(
            Native.instep_world_cast_ray_soft(Id, origin, direction, maxTime, filter ?? Filter.Default(), out var hit),
            hit);

        /// <summary>
        /// The first collider that a shape meets as it goes from a pose, up to so many lengths of a direction.
        /// </summary>
        public Hit CastShape(Shape shape, Pose pose, Vec3 direction, Fixed maxTime, in Filter? filter = null) =>
            Checked(
                Native.instep_world_cast_shape(
                    Id, Shape.Id(shape), pose, direction, maxTime, filter ?? Filter.Default(), out var hit),
                hit, shape);

        /// <summary>Lists the colliders that overlap a shape.</summary>
        public Span<ColliderId> GetOverlapping(
            Shape shape, Pose pose, ref ColliderId[] buffer, in Filter? filter = null) =>
            Listed(
                Native.instep_world_overlapping(
                    Id, Shape.Id(shape), pose, filter ?? Filter.Default(), ref buffer, out var count),
                buffer, count, shape);

        /// <summary>The nearest point on any collider within a distance, if there is one.</summary>
        public Closest GetClosestPoint(Vec3 point, Fixed maxDistance, in Filter? filter = null) => Checked(
            Native.instep_world_closest_point(Id, point, maxDistance, filter ?? Filter.Default(), out var closest),
            closest);

        /// <summary>Lists what the last step reported, in the order that it did.</summary>
        public Span<Event> GetEvents(ref Event[] buffer) =>
            Listed(Native.instep_world_events(Id, ref buffer, out var count), buffer, count);

        /// <summary>
        /// Has steps also report when each pair of colliders begins and ceases to touch, whatever their parts do.
        /// </summary>
        public void SetCollisionEvents(bool on) => Check(Native.instep_world_set_collision_events(Id, on));

        /// <summary>Lists the contacts that have begun and not ended.</summary>
        public Span<Contact> GetContacts(ref Contact[] buffer) =>
            Listed(Native.instep_world_contacts(Id, ref buffer, out var count), buffer, count);

        /// <summary>The sum of the forces of a body's contacts on it, in newtons.</summary>
        public Vec3 GetContactForce(BodyId body) =>
            Checked(Native.instep_body_contact_force(Id, body, out var force), force);
    }
}
