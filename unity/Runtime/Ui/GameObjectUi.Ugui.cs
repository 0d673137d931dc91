#if SCENEWRIGHT_UGUI
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace Scenewright
{
    internal sealed partial class GameObjectUi
    {
        partial void DescribeUgui(Component component, ref Facts facts)
        {
            switch (component)
            {
                case Text label: facts.Text ??= label.text; break;
                case Image image: facts.Texture = Facts.NameOf(image.overrideSprite); break;
                case RawImage image: facts.Texture = Facts.NameOf(image.texture); break;
                case InputField field: DescribeField(field, field.text, field.readOnly, ref facts); break;
                case Toggle toggle: facts.Value = toggle.isOn; break;
                case Slider slider: facts.Value = slider.value; break;
                case Scrollbar bar: facts.Value = bar.value; break;
                case Dropdown list: facts.Value = list.value; break;
            }
            if (component is not Behaviour { enabled: true }) return;
            facts.Handles |= component is EventTrigger trigger ? HandledBy(trigger) : HandledBy(component);
            if (component is not Selectable selectable) return;
            if (!selectable.interactable) facts.Disabled = "interactable is false";
            else if (!selectable.IsInteractable()) facts.Disabled = "a CanvasGroup above it is not interactable";
        }

        private static void DescribeField(Behaviour field, string text, bool readOnly, ref Facts facts)
        {
            facts.Text = text;
            if (field.enabled) facts.Handles |= Handles.Text;
            if (readOnly) facts.Disabled = "readOnly is true";
        }

        private static Handles HandledBy(Component component) =>
            (component is IPointerClickHandler ? Handles.Click : 0)
            | (component is IPointerDownHandler or IPointerUpHandler ? Handles.Press : 0)
            | (component is IDragHandler ? Handles.Drag : 0)
            | (component is IDropHandler ? Handles.Drop : 0)
            | (component is IScrollHandler ? Handles.Scroll : 0)
            | (component is Toggle ? Handles.Toggle : 0);

        // It implements every interface, so its entries tell. Those of a subclass may be overrides.
        private static Handles HandledBy(EventTrigger trigger)
        {
            var handles = trigger.GetType() == typeof(EventTrigger) ? 0 : HandledBy((Component)trigger);
            foreach (var entry in trigger.triggers)
            {
                handles |= entry.eventID switch
                {
                    EventTriggerType.PointerClick => Handles.Click,
                    EventTriggerType.PointerDown or EventTriggerType.PointerUp => Handles.Press,
                    EventTriggerType.BeginDrag or EventTriggerType.Drag or EventTriggerType.EndDrag => Handles.Drag,
                    EventTriggerType.Drop => Handles.Drop,
                    EventTriggerType.Scroll => Handles.Scroll,
                    _ => 0,
                };
            }
            return handles;
        }

        partial void FindView(GameObject subject, ref Camera camera, ref bool overlay, ref bool hasEvents)
        {
            hasEvents = EventSystem.current != null;
            var canvas = subject.GetComponentInParent<Canvas>();
            if (canvas == null) return;
            canvas = canvas.rootCanvas;
            overlay = canvas.renderMode == RenderMode.ScreenSpaceOverlay || canvas.renderMode == RenderMode.ScreenSpaceCamera && canvas.worldCamera == null;
            if (canvas.worldCamera != null) camera = canvas.worldCamera;
        }

        partial void Raycast(Vector2 point, ref GameObject top)
        {
            if (EventSystem.current == null) return;
            var hit = UguiPointer.Raycast(new PointerEventData(EventSystem.current) { position = point });
            if (hit.gameObject != null && hit.module.GetType().Name is not ("PanelRaycaster" or "WorldDocumentRaycaster")) top = hit.gameObject;
        }

        partial void EnterUgui(GameObject subject, Vector2 point, ref Pointer pointer)
        {
            if (EventSystem.current != null) pointer = new UguiPointer(subject, point);
        }

        // The field is not selected, as that would open a phone's keyboard.
        partial void SetUguiText(GameObject subject, string text, ref bool done)
        {
            if (!subject.TryGetComponent<InputField>(out var field)) return;
            done = true;
            field.text = text;
            field.onSubmit?.Invoke(field.text);
            field.onEndEdit?.Invoke(field.text);
        }
    }
}
#endif
