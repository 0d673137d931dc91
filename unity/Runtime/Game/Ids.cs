using System;
using System.Collections.Generic;
using System.Linq;

namespace Scenewright
{
    /// <summary>Numbers for GameObjects and elements. Unity's own ids change type between versions, and elements have none.</summary>
    internal static class Ids
    {
        private const int FirstSweep = 4096;
        private static readonly Dictionary<object, int> IdOf = new Dictionary<object, int>();
        private static readonly Dictionary<int, object> NodeOf = new Dictionary<int, object>();
        private static int last, nextSweep = FirstSweep;

        public static int Of(object node)
        {
            if (IdOf.TryGetValue(node, out var id)) return id;
            if (IdOf.Count >= nextSweep) Sweep();
            NodeOf[++last] = node;
            return IdOf[node] = last;
        }

        /// <summary>Null if it is unknown or gone.</summary>
        public static object Find(object id) => id is double number && NodeOf.TryGetValue((int)number, out var node) && Ui.Of(node).Exists(node) ? node : null;

        public static void Clear()
        {
            IdOf.Clear();
            NodeOf.Clear();
            (last, nextSweep) = (0, FirstSweep);
        }

        private static void Sweep()
        {
            foreach (var gone in NodeOf.Where(pair => !Ui.Of(pair.Value).Exists(pair.Value)).ToList())
            {
                NodeOf.Remove(gone.Key);
                IdOf.Remove(gone.Value);
            }
            nextSweep = Math.Max(FirstSweep, IdOf.Count * 2);
        }
    }
}
