#nullable enable

using System;

namespace Instep
{
    // The other definitions have their defaults generated.
    public partial struct ColliderDef
    {
        /// <summary>A solid collider of water's density at its body's origin.</summary>
        public static ColliderDef Default() => Native.instep_default_collider(default);

        // A definition cannot keep a shape from being collected, so it holds one only for the length of a call.
        internal readonly ColliderDef With(ShapeId shape)
        {
            ColliderDef def = this;
            def.Shape = shape;
            return def;
        }
    }

    public partial struct WheelDef
    {
        /// <summary>The four wheels of an ordinary car, mirrored from its front left one.</summary>
        public static WheelDef[] Four(Vec3 frontLeft, Fixed radius)
        {
            var wheels = new WheelDef[4];
            return Native.instep_default_wheels(frontLeft, radius, ref wheels[0], wheels.AsSpan().Size(), out _)
                .Then(wheels);
        }
    }
}
