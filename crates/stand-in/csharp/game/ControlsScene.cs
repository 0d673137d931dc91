using System.Collections.Generic;
using TMPro;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;
using static TestGame;

/// <summary>A target for each operator, on uGUI.</summary>
public static class ControlsScene
{
    public static void Build()
    {
        var canvas = Make.Screen();
        var clicks = 0;
        Make.Button(canvas, "Click", 20, 500, () => Say($"clicked {++clicks}"));
        Make.Box(canvas, "Pad", 20, 400, 120, 80).AddComponent<Pad>();
        Make.Box(canvas, "Sound", 20, 340).AddComponent<Toggle>().onValueChanged.AddListener(on => Say($"sound {(on ? "on" : "off")}"));
        var name = Make.Box(canvas, "Name", 20, 280).AddComponent<InputField>();
        name.onSubmit.AddListener(text => Say($"submitted {text}"));
        name.onEndEdit.AddListener(text => Say($"name {text}"));
        var code = Make.Box(canvas, "Code", 20, 220).AddComponent<TMP_InputField>();
        (code.characterLimit, code.onValidateInput) = (4, (_, _, letter) => char.IsDigit(letter) ? letter : '\0');
        code.onEndEdit.AddListener(text => Say($"code {text}"));
        Make.Box(canvas, "Volume", 20, 160, 200).AddComponent<Slider>();
        Make.Box(canvas, "Card", 200, 500).AddComponent<Card>();
        Make.Box(canvas, "Slot", 500, 500).AddComponent<Slot>();

        var fancy = Make.Box(canvas, "Fancy", 200, 400).AddComponent<Button>();
        Make.Frame(fancy.transform, "Label", 0, 0).AddComponent<TextMeshProUGUI>().text = "Buy now";
        fancy.onClick.AddListener(() => Say("bought"));

        var trigger = new EventTrigger.Entry { eventID = EventTriggerType.PointerClick };
        trigger.callback.AddListener(_ => Say("triggered"));
        Make.Box(canvas, "Trigger", 200, 340).AddComponent<EventTrigger>().triggers.Add(trigger);

        var list = Make.Box(canvas, "List", 500, 200, 200, 200);
        list.AddComponent<RectMask2D>();
        var content = list.AddComponent<ScrollRect>().content = (RectTransform)Make.Frame(list.transform, "Content", 0, 0, 200, 200).transform;
        for (var index = 0; index < 8; index++)
        {
            var item = $"Item {index}";
            Make.Button(content, item, 0, 160 - index * 50, () => Say(item));
        }
    }
}

/// <summary>Keeps the events that it gets, a run of one kind as one, and names the gestures among them.</summary>
public class Pad : MonoBehaviour, IPointerEnterHandler, IPointerExitHandler, ISelectHandler, IPointerDownHandler, IPointerUpHandler, IPointerClickHandler,
    IInitializePotentialDragHandler, IBeginDragHandler, IDragHandler, IEndDragHandler, IScrollHandler
{
    public List<string> events = new List<string>();
    public Vector2 dragged, scrolled;
    public float heldFor;
    public bool down;
    private float downAt;

    public void OnPointerEnter(PointerEventData data) => Note("enter");
    public void OnPointerExit(PointerEventData data) => Note("exit");
    public void OnSelect(BaseEventData data) => Note("select");
    public void OnInitializePotentialDrag(PointerEventData data) => Note("initialize");
    public void OnBeginDrag(PointerEventData data) => Note("begin");
    public void OnDrag(PointerEventData data) => dragged += Note("drag", data.delta);
    public void OnScroll(PointerEventData data) => scrolled += Note("scroll", data.scrollDelta);
    public void OnPointerDown(PointerEventData data) => (down, downAt) = Note("down", (true, Time.unscaledTime));
    public void OnPointerUp(PointerEventData data) => (down, heldFor) = Note("up", (false, Time.unscaledTime - downAt));
    public void OnPointerClick(PointerEventData data) => Say(Note("click", data.clickCount == 2 ? "double click" : heldFor >= 0.25f ? "held" : "click"));
    public void OnEndDrag(PointerEventData data) => Say(Note("end", $"swiped {data.position - data.pressPosition}"));

    private void Note(string what)
    {
        if (events.Count == 0 || events[^1] != what) events.Add(what);
    }

    private T Note<T>(string what, T value)
    {
        Note(what);
        return value;
    }
}

/// <summary>Follows the pointer, and lets it through to the slot below.</summary>
public class Card : MonoBehaviour, IBeginDragHandler, IDragHandler, IEndDragHandler
{
    public void OnBeginDrag(PointerEventData data) => GetComponent<Image>().raycastTarget = false;
    public void OnDrag(PointerEventData data) => ((RectTransform)transform).anchoredPosition += data.delta;
    public void OnEndDrag(PointerEventData data) => GetComponent<Image>().raycastTarget = true;
}

public class Slot : MonoBehaviour, IDropHandler
{
    public void OnDrop(PointerEventData data) => Say($"dropped {data.pointerDrag.name} on {name}");
}
