using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using UnityEngine;
using UnityEngine.SceneManagement;
using Debug = UnityEngine.Debug;
using Object = UnityEngine.Object;

namespace StandIn
{
    /// <summary>The player's frames, in Unity's order. A frame in which no script allocates allocates nothing.</summary>
    public static partial class Loop
    {
        internal static readonly List<Object> Doomed = new List<Object>();
        internal static readonly List<Assembly> ProjectAssemblies = new List<Assembly>();
        internal static readonly bool Unfocused = HasFlag("-unfocused");
        internal static bool Building, AtEndOfFrame;
        internal static volatile bool Quitting;
        private static readonly List<Script> Scripts = new List<Script>(), Newcomers = new List<Script>();
        private static readonly Context Posted = new Context();
        private static readonly Thread MainThread = Thread.CurrentThread;
        private static readonly bool Draws = !HasFlag("-hidden");
        private static double fixedTime;

        public static event Action BeforeFrame, AfterFixedUpdate;

        public static bool HasFlag(string name) => Environment.GetCommandLineArgs().Contains(name);
        public static string Argument(string name) => Environment.GetCommandLineArgs().SkipWhile(each => each != name).Skip(1).FirstOrDefault();

        /// <summary>Plays until the game quits or its input closes. <c>-scene</c> overrides the scene, and <c>-fps 0</c> never waits.</summary>
        public static void Run(string scene)
        {
            new Thread(() =>
            {
                Console.In.ReadToEnd();
                Quitting = true;
            })
            { IsBackground = true }.Start();
            var rate = int.Parse(Argument("-fps") ?? "60");
            BeginPlay(Argument("-scene") ?? scene);
            for (var due = Stopwatch.GetTimestamp(); !Quitting;)
            {
                if (!Unfocused || Application.runInBackground) Frame();
                if (rate == 0) continue;
                var now = Stopwatch.GetTimestamp();
                due = Math.Max(due + Stopwatch.Frequency / rate, now);
                Thread.Sleep((int)((due - now) * 1000 / Stopwatch.Frequency));
            }
            EndPlay();
        }

