using System;

namespace Octway.Client
{
    /// <summary>The request did not run, or its reply did not fit it. "There is no path" is an <see cref="Outcome"/> instead.</summary>
    public sealed class ServiceException : Exception
    {
        public ServiceException(ErrorCode code, string message) : base(message)
        {
            Code = code;
        }

        public ErrorCode Code { get; }
    }
}
