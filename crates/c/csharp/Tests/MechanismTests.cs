using System.IO;

namespace Instep.Tests;

internal static class MechanismTests
{
    public static void ADoorFromASceneFileTurnsAtItsMotorsSpeed()
    {
        string path = Path.Combine(Path.GetTempPath(), $"tür-{Guid.NewGuid()}.toml");
        File.WriteAllText(path, """
            body = [
                { name = "post", kind = "static", collider = [] },
                { name = "tür", shape = { sphere = { radius = 1 } } },
            ]
            joint = [{ name = "hinge", kind = "hinge", bodies = ["post", "tür"], anchor = [0, 0, 0] }]
            """);
        using World world = World.Load(path);
        File.Delete(path);

        JointId hinge = world.FindJoint("hinge");
        world.SetMotor(hinge, Motor.Default(MotorMode.Velocity) with { Velocity = 2 });
        world.SetJoint(hinge, world.GetJoint(hinge) with { Tag = 9 });
        world.Run(10);
        Near(world.GetJointState(hinge).Speed, 2, 1e-3);
        That(world.GetJoint(hinge).Tag == 9 && world.GetJoint(hinge).BodyB == world.FindBody("tür"));

        JointId[] joints = [];
        That(world.GetJoints(ref joints).SequenceEqual([hinge]));
        That(world.Contains(hinge));
        world.RemoveJoint(hinge);
        That(!world.Contains(hinge));
        That(world.GetJoints(ref joints).IsEmpty && World.SimulationVersion > 0);
    }

    public static void ACharacterWalksToAWallCrouchesAndJumps()
    {
        using var world = new World();
        BodyId floor = world.AddFloor(), player = world.AddPlayer(V(0, 0.8, 0));
        BodyId wall = world.AddBody(At(BodyKind.Static, V(2, 1, 0)), Shape.Cuboid(V(1, 1, 1)));
        world.SetCharacter(player, CharacterDef.Default() with { Walk = V(2, 0, 0) });
        world.Run(40);
        Ground[] hits = [];
        That(world.GetCharacterHits(player, ref hits).ToArray().Any(hit => hit.Collider.Body == wall));
        Equal(world.GetCharacterState(player).Ground.Collider.Body, floor);

        world.Walk(player, V(0, 0, 1));
        Equal(world.GetCharacter(player).Walk, V(0, 0, 1));
        world.SetCharacterHeight(player, 1);
        Near(world.CastRay(V(0.7, 5, 0), V(0, -1, 0), 9).Point.Y, 1, Slop);
        world.Launch(player, V(0, 5, 0));
        world.Step();
        That(world.GetCharacterState(player).Velocity.Y > 4);
    }

    public static void ACarDrivesForwardUntilItLosesItsWheels()
    {
        using var world = new World();
        world.AddFloor();
        BodyId car = world.AddCar(V(0, 0.7, 0));
        world.SetVehicle(car, VehicleDef.Default() with { TopSpeed = 9 });
        world.Drive(car, 1, 0, (Fixed)0.25);
        That(world.GetVehicle(car) is var def && (def.TopSpeed, def.Throttle, def.Brake) == (9, 1, 0));
        world.Run(40);
        That(world.GetVehicleState(car).Speed > 0);

        world.SetWheel(car, 3, WheelDef.Default(V(1, 0, 0), 2));
        WheelState[] wheels = [];
        Equal(world.GetWheels(car, ref wheels).Length, 4);
        That(wheels[0].Spin > 0 && wheels[3].Definition.Radius == 2);
        world.RemoveVehicle(car);
        Refused(Status.NotVehicle, () => world.GetVehicleState(car));
    }

    public static void ATwoLinkArmReachesAndTracksWithinItsSpeeds()
    {
        Link shoulder = Link.Default() with { Kind = LinkKind.Revolute };
        shoulder.Limits = new() { Lower = -3, Upper = 3, Speed = 1, Effort = 1 };
        using var arm = new Robot([shoulder, shoulder with { Parent = 0, Origin = Pose.At(V(1, 0, 0)) }]);
        arm.SetTool(1, Pose.At(V(1, 0, 0)));
        GC.Collect();
        Near(arm.GetPose([Fixed.Pi / 2, -Fixed.Pi / 2]).Position, V(1, 1, 0));
        Near(arm.GetPose([Fixed.Pi / 2, 0], link: 1).Position, V(0, 1, 0));
        Refused(Status.WrongLength, () => arm.GetPose([0]));

        Goal goal = Goal.Default(Pose.At(V(1, 1, 0))) with { Aim = Aim.Free };
        Fixed[] values = [0, 1];
        That(arm.Search(goal, 100, values).Solved);
        Near(Fixed.Abs(values[1]), Math.PI / 2, 1e-4);

        values = [0, 1];
        using var tracker = new Tracker(arm, values, (Fixed)0.01, 2);
        That(!tracker.Track(goal, values).Solved);
        Near(values[1], 1.01, 1e-4);
        tracker.Dispose();
        Throws<ObjectDisposedException>(() => tracker.Track(goal, values));
        arm.Dispose();
        Throws<ObjectDisposedException>(() => arm.GetPose(values));
    }

    public static void ARobotIsReadFromAFile()
    {
        using Robot arm = Robot.Load("robots/arm.urdf");
        Limits[] limits = [];
        That(arm.GetLimits(ref limits) is [var first, _, _, _, _, _] && first.Lower < first.Upper);
        Refused(Status.Import, () => Robot.Load("robots/absent.urdf"));
    }
}
