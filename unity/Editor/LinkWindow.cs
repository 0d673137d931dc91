using System;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenewright.Editor
{
    /// <summary>Shows the link, undoes the last plan and opens the panel. The program does the work, so its gate applies.</summary>
    internal sealed class LinkWindow : EditorWindow
    {
        private const string UndoKey = "Scenewright.Undo", PanelKey = "Scenewright.Panel";
        private System.Threading.Tasks.Task<(int ExitCode, string Output)> history;
        private Map last, question;
        private string message;
        [NonSerialized] private bool hasLooked;
        private Vector2 scroll;

        /// <summary>Drawn at the window's end.</summary>
        public static event Action Sections;

        [MenuItem("Window/Scenewright")]
        public static void Open() => GetWindow<LinkWindow>("Scenewright");

        [InitializeOnLoadMethod]
        private static void StopPanelWithUnity() => EditorApplication.quitting += StopPanel;

        // An undo of scripts reloads the domain, and goes on meanwhile.
        private static Map Undoing => Json.Parse(SessionState.GetString(UndoKey, "null")) as Map;

        private void OnFocus() => hasLooked = false;

        private void OnProjectChange() => hasLooked = false;

        private void OnInspectorUpdate()
        {
            Try(() =>
            {
                if (Undoing is { } undoing) FollowUndo(undoing);
                else FollowHistory();
            });
            Repaint();
        }

        private void OnGUI()
        {
            scroll = EditorGUILayout.BeginScrollView(scroll);
            var link = EditorLink.Connection;
            EditorGUILayout.LabelField("Package", Connection.PackageVersion);
            EditorGUILayout.LabelField("Link", link?.Joined != null ? "Connected" : "Waiting for an agent or a command");
            if (link?.Refusal != null) EditorGUILayout.HelpBox(link.Refusal, MessageType.Warning);
            EditorGUILayout.LabelField("Last plan", last?.Text("summary") ?? "None to undo", EditorStyles.wordWrappedLabel);
            if (!string.IsNullOrEmpty(message)) EditorGUILayout.HelpBox(message, MessageType.Info);
            Action pressed = null;
            if (Undoing != null) EditorGUILayout.LabelField("Undo", "Running");
            else if (question != null)
            {
                if (GUILayout.Button("Undo anyway")) pressed = () => StartUndo(question.Text("plan_id"), true);
                if (GUILayout.Button("Cancel")) pressed = () => (question, message) = (null, null);
            }
            else if (last != null && GUILayout.Button("Undo last plan")) pressed = () => StartUndo(last.Text("plan_id"), false);
            if (GUILayout.Button("Open panel")) pressed = OpenPanel;
            Sections?.Invoke();
            EditorGUILayout.EndScrollView();
            if (pressed != null) Try(pressed);
        }

        private void Try(Action work)
        {
            try
            {
                work();
            }
            catch (Exception error)
            {
                message = error.GetBaseException().Message;
            }
        }

        private void FollowHistory()
        {
            if (history == null && !hasLooked)
            {
                // Each look is a process and a line in the audit log, so the next waits for a reason.
                hasLooked = true;
                history = System.Threading.Tasks.Task.Run(() => Command.Run("--json", "log", "--limit", "50"));
            }
            if (history is not { IsCompleted: true } read) return;
            history = null;
            var reply = (Map)Json.Parse(read.Result.Output);
            if (reply.Child("error") is { } error) message = error.Text("message");
            last = reply.Items("history")?.Cast<Map>().FirstOrDefault(row => row.Text("action") == "apply" && !row.Flag("undone") && row.Number("files_total") > 0);
        }

        private void StartUndo(string plan, bool agreed)
        {
            var file = Command.NewReplyFile();
            using var process = agreed ? Command.Start(file, "--json", "undo", plan, "--yes") : Command.Start(file, "--json", "undo", plan);
            var undoing = Command.Describe(process);
            (undoing["reply"], undoing["agreed"]) = (file, agreed);
            SessionState.SetString(UndoKey, Json.Write(undoing));
            (question, message, last, history) = (null, null, null, null);
        }

        private void FollowUndo(Map undoing)
        {
            using var process = Command.Find(undoing);
            if (process != null) return;
            SessionState.EraseString(UndoKey);
            hasLooked = false;
            var text = Command.TakeReply(undoing.Text("reply"));
            var reply = text == "" ? new Map { ["text"] = "The undo ended with no reply. `scenewright log` shows whether it ran." } : (Map)Json.Parse(text);
            var error = reply.Child("error");
            message = reply.Text("text") ?? $"{error?.Text("message")} {error?.Text("next_step")}";
            // After a yes, only the panel's answer can still be lacking.
            question = error?.Text("code") == "needs_approval" && !undoing.Flag("agreed") ? reply : null;
        }

        // Its link lets the holder approve plans, so it goes to the browser alone, and each press makes a new one.
        private static void OpenPanel()
        {
            StopPanel();
            // It is not disposed, which would close the pipe that it prints to.
            var process = Command.Start(null, "panel");
            SessionState.SetString(PanelKey, Json.Write(Command.Describe(process)));
        }

        private static void StopPanel()
        {
            using var process = Json.Parse(SessionState.GetString(PanelKey, "null")) is Map known ? Command.Find(known) : null;
            process?.Kill();
        }
    }
}
