// Dictionary and HashSet.
using System;
using static Scenewright.Internal.Objects;

namespace Scenewright.Internal
{
    // Entries are numbered from 1. A new key takes the entry that was freed last, or else the next: that gives .NET's
    // order of enumeration, whatever the hash codes are.
    public abstract class Table<K> : Collection
    {
        protected K[] keys;
        protected int used;
        int[] codes, buckets;
        // The next entry in the same bucket, or for a free entry the complement of the next free one.
        protected int[] links;
        int free;

        protected Table(int capacity)
        {
            if (capacity < 0) Sequences.OutOfRange();
            int size = capacity + 6 | 1;
            keys = new K[size];
            codes = new int[size];
            links = new int[size];
            buckets = new int[size];
        }

        // It gives 0 if the key is absent.
        protected int Find(K key, int code)
        {
            int[] heads = buckets;
            int at = heads[code % heads.Length];
            while (at > 0 && !((!IsOwn<K>() || codes[at] == code) && Same(keys[at], key))) at = links[at];
            return at;
        }

        protected int Insert(K key, int code)
        {
            int at = free;
            if (at > 0) free = ~links[at];
            else if ((at = ++used) == keys.Length) Grow(at);
            keys[at] = key;
            codes[at] = code;
            Link(at, code);
            count++;
            stamp = null;
            return at;
        }

        void Link(int at, int code)
        {
            int[] heads = buckets;
            int bucket = code % heads.Length;
            links[at] = heads[bucket];
            heads[bucket] = at;
        }

        void Grow(int old)
        {
            int size = old * 2 + 3;
            keys = Sequences.Resized(keys, old, size);
            int[] known = codes = Sequences.Resized(codes, old, size);
            links = new int[size];
            buckets = new int[size];
            for (int at = 1; at < old; at++) Link(at, known[at]);
        }

        protected void Delete(int at)
        {
            int[] heads = buckets, next = links;
            int bucket = codes[at] % heads.Length, before = heads[bucket];
            if (before == at) heads[bucket] = next[at];
            else
            {
                while (next[before] != at) before = next[before];
                next[before] = next[at];
            }
            next[at] = ~free;
            free = at;
            Array.Clear(keys, at, 1);
            count--;
        }

        protected void Empty()
        {
            if (used == 0) return;
            Array.Clear(keys, 0, used + 1);
            Array.Clear(buckets, 0, buckets.Length);
            used = count = free = 0;
        }

        // Moves to the next entry that is in use.
        protected bool Advance(object seen, ref int at)
        {
            Check(seen);
            int last = used;
            while (at < last)
                if (links[++at] >= 0) return true;
            return false;
        }

        protected void CopyOut<T>(T[] from, T[] array, int index)
        {
            Sequences.CheckRange(index, count, array.Length);
            for (int at = 1; at <= used; at++)
                if (links[at] >= 0) array[index++] = from[at];
        }
    }
}

namespace System.Collections.Generic
{
    using Scenewright.Internal;

    public readonly struct KeyValuePair<TKey, TValue>
    {
        public KeyValuePair(TKey key, TValue value) { Key = key; Value = value; }

        public TKey Key { get; }
        public TValue Value { get; }

        public void Deconstruct(out TKey key, out TValue value) { key = Key; value = Value; }
        public override string ToString() => "[" + Key + ", " + Value + "]";
    }

    public interface IReadOnlyDictionary<TKey, TValue> : IReadOnlyCollection<KeyValuePair<TKey, TValue>>
    {
        TValue this[TKey key] { get; }
        IEnumerable<TKey> Keys { get; }
        IEnumerable<TValue> Values { get; }
        bool ContainsKey(TKey key);
        bool TryGetValue(TKey key, out TValue value);
    }

    public class Dictionary<TKey, TValue> : Table<TKey>, IReadOnlyDictionary<TKey, TValue>
    {
        TValue[] values;

        public Dictionary() : this(0) { }
        public Dictionary(int capacity) : base(capacity) { values = new TValue[keys.Length]; }

        public Dictionary(IEnumerable<KeyValuePair<TKey, TValue>> collection) : this(0)
        {
            foreach (var pair in collection) Add(pair.Key, pair.Value);
        }

        // A null key halts here.
        static int Code(TKey key) => key.GetHashCode() & int.MaxValue;

        public TValue this[TKey key]
        {
            get
            {
                int at = Find(key, Code(key));
                if (at == 0) Library.Halt("KeyNotFoundException: the dictionary lacks the key.");
                return values[at];
            }
            set
            {
                int code = Code(key), at = Find(key, code);
                if (at > 0) values[at] = value;
                else Put(key, code, value);
            }
        }

