using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine.Scripting;

namespace Scenewright
{
    /// <summary>One call of a custom tool or operator.</summary>
    public sealed class ToolCall
    {
        private ToolCall(Map arguments, CancellationToken cancellation)
        {
            Arguments = arguments;
            Cancellation = cancellation;
        }

        /// <summary>The JSON that was sent: null, bool, double, string, and lists and dictionaries of those.</summary>
        public IReadOnlyDictionary<string, object> Arguments { get; }

        /// <summary>Set when the caller has given up or gone.</summary>
        public CancellationToken Cancellation { get; }

        /// <summary>An argument that must be there. A missing or unfit one ends the call with a message for the caller.</summary>
        public T Get<T>(string name) => (T)Get(name, typeof(T));

        /// <summary>An argument that may be missing.</summary>
        public T Get<T>(string name, T fallback) => Has(name) ? Get<T>(name) : fallback;

        internal bool Has(string name) => Arguments.TryGetValue(name, out var value) && value != null;

        internal object Get(string name, Type type) =>
            Arguments.TryGetValue(name, out var value) ? Parameters.Bind(value, type, name) : throw LinkError.Invalid($"`{name}` is missing.");

        /// <summary>Yields null until what <paramref name="run"/> started has ended, and then <c>{value}</c>.</summary>
        internal static IEnumerable Run(Func<ToolCall, object> run, Map arguments)
        {
            var cancellation = new CancellationTokenSource();
            var ended = false;
            try
            {
                var value = run(new ToolCall(arguments ?? new Map(), cancellation.Token));
                // By shape, so that ValueTask, Awaitable and UniTask work as Task does.
                if (value?.GetType().GetMethod("GetAwaiter", Type.EmptyTypes)?.Invoke(value, null) is { } awaiter)
                {
                    var completed = awaiter.GetType().GetProperty("IsCompleted");
                    while (!(bool)completed.GetValue(awaiter)) yield return null;
                    value = awaiter.GetType().GetMethod("GetResult").Invoke(awaiter, null);
                    if (value?.GetType().Name == "VoidTaskResult") value = null;
                }
                ended = true;
                yield return new Map { ["value"] = Values.Whole(value) };
            }
            finally
            {
                if (!ended) cancellation.Cancel();
            }
        }

        // Never called. It keeps a player's linker from removing the members that Run finds by reflection.
        [Preserve]
        private static async Task KeepAwaiters(Task task, Task<object> typed, ValueTask light, ValueTask<object> lightTyped)
        {
            await task;
            await light;
            _ = (await typed, await lightTyped);
        }
    }
}
