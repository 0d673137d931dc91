using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.CompilerServices;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

[assembly: InternalsVisibleTo("Scenewright.Udon.Editor")]

namespace Scenewright.Editor
{
    /// <summary>The editor's connection. Each domain makes its own, and says when it is about to go.</summary>
    [InitializeOnLoad]
    internal static class EditorLink
    {
        // While this file is there, Scenewright waits for the editor to come back. Unity empties Temp when it quits.
        private const string Reloading = "Temp/ScenewrightReloading";
        private const double SecondsToReturn = 3;
        private const int MaxUnsentEvents = 64;
        private static readonly Queue<(string Name, Map Data)> Unsent = new Queue<(string, Map)>();
        private static readonly Responder Responder;
        private static double returnBy;
        private static bool isReturning = true;

        /// <summary>Null in batch mode, where a test run or a build must not be taken for the person's editor.</summary>
        public static readonly Connection Connection;

        static EditorLink()
        {
            CustomTools.IsEditorAssembly = Compiles.IsEditorAssembly;
            SceneLoader.InEditor = Commands.LoadInPlay;
            if (Application.isBatchMode || AssetDatabase.IsAssetImportWorkerProcess()) return;
            Log.Start();
            Compiles.Start();
            Connection = new Connection("editor", Guid.NewGuid().ToString("N"), Hub.Local, () => new Map());
            Responder = new Responder(Connection, Commands.Answer, () => 0);
            EditorApplication.update += Update;
            EditorApplication.quitting += Responder.Stop;
            AssemblyReloadEvents.beforeAssemblyReload += Leave;

            Report("reloaded");
            CustomTools.Editor.Changed = () => Report("tools_changed");
            EditorApplication.pauseStateChanged += state => GameLink.EditorPaused = state == PauseState.Paused;
            EditorApplication.playModeStateChanged += state => Report("play_mode", new Map { ["state"] = state.ToString() });
            EditorSceneManager.sceneOpened += (scene, _) => Report("scene_opened", new Map { ["path"] = scene.path });
            EditorSceneManager.sceneSaved += scene => Report("scene_saved", new Map { ["path"] = scene.path });
            EditorSceneManager.sceneClosing += (scene, _) => Report("scene_closed", new Map { ["path"] = scene.path });
            EditorSceneManager.sceneDirtied += scene => Report("scene_changed", new Map { ["path"] = scene.path });
            Selection.selectionChanged += () => Report("selection_changed");
            Undo.undoRedoEvent += (in UndoRedoInfo done) => Report("undo", new Map { ["name"] = done.undoName, ["redo"] = done.isRedo });
        }

        /// <summary>An event. The latest few wait for a connection, since a new domain has none at first.</summary>
        public static void Report(string name, Map data = null)
        {
            if (Unsent.Count == MaxUnsentEvents) Unsent.Dequeue();
            Unsent.Enqueue((name, data));
            SendEvents();
        }

        private static void SendEvents()
        {
            while (Connection.Joined != null && Unsent.TryDequeue(out var next)) Connection.SendEvent(next.Name, next.Data);
        }

        private static void Update()
        {
            if (isReturning) Return();
            SendEvents();
            Responder.Pump();
        }

        private static void Return()
        {
            if (returnBy == 0) returnBy = EditorApplication.timeSinceStartup + SecondsToReturn;
            if (Connection.Joined == null && EditorApplication.timeSinceStartup < returnBy) return;
            isReturning = false;
            WithFiles(() => File.Delete(Reloading));
        }

        private static void Leave()
        {
            WithFiles(() => File.WriteAllBytes(Reloading, Array.Empty<byte>()));
            Responder.Stop();
            Log.Keep();
        }

        // A failure only makes Scenewright wait too long or too little.
        private static void WithFiles(Action change)
        {
            try
            {
                change();
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                Debug.LogWarning($"Scenewright could not change {Reloading}. {error.Message}");
            }
        }
    }
}
