// What no single extern stands behind. It is built with the user's sources, beside the generated stubs.
using Scenewright.Host;
using UnityEngine;

namespace UnityEngine
{
    public partial class Object
    {
        public static GameObject Instantiate(GameObject original)
        {
            var copy = (GameObject)Bridge.Call("VRCInstantiate.__Instantiate__UnityEngineGameObject__UnityEngineGameObject", new object[] { original })[1];
            Bridge.CopyFields(Parts(original), Parts(copy));
            return copy;
        }

        public static GameObject Instantiate(GameObject original, Transform parent, bool worldPositionStays = false)
        {
            var copy = Instantiate(original);
            copy.transform.SetParent(parent, worldPositionStays);
            return copy;
        }

        public static GameObject Instantiate(GameObject original, Vector3 position, Quaternion rotation, Transform parent = null)
        {
            var copy = Instantiate(original, parent);
            copy.transform.SetPositionAndRotation(position, rotation);
            return copy;
        }

        static object[] Parts(GameObject root)
        {
            var components = root.GetComponentsInChildren<Component>(true);
            var parts = new object[2 * components.Length];
            for (int at = 0; at < components.Length; at++)
            {
                parts[2 * at] = components[at];
                parts[2 * at + 1] = components[at].gameObject;
            }
            return parts;
        }
    }

    public partial class GameObject
    {
        public T GetComponent<T>() => Bridge.First(GetComponents<T>());
        public T GetComponentInChildren<T>(bool includeInactive = false) => Bridge.First(GetComponentsInChildren<T>(includeInactive));
        public T GetComponentInParent<T>(bool includeInactive = false) => Bridge.First(GetComponentsInParent<T>(includeInactive));
        public T[] GetComponents<T>() => Bridge.Only<T>(GetComponents(typeof(Component)));
        public T[] GetComponentsInChildren<T>(bool includeInactive = false) => Bridge.Only<T>(GetComponentsInChildren(typeof(Component), includeInactive));
        public T[] GetComponentsInParent<T>(bool includeInactive = false) => Bridge.Only<T>(GetComponentsInParent(typeof(Component), includeInactive));
    }

    public partial class Component
    {
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public T GetComponentInChildren<T>(bool includeInactive = false) => gameObject.GetComponentInChildren<T>(includeInactive);
        public T GetComponentInParent<T>(bool includeInactive = false) => gameObject.GetComponentInParent<T>(includeInactive);
        public T[] GetComponents<T>() => gameObject.GetComponents<T>();
        public T[] GetComponentsInChildren<T>(bool includeInactive = false) => gameObject.GetComponentsInChildren<T>(includeInactive);
        public T[] GetComponentsInParent<T>(bool includeInactive = false) => gameObject.GetComponentsInParent<T>(includeInactive);
    }

    public partial class Transform
    {
        public System.Collections.IEnumerator GetEnumerator()
        {
            var children = new Transform[childCount];
            for (int at = 0; at < children.Length; at++)
                children[at] = GetChild(at);
            return children.GetEnumerator();
        }
    }
}

namespace UdonSharp
{
    public abstract partial class UdonSharpBehaviour : VRC.Udon.UdonBehaviour, IUserBehaviour
    {
        protected UdonSharpBehaviour() : base(default(Blank)) { }

        public long GetUdonTypeID() => Bridge.TypeId(GetType());
        public string GetUdonTypeName() => GetType().FullName;
        public static long GetUdonTypeID<T>() => Bridge.TypeId(typeof(T));
        public static string GetUdonTypeName<T>() => typeof(T).FullName;
        protected static GameObject VRCInstantiate(GameObject original) => Instantiate(original);
    }
}

namespace Tsukimi
{
    public abstract class TsukimiBehaviour : UdonSharp.UdonSharpBehaviour { }
}

namespace Scenewright
{
    public class TestWorld
    {
        public static GameObject Create(string name) => (GameObject)Call("Create__SystemString__UnityEngineGameObject", name)[1];
        public static void AdvanceFrames(int frames) => Call("AdvanceFrames__SystemInt32__SystemVoid", frames);
        public static void AdvanceSeconds(float seconds) => Call("AdvanceSeconds__SystemSingle__SystemVoid", seconds);

        public static T Add<T>(GameObject target) where T : Component => (T)(typeof(IUserBehaviour).IsAssignableFrom(typeof(T))
            ? Call("AddBehaviour__UnityEngineGameObject_SystemString__VRCUdonUdonBehaviour", target, typeof(T).FullName)
            : Call("AddComponent__UnityEngineGameObject_SystemType__UnityEngineComponent", target, typeof(T)))[2];

        static object[] Call(string member, params object[] inputs) => Bridge.Call("ScenewrightTestWorld.__" + member, inputs);
    }

    // .NET holds one copy of each behaviour, so the machine stops a test at any of these, as not runnable.
    public class Mimic
    {
        public static VRC.SDKBase.VRCPlayerApi Join() { Deliver(); return null; }
        public static void Become(VRC.SDKBase.VRCPlayerApi player) => Deliver();
        public static void Leave(VRC.SDKBase.VRCPlayerApi player) => Deliver();
        public static void Deliver(VRC.SDKBase.VRCPlayerApi player) => Deliver();
        public static void AssertAgree(string field = null) => Deliver();
        public static void Explore(int orders = 100) => Deliver();
        public static void Deliver() => Bridge.Call("ScenewrightTestWorld.__MimicDeliver__SystemVoid", new object[0]);
    }
}

public class TestWorld : Scenewright.TestWorld { }
