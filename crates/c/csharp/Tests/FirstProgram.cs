using Instep;

static class FirstProgram
{
    public static void Main()
    {
        using var world = new World();
        using var floor = Shape.Plane(new Vec3(0, 1, 0), 0);
        world.AddBody(BodyDef.Default(BodyKind.Static), floor);

        using var sphere = Shape.Sphere((Fixed)0.5);
        BodyDef def = BodyDef.Default(BodyKind.Dynamic);
        def.Pose.Position.Y = 3;
        BodyId ball = world.AddBody(def, sphere);

        // Guess that the player kicks the ball, and then learn that they did not.
        using Snapshot saved = world.Save();
        world.ApplyImpulse(ball, new Vec3(500, 0, 0));
        world.Step();
        world.Restore(saved);

        var events = new Event[16];
        while (world.StepCount < 60)
        {
            world.Step();
            foreach (ref readonly Event happened in world.GetEvents(ref events))
            {
                if (happened.Kind == EventKind.ContactBegan)
                {
                    System.Console.WriteLine($"The ball lands at x = {happened.Contact.Point.X}.");
                }
            }
        }
    }
}
