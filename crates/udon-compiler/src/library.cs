// What Udon has no extern for. A method is compiled into each program that needs it.
using System;
using UnityEngine;
using VRC.Udon;

namespace Scenewright.Internal
{
    static class Library
    {
        [Extern("VRCInstantiate.__Instantiate__UnityEngineGameObject__UnityEngineGameObject")]
        public static extern GameObject Instantiate(GameObject original);

        public static GameObject Instantiate(GameObject original, Transform parent, bool worldPositionStays = false)
        {
            GameObject clone = Instantiate(original);
            clone.transform.SetParent(parent, worldPositionStays);
            return clone;
        }

        public static GameObject Instantiate(GameObject original, Vector3 position, Quaternion rotation)
        {
            GameObject clone = Instantiate(original);
            clone.transform.SetPositionAndRotation(position, rotation);
            return clone;
        }

        public static GameObject Instantiate(GameObject original, Vector3 position, Quaternion rotation, Transform parent)
        {
            GameObject clone = Instantiate(original, parent);
            clone.transform.SetPositionAndRotation(position, rotation);
            return clone;
        }

        // No extern only halts, so this parses a text that is no number. The test machine reports the text.
        public static void Halt(string message)
        {
            Debug.LogError(message);
            int.Parse("Halt: " + message);
        }

        static bool AreSameDelegates(object[] left, object[] right) => Delegates.AreEqual(left, right);

        // An id of 0 stands for UdonSharpBehaviour itself. A graph program has no id, and a class that is no part of
        // an inheritance has no list of them.
        public static bool IsA(UdonBehaviour behaviour, long id)
        {
            object own = behaviour.GetProgramVariable("__refl_typeid");
            if (own == null) return false;
            if (id == 0L || own.Equals(id)) return true;
            object bases = behaviour.GetProgramVariable("__refl_typeids");
            return bases != null && Array.IndexOf((Array)bases, (object)id) >= 0;
        }

        static Component FirstBehaviour(Component[] found, long id)
        {
            foreach (Component each in found)
                if (IsA((UdonBehaviour)each, id)) return each;
            return null;
        }

        static Component[] AllBehaviours(Component[] found, long id)
        {
            int count = 0;
            foreach (Component each in found)
                if (IsA((UdonBehaviour)each, id)) found[count++] = each;
            Component[] kept = new Component[count];
            Array.Copy(found, kept, count);
            return kept;
        }

        static T[] Retyped<T>(Component[] found)
        {
            T[] typed = new T[found.Length];
            Array.Copy(found, typed, found.Length);
            return typed;
        }

        // The values are in ascending order, as unsigned numbers.
        static string EnumName(object number, long value, long[] values, string[] names, bool isFlags)
        {
            int at = Array.IndexOf((Array)values, (object)value);
            if (at >= 0) return names[at];
            string text = null;
            for (at = values.Length - 1; isFlags && at >= 0; at--)
            {
                long bits = values[at];
                if (bits == 0L || (value & bits) != bits) continue;
                value ^= bits;
                text = text == null ? names[at] : names[at] + ", " + text;
            }
            return text != null && value == 0L ? text : number.ToString();
        }

        // Out of range, C# leaves the result open. These give what an x64 processor gives.
        static long DoubleToLong(double value) =>
            Math.Abs(value) < 9223372036854775808.0 ? Convert.ToInt64(Math.Truncate(value)) : long.MinValue;

        static ulong DoubleToULong(double value) =>
            value >= 9223372036854775808.0
                ? (ulong)DoubleToLong(value - 9223372036854775808.0) ^ 9223372036854775808UL
                : (ulong)DoubleToLong(value);

        static int DoubleToInt(double value) =>
            Math.Abs(value) < 2147483648.0 ? Convert.ToInt32(Math.Truncate(value)) : int.MinValue;
    }
}
