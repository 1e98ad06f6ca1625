#nullable enable

using System;

namespace Instep
{
    /// <summary>The kinematics of up to 64 links on a fixed base, such as an arm, a leg or a turret.</summary>
    /// <remarks>
    /// Joint values have an entry for each joint that moves on its own, in the order of the links. Poses are in the
    /// base's frame. Any threads may share a robot, except while its tool is being set.
    /// </remarks>
    public sealed class Robot : IDisposable
    {
        /// <summary>Sets up a robot from links, which it copies. Its tool is its last link.</summary>
        public Robot(ReadOnlySpan<Link> links) =>
            Native.instep_robot_init(Room, Room.Size, in links.Start(), links.Size()).ThrowIfRefused();

        internal RobotRoom Room { get; } = new();

        /// <summary>Reads a URDF, SDFormat or MJCF file.</summary>
        public static Robot Load(string path)
        {
            var links = new Link[Native.INSTEP_MAX_LINKS];
            Native.instep_links_load(Interop.Whole(path, nameof(path)), ref links, out var count).ThrowIfRefused();
            return new(links.AsSpan(0, (int)count));
        }

        /// <summary>Lists each joint's limits, narrowed so that its followers keep theirs.</summary>
        public Span<Limits> GetLimits(ref Limits[] buffer) =>
            Native.instep_robot_limits(Room, ref buffer, out var count).Then(buffer).AsSpan(0, (int)count);

        /// <summary>Chooses the tool's link, and its pose on that link.</summary>
        public void SetTool(uint link, Pose offset) =>
            Native.instep_robot_set_tool(Room, link, offset).ThrowIfRefused();

        /// <summary>Where a link, or by default the tool, is at these joint values.</summary>
        public Pose GetPose(ReadOnlySpan<Fixed> values, uint link = Native.INSTEP_NO_INDEX) =>
            Native.instep_robot_pose(Room, link, in values.Start(), values.Size(), out var pose).Then(pose);

        /// <summary>
        /// Searches from these joint values for ones that meet a goal, and leaves the best that it finds there.
        /// </summary>
        /// <remarks>They may be on another branch: to move a robot continuously, use a <see cref="Tracker"/>.</remarks>
        public Outcome Search(in Goal goal, uint maxIterations, Span<Fixed> values) =>
            Native.instep_robot_search(Room, goal, maxIterations, ref values.Start(), values.Size(), out var outcome)
                .Then(outcome);

        /// <summary>Frees it. A second call does nothing.</summary>
        public void Dispose() => Room.Dispose();
    }

    /// <summary>Follows a moving goal. No joint leaves its range or exceeds its speed: the tool lags instead.</summary>
    public sealed class Tracker : IDisposable
    {
        private readonly TrackerRoom room = new();
        private readonly Robot robot;

        /// <summary>Sets up a tracker that is called every <paramref name="period"/> seconds.</summary>
        /// <remarks>
        /// Spare joints drift back to <paramref name="rest"/>. <paramref name="maxSteps"/> bounds the cost of a call: 1
        /// follows a smooth path, and 2 most others.
        /// </remarks>
        public Tracker(Robot robot, ReadOnlySpan<Fixed> rest, Fixed period, uint maxSteps)
        {
            this.robot = robot ?? throw new ArgumentNullException(nameof(robot));
            Native.instep_tracker_init(room, room.Size, robot.Room, in rest.Start(), rest.Size(), period, maxSteps)
                .ThrowIfRefused();
        }

        /// <summary>Moves joint values toward a goal by one period's worth.</summary>
        public Outcome Track(in Goal goal, Span<Fixed> values) =>
            Native.instep_tracker_track(room, robot.Room, goal, ref values.Start(), values.Size(), out var outcome)
                .Then(outcome);

        /// <summary>Frees it, but not its robot. A second call does nothing.</summary>
        public void Dispose() => room.Dispose();
    }
}
