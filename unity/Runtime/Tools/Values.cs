using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Scenewright
{
    /// <summary>Turns any C# value into what <see cref="Json"/> writes.</summary>
    internal sealed class Values
    {
        private const int GlanceDepth = 3, GlanceItems = 100, WholeDepth = 32, WholeValues = 1_000_000;
        private readonly bool whole;
        private int count;

        private Values(bool whole) => this.whole = whole;

        /// <summary>For a tool's result: fields and properties, all of them or an error.</summary>
        public static object Whole(object value) => new Values(true).Convert(value, 0);

        /// <summary>For a look at a component: cut short, and with no getter run.</summary>
        public static object Glance(object value) => new Values(false).Convert(value, 0);

        private object Convert(object value, int depth)
        {
            if (whole && (depth > WholeDepth || ++count > WholeValues))
                throw LinkError.Unsupported($"The tool ran, but its result refers to itself, or has over {WholeDepth} levels or {WholeValues} values.");
            switch (value)
            {
                case null or string or bool or decimal: return value;
                case UnityEngine.Object thing: return thing == null ? null : new Map { ["name"] = thing.name, ["type"] = thing.GetType().Name };
                case Enum or char or IntPtr or UIntPtr or Delegate or MemberInfo or Guid or TimeSpan or Uri or Exception: return value.ToString();
                case DateTime or DateTimeOffset: return ((IFormattable)value).ToString("o", CultureInfo.InvariantCulture);
                case Rect rect: return new Map { ["x"] = rect.x, ["y"] = rect.y, ["width"] = rect.width, ["height"] = rect.height };
                case Vector2Int cell: return new Map { ["x"] = cell.x, ["y"] = cell.y };
                case Vector3Int cell: return new Map { ["x"] = cell.x, ["y"] = cell.y, ["z"] = cell.z };
                case Bounds bounds: return new Map { ["center"] = Convert(bounds.center, depth), ["size"] = Convert(bounds.size, depth) };
                case LayerMask mask: return mask.value;
            }
            var type = value.GetType();
            if (type.IsPrimitive) return value;
            // Walked as collections, the trees of JSON libraries would lose their values.
            if (type.Namespace is "Newtonsoft.Json.Linq" or "System.Text.Json" or "System.Text.Json.Nodes") return value.ToString();
            // A native collection is a struct, and may point at memory that was freed.
            if (!whole && (depth >= GlanceDepth || value is IEnumerable && type.IsValueType)) return type.Name;
            var limit = whole ? int.MaxValue : GlanceItems;
            var map = new Map();
            switch (value)
            {
                case IDictionary entries:
                    foreach (var key in entries.Keys.Cast<object>().Take(limit)) map[System.Convert.ToString(key, CultureInfo.InvariantCulture)] = Convert(entries[key], depth + 1);
                    return map;
                case IEnumerable<KeyValuePair<string, object>> pairs:
                    foreach (var pair in pairs.Take(limit)) map[pair.Key] = Convert(pair.Value, depth + 1);
                    return map;
                case IEnumerable items:
                    return items.Cast<object>().Take(limit).Select(item => Convert(item, depth + 1)).ToList();
            }
            foreach (var field in type.GetFields(BindingFlags.Public | BindingFlags.Instance)) map[field.Name] = Convert(field.GetValue(value), depth + 1);
            // Unity's structs have properties without end, such as a vector's `normalized`.
            if (IsEngine(type) || !whole) return map.Count > 0 ? map : type.IsValueType ? value.ToString() : type.Name;
            foreach (var property in type.GetProperties(BindingFlags.Public | BindingFlags.Instance).Where(IsReadable))
                map[property.Name] = Convert(property.GetValue(value), depth + 1);
            return map;
        }

        public static bool IsReadable(PropertyInfo property) => property.CanRead && property.GetIndexParameters().Length == 0;

        public static bool IsEngine(Type type) => type.Namespace?.Split('.')[0] is "UnityEngine" or "Unity" or "TMPro";
    }
}
