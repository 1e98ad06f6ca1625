namespace Instep.Tests;

// What many tests build with. They leave its shapes to the collector.
internal static class Props
{
    public static readonly Vec3[] Corners = [V(0, 0, 0), V(1, 0, 0), V(0, 1, 0), V(0, 0, 1)];
    public static readonly Triangle[] Faces = [new(0, 2, 1), new(0, 1, 3), new(0, 3, 2), new(1, 2, 3)];

    public static Vec3 V(double x, double y, double z) => new((Fixed)x, (Fixed)y, (Fixed)z);

    public static Shape Cube() => Shape.Cuboid(V(0.5, 0.5, 0.5));

    public static BodyDef At(BodyKind kind, Vec3 position) => BodyDef.Default(kind) with { Pose = Pose.At(position) };

    public static World Weightless() => new(Settings.Default() with { Gravity = default });

    // Its top is at a height of 0.
    public static BodyId AddFloor(this World world) =>
        world.AddBody(At(BodyKind.Static, V(0, -0.5, 0)), Shape.Cuboid(V(50, 0.5, 50)));

    // A cubic metre of 1,000 kg, whose inertia is 1000 / 6 kg m².
    public static BodyId AddCube(this World world, Vec3 position = default) =>
        world.AddBody(At(BodyKind.Dynamic, position), Cube());

    public static BodyId AddPlayer(this World world, Vec3 position) => world.AddCharacter(
        At(BodyKind.Kinematic, position), Shape.Capsule((Fixed)0.5, (Fixed)0.3), CharacterDef.Default());

    public static BodyId AddCar(this World world, Vec3 position)
    {
        BodyDef chassis = At(BodyKind.Dynamic, position);
        chassis.Mass.Source = MassSource.Total;
        chassis.Mass.Total = 1200;
        BodyId car = world.AddBody(chassis, Shape.Cuboid(V(0.7, 0.2, 1.8)));
        world.AddVehicle(car, VehicleDef.Default(), WheelDef.Four(V(0.8, -0.3, 1.3), (Fixed)0.35));
        return car;
    }

    public static void Run(this World world, int steps)
    {
        for (int step = 0; step < steps; step++)
        {
            world.Step();
        }
    }
}
