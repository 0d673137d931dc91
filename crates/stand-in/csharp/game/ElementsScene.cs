using UnityEngine;
using UnityEngine.UIElements;
using static TestGame;

/// <summary>A target for each operator, on a panel at twice the scale that lies over the canvas.</summary>
public static class ElementsScene
{
    public static void Build()
    {
        Make.Button(Make.Screen(), "Beneath", 660, 20, () => Say("beneath"));
        var document = new GameObject("Document").AddComponent<UIDocument>();
        document.panelSettings = ScriptableObject.CreateInstance<PanelSettings>();
        (document.panelSettings.scale, document.panelSettings.sortingOrder) = (2, 1);
        var root = document.rootVisualElement;

        Add(root, new Button { name = "play", text = "Play" }, 10, 30).clicked += () => Say("played");
        Add(root, new Toggle { name = "music" }, 10, 60).RegisterCallback<ChangeEvent<bool>>(change => Say($"music {(change.newValue ? "on" : "off")}"));
        var nickname = Add(root, new TextField { name = "nickname", maxLength = 8 }, 10, 90);
        nickname.RegisterCallback<NavigationSubmitEvent>(_ => Say($"nickname {nickname.value}"));
        Add(root, new Slider { name = "speed" }, 10, 120, 100);
        Add(root, new Label { text = "No name" }, 10, 150);
        Add(root, new Button { name = "locked", text = "Locked" }, 10, 180).SetEnabled(false);
        Add(root, new Button { name = "folded", text = "Folded" }, 10, 210).style.display = DisplayStyle.None;
        Add(root, new VisualElement { name = "veil" }, 320, 260, 80, 40);

        var list = Add(root, new ScrollView { name = "list" }, 250, 100, 100, 100);
        for (var index = 0; index < 8; index++)
        {
            var row = $"row {index}";
            Add(list, new Button { name = row, text = row }, 0, index * 25).clicked += () => Say(row);
        }

        var slot = Add(root, new VisualElement { name = "slot" }, 250, 30);
        var pad = Add(root, new Button { name = "pad", text = "Pad" }, 120, 30);
        var (from, since) = (Vector2.zero, 0f);
        pad.RegisterCallback<PointerDownEvent>(down => (from, since) = (down.position, Time.unscaledTime));
        pad.RegisterCallback<ClickEvent>(click => Say(click.clickCount == 2 ? "double click" : Time.unscaledTime - since >= 0.25f ? "held" : "click"));
        pad.RegisterCallback<PointerUpEvent>(up =>
        {
            if (slot.worldBound.Contains(up.position)) Say("dropped pad on slot");
            else if (!pad.worldBound.Contains(up.position)) Say($"swiped {(up.position - from) * 2}");
        });
    }

    private static T Add<T>(VisualElement parent, T element, float x, float y, float width = 60, float height = 20) where T : VisualElement
    {
        (element.layout, element.style.backgroundColor) = (new Rect(x, y, width, height), Color.green);
        parent.Add(element);
        return element;
    }
}
