// UnityEditor.SceneManagement. A dialog or a loss of unsaved work is noted as a harm.
using System;
using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityEditor.SceneManagement
{
    public enum OpenSceneMode { Single, Additive, AdditiveWithoutLoading }
    public enum NewSceneMode { Single, Additive }
    public enum NewSceneSetup { EmptyScene, DefaultGameObjects }

    public sealed class EditorSceneManager : SceneManager
    {
        public delegate void SceneOpenedCallback(Scene scene, OpenSceneMode mode);
        public delegate void SceneSavedCallback(Scene scene);
        public delegate void SceneDirtiedCallback(Scene scene);
        public delegate void SceneClosingCallback(Scene scene, bool removingScene);

        public static event SceneOpenedCallback sceneOpened;
        public static event SceneSavedCallback sceneSaved;
        public static event SceneDirtiedCallback sceneDirtied;
        public static event SceneClosingCallback sceneClosing;

        static World Now => World.Now;

        public static bool MarkSceneDirty(Scene scene)
        {
            if (!scene.isDirty) sceneDirtied?.Invoke(scene);
            return scene.Data.IsDirty = true;
        }

        public static Scene OpenScene(string scenePath, OpenSceneMode mode)
        {
            Now.RefuseInPlay();
            var file = Now.FileAt(scenePath);
            if (file?.Roots == null) throw new ArgumentException("Scene file not found: " + scenePath);
            if (mode == OpenSceneMode.Single) Now.Scenes.ForEach(Now.Remove);
            var scene = Now.Scenes.Find(open => open.Path == file.Path);
            if (scene == null) scene = Now.Add(file.Path);
            if (mode != OpenSceneMode.AdditiveWithoutLoading && !scene.Loaded) Now.Load(scene, file.Roots);
            if (mode == OpenSceneMode.Single) Now.Active = scene;
            StageUtility.GoToMainStage();
            sceneOpened?.Invoke(new Scene { Data = scene }, mode);
            return new Scene { Data = scene };
        }

        /// <summary>It can only start an open scene over.</summary>
        public static AsyncOperation LoadSceneAsyncInPlayMode(string path, LoadSceneParameters parameters)
        {
            var scene = Now.Scenes.Single(open => open.Path == path);
            scene.Roots.ToList().ForEach(UnityEngine.Object.DestroyImmediate);
            Now.Load(scene, Now.FileAt(path).Roots);
            return new AsyncOperation { isDone = true };
        }

        public static Scene NewScene(NewSceneSetup setup, NewSceneMode mode)
        {
            Now.RefuseInPlay();
            if (mode == NewSceneMode.Single) Now.Scenes.ForEach(Now.Remove);
            if (Now.Scenes.Any(open => open.Path == ""))
                throw new InvalidOperationException("Cannot create a new scene additively with an untitled scene unsaved.");
            (Now.Active = Now.Add("")).Loaded = true;
            StageUtility.GoToMainStage();
            return new Scene { Data = Now.Active };
        }

        public static bool CloseScene(Scene scene, bool removeScene)
        {
            Now.RefuseInPlay();
            if (!scene.IsValid() || !Now.Scenes.Any(other => other != scene.Data && other.Loaded && !other.IsSubScene)) return false;
            sceneClosing?.Invoke(scene, removeScene);
            Now.Remove(scene.Data);
            if (!scene.Data.IsSubScene) Now.Scenes.FindAll(other => other.IsSubScene).ForEach(Now.Remove);
            if (Now.Active.Removed) Now.Active = Now.Scenes.First(other => other.Loaded);
            if (Now.Has("closing_dirties_the_others")) Now.Scenes.ForEach(other => other.IsDirty = other.Path != "");
            return true;
        }

        public static void MoveSceneAfter(Scene src, Scene dst)
        {
            Open.Remove(src);
            Open.Insert(Open.IndexOf(dst) + 1, src);
        }

        public static bool SaveScene(Scene scene) => SaveScene(scene, "", false);

        public static bool SaveScene(Scene scene, string dstScenePath, bool saveAsCopy)
        {
            Now.RefuseInPlay();
            var path = dstScenePath == "" ? scene.path : dstScenePath;
            if (path == "") Now.Harms.Add("dialog: Save Scene");
            if (!scene.isLoaded || !path.EndsWith(".unity", StringComparison.Ordinal) || Now.Has("saves_fail")) return false;
            if (saveAsCopy && !System.IO.Directory.Exists(System.IO.Path.GetDirectoryName(path))) return false;
            if (Now.IsOnDisk) Disk.SaveScene(scene.Data, path);
            if (saveAsCopy) return true;
            Now.Write(path);
            scene.Data.IsDirty = false;
            sceneSaved?.Invoke(scene);
            return true;
        }
    }

    public abstract class Stage : ScriptableObject
    {
        public virtual string assetPath => "";
        internal virtual bool hasUnsavedChanges => false;
    }

    public sealed class MainStage : Stage { }

    public abstract class PreviewSceneStage : Stage
    {
        internal SceneData Open;

        public Scene scene => new Scene { Data = Open };
    }

    public sealed class PrefabStage : PreviewSceneStage
    {
        internal string AssetPath;
        internal GameObject Root;
        internal bool HasChanges;

        public override string assetPath => AssetPath;
        public GameObject prefabContentsRoot => Root;
        internal override bool hasUnsavedChanges => HasChanges;

        public bool IsPartOfPrefabContents(GameObject gameObject) =>
            gameObject != null && (gameObject == Root || IsPartOfPrefabContents(gameObject.transform.parent?.gameObject));

        public void ClearDirtiness() => Open.IsDirty = HasChanges = false;
    }

    public static class StageUtility
    {
        public static Stage GetCurrentStage() => (Stage)World.Now.Prefab ?? new MainStage();

        public static void GoToMainStage()
        {
            var left = World.Now.Prefab;
            if (left == null) return;
            if (left.hasUnsavedChanges) World.Now.Harms.Add("dialog: Prefab Has Been Modified");
            World.Now.Remove(left.Open);
            UnityEngine.Object.DestroyImmediate(left);
            World.Now.Prefab = null;
        }
    }

    public static class PrefabStageUtility
    {
        public static PrefabStage GetCurrentPrefabStage() => World.Now.Prefab;

        public static PrefabStage OpenPrefab(string prefabAssetPath)
        {
            var file = World.Now.FileAt(prefabAssetPath);
            if (file?.Roots == null) throw new ArgumentException("Prefab not found at path " + prefabAssetPath);
            StageUtility.GoToMainStage();
            return World.Now.Stage(file.Path, file.Roots);
        }
    }
}
