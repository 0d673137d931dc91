using UnityEngine;
using UnityEngine.Events;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace UnityEngine.UI
{
    public partial class Selectable : UIBehaviour, IPointerDownHandler, IPointerUpHandler, ISelectHandler
    {
        public bool interactable { get; set; } = true;

        public bool IsInteractable()
        {
            for (var above = transform; above != null; above = above.parent) if (above.GetComponent<CanvasGroup>() is { interactable: false }) return false;
            return interactable;
        }

        public virtual void OnPointerDown(PointerEventData eventData) { }
        public virtual void OnPointerUp(PointerEventData eventData) { }
        public virtual void OnSelect(BaseEventData eventData) { }
    }

    public partial class Button : Selectable, IPointerClickHandler
    {
        public UnityEvent onClick { get; } = new UnityEvent();

        public void OnPointerClick(PointerEventData eventData)
        {
            if (IsInteractable()) onClick.Invoke();
        }
    }

    public class Toggle : Selectable, IPointerClickHandler
    {
        public bool isOn { get; set; }
        public UnityEvent<bool> onValueChanged { get; } = new UnityEvent<bool>();

        public void OnPointerClick(PointerEventData eventData)
        {
            if (IsInteractable()) onValueChanged.Invoke(isOn = !isOn);
        }
    }

    public class Slider : Selectable, IDragHandler
    {
        public float value { get; set; }
        public UnityEvent<float> onValueChanged { get; } = new UnityEvent<float>();

        public override void OnPointerDown(PointerEventData eventData) => OnDrag(eventData);

        public void OnDrag(PointerEventData eventData)
        {
            var track = ((RectTransform)transform).rect;
            if (IsInteractable()) onValueChanged.Invoke(value = Mathf.Clamp01((transform.InverseTransformPoint(eventData.position).x - track.x) / track.width));
        }
    }

    public class Scrollbar : Selectable
    {
        public float value { get; set; }
    }

    public class Dropdown : Selectable
    {
        public int value { get; set; }
    }

    public class InputField : Selectable
    {
        private string content = "";

        public int characterLimit { get; set; }
        public bool readOnly { get; set; }
        public UnityEvent<string> onSubmit { get; } = new UnityEvent<string>();
        public UnityEvent<string> onEndEdit { get; } = new UnityEvent<string>();

        public string text
        {
            get => content;
            set => content = characterLimit > 0 && value.Length > characterLimit ? value.Substring(0, characterLimit) : value;
        }
    }

    /// <summary>It scrolls up and down, with no bounds and no inertia.</summary>
    public class ScrollRect : UIBehaviour, IDragHandler, IScrollHandler
    {
        public RectTransform content { get; set; }

        public void OnDrag(PointerEventData eventData) => content.anchoredPosition += new Vector2(0, eventData.delta.y);
        public void OnScroll(PointerEventData eventData) => content.anchoredPosition -= new Vector2(0, eventData.scrollDelta.y);
    }
}

namespace TMPro
{
    /// <summary>As in TextMeshPro, setting the text applies neither the limit nor the filter.</summary>
    public class TMP_InputField : Selectable
    {
        public delegate char OnValidateInput(string text, int charIndex, char addedChar);

        public string text { get; set; } = "";
        public int characterLimit { get; set; }
        public bool readOnly { get; set; }
        public OnValidateInput onValidateInput { get; set; }
        public UnityEvent<string> onSubmit { get; } = new UnityEvent<string>();
        public UnityEvent<string> onEndEdit { get; } = new UnityEvent<string>();
    }

    public class TMP_Dropdown : Selectable
    {
        public int value { get; set; }
    }
}
