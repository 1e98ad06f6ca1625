namespace Instep.Tests;

internal static class SoftTests
{
    public static void EachShapeHasTheParticlesAndFacetsThatItShould()
    {
        (SoftShape Shape, int Particles, int Facets)[] cases =
        [
            (SoftShape.Rope(default, V(1, 0, 0), default, 4), 5, 4),
            (SoftShape.Sheet(default, V(1, 0, 0), V(0, 0, 1), 2, 3), 3 * 4, 2 * 2 * 3),
            (SoftShape.Cloth(Corners, Faces), 4, 4),
            (SoftShape.Ball(1, 1), 42, 80),
            (SoftShape.Block(V(1, 1, 1), 1, 1, 2), 2 * 2 * 3, 20),
            (SoftShape.FromTables(Corners, [0, 1, 1, 2, 2, 3], 2), 4, 3),
        ];
        using var world = new World();
        Float3[] points = [];
        Triangle[] triangles = [];
        foreach (var (shape, particles, facets) in cases)
        {
            BodyId soft = world.AddSoft(shape, SoftDef.Default(1));
            Equal(world.GetParticlePositions(soft, ref points).Length, particles);
            Equal(world.GetFacets(soft, ref triangles).Length, facets);
        }
        BodyId filled = world.AddSoft(SoftShape.Filled(Corners, Faces, (Fixed)0.5), SoftDef.Default(1));
        That(world.GetSkin(filled, ref points) is [_, { X: > 0.999f and < 1.001f }, _, _]);
    }

    public static void ASheetIsMetByRaysOnItsLayersAndKeepsItsProperties()
    {
        using var world = new World();
        BodyId sheet = world.AddSoft(SoftShape.Sheet(V(-1, 0, -1), V(3, 0, 0), V(0, 0, 3), 1, 1), SoftDef.Default(1));
        Equal(world.CastRaySoft(V(0, 5, 0), V(0, -1, 0), 9).Body, sheet);
        world.SetSoftLayers(sheet, new() { Member = 2, Mask = 2 });
        That(!world.CastRaySoft(V(0, 5, 0), V(0, -1, 0), 9, Filter.Default() with { Mask = 1 }).Found);
        world.SetSoftProperties(sheet, world.GetSoftState(sheet).Properties with { Radius = 1 });
        Equal(world.GetSoftState(sheet).Properties.Radius, 1);
    }

    public static void ARopeHangsFromItsPinsUntilItIsLetGo()
    {
        using var world = new World();
        BodyId rope = world.AddSoft(SoftShape.Rope(default, V(1, 0, 0), V(0, -0.3, 0), 4), SoftDef.Default(1));
        Vec3[] buffer = [];
        world.SetParticle(rope, 2, V(0.5, -0.25, 0), V(0, 0, 1));
        Near(world.GetParticlePositions(rope, ref buffer)[2], V(0.5, -0.25, 0));
        Near(world.GetParticleVelocities(rope, ref buffer)[2], V(0, 0, 1));

        world.Pin(rope, 0);
        world.PinAt(rope, 4, V(0, -5, 0), world.AddBody(At(BodyKind.Static, V(0.9, 5, 0))));
        world.Run(20);
        Span<Vec3> positions = world.GetParticlePositions(rope, ref buffer);
        Near(positions[0], default, Slop);
        Near(positions[4], V(0.9, 0, 0), Slop);
        world.Unpin(rope, 0);
        world.Run(20);
        That(world.GetParticlePositions(rope, ref buffer)[0].Y < (Fixed)(-0.1));
    }
}