        void Put(TKey key, int code, TValue value)
        {
            int at = Insert(key, code);
            TValue[] all = values;
            if (at == all.Length) values = all = Sequences.Resized(all, at, keys.Length);
            all[at] = value;
        }

        public void Add(TKey key, TValue value)
        {
            if (!TryAdd(key, value)) Library.Halt("ArgumentException: the dictionary already has the key.");
        }

        public bool TryAdd(TKey key, TValue value)
        {
            int code = Code(key);
            if (Find(key, code) > 0) return false;
            Put(key, code, value);
            return true;
        }

        public bool ContainsKey(TKey key) => Find(key, Code(key)) > 0;

        public bool TryGetValue(TKey key, out TValue value)
        {
            int at = Find(key, Code(key));
            value = at > 0 ? values[at] : default;
            return at > 0;
        }

        public TValue GetValueOrDefault(TKey key, TValue defaultValue = default) => TryGetValue(key, out TValue value) ? value : defaultValue;

        public bool ContainsValue(TValue value)
        {
            for (int at = 1; at <= used; at++)
                if (links[at] >= 0 && Same(values[at], value)) return true;
            return false;
        }

        public bool Remove(TKey key) => Remove(key, out _);

        public bool Remove(TKey key, out TValue value)
        {
            int at = Find(key, Code(key));
            value = default;
            if (at == 0) return false;
            value = values[at];
            Array.Clear(values, at, 1);
            Delete(at);
            return true;
        }

        public void Clear()
        {
            Array.Clear(values, 0, used + 1);
            Empty();
        }

        public KeyCollection Keys => new KeyCollection(this);
        public ValueCollection Values => new ValueCollection(this);
        IEnumerable<TKey> IReadOnlyDictionary<TKey, TValue>.Keys => Keys;
        IEnumerable<TValue> IReadOnlyDictionary<TKey, TValue>.Values => Values;

        void Start(out object seen, out int at)
        {
            seen = Watch();
            at = 0;
        }

        bool Step(object seen, ref int at, ref KeyValuePair<TKey, TValue> item)
        {
            if (!Advance(seen, ref at)) return false;
            item = new KeyValuePair<TKey, TValue>(keys[at], values[at]);
            return true;
        }

        public Enumerator GetEnumerator() => new Enumerator(this);
        IEnumerator<KeyValuePair<TKey, TValue>> IEnumerable<KeyValuePair<TKey, TValue>>.GetEnumerator() => new Enumerator(this);

        public sealed class Enumerator : IEnumerator<KeyValuePair<TKey, TValue>>
        {
            readonly Dictionary<TKey, TValue> owner;
            object seen;
            int at;
            KeyValuePair<TKey, TValue> item;

            public Enumerator(Dictionary<TKey, TValue> owner) { (this.owner = owner).Start(out seen, out at); }

            public KeyValuePair<TKey, TValue> Current => item;
            public bool MoveNext() => owner.Step(seen, ref at, ref item);
            public void Dispose() { }
        }

        public sealed class KeyCollection : IReadOnlyCollection<TKey>
        {
            readonly Dictionary<TKey, TValue> owner;

            public KeyCollection(Dictionary<TKey, TValue> dictionary) { owner = dictionary; }

            public int Count => owner.Count;
            public void CopyTo(TKey[] array, int index) => owner.CopyOut(owner.keys, array, index);
            public IEnumerator<TKey> GetEnumerator() => new Enumerator(owner.GetEnumerator());

            void Start(out Dictionary<TKey, TValue> table, out object seen, out int at) => (table = owner).Start(out seen, out at);

            static bool Step(Dictionary<TKey, TValue> table, object seen, ref int at, ref TKey item)
            {
                if (!table.Advance(seen, ref at)) return false;
                item = table.keys[at];
                return true;
            }

            sealed class Enumerator : IEnumerator<TKey>
            {
                readonly Dictionary<TKey, TValue>.Enumerator pairs;

                public Enumerator(Dictionary<TKey, TValue>.Enumerator pairs) { this.pairs = pairs; }

                public TKey Current => pairs.Current.Key;
                public bool MoveNext() => pairs.MoveNext();
                public void Dispose() { }
            }
        }

        public sealed class ValueCollection : IReadOnlyCollection<TValue>
        {
            readonly Dictionary<TKey, TValue> owner;

            public ValueCollection(Dictionary<TKey, TValue> dictionary) { owner = dictionary; }

            public int Count => owner.Count;
            public void CopyTo(TValue[] array, int index) => owner.CopyOut(owner.values, array, index);
            public IEnumerator<TValue> GetEnumerator() => new Enumerator(owner.GetEnumerator());

            void Start(out Dictionary<TKey, TValue> table, out object seen, out int at) => (table = owner).Start(out seen, out at);

