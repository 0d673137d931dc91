// A piece sees all of a project's classes, and one in the global namespace hides Unity's and .NET's of the same name.
// The pieces are compiled inside this namespace, so one that does not spell a name in full fails to compile.
namespace Project
{
    static class Action { }
    static class AssetDatabase { }
    static class AssetImporter { }
    static class BindingFlags { }
    static class Convert { }
    static class Debug { }
    static class EditorApplication { }
    static class EditorPrefs { }
    static class EditorUtility { }
    static class Enumerable { }
    static class Exception { }
    static class FileUtil { }
    static class GameObject { }
    static class Guid { }
    static class Math { }
    static class PrefabUtility { }
    static class Resources { }
    static class Selection { }
    static class SerializedObject { }
    static class SerializedProperty { }
    static class StringComparer { }
    static class StringComparison { }
    static class Time { }
}
