using System.Runtime.CompilerServices;

namespace Instep.Tests;

internal static class Check
{
    // For what only rounding, in steps of 2.3e-10, keeps from its closed form.
    public const double Rounding = 1e-6;

    // In metres: for what rests in a contact or a joint, which gives a little.
    public const double Slop = 0.02;

    public static void That(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"it is false that {claim}");
        }
    }

    public static void Equal<T>(T found, T expected, [CallerArgumentExpression(nameof(found))] string name = "") =>
        That(Equals(found, expected), $"{name}, which is {found}, is {expected}");

    public static void Near(Fixed found, double expected, double within = Rounding) =>
        That(Math.Abs((double)found - expected) <= within, $"{found} is near {expected}");

    public static void Near(Vec3 found, Vec3 expected, double within = Rounding) =>
        That((double)(found - expected).Length() <= within, $"{found} is near {expected}");

    public static T Throws<T>(Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }

    public static void Refused(Status status, Action call) => Equal(Throws<InstepException>(call).Status, status);
}
