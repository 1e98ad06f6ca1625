#nullable enable

using System;

namespace Instep
{
    /// <summary>All of a world that bears on its future.</summary>
    public sealed class Snapshot : Resource
    {
        internal Snapshot(SnapshotId id) : base(id.Bits) { }

        /// <summary>Lists its state as portable bytes. They only name its hulls, meshes and soft shapes.</summary>
        public Span<byte> GetStateBytes(ref byte[] buffer) =>
            Listed(Native.instep_snapshot_state_bytes(Id(this), ref buffer, out var count), buffer, count);

        /// <summary>Lists the geometry that those bytes name, as portable bytes.</summary>
        public Span<byte> GetGeometryBytes(ref byte[] buffer) =>
            Listed(Native.instep_snapshot_geometry_bytes(Id(this), ref buffer, out var count), buffer, count);

        internal static SnapshotId Id(Snapshot snapshot) =>
            new() { Bits = (snapshot ?? throw new ArgumentNullException(nameof(snapshot))).Bits };

        private protected override Status Destroy(ulong bits) => Native.instep_snapshot_destroy(new() { Bits = bits });
    }
}
