#if UNITY_EDITOR || DEVELOPMENT_BUILD || SCENEWRIGHT_IN_RELEASE
using System;
using System.Collections;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenewright
{
    /// <summary>The hidden behaviour that answers requests once a frame, after the game's own.</summary>
    [AddComponentMenu(""), DefaultExecutionOrder(32000)]
    internal sealed class Driver : MonoBehaviour
    {
        private static string run = Guid.NewGuid().ToString("N");
        private static GameLog log = new GameLog();
        // Unity keeps these through a reload of scripts in play mode, between OnDisable and OnEnable.
        private string host, token;
        private int port;
        [NonSerialized] private bool forcedBackground;
        [NonSerialized] private volatile bool focused, background;
        private readonly Clock clock = new Clock();
        private Connection connection;
        private Responder responder;

        public static Driver Current { get; private set; }

        public bool IsConnected => connection.Joined != null;

        public static void BeginPlay()
        {
            run = Guid.NewGuid().ToString("N");
            log = new GameLog();
            Ids.Clear();
        }

        public static void Create(Hub hub)
        {
            var holder = new GameObject("Scenewright") { hideFlags = HideFlags.HideInHierarchy };
            DontDestroyOnLoad(holder);
            holder.SetActive(false);
            var driver = holder.AddComponent<Driver>();
            if (hub != null) (driver.host, driver.port, driver.token) = (hub.Host, hub.Port, hub.Token);
            holder.SetActive(true);
        }

        public void Remove()
        {
            enabled = false;
            Destroy(gameObject);
        }

        private void OnEnable()
        {
            Current = this;
            Application.logMessageReceivedThreaded += log.Add;
            var given = port == 0 ? null : new Hub { Host = host, Port = port, Token = token };
            // A play that starts without the focus may get no frame in which to notice its connection.
            ForceBackground((given ?? Hub.Local()) != null);
            Observe();
            connection = new Connection("game", run, () => given ?? Hub.Local(), Ping);
            responder = new Responder(connection, Answer, () => log.Newest) { Lost = LetGo };
            CustomTools.Game.Changed = () => connection.SendEvent("tools_changed");
        }

        private void OnDisable()
        {
            Current = null;
            CustomTools.Game.Changed = null;
            Application.logMessageReceivedThreaded -= log.Add;
            responder?.Stop();
            ForceBackground(false);
        }

        private void OnApplicationFocus(bool hasFocus) => focused = hasFocus;

        private void LateUpdate()
        {
            // It stays on through a lost connection, or a game without the focus could not answer on the next one.
            if (IsConnected) ForceBackground(true);
            Observe();
            log.Answering = true;
            responder.Pump();
            log.Answering = false;
        }

        private void LetGo()
        {
            clock.Resume();
            Devices.Restore();
        }

        private void ForceBackground(bool wanted)
        {
            wanted &= GameLink.RunInBackground;
            if (wanted == forcedBackground || wanted && Application.runInBackground) return;
            Application.runInBackground = forcedBackground = wanted;
        }

        private void Observe()
        {
            log.Frame = Time.frameCount;
            focused = Application.isFocused;
            background = Application.runInBackground;
        }

        private Map Ping() => new Map { ["frame"] = log.Frame, ["editor_paused"] = GameLink.EditorPaused, ["focused"] = focused, ["background"] = background };

        private object Answer(string op, Map args) => op switch
        {
            "state" => State(),
            "objects" => Objects(args),
            "act" => new Act(args).Run().GetEnumerator(),
            "time" => clock.Change(args, State).GetEnumerator(),
            "load_scene" => LoadScene(args.Required("name")),
            "screenshot" => new Screenshot(args).Take(this).GetEnumerator(),
            "log" => log.After((long)args.Number("after")),
            _ => CustomTools.Game.Answer(op, args),
        };

        private Map Objects(Map args)
        {
            var result = new Listing(args, gameObject).Result();
            if (args.Get("log_after") is double number) result["log"] = log.After((long)number);
            return result;
        }

        private Map State() => new Map
        {
            ["scenes"] = Listing.Scenes().Select(scene => new Map { ["name"] = scene.name, ["path"] = scene.path, ["active"] = scene == SceneManager.GetActiveScene() }),
            ["screen"] = Ui.ScreenSize(), ["time"] = Time.timeAsDouble, ["time_scale"] = clock.Scale, ["paused"] = clock.Paused,
            ["devices"] = Devices.Available, ["operators"] = GameLink.Operators.Keys,
        };

        private static IEnumerator LoadScene(string name)
        {
            var loading = Application.CanStreamedLevelBeLoaded(name) ? SceneManager.LoadSceneAsync(name) : null;
#if UNITY_EDITOR
            // Play mode can start in a scene that is not in the build, and must be able to start over there.
            loading ??= SceneLoader.InEditor?.Invoke(name);
#endif
            if (loading == null) throw LinkError.Invalid($"The scene `{name}` is not in the build's list of scenes.");
            while (!loading.isDone) yield return null;
            // Its scripts get a frame to start.
            yield return null;
        }
    }

    internal static class SceneLoader
    {
        /// <summary>Set by the editor's half of the package: loads any scene of the project by name or path, or gives null.</summary>
        public static Func<string, AsyncOperation> InEditor { get; set; }
    }
}
#endif
