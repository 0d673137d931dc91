using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using StandIn;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    [Flags]
    public enum HideFlags { None = 0, HideInHierarchy = 1, HideInInspector = 2, DontSaveInEditor = 4, NotEditable = 8, DontSaveInBuild = 16, DontUnloadUnusedAsset = 32, DontSave = 52, HideAndDontSave = 61 }

    public class UnityException : Exception
    {
        public UnityException(string message) : base(message) { }
    }

    public class MissingReferenceException : Exception
    {
        public MissingReferenceException(string message) : base(message) { }
    }

    /// <summary>As in Unity, a destroyed object equals null and throws when it is used, and so does any use from another thread.</summary>
    public partial class Object
    {
        internal static readonly HashSet<Object> All = new HashSet<Object>();
        private static int lastId;
        private readonly int id = ++lastId;
        private string ownName = "";

        public Object() => All.Add(this);

        internal bool Destroyed { get; private set; }
        public HideFlags hideFlags { get; set; }

        public string name
        {
            get => this is Component part ? part.gameObject.name : Live(this).ownName;
            set => (this is Component part ? part.gameObject : Live(this)).ownName = value;
        }

        public int GetInstanceID() => id;
        public override int GetHashCode() => id;
        public override bool Equals(object other) => other is Object thing ? this == thing : other is null && Destroyed;
        public override string ToString() => Destroyed ? "null" : $"{name} ({GetType()})";
        public static bool operator ==(Object a, Object b) => a is null ? b is null || b.Destroyed : b is null ? a.Destroyed : ReferenceEquals(a, b);
        public static bool operator !=(Object a, Object b) => !(a == b);
        public static implicit operator bool(Object thing) => thing != null;

        public static void Destroy(Object thing) => Loop.Doomed.Add(thing);

        public static void DestroyImmediate(Object thing)
        {
            if (thing == null) return;
            thing.TearDown();
            thing.Destroyed = true;
            All.Remove(thing);
        }

        public static void DontDestroyOnLoad(Object thing) => SceneManager.MoveGameObjectToScene(thing as GameObject ?? ((Component)thing).gameObject, SceneManager.Lasting);

        internal virtual void TearDown() { }

        internal static T Live<T>(T thing) where T : Object
        {
            Loop.CheckThread();
            return thing.Destroyed ? throw new MissingReferenceException($"A destroyed {thing.GetType().Name} was used.") : thing;
        }
    }

    public sealed partial class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();
        internal Scene RootScene;
        private bool active = true;

        public GameObject(string name = "New Game Object", params Type[] components)
        {
            this.name = name;
            Components.Add(new Transform { Owner = this });
            (RootScene = SceneManager.Receiving).Data.Roots.Add(this);
            foreach (var type in components) AddComponent(type);
        }

        public Transform transform => (Transform)Live(this).Components[0];
        public GameObject gameObject => this;
        public Scene scene => transform.root.gameObject.RootScene;
        public string tag { get; set; } = "Untagged";
        public int layer { get; set; }
        public bool activeSelf => Live(this).active;

        public bool activeInHierarchy
        {
            get
            {
                for (var each = transform; each is not null; each = each.parent) if (!each.Owner.active) return false;
                return true;
            }
        }

        public bool CompareTag(string other) => tag == other;

        public void SetActive(bool value)
        {
            Live(this).active = value;
            Refresh();
        }

        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));

        public Component AddComponent(Type type)
        {
            if (typeof(Transform).IsAssignableFrom(type)) return GetComponent(type) ?? (Components[0] = transform.HandOver(new RectTransform { Owner = this }));
            foreach (var need in type.GetCustomAttributes<RequireComponent>(true)) if (GetComponent(need.m_Type0) is null) AddComponent(need.m_Type0);
            var component = (Component)Activator.CreateInstance(type, true);
            component.Owner = this;
            Components.Add(component);
            (component as MonoBehaviour)?.Refresh();
            return component;
        }

        public Component GetComponent(Type type) => Live(this).Components.Find(type.IsInstanceOfType);
        public T GetComponent<T>() => TryGetComponent<T>(out var found) ? found : default;
        public T[] GetComponents<T>() => Live(this).Components.OfType<T>().ToArray();
        public T GetComponentInParent<T>() => TryGetComponent<T>(out var found) ? found : transform.parent is { } above ? above.gameObject.GetComponentInParent<T>() : default;
        public T GetComponentInChildren<T>() => Subtree().Where(each => each.activeInHierarchy).SelectMany(each => each.Components).OfType<T>().FirstOrDefault();

        public void GetComponents<T>(List<T> results)
        {
            results.Clear();
            foreach (var component in Live(this).Components) if (component is T match) results.Add(match);
        }

        public bool TryGetComponent<T>(out T component)
        {
            foreach (var each in Live(this).Components)
            {
                if (each is not T match) continue;
                component = match;
                return true;
            }
            component = default;
            return false;
        }

        public static GameObject Find(string name) => All.OfType<GameObject>().FirstOrDefault(each => each.name == name && each.activeInHierarchy);
        public static GameObject FindWithTag(string tag) => All.OfType<GameObject>().FirstOrDefault(each => each.tag == tag && each.activeInHierarchy);

        /// <summary>This object and all below it, depth first.</summary>
        internal List<GameObject> Subtree()
        {
            var (found, pending) = (new List<GameObject>(), new Stack<Transform>());
            for (pending.Push(transform); pending.TryPop(out var next); found.Add(next.Owner))
            {
                for (var index = next.Children.Count - 1; index >= 0; index--) pending.Push(next.Children[index]);
            }
            return found;
        }

        internal void Refresh()
        {
            if (Loop.Building) return;
            foreach (var behaviour in Subtree().SelectMany(each => each.Components).OfType<MonoBehaviour>().ToList()) behaviour.Refresh();
        }

        internal override void TearDown()
        {
            SetActive(false);
            // From the leaves up, so that a long chain needs no deep stack.
            foreach (var below in Subtree().Skip(1).Reverse()) DestroyImmediate(below);
            var own = transform;
            foreach (var component in Components.Skip(1).ToList()) DestroyImmediate(component);
            own.Leave();
            DestroyImmediate(own);
        }
    }

    public partial class Component : Object
    {
        internal GameObject Owner;

        public GameObject gameObject => Live(this).Owner;
        public Transform transform => gameObject.transform;
        public string tag => gameObject.tag;
        public bool CompareTag(string other) => gameObject.CompareTag(other);
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public T GetComponentInParent<T>() => gameObject.GetComponentInParent<T>();
        public T GetComponentInChildren<T>() => gameObject.GetComponentInChildren<T>();
        public bool TryGetComponent<T>(out T component) => gameObject.TryGetComponent(out component);

        internal override void TearDown()
        {
            if (this is not Transform) Owner.Components.Remove(this);
        }
    }

    public partial class Behaviour : Component
    {
        private bool on = true;

        public bool enabled
        {
            get => Live(this).on;
            set
            {
                Live(this).on = value;
                (this as MonoBehaviour)?.Refresh();
            }
        }

        public bool isActiveAndEnabled => enabled && gameObject.activeInHierarchy;
    }

    public partial class MonoBehaviour : Behaviour
    {
        private Script script;
        private bool awake;

        internal bool Running { get; private set; }

        public Coroutine StartCoroutine(IEnumerator routine) => Coroutine.Start(this, routine);
        public void StopCoroutine(Coroutine routine) => routine.Stop();

        /// <summary>Sends Awake, OnEnable or OnDisable, as far as they are due.</summary>
        internal void Refresh()
        {
            if (Loop.Building || Destroyed) return;
            script ??= new Script(this);
            if (!awake && gameObject.activeInHierarchy)
            {
                awake = true;
                script.Send("Awake");
            }
            if (Destroyed || Running == isActiveAndEnabled) return;
            Running = !Running;
            if (Running) Loop.Enlist(script);
            script.Send(Running ? "OnEnable" : "OnDisable");
        }

        internal override void TearDown()
        {
            enabled = false;
            if (awake) script.Send("OnDestroy");
            base.TearDown();
        }
    }

    public partial class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => (T)Activator.CreateInstance(typeof(T), true);
    }

    public class TextAsset : Object
    {
        public TextAsset(string text) => this.text = text;
        public string text { get; }
    }

    public static partial class Resources
    {
        public static T[] FindObjectsOfTypeAll<T>() where T : Object => Object.All.OfType<T>().ToArray();

        /// <summary>Text assets are the <c>.json</c> files of the folder that <c>-resources</c> names.</summary>
        public static T Load<T>(string path) where T : Object
        {
            var file = Loop.Argument("-resources") is { } folder ? System.IO.Path.Combine(folder, path + ".json") : null;
            return System.IO.File.Exists(file) ? new TextAsset(System.IO.File.ReadAllText(file)) as T : null;
        }
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction();

    public delegate void UnityAction<T>(T value);

    public partial class UnityEvent
    {
        private UnityAction listeners;
        public void AddListener(UnityAction call) => listeners += call;
        public void RemoveListener(UnityAction call) => listeners -= call;
        public void Invoke() => listeners?.Invoke();
    }

    public class UnityEvent<T>
    {
        private UnityAction<T> listeners;
        public void AddListener(UnityAction<T> call) => listeners += call;
        public void Invoke(T value) => listeners?.Invoke(value);
    }
}
