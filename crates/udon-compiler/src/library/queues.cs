using Scenewright.Internal;

namespace System.Collections.Generic
{
    public class Stack<T> : Collection, IReadOnlyCollection<T>
    {
        T[] items;

        public Stack() { items = new T[4]; }
        public Stack(int capacity) { items = new T[capacity]; }
        public Stack(IEnumerable<T> collection) : this() { foreach (T item in collection) Push(item); }

        public void Push(T item)
        {
            int at = count;
            T[] all = items;
            if (at == all.Length) items = all = Sequences.Resized(all, at, at * 2 + 4);
            all[at] = item;
            count = at + 1;
            stamp = null;
        }

        public T Peek()
        {
            int at = count - 1;
            if (at < 0) Sequences.Empty();
            return items[at];
        }

        public T Pop()
        {
            int at = count - 1;
            if (at < 0) Sequences.Empty();
            T[] all = items;
            T item = all[at];
            Array.Clear(all, at, 1);
            count = at;
            stamp = null;
            return item;
        }

        public bool TryPeek(out T result)
        {
            bool hasItem = count > 0;
            result = hasItem ? Peek() : default;
            return hasItem;
        }

        public bool TryPop(out T result)
        {
            bool hasItem = count > 0;
            result = hasItem ? Pop() : default;
            return hasItem;
        }

        public void Clear()
        {
            Array.Clear(items, 0, count);
            count = 0;
            stamp = null;
        }

        public bool Contains(T item) => Sequences.IndexOf(items, item, 0, count) >= 0;
        public void CopyTo(T[] array, int arrayIndex) => Array.Copy(ToArray(), 0, array, arrayIndex, count);
        public void TrimExcess() { }

        public T[] ToArray()
        {
            T[] all = Sequences.Resized(items, count, count);
            Array.Reverse((Array)all);
            return all;
        }

        void Start(out object seen, out T[] all, out int at)
        {
            all = items;
            seen = Watch();
            at = count;
        }

        bool Step(object seen, T[] all, ref int at, ref T item)
        {
            Check(seen);
            if (at == 0) return false;
            item = all[--at];
            return true;
        }

        public Enumerator GetEnumerator() => new Enumerator(this);
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => new Enumerator(this);

        public sealed class Enumerator : IEnumerator<T>
        {
            readonly Stack<T> stack;
            object seen;
            T[] all;
            int at;
            T item;

            public Enumerator(Stack<T> stack) { (this.stack = stack).Start(out seen, out all, out at); }

            public T Current => item;
            public bool MoveNext() => stack.Step(seen, all, ref at, ref item);
            public void Dispose() { }
        }
    }

    // The items lie from `head` on. At the end of the array they move to the front of one with as much room again.
    public class Queue<T> : Collection, IReadOnlyCollection<T>
    {
        T[] items;
        int head;

        public Queue() { items = new T[8]; }
        public Queue(int capacity) { items = new T[capacity]; }
        public Queue(IEnumerable<T> collection) : this() { foreach (T item in collection) Enqueue(item); }

        public void Enqueue(T item)
        {
            int length = count, at = head + length;
            T[] all = items;
            if (at == all.Length) all = MakeRoom(at = length);
            all[at] = item;
            count = length + 1;
            stamp = null;
        }

        T[] MakeRoom(int length)
        {
            T[] all = items;
            if (length * 2 < all.Length)
            {
                Array.Copy(all, head, all, 0, length);
                Array.Clear(all, length, all.Length - length);
            }
            else Array.Copy(all, head, items = new T[all.Length * 2 + 4], 0, length);
            head = 0;
            return items;
        }

        public T Peek()
        {
            if (count == 0) Sequences.Empty();
            return items[head];
        }

        public T Dequeue()
        {
            int length = count, at = head;
            if (length == 0) Sequences.Empty();
            count = length - 1;
            head = at + 1;
            stamp = null;
            return items[at];
        }

        public bool TryPeek(out T result)
        {
            bool hasItem = count > 0;
            result = hasItem ? Peek() : default;
            return hasItem;
        }

        public bool TryDequeue(out T result)
        {
            bool hasItem = count > 0;
            result = hasItem ? Dequeue() : default;
            return hasItem;
        }

        public void Clear()
        {
            Array.Clear(items, 0, head + count);
            head = count = 0;
            stamp = null;
        }

        public bool Contains(T item) => Sequences.IndexOf(items, item, head, count) >= 0;
        public T[] ToArray() => Slices.Part(items, head, count);
        public void CopyTo(T[] array, int arrayIndex) => Array.Copy(items, head, array, arrayIndex, count);
        public void TrimExcess() { }

        void Start(out object seen, out T[] all, out int at, out int end)
        {
            all = items;
            seen = Watch();
            at = head;
            end = at + count;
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
            readonly Queue<T> queue;
            object seen;
            T[] all;
            int at, end;
            T item;

            public Enumerator(Queue<T> queue) { (this.queue = queue).Start(out seen, out all, out at, out end); }

            public T Current => item;
            public bool MoveNext() => queue.Step(seen, all, ref at, end, ref item);
            public void Dispose() { }
        }
    }
}
