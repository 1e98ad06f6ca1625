#nullable enable

using System;

namespace Instep
{
    /// <summary>A call was refused, and has changed nothing.</summary>
    public sealed class InstepException : Exception
    {
        internal InstepException(Status status, string message) : base(message) => Status = status;

        /// <summary>What kind of refusal it is. Unlike the message, it is the same in every release.</summary>
        public Status Status { get; }
    }
}
