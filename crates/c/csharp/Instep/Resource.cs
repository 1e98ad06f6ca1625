#nullable enable

using System;
using System.Threading;

namespace Instep
{
    /// <summary>Owns something in the library, until it is disposed or collected.</summary>
    /// <remarks>
    /// This is no <c>SafeHandle</c>, since an id has 64 bits on every machine. It needs no count of its users either:
    /// the library never reuses an id, and refuses one that another thread has just destroyed.
    /// </remarks>
    public abstract class Resource : IDisposable
    {
        private long id;

        private protected Resource(ulong id) => this.id = unchecked((long)id);

        /// <summary>Frees what was never disposed.</summary>
        ~Resource() => Release();

        /// <summary>Frees it. A second call does nothing.</summary>
        public void Dispose()
        {
            Release();
            GC.SuppressFinalize(this);
        }

        private protected ulong Bits => Interlocked.Read(ref id) is var bits and not 0
            ? unchecked((ulong)bits)
            : throw new ObjectDisposedException(GetType().Name);

        private protected abstract Status Destroy(ulong bits);

        /// <summary>
        /// Ends each call that is given the id. Until then, the collector must leave the object alone.
        /// </summary>
        private protected void Check(Status status, Resource? argument = null)
        {
            GC.KeepAlive(this);
            GC.KeepAlive(argument);
            status.ThrowIfRefused();
        }

        /// <summary>Likewise, and gives the call's output.</summary>
        private protected T Checked<T>(Status status, T output, Resource? argument = null)
        {
            Check(status, argument);
            return output;
        }

        /// <summary>Likewise, and gives the part of a buffer that the call filled.</summary>
        private protected Span<T> Listed<T>(Status status, T[] buffer, nuint count, Resource? argument = null)
        {
            Check(status, argument);
            return buffer.AsSpan(0, (int)count);
        }

        private void Release()
        {
            if (Interlocked.Exchange(ref id, 0) is var bits and not 0)
            {
                _ = Destroy(unchecked((ulong)bits));
            }
        }
    }
}
