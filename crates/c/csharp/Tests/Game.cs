namespace Instep.Tests;

// The scene of examples/scene.rs, as what a game keeps beside its world and rolls back with it.
internal record struct Game(BodyId Player, BodyId Car, BodyId Shot)
{
    private static readonly Shape Ball = Shape.Sphere((Fixed)0.25);

    public static Game Build(World world)
    {
        BodyId floor = world.AddFloor();
        using Shape cube = Cube();
        ColliderDef rough = ColliderDef.Default();
        rough.Material.Friction = (Fixed)0.7;
        for (int level = 0; level < 3; level++)
        {
            world.AddBody(At(BodyKind.Dynamic, V(0, 0.5 + level, 0)), cube, rough);
        }
        using Shape rock = Shape.Hull(Corners);
        world.AddBody(At(BodyKind.Dynamic, V(-3, 1, 3)) with { AngularVelocity = V(1, 2, 3) }, rock);

        BodyId door = world.AddBody(At(BodyKind.Dynamic, V(5, 2, 0)), cube, rough);
        JointDef hinge = JointDef.Default(JointKind.Hinge, floor, door, V(4, 2, 0));
        hinge.Axis = V(0, 1, 0);
        hinge.Freedom.Motor = Motor.Default(MotorMode.Velocity) with { Velocity = 2, MaxForce = 50000 };
        world.AddJoint(hinge);

        var game = new Game(world.AddPlayer(V(-5, 0.8, 0)), world.AddCar(V(12, 0.7, 0)), Shot: default);
        using SoftShape line = SoftShape.Rope(V(0, 3, -5), V(2, 3, -5), V(0, -0.2, 0), 8);
        world.Pin(world.AddSoft(line, SoftDef.Default(1)), 0);
        return game;
    }

    // Takes one step, with the inputs that belong to the step of this number.
    public void Play(World world, int input)
    {
        Fixed phase = (Fixed)input / 20;
        world.Walk(Player, Quat.FromAxisAngle(V(0, 1, 0), Fixed.Sin(phase)) * V(1.5, 0, 0));
        world.Drive(Car, (Fixed)0.5, 0, Fixed.Cos(phase) * (Fixed)0.3);

        Vec3 origin = V(0, 1.5, 6);
        if (input % 50 == 25 && world.CastRay(origin, V(0, -0.1, -1), 100) is { Found: true } hit)
        {
            if (Shot != default)
            {
                world.RemoveBody(Shot);
            }
            Shot = world.AddBody(At(BodyKind.Dynamic, origin) with { Velocity = (hit.Point - origin) * 4 }, Ball);
        }
        world.Step();
    }
}
