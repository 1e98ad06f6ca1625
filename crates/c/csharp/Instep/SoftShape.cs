#nullable enable

using System;

namespace Instep
{
    /// <summary>The rest shape of any number of soft bodies, in metres. They keep it after it is disposed.</summary>
    public sealed class SoftShape : Resource
    {
        private SoftShape(Status status, SoftShapeId id) : base(status.Then(id.Bits)) { }

        /// <summary>
        /// A rope along a parabola, whose middle is <paramref name="sag"/> from that of the straight one.
        /// </summary>
        /// <remarks>Its particles count from 0 at the start to <paramref name="segments"/> at the end.</remarks>
        public static SoftShape Rope(Vec3 start, Vec3 end, Vec3 sag, uint segments) =>
            new(Native.instep_soft_shape_rope(start, end, sag, segments, out var id), id);

        /// <summary>A parallelogram of cloth.</summary>
        /// <remarks>The particle at a and b cells along its sides has the index <c>a * (cellsB + 1) + b</c>.</remarks>
        public static SoftShape Sheet(Vec3 corner, Vec3 sideA, Vec3 sideB, uint cellsA, uint cellsB) =>
            new(Native.instep_soft_shape_sheet(corner, sideA, sideB, cellsA, cellsB, out var id), id);

        /// <summary>Cloth in the shape of a mesh. Vertices that no triangle has are left out.</summary>
        public static SoftShape Cloth(ReadOnlySpan<Vec3> vertices, ReadOnlySpan<Triangle> triangles) => new(
            Native.instep_soft_shape_cloth(
                in vertices.Start(), vertices.Size(), in triangles.Start(), triangles.Size(), out var id),
            id);

        /// <summary>
        /// A closed sphere of cloth: an icosahedron whose triangles are split into four, so many times.
        /// </summary>
        public static SoftShape Ball(Fixed radius, uint splits) =>
            new(Native.instep_soft_shape_ball(radius, splits, out var id), id);

        /// <summary>A solid box about the origin. Each cell is five tetrahedra.</summary>
        public static SoftShape Block(Vec3 halfExtents, uint cellsX, uint cellsY, uint cellsZ) =>
            new(Native.instep_soft_shape_block(halfExtents, cellsX, cellsY, cellsZ, out var id), id);

        /// <summary>
        /// A solid in the shape of a closed mesh, which becomes its skin. The spacing is of its particles.
        /// </summary>
        public static SoftShape Filled(
            ReadOnlySpan<Vec3> vertices, ReadOnlySpan<Triangle> triangles, Fixed spacing) => new(
            Native.instep_soft_shape_filled(
                in vertices.Start(), vertices.Size(), in triangles.Start(), triangles.Size(), spacing, out var id),
            id);

        /// <summary>A particle at each point, joined by elements of <paramref name="corners"/> indices each.</summary>
        /// <remarks>A rope or a net has 2 corners, cloth has 3, and a solid has 4.</remarks>
        public static SoftShape FromTables(ReadOnlySpan<Vec3> points, ReadOnlySpan<uint> indices, uint corners) => new(
            Native.instep_soft_shape_tables(
                in points.Start(), points.Size(), in indices.Start(), indices.Size(), corners, out var id),
            id);

        internal static SoftShapeId Id(SoftShape shape) =>
            new() { Bits = (shape ?? throw new ArgumentNullException(nameof(shape))).Bits };

        private protected override Status Destroy(ulong bits) =>
            Native.instep_soft_shape_destroy(new() { Bits = bits });
    }
}
