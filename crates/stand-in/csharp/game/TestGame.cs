using System;
using StandIn;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.SceneManagement;
using UnityEngine.UI;

/// <summary>The scenes of the test game. Whatever happens in them is logged, and shown by the label <c>Status</c>.</summary>
public static class TestGame
{
    public static void Main()
    {
        Scenes.Define("Menu", Menu);
        Scenes.Define("Level", Level);
        Scenes.Define("Controls", ControlsScene.Build);
        Scenes.Define("Faults", FaultsScene.Build);
        Scenes.Define("Elements", ElementsScene.Build);
        Scenes.Define("Devices", () => new GameObject("Devices", typeof(DeviceWatcher)));
        Scenes.Define("Crowd", Crowd);
        Scenes.Define("Empty", () => { });
        Loop.Run("Menu");
    }

    public static void Say(string what)
    {
        Debug.Log(what);
        if (GameObject.Find("Status") is { } status) status.GetComponent<Text>().text = what;
    }

    private static void Menu()
    {
        var canvas = Make.Screen();
        Make.Button(canvas, "Start", 300, 400, () => SceneManager.LoadScene("Level"));
        Make.Button(canvas, "Options", 300, 340, () => Say("options")).GetComponent<Image>().sprite = new Sprite { name = "gear" };
        var y = 340;
        foreach (var scene in new[] { "Controls", "Faults", "Elements", "Devices" }) Make.Button(canvas, scene, 300, y -= 60, () => SceneManager.LoadScene(scene));
    }

    // Three coins win. With -broken, the last one counts for nothing.
    private static void Level()
    {
        var canvas = Make.Screen();
        var score = new GameObject("Game").AddComponent<Tally>();
        var label = Make.Label(canvas, "Score", "Score: 0", 20, 520);
        var won = Make.Label(canvas, "Won", "You win", 300, 450).gameObject;
        won.SetActive(false);
        for (var number = 1; number <= 3; number++)
        {
            var (name, points) = ($"Coin {number}", number == 3 && Loop.HasFlag("-broken") ? 0 : 1);
            Make.Button(canvas, name, number * 160, 300, () =>
            {
                UnityEngine.Object.Destroy(GameObject.Find(name));
                label.text = $"Score: {score.Total += points}";
                won.SetActive(score.Total == 3);
            });
        }
        Make.Button(canvas, "Back", 20, 20, () => SceneManager.LoadScene("Menu"));
    }

    // As many objects as -objects says, in groups of 100, and one button.
    private static void Crowd()
    {
        Make.Button(Make.Screen(), "Ok", 300, 300, () => Say("ok"));
        Transform group = null;
        for (int index = 0, count = int.Parse(Loop.Argument("-objects") ?? "1000"); index < count; index++)
        {
            if (index % 100 == 0) group = new GameObject($"Group {index / 100}").transform;
            else new GameObject($"Thing {index}", typeof(MeshRenderer)).transform.SetParent(group, false);
        }
    }
}

public class Tally : MonoBehaviour
{
    public int Total { get; set; }
    public float Elapsed { get; private set; }
    public int Frames { get; private set; }

    private void Update() => (Elapsed, Frames) = (Elapsed + Time.deltaTime, Frames + (Time.deltaTime > 0 ? 1 : 0));
}

/// <summary>Places things by their bottom left corner, in their parent's units.</summary>
public static class Make
{
    /// <summary>A camera, an event system, and a canvas with the label <c>Status</c>.</summary>
    public static Transform Screen()
    {
        new GameObject("Main Camera", typeof(Camera)) { tag = "MainCamera" }.transform.position = new Vector3(0, 0, -10);
        _ = new GameObject("EventSystem", typeof(EventSystem));
        var canvas = new GameObject("Canvas", typeof(GraphicRaycaster)).transform;
        Label(canvas, "Status", "", 20, 560);
        return canvas;
    }

    public static GameObject Frame(Transform parent, string name, float x, float y, float width = 120, float height = 40)
    {
        var frame = (RectTransform)new GameObject(name, typeof(RectTransform)).transform;
        frame.SetParent(parent, false);
        frame.anchorMin = frame.anchorMax = frame.pivot = Vector2.zero;
        (frame.anchoredPosition, frame.sizeDelta) = (new Vector2(x, y), new Vector2(width, height));
        return frame.gameObject;
    }

    public static GameObject Box(Transform parent, string name, float x, float y, float width = 120, float height = 40)
    {
        var box = Frame(parent, name, x, y, width, height);
        box.AddComponent<Image>().color = Color.blue;
        return box;
    }

    public static Text Label(Transform parent, string name, string text, float x = 0, float y = 0)
    {
        var label = Frame(parent, name, x, y).AddComponent<Text>();
        label.text = text;
        return label;
    }

    public static Button Button(Transform parent, string name, float x, float y, Action clicked)
    {
        var button = Box(parent, name, x, y).AddComponent<Button>();
        Label(button.transform, "Label", name);
        button.onClick.AddListener(() => clicked());
        return button;
    }
}
