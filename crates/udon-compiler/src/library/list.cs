using Scenewright.Internal;
using static Scenewright.Internal.Objects;

namespace System.Collections.Generic
{
    public class List<T> : Collection, IList<T>, IReadOnlyList<T>
    {
        T[] items;

        public List() { items = new T[4]; }
        public List(int capacity) { items = new T[capacity]; }
        public List(T[] collection) { items = Sequences.Resized(collection, count = collection.Length, count); }
        public List(List<T> collection) { items = collection.ToArray(); count = collection.count; }
        public List(IEnumerable<T> collection) : this() { foreach (T item in collection) Add(item); }

        public int Capacity { get => items.Length; set => items = Sequences.Resized(items, count, value); }

        public T this[int index]
        {
            get
            {
                if (index >= count) Sequences.OutOfRange();
                return items[index];
            }
            set
            {
                if (index >= count) Sequences.OutOfRange();
                items[index] = value;
                stamp = null;
            }
        }

        public void Add(T item)
        {
            int at = count;
            T[] all = items;
            if (at == all.Length) all = Grow(at + 1);
            all[at] = item;
            count = at + 1;
            stamp = null;
        }

        T[] Grow(int size) => items = Sequences.Resized(items, count, Math.Max(size, Math.Max(4, items.Length * 2)));

        // Makes a gap.
        T[] Open(int index, int length)
        {
            int before = count, after = before + length;
            if (index < 0 || index > before) Sequences.OutOfRange();
            T[] all = items;
            if (after > all.Length) all = Grow(after);
            Array.Copy(all, index, all, index + length, before - index);
            count = after;
            if (length > 0) stamp = null;
            return all;
        }

        public void Insert(int index, T item) => Open(index, 1)[index] = item;
        public void InsertRange(int index, T[] collection) => Array.Copy(collection, 0, Open(index, collection.Length), index, collection.Length);
        public void InsertRange(int index, List<T> collection) => InsertRange(index, collection.ToArray());
        public void InsertRange(int index, IEnumerable<T> collection) => InsertRange(index, new List<T>(collection));
        public void AddRange(T[] collection) => InsertRange(count, collection);
        public void AddRange(List<T> collection) => InsertRange(count, collection);
        public void AddRange(IEnumerable<T> collection) => AddRange(new List<T>(collection));

        public void Clear()
        {
            Array.Clear(items, 0, count);
            count = 0;
            stamp = null;
        }

        public void RemoveAt(int index)
        {
            int last = count - 1;
            if (index > last) Sequences.OutOfRange();
            T[] all = items;
            Array.Copy(all, index + 1, all, index, last - index);
            Array.Clear(all, last, 1);
            count = last;
            stamp = null;
        }

        public void RemoveRange(int index, int count)
        {
            Sequences.CheckRange(index, count, this.count);
            if (count == 0) return;
            int left = this.count -= count;
            Array.Copy(items, index + count, items, index, left - index);
            Array.Clear(items, left, count);
            stamp = null;
        }

        public bool Remove(T item)
        {
            int at = IndexOf(item);
            if (at < 0) return false;
            RemoveAt(at);
            return true;
        }

        public int RemoveAll(Predicate<T> match)
        {
            int kept = 0;
            for (int at = 0; at < count; at++)
            {
                T item = items[at];
                if (!match(item)) items[kept++] = item;
            }
            int removed = count - kept;
            RemoveRange(kept, removed);
            return removed;
        }

        public bool Contains(T item) => IndexOf(item) >= 0;
        public int IndexOf(T item) => Sequences.IndexOf(items, item, 0, count);
        public int IndexOf(T item, int index) => IndexOf(item, index, count - index);

        public int IndexOf(T item, int index, int count)
        {
            Sequences.CheckRange(index, count, this.count);
            return Sequences.IndexOf(items, item, index, count);
        }

        public int LastIndexOf(T item)
        {
            int at = count - 1;
            while (at >= 0 && !Same(items[at], item)) at--;
            return at;
        }

        public int FindIndex(Predicate<T> match) => Arrays.Search(items, 0, count, match);

        public int FindIndex(int startIndex, Predicate<T> match)
        {
            Sequences.CheckRange(startIndex, 0, count);
            return Arrays.Search(items, startIndex, count, match);
        }

        public int FindLastIndex(Predicate<T> match) => Arrays.SearchBack(items, count, match);
        public T Find(Predicate<T> match) => FindIndex(match) is >= 0 and var at ? items[at] : default;
        public T FindLast(Predicate<T> match) => FindLastIndex(match) is >= 0 and var at ? items[at] : default;
        public bool Exists(Predicate<T> match) => FindIndex(match) >= 0;

        public bool TrueForAll(Predicate<T> match)
        {
            for (int at = 0; at < count; at++)
                if (!match(items[at])) return false;
            return true;
        }

        public List<T> FindAll(Predicate<T> match)
        {
            var found = new List<T>();
            for (int at = 0; at < count; at++)
                if (match(items[at])) found.Add(items[at]);
            return found;
        }

        public List<TOutput> ConvertAll<TOutput>(Converter<T, TOutput> converter)
        {
            var converted = new List<TOutput>(count);
            for (int at = 0; at < count; at++) converted.Add(converter(items[at]));
            return converted;
        }

        public void ForEach(Action<T> action) { foreach (T item in this) action(item); }

        public List<T> GetRange(int index, int count)
        {
            Sequences.CheckRange(index, count, this.count);
            return new List<T>(Slices.Part(items, index, count));
        }

        public T[] ToArray() => Sequences.Resized(items, count, count);
        public void CopyTo(T[] array, int arrayIndex = 0) => Array.Copy(items, 0, array, arrayIndex, count);
        public void TrimExcess() { if (count < items.Length * 9 / 10) Capacity = count; }
        public void Reverse() => Reverse(0, count);

        public void Reverse(int index, int count)
        {
            Sequences.CheckRange(index, count, this.count);
            Array.Reverse((Array)items, index, count);
            stamp = null;
        }

        public void Sort()
        {
            Sorting.Sort(items, count);
            stamp = null;
        }

        public void Sort(Comparison<T> comparison)
        {
            Sorting.Sort(items, count, comparison);
            stamp = null;
        }

        public void Sort(IComparer<T> comparer)
        {
            if (comparer == null) Sort((x, y) => Compare(x, y));
            else Sort(comparer.Compare);
        }

        public int BinarySearch(T item)
        {
            int low = 0, high = count - 1;
            while (low <= high)
            {
                int middle = low + (high - low >> 1), order = Compare(items[middle], item);
                if (order == 0) return middle;
                if (order < 0) low = middle + 1;
                else high = middle - 1;
            }
            return ~low;
        }

        void Start(out object seen, out T[] all, out int at, out int end)
        {
            all = items;
            seen = Watch();
            at = 0;
            end = count;
        }

        bool Step(object seen, T[] all, ref int at, int end, ref T item)
        {
            Check(seen);
            if (at >= end) return false;
            item = all[at];
            at++;
            return true;
        }

        public Enumerator GetEnumerator() => new Enumerator(this);
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => new Enumerator(this);

        public sealed class Enumerator : IEnumerator<T>
        {
            readonly List<T> list;
            object seen;
            T[] all;
            int at, end;
            T item;

            public Enumerator(List<T> list) { (this.list = list).Start(out seen, out all, out at, out end); }

            public T Current => item;
            public bool MoveNext() => list.Step(seen, all, ref at, end, ref item);
            public void Dispose() { }
        }
    }
}
