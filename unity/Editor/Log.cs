using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEngine;

namespace Scenewright.Editor
{
    /// <summary>What was logged since the editor started. Unity publishes no way to read the console itself.</summary>
    internal static class Log
    {
        private const string Key = "Scenewright.Log";
        private const int MaxEntries = 1000, MaxCharacters = 4000;
        // A flood of plain messages must not push the errors out, so each kind has its own count.
        private static readonly Dictionary<string, Queue<Map>> Kinds = new[] { "error", "warning", "log" }.ToDictionary(kind => kind, _ => new Queue<Map>());
        private static double count;

        public static void Start()
        {
            foreach (Map entry in (List<object>)Json.Parse(SessionState.GetString(Key, "[]"))) Add(entry.Text("type"), entry.Text("message"), entry.Text("stackTrace"));
            Application.logMessageReceivedThreaded += (message, stack, type) =>
                Add(type == LogType.Log ? "log" : type == LogType.Warning ? "warning" : "error", Cut(message), Cut(stack));
        }

        public static void Keep() => SessionState.SetString(Key, Json.Write(Read(null, null, true)));

        /// <summary>Oldest first.</summary>
        public static List<Map> Read(List<object> types, string text, bool withStacks)
        {
            bool Mentions(Map entry, string key) => entry.Text(key).IndexOf(text ?? "", StringComparison.OrdinalIgnoreCase) >= 0;
            lock (Kinds)
            {
                return Kinds.Where(kind => types == null || types.Contains("all") || types.Contains(kind.Key)).SelectMany(kind => kind.Value)
                    .Where(entry => Mentions(entry, "message") || Mentions(entry, "stackTrace")).OrderBy(entry => entry.Number("number"))
                    .Select(entry => new Map { ["type"] = entry["type"], ["message"] = entry["message"], ["stackTrace"] = withStacks ? entry["stackTrace"] : null })
                    .ToList();
            }
        }

        /// <summary>As the console does when the next compile starts.</summary>
        public static void ForgetCompilerMessages()
        {
            bool Stays(Map entry) => entry.Text("stackTrace") != "" || !Regex.IsMatch(entry.Text("message"), @"\b(error|warning) [A-Za-z]+\d+:");
            lock (Kinds)
            {
                foreach (var kind in Kinds.Keys.ToList()) Kinds[kind] = new Queue<Map>(Kinds[kind].Where(Stays));
            }
        }

        private static void Add(string kind, string message, string stack)
        {
            lock (Kinds)
            {
                if (Kinds[kind].Count == MaxEntries) Kinds[kind].Dequeue();
                Kinds[kind].Enqueue(new Map { ["number"] = ++count, ["type"] = kind, ["message"] = message ?? "", ["stackTrace"] = stack ?? "" });
            }
        }

        private static string Cut(string text) =>
            text?.Length > MaxCharacters ? text.Substring(0, char.IsHighSurrogate(text[MaxCharacters - 1]) ? MaxCharacters - 1 : MaxCharacters) : text;
    }
}
