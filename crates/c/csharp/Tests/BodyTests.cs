namespace Instep.Tests;

internal static class BodyTests
{
    public static void PushesChangeMotionAsNewtonSays()
    {
        // A step is 1/60 s, so each force is worth the impulse below it.
        Vec3 x = V(1, 0, 0), z = V(0, 0, 1), below = V(0, -0.5, 0);
        (Action<World, BodyId> Push, Vec3 Velocity, Vec3 Spin)[] cases =
        [
            ((world, cube) => world.ApplyForce(cube, x * 60_000), x, default),
            ((world, cube) => world.ApplyImpulse(cube, x * 1000), x, default),
            ((world, cube) => world.ApplyForce(cube, x * 60_000, below), x, z * 3),
            ((world, cube) => world.ApplyImpulse(cube, x * 1000, below), x, z * 3),
            ((world, cube) => world.ApplyTorque(cube, z * 60_000), default, z * 6),
            ((world, cube) => world.ApplyAngularImpulse(cube, z * 1000), default, z * 6),
            ((world, cube) => world.SetVelocity(cube, x), x, default),
            ((world, cube) => world.SetAngularVelocity(cube, z), default, z),
        ];
        foreach (var (push, velocity, spin) in cases)
        {
            using World world = Weightless();
            BodyId cube = world.AddCube();
            push(world, cube);
            world.Step();
            var motions = new Motion[1];
            world.ReadMotions([cube], motions);
            Near(motions[0].Velocity, velocity, 1e-4);
            Near(motions[0].AngularVelocity, spin, 1e-4);
        }
    }

    public static void WhatIsSetOnABodyIsReadBack()
    {
        using var world = new World();
        BodyId cube = world.AddCube();
        (Action Set, Func<BodyState, bool> IsSet)[] cases =
        [
            (() => world.SetPose(cube, Pose.At(V(1, 2, 3))), state => state.Pose == Pose.At(V(1, 2, 3))),
            (() => world.SetMass(cube, new() { Source = MassSource.Total, Total = 7 }), state => state.Mass.Total == 7),
            (() => world.SetDamping(cube, 1, 2), state => state.LinearDamping == 1 && state.AngularDamping == 2),
            (() => world.SetGravityScale(cube, 3), state => state.GravityScale == 3),
            (() => world.SetLocks(cube, new() { AboutY = true }), state => state.Locks is { AboutY: true, Y: false }),
            (() => world.SetCcd(cube, true), state => state.Ccd),
            (() => world.SetDropsThrough(cube, true), state => state.DropsThrough),
            (() => world.SetNeverSleep(cube, true), state => state.NeverSleep),
            (() => world.SetTag(cube, ulong.MaxValue), state => state.Tag == ulong.MaxValue),
            (() => world.SetKind(cube, BodyKind.Kinematic), state => state.Kind == BodyKind.Kinematic),
            (() => world.SetEnabled(cube, false), state => !state.Enabled),
        ];
        foreach (var (set, isSet) in cases)
        {
            That(!isSet(world.GetBodyState(cube)));
            set();
            That(isSet(world.GetBodyState(cube)));
        }
    }

    public static void ListsGrowTheirBuffersAndPosesAreReadInBulk()
    {
        using World world = Weightless();
        BodyId still = world.AddFloor(), lift = world.AddBody(At(BodyKind.Kinematic, V(0, 3, 0)));
        world.MoveTo(lift, Pose.At(V(0, 3.25, 0)));
        world.Step();
        var bodies = new BodyId[1];
        That(world.GetBodies(ref bodies).SequenceEqual([still, lift]));
        That(world.GetMovedBodies(ref bodies).SequenceEqual([lift]));

        var (poses, floats) = (new Pose[2], new FloatPose[2]);
        world.ReadPoses([still, lift], poses);
        world.ReadFloatPoses([still, lift], floats);
        world.ReadPoses([], []);
        Near(poses[1].Position, V(0, 3.25, 0));
        That(floats[1] is { Position.Y: 3.25f, Rotation.W: 1 });
    }

    public static void ACubeLandsBearsItsWeightSleepsAndWakes()
    {
        using var world = new World();
        world.Settings = world.Settings with { Gravity = V(0, -5, 0) };
        BodyId floor = world.AddFloor(), cube = world.AddCube(V(0, 0.5, 0)), ghost = world.AddCube(V(3, 0.5, 0));
        world.SetExcluded(ghost, floor, true);
        world.SetCollisionEvents(true);
        world.SetBounds(V(-60, -2, -60), V(60, 9, 60));
        world.Step();
        Event[] events = [];
        That(world.GetEvents(ref events).ToArray().Any(it => it.Kind == EventKind.CollisionBegan));

        world.Run(89);
        Contact[] contacts = [];
        That(world.GetContacts(ref contacts) is [var contact] && contact.ColliderB.Body == cube);
        Near(world.GetContactForce(cube), V(0, 5000, 0), within: 50);
        That(world.StepCount == 90 && world.GetBodyState(cube).Asleep && !world.GetBodyState(ghost).Enabled);
        world.Wake(cube);
        That(!world.GetBodyState(cube).Asleep);
    }

    public static void WaterLiftsUntilItIsRemovedAndABlastPushesAway()
    {
        using var world = new World();
        BodyId cube = world.AddCube();
        world.SetWater(4, Water.Default(V(-9, -9, -9), V(9, 9, 9)) with { Density = 2000 });
        world.Step();
        That(world.GetBodyState(cube).Velocity.Y > 0);
        world.RemoveWater(4);
        world.Run(2);
        That(world.GetBodyState(cube).Velocity.Y < 0);
        world.ApplyBlast(Blast.Default(V(-2, 0, 0), 5, 1000));
        That(world.GetBodyState(cube).Velocity.X > 0);
    }
}
