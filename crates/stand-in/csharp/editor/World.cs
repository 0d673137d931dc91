// What Unity keeps in native memory. It is filled from a project on disk, or from a test's description.
using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("PieceCases")]

namespace StandIn
{
    /// <summary>An object of a scene's or a prefab's file.</summary>
    class Stored
    {
        public string Name;
        public int? Id;
        public List<Stored> Children = new List<Stored>();
    }

    class AssetFile
    {
        public string Path, Guid, Text;
        public bool IsLoaded, IsReadOnly, HasScript;
        public List<Stored> Roots;
        public Object Importer;
        public List<Object> Objects = new List<Object>();
    }

    public sealed partial class SceneData
    {
        internal bool IsDirty, IsSubScene;
    }

    class World
    {
        public static World Now;

        public readonly List<AssetFile> Files = new List<AssetFile>();
        public readonly List<string> Facts = new List<string>(), Harms = new List<string>(), Saved = new List<string>();
        public bool IsOnDisk;
        public PrefabStage Prefab;
        public Object[] Selected = new Object[0];
        public Object ActiveObject;

        public World()
        {
            Object.All.Clear();
            SceneManager.Open.Clear();
            Now = this;
        }

        public List<SceneData> Scenes => SceneManager.Open.ConvertAll(scene => scene.Data);

        public SceneData Active
        {
            get => SceneManager.Active.Data;
            set => SceneManager.Active = new Scene { Data = value };
        }

        public bool Has(string fact) => Facts.Contains(fact);

        public AssetFile FileAt(string path) => Files.Find(file => string.Equals(file.Path, path, StringComparison.OrdinalIgnoreCase));

        public void RefuseInPlay()
        {
            if (UnityEditor.EditorApplication.isPlayingOrWillChangePlaymode) throw new InvalidOperationException("This cannot be used during play mode.");
        }

        /// <summary>It is not loaded yet.</summary>
        public SceneData Add(string path)
        {
            var scene = new SceneData { Path = path, Name = System.IO.Path.GetFileNameWithoutExtension(path), Loaded = false };
            SceneManager.Open.Add(new Scene { Data = scene });
            return scene;
        }

        public void Load(SceneData scene, IEnumerable<Stored> roots)
        {
            scene.Loaded = true;
            foreach (var root in roots) SceneManager.MoveGameObjectToScene(Build(root), new Scene { Data = scene });
        }

        // Objects of a scene are dirty for many reasons, and are no assets.
        static GameObject Build(Stored stored)
        {
            var made = Object.WithId(stored.Id, () => new GameObject(stored.Name) { Dirty = true, IsStored = true });
            foreach (var child in stored.Children) Build(child).transform.SetParent(made.transform, false);
            return made;
        }

        // The root lies under a canvas that is not part of the prefab, after a sibling, as for UI.
        public PrefabStage Stage(string path, List<Stored> roots)
        {
            Prefab = new PrefabStage { AssetPath = path, Open = new SceneData { Path = "" } };
            Load(Prefab.Open, new[] { new Stored { Name = "Canvas (Environment)", Children = { new Stored { Name = "Lamp" }, roots[0] } } });
            Prefab.Root = Prefab.Open.Roots[0].transform.GetChild(1).gameObject;
            return Prefab;
        }

        public void Remove(SceneData scene)
        {
            if (scene.IsDirty) Harms.Add("lost the changes to " + scene.Path);
            SceneManager.Unload(new Scene { Data = scene });
        }

        public void Write(string path)
        {
            if (FileAt(path)?.IsReadOnly == true || Has("not_checked_out")) Harms.Add("dialog: cannot write " + path);
            Saved.Add(path);
        }

        /// <summary>A file, and the index at each level below it.</summary>
        public string Place(Object item)
        {
            if (item is not GameObject at) return item.File.Path;
            if (at == Prefab?.Root) return Prefab.AssetPath + "/0";
            return (at.transform.parent == null ? at.scene.path : Place(at.transform.parent.gameObject)) + "/" + at.transform.GetSiblingIndex();
        }

        /// <summary>All that can be selected.</summary>
        public IEnumerable<Object> Everything() => Scenes.Append(Prefab?.Open).Where(scene => scene != null)
            .SelectMany(scene => scene.Roots).SelectMany(root => root.Subtree()).Concat(Files.SelectMany(file => file.Objects));
    }
}

namespace UnityEngine
{
    public partial class Object
    {
        internal bool Dirty, IsStored;
        internal AssetFile File;
        internal long FileId;
        internal Node Fields;

        /// <summary>The first object that is made gets the id. Others count from a million.</summary>
        internal static T WithId<T>(int? id, Func<T> make)
        {
            var next = Math.Max(lastId, 1000000);
            lastId = id - 1 ?? next;
            var made = make();
            lastId = Math.Max(lastId, next);
            return made;
        }
    }

    public interface ISerializationCallbackReceiver
    {
        void OnBeforeSerialize();
    }

    public partial class Transform
    {
        public int GetSiblingIndex() => parent?.Children.IndexOf(this) ?? gameObject.scene.Data.Roots.IndexOf(gameObject);
    }

    public static partial class Resources
    {
        public static Object[] FindObjectsOfTypeAll(Type type) =>
            Object.All.Where(item => type.IsInstanceOfType(item) && (item is UnityEditor.AssetImporter || item.File?.IsLoaded != false)).ToArray();
    }

    public partial class Time
    {
        internal static int Frames { set => frames = value; }
    }

    public partial class Application
    {
        public static bool isBatchMode => Loop.HasFlag("-batchmode");
    }
}

namespace UnityEngine.SceneManagement
{
    public struct LoadSceneParameters
    {
        public LoadSceneParameters(LoadSceneMode mode) { }
    }

    public partial struct Scene
    {
        public bool isDirty => IsValid() && Data.IsDirty;
        public bool isSubScene => IsValid() && Data.IsSubScene;
        public int rootCount => Data?.Roots.Count ?? 0;
    }

    public partial class SceneManager
    {
        public static bool SetActiveScene(Scene scene)
        {
            if (!scene.isLoaded) throw new ArgumentException("The scene is not loaded.");
            var changes = Active != scene;
            Active = scene;
            return changes;
        }
    }
}
