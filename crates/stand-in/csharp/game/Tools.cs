using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Threading;
using System.Threading.Tasks;
using Scenewright;
using UnityEngine;
using UnityEngine.UI;

/// <summary>The test game's custom tools and operators.</summary>
public static class Tools
{
    public enum Mood { Calm, Angry }

    [Serializable]
    public class Wave
    {
        public int size;
        public List<string> kinds;
    }

    public class Service { }

    [ScenewrightTool("Gives the score.", ReadOnly = true)]
    public static object GetScore() => new { total = GameObject.Find("Game")?.GetComponent<Tally>()?.Total ?? 0 };

    [ScenewrightTool("Adds two numbers.", ReadOnly = true)]
    public static int Add([Description("The first.")] int a, int b = 1) => a + b;

    [ScenewrightTool("Gives its arguments back.", ReadOnly = true)]
    public static object Echo(string text = null, Vector3 place = default, Mood? mood = Mood.Calm, Wave wave = null, object any = null) => new { text, place, mood, wave, any };

    [ScenewrightTool("Logs a line.")]
    public static void Say(string text) => TestGame.Say(text);

    [ScenewrightTool("Throws.")]
    public static void Fail() => throw new InvalidOperationException("the tool broke");

    [ScenewrightTool("Stops the main thread for a time, or until a file is there.")]
    public static void Freeze(int milliseconds, string until = null)
    {
        Debug.Log("frozen");
        SpinWait.SpinUntil(() => System.IO.File.Exists(until), milliseconds);
    }

    [ScenewrightTool("Lets frames pass, and gives how many did.", ReadOnly = true)]
    public static async Task<int> WaitFramesAsync(int frames, bool fail = false, CancellationToken cancellation = default)
    {
        var start = Time.frameCount;
        while (Time.frameCount < start + frames && !cancellation.IsCancellationRequested) await Task.Yield();
        if (cancellation.IsCancellationRequested) Debug.Log("the wait was cancelled");
        return fail ? throw new InvalidOperationException("the task broke") : Time.frameCount - start;
    }

    [ScenewrightTool("Logs the bytes that the main thread allocates in some frames.", ReadOnly = true)]
    public static void MeasureIdle(int frames = 60) => new GameObject("Meter").AddComponent<AllocationMeter>().frames = frames;

    [ScenewrightTool("Adds the tool `bonus` while the game runs.")]
    public static void Unlock() => CustomTools.Game.Add("bonus", "Doubles a number.", call => call.Get<int>("of") * 2, readOnly: true,
        schema: "{\"type\": \"object\", \"properties\": {\"of\": {\"type\": \"integer\"}}, \"required\": [\"of\"]}");

    [ScenewrightTool("Lets the game's own tests refuse the object of this name.")]
    public static void Forbid(string name)
    {
        GameLink.Interactable = component => component.name == name ? false : (bool?)null;
        GameLink.Reachable = subject => subject.name == name ? false : (bool?)null;
    }

    [ScenewrightTool("Stops the link, or starts it anew.")]
    public static void Relink(string address = null, string token = null)
    {
        if (address == null) GameLink.Stop();
        else GameLink.Start(address, token);
    }

    [ScenewrightTool("Returns something that refers to itself.", ReadOnly = true)]
    public static object Ring() => GameObject.Find("Awkward").GetComponent<Awkward>().ring;

    [ScenewrightTool("Is switched off.")]
    public static void Cheat() => Debug.Log("cheated");

    [McpServerTool(Name = "get_player_status", ReadOnly = true), Description("Gives the player's health.")]
    public static async ValueTask<string> PlayerStatus(Service config = null, CancellationToken ct = default)
    {
        await Task.Yield();
        return "{\"hp\": 3}";
    }

    [McpTool("mytools.check", McpToolAccess.Query, "mytools", "Checks a path.")]
    public static object Check([McpParam("The path.")] string path = null) => new Dictionary<string, object> { ["ok"] = path != null };

    [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
    private static void Register()
    {
        CustomTools.Game.Disable("cheat");
        CustomTools.Game.AddResource("game://rules", "Rules", "How to win.", () => "Click three coins.", "text/plain");
        GameLink.AddAsyncOperator("Spin", subject => subject.GetComponent<Slider>() != null, async (subject, call) =>
        {
            await Task.Yield();
            TestGame.Say($"spun {subject.name} {call.Get("turns", 1)}");
        });
    }
}

/// <summary>Logs <c>allocated N bytes in M frames</c>. It starts late, when the call that made it has been answered.</summary>
public class AllocationMeter : MonoBehaviour
{
    private const int Delay = 3;
    public int frames;
    private int seen;
    private long before;

    private void Update()
    {
        var now = GC.GetAllocatedBytesForCurrentThread();
        if (++seen == Delay) before = now;
        if (seen == Delay + frames) Report(now - before);
    }

    private void Report(long bytes)
    {
        Debug.Log($"allocated {bytes} bytes in {frames} frames");
        Destroy(gameObject);
    }
}

// Other products' marks, which the package knows only by name.

public sealed class McpServerToolAttribute : Attribute
{
    public string Name { get; set; }
    public bool ReadOnly { get; set; }
}

public enum McpToolAccess { Query, Write }

public sealed class McpToolAttribute : Attribute
{
    public McpToolAttribute(string name, McpToolAccess access, string category, string description) => (Name, Access, Description) = (name, access, description);

    public string Name { get; }
    public McpToolAccess Access { get; }
    public string Description { get; }
}

public sealed class McpParamAttribute : Attribute
{
    public McpParamAttribute(string description) => Description = description;

    public string Description { get; }
}
