using System.Collections.Generic;

namespace Instep.Tests;

internal static class NumberTests
{
    public static void ManagedArithmeticGivesTheLibrarysBits()
    {
        foreach ((Fixed a, Fixed b) in Pairs())
        {
            bool agrees = a + b == Native.instep_fixed_add(a, b)
                && a - b == Native.instep_fixed_sub(a, b)
                && -a == Native.instep_fixed_sub(0, a)
                && a * b == Native.instep_fixed_mul(a, b)
                && (int)a == Native.instep_fixed_to_int(a)
                && (double)a == Native.instep_fixed_to_double(a)
                && (int)b.Bits == Native.instep_fixed_from_int((int)b.Bits);
            That(agrees, agrees ? "" : $"the library agrees on {a} and {b}");
        }
    }

    public static void NumbersCompareAsDecimalsDoAndComeBackFromThem()
    {
        foreach ((Fixed a, Fixed b) in Pairs())
        {
            decimal x = (decimal)a, y = (decimal)b;
            That((a < b, a <= b, a == b) == (x < y, x <= y, x == y));
            That((a > b, a >= b, a != b) == (x > y, x >= y, x != y));
            That(a.CompareTo(b) == x.CompareTo(y) && a.Equals(b) == (x == y));
            That(Fixed.Min(a, b) == (Fixed)Math.Min(x, y) && Fixed.Max(a, b) == (Fixed)Math.Max(x, y));
        }
    }

    public static void ManagedVectorsGiveTheLibrarysBits()
    {
        var random = new Random(2);
        Fixed Next() => Fixed.FromBits(random.NextInt64(-1L << 46, 1L << 46));
        for (int trial = 0; trial < 1000; trial++)
        {
            (Vec3 a, Vec3 b, Fixed factor) = (new(Next(), Next(), Next()), new(Next(), Next(), Next()), Next());
            That(a + b == Native.instep_vec3_add(a, b) && a - b == Native.instep_vec3_sub(a, b));
            That(a * factor == Native.instep_vec3_scale(a, factor) && factor * -a == a * -factor);
            That(Pose.At(a) == Native.instep_pose_at(a));
        }
    }

    public static void FunctionsAgreeWithDoubles()
    {
        (Func<Fixed, Fixed>, Func<double, double>)[] functions =
        [
            (Fixed.Sin, Math.Sin),
            (Fixed.Cos, Math.Cos),
            (Fixed.Tan, Math.Tan),
            (Fixed.Asin, Math.Asin),
            (Fixed.Acos, Math.Acos),
            (Fixed.Exp, Math.Exp),
            (Fixed.Abs, Math.Abs),
            (Fixed.Floor, Math.Floor),
            (Fixed.Ceiling, Math.Ceiling),
            (Fixed.Round, Math.Round),
            (x => 3 / x, x => 3 / x),
            (x => Fixed.Sqrt(x + 1), x => Math.Sqrt(x + 1)),
            (x => Fixed.Log(x + 1), x => Math.Log(x + 1)),
            (x => Fixed.Pow(3, x), x => Math.Pow(3, x)),
            (x => Fixed.Atan2(x, 2), x => Math.Atan2(x, 2)),
        ];
        foreach (var (function, reference) in functions)
        {
            Near(function((Fixed)0.3), reference(0.3));
            Near(function((Fixed)(-0.3)), reference(-0.3));
            Near(function((Fixed)0.8), reference(0.8));
        }
        Equal(Fixed.Pi, (Fixed)Math.PI);
    }

    public static void ConversionsSaturate()
    {
        That((Fixed)1e30 == Fixed.MaxValue && (Fixed)(-1e30) == Fixed.MinValue && (Fixed)double.NaN == 0);
        That((Fixed)decimal.MaxValue == Fixed.MaxValue && (Fixed)decimal.MinValue == Fixed.MinValue);
        Equal((float)(Fixed)0.7f, 0.7f);
    }

    public static void TextReadsBackWhateverTheCulture()
    {
        Equal(Pose.At(V(-1.5, 0.1, 2)).ToString(), "((-1.5, 0.1, 2), (0, 0, 0, 1))");
        Equal(Fixed.Parse("-2.5e-3"), (Fixed)(-0.0025m));
        foreach ((Fixed a, _) in Pairs().Take(2000))
        {
            That(Fixed.TryParse(a.ToString(), out Fixed read) && read == a);
        }
        foreach (string? text in new[] { null, "", "1,5", "1\0", "1e10" })
        {
            That(!Fixed.TryParse(text, out Fixed read) && read == 0);
        }
        Refused(Status.NotFinite, () => Fixed.Parse("one"));
        Refused(Status.OutOfRange, () => Fixed.Parse("1e10"));
    }

    public static void VectorsAndRotationsHaveTheirClosedForms()
    {
        Vec3 x = V(1, 0, 0), y = V(0, 1, 0), z = V(0, 0, 1);
        That(Vec3.Dot(V(1, 2, 3), V(4, 5, 6)) == 32 && Vec3.Cross(x, y) == z && V(2, 3, 6).Length() == 7);
        Near(V(2, 3, 6).Normalized(), V(2.0 / 7, 3.0 / 7, 6.0 / 7));
        Equal(V(2, 3, 6) / 4, V(0.5, 0.75, 1.5));

        Quat aboutZ = Quat.FromAxisAngle(z, Fixed.Pi / 2), aboutX = Quat.FromRotationArc(y, z);
        Near(aboutX * aboutZ * x, z);
        Near(aboutZ.Inverse() * y, x);
        Near(Quat.Slerp(Quat.Identity, aboutZ, (Fixed)1 / 3) * x, V(Math.Sqrt(0.75), 0.5, 0));
        Equal(new Quat(0, 0, 0, 2).Normalized(), Quat.Identity);

        var pose = new Pose(V(5, 0, 0), aboutZ);
        Near(pose * x, V(5, 1, 0));
        Near((pose * Pose.At(x)).Position, V(5, 1, 0));
        Near(pose.Inverse() * V(5, 1, 0), x);
    }

    // Every pair of edge values, among them those whose products end in a half, and then random ones of all sizes.
    private static IEnumerable<(Fixed, Fixed)> Pairs()
    {
        int[] powers = [0, 16, 31, 32, 33, 47, 62, 63];
        Fixed[] edges = powers.SelectMany(power => new[] { (1L << power) - 1, 1L << power, (1L << power) + 1 })
            .SelectMany(bits => new[] { bits, -bits }).Select(Fixed.FromBits).ToArray();
        var random = new Random(1);
        Fixed Next() => Fixed.FromBits(random.NextInt64(long.MinValue, long.MaxValue) >> random.Next(64));
        return edges.SelectMany(_ => edges, (a, b) => (a, b))
            .Concat(Enumerable.Range(0, 50_000).Select(_ => (Next(), Next())));
    }
}
