// What the collections share. bind/iteration.rs describes `Start` and `Step`, with which `foreach` makes no object.
using Scenewright.Internal;

namespace System.Collections.Generic
{
    public interface IEnumerable<out T> : IEnumerable { IEnumerator<T> GetEnumerator(); }

    public interface IEnumerator<out T> : IEnumerator, IDisposable
    {
        T Current { get; }
        bool MoveNext();
        void Dispose();
    }

    public interface IReadOnlyCollection<out T> : IEnumerable<T> { int Count { get; } }
    public interface IReadOnlyList<out T> : IReadOnlyCollection<T> { T this[int index] { get; } }

    public interface ICollection<T> : IEnumerable<T>
    {
        int Count { get; }
        void Add(T item);
        void Clear();
        bool Contains(T item);
        bool Remove(T item);
    }

    public interface IList<T> : ICollection<T>
    {
        T this[int index] { get; set; }
        int IndexOf(T item);
        void Insert(int index, T item);
        void RemoveAt(int index);
    }

    public interface IComparer<in T> { int Compare(T x, T y); }
}

namespace Scenewright.Internal
{
    using System;
    using System.Collections.Generic;
    using static Scenewright.Internal.Objects;

    public abstract class Collection
    {
        protected int count;
        // An enumeration keeps this object, and a change drops it. That takes one extern, where counting takes three.
        protected object stamp;

        public int Count => count;

        protected object Watch() => stamp ??= new object();

        protected void Check(object seen)
        {
            if (stamp != seen) Library.Halt("InvalidOperationException: the collection was changed during its enumeration.");
        }
    }

    // An array as one of the interfaces above.
    public sealed class ArrayView<T> : IList<T>, IReadOnlyList<T>
    {
        readonly T[] items;

        public ArrayView(T[] items) { this.items = items; }

        public int Count => items.Length;
        public T this[int index] { get => items[index]; set => items[index] = value; }
        public int IndexOf(T item) => Sequences.IndexOf(items, item, 0, items.Length);
        public bool Contains(T item) => IndexOf(item) >= 0;
        public void Add(T item) => Refuse();
        public void Insert(int index, T item) => Refuse();
        public void RemoveAt(int index) => Refuse();
        public void Clear() => Refuse();
        public bool Remove(T item) => Refuse();
        public IEnumerator<T> GetEnumerator() => new Enumerator(items);

        static bool Refuse()
        {
            Library.Halt("NotSupportedException: an array has a fixed size.");
            return false;
        }

        sealed class Enumerator : IEnumerator<T>
        {
            readonly T[] items;
            int at = -1;

            public Enumerator(T[] items) { this.items = items; }

            public T Current => items[at];
            public bool MoveNext() => ++at < items.Length;
            public void Dispose() { }
        }
    }

    static class Sequences
    {
        public static ArrayView<T> View<T>(T[] items) => items == null ? null : new ArrayView<T>(items);
        public static ArrayView<char> View(string text) => View(text?.ToCharArray());

        public static T[] Resized<T>(T[] items, int count, int size)
        {
            T[] resized = new T[size];
            Array.Copy(items, resized, count);
            return resized;
        }

        public static int IndexOf<T>(T[] items, T wanted, int start, int count)
        {
            if (!IsOwn<T>()) return Array.IndexOf((Array)items, (object)wanted, start, count);
            for (int end = start + count; start < end; start++)
                if (Same(items[start], wanted)) return start;
            return -1;
        }

        public static void CheckRange(int start, int length, int count)
        {
            if (start < 0 || length < 0 || length > count - start) OutOfRange();
        }

        public static void OutOfRange() => Library.Halt("ArgumentOutOfRangeException: the index or count is outside the collection.");
        public static void Empty() => Library.Halt("InvalidOperationException: the collection is empty.");

        // For string.Join and string.Concat.
        public static string Concat<T>(IEnumerable<T> values) => Join("", values);
        public static string Join<T>(char separator, IEnumerable<T> values) => Join(separator.ToString(), values);

        public static string Join<T>(string separator, IEnumerable<T> values)
        {
            var texts = new List<string>();
            foreach (T value in values) texts.Add("" + value);
            return string.Join(separator, texts.ToArray());
        }
    }
}
