using System;
using Scenewright;
using StandIn;
using UnityEngine;

/// <summary>A game with no optional package, which starts the link itself.</summary>
public static class Bare
{
    public static void Main()
    {
        Scenes.Define("Bare", () => new GameObject("Sign").AddComponent<TextMesh>().text = "Hello");
        Loop.Run("Bare");
    }

    [RuntimeInitializeOnLoadMethod]
    private static void Link()
    {
        Debug.Log($"started by itself: {GameLink.IsStarted}");
        Debug.Log($"started: {GameLink.Start(Loop.Argument("-address"), "secret")}");
    }

    [ScenewrightTool]
    public static async void Unseen() => await System.Threading.Tasks.Task.Yield();

    [ScenewrightTool]
    public static void Unmakeable(IDisposable thing) { }

    [ScenewrightTool(Name = "two words")]
    public static void Misnamed() { }

    [ScenewrightTool]
    public static int ReadHTTPStatus() => 200;
}
