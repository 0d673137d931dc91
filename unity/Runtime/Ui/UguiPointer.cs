#if SCENEWRIGHT_UGUI
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.EventSystems;

namespace Scenewright
{
    /// <summary>Sends a GameObject the events of a mouse's left button. No device changes state.</summary>
    internal sealed class UguiPointer : Pointer
    {
        private readonly GameObject subject;
        private readonly PointerEventData data = new PointerEventData(EventSystem.current) { pointerId = -1, button = PointerEventData.InputButton.Left };
        private bool down;

        public UguiPointer(GameObject subject, Vector2 point)
        {
            Target = this.subject = subject;
            MoveTo(point);
            data.delta = Vector2.zero;
            Hover(subject);
        }

        public static RaycastResult Raycast(PointerEventData at)
        {
            var hits = new List<RaycastResult>();
            if (EventSystem.current != null) EventSystem.current.RaycastAll(at, hits);
            return hits.Find(hit => hit.gameObject != null);
        }

        public override void Press(int count)
        {
            (data.pressPosition, data.pointerPressRaycast, data.rawPointerPress) = (Position, data.pointerCurrentRaycast, subject);
            (data.eligibleForClick, data.useDragThreshold, data.clickCount, data.clickTime) = (true, true, count, Time.unscaledTime);
            var selectable = ExecuteEvents.GetEventHandler<ISelectHandler>(subject);
            if (EventSystem.current != null && !EventSystem.current.alreadySelecting) EventSystem.current.SetSelectedGameObject(selectable, data);
            if (subject == null) return;
            data.pointerClick = ExecuteEvents.GetEventHandler<IPointerClickHandler>(subject);
            data.pointerDrag = ExecuteEvents.GetEventHandler<IDragHandler>(subject);
            down = true;
            var pressed = ExecuteEvents.ExecuteHierarchy(subject, data, ExecuteEvents.pointerDownHandler);
            data.pointerPress = pressed != null ? pressed : data.pointerClick != null ? data.pointerClick : subject;
            Send(data.pointerDrag, ExecuteEvents.initializePotentialDrag);
        }

        public override void Move(Vector2 to)
        {
            // The drag begins where the press was, so that its whole length counts.
            if (!data.dragging && data.pointerDrag != null)
            {
                Send(data.pointerDrag, ExecuteEvents.beginDragHandler);
                (data.dragging, data.eligibleForClick) = (true, false);
            }
            MoveTo(to);
            Hover(data.pointerCurrentRaycast.gameObject);
            Send(data.pointerDrag, ExecuteEvents.dragHandler);
        }

        public override void Scroll(Vector2 by)
        {
            data.scrollDelta = by;
            ExecuteEvents.ExecuteHierarchy(subject, data, ExecuteEvents.scrollHandler);
        }

        public override void Release(bool click)
        {
            Lift();
            if (click) Send(data.pointerClick, ExecuteEvents.pointerClickHandler);
            var under = data.dragging ? (data.pointerCurrentRaycast = Raycast(data)).gameObject : null;
            if (under != null) ExecuteEvents.ExecuteHierarchy(under, data, ExecuteEvents.dropHandler);
            Abandon();
        }

        public override void Abandon()
        {
            data.eligibleForClick = false;
            Lift();
            if (data.dragging) Send(data.pointerDrag, ExecuteEvents.endDragHandler);
            data.dragging = false;
            Hover(null);
        }

        private void Lift()
        {
            if (down) Send(data.pointerPress, ExecuteEvents.pointerUpHandler);
            down = false;
        }

        private void MoveTo(Vector2 point)
        {
            data.delta = point - Position;
            data.position = Position = point;
            data.pointerCurrentRaycast = Raycast(data);
        }

        private void Hover(GameObject next)
        {
            if (next == data.pointerEnter) return;
            if (data.pointerEnter != null) ExecuteEvents.ExecuteHierarchy(data.pointerEnter, data, ExecuteEvents.pointerExitHandler);
            data.pointerEnter = next;
            if (next != null) ExecuteEvents.ExecuteHierarchy(next, data, ExecuteEvents.pointerEnterHandler);
        }

        private void Send<T>(GameObject receiver, ExecuteEvents.EventFunction<T> handler) where T : IEventSystemHandler
        {
            if (receiver != null) ExecuteEvents.Execute(receiver, data, handler);
        }
    }
}
#endif
