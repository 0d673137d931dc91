// The stand-in's state as `world.rs` writes it from the mock editor's, and what became of it.
using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEngine;
using Object = UnityEngine.Object;

namespace StandIn
{
    class WithCallbacks : ScriptableObject, ISerializationCallbackReceiver
    {
        public void OnBeforeSerialize() => World.Now.Harms.Add("ran OnBeforeSerialize");
    }

    static class Case
    {
        public static void Fill(World world, JToken json)
        {
            world.Facts.AddRange(json["facts"].Values<string>());
            Time.Frames = (int)json["frame"];
            var unsaved = json["unsaved"].Values<string>().ToList();
            foreach (var file in json["files"]) world.Files.Add(ReadFile(world, file, unsaved));
            foreach (var open in json["scenes"])
            {
                var scene = world.Add((string)open["path"]);
                scene.IsDirty = (bool)open["dirty"];
                scene.IsSubScene = world.Has("sub_scene " + scene.Path);
                if ((bool)open["loaded"]) world.Load(scene, Objects(open["roots"]));
                if ((bool)open["active"]) world.Active = scene;
            }
            if (json["prefab"].HasValues)
            {
                var prefab = world.Stage((string)json["prefab"]["path"], Objects(json["prefab"]["roots"]));
                prefab.Open.IsDirty = (bool)json["prefab"]["dirty"];
                prefab.HasChanges = prefab.Open.IsDirty || world.Has("only_the_stage_knows_of_changes");
            }
            var everything = world.Everything().ToLookup(item => item.GetHashCode());
            var selected = json["selection"].Values<int>().Select(id => everything[id].Single()).ToArray();
            world.ActiveObject = selected.FirstOrDefault();
            world.Selected = selected.Skip(1).Concat(selected.Take(1)).ToArray();
        }

        static AssetFile ReadFile(World world, JToken json, List<string> unsaved)
        {
            var path = (string)json["path"];
            var file = new AssetFile { Path = path, Guid = (string)json["guid"], IsReadOnly = (bool)json["read_only"] };
            file.HasScript = (bool)json["has_script"];
            file.IsLoaded = (bool)json["loaded"] || unsaved.Contains(path);
            file.Roots = json["roots"].Type == JTokenType.Array && !world.Has("corrupt " + path) ? Objects(json["roots"]) : null;
            file.Importer = new UnityEditor.AssetImporter { File = file, Dirty = unsaved.Contains(path + ".meta") };
            foreach (var stored in json["objects"])
            {
                var isMain = file.Objects.Count == 0;
                var item = Object.WithId(isMain ? (int?)json["id"] : null, () => world.Has("callbacks " + path) ? new WithCallbacks() : new Object());
                item.File = file;
                item.FileId = long.Parse((string)stored["file_id"]);
                item.Fields = Node.Of("Base", Plain(stored["fields"]));
                item.Dirty = unsaved.Contains(path) && isMain;
                file.Objects.Add(item);
            }
            return file;
        }

        static List<Stored> Objects(JToken json) =>
            json.Select(each => new Stored { Name = (string)each["name"], Id = (int?)each["id"], Children = Objects(each["children"]) }).ToList();

        static object Plain(JToken json) =>
            json is JArray ? json.Select(Plain).ToList()
            : json is JObject ? ((JObject)json).Properties().ToDictionary(field => field.Name, field => Plain(field.Value))
            : (object)(string)json;

        static JArray Sorted(IEnumerable<string> texts) => new JArray(texts.OrderBy(text => text, StringComparer.Ordinal));

        public static JObject Outcome(World world) => new JObject
        {
            ["scenes"] = JArray.FromObject(world.Scenes.Select(scene => new { path = scene.Path, loaded = scene.Loaded, active = scene == world.Active, dirty = scene.IsDirty })),
            ["prefab"] = world.Prefab == null ? null : JToken.FromObject(new { path = world.Prefab.AssetPath, dirty = world.Prefab.Open.IsDirty }),
            ["selection"] = new JArray(world.Selected.Where(item => item != null).OrderBy(item => item != world.ActiveObject).Select(world.Place)),
            ["unsaved"] = Sorted(world.Files.Where(file => file.Objects.Any(item => item.Dirty)).Select(file => file.Path)
                .Concat(world.Files.Where(file => file.Importer.Dirty).Select(file => file.Path + ".meta"))),
            ["settings"] = new JObject(world.Files.Where(file => file.Path.StartsWith("ProjectSettings/") && file.Objects.Count == 1)
                .Select(file => new JProperty(file.Path, JToken.FromObject(file.Objects[0].Fields.Plain())))),
            ["saved"] = Sorted(world.Saved),
            ["harms"] = new JArray(world.Harms),
        };
    }
}
