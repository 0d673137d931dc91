#if SCENEWRIGHT_ELEMENTS
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.UIElements;

namespace Scenewright
{
    /// <summary>The elements of UI Toolkit, as children of their document's GameObject.</summary>
    internal sealed class ElementUi : Ui
    {
        private UIDocument[] documents = new UIDocument[0];
        private int documentsFrame = -1;

        public override bool Exists(object node) => ((VisualElement)node).panel != null;
        public override bool IsOn(object node) => ((VisualElement)node).resolvedStyle.display != DisplayStyle.None;
        public override string Name(object node) => ((VisualElement)node).name is { Length: > 0 } name ? name : node.GetType().Name;
        public override IEnumerable<object> Parts(object node) => new[] { node };

        public override object Parent(object node)
        {
            var element = (VisualElement)node;
            if (element.hierarchy.parent != element.panel?.visualTree) return element.hierarchy.parent;
            return DocumentOf(element) is { } document ? document.gameObject : null;
        }

        // A document inside another has its elements among that one's.
        public void AddRoot(GameObject holder, List<object> children)
        {
            if (holder.TryGetComponent<UIDocument>(out var document) && document.parentUI == null && document.rootVisualElement != null) children.Add(document.rootVisualElement);
        }

        public override void AddChildren(object node, List<object> children) => children.AddRange(((VisualElement)node).hierarchy.Children());

        public override Facts Describe(object node)
        {
            var element = (VisualElement)node;
            var picture = element.resolvedStyle.backgroundImage;
            var facts = new Facts { Element = node.GetType().Name, Text = (node as TextElement)?.text, Texture = Facts.NameOf(picture.sprite) ?? Facts.NameOf(picture.texture) };
            switch (element)
            {
                case Button: facts.Handles = Handles.Click | Handles.Press; break;
                case BaseBoolField toggle: (facts.Handles, facts.Value) = (Handles.Click | Handles.Toggle, toggle.value); break;
                case TextField field: (facts.Handles, facts.Text, facts.Disabled) = (Handles.Text, field.value ?? "", field.isReadOnly ? "isReadOnly is true" : null); break;
                case Slider slider: (facts.Handles, facts.Value) = (Handles.Press | Handles.Drag, slider.value); break;
                case SliderInt slider: (facts.Handles, facts.Value) = (Handles.Press | Handles.Drag, slider.value); break;
                case DropdownField list: (facts.Handles, facts.Value) = (Handles.Click, list.index); break;
                case ScrollView: facts.Handles = Handles.Scroll; break;
                case Image image: facts.Texture = Facts.NameOf(image.sprite) ?? Facts.NameOf(image.image) ?? facts.Texture; break;
            }
            if (!element.enabledInHierarchy) facts.Disabled = element.enabledSelf ? "an element above it is disabled" : "the element is disabled";
            return facts;
        }

        public override void Probe(object node, Map row)
        {
            var element = (VisualElement)node;
            if (!IsOnScreen(DocumentOf(element))) return;
            var (bounds, panel) = (element.worldBound, element.panel);
            var (low, high) = (ToScreen(panel, new Vector2(bounds.xMin, bounds.yMax)), ToScreen(panel, new Vector2(bounds.xMax, bounds.yMin)));
            // A field's label may take up its middle, and takes none of a slider's input.
            var input = element is Slider or SliderInt or DropdownField ? element.Q(className: BaseField<int>.inputUssClassName) : null;
            WritePlace(node, row, Rect.MinMaxRect(low.x, low.y, high.x, high.y), ToScreen(panel, (input ?? element).worldBound.center));
        }

        public object TopElement(Vector2 point) => Documents().Where(IsOnScreen).OrderByDescending(document => document.panelSettings.sortingOrder)
            .Select(document => document.rootVisualElement.panel).Distinct()
            .Select(panel => panel.Pick(ToPanel(panel, point))).FirstOrDefault(element => element != null);

        public override Pointer Enter(object node, Vector2 point) => new ElementPointer((VisualElement)node, point);

        public override bool SetText(object node, string text)
        {
            if (node is not TextField field) return false;
            field.value = field.maxLength >= 0 && text.Length > field.maxLength ? text.Substring(0, field.maxLength) : text;
            using var submit = NavigationSubmitEvent.GetPooled();
            submit.target = field;
            field.SendEvent(submit);
            return true;
        }

        // A panel counts from the top, at a scale of its own.
        public static Vector2 ToPanel(IPanel panel, Vector2 point) => RuntimePanelUtils.ScreenToPanel(panel, new Vector2(point.x, Screen.height - point.y));

        private static Vector2 ToScreen(IPanel panel, Vector2 point)
        {
            var size = new Vector2(Screen.width, Screen.height);
            var origin = ToPanel(panel, Vector2.zero);
            return (point - origin) / (ToPanel(panel, size) - origin) * size;
        }

        private static bool IsOnScreen(UIDocument document) =>
            document != null && document.rootVisualElement?.panel != null && document.panelSettings != null && document.panelSettings.targetTexture == null
#if UNITY_6000_2_OR_NEWER
            && document.panelSettings.renderMode != PanelRenderMode.WorldSpace
#endif
            ;

        // Any document of the panel will do for what is outside them all, such as an open dropdown.
        private UIDocument DocumentOf(VisualElement element)
        {
            UIDocument Find() => Documents().Where(each => each != null && each.parentUI == null && each.rootVisualElement?.panel == element.panel)
                .OrderByDescending(each => each.rootVisualElement == element).FirstOrDefault();
            if (Find() is { } known) return known;
            documentsFrame = -1;
            return Find();
        }

        // Finding them takes time in proportion to the scene, so it is not done for each probe.
        private UIDocument[] Documents()
        {
            if (documentsFrame == Time.frameCount) return documents;
            documentsFrame = Time.frameCount;
            return documents = Resources.FindObjectsOfTypeAll<UIDocument>();
        }
    }
}
#endif