        /// <param name="scene">Null keeps the scenes that are open.</param>
        public static void BeginPlay(string scene)
        {
            SynchronizationContext.SetSynchronizationContext(Posted);
            Application.isPlaying = true;
            var assemblies = Directory.GetFiles(AppContext.BaseDirectory, "*.dll").OrderByDescending(path => path).Select(Assembly.LoadFrom).Union(ProjectAssemblies);
            var methods = assemblies.SelectMany(assembly => assembly.GetTypes()).SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic));
            var stages = methods.ToLookup(method => method.GetCustomAttribute<RuntimeInitializeOnLoadMethodAttribute>()?.loadType);
            void Initialize(RuntimeInitializeLoadType stage)
            {
                foreach (var method in stages[stage]) Guard(() => method.Invoke(null, null));
            }
            Initialize(RuntimeInitializeLoadType.SubsystemRegistration);
            Initialize(RuntimeInitializeLoadType.AfterAssembliesLoaded);
            Initialize(RuntimeInitializeLoadType.BeforeSplashScreen);
            Initialize(RuntimeInitializeLoadType.BeforeSceneLoad);
            if (scene != null) SceneManager.Load(scene, LoadSceneMode.Single);
            Initialize(RuntimeInitializeLoadType.AfterSceneLoad);
        }

        /// <summary>Destroys what outlives scenes. The scenes themselves are the caller's to restore.</summary>
        public static void EndPlay()
        {
            foreach (var root in SceneManager.Lasting.GetRootGameObjects()) Object.DestroyImmediate(root);
            Application.isPlaying = false;
        }

        public static void Frame()
        {
            Time.Tick();
            SceneManager.LoadWhatIsDue();
            BeforeFrame?.Invoke();
            StartNewcomers();
            for (var delta = Time.deltaTime; fixedTime + Time.fixedDeltaTime <= Time.timeAsDouble; Time.deltaTime = delta)
            {
                fixedTime += Time.deltaTime = Time.fixedDeltaTime;
                foreach (var script in Scripts) script.Call(script.FixedUpdate);
                AfterFixedUpdate?.Invoke();
            }
            foreach (var script in Scripts) script.Call(script.Update);
            Coroutine.ResumeAll();
            Posted.RunAll();
            DestroyTheDoomed();
            StartNewcomers();
            foreach (var script in Scripts) script.Call(script.LateUpdate);
            DestroyTheDoomed();
            AtEndOfFrame = true;
            if (Draws) Coroutine.ResumeAll();
            AtEndOfFrame = false;
        }

        /// <summary>Calls a method on each of an object's scripts that has it.</summary>
        public static void Send(GameObject receiver, string message, params object[] arguments)
        {
            if (receiver == null) return;
            foreach (var behaviour in receiver.GetComponents<MonoBehaviour>()) Script.Send(behaviour, message, arguments);
        }

        /// <summary>What a script throws is logged, and the game goes on.</summary>
        public static void Guard(Action action)
        {
            try
            {
                action();
            }
            catch (Exception thrown)
            {
                Debug.LogException(thrown is TargetInvocationException ? thrown.InnerException : thrown);
            }
        }

        internal static void CheckThread()
        {
            if (Thread.CurrentThread != MainThread) throw new UnityException("This can only be called from the main thread.");
        }

        internal static T OnMain<T>(T value)
        {
            CheckThread();
            return value;
        }

        internal static void Enlist(Script script)
        {
            if (!script.Enlisted) Newcomers.Add(script);
            script.Enlisted = true;
        }

        private static void StartNewcomers()
        {
            if (Newcomers.Count == 0) return;
            Scripts.RemoveAll(script => script.Behaviour == null);
            for (var index = 0; index < Newcomers.Count; index++)
            {
                var script = Newcomers[index];
                if (!(script.Enlisted = script.Behaviour.Running)) continue;
                if (script.FixedUpdate != null || script.Update != null || script.LateUpdate != null) Scripts.Insert(Scripts.Count(script.Follows), script);
                script.Send("Start");
            }
            Newcomers.Clear();
        }

        private static void DestroyTheDoomed()
        {
            for (var index = 0; index < Doomed.Count; index++) Object.DestroyImmediate(Doomed[index]);
            Doomed.Clear();
        }

        private sealed class Context : SynchronizationContext
        {
            private readonly ConcurrentQueue<Action> work = new ConcurrentQueue<Action>();

            public override void Post(SendOrPostCallback callback, object state) => work.Enqueue(() => callback(state));

            public void RunAll()
            {
                for (var count = work.Count; count > 0 && work.TryDequeue(out var next); count--) Guard(next);
            }
        }
    }

    /// <summary>The messages of one behaviour.</summary>
    internal sealed class Script
    {
        public readonly MonoBehaviour Behaviour;
        public readonly Action FixedUpdate, Update, LateUpdate;
        public bool Enlisted;
        private static readonly Dictionary<(Type, string), MethodInfo> Methods = new Dictionary<(Type, string), MethodInfo>();
        private readonly int order;

        public Script(MonoBehaviour behaviour)
        {
            Action Bind(string name) => (Action)Method(behaviour.GetType(), name)?.CreateDelegate(typeof(Action), behaviour);
            (Behaviour, FixedUpdate, Update, LateUpdate) = (behaviour, Bind("FixedUpdate"), Bind("Update"), Bind("LateUpdate"));
            order = behaviour.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;
        }

        public bool Follows(Script other) => order >= other.order;

        public void Call(Action message)
        {
            if (message != null && Behaviour.Running) Loop.Guard(message);
        }

        public void Send(string message) => Send(Behaviour, message, null);

        public static void Send(MonoBehaviour behaviour, string message, object[] arguments)
        {
            if (Method(behaviour.GetType(), message) is not { } method) return;
            Loop.Guard(() =>
            {
                if (method.Invoke(behaviour, arguments) is System.Collections.IEnumerator routine) behaviour.StartCoroutine(routine);
            });
        }

        private static MethodInfo Method(Type type, string name)
        {
            if (type == typeof(MonoBehaviour)) return null;
            if (Methods.TryGetValue((type, name), out var known)) return known;
            const BindingFlags Own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
            return Methods[(type, name)] = type.GetMethod(name, Own) ?? Method(type.BaseType, name);
        }
    }
}
