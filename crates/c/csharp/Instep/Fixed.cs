#nullable enable

using System;
using System.Text;

namespace Instep
{
    // What takes less time than a call into the library is done here, to the same bits.
    public partial struct Fixed : IComparable<Fixed>
    {
        private const int FractionBits = 32;
        private const long OneBits = 1L << FractionBits;

        /// <summary>The least number. In a field that says so, it means no limit.</summary>
        public static Fixed MinValue => FromBits(long.MinValue);

        /// <summary>The greatest number. In a field that says so, it means no limit.</summary>
        public static Fixed MaxValue => FromBits(long.MaxValue);

        /// <summary>No number, in a field that says it may have none.</summary>
        public static Fixed None => MinValue;

        /// <summary>The number nearest to π.</summary>
        public static Fixed Pi => FromBits(13_493_037_705);

        /// <summary>The number that is <paramref name="bits"/> times 2^-32.</summary>
        public static Fixed FromBits(long bits) => new() { Bits = bits };

        /// <summary>An integer, exactly.</summary>
        public static implicit operator Fixed(int value) => FromBits(value * OneBits);

        /// <summary>The nearest number, saturating. NaN gives zero.</summary>
        public static explicit operator Fixed(double value) => Native.instep_fixed_from_double(value);

        /// <summary>The nearest number, saturating. Without this, C# would convert through <c>int</c>.</summary>
        public static explicit operator Fixed(decimal value)
        {
            decimal bits = Math.Round(Math.Clamp(value, -OneBits, OneBits) * OneBits, MidpointRounding.AwayFromZero);
            return FromBits((long)Math.Clamp(bits, long.MinValue, long.MaxValue));
        }

        /// <summary>The integer part, rounded toward zero.</summary>
        public static explicit operator int(Fixed x) => (int)(x.Bits / OneBits);

        /// <summary>The nearest <c>double</c>, which is exact within 2,097,152 of zero.</summary>
        public static explicit operator double(Fixed x) => (double)x.Bits / OneBits;

        /// <summary>That <c>double</c> as a <c>float</c>, for drawing.</summary>
        public static explicit operator float(Fixed x) => (float)(double)x;

        /// <summary>The nearest <c>decimal</c>.</summary>
        public static explicit operator decimal(Fixed x) => (decimal)x.Bits / OneBits;

        /// <summary>The sum, which wraps on overflow.</summary>
        public static Fixed operator +(Fixed a, Fixed b) => FromBits(unchecked(a.Bits + b.Bits));

        /// <summary>The difference, which wraps on overflow.</summary>
        public static Fixed operator -(Fixed a, Fixed b) => FromBits(unchecked(a.Bits - b.Bits));

        /// <summary>The opposite, which wraps on overflow.</summary>
        public static Fixed operator -(Fixed x) => 0 - x;

        /// <summary>The product, which wraps on overflow.</summary>
        public static Fixed operator *(Fixed a, Fixed b)
        {
            unchecked
            {
                // Long multiplication of the magnitudes, so that halves round away from zero. Only the product of
                // the two fractions has bits to round.
                ulong x = (ulong)(a.Bits < 0 ? -a.Bits : a.Bits), y = (ulong)(b.Bits < 0 ? -b.Bits : b.Bits);
                ulong xFraction = (uint)x, yFraction = (uint)y;
                ulong rounded = (xFraction * yFraction + OneBits / 2) >> FractionBits;
                long product = (long)((x >> FractionBits) * y + xFraction * (y >> FractionBits) + rounded);
                return FromBits((a.Bits ^ b.Bits) < 0 ? -product : product);
            }
        }

        /// <summary>The quotient, which saturates, also when <paramref name="b"/> is zero. 0 / 0 is 0.</summary>
        public static Fixed operator /(Fixed a, Fixed b) => Native.instep_fixed_div(a, b);

        /// <summary>Whether the first is less.</summary>
        public static bool operator <(Fixed a, Fixed b) => a.Bits < b.Bits;

