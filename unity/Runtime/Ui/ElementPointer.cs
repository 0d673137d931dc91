#if SCENEWRIGHT_ELEMENTS
using UnityEngine;
using UnityEngine.UIElements;

namespace Scenewright
{
    /// <summary>Sends a panel the events of a mouse's left button. The panel picks the element, as it does for a real mouse.</summary>
    internal sealed class ElementPointer : Pointer
    {
        // What a ScrollView moves for one line of the wheel, by default.
        private const float PixelsPerLine = 18;
        private static readonly Vector2 FarOutside = new Vector2(-100_000, -100_000);
        private readonly IPanel panel;
        private int clickCount;
        private bool down;

        public ElementPointer(VisualElement element, Vector2 point)
        {
            (Target, Position, panel) = (element, point, element.panel);
            Move(point);
        }

        public override void Press(int count)
        {
            (down, clickCount) = (true, count);
            Send(PointerDownEvent.GetPooled(Mouse(EventType.MouseDown, Position)));
        }

        public override void Move(Vector2 to) => Send(PointerMoveEvent.GetPooled(Mouse(down ? EventType.MouseDrag : EventType.MouseMove, to)));

        public override void Scroll(Vector2 by)
        {
            var wheel = Mouse(EventType.ScrollWheel, Position);
            wheel.delta = by / -PixelsPerLine;
            Send(WheelEvent.GetPooled(wheel));
        }

        // The panel decides what is a click: down and up on one element.
        public override void Release(bool click)
        {
            down = false;
            Send(PointerUpEvent.GetPooled(Mouse(EventType.MouseUp, Position)));
        }

        // Not a PointerCancelEvent: Unity follows that with a mouse-up, on which a button of 2022.3 would click.
        public override void Abandon()
        {
            if (!down) return;
            Position = FarOutside;
            Release(false);
        }

        private Event Mouse(EventType type, Vector2 point)
        {
            var (before, now) = (ElementUi.ToPanel(panel, Position), ElementUi.ToPanel(panel, point));
            Position = point;
            return new Event { type = type, mousePosition = now, delta = now - before, button = 0, clickCount = clickCount };
        }

        private void Send(EventBase pooled)
        {
            using (pooled) panel.visualTree.SendEvent(pooled);
        }
    }
}
#endif
