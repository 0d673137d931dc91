using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Scenewright
{
    /// <summary>Reads the members of components and elements.</summary>
    internal static class Inspector
    {
        private const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        private static readonly Dictionary<Type, Dictionary<string, (MemberInfo Member, bool Shown)>> Known = new Dictionary<Type, Dictionary<string, (MemberInfo, bool)>>();

        /// <param name="read">Null for no values.</param>
        public static List<Map> Rows(IEnumerable<object> parts, Map read)
        {
            var component = read?.Text("component");
            var chosen = parts.Where(part => component == null || part.GetType().Name == component || part.GetType().FullName == component);
            return chosen.Select(part => read == null ? new Map { ["type"] = part.GetType().FullName } : Row(part, read.Items("members"))).ToList();
        }

        private static Map Row(object part, List<object> names)
        {
            var (values, errors) = (new Map(), new Map());
            foreach (var pair in Members(part.GetType()).Where(pair => names?.Contains(pair.Key) ?? pair.Value.Shown))
            {
                try
                {
                    var member = pair.Value.Member;
                    values[pair.Key] = Values.Glance(member is FieldInfo field ? field.GetValue(part) : ((PropertyInfo)member).GetValue(part));
                }
                catch (Exception thrown)
                {
                    errors[pair.Key] = LinkError.From(thrown).Message;
                }
            }
            return new Map { ["type"] = part.GetType().FullName, ["values"] = values, ["errors"] = errors };
        }

        private static Dictionary<string, (MemberInfo Member, bool Shown)> Members(Type type)
        {
            if (Known.TryGetValue(type, out var members)) return members;
            members = new Dictionary<string, (MemberInfo, bool)>();
            for (var owner = type; owner != null; owner = owner.BaseType)
            {
                var engine = Values.IsEngine(owner);
                foreach (var field in owner.GetFields(Declared).Where(field => field.IsPublic || !engine || IsSerialized(field)))
                {
                    // The engine's private fields restate its properties. A name in brackets is the field behind a property.
                    var shown = !field.IsStatic && (field.IsPublic || !engine && IsSerialized(field)) && !field.Name.StartsWith("<", StringComparison.Ordinal);
                    members.TryAdd(field.Name, (field, shown && !IsObsolete(field)));
                }
                foreach (var property in owner.GetProperties(Declared).Where(Values.IsReadable))
                {
                    var getter = property.GetGetMethod(true);
                    if (engine && (!getter.IsPublic || HasEffect(property))) continue;
                    members.TryAdd(property.Name, (property, getter.IsPublic && !getter.IsStatic && !IsObsolete(property)));
                }
            }
            return Known[type] = members;
        }

        private static bool IsSerialized(FieldInfo field) => field.IsDefined(typeof(SerializeField), false) || field.IsDefined(typeof(SerializeReference), false);

        private static bool IsObsolete(MemberInfo member) => member.IsDefined(typeof(ObsoleteAttribute), false);

        // `material`, `mesh` and their like replace what is shared with a copy. The Animator's three log a warning.
        private static bool HasEffect(PropertyInfo property) =>
            property.Name is "destroyCancellationToken" or "bodyPosition" or "bodyRotation" or "playbackTime"
            || property.PropertyType.Name.TrimEnd('[', ']') is "Material" or "Mesh" or "PhysicMaterial" or "PhysicsMaterial"
            && property.Name.IndexOf("shared", StringComparison.OrdinalIgnoreCase) < 0;
    }
}
