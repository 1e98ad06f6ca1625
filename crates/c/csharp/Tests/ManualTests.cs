using System.IO;

namespace Instep.Tests;

internal static class ManualTests
{
    public static void TheFirstProgramPrintsWhatTheManualSays()
    {
        TextWriter console = Console.Out;
        using var printed = new StringWriter();
        Console.SetOut(printed);
        try
        {
            FirstProgram.Main();
        }
        finally
        {
            Console.SetOut(console);
        }
        string manual = File.ReadAllText("docs/csharp.md");
        That(manual.Contains(File.ReadAllText("crates/c/csharp/Tests/FirstProgram.cs"), StringComparison.Ordinal));
        That(manual.Contains($"It prints `{printed.ToString().Trim()}`", StringComparison.Ordinal));
    }
}
