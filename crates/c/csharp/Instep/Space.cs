#nullable enable

namespace Instep
{
    public partial struct Vec3
    {
        /// <summary>The sum.</summary>
        public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        /// <summary>The difference.</summary>
        public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        /// <summary>The opposite.</summary>
        public static Vec3 operator -(Vec3 a) => new(-a.X, -a.Y, -a.Z);

        /// <summary>A vector times a number.</summary>
        public static Vec3 operator *(Vec3 a, Fixed factor) => new(a.X * factor, a.Y * factor, a.Z * factor);

        /// <summary>A number times a vector.</summary>
        public static Vec3 operator *(Fixed factor, Vec3 a) => a * factor;

        /// <summary>A vector over a number.</summary>
        public static Vec3 operator /(Vec3 a, Fixed divisor) => new(a.X / divisor, a.Y / divisor, a.Z / divisor);

        /// <summary>The dot product, rounded once.</summary>
        public static Fixed Dot(Vec3 a, Vec3 b) => Native.instep_vec3_dot(a, b);

        /// <summary>The cross product.</summary>
        public static Vec3 Cross(Vec3 a, Vec3 b) => Native.instep_vec3_cross(a, b);

        /// <summary>The length.</summary>
        public readonly Fixed Length() => Native.instep_vec3_length(this);

        /// <summary>The unit vector along this one. Zero gives zero.</summary>
        public readonly Vec3 Normalized() => Native.instep_vec3_normalize(this);

        /// <inheritdoc/>
        public override readonly string ToString() => $"({X}, {Y}, {Z})";
    }

    public partial struct Quat
    {
        /// <summary>No rotation. The <c>default</c> quaternion is zero, which a world refuses.</summary>
        public static Quat Identity => new(0, 0, 0, 1);

        /// <summary>A right-handed turn about a unit axis, in radians.</summary>
        public static Quat FromAxisAngle(Vec3 axis, Fixed angle) => Native.instep_quat_from_axis_angle(axis, angle);

        /// <summary>The shortest turn that takes one unit vector to another.</summary>
        public static Quat FromRotationArc(Vec3 from, Vec3 to) => Native.instep_quat_from_rotation_arc(from, to);

        /// <summary>The rotation by <paramref name="b"/>, and then by <paramref name="a"/>.</summary>
        public static Quat operator *(Quat a, Quat b) => Native.instep_quat_mul(a, b);

        /// <summary>A vector after a rotation.</summary>
        public static Vec3 operator *(Quat rotation, Vec3 vector) => Native.instep_quat_rotate(rotation, vector);

        /// <summary>Turns from the first at 0 to the second at 1 the short way round, at constant speed.</summary>
        public static Quat Slerp(Quat a, Quat b, Fixed t) => Native.instep_quat_slerp(a, b, t);

        /// <summary>The opposite rotation.</summary>
        public readonly Quat Inverse() => Native.instep_quat_inverse(this);

        /// <summary>The unit quaternion along this one. Zero gives no rotation.</summary>
        public readonly Quat Normalized() => Native.instep_quat_normalize(this);

        /// <inheritdoc/>
        public override readonly string ToString() => $"({X}, {Y}, {Z}, {W})";
    }

    public partial struct Pose
    {
        /// <summary>A pose at a position, and not turned.</summary>
        public static Pose At(Vec3 position) => new(position, Quat.Identity);

        /// <summary>The pose of a child in its parent's own parent.</summary>
        public static Pose operator *(Pose parent, Pose child) => Native.instep_pose_mul(parent, child);

        /// <summary>Takes a point from a frame to its parent.</summary>
        public static Vec3 operator *(Pose pose, Vec3 point) => Native.instep_pose_transform_point(pose, point);

        /// <summary>The pose that undoes this one.</summary>
        public readonly Pose Inverse() => Native.instep_pose_inverse(this);

        /// <inheritdoc/>
        public override readonly string ToString() => $"({Position}, {Rotation})";
    }
}
