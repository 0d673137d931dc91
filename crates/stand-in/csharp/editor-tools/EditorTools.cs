using System;
using System.Reflection;
using Scenewright;
using UnityEngine;

/// <summary>An editor with custom tools.</summary>
public static class EditorTools
{
    private static int bakes;

    public static int Main()
    {
        var tools = CustomTools.Editor;
        tools.Add("paths.count", "Counts the bakes.", _ => new { bakes }, readOnly: true);
        tools.Add("paths.bake", "Bakes the paths.", _ => ++bakes);
        tools.Add("paths.break", "Throws.", _ => throw new InvalidOperationException("the bake broke"));
        tools.Add("paths.wipe", "Is switched off.", _ => bakes = 0, readOnly: true);
        tools.Add("mcp.get_status", "Has the name of a surface's tool.", _ => "mine", readOnly: true);
        tools.Add("load_plugin", "From now on this assembly counts as the editor's, as if it had just been loaded.", _ => Adopt(), readOnly: true);
        tools.Disable("paths.wipe");
        tools.AddResource("mcp://my-report", "Report", "The bakes.", () => new { bakes });
        return StandIn.Loop.RunEditor();
    }

    [ScenewrightTool("Says where the project is.", ReadOnly = true)]
    public static string DataPath() => Application.dataPath;

    private static bool Adopt()
    {
        Func<Assembly, bool> isThis = assembly => assembly == typeof(EditorTools).Assembly;
        typeof(CustomTools).GetProperty("IsEditorAssembly", BindingFlags.Static | BindingFlags.NonPublic).SetValue(null, isThis);
        return true;
    }
}
