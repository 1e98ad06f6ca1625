#nullable enable

using System;

namespace Instep
{
    /// <summary>Bodies and all that acts on them. The same calls give the same bits on every machine.</summary>
    /// <remarks>
    /// A call that is refused throws an <see cref="InstepException"/>. A method that lists things writes them to the
    /// array that it is given, or replaces that with a longer one, and returns the part that it filled.
    /// </remarks>
    public sealed partial class World : Resource
    {
        /// <summary>An empty world, with Earth's gravity along -Y and 60 steps a second.</summary>
        public World() : this(Settings.Default()) { }

        /// <summary>An empty world.</summary>
        public World(in Settings settings) : this(Native.instep_world_create(settings, out var id).Then(id)) { }

        private World(WorldId id) : base(id.Bits) { }

        /// <summary>Peers reach the same hashes only if this is the same for them all.</summary>
        public static uint SimulationVersion => Native.instep_simulation_version();

        /// <summary>What holds for the whole world. A change of gravity wakes every body.</summary>
        public Settings Settings
        {
            get => Checked(Native.instep_world_get_settings(Id, out var settings), settings);
            set => Check(Native.instep_world_set_settings(Id, value));
        }

        /// <summary>How many steps have been taken.</summary>
        public ulong StepCount => Checked(Native.instep_world_step_count(Id, out var steps), steps);

        private WorldId Id => new() { Bits = Bits };

        /// <summary>Makes a world from a scene file. Its steps also make the changes that the scene has due.</summary>
        public static World Load(string path) =>
            new(Native.instep_world_load(Interop.Whole(path, nameof(path)), out var id).Then(id));

        /// <summary>The body that has a name in the world's scene.</summary>
        public BodyId FindBody(string name) =>
            Checked(Native.instep_world_find_body(Id, Interop.Whole(name, nameof(name)), out var body), body);

        /// <summary>The joint that has a name in the world's scene.</summary>
        public JointId FindJoint(string name) =>
            Checked(Native.instep_world_find_joint(Id, Interop.Whole(name, nameof(name)), out var joint), joint);

        /// <summary>Takes one step.</summary>
        public void Step() => Check(Native.instep_world_step(Id));

        /// <summary>Has its steps shared among from 1 to 256 threads. Every number gives the same results.</summary>
        public void SetThreads(uint threads) => Check(Native.instep_world_set_threads(Id, threads));

        /// <summary>A hash of all that bears on the future, equal on every machine and from every language.</summary>
        public ulong Hash() => Checked(Native.instep_world_hash(Id, out var hash), hash);

        /// <summary>Saves the world in a new snapshot.</summary>
        public Snapshot Save() => new(Checked(Native.instep_snapshot_create(Id, out var snapshot), snapshot));

        /// <summary>Saves the world over an older snapshot, whose memory it reuses.</summary>
        public void Save(Snapshot snapshot) => Check(Native.instep_world_save(Id, Snapshot.Id(snapshot)), snapshot);

        /// <summary>
        /// Reads portable bytes, from any language, as a snapshot that goes on with this world's scene if it has one.
        /// A world of primitives needs no geometry.
        /// </summary>
        public Snapshot ReadSnapshot(ReadOnlySpan<byte> state, ReadOnlySpan<byte> geometry = default) => new(Checked(
            Native.instep_snapshot_from_bytes(
                Id, in state.Start(), state.Size(), in geometry.Start(), geometry.Size(), out var snapshot),
            snapshot));

        /// <summary>Goes back to a snapshot of this or any other world. Ids, sleep and events come back too.</summary>
        public void Restore(Snapshot snapshot) =>
            Check(Native.instep_world_restore(Id, Snapshot.Id(snapshot)), snapshot);

        /// <summary>
        /// Starts recording, with the whole state at each multiple of an interval of steps, or with 0 at the ends.
        /// </summary>
        public void StartRecording(ulong keyframeInterval) =>
            Check(Native.instep_recording_start(Id, keyframeInterval));

        /// <summary>
        /// Says that the steps up to this step count will not be rolled back, so that their bytes can be taken.
        /// </summary>
        public void ConfirmRecording(ulong step) => Check(Native.instep_recording_confirm(Id, step));

        /// <summary>Confirms every step, and stops recording.</summary>
        public void FinishRecording() => Check(Native.instep_recording_finish(Id));

        /// <summary>
        /// Lists the confirmed bytes that have not been taken yet. Joined in order, they make a replay file.
        /// </summary>
        public Span<byte> TakeRecording(ref byte[] buffer) =>
            Listed(Native.instep_recording_take(Id, ref buffer, out var count), buffer, count);

        /// <summary>Simulates every step of a replay again, and compares each hash.</summary>
        public static Verdict VerifyReplay(ReadOnlySpan<byte> replay) =>
            Native.instep_replay_verify(in replay.Start(), replay.Size(), out var verdict).Then(verdict);

        /// <summary>Sets the corners of the box that bodies are disabled for leaving.</summary>
        public void SetBounds(Vec3 lower, Vec3 upper) => Check(Native.instep_world_set_bounds(Id, lower, upper));

        /// <summary>Strikes each dynamic body within a blast's radius.</summary>
        public void ApplyBlast(in Blast blast) => Check(Native.instep_world_apply_blast(Id, blast));

        /// <summary>Adds a volume of water under a number of your choice, or replaces the one that has it.</summary>
        public void SetWater(uint number, in Water water) => Check(Native.instep_world_set_water(Id, number, water));

        /// <summary>Removes a volume of water.</summary>
        public void RemoveWater(uint number) => Check(Native.instep_world_remove_water(Id, number));

        private protected override Status Destroy(ulong bits) => Native.instep_world_destroy(new() { Bits = bits });
    }
}
