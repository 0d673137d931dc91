// The editor's state, events and compiles, as far as the package uses them.
using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEditor
{
    public enum PlayModeStateChange { EnteredEditMode, ExitingEditMode, EnteredPlayMode, ExitingPlayMode }

    public enum PauseState { Paused, Unpaused }

    [Flags]
    public enum ImportAssetOptions { Default = 0, ForceSynchronousImport = 8 }

    public class InitializeOnLoadAttribute : Attribute { }

    public class InitializeOnLoadMethodAttribute : Attribute { }

    public sealed class MenuItem : Attribute
    {
        public string menuItem;

        public MenuItem(string itemName) => menuItem = itemName;
    }

    public sealed partial class EditorApplication
    {
        public delegate void CallbackFunction();

        public static CallbackFunction update;
        internal static bool? WantsToPlay;
        static readonly System.Diagnostics.Stopwatch Clock = System.Diagnostics.Stopwatch.StartNew();
        static bool paused;

        public static event Action quitting;
        public static event Action<PlayModeStateChange> playModeStateChanged;
        public static event Action<PauseState> pauseStateChanged;

        public static bool isPlayingOrWillChangePlaymode => isPlaying || WantsToPlay == true || World.Now.Has("about_to_play");
        public static bool isCompiling { get; internal set; }
        public static bool isUpdating => false;
        public static double timeSinceStartup => Loop.OnMain(Clock.Elapsed.TotalSeconds);

        /// <summary>As in Unity, a change takes effect after this tick.</summary>
        public static bool isPlaying
        {
            get => Loop.OnMain(World.Now.Has("playing"));
            set => WantsToPlay = value;
        }

        public static bool isPaused
        {
            get => paused;
            set
            {
                paused = value;
                pauseStateChanged?.Invoke(value ? PauseState.Paused : PauseState.Unpaused);
            }
        }

        internal static void Quit() => quitting?.Invoke();
        internal static void Announce(PlayModeStateChange change) => playModeStateChanged?.Invoke(change);
    }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback beforeAssemblyReload;

        internal static void Announce() => beforeAssemblyReload?.Invoke();
    }

    public partial class SessionState
    {
        internal static readonly Dictionary<string, string> Values = new Dictionary<string, string>();

        public static string GetString(string key, string defaultValue) => Loop.OnMain(Values.GetValueOrDefault(key, defaultValue));
        public static void SetString(string key, string value) => Values[key] = Loop.OnMain(value);
        public static void EraseString(string key) => Values.Remove(key);
    }

    public struct UndoRedoInfo
    {
        public string undoName;
        public bool isRedo;
    }

    public partial class Undo
    {
        public delegate void UndoRedoEventCallback(in UndoRedoInfo undo);

        public static UndoRedoEventCallback undoRedoEvent;
    }

    public sealed partial class AssetDatabase
    {
        public static bool IsAssetImportWorkerProcess() => false;

        public static string[] FindAssets(string filter) =>
            Now.Files.Where(file => filter == "t:Scene" && file.Path.EndsWith(".unity")).Select(file => file.Guid).ToArray();

        public static void Refresh(ImportAssetOptions options = ImportAssetOptions.Default)
        {
            string Scripts() => string.Concat(Now.Files.Where(file => file.Path.EndsWith(".cs")).Select(file => file.Path + file.Text).OrderBy(text => text));
            var before = Scripts();
            if (!Now.Has("imports_fail")) Disk.Import(false);
            if (Scripts() != before) Compilation.CompilationPipeline.RequestScriptCompilation();
        }
    }
}

namespace UnityEditor.PackageManager
{
    public static class Client
    {
        public static void Resolve() => Compilation.CompilationPipeline.RequestScriptCompilation();
    }
}

namespace UnityEditorInternal
{
    public class InternalEditorUtility
    {
        public static bool isApplicationActive => !Loop.Unfocused;
    }
}

namespace UnityEditor.Compilation
{
    public enum AssembliesType { Editor, Player }

    [Flags]
    public enum AssemblyFlags { None = 0, EditorAssembly = 1 }

    public enum CompilerMessageType { Error, Warning }

    public struct CompilerMessage
    {
        public string message;
        public CompilerMessageType type;
    }

    public class Assembly
    {
        public string name { get; internal set; }
        public AssemblyFlags flags { get; internal set; }
    }

    public static class CompilationPipeline
    {
        internal static bool IsDue;

        public static event Action<object> compilationStarted, compilationFinished;
        public static event Action<string, CompilerMessage[]> assemblyCompilationFinished;

        public static void RequestScriptCompilation() => IsDue = true;

        public static Assembly[] GetAssemblies(AssembliesType assembliesType) => new[] { "Scenewright", "Scenewright.Editor", "Assembly-CSharp", "Assembly-CSharp-Editor" }
            .Select(name => new Assembly { name = Loop.OnMain(name), flags = name.EndsWith("Editor") ? AssemblyFlags.EditorAssembly : AssemblyFlags.None })
            .Where(each => assembliesType == AssembliesType.Editor || each.flags == AssemblyFlags.None).ToArray();

        internal static void Start()
        {
            (IsDue, EditorApplication.isCompiling) = (false, true);
            compilationStarted?.Invoke(null);
        }

        internal static void Finish(string[] errors)
        {
            foreach (var error in errors) UnityEngine.Debug.LogError(error);
            assemblyCompilationFinished?.Invoke("Assembly-CSharp.dll", errors.Select(error => new CompilerMessage { message = error }).ToArray());
            World.Now.Facts.Remove("scripts_failed");
            if (errors.Length > 0) World.Now.Facts.Add("scripts_failed");
            compilationFinished?.Invoke(null);
            EditorApplication.isCompiling = false;
        }
    }
}
