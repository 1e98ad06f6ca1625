#nullable enable

using System;

namespace Instep
{
    /// <summary>The shape of any number of colliders, in any worlds. They keep it after it is disposed.</summary>
    /// <remarks>Sizes are in metres, and round shapes stand along Y.</remarks>
    public sealed class Shape : Resource
    {
        private Shape(Status status, ShapeId id) : base(status.Then(id.Bits)) { }

        /// <summary>A ball.</summary>
        public static Shape Sphere(Fixed radius) => new(Native.instep_shape_sphere(radius, out var id), id);

        /// <summary>A box.</summary>
        public static Shape Cuboid(Vec3 halfExtents) => new(Native.instep_shape_cuboid(halfExtents, out var id), id);

        /// <summary>A cylinder with round ends. The half height is that of the straight part.</summary>
        public static Shape Capsule(Fixed halfHeight, Fixed radius) =>
            new(Native.instep_shape_capsule(halfHeight, radius, out var id), id);

        /// <summary>A cylinder with flat ends.</summary>
        public static Shape Cylinder(Fixed halfHeight, Fixed radius) =>
            new(Native.instep_shape_cylinder(halfHeight, radius, out var id), id);

        /// <summary>A cone with its tip upward.</summary>
        public static Shape Cone(Fixed halfHeight, Fixed radius) =>
            new(Native.instep_shape_cone(halfHeight, radius, out var id), id);

        /// <summary>
        /// All that lies behind a plane, which is at an offset from the origin along its unit normal.
        /// </summary>
        public static Shape Plane(Vec3 normal, Fixed offset) =>
            new(Native.instep_shape_plane(normal, offset, out var id), id);

        /// <summary>The convex hull of some points.</summary>
        public static Shape Hull(ReadOnlySpan<Vec3> points) =>
            new(Native.instep_shape_hull(in points.Start(), points.Size(), out var id), id);

        /// <summary>A surface of triangles.</summary>
        public static Shape Mesh(ReadOnlySpan<Vec3> vertices, ReadOnlySpan<Triangle> triangles) => new(
            Native.instep_shape_mesh(
                in vertices.Start(), vertices.Size(), in triangles.Start(), triangles.Size(), out var id),
            id);

        /// <summary>A grid of heights, row by row. A row has <paramref name="columns"/> of them, along X.</summary>
        public static Shape HeightField(
            ReadOnlySpan<Fixed> heights, uint columns, Fixed spacingX, Fixed spacingZ) => new(
            Native.instep_shape_height_field(
                in heights.Start(), heights.Size(), columns, spacingX, spacingZ, out var id),
            id);

        /// <summary>Convex shapes that move as one.</summary>
        public static Shape Compound(params (Shape Shape, Pose Pose)[] children)
        {
            Span<Child> parts =
                Array.ConvertAll(children, child => new Child { Shape = Id(child.Shape), Pose = child.Pose });
            Status status = Native.instep_shape_compound(in parts.Start(), parts.Size(), out var id);
            GC.KeepAlive(children);
            return new(status, id);
        }

        internal static ShapeId Id(Shape shape) =>
            new() { Bits = (shape ?? throw new ArgumentNullException(nameof(shape))).Bits };

        private protected override Status Destroy(ulong bits) => Native.instep_shape_destroy(new() { Bits = bits });
    }
}
