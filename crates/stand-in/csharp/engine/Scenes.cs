using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace StandIn
{
    /// <summary>The scenes of the build. A scene is code that makes its objects, which awake when it has returned.</summary>
    public static class Scenes
    {
        internal static readonly Dictionary<string, Action> Defined = new Dictionary<string, Action>();

        public static void Define(string name, Action build) => Defined[name] = build;
    }

    public sealed partial class SceneData
    {
        public readonly List<GameObject> Roots = new List<GameObject>();
        public string Name, Path;
        public bool Loaded = true, Removed;
    }
}

namespace UnityEngine
{
    public partial class AsyncOperation : YieldInstruction
    {
        public bool isDone { get; internal set; }
    }
}

namespace UnityEngine.SceneManagement
{
    public enum LoadSceneMode { Single, Additive }

    public partial struct Scene
    {
        internal SceneData Data;

        public string name => Data?.Name;
        public string path => IsValid() ? Data.Path : null;
        public bool isLoaded => Data?.Loaded ?? false;
        public bool IsValid() => Data is { Removed: false };
        public GameObject[] GetRootGameObjects() => isLoaded ? Data.Roots.ToArray() : throw new ArgumentException("The scene is not loaded.");
        public override bool Equals(object other) => other is Scene scene && scene.Data == Data;
        public override int GetHashCode() => Data?.GetHashCode() ?? 0;
        public static bool operator ==(Scene a, Scene b) => a.Data == b.Data;
        public static bool operator !=(Scene a, Scene b) => a.Data != b.Data;
    }

    public partial class SceneManager
    {
        internal static readonly List<Scene> Open = new List<Scene>();
        internal static readonly Scene Lasting = new Scene { Data = new SceneData { Name = "DontDestroyOnLoad", Path = "DontDestroyOnLoad" } };
        internal static Scene Active = Lasting;
        private static readonly Queue<Action> Due = new Queue<Action>();
        private static Scene? building;

        public static int sceneCount => Open.Count;
        internal static Scene Receiving => building ?? Active;

        public static Scene GetSceneAt(int index) => Open[index];
        public static Scene GetActiveScene() => Active;
        public static void LoadScene(string sceneName, LoadSceneMode mode = LoadSceneMode.Single) => LoadSceneAsync(sceneName, mode);

        /// <summary>The scene comes at the start of the next frame.</summary>
        public static AsyncOperation LoadSceneAsync(string sceneName, LoadSceneMode mode = LoadSceneMode.Single)
        {
            if (Find(sceneName) is not { } name)
            {
                Debug.LogError($"The scene {sceneName} is not in the build.");
                return null;
            }
            var operation = new AsyncOperation();
            Due.Enqueue(() =>
            {
                Load(name, mode);
                operation.isDone = true;
            });
            return operation;
        }

        public static void MoveGameObjectToScene(GameObject go, Scene scene)
        {
            if (go.transform.parent != null) throw new ArgumentException("Only a root can move to another scene.");
            go.transform.Leave();
            (go.RootScene = scene).Data.Roots.Add(go);
        }

        internal static string Find(string nameOrPath) => Scenes.Defined.Keys.FirstOrDefault(name => nameOrPath == name || nameOrPath == PathOf(name));

        internal static void LoadWhatIsDue()
        {
            for (var count = Due.Count; count > 0; count--) Due.Dequeue()();
        }

        internal static void Unload(Scene scene)
        {
            while (scene.Data.Roots.Count > 0) Object.DestroyImmediate(scene.Data.Roots[^1]);
            (scene.Data.Loaded, scene.Data.Removed) = (false, true);
            Open.Remove(scene);
        }

        internal static void Load(string name, LoadSceneMode mode)
        {
            var scene = new Scene { Data = new SceneData { Name = name, Path = PathOf(name) } };
            if (mode == LoadSceneMode.Single)
            {
                Open.ToList().ForEach(Unload);
                Active = scene;
            }
            Open.Add(scene);
            (building, Loop.Building) = (scene, true);
            Scenes.Defined[name]();
            (building, Loop.Building) = (null, false);
            foreach (var root in scene.GetRootGameObjects()) if (root != null) root.Refresh();
        }

        private static string PathOf(string name) => $"Assets/Scenes/{name}.unity";
    }
}
