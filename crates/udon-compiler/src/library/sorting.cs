// Sorting in the steps that .NET documents (introsort), because programs can see where equal items land.
using System;
using static Scenewright.Internal.Objects;

namespace Scenewright.Internal
{
    static class Sorting
    {
        public static void Sort<T>(T[] items, int count)
        {
            if (IsOwn<T>()) Sort(items, count, (x, y) => Compare(x, y));
            else Array.Sort((Array)items, 0, count);
        }

        public static void Sort<T>(T[] items, int count, Comparison<T> order)
        {
            if (order == null) Library.Halt("ArgumentNullException: there is no comparison to sort by.");
            int depth = 0;
            for (int rest = count; rest > 0; rest >>= 1) depth += 2;
            SortBetween(items, 0, count - 1, depth, order);
        }

        static void SortBetween<T>(T[] items, int first, int last, int depth, Comparison<T> order)
        {
            while (last - first >= 16)
            {
                if (depth-- == 0)
                {
                    SortByHeap(items, first, last - first + 1, order);
                    return;
                }
                int split = Partition(items, first, last, order);
                SortBetween(items, split + 1, last, depth, order);
                last = split - 1;
            }
            if (last - first == 1) Order(items, first, last, order);
            else if (last - first == 2) OrderThree(items, first, first + 1, last, order);
            else
                for (int next = first + 1; next <= last; next++)
                {
                    T item = items[next];
                    int at = next;
                    while (at > first && at - 1 is var before && items[before] is var other && order(item, other) < 0)
                    {
                        items[at] = other;
                        at = before;
                    }
                    items[at] = item;
                }
        }

        static void Swap<T>(T[] items, int a, int b)
        {
            T kept = items[a];
            items[a] = items[b];
            items[b] = kept;
        }

        static void Order<T>(T[] items, int a, int b, Comparison<T> order)
        {
            if (order(items[a], items[b]) > 0) Swap(items, a, b);
        }

        static void OrderThree<T>(T[] items, int a, int b, int c, Comparison<T> order)
        {
            Order(items, a, b, order);
            Order(items, a, c, order);
            Order(items, b, c, order);
        }

        static int Partition<T>(T[] items, int first, int last, Comparison<T> order)
        {
            int middle = first + (last - first >> 1), left = first, right = last - 1;
            OrderThree(items, first, middle, last, order);
            T pivot = items[middle];
            Swap(items, middle, right);
            while (true)
            {
                while (order(items[++left], pivot) < 0) { }
                while (order(pivot, items[--right]) < 0) { }
                // Only a comparison that contradicts itself leads out of the range.
                if (left > last || right < first) Library.Halt("ArgumentException: the comparison gives inconsistent results.");
                if (left >= right) break;
                Swap(items, left, right);
            }
            Swap(items, left, last - 1);
            return left;
        }

        static void SortByHeap<T>(T[] items, int first, int count, Comparison<T> order)
        {
            for (int at = count / 2; at > 0; at--) Sink(items, first - 1, at, count, order);
            while (count > 1)
            {
                Swap(items, first, first + --count);
                Sink(items, first - 1, 1, count, order);
            }
        }

        // The heap's places are numbered from 1, after `origin`.
        static void Sink<T>(T[] items, int origin, int at, int count, Comparison<T> order)
        {
            for (int child = at * 2; child <= count; at = child, child *= 2)
            {
                if (child < count && order(items[origin + child], items[origin + child + 1]) < 0) child++;
                if (order(items[origin + at], items[origin + child]) >= 0) return;
                Swap(items, origin + at, origin + child);
            }
        }
    }
}
