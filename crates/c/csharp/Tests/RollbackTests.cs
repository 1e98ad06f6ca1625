using System.IO;

namespace Instep.Tests;

internal static class RollbackTests
{
    private const int Steps = 240, WrongSteps = 7, JoinStep = 200;

    // It prints the hash that Rust must reach too.
    public static void AGameThatRollsBackAgreesWithALatePeerAndWithItsReplay()
    {
        using World world = new(), late = new();
        Game game = Game.Build(world), lateGame = default;
        using Snapshot saved = world.Save();
        using var replay = new MemoryStream();
        byte[] bytes = [], geometry = [];
        late.SetThreads(2);
        world.StartRecording(60);
        for (int step = 0; step < Steps; step++)
        {
            if (step % 20 == 0)
            {
                world.ConfirmRecording((ulong)step);
                replay.Write(world.TakeRecording(ref bytes));
                world.Save(saved);
                RunAhead(world, game);
                world.Restore(saved);
            }
            if (step == JoinStep)
            {
                Refused(Status.MissingGeometry, () => late.ReadSnapshot(saved.GetStateBytes(ref bytes)));
                using var sent = late.ReadSnapshot(
                    saved.GetStateBytes(ref bytes), saved.GetGeometryBytes(ref geometry));
                late.Restore(sent);
                lateGame = game;
            }
            game.Play(world, step);
            if (step >= JoinStep)
            {
                lateGame.Play(late, step);
            }
        }
        Equal(late.Hash(), world.Hash());
        That(replay.Length > 0);
        world.FinishRecording();
        replay.Write(world.TakeRecording(ref bytes));
        That(World.VerifyReplay(replay.ToArray()) is { Kind: VerdictKind.Verified, Step: Steps });
        Console.WriteLine($"hash: {world.Hash():x16}");
    }

    public static void AFrameMakesNoGarbage()
    {
        using var world = new World();
        Game game = Game.Build(world);
        using Snapshot saved = world.Save();
        Event[] events = [];
        BodyId[] bodies = [];
        var poses = new FloatPose[16];

        int Frames()
        {
            int reported = 0;
            for (int step = 0; step < 10; step++)
            {
                world.Save(saved);
                ulong hash = world.Hash();
                RunAhead(world, game, steps: 1);
                world.Restore(saved);
                That(world.Hash() == hash);
                game.Play(world, step);
                reported += world.GetEvents(ref events).Length;
                Span<BodyId> moved = world.GetMovedBodies(ref bodies);
                world.ReadFloatPoses(moved, poses.AsSpan(0, moved.Length));
            }
            return reported;
        }

        // The first run grows the buffers.
        using Snapshot start = world.Save();
        Frames();
        world.Restore(start);
        long before = GC.GetAllocatedBytesForCurrentThread();
        int reported = Frames();
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        That(reported > 0);
    }

    // Plays a copy of the game on wrong inputs, the first of which casts a ray and fires a ball.
    private static void RunAhead(World world, Game game, int steps = WrongSteps)
    {
        BodyId shot = game.Shot;
        for (int wrong = 0; wrong < steps; wrong++)
        {
            game.Play(world, 25 + wrong);
        }
        That(game.Shot != shot);
    }
}
