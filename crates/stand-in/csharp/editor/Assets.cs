// UnityEditor's assets, selection and utilities.
using System;
using System.Linq;
using StandIn;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public enum AssetPathToGUIDOptions { IncludeRecentlyDeletedAssets, OnlyExistingAssets }

    public struct GUID
    {
        internal AssetFile File;
    }

    public class AssetImporter : Object
    {
        public string assetPath => File.Path;
    }

    public sealed partial class AssetDatabase
    {
        static World Now => World.Now;

        public static string GetAssetPath(Object assetObject) => assetObject.File?.Path ?? "";
        public static string AssetPathToGUID(string path, AssetPathToGUIDOptions options) => Now.FileAt(path)?.Guid ?? "";
        public static string GUIDToAssetPath(string guid) => Now.Files.Find(file => file.Guid == guid)?.Path ?? "";
        public static GUID GUIDFromAssetPath(string path) => new GUID { File = Now.FileAt(path) };
        public static bool IsNativeAsset(Object obj) => obj.File.Path.EndsWith(".mat") || obj.File.Path.EndsWith(".asset");
        public static bool IsOpenForEdit(string assetOrMetaFilePath) => !Now.Has("not_checked_out");
        public static bool IsMainAssetAtPathLoaded(string assetPath) => Now.FileAt(assetPath)?.IsLoaded ?? false;
        public static Object LoadMainAssetAtPath(string assetPath) => Load(assetPath).FirstOrDefault();

        public static Object[] LoadAllAssetsAtPath(string assetPath)
        {
            if (assetPath.EndsWith(".unity")) Now.Harms.Add("error: listed a scene's objects");
            return Load(assetPath);
        }

        static Object[] Load(string path)
        {
            var file = Now.FileAt(path);
            if (file == null) return new Object[0];
            if (!file.IsLoaded && file.HasScript) Now.Harms.Add("ran the script of " + path);
            file.IsLoaded = true;
            return file.Objects.ToArray();
        }

        public static bool TryGetGUIDAndLocalFileIdentifier(Object obj, out string guid, out long localId)
        {
            guid = obj.File?.Guid ?? "";
            localId = obj.FileId;
            return obj.File != null;
        }

        public static bool WriteImportSettingsIfDirty(string path) => Save(Now.FileAt(path).Importer, path + ".meta");

        // It does not write project settings.
        public static void SaveAssetIfDirty(GUID guid)
        {
            if (guid.File != null && !guid.File.Path.StartsWith("ProjectSettings/")) guid.File.Objects.ForEach(item => Save(item, guid.File.Path));
        }

        public static void SaveAssets()
        {
            foreach (var file in Now.Files)
            {
                file.Objects.ForEach(item => Save(item, file.Path));
                Save(file.Importer, file.Path + ".meta");
            }
        }

        static bool Save(Object item, string path)
        {
            var isWritable = item is AssetImporter || IsNativeAsset(item) || path.EndsWith(".prefab");
            if (!item.Dirty || !isWritable || Now.Has("saves_fail")) return false;
            if (Now.Has("verify_saving")) Now.Harms.Add("dialog: Save Assets");
            if (Now.Has("saving_throws")) throw new InvalidOperationException("A callback of the project failed.");
            Now.Write(path);
            item.Dirty = false;
            return true;
        }
    }

    public class EditorUtility
    {
        public static bool scriptCompilationFailed => World.Now.Has("scripts_failed");
        public static bool IsPersistent(Object target) => target.File != null;
        public static bool IsDirty(Object target) => target != null && target.Dirty;
        public static void SetDirty(Object target) => target.Dirty = true;
        public static void ClearDirty(Object target) => target.Dirty = false;
    }

    public sealed class PrefabUtility
    {
        public static bool IsPrefabAssetMissing(Object instanceComponentOrGameObject) => World.Now.Has("missing_parent");

        public static GameObject SaveAsPrefabAsset(GameObject instanceRoot, string assetPath, out bool success)
        {
            if (instanceRoot.name != System.IO.Path.GetFileNameWithoutExtension(assetPath)) World.Now.Harms.Add("lost the root's name");
            success = !World.Now.Has("saves_fail");
            if (success) World.Now.Write(assetPath);
            return null;
        }
    }

    public sealed class Selection
    {
        public static Action selectionChanged;

        public static Object activeObject
        {
            get { return World.Now.ActiveObject; }
            set { World.Now.Selected = new[] { World.Now.ActiveObject = value }; }
        }

        public static Object[] objects
        {
            // In no particular order.
            get { return World.Now.Selected.Where(item => item != null).ToArray(); }
            set
            {
                World.Now.Selected = value;
                if (!value.Contains(activeObject)) World.Now.ActiveObject = value.LastOrDefault();
                selectionChanged?.Invoke();
            }
        }
    }

    public static class Lightmapping
    {
        public static bool isRunning => World.Now.Has("baking");
    }

    public sealed class EditorPrefs
    {
        public static bool GetBool(string key, bool defaultValue) => key == "VerifySavingAssets" ? World.Now.Has("verify_saving") : defaultValue;
    }

    public class FileUtil
    {
        // With no project on disk, three real files do for all, so that any name works on any system.
        public static string GetPhysicalPath(string path)
        {
            if (World.Now.IsOnDisk) return path;
            var file = World.Now.FileAt(path.EndsWith(".meta") ? path.Substring(0, path.Length - 5) : path);
            return file == null ? "absent" : file.IsReadOnly ? "read-only" : "writable";
        }
    }
}
