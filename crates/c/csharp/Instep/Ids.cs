#nullable enable

using static System.FormattableString;

namespace Instep
{
    public partial struct BodyId
    {
        /// <summary>What messages and replays call it, such as "body 3".</summary>
        public override readonly string ToString() => Ids.Name("body", Bits);
    }

    public partial struct JointId
    {
        /// <summary>What messages and replays call it, such as "joint 3".</summary>
        public override readonly string ToString() => Ids.Name("joint", Bits);
    }

    public partial struct ColliderId
    {
        /// <summary>What messages and replays call it, such as "collider 0 of body 3".</summary>
        public override readonly string ToString() => Invariant($"collider {Ordinal} of {Body}");
    }

    internal static class Ids
    {
        /// <summary>An id is one more than its generation and index, in the high and low halves.</summary>
        internal static string Name(string noun, ulong bits) => bits switch
        {
            0 => $"no {noun}",
            <= uint.MaxValue => Invariant($"{noun} {bits - 1}"),
            _ => Invariant($"{noun} {(bits - 1) & uint.MaxValue} (generation {(bits - 1) >> 32})"),
        };
    }
}
