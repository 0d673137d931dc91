// One domain of the editor. A reload ends the process, and `src/editor.rs` starts the next, so no static outlives it.
using System;
using System.Collections.Concurrent;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.SceneManagement;
using UnityEngine;
using Assembly = System.Reflection.Assembly;

namespace StandIn
{
    public static partial class Loop
    {
        const int Reloads = 10;
        const string Memory = "Temp/StandInMemory";
        const BindingFlags Static = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
        static readonly BlockingCollection<string[]> Orders = new BlockingCollection<string[]>();
        static bool isReloading;

        static World Now => World.Now;

        /// <summary>In the project's folder. Orders come as lines of words between tabs, until the input closes.</summary>
        public static int RunEditor()
        {
            SynchronizationContext.SetSynchronizationContext(Posted);
            Recall();
            foreach (var type in Types().Where(type => type.IsDefined(typeof(InitializeOnLoadAttribute)))) RuntimeHelpers.RunClassConstructor(type.TypeHandle);
            foreach (var method in Marked<InitializeOnLoadMethodAttribute>()) Guard(() => method.Invoke(null, null));
            foreach (var item in Kept("window")) Obey("menu", item);
            if (Now.Has("playing"))
            {
                BeginPlay(null);
                EditorApplication.Announce(PlayModeStateChange.EnteredPlayMode);
            }
            new Thread(() =>
            {
                while (Console.ReadLine() is { } line) Orders.Add(line.Split('\t'));
                Quitting = true;
            })
            { IsBackground = true }.Start();
            Console.WriteLine("@loaded");
            while (!Quitting && !isReloading) Tick();
            if (Quitting) EditorApplication.Quit();
            else Remember();
            return Quitting ? 0 : Reloads;
        }

        static void Tick()
        {
            if (Orders.TryTake(out var order, 4)) Obey(order);
            if (isReloading) return;
            Guard(() => EditorApplication.update?.Invoke());
            Gui.Draw();
            if (Application.isPlaying && !EditorApplication.isPaused) Frame();
            else Posted.RunAll();
            foreach (var harm in Now.Harms) Console.WriteLine("Harm: " + harm);
            Now.Harms.Clear();
            if (CompilationPipeline.IsDue && !EditorApplication.isCompiling && !Application.isPlaying)
            {
                CompilationPipeline.Start();
                Console.WriteLine("@compile");
            }
            if (EditorApplication.WantsToPlay is { } wanted && !EditorApplication.isCompiling) Switch(wanted);
        }

        static void Obey(params string[] order)
        {
            var words = order.Skip(1).ToArray();
            switch (order[0])
            {
                case "compiled":
                    Keep("assemblies", words);
                    CompilationPipeline.Finish(new string[0]);
                    isReloading = true;
                    break;
                case "failed": CompilationPipeline.Finish(words); break;
                case "reload": isReloading = true; break;
                case "fact": Now.Facts.AddRange(words); break;
                case "press": Gui.Pressing = words[0]; break;
                case "focus": Gui.Send("OnFocus"); break;
                case "add": EditorSceneManager.MarkSceneDirty(new GameObject(words[0]) { Dirty = true }.scene); break;
                case "menu":
                    Marked<MenuItem>().Single(method => method.GetCustomAttribute<MenuItem>().menuItem == words[0]).Invoke(null, null);
                    if (Gui.Window != null) Keep("window", words);
                    break;
                case "block":
                    Console.WriteLine("Blocked");
                    Orders.Take();
                    break;
            }
            if (order[0] is not ("compiled" or "failed")) Console.WriteLine("@obeyed");
        }

        // As by default in Unity, entering play reloads the domain, and leaving it does not.
        static void Switch(bool plays)
        {
            EditorApplication.WantsToPlay = null;
            if (plays == Now.Has("playing") || (plays && Now.Has("scripts_failed"))) return;
            EditorApplication.Announce(plays ? PlayModeStateChange.ExitingEditMode : PlayModeStateChange.ExitingPlayMode);
            if (plays)
            {
                Now.Facts.Add("playing");
                isReloading = true;
                return;
            }
            EndPlay();
            foreach (var root in Now.Scenes.SelectMany(scene => scene.Roots).Where(root => !root.Dirty).ToList()) UnityEngine.Object.DestroyImmediate(root);
            Now.Facts.Remove("playing");
            EditorApplication.Announce(PlayModeStateChange.EnteredEditMode);
        }

        static void Remember()
        {
            AssemblyReloadEvents.Announce();
            Keep("facts", Now.Facts.ToArray());
            Keep("scenes", Now.Scenes.Select(scene => string.Join("|", scene.Roots.Where(root => !root.IsStored).Select(root => root.name).Prepend(scene.Path))).ToArray());
            Keep("active", Now.Active.Path);
            Keep("prefab", Now.Prefab?.AssetPath ?? "");
            Keep("selection", Selection.objects.Select(Now.Place).ToArray());
            Keep("unsaved", Now.Files.Where(file => file.Objects.Any(item => item.Dirty)).Select(file => file.Path).ToArray());
            File.WriteAllLines(Memory, SessionState.Values.Select(pair => pair.Key + "\t" + Convert.ToBase64String(System.Text.Encoding.UTF8.GetBytes(pair.Value))));
        }

        static void Recall()
        {
            _ = new World { IsOnDisk = true };
            Keep("scenes", Argument("-scene") ?? "");
            Keep("assemblies", Environment.GetCommandLineArgs().Where(word => Path.GetFileName(word).StartsWith("Assembly-CSharp")).ToArray());
            foreach (var pair in (File.Exists(Memory) ? File.ReadAllLines(Memory) : new string[0]).Select(line => line.Split('\t')))
                SessionState.Values[pair[0]] = System.Text.Encoding.UTF8.GetString(Convert.FromBase64String(pair[1]));
            Disk.Import(true);
            foreach (var open in SessionState.GetString("StandIn.scenes", "").Split('\t').Select(scene => scene.Split('|')))
            {
                Now.Load(Now.Active = Now.Add(open[0]), Now.FileAt(open[0])?.Roots ?? Enumerable.Empty<Stored>());
                foreach (var name in open.Skip(1)) EditorSceneManager.MarkSceneDirty(new GameObject(name) { Dirty = true }.scene);
            }
            Now.Active = Now.Scenes.Find(scene => Kept("active").Contains(scene.Path)) ?? Now.Active;
            foreach (var path in Kept("prefab")) PrefabStageUtility.OpenPrefab(path);
            Selection.objects = Now.Everything().Where(item => Kept("selection").Contains(Now.Place(item))).ToArray();
            foreach (var path in Kept("unsaved")) EditorUtility.SetDirty(AssetDatabase.LoadMainAssetAtPath(path));
            Now.Facts.AddRange(Kept("facts"));
            var package = new[] { "Scenewright", "Scenewright.Editor" }.Where(_ => Directory.Exists("Packages/com.scenewright.link"));
            ProjectAssemblies.AddRange(package.Select(Assembly.Load).Concat(Kept("assemblies").Select(Assembly.LoadFrom)));
        }

        static void Keep(string name, params string[] words) => SessionState.SetString("StandIn." + name, string.Join("\t", words));
        static string[] Kept(string name) => SessionState.GetString("StandIn." + name, "").Split('\t', StringSplitOptions.RemoveEmptyEntries);
        static Type[] Types() => ProjectAssemblies.SelectMany(assembly => assembly.GetTypes()).ToArray();
        static MethodInfo[] Marked<T>() => Types().SelectMany(type => type.GetMethods(Static)).Where(method => method.IsDefined(typeof(T))).ToArray();
    }
}
