using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using UnityEngine;

namespace Scenewright
{
    /// <summary>
    /// The running game's connection to Scenewright. It starts by itself in play mode and in development builds, unless
    /// SCENEWRIGHT_MANUAL_START is defined. In a release build it does nothing, unless SCENEWRIGHT_IN_RELEASE is defined.
    /// Use it from the main thread. Each play starts with the defaults.
    /// </summary>
    public static class GameLink
    {
        /// <summary>Kept current by the editor's half of the package, as no frame runs during a pause.</summary>
        internal static volatile bool EditorPaused = false;

        internal static readonly Dictionary<string, (Func<GameObject, bool> Fits, Func<GameObject, ToolCall, object> Run)> Operators =
            new Dictionary<string, (Func<GameObject, bool>, Func<GameObject, ToolCall, object>)>();

        /// <summary>Whether a component takes input now. Null, or a null verdict, leaves that to the package.</summary>
        public static Func<Component, bool?> Interactable { get; set; }

        /// <summary>Whether a player could reach an object now. Null, or a null verdict, leaves that to a raycast.</summary>
        public static Func<GameObject, bool?> Reachable { get; set; }

        /// <summary>The screen point at which to aim for an object. Null, or a null point, means its centre.</summary>
        public static Func<GameObject, Vector2?> Aim { get; set; }

        /// <summary>Whether the game runs on without the focus while Scenewright is there. It is true by default.</summary>
        public static bool RunInBackground { get; set; } = true;

        /// <summary>Adds an operator, or replaces the one of that name. It is offered for the objects that <paramref name="fits"/> accepts.</summary>
        public static void AddOperator(string name, Func<GameObject, bool> fits, Func<GameObject, ToolCall, object> run) =>
            Operators[name] = (fits ?? throw new ArgumentNullException(nameof(fits)), run ?? throw new ArgumentNullException(nameof(run)));

        /// <summary>As <see cref="AddOperator"/>, for an operator that takes time.</summary>
        public static void AddAsyncOperator(string name, Func<GameObject, bool> fits, Func<GameObject, ToolCall, Task> run) => AddOperator(name, fits, run);

        public static void RemoveOperator(string name) => Operators.Remove(name);

#if UNITY_EDITOR || DEVELOPMENT_BUILD || SCENEWRIGHT_IN_RELEASE
        /// <summary>Whether the link is connected or dialling.</summary>
        public static bool IsStarted => Driver.Current != null;

        public static bool IsConnected => IsStarted && Driver.Current.IsConnected;

        /// <summary>
        /// Starts the link, or starts it anew. With no address, that comes from the launch arguments, the build's settings,
        /// or the Scenewright on this computer. It gives false where the link cannot run.
        /// </summary>
        /// <exception cref="ArgumentException">The address is not <c>host:port</c>, or has no token.</exception>
        public static bool Start(string address = null, string token = null)
        {
            if (!Application.isPlaying || Application.platform == RuntimePlatform.WebGLPlayer) return false;
            var hub = address != null ? Hub.At(address, token) : LaunchSettings.Hub();
            Stop();
            Driver.Create(hub);
            return true;
        }

        /// <summary>Hangs up, releases whatever the link holds down, and ends its pause.</summary>
        public static void Stop()
        {
            if (IsStarted) Driver.Current.Remove();
        }

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void BeginPlay()
        {
            // With domain reloading off, statics outlive a play.
            (Interactable, Reachable, Aim, RunInBackground) = (null, null, null, true);
            Operators.Clear();
            CustomTools.Game.Reset();
            Driver.BeginPlay();
        }

#if !SCENEWRIGHT_MANUAL_START
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
        private static void StartByItself()
        {
            try
            {
                if (!IsStarted) Start();
            }
            catch (ArgumentException error)
            {
                Debug.LogWarning("Scenewright did not start. " + error.Message);
            }
        }
#endif
#else
        public static bool IsStarted => false;
        public static bool IsConnected => false;
        public static bool Start(string address = null, string token = null) => false;
        public static void Stop() { }
#endif
    }
}
