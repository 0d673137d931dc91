using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Scenewright
{
    /// <summary>How to look at and operate one kind of node: GameObjects, or the elements of UI Toolkit.</summary>
    internal abstract class Ui
    {
        protected static readonly GameObjectUi GameObjects = new GameObjectUi();
#if SCENEWRIGHT_ELEMENTS
        protected static readonly ElementUi Elements = new ElementUi();

        public static Ui Of(object node) => node is GameObject ? GameObjects : (Ui)Elements;

        /// <summary>The node that a pointer meets first, or null.</summary>
        public static object Top(Vector2 point) => GameObjects.TopObject(point) ?? Elements.TopElement(point);
#else
        public static Ui Of(object node) => GameObjects;

        public static object Top(Vector2 point) => GameObjects.TopObject(point);
#endif

        public static int[] ScreenSize() => new[] { Screen.width, Screen.height };

        /// <summary>The node, and then its ancestors.</summary>
        public static IEnumerable<object> Lineage(object node)
        {
            for (; node != null; node = Of(node).Parent(node)) yield return node;
        }

        public abstract bool Exists(object node);

        /// <summary>Its own switch, whatever its ancestors' are.</summary>
        public abstract bool IsOn(object node);

        public abstract string Name(object node);
        public abstract object Parent(object node);
        public abstract void AddChildren(object node, List<object> children);

        /// <summary>What has the node's values: its components, or the element itself.</summary>
        public abstract IEnumerable<object> Parts(object node);

        public abstract Facts Describe(object node);
        public abstract Pointer Enter(object node, Vector2 point);

        /// <returns>False if the node is not a text field.</returns>
        public abstract bool SetText(object node, string text);

        /// <summary>Adds where the node is, and what a pointer meets there.</summary>
        public abstract void Probe(object node, Map row);

        protected static void WritePlace(object node, Map row, Rect? bounds, Vector2? aim)
        {
            if (bounds is { } rect && float.IsFinite(rect.x + rect.y + rect.width + rect.height)) row["rect"] = new[] { rect.x, rect.y, rect.width, rect.height };
            if (aim is not { } point || !float.IsFinite(point.x + point.y)) return;
            row["point"] = new[] { point.x, point.y };
            var onScreen = point.x >= 0 && point.y >= 0 && point.x <= Screen.width && point.y <= Screen.height;
            if (!onScreen || Top(point) is not { } top) return;
            var lineage = Lineage(top).Reverse().ToList();
            row["hit"] = new Map { ["id"] = Ids.Of(top), ["path"] = string.Concat(lineage.Select(each => "/" + Of(each).Name(each))), ["inside"] = lineage.Contains(node) };
        }
    }

    [Flags]
    internal enum Handles { Click = 1, Press = 2, Drag = 4, Drop = 8, Scroll = 16, Toggle = 32, Text = 64 }

    /// <summary>What a node shows and takes.</summary>
    internal struct Facts
    {
        private static readonly string[] HandleNames = { "click", "press", "drag", "drop", "scroll", "toggle", "text" };
        public string Element, Text, Texture, Disabled;
        public object Value;
        public Handles Handles;
        public List<string> Operators;

        public void Write(Map row)
        {
            var bits = (int)Handles;
            if (Element != null) row["element"] = Element;
            if (Text != null) row["text"] = Text;
            if (Texture != null) row["texture"] = Texture;
            if (Value != null) row["value"] = Value;
            if (bits != 0) row["handles"] = HandleNames.Where((_, index) => (bits >> index & 1) != 0);
            if (Disabled != null) row["disabled"] = Disabled;
            if (Operators != null) row["operators"] = Operators;
        }

        public static string NameOf(UnityEngine.Object asset) => asset != null ? asset.name : null;
    }

    /// <summary>A pointer that has entered a node, until it is released or abandoned.</summary>
    internal abstract class Pointer
    {
        public object Target { get; protected set; }
        public Vector2 Position { get; protected set; }

        public abstract void Press(int count);
        public abstract void Move(Vector2 to);
        public abstract void Scroll(Vector2 by);
        public abstract void Release(bool click);

        /// <summary>Leaves with no click and no drop. The target may be gone.</summary>
        public abstract void Abandon();
    }
}
