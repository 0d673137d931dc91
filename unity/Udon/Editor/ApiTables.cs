using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using VRC.Udon;
using VRC.Udon.Editor;
using VRC.Udon.Graph;

namespace Scenewright.Udon
{
    /// <summary>Writes what the running SDK exposes, as the tables that `scenewright udon --externs` reads.</summary>
    internal static class ApiTables
    {
        /// <returns>The number of externs.</returns>
        public static int Write(string folder)
        {
            var nodes = UdonEditorManager.Instance.GetNodeDefinitions().GroupBy(node => node.fullName).Select(same => same.First()).ToArray();
            var externs = nodes.Where(node => node.fullName.Contains('.')).ToArray();
            var used = nodes.SelectMany(node => node.parameters.Select(it => it.type).Append(node.type)).Append(typeof(UdonBehaviour)).Append(typeof(object));
            var types = new HashSet<Type>(used.Where(type => type != null).Select(Referent).Where(type => type.FullName != null));

            void Table(string name, string header, IEnumerable<string> rows) =>
                File.WriteAllText(Path.Combine(folder, name), string.Join("\n", rows.OrderBy(row => row, StringComparer.Ordinal).Prepend(header)) + "\n");

            Table("types.tsv", "udon_name\tkind\tdotnet_name\tbases\tsync_type_id", types.Select(type =>
                $"{Name(type)}\t{Kind(type)}\t{type.FullName}\t{string.Join(",", Bases(type).Where(types.Contains).Select(Name))}\t{(UdonNetworkTypes.CanSync(type) ? "1" : "")}"));
            Table("extern_params.tsv", "signature\treceiver\tslots", externs.Select(node =>
                $"{node.fullName}\t{(node.parameters.FirstOrDefault()?.name == "instance" ? "instance" : "static")}\t{string.Join(",", node.parameters.Select(Slot))}"));
            Table("enums.tsv", "udon_name\tmember\tvalue", types.Where(type => type.IsEnum).SelectMany(type =>
                Enum.GetNames(type).Select(member => $"{Name(type)}\t{member}\t{Enum.Format(type, Enum.Parse(type, member), "d")}")));
            Table("events.tsv", "csharp_name\tentry_point\tparameters", nodes.Where(node => node.fullName.StartsWith("Event_", StringComparison.Ordinal) && node.fullName != "Event_Custom").Select(Event));
            return externs.Length;
        }

        private static Type Referent(Type type) => type.IsByRef ? type.GetElementType() : type;

        private static string Name(Type type) => type.IsArray
            ? Name(type.GetElementType()) + "Array"
            : type.FullName.Split('`')[0].Replace(".", "").Replace("+", "") + string.Concat(type.GetGenericArguments().Select(Name));

        private static string Kind(Type type) =>
            type.IsArray ? "array" : type.IsEnum ? "enum" : type.IsPrimitive ? "primitive" : type.IsValueType ? "struct" : type.IsInterface ? "interface" : "object";

        private static IEnumerable<Type> Bases(Type type)
        {
            for (var above = type.BaseType; above != null; above = above.BaseType) yield return above;
            foreach (var contract in type.GetInterfaces()) yield return contract;
        }

        private static string Slot(UdonNodeParameter slot)
        {
            var direction = slot.parameterType switch { UdonNodeParameter.ParameterType.IN => "in", UdonNodeParameter.ParameterType.OUT => "out", _ => "ref" };
            return $"{direction}:{Name(Referent(slot.type))}:{slot.name}";
        }

        private static string Event(UdonNodeDefinition node)
        {
            var name = node.fullName.Substring("Event_".Length);
            var stem = char.ToLowerInvariant(name[0]) + name.Substring(1);
            var symbols = node.Outputs.Select(it => $"{stem}{char.ToUpperInvariant(it.name[0])}{it.name.Substring(1)}:{Name(Referent(it.type))}");
            return $"{name}\t_{stem}\t{string.Join(",", symbols)}";
        }
    }
}
