using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace Scenewright
{
    /// <summary>The JSON Schema of a parameter's type, and its value from JSON.</summary>
    internal static class Parameters
    {
        private const int MaxSchemaDepth = 4;

        public static bool IsData(Type type) =>
            type.IsValueType || type == typeof(string) || IsRaw(type) || ItemType(type) != null || type.IsDefined(typeof(SerializableAttribute), false);

        /// <exception cref="ArgumentException">No JSON can give a value of this type.</exception>
        public static Map Schema(Type type, int depth = 0)
        {
            type = Nullable.GetUnderlyingType(type) ?? type;
            if (type == typeof(object) || depth > MaxSchemaDepth) return new Map();
            if (type.IsEnum) return new Map { ["type"] = "string", ["enum"] = Enum.GetNames(type) };
            if (Scalar(type) is { } scalar) return new Map { ["type"] = scalar };
            if (IsRaw(type)) return new Map { ["type"] = "object" };
            if (ItemType(type) is { } item) return new Map { ["type"] = "array", ["items"] = Schema(item, depth + 1) };
            var members = Members(type);
            var makeable = type.IsValueType || !type.IsAbstract && type.GetConstructor(Type.EmptyTypes) != null;
            if (!makeable || members.Length == 0 || typeof(UnityEngine.Object).IsAssignableFrom(type) || typeof(IEnumerable).IsAssignableFrom(type))
                throw new ArgumentException($"A {type.Name} cannot be made from JSON.");
            var properties = new Map();
            foreach (var member in members) properties[member.Name] = Schema(TypeOf(member), depth + 1);
            return new Map { ["type"] = "object", ["properties"] = properties };
        }

        public static object Bind(object json, Type type, string name)
        {
            if (json == null && (!type.IsValueType || Nullable.GetUnderlyingType(type) != null)) return null;
            type = Nullable.GetUnderlyingType(type) ?? type;
            if (type.IsInstanceOfType(json)) return json;
            if (type.IsEnum)
            {
                var names = Enum.GetNames(type);
                var found = names.Contains(json as string) ? (string)json : names.FirstOrDefault(each => each.Equals(json as string, StringComparison.OrdinalIgnoreCase));
                return Enum.Parse(type, found ?? throw LinkError.Invalid($"`{name}` must be one of {string.Join(", ", names)}."));
            }
            var scalar = Scalar(type);
            if (json is double number && (scalar == "number" || scalar == "integer" && number == Math.Floor(number))) return Narrow(number, type, name);
            if (json is List<object> items && ItemType(type) is { } item)
            {
                var array = Array.CreateInstance(item, items.Count);
                for (var index = 0; index < items.Count; index++) array.SetValue(Bind(items[index], item, $"{name}[{index}]"), index);
                return type.IsInstanceOfType(array) ? array : Activator.CreateInstance(type, new object[] { array });
            }
            if (scalar == null && ItemType(type) == null && !IsRaw(type) && Fill(json, type, name) is { } filled) return filled;
            throw LinkError.Invalid($"`{name}` must be of the type {Schema(type).Text("type")}.");
        }

        private static object Narrow(double number, Type type, string name)
        {
            try
            {
                // Past 2^53 a double may not be the integer that was sent.
                var exact = Scalar(type) == "number" || Math.Abs(number) < 9007199254740992;
                var value = Convert.ChangeType(number, type, CultureInfo.InvariantCulture);
                return exact && !(value is float single && float.IsInfinity(single)) ? value : throw new OverflowException();
            }
            catch (OverflowException)
            {
                throw LinkError.Invalid($"`{name}` is out of range for {type.Name}.");
            }
        }

        // A struct such as a vector or a colour may also be a list of its members.
        private static object Fill(object json, Type type, string name)
        {
            var members = Members(type);
            var given = json as IEnumerable<KeyValuePair<string, object>>;
            if (json is List<object> items && type.IsValueType && items.Count == members.Length)
                given = members.Zip(items, (member, item) => new KeyValuePair<string, object>(member.Name, item));
            if (given == null) return null;
            var made = Activator.CreateInstance(type);
            foreach (var pair in given)
            {
                var member = members.FirstOrDefault(each => each.Name == pair.Key) ?? throw LinkError.Invalid($"`{name}` has no `{pair.Key}`.");
                var value = Bind(pair.Value, TypeOf(member), $"{name}.{pair.Key}");
                if (member is FieldInfo field) field.SetValue(made, value);
                else ((PropertyInfo)member).SetValue(made, value);
            }
            return made;
        }

        private static MemberInfo[] Members(Type type)
        {
            const BindingFlags Public = BindingFlags.Public | BindingFlags.Instance;
            var fields = type.GetFields(Public).Where(field => !field.IsInitOnly).ToArray<MemberInfo>();
            // The properties of a struct with fields, such as a rotation's angles, only restate them.
            if (type.IsValueType && fields.Length > 0) return fields;
            return fields.Concat(type.GetProperties(Public).Where(property => property.GetSetMethod() != null && property.GetIndexParameters().Length == 0)).ToArray();
        }

        private static Type TypeOf(MemberInfo member) => member is FieldInfo field ? field.FieldType : ((PropertyInfo)member).PropertyType;

        private static bool IsRaw(Type type) => type.IsAssignableFrom(typeof(Map));

        private static Type ItemType(Type type)
        {
            if (type.IsArray) return type.GetElementType();
            if (!type.IsGenericType) return null;
            var item = type.GetGenericArguments()[0];
            return type.GetGenericTypeDefinition() == typeof(List<>) || type.IsInterface && type.IsAssignableFrom(item.MakeArrayType()) ? item : null;
        }

        private static string Scalar(Type type) => Type.GetTypeCode(type) switch
        {
            TypeCode.String => "string",
            TypeCode.Boolean => "boolean",
            >= TypeCode.SByte and <= TypeCode.UInt64 => "integer",
            TypeCode.Single or TypeCode.Double or TypeCode.Decimal => "number",
            _ => null,
        };
    }
}
