// Delegates and nullable values. lower/delegates.rs describes how a delegate is stored.
namespace System
{
    public sealed class Nullable<T> { }

    public delegate void Action();
    public delegate TResult Func<out TResult>();
    public delegate void Action<in T>(T obj);
    public delegate TResult Func<in T, out TResult>(T arg);
    public delegate void Action<in T1, in T2>(T1 arg1, T2 arg2);
    public delegate TResult Func<in T1, in T2, out TResult>(T1 arg1, T2 arg2);
    public delegate void Action<in T1, in T2, in T3>(T1 arg1, T2 arg2, T3 arg3);
    public delegate TResult Func<in T1, in T2, in T3, out TResult>(T1 arg1, T2 arg2, T3 arg3);
    public delegate void Action<in T1, in T2, in T3, in T4>(T1 arg1, T2 arg2, T3 arg3, T4 arg4);
    public delegate TResult Func<in T1, in T2, in T3, in T4, out TResult>(T1 arg1, T2 arg2, T3 arg3, T4 arg4);
    public delegate void Action<in T1, in T2, in T3, in T4, in T5>(T1 arg1, T2 arg2, T3 arg3, T4 arg4, T5 arg5);
    public delegate TResult Func<in T1, in T2, in T3, in T4, in T5, out TResult>(T1 arg1, T2 arg2, T3 arg3, T4 arg4, T5 arg5);
    public delegate void Action<in T1, in T2, in T3, in T4, in T5, in T6>(T1 arg1, T2 arg2, T3 arg3, T4 arg4, T5 arg5, T6 arg6);
    public delegate TResult Func<in T1, in T2, in T3, in T4, in T5, in T6, out TResult>(T1 arg1, T2 arg2, T3 arg3, T4 arg4, T5 arg5, T6 arg6);
    public delegate void Action<in T1, in T2, in T3, in T4, in T5, in T6, in T7>(T1 arg1, T2 arg2, T3 arg3, T4 arg4, T5 arg5, T6 arg6, T7 arg7);
    public delegate TResult Func<in T1, in T2, in T3, in T4, in T5, in T6, in T7, out TResult>(T1 arg1, T2 arg2, T3 arg3, T4 arg4, T5 arg5, T6 arg6, T7 arg7);
    public delegate void Action<in T1, in T2, in T3, in T4, in T5, in T6, in T7, in T8>(T1 arg1, T2 arg2, T3 arg3, T4 arg4, T5 arg5, T6 arg6, T7 arg7, T8 arg8);
    public delegate TResult Func<in T1, in T2, in T3, in T4, in T5, in T6, in T7, in T8, out TResult>(T1 arg1, T2 arg2, T3 arg3, T4 arg4, T5 arg5, T6 arg6, T7 arg7, T8 arg8);
    public delegate bool Predicate<in T>(T obj);
    public delegate int Comparison<in T>(T x, T y);
    public delegate TOutput Converter<in TInput, out TOutput>(TInput input);
}

namespace Scenewright.Internal
{
    using System;

    static class Nullables
    {
        public static object Present(object value)
        {
            if (value == null) Library.Halt("InvalidOperationException: the nullable has no value.");
            return value;
        }

        public static T GetValueOrDefault<T>(T? value) where T : struct => value ?? default(T);
        public static T GetValueOrDefault<T>(T? value, T defaultValue) where T : struct => value ?? defaultValue;
        public static string ToString<T>(T? value) where T : struct => value?.ToString() ?? "";
        public static int GetHashCode<T>(T? value) where T : struct => value?.GetHashCode() ?? 0;
        public static bool Equals<T>(T? value, object other) where T : struct => value?.Equals(other) ?? other == null;
    }

    static class Delegates
    {
        // In a bound call, this stands for the local function.
        public static void LocalFunction() { }

        public static void CheckTarget(object target)
        {
            if (target == null) Library.Halt("NullReferenceException: a delegate was made of a method of null.");
        }

        static object[] Parts(object[] all) => all[0] == null ? all : new object[] { null, null, all };

        public static object[] Combine(object[] first, object[] second)
        {
            if (first == null) return second;
            if (second == null) return first;
            first = Parts(first);
            second = Parts(second);
            int length = first.Length, added = second.Length - 2;
            object[] both = new object[length + added];
            Array.Copy(first, both, length);
            Array.Copy(second, 2, both, length, added);
            return both;
        }

        // Takes out the last run of parts that are those of `unwanted`.
        public static object[] Remove(object[] all, object[] unwanted)
        {
            if (all == null || unwanted == null) return all;
            object[] parts = Parts(all);
            unwanted = Parts(unwanted);
            int count = unwanted.Length - 2, length = parts.Length - count;
            for (int at = length; at >= 2; at--)
            {
                if (!HasRun(parts, at, unwanted)) continue;
                if (length == 2) return null;
                object[] rest = new object[length];
                Array.Copy(parts, rest, at);
                Array.Copy(parts, at + count, rest, at, length - at);
                return length == 3 ? (object[])rest[2] : rest;
            }
            return all;
        }

        public static bool AreEqual(object[] first, object[] second)
        {
            if (first == null || second == null) return first == second;
            first = Parts(first);
            second = Parts(second);
            return first.Length == second.Length && HasRun(first, 2, second);
        }

        static bool HasRun(object[] parts, int start, object[] run)
        {
            for (int at = 2; at < run.Length; at++)
                if (!IsSame((object[])parts[start++], (object[])run[at])) return false;
            return true;
        }

        static bool IsSame(object[] first, object[] second)
        {
            if (first == second) return true;
            int code = (int)first[1];
            if (first[0] != second[0] || code != (int)second[1] || (code & 1) == 1) return false;
            for (int at = 2; at < first.Length; at++)
                if (!object.Equals(first[at], second[at])) return false;
            return true;
        }
    }
}
