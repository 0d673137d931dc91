using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenewright
{
    /// <summary>One answer to <c>objects</c>.</summary>
    internal sealed class Listing
    {
        private readonly List<Map> rows = new List<Map>();
        // The ancestors of the node in hand. The first `listed` of them have rows.
        private readonly List<object> trail = new List<object>();
        private readonly HashSet<object> wanted, onTheWay;
        private readonly GameObject own;
        private readonly string name, only;
        private readonly bool inactive, probe, position, components, below;
        private readonly Map read;
        private string sceneName;
        private int listed;
        // With `below`, the depth of the named object whose descendants are being walked.
        private int namedDepth = int.MaxValue;

        /// <param name="own">The package's object, which is not listed. It leads to the scene that outlives the others.</param>
        public Listing(Map args, GameObject own)
        {
            this.own = own;
            (name, only) = (args.Text("name"), args.Text("only"));
            (inactive, probe, position, components) = (args.Flag("inactive"), args.Flag("probe"), args.Flag("position"), args.Flag("components"));
            below = args.Flag("below");
            read = args.Get("read") is bool all ? all ? new Map() : null : args.Child("read");
            if (only is not (null or "handlers" or "ui")) throw LinkError.Invalid("`only` must be handlers or ui.");
            var named = args.Get("at") != null ? new[] { Ui.Top(Act.Point(args, "at")) } : args.Items("ids")?.Select(Ids.Find);
            if (named == null) return;
            wanted = new HashSet<object>(named.Where(node => node != null));
            onTheWay = new HashSet<object>(wanted.SelectMany(Ui.Lineage));
        }

        public static IEnumerable<Scene> Scenes() => Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt).Where(scene => scene.isLoaded);

        public Map Result()
        {
            var scenes = Scenes().ToList();
            foreach (var scene in scenes.Append(own.scene).Distinct())
            {
                sceneName = scene.name;
                Walk(scene.GetRootGameObjects());
            }
            return new Map { ["objects"] = rows, ["screen"] = Ui.ScreenSize(), ["scenes"] = scenes.Select(scene => scene.name) };
        }

        // No recursion: a chain of objects can be deeper than the stack.
        private void Walk(GameObject[] roots)
        {
            var pending = new Stack<(object Node, int Depth, bool ParentActive)>();
            var children = new List<object>();
            for (var index = roots.Length - 1; index >= 0; index--) pending.Push((roots[index], 0, true));
            while (pending.Count > 0)
            {
                var (node, depth, parentActive) = pending.Pop();
                var ui = Ui.Of(node);
                if (depth <= namedDepth) namedDepth = int.MaxValue;
                var isBelow = depth > namedDepth;
                if (!isBelow && onTheWay?.Contains(node) == false || ReferenceEquals(node, own) || !ui.Exists(node)) continue;
                var active = parentActive && ui.IsOn(node);
                if (!active && !inactive) continue;
                trail.RemoveRange(depth, trail.Count - depth);
                trail.Add(node);
                listed = Math.Min(listed, depth);
                children.Clear();
                ui.AddChildren(node, children);
                for (var index = children.Count - 1; index >= 0; index--) pending.Push((children[index], depth + 1, active));
                if (!isBelow && (wanted?.Contains(node) == false || name != null && !ui.Name(node).Contains(name))) continue;
                if (below && !isBelow) namedDepth = depth;
                Consider(ui, node, active);
            }
        }

        private void Consider(Ui ui, object node, bool active)
        {
            var facts = ui.Describe(node);
            if (only != null && facts.Handles == 0 && facts.Operators == null && (only == "handlers" || facts.Text == null)) return;
            while (listed < trail.Count - 1) AddRow()["above"] = true;
            var row = AddRow();
            if (!active) row["inactive"] = true;
            facts.Write(row);
            if (probe && active) ui.Probe(node, row);
            if (position && node is GameObject placed) row["position"] = Values.Glance(placed.transform.position);
            if (components || read != null) row["components"] = Inspector.Rows(ui.Parts(node), read);
        }

        private Map AddRow()
        {
            var node = trail[listed];
            var row = new Map { ["id"] = Ids.Of(node), ["name"] = Ui.Of(node).Name(node) };
            if (listed == 0) row["scene"] = sceneName;
            else row["parent"] = Ids.Of(trail[listed - 1]);
            listed++;
            rows.Add(row);
            return row;
        }
    }
}
