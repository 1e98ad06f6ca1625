#nullable enable

using System;

namespace Instep
{
    public sealed partial class World
    {
        /// <summary>Adds a collider to a body, and works out the body's mass again.</summary>
        public ColliderId AddCollider(BodyId body, Shape shape, in ColliderDef? def = null) =>
            Checked(Native.instep_collider_create(Id, body, Collider(shape, def), out var id), id, shape);

        /// <summary>Removes a collider. A dynamic body must be left with some mass.</summary>
        public void RemoveCollider(ColliderId collider) => Check(Native.instep_collider_destroy(Id, collider));

        /// <summary>Reads a collider, apart from its shape.</summary>
        public ColliderDef GetCollider(ColliderId collider) =>
            Checked(Native.instep_collider_get_def(Id, collider, out var def), def);

        /// <summary>Replaces a collider's definition, and its shape if one is given.</summary>
        public void SetCollider(ColliderId collider, in ColliderDef def, Shape? shape = null) =>
            Check(Native.instep_collider_set_def(Id, collider, shape is null ? def : Collider(shape, def)), shape);

        /// <summary>Lists a body's colliders.</summary>
        public Span<ColliderId> GetColliders(BodyId body, ref ColliderId[] buffer) =>
            Listed(Native.instep_body_colliders(Id, body, ref buffer, out var count), buffer, count);

        /// <summary>
        /// Sets the materials that a collider's triangles or children may have. They are numbered from 1.
        /// </summary>
        public void SetMaterials(ColliderId collider, ReadOnlySpan<Material> materials) =>
            Check(Native.instep_collider_set_materials(Id, collider, in materials.Start(), materials.Size()));

        /// <summary>
        /// Gives the parts from the first on the materials of these numbers. Zero is the collider's own.
        /// </summary>
        public void SetPartMaterials(ColliderId collider, uint first, ReadOnlySpan<byte> numbers) =>
            Check(Native.instep_collider_set_part_materials(Id, collider, first, in numbers.Start(), numbers.Size()));

        /// <summary>
        /// Replaces a rectangle of a height field's heights, which is <paramref name="columns"/> wide.
        /// </summary>
        public void SetHeights(
            ColliderId collider, uint firstColumn, uint firstRow, uint columns, ReadOnlySpan<Fixed> heights) => Check(
            Native.instep_collider_set_heights(
                Id, collider, firstColumn, firstRow, columns, in heights.Start(), heights.Size()));

        private static ColliderDef Collider(Shape shape, in ColliderDef? def) =>
            (def ?? ColliderDef.Default()).With(Shape.Id(shape));
    }
}
