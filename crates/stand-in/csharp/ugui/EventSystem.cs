using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine.Events;

namespace UnityEngine.EventSystems
{
    public abstract class UIBehaviour : MonoBehaviour { }

    public class BaseEventData
    {
        public BaseEventData(EventSystem eventSystem) { }
    }

    public partial class PointerEventData : BaseEventData
    {
        public enum InputButton { Left, Right, Middle }

        public PointerEventData(EventSystem eventSystem) : base(eventSystem) { }

        public int pointerId { get; set; }
        public InputButton button { get; set; }
        public GameObject pointerEnter { get; set; }
        public GameObject pointerPress { get; set; }
        public GameObject rawPointerPress { get; set; }
        public GameObject pointerClick { get; set; }
        public GameObject pointerDrag { get; set; }
        public RaycastResult pointerCurrentRaycast { get; set; }
        public RaycastResult pointerPressRaycast { get; set; }
        public Vector2 position { get; set; }
        public Vector2 pressPosition { get; set; }
        public Vector2 delta { get; set; }
        public Vector2 scrollDelta { get; set; }
        public bool eligibleForClick { get; set; }
        public bool useDragThreshold { get; set; }
        public bool dragging { get; set; }
        public int clickCount { get; set; }
        public float clickTime { get; set; }
    }

    public partial struct RaycastResult
    {
        public BaseRaycaster module;
        public float distance, index;
        public int depth, sortingOrder;
        public Vector3 worldPosition;
        public Vector2 screenPosition;

        public GameObject gameObject { get; set; }
    }

    public abstract partial class BaseRaycaster : UIBehaviour
    {
        internal static readonly List<BaseRaycaster> Enabled = new List<BaseRaycaster>();

        public virtual Camera eventCamera => null;
        public virtual int sortOrderPriority => int.MinValue;

        public abstract void Raycast(PointerEventData eventData, List<RaycastResult> resultAppendList);
        protected virtual void OnEnable() => Enabled.Add(this);
        protected virtual void OnDisable() => Enabled.Remove(this);
    }

    public partial class EventSystem : UIBehaviour
    {
        private static readonly List<EventSystem> Enabled = new List<EventSystem>();

        public static EventSystem current => Enabled.Count > 0 ? Enabled[0] : null;
        public GameObject currentSelectedGameObject { get; private set; }
        public bool alreadySelecting { get; private set; }

        public void RaycastAll(PointerEventData eventData, List<RaycastResult> raycastResults)
        {
            var hits = new List<RaycastResult>();
            foreach (var raycaster in BaseRaycaster.Enabled) raycaster.Raycast(eventData, hits);
            raycastResults.Clear();
            raycastResults.AddRange(hits.OrderByDescending(hit => hit.module.sortOrderPriority).ThenByDescending(hit => hit.depth).ThenBy(hit => hit.distance));
        }

        public void SetSelectedGameObject(GameObject selected, BaseEventData pointer)
        {
            if (selected == currentSelectedGameObject) return;
            alreadySelecting = true;
            if (currentSelectedGameObject != null) ExecuteEvents.Execute(currentSelectedGameObject, pointer, ExecuteEvents.deselectHandler);
            currentSelectedGameObject = selected;
            if (selected != null) ExecuteEvents.Execute(selected, pointer, ExecuteEvents.selectHandler);
            alreadySelecting = false;
        }

        protected virtual void OnEnable() => Enabled.Add(this);
        protected virtual void OnDisable() => Enabled.Remove(this);
    }

    public interface IEventSystemHandler { }
    public interface IPointerEnterHandler : IEventSystemHandler { void OnPointerEnter(PointerEventData eventData); }
    public interface IPointerExitHandler : IEventSystemHandler { void OnPointerExit(PointerEventData eventData); }
    public interface IPointerDownHandler : IEventSystemHandler { void OnPointerDown(PointerEventData eventData); }
    public interface IPointerUpHandler : IEventSystemHandler { void OnPointerUp(PointerEventData eventData); }
    public interface IPointerClickHandler : IEventSystemHandler { void OnPointerClick(PointerEventData eventData); }
    public interface IInitializePotentialDragHandler : IEventSystemHandler { void OnInitializePotentialDrag(PointerEventData eventData); }
    public interface IBeginDragHandler : IEventSystemHandler { void OnBeginDrag(PointerEventData eventData); }
    public interface IDragHandler : IEventSystemHandler { void OnDrag(PointerEventData eventData); }
    public interface IEndDragHandler : IEventSystemHandler { void OnEndDrag(PointerEventData eventData); }
    public interface IDropHandler : IEventSystemHandler { void OnDrop(PointerEventData eventData); }
    public interface IScrollHandler : IEventSystemHandler { void OnScroll(PointerEventData eventData); }
    public interface ISelectHandler : IEventSystemHandler { void OnSelect(BaseEventData eventData); }
    public interface IDeselectHandler : IEventSystemHandler { void OnDeselect(BaseEventData eventData); }

