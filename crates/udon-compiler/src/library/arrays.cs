// Multidimensional arrays, indices and ranges, and the static methods of Array that Udon lacks.
using System;
using System.Collections.Generic;
using Scenewright.Internal;

namespace System
{
    public readonly struct Index
    {
        public Index(int value, bool fromEnd = false)
        {
            if (value < 0) Sequences.OutOfRange();
            Value = value;
            IsFromEnd = fromEnd;
        }

        public int Value { get; }
        public bool IsFromEnd { get; }
        public static Index Start => new Index(0);
        public static Index End => new Index(0, true);

        public static Index FromStart(int value) => new Index(value);
        public static Index FromEnd(int value) => new Index(value, true);
        public static implicit operator Index(int value) => new Index(value);
        public int GetOffset(int length) => IsFromEnd ? length - Value : Value;
        public override string ToString() => (IsFromEnd ? "^" : "") + Value;
    }

    public readonly struct Range
    {
        public Range(Index start, Index end) { Start = start; End = end; }

        public Index Start { get; }
        public Index End { get; }
        public static Range All => ..;

        public static Range StartAt(Index start) => start..;
        public static Range EndAt(Index end) => ..end;
        public override string ToString() => Start + ".." + End;

        public (int Offset, int Length) GetOffsetAndLength(int length)
        {
            int start = Start.GetOffset(length), count = End.GetOffset(length) - start;
            Sequences.CheckRange(start, count, length);
            return (start, count);
        }
    }
}

namespace Scenewright.Internal
{
    sealed class Rank2<T> { }
    sealed class Rank3<T> { }
    sealed class Rank4<T> { }
    sealed class Rank5<T> { }
    sealed class Rank6<T> { }
    sealed class Rank7<T> { }
    sealed class Rank8<T> { }

    static class Slices
    {
        public static Index FromEnd(int count) => new Index(count, true);
        public static Range Between(Index start, Index end) => new Range(start, end);

        public static T[] Part<T>(T[] array, int start, int length)
        {
            T[] part = new T[length];
            Array.Copy(array, start, part, 0, length);
            return part;
        }
    }

    static class Arrays
    {
        public static int Search<T>(T[] items, int at, int end, Predicate<T> match)
        {
            for (; at < end; at++)
                if (match(items[at])) return at;
            return -1;
        }

        public static int SearchBack<T>(T[] items, int end, Predicate<T> match)
        {
            while (--end >= 0 && !match(items[end])) { }
            return end;
        }
    }

    // These are found as members of Array.
    static class ArrayStatics
    {
        public static T[] Empty<T>() => new T[0];
        public static void Fill<T>(T[] array, T value) { for (int at = array.Length - 1; at >= 0; at--) array[at] = value; }

        public static void Resize<T>(ref T[] array, int newSize)
        {
            if (array == null) array = new T[newSize];
            else if (array.Length != newSize) array = Sequences.Resized(array, Math.Min(array.Length, newSize), newSize);
        }

        public static void Sort<T>(T[] array, Comparison<T> comparison) => Sorting.Sort(array, array.Length, comparison);

        public static void Sort<T>(T[] array, IComparer<T> comparer)
        {
            if (comparer == null) Sorting.Sort(array, array.Length);
            else Sorting.Sort(array, array.Length, comparer.Compare);
        }

        public static int FindIndex<T>(T[] array, Predicate<T> match) => Arrays.Search(array, 0, array.Length, match);
        public static int FindLastIndex<T>(T[] array, Predicate<T> match) => Arrays.SearchBack(array, array.Length, match);
        public static T Find<T>(T[] array, Predicate<T> match) => FindIndex(array, match) is >= 0 and var at ? array[at] : default;
        public static T FindLast<T>(T[] array, Predicate<T> match) => FindLastIndex(array, match) is >= 0 and var at ? array[at] : default;
        public static bool Exists<T>(T[] array, Predicate<T> match) => FindIndex(array, match) >= 0;
        public static T[] FindAll<T>(T[] array, Predicate<T> match) => new List<T>(array).FindAll(match).ToArray();
        public static void ForEach<T>(T[] array, Action<T> action) { foreach (T item in array) action(item); }

        public static bool TrueForAll<T>(T[] array, Predicate<T> match)
        {
            foreach (T item in array)
                if (!match(item)) return false;
            return true;
        }

        public static TOutput[] ConvertAll<TInput, TOutput>(TInput[] array, Converter<TInput, TOutput> converter)
        {
            TOutput[] converted = new TOutput[array.Length];
            for (int at = 0; at < converted.Length; at++) converted[at] = converter(array[at]);
            return converted;
        }
    }
}
