#nullable enable

using System;
using System.Runtime.InteropServices;

namespace Instep
{
    /// <summary>Turns spans and text into what C takes, and its statuses into exceptions.</summary>
    internal static class Interop
    {
        internal static void ThrowIfRefused(this Status status)
        {
            if (status != Status.Ok)
            {
                throw new InstepException(status, Marshal.PtrToStringUTF8(Native.instep_error_message()) ?? "");
            }
        }

        /// <summary>
        /// Gives the output of the call whose status this is. C# reads it after that call has written it.
        /// </summary>
        internal static T Then<T>(this Status status, T output)
        {
            status.ThrowIfRefused();
            return output;
        }

        internal static ref T Start<T>(this Span<T> items) => ref MemoryMarshal.GetReference(items);

        internal static ref readonly T Start<T>(this ReadOnlySpan<T> items) => ref MemoryMarshal.GetReference(items);

        internal static nuint Size<T>(this Span<T> items) => (nuint)items.Length;

        internal static nuint Size<T>(this ReadOnlySpan<T> items) => (nuint)items.Length;

        /// <summary>The one count of two arrays. C could not tell if the second were too short.</summary>
        internal static nuint SameSize(int first, int second) => first == second
            ? (nuint)first
            : throw new InstepException(Status.WrongLength, "two spans that go together differ in length");

        /// <summary>Replaces a buffer that a list did not fit, and says whether to ask again.</summary>
        internal static bool Grow<T>(Status status, nuint count, ref T[] buffer)
        {
            if (status != Status.ShortBuffer)
            {
                return false;
            }
            // With room to spare, a list that keeps growing seldom allocates.
            buffer = new T[checked((int)(count + count / 2))];
            return true;
        }

        /// <summary>Text that C will read whole.</summary>
        internal static string Whole(string text, string parameter) =>
            (text ?? throw new ArgumentNullException(parameter)).Contains('\0')
                ? throw new ArgumentException("The text has a null character.", parameter)
                : text;
    }

    /// <summary>Memory that the collector never moves, for an object that the library keeps in its caller's.</summary>
    internal abstract class Room : SafeHandle
    {
        protected Room(uint words) : base(IntPtr.Zero, ownsHandle: true)
        {
            Size = words * sizeof(ulong);
            SetHandle(Marshal.AllocHGlobal((int)Size));
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>In bytes.</summary>
        internal nuint Size { get; }

        protected override bool ReleaseHandle()
        {
            Marshal.FreeHGlobal(handle);
            return true;
        }
    }
}
