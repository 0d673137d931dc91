using System;
using System.Linq;
using System.Threading.Tasks;
using Scenewright.Editor;
using UnityEditor;
using UnityEngine;

namespace Scenewright.Udon
{
    /// <summary>The window's part for world scripts: it runs their tests, and shows the last results of any client.</summary>
    internal static class UdonSection
    {
        private const int MaxLines = 50;
        private static Task<string> results;

        [InitializeOnLoadMethod]
        private static void Subscribe() => LinkWindow.Sections += Draw;

        private static void Draw()
        {
            results ??= Ask("--last");
            EditorGUILayout.LabelField("Udon", EditorStyles.boldLabel);
            EditorGUILayout.HelpBox(results.IsCompleted ? results.Result : "Working...", MessageType.None);
            if (GUILayout.Button("Run the tests") && results.IsCompleted) results = Ask("--from-editor");
            if (GUILayout.Button("Show the last results") && results.IsCompleted) results = Ask("--last");
            if (GUILayout.Button("Compile the programs")) Rebuild.All();
            if (GUILayout.Button("Export the API tables...") && EditorUtility.SaveFolderPanel("Export Udon's API", "", "") is { Length: > 0 } folder)
                Debug.Log($"Wrote tables of {ApiTables.Write(folder)} externs in {folder}.");
        }

        private static Task<string> Ask(string flag) => Task.Run(() =>
        {
            try { return Words(Rebuild.Answer("test", flag)); }
            catch (Exception error) { return error.Message; }
        });

        private static string Words(Map report)
        {
            var faults =
                from Map it in report.Items("cases")
                where it.Text("outcome") != "passed"
                let sides = it.ContainsKey("expected") ? $" Expected {it.Text("expected")}, and got {it.Text("actual")}." : ""
                select $"{it.Text("name")} ({it.Text("source")} {it.Text("location")}): {it.Text("outcome")}.{sides} {it.Text("detail")}";
            var totals = $"{report.Number("passed")} passed, {report.Number("failed")} failed, {report.Number("notRunnable")} could not run " +
                $"({report.Text("origin")}, {report.Text("ranAt")}). {report.Text("detail")}";
            return string.Join("\n", Rebuild.Errors(report).Concat(faults).Take(MaxLines).Prepend(totals));
        }
    }
}
