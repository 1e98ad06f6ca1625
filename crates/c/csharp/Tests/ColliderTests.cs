namespace Instep.Tests;

internal static class ColliderTests
{
    private static readonly Vec3 Above = V(0.25, 10, 0.25), Down = V(0, -1, 0);

    public static void ARayMeetsEachShapeWhereGeometrySays()
    {
        // The ray is √(1/8) from the axis.
        (Shape Shape, double Height)[] cases =
        [
            (Shape.Sphere(1), Math.Sqrt(0.875)),
            (Shape.Cuboid(V(1, 2, 3)), 2),
            (Shape.Capsule(2, 1), 2 + Math.Sqrt(0.875)),
            (Shape.Cylinder(2, 1), 2),
            (Shape.Cone(2, 1), 2 - 4 * Math.Sqrt(0.125)),
            (Shape.Plane(V(0, 1, 0), 3), 3),
            (Shape.Hull(Corners), 0.5),
            (Shape.Mesh(Corners, Faces), 0.5),
            (Shape.HeightField([4, 4, 4, 4, 4, 4], 3, 1, 1), 4),
            (Shape.Compound((Cube(), Pose.At(default)), (Cube(), Pose.At(V(0, 5, 0)))), 5.5),
        ];
        foreach (var (shape, height) in cases)
        {
            using var world = new World();
            world.AddBody(BodyDef.Default(BodyKind.Static), shape);
            Near(world.CastRay(Above, Down, 20).Point.Y, height, 1e-4);
        }
    }

    public static void CollidersAreAddedChangedAndRemoved()
    {
        using var world = new World();
        ColliderDef light = ColliderDef.Default() with { Density = 10 };
        Equal(light.Mass, Fixed.None);
        BodyDef def = BodyDef.Default(BodyKind.Dynamic);
        BodyId body = world.AddBody(def, (Cube(), light), (Cube(), light with { Mass = 5 }));
        ColliderId first = new(body, 0), second = new(body, 1), third = world.AddCollider(body, Cube());
        Near(world.GetBodyState(body).Mass.Total, 1015);

        world.RemoveCollider(second);
        world.SetCollider(first, world.GetCollider(first) with { Density = 20 });
        world.SetCollider(third, light, Shape.Cuboid(V(1, 1, 1)));
        ColliderId[] colliders = [];
        That(world.GetColliders(body, ref colliders).SequenceEqual([first, third]));
        Near(world.GetBodyState(body).Mass.Total, 20 + 80);
    }

    public static void TerrainTakesNewHeightsAndMaterials()
    {
        using var world = new World();
        BodyId terrain = world.AddBody(BodyDef.Default(BodyKind.Static), Shape.HeightField(new Fixed[6], 3, 1, 1));
        var ground = new ColliderId(terrain, 0);
        world.SetHeights(ground, 0, 0, 3, [2, 2, 2, 2, 2, 2]);
        Near(world.CastRay(Above, Down, 20).Time, 8);
        Refused(Status.NoPart, () => world.SetHeights(ground, 0, 2, 1, [1]));

        Refused(Status.NoMaterial, () => world.SetPartMaterials(ground, 1, [1]));
        world.SetMaterials(ground, [Material.Default() with { Friction = 0 }]);
        ulong plain = world.Hash();
        world.SetPartMaterials(ground, 1, [1]);
        That(world.Hash() != plain);
    }

    public static void QueriesFindTheFloorUnlessItIsFilteredOut()
    {
        using var world = new World();
        var floor = new ColliderId(world.AddFloor(), 0);
        using Shape ball = Shape.Sphere(1);
        ColliderId[] found = [];
        Near(world.CastShape(ball, Pose.At(Above), Down, 20).Time, 9, Slop);
        Near(world.GetClosestPoint(Above, 20).Distance, 10);
        That(world.GetOverlapping(ball, Pose.At(default), ref found).SequenceEqual([floor]));

        Filter moving = Filter.Default() with { SkipStatic = true };
        That(!world.CastRay(Above, Down, 20, moving).Found);
        That(!world.CastShape(ball, Pose.At(Above), Down, 20, moving).Found);
        That(!world.GetClosestPoint(Above, 20, moving).Found);
        That(world.GetOverlapping(ball, Pose.At(default), ref found, moving).IsEmpty);
    }
}
