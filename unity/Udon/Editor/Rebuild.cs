using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Scenewright.Editor;
using UnityEditor;
using UnityEngine;
using VRC.Udon;

namespace Scenewright.Udon
{
    /// <summary>Brings programs up to date with their sources, by running `scenewright udon build`.</summary>
    internal static class Rebuild
    {
        /// <summary>The asset label by which a person asks for one of UdonSharp's programs to be replaced in uploads.</summary>
        public const string Label = "Scenewright";

        // Windows limits a command line to 32,767 characters.
        private const int ScriptsPerRun = 100;

        /// <summary>False if a program is not that of its source. The Console then says why.</summary>
        public static bool All()
        {
            var programs = Find<ScenewrightProgram>("t:ScenewrightProgram").Where(program => program.script != null).ToArray();
            var built = Compile(programs.Select(program => program.script));
            foreach (var program in programs)
            {
                var name = program.className == "" ? program.script.name : program.className;
                program.Fault = null;
                if (Pick(built, name) is not { } output)
                {
                    Debug.LogError(program.Fault = $"{name} was not compiled, so {program.name} still has its old program.", program);
                    continue;
                }
                var isChanged = (program.className, program.assembly, program.heap) != output;
                (program.className, program.assembly, program.heap) = output;
                program.RefreshProgram();
                if (isChanged) EditorUtility.SetDirty(program);
                AssetDatabase.SaveAssetIfDirty(program);
                if (program.Fault == null) AssetDatabase.SaveAssetIfDirty(program.SerializedProgramAsset);
            }
            return programs.All(program => program.Fault == null);
        }

        /// <summary>Stores our output in place of UdonSharp's, for the labelled programs. UdonSharp's next compile puts its own back.</summary>
        public static bool ReplaceLabelled()
        {
            var sources = Find<AbstractUdonProgramSource>($"l:{Label} t:UdonSharpProgramAsset").ToArray();
            var scripts = sources.Select(source => (MonoScript)new SerializedObject(source).FindProperty("sourceCsScript").objectReferenceValue).ToArray();
            var built = Compile(scripts);
            foreach (var (source, script) in sources.Zip(scripts, (source, script) => (source, script)))
            {
                if (Pick(built, script.GetClass()?.FullName ?? script.name) is not { } output) return false;
                var loader = ScenewrightProgram.LoaderOf(output.heap);
#if SCENEWRIGHT_NETWORK_CALLS
                source.SerializedProgramAsset.StoreProgram(loader.Assemble(output.assembly), loader.NetworkCalls());
#else
                source.SerializedProgramAsset.StoreProgram(loader.Assemble(output.assembly));
#endif
                AssetDatabase.SaveAssetIfDirty(source.SerializedProgramAsset);
            }
            return true;
        }

        private static IEnumerable<T> Find<T>(string filter) where T : UnityEngine.Object =>
            AssetDatabase.FindAssets(filter).Select(guid => AssetDatabase.LoadAssetAtPath<T>(AssetDatabase.GUIDToAssetPath(guid))).Where(asset => asset != null);

        // A class that has moved to another namespace is still found, if its name is its own.
        private static (string name, string assembly, string heap)? Pick(List<(string name, string assembly, string heap)> built, string name)
        {
            var exact = built.FindAll(output => output.name == name);
            var found = exact.Count > 0 ? exact : built.FindAll(output => output.name.Split('.').Last() == name.Split('.').Last());
            return found.Distinct().Count() == 1 ? found[0] : null;
        }

        private static List<(string name, string assembly, string heap)> Compile(IEnumerable<MonoScript> scripts)
        {
            var built = new List<(string, string, string)>();
            var paths = scripts.Select(script => AssetDatabase.GetAssetPath(script)).Distinct().ToArray();
            var platform = EditorUserBuildSettings.activeBuildTarget switch { BuildTarget.Android => "UNITY_ANDROID", BuildTarget.iOS => "UNITY_IOS", _ => "UNITY_STANDALONE_WIN" };
            var folder = Path.Combine(Path.GetTempPath(), $"scenewright-{Guid.NewGuid():N}");
            try
            {
                for (var at = 0; at < paths.Length; at += ScriptsPerRun)
                {
                    var answer = Answer(new[] { "build", "--out", folder, "--define", platform, "--" }.Concat(paths.Skip(at).Take(ScriptsPerRun)).ToArray());
                    foreach (var line in Errors(answer)) Debug.LogError(line);
                    built.AddRange(answer.Items("programs").Cast<Map>().Select(it => (it.Text("name"), File.ReadAllText(it.Text("assembly")), File.ReadAllText(it.Text("heap")))));
                }
            }
            catch (Exception error)
            {
                Debug.LogError($"Scenewright could not compile the world's scripts. {error.Message}");
            }
            if (Directory.Exists(folder)) Directory.Delete(folder, true);
            return built;
        }

        /// <summary>The JSON of one `scenewright udon` command. A refusal is thrown.</summary>
        public static Map Answer(params string[] arguments)
        {
            var answer = (Map)Json.Parse(Command.Run(new[] { "--json", "udon" }.Concat(arguments).ToArray()).Output);
            return answer.Child("error") is { } error ? throw new InvalidOperationException($"{error.Text("message")} {error.Text("next_step")}") : answer;
        }

        /// <summary>In the form of the C# compiler's.</summary>
        public static IEnumerable<string> Errors(Map answer) =>
            from Map it in answer.Items("diagnostics") ?? new List<object>()
            where it.Text("severity") == "error"
            let at = it.Child("location")
            select $"{at.Text("file")}({at.Number("startLine")},{at.Number("startCol")}): error {it.Text("code")}: {it.Text("message")}\n{it.Text("fix")}";
    }
}
