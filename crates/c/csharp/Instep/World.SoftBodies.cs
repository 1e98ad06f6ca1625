#nullable enable

using System;

namespace Instep
{
    public sealed partial class World
    {
        /// <summary>Adds a rope, some cloth or a soft solid. It is placed, pushed and removed as any body is.</summary>
        public BodyId AddSoft(SoftShape shape, in SoftDef def) =>
            Checked(Native.instep_soft_create(Id, SoftShape.Id(shape), def, out var id), id, shape);

        /// <summary>Reads a soft body, without its particles.</summary>
        public SoftState GetSoftState(BodyId soft) =>
            Checked(Native.instep_soft_get_state(Id, soft, out var state), state);

        /// <summary>Replaces what a soft body is made of, and what surrounds it.</summary>
        public void SetSoftProperties(BodyId soft, in SoftProperties properties) =>
            Check(Native.instep_soft_set_properties(Id, soft, properties));

        /// <summary>Changes what a soft body collides with.</summary>
        public void SetSoftLayers(BodyId soft, Layers layers) => Check(Native.instep_soft_set_layers(Id, soft, layers));

        /// <summary>Puts one particle at a position in the world, with a velocity.</summary>
        public void SetParticle(BodyId soft, uint particle, Vec3 position, Vec3 velocity) =>
            Check(Native.instep_soft_set_particle(Id, soft, particle, position, velocity));

        /// <summary>Pins a particle where it is, to a rigid body, or by default to the world.</summary>
        public void Pin(BodyId soft, uint particle, BodyId to = default) =>
            Check(Native.instep_soft_pin(Id, soft, particle, to));

        /// <summary>
        /// Pins a particle at an anchor in a body's frame, or by default in the world. Call it again to drag.
        /// </summary>
        public void PinAt(BodyId soft, uint particle, Vec3 anchor, BodyId to = default) =>
            Check(Native.instep_soft_pin_at(Id, soft, particle, to, anchor));

        /// <summary>Lets a particle go, if it is pinned.</summary>
        public void Unpin(BodyId soft, uint particle) => Check(Native.instep_soft_release(Id, soft, particle));

        /// <summary>Lists where each particle is in the world.</summary>
        public Span<Vec3> GetParticlePositions(BodyId soft, ref Vec3[] buffer) =>
            Listed(Native.instep_soft_positions(Id, soft, ref buffer, out var count), buffer, count);

        /// <summary>Lists where each particle is in floats, for drawing.</summary>
        public Span<Float3> GetParticlePositions(BodyId soft, ref Float3[] buffer) =>
            Listed(Native.instep_soft_float_positions(Id, soft, ref buffer, out var count), buffer, count);

        /// <summary>Lists how fast each particle moves, in m/s.</summary>
        public Span<Vec3> GetParticleVelocities(BodyId soft, ref Vec3[] buffer) =>
            Listed(Native.instep_soft_velocities(Id, soft, ref buffer, out var count), buffer, count);

        /// <summary>
        /// Lists the particles of each piece of the surface that is not torn. A rope's repeat their last.
        /// </summary>
        public Span<Triangle> GetFacets(BodyId soft, ref Triangle[] buffer) =>
            Listed(Native.instep_soft_facets(Id, soft, ref buffer, out var count), buffer, count);

        /// <summary>Lists where each vertex of the mesh that a solid fills now is, for drawing.</summary>
        public Span<Float3> GetSkin(BodyId soft, ref Float3[] buffer) =>
            Listed(Native.instep_soft_skin(Id, soft, ref buffer, out var count), buffer, count);
    }
}