        /// <summary>Whether the first is greater.</summary>
        public static bool operator >(Fixed a, Fixed b) => a.Bits > b.Bits;

        /// <summary>Whether the first is not greater.</summary>
        public static bool operator <=(Fixed a, Fixed b) => a.Bits <= b.Bits;

        /// <summary>Whether the first is not less.</summary>
        public static bool operator >=(Fixed a, Fixed b) => a.Bits >= b.Bits;

        /// <inheritdoc/>
        public readonly int CompareTo(Fixed other) => Bits.CompareTo(other.Bits);

        /// <summary>Reads a decimal, such as <c>-2.5e-3</c>, as the nearest number. No culture bears on it.</summary>
        public static Fixed Parse(string text) =>
            Native.instep_fixed_parse(Interop.Whole(text, nameof(text)), out var x).Then(x);

        /// <summary>Likewise, but gives false and zero if the text is no number or is out of range.</summary>
        public static bool TryParse(string? text, out Fixed result)
        {
            result = 0;
            return text is not null && !text.Contains('\0') && Native.instep_fixed_parse(text, out result) == 0;
        }

        /// <summary>The shortest decimal that reads back as this number, in every culture.</summary>
        public override readonly string ToString()
        {
            Span<byte> text = stackalloc byte[24];
            Native.instep_fixed_format(this, ref text.Start(), text.Size(), out nuint count).ThrowIfRefused();
            return Encoding.UTF8.GetString(text[..((int)count - 1)]);
        }

        /// <summary>The lesser of two numbers.</summary>
        public static Fixed Min(Fixed a, Fixed b) => a < b ? a : b;

        /// <summary>The greater of two numbers.</summary>
        public static Fixed Max(Fixed a, Fixed b) => a > b ? a : b;

        /// <summary>The magnitude.</summary>
        public static Fixed Abs(Fixed x) => Native.instep_fixed_abs(x);

        /// <summary>The greatest integer that is not above the number.</summary>
        public static Fixed Floor(Fixed x) => Native.instep_fixed_floor(x);

        /// <summary>The least integer that is not below the number.</summary>
        public static Fixed Ceiling(Fixed x) => Native.instep_fixed_ceil(x);

        /// <summary>The nearest integer. Halves go away from zero.</summary>
        public static Fixed Round(Fixed x) => Native.instep_fixed_round(x);

        /// <summary>The square root. A negative number gives 0.</summary>
        public static Fixed Sqrt(Fixed x) => Native.instep_fixed_sqrt(x);

        /// <summary>A power, which saturates. A negative number to a fractional power gives 0.</summary>
        public static Fixed Pow(Fixed x, Fixed power) => Native.instep_fixed_pow(x, power);

        /// <summary>A power of e, which saturates.</summary>
        public static Fixed Exp(Fixed x) => Native.instep_fixed_exp(x);

        /// <summary>The natural logarithm. Zero and negative numbers give the least number.</summary>
        public static Fixed Log(Fixed x) => Native.instep_fixed_ln(x);

        /// <summary>The sine of an angle in radians.</summary>
        public static Fixed Sin(Fixed x) => Native.instep_fixed_sin(x);

        /// <summary>The cosine of an angle in radians.</summary>
        public static Fixed Cos(Fixed x) => Native.instep_fixed_cos(x);

        /// <summary>The tangent of an angle in radians.</summary>
        public static Fixed Tan(Fixed x) => Native.instep_fixed_tan(x);

        /// <summary>The angle with this sine, which is first held between -1 and 1.</summary>
        public static Fixed Asin(Fixed x) => Native.instep_fixed_asin(x);

        /// <summary>The angle with this cosine, which is first held between -1 and 1.</summary>
        public static Fixed Acos(Fixed x) => Native.instep_fixed_acos(x);

        /// <summary>The angle of a point, from -π to π.</summary>
        public static Fixed Atan2(Fixed y, Fixed x) => Native.instep_fixed_atan2(y, x);
    }
}
