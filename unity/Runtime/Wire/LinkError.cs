using System;
using System.Reflection;

namespace Scenewright
{
    /// <summary>Ends a request with one of the protocol's errors.</summary>
    internal sealed class LinkError : Exception
    {
        public readonly Map Body;

        public LinkError(string code, string message) : base(message) => Body = new Map { ["code"] = code, ["message"] = message };

        public static LinkError Invalid(string message) => new LinkError("invalid", message);
        public static LinkError Unsupported(string message) => new LinkError("unsupported", message);
        public static LinkError Gone() => new LinkError("gone", "The object was destroyed or switched off.");

        public static LinkError From(Exception thrown)
        {
            while (thrown is TargetInvocationException or AggregateException && thrown.InnerException != null) thrown = thrown.InnerException;
            return thrown as LinkError ?? new LinkError("threw", $"{thrown.GetType().Name}: {thrown.Message}") { Body = { ["stack"] = thrown.StackTrace } };
        }
    }
}
