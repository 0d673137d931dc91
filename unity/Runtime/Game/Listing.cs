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
        // One map serves every row, as each is written before the next is made.
        private readonly Map row = new Map();
        // The ancestors of the node in hand. The first `listed` of them have rows.
        private readonly List<object> trail = new List<object>();
        private readonly HashSet<object> wanted, onTheWay;
        private readonly GameObject own;
        private readonly string name, only;
        private readonly bool inactive, probe, position, components, below;
        private readonly Map read;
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
            return new Map { ["objects"] = scenes.Append(own.scene).Distinct().SelectMany(Rows), ["screen"] = Ui.ScreenSize(), ["scenes"] = scenes.Select(scene => scene.name) };
        }

        // No recursion: a chain of objects can be deeper than the stack.
        private IEnumerable<Map> Rows(Scene scene)
        {
            var pending = new Stack<(object Node, int Depth, bool ParentActive)>();
            var children = new List<object>();
            var roots = scene.GetRootGameObjects();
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
                var facts = ui.Describe(node);
                if (only != null && facts.Handles == 0 && facts.Operators == null && (only == "handlers" || facts.Text == null)) continue;
                while (listed < depth)
                {
                    BeginRow(scene);
                    row["above"] = true;
                    yield return row;
                }
                BeginRow(scene);
                facts.Write(row);
                AddDetails(ui, node, active);
                yield return row;
            }
        }

        private void BeginRow(Scene scene)
        {
            var node = trail[listed];
            row.Clear();
            (row["id"], row["name"]) = (Ids.Of(node), Ui.Of(node).Name(node));
            if (listed == 0) row["scene"] = scene.name;
            else row["parent"] = Ids.Of(trail[listed - 1]);
            listed++;
        }

        private void AddDetails(Ui ui, object node, bool active)
        {
            if (!active) row["inactive"] = true;
            if (probe && active) ui.Probe(node, row);
            if (position && node is GameObject placed) row["position"] = Values.Glance(placed.transform.position);
            if (components || read != null) row["components"] = Inspector.Rows(ui.Parts(node), read);
        }
    }
}
