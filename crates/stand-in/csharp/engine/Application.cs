using System;
using StandIn;

namespace UnityEngine
{
    public enum RuntimePlatform { OSXEditor = 0, OSXPlayer = 1, WindowsPlayer = 2, WindowsEditor = 7, LinuxPlayer = 13, LinuxEditor = 16, WebGLPlayer = 17 }

    public enum LogType { Error, Assert, Warning, Log, Exception }

    public partial class Application
    {
        public delegate void LogCallback(string condition, string stackTrace, LogType type);

        public static event LogCallback logMessageReceivedThreaded;

        public static string unityVersion =>
#if UNITY_6000_0_OR_NEWER
            Loop.OnMain("6000.2.0f1");
#else
            Loop.OnMain("2022.3.22f1");
#endif

        public static bool isEditor =>
#if UNITY_EDITOR
            true;
#else
            false;
#endif

        public static string productName { get; set; } = "Stand-in";
        public static string dataPath { get; set; } = Loop.Argument("-dataPath") ?? "Assets";
        public static RuntimePlatform platform => isEditor ? RuntimePlatform.LinuxEditor : RuntimePlatform.LinuxPlayer;
        public static bool isPlaying { get; set; }
        public static bool isFocused => Loop.OnMain(!Loop.Unfocused);
        public static bool runInBackground { get; set; }

        public static bool CanStreamedLevelBeLoaded(string levelName) => SceneManagement.SceneManager.Find(levelName) != null;
        public static void Quit() => Loop.Quitting = true;

        internal static void Log(object message, LogType type, string stack = "")
        {
            Console.WriteLine($"{type}: {message}");
            logMessageReceivedThreaded?.Invoke(message?.ToString() ?? "Null", stack, type);
        }
    }

    public partial class Debug
    {
        public static void Log(object message) => Application.Log(message, LogType.Log);
        public static void LogWarning(object message) => Application.Log(message, LogType.Warning);
        public static void LogError(object message) => Application.Log(message, LogType.Error);
        public static void LogException(Exception exception) => Application.Log($"{exception.GetType().Name}: {exception.Message}", LogType.Exception, exception.StackTrace ?? "");
    }

    /// <summary>Every frame is a sixtieth of a second long, however fast frames come.</summary>
    public partial class Time
    {
        private static int frames;

        public static int frameCount => Loop.OnMain(frames);
        public static float timeScale { get; set; } = 1;
        public static float deltaTime { get; internal set; }
        public static float fixedDeltaTime => 0.02f;
        public static float unscaledDeltaTime => 1 / 60f;
        public static double timeAsDouble { get; private set; }
        public static double unscaledTimeAsDouble => frames / 60.0;
        public static float time => (float)timeAsDouble;
        public static float unscaledTime => (float)unscaledTimeAsDouble;

        internal static void Tick()
        {
            frames++;
            timeAsDouble += timeScale / 60.0;
            deltaTime = unscaledDeltaTime * timeScale;
        }
    }

    public sealed partial class Screen
    {
        public static int width => 800;
        public static int height => 600;
    }

    public sealed partial class SystemInfo
    {
        public static string deviceName => Loop.OnMain("stand-in");
        public static Rendering.GraphicsDeviceType graphicsDeviceType => Loop.HasFlag("-nographics") ? Rendering.GraphicsDeviceType.Null : Rendering.GraphicsDeviceType.Vulkan;
    }
}

namespace UnityEngine.Rendering
{
    public enum GraphicsDeviceType { Null = 4, Vulkan = 21 }
}
