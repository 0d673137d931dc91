using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine.UIElements
{
    public enum DisplayStyle { Flex, None }

    public enum PickingMode { Position, Ignore }

    public struct Background
    {
        public Texture2D texture { get; set; }
        public Sprite sprite { get; set; }
    }

    public sealed class Style
    {
        public DisplayStyle display { get; set; }
        public float width { get; set; }
        public float height { get; set; }
        public Color backgroundColor { get; set; }
        public Background backgroundImage { get; set; }
    }

    /// <summary>There is no flexbox: a scene gives each element its <see cref="layout"/>, from its parent's top left.</summary>
    public partial class VisualElement
    {
        public readonly struct Hierarchy
        {
            private readonly VisualElement owner;

            internal Hierarchy(VisualElement owner) => this.owner = owner;

            public VisualElement parent => owner.parent;
            public IEnumerable<VisualElement> Children() => owner.children;
        }

        internal readonly HashSet<string> Classes = new HashSet<string>();
        internal Panel OwnPanel;
        private readonly List<VisualElement> children = new List<VisualElement>();
        private Action<EventBase> callbacks;

        public string name { get; set; } = "";
        public Rect layout { get; set; }
        public PickingMode pickingMode { get; set; }
        public Style style { get; } = new Style();
        public Style resolvedStyle => style;
        public VisualElement parent { get; private set; }
        public Hierarchy hierarchy => new Hierarchy(this);
        public IPanel panel => OwnPanel ?? parent?.panel;
        public Rect worldBound => parent == null ? layout : new Rect(parent.worldBound.position + layout.position - parent.Offset, layout.size);
        public bool enabledSelf { get; private set; } = true;
        public bool enabledInHierarchy => enabledSelf && parent?.enabledInHierarchy != false;
        internal virtual Vector2 Offset => Vector2.zero;

        public void SetEnabled(bool value) => enabledSelf = value;
        public void SendEvent(EventBase e) => ((Panel)panel)?.Dispatch(e);

        public void RegisterCallback<T>(Action<T> callback) where T : EventBase => callbacks += sent =>
        {
            if (sent is T wanted) callback(wanted);
        };

        public void Add(VisualElement child)
        {
            if (child.style.width > 0) child.layout = new Rect(0, 0, child.style.width, child.style.height);
            child.RemoveFromHierarchy();
            children.Add(child);
            child.parent = this;
        }

        public void RemoveFromHierarchy()
        {
            parent?.children.Remove(this);
            parent = null;
        }

        internal void Handle(EventBase sent) => callbacks?.Invoke(sent);
        internal IEnumerable<VisualElement> Shown() => style.display == DisplayStyle.None ? Enumerable.Empty<VisualElement>() : children.SelectMany(child => child.Shown()).Prepend(this);
        internal bool Covers(Vector2 point) => worldBound.Contains(point) && (parent is not ScrollView || parent.Covers(point));

        /// <summary>Captures the pointer while it is down, and clicks if it comes up over the element.</summary>
        internal void OnPress(Action clicked)
        {
            RegisterCallback<PointerDownEvent>(_ => this.CapturePointer(0));
            RegisterCallback<PointerUpEvent>(up =>
            {
                if (!this.HasPointerCapture(0)) return;
                this.ReleasePointer(0);
                if (Shown().Contains(panel.Pick(up.position))) clicked();
            });
        }
    }

    public static class ElementExtensions
    {
        public static VisualElement Q(this VisualElement e, string name = null, string className = null) =>
            e.Shown().FirstOrDefault(each => (name == null || each.name == name) && (className == null || each.Classes.Contains(className)));

        public static void CapturePointer(this VisualElement handler, int pointerId) => ((Panel)handler.panel).Capturing = handler;
        public static bool HasPointerCapture(this VisualElement handler, int pointerId) => ((Panel)handler.panel)?.Capturing == handler;
        public static void ReleasePointer(this VisualElement handler, int pointerId) => ((Panel)handler.panel).Capturing = null;
    }

    public class TemplateContainer : VisualElement { }

    public class TextElement : VisualElement
    {
        public string text { get; set; } = "";
    }

    public class Label : TextElement { }

    public class Image : VisualElement
    {
        public Texture image { get; set; }
        public Sprite sprite { get; set; }
    }

    public class Button : TextElement
    {
        public Button(Action clickEvent) : this() => clicked += clickEvent;
        public Button() => OnPress(() => clicked?.Invoke());

        public event Action clicked;
    }

    public abstract class BaseField<T> : VisualElement
    {
        public static readonly string inputUssClassName = "unity-base-field__input";
        private T current;

        public T value
        {
            get => current;
            set
            {
                if (Equals(current, value)) return;
                current = value;
                SendEvent(new ChangeEvent<T> { target = this, newValue = value });
            }
        }
    }

    public abstract class BaseBoolField : BaseField<bool>
    {
        protected BaseBoolField() => OnPress(() => value = !value);
    }

    public class Toggle : BaseBoolField { }

    public class TextField : BaseField<string>
    {
        public bool isReadOnly { get; set; }
        public int maxLength { get; set; } = -1;
    }

    public class Slider : BaseField<float>
    {
        public Slider()
        {
            OnPress(() => { });
            RegisterCallback<PointerDownEvent>(Follow);
            RegisterCallback<PointerMoveEvent>(Follow);
        }

        private void Follow(PositionedEvent pointer)
        {
            if (this.HasPointerCapture(0)) value = Mathf.Clamp01((pointer.position.x - worldBound.x) / worldBound.width);
        }
    }

    public class SliderInt : BaseField<int> { }

    public class DropdownField : BaseField<string>
    {
        public int index { get; set; } = -1;
    }

    public class ScrollView : VisualElement
    {
        public ScrollView() => RegisterCallback<WheelEvent>(wheel => scrollOffset += (Vector2)wheel.delta * 18);

        public Vector2 scrollOffset { get; set; }
        internal override Vector2 Offset => scrollOffset;
    }
}
