// IMGUI as text: a window's labels and buttons are logged when they change, and a button is pressed by its label.
using System;
using System.Collections.Generic;
using System.Reflection;
using StandIn;
using UnityEngine;

namespace StandIn
{
    static class Gui
    {
        public static readonly List<string> Drawn = new List<string>();
        public static UnityEditor.EditorWindow Window;
        public static string Pressing;
        static string shown;

        public static void Draw()
        {
            if (Window == null) return;
            Drawn.Clear();
            Send("OnInspectorUpdate");
            Send("OnGUI");
            var text = string.Join(" | ", Drawn).Replace('\n', ' ');
            if (text != shown) Console.WriteLine("Window: " + (shown = text));
        }

        public static void Send(string message) =>
            Loop.Guard(() => Window?.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(Window, null));
    }
}

namespace UnityEngine
{
    public sealed class GUIStyle { }

    public partial class GUILayout
    {
        public static bool Button(string text)
        {
            Gui.Drawn.Add($"[{text}]");
            if (Gui.Pressing != text) return false;
            Gui.Pressing = null;
            return true;
        }
    }
}

namespace UnityEditor
{
    public enum MessageType { None, Info, Warning, Error }

    public partial class EditorWindow : ScriptableObject
    {
        public static T GetWindow<T>(string title) where T : EditorWindow => (T)(Gui.Window ??= CreateInstance<T>());

        public void Repaint() { }
    }

    public sealed partial class EditorStyles
    {
        public static GUIStyle wordWrappedLabel { get; } = new GUIStyle();
    }

    public sealed partial class EditorGUILayout
    {
        public static Vector2 BeginScrollView(Vector2 scrollPosition) => scrollPosition;
        public static void EndScrollView() { }
        public static void LabelField(string label, string label2) => Gui.Drawn.Add($"{label}: {label2}");
        public static void LabelField(string label, string label2, GUIStyle style) => LabelField(label, label2);
        public static void HelpBox(string message, MessageType type) => Gui.Drawn.Add(message);
    }
}
