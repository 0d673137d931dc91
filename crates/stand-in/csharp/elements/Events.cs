using System;

namespace UnityEngine
{
    public enum EventType { MouseDown, MouseUp, MouseMove, MouseDrag, ScrollWheel = 6, Repaint, Layout }

    public sealed partial class Event
    {
        public EventType type { get; set; }
        public Vector2 mousePosition { get; set; }
        public Vector2 delta { get; set; }
        public int button { get; set; }
        public int clickCount { get; set; }
    }
}

namespace UnityEngine.UIElements
{
    public abstract class EventBase : IDisposable
    {
        public VisualElement target { get; set; }

        public void Dispose() { }
    }

    public abstract class PositionedEvent : EventBase
    {
        public Vector2 position { get; internal set; }
        public Vector2 deltaPosition { get; internal set; }
        public int clickCount { get; internal set; }
    }

    public abstract class PointerEventBase<T> : PositionedEvent where T : PointerEventBase<T>, new()
    {
        public static T GetPooled(Event systemEvent) => new T { position = systemEvent.mousePosition, deltaPosition = systemEvent.delta, clickCount = systemEvent.clickCount };
    }

    public sealed class PointerDownEvent : PointerEventBase<PointerDownEvent> { }

    public sealed class PointerMoveEvent : PointerEventBase<PointerMoveEvent> { }

    public sealed class PointerUpEvent : PointerEventBase<PointerUpEvent> { }

    public sealed class ClickEvent : PointerEventBase<ClickEvent> { }

    public sealed class WheelEvent : PointerEventBase<WheelEvent>
    {
        public Vector3 delta => deltaPosition;
    }

    public sealed class NavigationSubmitEvent : EventBase
    {
        public static NavigationSubmitEvent GetPooled() => new NavigationSubmitEvent();
    }

    public sealed class ChangeEvent<T> : EventBase
    {
        public T newValue { get; internal set; }
    }
}
