using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using System.Threading;
using UnityEngine;

namespace Scenewright
{
    /// <summary>Makes tools of static methods. Attributes are known by name, so that other products' marks need no reference.</summary>
    internal static class MarkedMethods
    {
        private const BindingFlags Static = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        private static readonly string[] Marks = { nameof(ScenewrightToolAttribute), "McpServerToolAttribute", "McpToolAttribute" };
        private static readonly string[] Libraries = { "System", "mscorlib", "netstandard", "Microsoft", "Mono", "Unity", "UnityEngine", "UnityEditor", "nunit", "Newtonsoft" };

        public static Dictionary<string, Tool> Find(IEnumerable<Assembly> assemblies)
        {
            var tools = new Dictionary<string, Tool>();
            var own = assemblies.Where(assembly => !assembly.IsDynamic && !Libraries.Contains(assembly.GetName().Name.Split('.')[0]));
            foreach (var method in own.SelectMany(Types).SelectMany(type => Loadable(() => type.GetMethods(Static))))
            {
                var attributes = Loadable(() => method.GetCustomAttributes(false));
                var mark = attributes.FirstOrDefault(attribute => Marks.Contains(attribute.GetType().Name));
                if (mark == null) continue;
                try
                {
                    var tool = Describe(method, mark, attributes);
                    if (!tools.TryAdd(tool.Name, tool)) throw new ArgumentException($"Another tool is named {tool.Name}.");
                }
                catch (Exception error)
                {
                    Debug.LogWarning($"Scenewright passes over the tool {method.DeclaringType}.{method.Name}. {error.Message}");
                }
            }
            return tools;
        }

        private static IEnumerable<Type> Types(Assembly assembly)
        {
            try
            {
                return assembly.GetTypes();
            }
            catch (ReflectionTypeLoadException partial)
            {
                return partial.Types.Where(type => type != null);
            }
        }

        // Code that refers to a missing assembly must not hide the tools beside it.
        private static T[] Loadable<T>(Func<T[]> load)
        {
            try
            {
                return load();
            }
            catch (Exception)
            {
                return Array.Empty<T>();
            }
        }

        private static Tool Describe(MethodInfo method, object mark, object[] attributes)
        {
            var unseenEnd = method.ReturnType == typeof(void) ? attributes.Any(each => each is AsyncStateMachineAttribute) : typeof(IEnumerator).IsAssignableFrom(method.ReturnType);
            if (unseenEnd) throw new ArgumentException("The end of a coroutine or an `async void` cannot be seen. Return a Task.");
            if (method.ContainsGenericParameters) throw new ArgumentException("It is generic.");
            var all = method.GetParameters();
            var offered = all.Where(IsOffered).ToArray();
            var properties = new Map();
            foreach (var parameter in offered)
            {
                var property = Parameters.Schema(parameter.ParameterType);
                if (Description(parameter.GetCustomAttributes(false)) is { } words) property["description"] = words;
                if (parameter.HasDefaultValue && parameter.DefaultValue != null) property["default"] = Values.Whole(parameter.DefaultValue);
                properties[parameter.Name] = property;
            }
            var required = offered.Where(parameter => !parameter.HasDefaultValue).Select(parameter => parameter.Name).ToList();
            var schema = new Map { ["type"] = "object", ["properties"] = properties, ["required"] = required };
            var name = Member(mark, "Name") as string ?? SnakeCase(method.Name);
            var readOnly = Member(mark, "ReadOnly") is true || Member(mark, "Access")?.ToString() == "Query";
            return new Tool(name, Member(mark, "Description") as string ?? Description(attributes), readOnly, schema, call =>
            {
                var unknown = call.Arguments.Keys.FirstOrDefault(key => !properties.ContainsKey(key));
                if (unknown != null) throw LinkError.Invalid($"`{name}` has no argument `{unknown}`. It takes: {string.Join(", ", properties.Keys.DefaultIfEmpty("nothing"))}.");
                return method.Invoke(null, all.Select(parameter => Argument(call, parameter)).ToArray());
            });
        }

        // An optional parameter of a class that is not data is a service, which another product would have injected.
        private static bool IsOffered(ParameterInfo parameter) =>
            parameter.ParameterType != typeof(CancellationToken) && (!parameter.HasDefaultValue || Parameters.IsData(parameter.ParameterType));

        private static object Argument(ToolCall call, ParameterInfo parameter)
        {
            if (parameter.ParameterType == typeof(CancellationToken)) return call.Cancellation;
            if (!parameter.HasDefaultValue || call.Has(parameter.Name)) return call.Get(parameter.Name, parameter.ParameterType);
            // The default of a nullable enum is stored as its number.
            var nullable = Nullable.GetUnderlyingType(parameter.ParameterType);
            return nullable is { IsEnum: true } && parameter.DefaultValue != null ? Enum.ToObject(nullable, parameter.DefaultValue) : parameter.DefaultValue;
        }

        private static string Description(object[] attributes) => attributes
            .Where(attribute => attribute.GetType().Name is "DescriptionAttribute" or "McpParamAttribute")
            .Select(attribute => Member(attribute, "Description") as string).FirstOrDefault();

        private static object Member(object attribute, string name) =>
            attribute.GetType().GetProperty(name)?.GetValue(attribute) ?? attribute.GetType().GetField(name)?.GetValue(attribute);

        private static string SnakeCase(string name) =>
            Regex.Replace(Regex.Replace(name, "(?<=.)Async$", ""), "(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_").ToLowerInvariant();
    }
}
