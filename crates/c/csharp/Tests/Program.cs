using System.Globalization;
using System.Reflection;

namespace Instep.Tests;

// Runs each public method of each class whose name ends with Tests. Run it from the repository's root.
internal static class Program
{
    private static int Main()
    {
        // No text may depend on the culture, so all is tested in one that writes numbers oddly.
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        culture.NumberFormat.NegativeSign = "~";
        CultureInfo.CurrentCulture = culture;

        MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .ToArray();
        int passed = tests.Count(Passes);
        Console.Error.WriteLine($"{passed} of {tests.Length} tests passed");
        return passed == tests.Length ? 0 : 1;
    }

    private static bool Passes(MethodInfo test)
    {
        try
        {
            test.Invoke(null, null);
            return true;
        }
        catch (TargetInvocationException failure)
        {
            Console.Error.WriteLine($"{test.Name} failed: {failure.InnerException}");
            return false;
        }
    }
}
