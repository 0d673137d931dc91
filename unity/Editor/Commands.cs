using System;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

namespace Scenewright.Editor
{
    /// <summary>What the editor answers. Where MCP for Unity has the same command, the name and the shapes are its own.</summary>
    internal static class Commands
    {
        // The Test Framework is optional, and does not publish this.
        private static readonly MethodInfo IsTestRunActive = Type
            .GetType("UnityEditor.TestTools.TestRunner.Api.TestRunnerApi, UnityEditor.TestRunner")
            ?.GetMethod("IsRunActive", BindingFlags.Static | BindingFlags.NonPublic | BindingFlags.Public, null, Type.EmptyTypes, null);

        public static object Answer(string op, Map args)
        {
            switch (op, args.Text("action"))
            {
                case ("get_editor_state", _):
                    return Values.Whole(State());
                case ("piece", _):
                    var name = args.Required("name");
                    var value = Pieces.Run(name, args.Text("data") ?? "") ?? throw LinkError.Invalid($"This version of the package has no piece `{name}`.");
                    return new Map { ["value"] = Values.Whole(value) };
                case ("compile_errors", _):
                    return new Map { ["errors"] = Compiles.Errors };
                case ("read_console", "get"):
                    return new Map { ["entries"] = Log.Read(args.Items("types"), args.Text("filterText"), args.Flag("includeStacktrace")) };
                case ("refresh_unity", _):
                    AssetDatabase.Refresh(ImportAssetOptions.ForceSynchronousImport);
                    if (args.Text("compile") == "request") CompilationPipeline.RequestScriptCompilation();
                    break;
                case ("manage_packages", "resolve_packages"):
                    UnityEditor.PackageManager.Client.Resolve();
                    break;
                case ("manage_editor", "play" or "stop"):
                    EditorApplication.isPlaying = args.Text("action") == "play";
                    break;
                case ("manage_editor", "pause"):
                    EditorApplication.isPaused = !EditorApplication.isPaused;
                    break;
                default:
                    return CustomTools.Editor.Answer(op, args);
            }
            return new Map();
        }

        /// <summary>For a scene that is not in the build. Null if there is none of that name or path, or several.</summary>
        public static UnityEngine.AsyncOperation LoadInPlay(string scene)
        {
            var paths = AssetDatabase.FindAssets("t:Scene").Select(guid => AssetDatabase.GUIDToAssetPath(guid));
            var found = paths.Where(path => path == scene || Path.GetFileNameWithoutExtension(path) == scene).ToList();
            return found.Count == 1 ? EditorSceneManager.LoadSceneAsyncInPlayMode(found[0], new LoadSceneParameters(LoadSceneMode.Single)) : null;
        }

        private static object State() => new
        {
            unity = new { unity_version = UnityEngine.Application.unityVersion, package = Connection.PackageVersion },
            editor = new
            {
                is_focused = UnityEditorInternal.InternalEditorUtility.isApplicationActive,
                play_mode = new { is_playing = EditorApplication.isPlaying, is_paused = EditorApplication.isPaused },
                active_scene = new { path = SceneManager.GetActiveScene().path },
            },
            compilation = new
            {
                is_compiling = EditorApplication.isCompiling,
                last_compile_started_unix_ms = Compiles.TimeOf(Compiles.Started),
                last_compile_finished_unix_ms = Compiles.TimeOf(Compiles.Finished),
                last_domain_reload_after_unix_ms = Compiles.TimeOf(Compiles.Reloaded),
            },
            assets = new { is_updating = EditorApplication.isUpdating },
            tests = new { is_running = IsTestRunActive?.Invoke(null, null) is true },
        };
    }
}
