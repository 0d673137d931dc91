using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using UnityEditor;
using UnityEditor.Compilation;

namespace Scenewright.Editor
{
    /// <summary>When the last compile ran, and what it found. All of it outlasts the reload that follows.</summary>
    internal static class Compiles
    {
        public const string Started = "Scenewright.CompileStarted", Finished = "Scenewright.CompileFinished", Reloaded = "Scenewright.Reloaded";
        private const string ErrorsKey = "Scenewright.CompileErrors";
        private const int MaxErrors = 1000;
        private static Dictionary<string, bool> isForEditor;

        /// <summary>Null before the first compile that the package saw.</summary>
        public static List<object> Errors => (List<object>)Json.Parse(SessionState.GetString(ErrorsKey, "null"));

        public static void Start()
        {
            Note(Reloaded);
            CompilationPipeline.compilationStarted += _ =>
            {
                Note(Started);
                SessionState.SetString(ErrorsKey, "[]");
                Log.ForgetCompilerMessages();
                EditorLink.Report("compile_started");
            };
            CompilationPipeline.assemblyCompilationFinished += (_, messages) =>
            {
                var found = messages.Where(each => each.type == CompilerMessageType.Error).Select(each => (object)each.message);
                SessionState.SetString(ErrorsKey, Json.Write((Errors ?? new List<object>()).Concat(found).Take(MaxErrors).ToList()));
            };
            CompilationPipeline.compilationFinished += _ =>
            {
                Note(Finished);
                EditorLink.Report("compiled", new Map { ["errors"] = Errors?.Count ?? 0 });
            };
        }

        /// <summary>In Unix milliseconds.</summary>
        public static long? TimeOf(string key) =>
            long.TryParse(SessionState.GetString(key, ""), NumberStyles.None, CultureInfo.InvariantCulture, out var time) ? time : (long?)null;

        /// <summary>In the editor all scripts may refer to UnityEditor, so that tells only of a plug-in.</summary>
        public static bool IsEditorAssembly(System.Reflection.Assembly assembly)
        {
            isForEditor ??= CompilationPipeline.GetAssemblies(AssembliesType.Editor)
                .GroupBy(each => each.name).ToDictionary(same => same.Key, same => same.First().flags.HasFlag(AssemblyFlags.EditorAssembly));
            if (isForEditor.TryGetValue(assembly.GetName().Name, out var known)) return known;
            return !assembly.IsDynamic && assembly.GetReferencedAssemblies().Any(other => other.Name.StartsWith("UnityEditor", StringComparison.Ordinal));
        }

        private static void Note(string key) =>
            SessionState.SetString(key, DateTimeOffset.UtcNow.ToUnixTimeMilliseconds().ToString(CultureInfo.InvariantCulture));
    }
}
