using Scenewright;

/// <summary>Tools that change which tools there are.</summary>
public static class ToolSettings
{
    [ScenewrightTool("Sets the namespace, and disables a tool.")]
    public static void Configure(string prefix, string disabled = null)
    {
        CustomTools.Game.Namespace = prefix;
        if (disabled != null) CustomTools.Game.Disable(disabled);
    }

    [ScenewrightTool("Adds a tool of this name.")]
    public static void Offer(string name) => CustomTools.Game.Add(name, "Gives its name.", _ => name, readOnly: true);
}
