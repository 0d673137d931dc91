// Imports a project: names and hierarchy of scenes and prefabs, and the fields of materials and settings.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Map = System.Collections.Generic.Dictionary<string, object>;
using Object = UnityEngine.Object;

namespace StandIn
{
    static class Disk
    {
        const string SceneRoots = "--- !u!1660057539";

        static World Now => World.Now;

        /// <summary>As in Unity, settings are read only at the start.</summary>
        public static void Import(bool withSettings)
        {
            var paths = Directory.GetFiles("Assets", "*", SearchOption.AllDirectories).Where(path => File.Exists(path + ".meta"));
            if (withSettings) paths = paths.Concat(Directory.GetFiles("ProjectSettings", "*.asset"));
            var texts = paths.ToDictionary(path => path.Replace('\\', '/'), File.ReadAllText);
            foreach (var file in Now.Files.Where(file => file.Path.StartsWith("Assets/") && texts.GetValueOrDefault(file.Path) != file.Text).ToList())
            {
                if (Now.Scenes.Any(scene => scene.Path == file.Path) || Now.Prefab?.AssetPath == file.Path) Now.Harms.Add("dialog: modified externally " + file.Path);
                if (file.Objects.Any(item => item.Dirty)) Now.Harms.Add("lost the changes to " + file.Path);
                file.Objects.Append(file.Importer).ToList().ForEach(Object.DestroyImmediate);
                Now.Files.Remove(file);
            }
            foreach (var (path, text) in texts.Where(each => Now.FileAt(each.Key) == null).ToList()) Now.Files.Add(Read(path, text));
        }

        static AssetFile Read(string path, string text)
        {
            var guid = File.Exists(path + ".meta") ? Regex.Match(File.ReadAllText(path + ".meta"), @"guid: (\w+)").Groups[1].Value : "";
            var file = new AssetFile { Path = path, Text = text, Guid = guid };
            file.Importer = new UnityEditor.AssetImporter { File = file };
            var documents = Regex.Matches(text, @"^--- !u!(\d+) &(-?\d+)\r?\n\w+:\r?\n((?: .*\n?)*)", RegexOptions.Multiline)
                .Select(found => (Class: found.Groups[1].Value, Id: found.Groups[2].Value, Body: found.Groups[3].Value)).ToList();
            if (path.EndsWith(".unity") || path.EndsWith(".prefab"))
            {
                var parsed = documents.Where(each => each.Class is "1" or "4" or "224").ToDictionary(each => each.Id, each => Parse(each.Body));
                string IdOf(object link) => (string)((Map)link)["fileID"];
                Stored Tree(Map transform) => new Stored
                {
                    Name = (string)parsed[IdOf(transform["m_GameObject"])]["m_Name"],
                    Children = ((List<object>)transform["m_Children"]).Select(IdOf).Where(parsed.ContainsKey).Select(id => Tree(parsed[id])).ToList(),
                };
                file.Roots = parsed.Values.Where(each => each.TryGetValue("m_Father", out var father) && IdOf(father) == "0").Select(Tree).ToList();
            }
            else if (path.EndsWith(".mat") || path.EndsWith("/TagManager.asset"))
            {
                file.Objects.AddRange(documents.Select(each => new Object { File = file, FileId = long.Parse(each.Id), Fields = Node.Of("Base", Parse(each.Body)) }));
            }
            return file;
        }

        /// <summary>The only change that it knows is a new empty object at the top.</summary>
        public static void SaveScene(SceneData scene, string path)
        {
            var file = Now.FileAt(scene.Path);
            var text = file.Text;
            foreach (var root in scene.Roots.Where(root => !root.IsStored))
            {
                var id = 2L * Math.Abs(root.name.Aggregate(7, (hash, letter) => hash * 31 % 100003 + letter));
                var documents = $"--- !u!1 &{id}\nGameObject:\n  m_Component:\n  - component: {{fileID: {id + 1}}}\n  m_Layer: 0\n  m_Name: {root.name}\n  m_IsActive: 1\n"
                    + $"--- !u!4 &{id + 1}\nTransform:\n  m_GameObject: {{fileID: {id}}}\n  m_Children: []\n  m_Father: {{fileID: 0}}\n";
                text = text.Contains(SceneRoots) ? text.Replace(SceneRoots, documents + SceneRoots) + $"  - {{fileID: {id + 1}}}\n" : text + documents;
                root.IsStored = path == scene.Path;
            }
            File.WriteAllText(path, text);
            if (path == scene.Path) (file.Text, file.Roots) = (text, Read(path, text).Roots);
        }

        static Map Parse(string body)
        {
            var lines = new Stack<string>(body.Split('\n').Select(line => line.TrimEnd()).Where(line => line != "").Reverse());
            return (Map)Block(lines, "");
        }

        static int Indent(string line) => line.Length - line.TrimStart().Length;

        static object Block(Stack<string> lines, string name)
        {
            var indent = Indent(lines.Peek());
            bool Continues(bool isItem) => lines.TryPeek(out var line) && Indent(line) == indent && line[indent] == '-' == isItem;
            if (Continues(true))
            {
                var items = new List<object>();
                while (Continues(true))
                {
                    var rest = lines.Pop().Substring(indent + 1);
                    var isMap = Regex.IsMatch(rest, @"^ \w+:( |$)");
                    if (isMap) lines.Push(new string(' ', indent + 1) + rest);
                    var item = isMap ? Block(lines, "") : Flow(rest.Trim());
                    // A material's maps are lists of pairs in memory.
                    var isPair = name is "m_Floats" or "m_Ints" or "m_Colors" or "m_TexEnvs";
                    items.Add(isPair ? new Map { ["first"] = ((Map)item).Keys.First(), ["second"] = ((Map)item).Values.First() } : item);
                }
                return items;
            }
            var map = new Map();
            while (Continues(false))
            {
                var parts = lines.Pop().Split(':', 2);
                var opens = parts[1] == "" && lines.TryPeek(out var next) && (Indent(next) > indent || Continues(true));
                map[parts[0].Trim()] = opens ? Block(lines, parts[0].Trim()) : Flow(parts[1].Trim());
            }
            return map;
        }

        static object Flow(string text) =>
            text == "[]" ? new List<object>()
            : text.StartsWith("{") ? Regex.Matches(text, @"(\w+): ([^,}]*)").ToDictionary(pair => pair.Groups[1].Value, pair => (object)pair.Groups[2].Value)
            : (object)text;
    }
}
