// As much of Unity as the package's part for worlds uses. Assets are objects in a list, and what happens is printed.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public class Object { public string name, Path, Labels = ""; }
    public class ScriptableObject : Object { }
    public class Component : Object { }
    public class MonoBehaviour : Component { }
    public class Transform : Component { public void Rotate(Vector3 eulers) { } }
    public class GUIStyle { }
    public struct Vector3 { public float x, y, z; public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z); public override string ToString() => $"({x}, {y}, {z})"; }
    public enum Space { World, Self }
    public class HideInInspector : Attribute { }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public class CreateAssetMenuAttribute : Attribute { public string menuName { get; set; } public string fileName { get; set; } }
    public static class Application { public static bool isPlaying => false; }

    public class GameObject : Object
    {
        public readonly List<Component> Components = new List<Component>();
        public bool activeSelf => true;
        public void SetActive(bool value) { }
        public T[] GetComponentsInChildren<T>(bool includeInactive) => Components.OfType<T>().ToArray();
    }

    public static class Debug
    {
        public static void Log(object message) => Console.WriteLine(message);
        public static void LogError(object message, Object context = null) => Console.WriteLine("error: " + message);
    }

    public static class GUILayout
    {
        public static string Pressing;
        public static bool Button(string text) => text == Pressing;
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        public GameObject Root;
        public GameObject[] GetRootGameObjects() => new[] { Root };
    }
}

namespace UnityEditor
{
    using UnityEngine;

    public enum MessageType { None, Error }
    public enum PlayModeStateChange { EnteredEditMode, ExitingEditMode }
    public enum BuildTarget { StandaloneWindows64, Android, iOS }
    public class InitializeOnLoadMethodAttribute : Attribute { }
    public class CustomEditor : Attribute { public CustomEditor(Type inspectedType) { } }
    public class AssetPostprocessor { }
    public class MonoScript : Object { public Type GetClass() => null; }
    public class Editor { public virtual void OnInspectorGUI() { } public bool DrawDefaultInspector() => false; }
    public static class EditorStyles { public static GUIStyle boldLabel => null; }
    public static class EditorUserBuildSettings { public static BuildTarget activeBuildTarget { get; set; } }
    public class SerializedProperty { public Object objectReferenceValue { get; set; } }

    public class SerializedObject
    {
        private readonly Object target;
        public SerializedObject(Object target) => this.target = target;
        public SerializedProperty FindProperty(string path) => new SerializedProperty { objectReferenceValue = (Object)target.GetType().GetField(path).GetValue(target) };
    }

    public static class EditorGUILayout
    {
        public static string Shown;
        public static void LabelField(string label, GUIStyle style) { }
        public static void HelpBox(string message, MessageType type) => Shown = message;
    }

    public static class EditorUtility
    {
        public static void SetDirty(Object target) { }
        public static string SaveFolderPanel(string title, string folder, string defaultName) => System.IO.Directory.CreateDirectory("Tables").FullName;
    }

    public static class EditorApplication
    {
        public static Action update;
        public static event Action<PlayModeStateChange> playModeStateChanged;
        public static bool isPlayingOrWillChangePlaymode => false;
        public static void Play() => playModeStateChanged(PlayModeStateChange.ExitingEditMode);
    }

    public static class AssetDatabase
    {
        public static readonly List<Object> Assets = new List<Object>();

        public static string[] FindAssets(string filter) => Assets
            .Where(asset => filter.Split(' ').All(term => term == "t:" + asset.GetType().Name || term == "l:" + asset.Labels)).Select(GetAssetPath).ToArray();
        public static string GUIDToAssetPath(string guid) => guid;
        public static string GetAssetPath(Object assetObject) => assetObject.Path;
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object => Assets.Find(asset => asset.Path == assetPath) as T;
        public static Type GetMainAssetTypeAtPath(string assetPath) => LoadAssetAtPath<Object>(assetPath)?.GetType();
        public static void SaveAssetIfDirty(Object obj) { }
    }
}

namespace UnityEditor.Build
{
    public interface IProcessSceneWithReport { void OnProcessScene(UnityEngine.SceneManagement.Scene scene, Reporting.BuildReport report); }
}

namespace UnityEditor.Build.Reporting
{
    public class BuildReport { }
}

namespace Scenewright.Editor
{
    internal static class LinkWindow
    {
        public static event Action Sections;
        public static void Draw() => Sections();
    }
}
