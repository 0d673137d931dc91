using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;

namespace Scenewright
{
    /// <summary>The tools and resources that a project offers to agents. Use it from the main thread, where they also run.</summary>
    public sealed class CustomTools
    {
        private readonly Dictionary<string, Tool> added = new Dictionary<string, Tool>();
        private readonly Dictionary<string, (Map Row, Func<object> Read)> resources = new Dictionary<string, (Map, Func<object>)>();
        private readonly SortedSet<string> disabled = new SortedSet<string>(StringComparer.Ordinal);
        private Dictionary<string, Tool> marked;
        private string prefix;

        private CustomTools() { }

        /// <summary>Those of the running game. Each play starts with only the marked methods.</summary>
        public static CustomTools Game { get; } = new CustomTools();

        /// <summary>Those of the editor, which work outside play mode too.</summary>
        public static CustomTools Editor { get; } = new CustomTools();

        /// <summary>Set by the editor's half of the package. Marked methods of these assemblies are the editor's, and the rest the game's.</summary>
        internal static Func<Assembly, bool> IsEditorAssembly { get; set; } = _ => false;

        internal Action Changed { get; set; }

        /// <summary>What the gameplay surface puts before the names of its tools. Null is its default, and empty is none.</summary>
        public string Namespace
        {
            get => prefix;
            set => Change(() => prefix = value);
        }

        /// <summary>Adds a tool, or replaces the one of that name. <paramref name="schema"/> is the JSON Schema of its arguments.</summary>
        public void Add(string name, string description, Func<ToolCall, object> run, bool readOnly = false, string schema = null)
        {
            var parsed = Json.Parse(schema ?? "{\"type\": \"object\"}") as Map ?? throw new ArgumentException("A schema is a JSON object.", nameof(schema));
            var tool = new Tool(name, description, readOnly, parsed, run);
            Change(() => added[name] = tool);
        }

        /// <summary>As <see cref="Add"/>, for a tool that takes time.</summary>
        public void AddAsync(string name, string description, Func<ToolCall, Task<object>> run, bool readOnly = false, string schema = null) =>
            Add(name, description, run, readOnly, schema);

        /// <summary>Takes back an <see cref="Add"/>.</summary>
        public void Remove(string name) => Change(() => added.Remove(name));

        /// <summary>Adds something that agents can read, or replaces the one at that URI. Reading must change nothing.</summary>
        public void AddResource(string uri, string name, string description, Func<object> read, string mimeType = "application/json")
        {
            var row = new Map { ["uri"] = uri, ["name"] = name, ["description"] = description, ["mime_type"] = mimeType };
            Change(() => resources[uri] = (row, read ?? throw new ArgumentNullException(nameof(read))));
        }

        public void RemoveResource(string uri) => Change(() => resources.Remove(uri));

        /// <summary>A disabled tool is neither offered nor run. The name may be that of a built-in tool of the gameplay surface.</summary>
        public void Disable(string name) => Change(() => disabled.Add(name ?? throw new ArgumentNullException(nameof(name))));

        public void Enable(string name) => Change(() => disabled.Remove(name));

        internal void Reset()
        {
            added.Clear();
            resources.Clear();
            disabled.Clear();
            prefix = null;
        }

        /// <summary>Answers <c>tools</c>, <c>call</c> and <c>resource</c>, and refuses any other op.</summary>
        internal object Answer(string op, Map args)
        {
            switch (op)
            {
                case "tools":
                    if (args.Flag("rescan")) marked = null;
                    var tools = Marked().Values.Where(each => !added.ContainsKey(each.Name)).Concat(added.Values).OrderBy(each => each.Name, StringComparer.Ordinal);
                    return new Map
                    {
                        ["namespace"] = prefix,
                        ["tools"] = tools.Select(each => each.Row(IsDisabled(each.Name))),
                        ["resources"] = resources.Values.Select(each => each.Row),
                        ["disabled"] = disabled,
                    };
                case "call":
                    var name = args.Required("name");
                    if (!added.TryGetValue(name, out var tool) && !Marked().TryGetValue(name, out tool)) throw LinkError.Invalid($"There is no tool `{name}`.");
                    if (IsDisabled(name)) throw LinkError.Invalid($"The tool `{name}` is disabled.");
                    return ToolCall.Run(tool.Run, args.Child("args")).GetEnumerator();
                case "resource":
                    var uri = args.Required("uri");
                    if (!resources.TryGetValue(uri, out var resource)) throw LinkError.Invalid($"There is no resource `{uri}`.");
                    return ToolCall.Run(_ => resource.Read(), null).GetEnumerator();
                default:
                    throw LinkError.Invalid($"The package does not know the operation `{op}`.");
            }
        }

        private bool IsDisabled(string name) => disabled.Contains(name) || disabled.Contains($"{prefix ?? "mygame"}.{name}");

        private Dictionary<string, Tool> Marked() =>
            marked ??= MarkedMethods.Find(AppDomain.CurrentDomain.GetAssemblies().Where(assembly => IsEditorAssembly(assembly) == (this == Editor)));

        private void Change(Action change)
        {
            change();
            Changed?.Invoke();
        }
    }

    internal sealed class Tool
    {
        public readonly string Name;
        public readonly Func<ToolCall, object> Run;
        private readonly string description;
        private readonly bool readOnly;
        private readonly Map schema;

        public Tool(string name, string description, bool readOnly, Map schema, Func<ToolCall, object> run)
        {
            var valid = name is { Length: > 0 and <= 128 } && name.All(letter => letter < 128 && (char.IsLetterOrDigit(letter) || letter is '_' or '-' or '.'));
            Name = valid ? name : throw new ArgumentException($"A tool's name has up to 128 ASCII letters, digits, dots, dashes and underscores, which \"{name}\" has not.");
            Run = run ?? throw new ArgumentNullException(nameof(run));
            this.description = description;
            this.readOnly = readOnly;
            this.schema = schema;
        }

        public Map Row(bool disabled) =>
            new Map { ["name"] = Name, ["description"] = description ?? "", ["schema"] = schema, ["read_only"] = readOnly, ["disabled"] = disabled };
    }
}
