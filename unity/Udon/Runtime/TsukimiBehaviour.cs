using System;
using UnityEngine;
using VRC.SDKBase;

namespace Tsukimi
{
    /// <summary>
    /// Lets Unity compile a behaviour's source and its tests. Only the compiled Udon program runs, never this class.
    /// Its types are nested, so that they need no `using` and cannot clash with those of NUnit or UdonSharp.
    /// </summary>
    public abstract class TsukimiBehaviour : UdonSharp.UdonSharpBehaviour
    {
        public enum UdonSyncMode { NotSynced, None, Linear, Smooth }
        public enum BehaviourSyncMode { Any, None, NoVariableSync, Continuous, Manual }

        public sealed class UdonSyncedAttribute : Attribute { public UdonSyncedAttribute(object networkSyncTypeIn = null) { } }
        public sealed class UdonBehaviourSyncModeAttribute : Attribute { public UdonBehaviourSyncModeAttribute(object behaviourSyncMode) { } }
        public sealed class FieldChangeCallbackAttribute : Attribute { public FieldChangeCallbackAttribute(string targetPropertyName) { } }
        public sealed class RecursiveMethodAttribute : Attribute { }
        public sealed class UdonTestAttribute : Attribute { public UdonTestAttribute(long maxSteps = 0) { } }
        public sealed class TsukimiTestAttribute : Attribute { public TsukimiTestAttribute(long maxSteps = 0) { } }
        public sealed class CostLimitAttribute : Attribute { public CostLimitAttribute(long steps = 0, long externs = 0) { } }

        private static Exception OnlyInTests => new NotSupportedException("This runs only under `scenewright udon test`.");

        public static class Assert
        {
            public static void AreEqual<T>(T expected, T actual, string message = null) => throw OnlyInTests;
            public static void AreEqual(object expected, object actual, string message = null) => throw OnlyInTests;
            public static void AreNotEqual<T>(T expected, T actual, string message = null) => throw OnlyInTests;
            public static void AreNotEqual(object expected, object actual, string message = null) => throw OnlyInTests;
            public static void AreClose(double expected, double actual, double tolerance, string message = null) => throw OnlyInTests;
            public static void IsTrue(bool condition, string message = null) => throw OnlyInTests;
            public static void IsFalse(bool condition, string message = null) => throw OnlyInTests;
            public static void IsNull(object value, string message = null) => throw OnlyInTests;
            public static void IsNotNull(object value, string message = null) => throw OnlyInTests;
            public static void Fail(string message = null) => throw OnlyInTests;
        }

        public static class TestWorld
        {
            public static GameObject Create(string name) => throw OnlyInTests;
            public static T Add<T>(GameObject target) where T : Component => throw OnlyInTests;
            public static void AdvanceFrames(int frames) => throw OnlyInTests;
            public static void AdvanceSeconds(float seconds) => throw OnlyInTests;
        }

        public static class Mimic
        {
            public static VRCPlayerApi Join() => throw OnlyInTests;
            public static void Become(VRCPlayerApi player) => throw OnlyInTests;
            public static void Leave(VRCPlayerApi player) => throw OnlyInTests;
            public static void Deliver() => throw OnlyInTests;
            public static void Deliver(VRCPlayerApi player) => throw OnlyInTests;
            public static void AssertAgree(string field = null) => throw OnlyInTests;
            public static void Explore(int orders = 100) => throw OnlyInTests;
        }
    }
}
