using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine.EventSystems;

namespace UnityEngine.UIElements
{
    public interface IPanel
    {
        VisualElement visualTree { get; }

        VisualElement Pick(Vector2 point);
    }

    /// <summary>A pointer's event goes to the element that captured the pointer, or else to the one under it, and then upwards.</summary>
    internal sealed class Panel : IPanel
    {
        public readonly PanelSettings Settings;
        public VisualElement Capturing;
        private VisualElement pressed;

        public Panel(PanelSettings settings) => (Settings, visualTree) = (settings, new VisualElement { OwnPanel = this, pickingMode = PickingMode.Ignore });

        public VisualElement visualTree { get; }

        public VisualElement Pick(Vector2 point) => visualTree.Shown().LastOrDefault(element => element.pickingMode == PickingMode.Position && element.Covers(point));

        public void Dispatch(EventBase sent)
        {
            var under = sent is PositionedEvent placed ? Pick(placed.position) : null;
            sent.target ??= (sent is WheelEvent ? null : Capturing) ?? under ?? visualTree;
            for (var element = sent.target; element != null; element = element.parent) if (element.enabledInHierarchy) element.Handle(sent);
            if (sent is PointerDownEvent) pressed = under;
            if (sent is not PointerUpEvent up) return;
            if (under != null && under == pressed) Dispatch(new ClickEvent { target = under, position = up.position, clickCount = up.clickCount });
            pressed = null;
        }
    }

    public enum PanelRenderMode { ScreenSpaceOverlay, WorldSpace }

    public class PanelSettings : ScriptableObject
    {
        private Panel panel;

        public float scale { get; set; } = 1;
        public float sortingOrder { get; set; }
        public RenderTexture targetTexture { get; set; }
#if UNITY_6000_2_OR_NEWER
        public PanelRenderMode renderMode { get; set; }
#endif
        internal Panel Panel => panel ??= new Panel(this);
    }

    public static class RuntimePanelUtils
    {
        public static Vector2 ScreenToPanel(IPanel panel, Vector2 screenPosition) => screenPosition / ((Panel)panel).Settings.scale;
    }

    public sealed class UIDocument : MonoBehaviour, IDrawn
    {
        private PanelRaycaster raycaster;

        public PanelSettings panelSettings { get; set; }
        public UIDocument parentUI => transform.parent?.GetComponentInParent<UIDocument>();
        public VisualElement rootVisualElement { get; } = new TemplateContainer { pickingMode = PickingMode.Ignore };
        int IDrawn.Layer => (int)panelSettings.sortingOrder;

        IEnumerable<(Rect, Color)> IDrawn.Draw() => rootVisualElement.Shown().Select(element =>
        {
            var (bound, scale) = (element.worldBound, panelSettings.scale);
            return (new Rect(bound.x * scale, Screen.height - bound.yMax * scale, bound.width * scale, bound.height * scale), element.style.backgroundColor);
        });

        private void OnEnable()
        {
            rootVisualElement.name = name + "-container";
            rootVisualElement.layout = new Rect(0, 0, Screen.width / panelSettings.scale, Screen.height / panelSettings.scale);
            (parentUI?.rootVisualElement ?? panelSettings.Panel.visualTree).Add(rootVisualElement);
        }

        // As in Unity, the event system meets a panel as an object of its own.
        private void Start()
        {
            if (EventSystem.current == null) return;
            raycaster = new GameObject("PanelSettings").AddComponent<PanelRaycaster>();
            raycaster.Panel = panelSettings.Panel;
            raycaster.transform.SetParent(EventSystem.current.transform);
        }

        private void OnDisable() => rootVisualElement.RemoveFromHierarchy();
    }

    public class PanelRaycaster : BaseRaycaster
    {
        internal Panel Panel;

        public override int sortOrderPriority => (int)Panel.Settings.sortingOrder;

        public override void Raycast(PointerEventData eventData, List<RaycastResult> resultAppendList)
        {
            var point = RuntimePanelUtils.ScreenToPanel(Panel, new Vector2(eventData.position.x, Screen.height - eventData.position.y));
            if (Panel.Pick(point) != null) resultAppendList.Add(new RaycastResult { gameObject = gameObject, module = this });
        }
    }
}
