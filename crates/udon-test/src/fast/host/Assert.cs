using System;
using System.Linq;
using Scenewright.Host;

namespace Scenewright
{
    // The machine judges, so that both ways of running a test agree on what is equal.
    public class Assert
    {
        const string Pair = "SystemObject_SystemObject_";

        public static void AreEqual<T>(T expected, T actual, string message = null) => AreEqual((object)expected, (object)actual, message);
        public static void AreEqual(object expected, object actual, string message = null) => Compare("AreEqual", expected, actual, message);
        public static void AreNotEqual<T>(T expected, T actual, string message = null) => AreNotEqual((object)expected, (object)actual, message);
        public static void AreNotEqual(object expected, object actual, string message = null) => Compare("AreNotEqual", expected, actual, message);
        public static void AreClose(double expected, double actual, double tolerance, string message = null) => Check("AreClose", "SystemDouble_SystemDouble_SystemDouble_", expected, actual, tolerance, message);
        public static void IsTrue(bool condition, string message = null) => Check("IsTrue", "SystemBoolean_", condition, message);
        public static void IsFalse(bool condition, string message = null) => Check("IsFalse", "SystemBoolean_", condition, message);
        public static void IsNull(object value, string message = null) => Check("IsNull", "SystemObject_", Bridge.Any(value), message);
        public static void IsNotNull(object value, string message = null) => Check("IsNotNull", "SystemObject_", Bridge.Any(value), message);
        public static void Fail(string message = null) => Check("Fail", "", new object[] { message });

        // The user's own objects are compared by their Equals, and reported by their text.
        static void Compare(string name, object expected, object actual, string message)
        {
            object[] Items(object value) => value is Array array ? array.Cast<object>().ToArray() : new[] { value };
            object Shown(object value) => value is Array ? Items(value).Select(Shown).ToArray() : Wire.CanCross(value) ? value : value.ToString();
            if (Items(expected).Concat(Items(actual)).All(Wire.CanCross))
            {
                Check(name, Pair, Side(expected), Side(actual), message);
                return;
            }
            bool areEqual = expected is Array && actual is Array ? Items(expected).SequenceEqual(Items(actual)) : Equals(expected, actual);
            if (areEqual == (name == "AreEqual"))
                return;
            Check(name, Pair, Shown(expected), Shown(actual), message);
            IsTrue(false, message);
        }

        static object Side(object value) => value is Array array ? array.Cast<object>().ToArray() : Bridge.Any(value);

        static void Check(string name, string types, params object[] inputs) => Bridge.Call($"ScenewrightAssert.__{name}__{types}SystemString__SystemVoid", inputs);
    }
}

public class Assert : Scenewright.Assert { }