            static bool Step(Dictionary<TKey, TValue> table, object seen, ref int at, ref TValue item)
            {
                if (!table.Advance(seen, ref at)) return false;
                item = table.values[at];
                return true;
            }

            sealed class Enumerator : IEnumerator<TValue>
            {
                readonly Dictionary<TKey, TValue>.Enumerator pairs;

                public Enumerator(Dictionary<TKey, TValue>.Enumerator pairs) { this.pairs = pairs; }

                public TValue Current => pairs.Current.Value;
                public bool MoveNext() => pairs.MoveNext();
                public void Dispose() { }
            }
        }
    }

    public class HashSet<T> : Table<T>, ICollection<T>, IReadOnlyCollection<T>
    {
        public HashSet() : base(0) { }
        public HashSet(int capacity) : base(capacity) { }
        public HashSet(IEnumerable<T> collection) : base(0) { UnionWith(collection); }

        static int Code(T item) => Hash(item) & int.MaxValue;

        public bool Add(T item)
        {
            int code = Code(item);
            if (Find(item, code) > 0) return false;
            Insert(item, code);
            return true;
        }

        void ICollection<T>.Add(T item) => Add(item);
        public bool Contains(T item) => Find(item, Code(item)) > 0;
        public void Clear() => Empty();
        public void CopyTo(T[] array, int arrayIndex = 0) => CopyOut(keys, array, arrayIndex);

        public bool TryGetValue(T equalValue, out T actualValue)
        {
            int at = Find(equalValue, Code(equalValue));
            actualValue = at > 0 ? keys[at] : default;
            return at > 0;
        }

        public bool Remove(T item)
        {
            int at = Find(item, Code(item));
            if (at == 0) return false;
            Delete(at);
            return true;
        }

        public int RemoveWhere(Predicate<T> match)
        {
            int removed = 0;
            for (int at = 1; at <= used; at++)
                if (links[at] >= 0 && keys[at] is var item && match(item) && Remove(item)) removed++;
            return removed;
        }

        public void UnionWith(IEnumerable<T> other) { foreach (T item in other) Add(item); }

        public void ExceptWith(IEnumerable<T> other)
        {
            if (count == 0) return;
            if (other == this) Clear();
            else foreach (T item in other) Remove(item);
        }

        public void IntersectWith(IEnumerable<T> other)
        {
            if (count == 0) return;
            var kept = new HashSet<T>(other);
            if (kept.count == 0 && other is ICollection<T>) Clear();
            for (int at = 1; at <= used; at++)
                if (links[at] >= 0 && !kept.Contains(keys[at])) Delete(at);
        }

        public void SymmetricExceptWith(IEnumerable<T> other)
        {
            if (count == 0) UnionWith(other);
            else if (other == this) Clear();
            else if (other is HashSet<T>)
            {
                foreach (T item in other)
                    if (!Remove(item)) Add(item);
            }
            else
            {
                // .NET adds all the new items first, and then frees entries in their order.
                var shared = new HashSet<T>();
                foreach (T item in new HashSet<T>(other))
                    if (!Add(item)) shared.Add(item);
                for (int at = 1; at <= used; at++)
                    if (links[at] >= 0 && shared.Contains(keys[at])) Delete(at);
            }
        }

        public bool Overlaps(IEnumerable<T> other)
        {
            foreach (T item in other)
                if (Contains(item)) return true;
            return false;
        }

        public bool IsSupersetOf(IEnumerable<T> other)
        {
            foreach (T item in other)
                if (!Contains(item)) return false;
            return true;
        }

        public bool IsSubsetOf(IEnumerable<T> other) => new HashSet<T>(other).IsSupersetOf(this);
        public bool SetEquals(IEnumerable<T> other) => IsSupersetOf(other) && IsSubsetOf(other);
        public bool IsProperSubsetOf(IEnumerable<T> other) => IsSubsetOf(other) && !IsSupersetOf(other);
        public bool IsProperSupersetOf(IEnumerable<T> other) => IsSupersetOf(other) && !IsSubsetOf(other);

        void Start(out object seen, out int at)
        {
            seen = Watch();
            at = 0;
        }

        bool Step(object seen, ref int at, ref T item)
        {
            if (!Advance(seen, ref at)) return false;
            item = keys[at];
            return true;
        }

        public Enumerator GetEnumerator() => new Enumerator(this);
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => new Enumerator(this);

        public sealed class Enumerator : IEnumerator<T>
        {
            readonly HashSet<T> set;
            object seen;
            int at;
            T item;

            public Enumerator(HashSet<T> set) { (this.set = set).Start(out seen, out at); }

            public T Current => item;
            public bool MoveNext() => set.Step(seen, ref at, ref item);
            public void Dispose() { }
        }
    }
}
