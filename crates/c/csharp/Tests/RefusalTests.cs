using System.Runtime.CompilerServices;

namespace Instep.Tests;

internal static class RefusalTests
{
    public static void ABadCallThrowsAndChangesNothing()
    {
        using var world = new World();
        BodyId floor = world.AddFloor(), cube = world.AddCube(), gone = world.AddCube();
        world.RemoveBody(gone);
        That(world.Contains(cube) && !world.Contains(gone));
        That(gone.ToString() == "body 2" && new ColliderId(cube, 1).ToString() == "collider 1 of body 1");
        That(default(JointId).ToString() == "no joint");
        BodyDef def = BodyDef.Default(BodyKind.Dynamic);
        ulong hash = world.Hash();

        Refused(Status.NoBody, () => world.Wake(gone));
        Refused(Status.NoJoint, () => world.RemoveJoint(default));
        Refused(Status.WrongBodyKind, () => world.SetVelocity(floor, V(1, 0, 0)));
        Refused(Status.UnknownValue, () => world.SetKind(cube, (BodyKind)7));
        Refused(Status.NoDirection, () => world.SetPose(cube, default));
        Refused(Status.NoMass, () => world.AddBody(def));
        Refused(Status.OutOfRange, () => world.Settings = default);
        Refused(Status.OutOfRange, () => _ = new World(default));
        Refused(Status.InvalidShape, () => Shape.Hull([]));
        Refused(Status.WrongLength, () => world.ReadPoses([cube, floor], new Pose[1]));
        Refused(Status.WrongLength, () => world.ReadMotions([cube], []));
        Refused(Status.WrongLength, () => world.ReadFloatPoses([cube], []));
        Throws<ArgumentNullException>(() => world.AddBody(def, (Shape)null!));
        Throws<ArgumentNullException>(() => world.AddSoft(null!, SoftDef.Default(1)));
        Throws<ArgumentNullException>(() => world.Restore(null!));
        Throws<ArgumentNullException>(() => world.FindBody(null!));
        Throws<ArgumentException>(() => World.Load("scene.toml\0.bak"));
        Equal(Throws<InstepException>(() => world.Wake(default)).Message, "the body's id is zero");

        Ground[] kept = new Ground[1], buffer = kept;
        Refused(Status.NotCharacter, () => world.GetCharacterHits(cube, ref buffer));
        That(buffer == kept);
        Equal(world.Hash(), hash);
    }

    public static void WhatIsDisposedTwiceIsFreedAndThrowsWhenUsed()
    {
        using World world = new(), other = new();
        (Shape shape, SoftShape soft, Snapshot saved) = (Cube(), SoftShape.Ball(1, 0), world.Save());
        var (shapeId, softId, savedId) = (Shape.Id(shape), SoftShape.Id(soft), Snapshot.Id(saved));
        world.AddBody(BodyDef.Default(BodyKind.Static), shape);
        ulong hash = world.Hash();
        foreach (Resource resource in new Resource[] { other, shape, soft, saved })
        {
            resource.Dispose();
            resource.Dispose();
        }

        Equal(Throws<ObjectDisposedException>(other.Step).ObjectName, "World");
        Throws<ObjectDisposedException>(() => world.AddBody(BodyDef.Default(BodyKind.Static), shape));
        Throws<ObjectDisposedException>(() => world.AddSoft(soft, SoftDef.Default(1)));
        Throws<ObjectDisposedException>(() => world.Restore(saved));
        Equal(world.Hash(), hash);
        That(world.CastRay(V(0, 2, 0), V(0, -1, 0), 9).Found);
        Equal(Native.instep_shape_destroy(shapeId), Status.NoObject);
        Equal(Native.instep_soft_shape_destroy(softId), Status.NoObject);
        Equal(Native.instep_snapshot_destroy(savedId), Status.NoObject);
    }

    public static void WhatIsNeverDisposedIsFreedWhenCollected()
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        static ShapeId Abandon() => Shape.Id(Cube());

        ShapeId id = Abandon();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Equal(Native.instep_shape_destroy(id), Status.NoObject);
    }
}