    public static class ExecuteEvents
    {
        public delegate void EventFunction<T>(T handler, BaseEventData eventData);

        public static EventFunction<IPointerEnterHandler> pointerEnterHandler => (handler, data) => handler.OnPointerEnter((PointerEventData)data);
        public static EventFunction<IPointerExitHandler> pointerExitHandler => (handler, data) => handler.OnPointerExit((PointerEventData)data);
        public static EventFunction<IPointerDownHandler> pointerDownHandler => (handler, data) => handler.OnPointerDown((PointerEventData)data);
        public static EventFunction<IPointerUpHandler> pointerUpHandler => (handler, data) => handler.OnPointerUp((PointerEventData)data);
        public static EventFunction<IPointerClickHandler> pointerClickHandler => (handler, data) => handler.OnPointerClick((PointerEventData)data);
        public static EventFunction<IInitializePotentialDragHandler> initializePotentialDrag => (handler, data) => handler.OnInitializePotentialDrag((PointerEventData)data);
        public static EventFunction<IBeginDragHandler> beginDragHandler => (handler, data) => handler.OnBeginDrag((PointerEventData)data);
        public static EventFunction<IDragHandler> dragHandler => (handler, data) => handler.OnDrag((PointerEventData)data);
        public static EventFunction<IEndDragHandler> endDragHandler => (handler, data) => handler.OnEndDrag((PointerEventData)data);
        public static EventFunction<IDropHandler> dropHandler => (handler, data) => handler.OnDrop((PointerEventData)data);
        public static EventFunction<IScrollHandler> scrollHandler => (handler, data) => handler.OnScroll((PointerEventData)data);
        public static EventFunction<ISelectHandler> selectHandler => (handler, data) => handler.OnSelect(data);
        public static EventFunction<IDeselectHandler> deselectHandler => (handler, data) => handler.OnDeselect(data);

        /// <summary>What a handler throws is logged, and does not reach the sender.</summary>
        public static bool Execute<T>(GameObject target, BaseEventData eventData, EventFunction<T> functor) where T : IEventSystemHandler
        {
            var handlers = Handlers<T>(target);
            foreach (var handler in handlers) Loop.Guard(() => functor(handler, eventData));
            return handlers.Length > 0;
        }

        public static GameObject ExecuteHierarchy<T>(GameObject root, BaseEventData eventData, EventFunction<T> callbackFunction) where T : IEventSystemHandler
        {
            var receiver = GetEventHandler<T>(root);
            if (receiver != null) Execute(receiver, eventData, callbackFunction);
            return receiver;
        }

        public static GameObject GetEventHandler<T>(GameObject root) where T : IEventSystemHandler
        {
            while (root != null && Handlers<T>(root).Length == 0) root = root.transform.parent?.gameObject;
            return root != null ? root : null;
        }

        private static T[] Handlers<T>(GameObject target) => Array.FindAll(target.GetComponents<T>(), each => each is Behaviour { isActiveAndEnabled: true });
    }

    public enum EventTriggerType { PointerDown = 2, PointerUp, PointerClick, Drag, Drop, Scroll, BeginDrag = 13, EndDrag }

    public class EventTrigger : MonoBehaviour, IPointerDownHandler, IPointerUpHandler, IPointerClickHandler, IBeginDragHandler, IDragHandler, IEndDragHandler, IDropHandler, IScrollHandler
    {
        public class Entry
        {
            public EventTriggerType eventID;
            public UnityEvent<BaseEventData> callback = new UnityEvent<BaseEventData>();
        }

        public List<Entry> triggers { get; } = new List<Entry>();

        public void OnPointerDown(PointerEventData eventData) => Fire(EventTriggerType.PointerDown, eventData);
        public void OnPointerUp(PointerEventData eventData) => Fire(EventTriggerType.PointerUp, eventData);
        public void OnPointerClick(PointerEventData eventData) => Fire(EventTriggerType.PointerClick, eventData);
        public void OnBeginDrag(PointerEventData eventData) => Fire(EventTriggerType.BeginDrag, eventData);
        public void OnDrag(PointerEventData eventData) => Fire(EventTriggerType.Drag, eventData);
        public void OnEndDrag(PointerEventData eventData) => Fire(EventTriggerType.EndDrag, eventData);
        public void OnDrop(PointerEventData eventData) => Fire(EventTriggerType.Drop, eventData);
        public void OnScroll(PointerEventData eventData) => Fire(EventTriggerType.Scroll, eventData);

        private void Fire(EventTriggerType type, BaseEventData data) => triggers.FindAll(entry => entry.eventID == type).ForEach(entry => entry.callback.Invoke(data));
    }
}
