using System.Collections.Generic;
using System.Linq;
using System.Threading;
using UnityEngine;

namespace Scenewright
{
    /// <summary>The newest entries of the game's log, from any thread.</summary>
    internal sealed class GameLog
    {
        private const int Capacity = 1000, MaxCharacters = 4000;
        private readonly Queue<Entry> entries = new Queue<Entry>();
        private readonly int mainThread = Thread.CurrentThread.ManagedThreadId;
        private long newest;

        /// <summary>The last frame that was seen, for threads that may not ask Unity.</summary>
        public int Frame { get; set; }

        public long Newest => Interlocked.Read(ref newest);

        public void Add(string message, string stack, LogType type)
        {
            // Unity also logs from serialization, where asking for the frame would throw. The next frame is the likely one.
            var frame = Thread.CurrentThread.ManagedThreadId == mainThread && !Answering ? Frame + 1 : Frame;
            var level = type == LogType.Log ? "info" : type == LogType.Warning ? "warning" : "error";
            lock (entries)
            {
                if (entries.Count == Capacity) entries.Dequeue();
                entries.Enqueue(new Entry { Number = Interlocked.Increment(ref newest), Frame = frame, Level = level, Message = Cut(message), Stack = Cut(stack) });
            }
        }

        /// <summary>True while the link itself runs, at the end of <see cref="Frame"/>.</summary>
        public bool Answering { get; set; }

        /// <summary>The entries are taken when the result is written, so they include what a listing before them has logged.</summary>
        public Map After(long number) => new Map { ["entries"] = Rows(number) };

        private IEnumerable<Map> Rows(long after)
        {
            List<Entry> newer;
            lock (entries) newer = entries.Where(entry => entry.Number > after).ToList();
            foreach (var entry in newer)
                yield return new Map { ["number"] = entry.Number, ["frame"] = entry.Frame, ["level"] = entry.Level, ["message"] = entry.Message, ["stack"] = entry.Stack };
        }

        private static string Cut(string text) => text?.Length > MaxCharacters ? text.Substring(0, MaxCharacters) + "…" : text ?? "";

        private struct Entry
        {
            public long Number;
            public int Frame;
            public string Level, Message, Stack;
        }
    }
}
