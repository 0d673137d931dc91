using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Scenewright
{
    /// <summary>GameObjects. A partial method does nothing where the package that it needs is absent.</summary>
    internal sealed partial class GameObjectUi : Ui
    {
        private const string OwnVerdict = "the game's own test";
        private readonly List<Component> components = new List<Component>();
        private readonly Vector3[] corners = new Vector3[4];

        public override bool Exists(object node) => (GameObject)node != null;
        public override bool IsOn(object node) => ((GameObject)node).activeSelf;
        public override string Name(object node) => Exists(node) ? ((GameObject)node).name : "";

        public override object Parent(object node)
        {
            var parent = ((GameObject)node).transform.parent;
            return parent != null ? parent.gameObject : null;
        }

        public override void AddChildren(object node, List<object> children)
        {
#if SCENEWRIGHT_ELEMENTS
            Elements.AddRoot((GameObject)node, children);
#endif
            var transform = ((GameObject)node).transform;
            for (int index = 0, count = transform.childCount; index < count; index++) children.Add(transform.GetChild(index).gameObject);
        }

        // A missing script is a null component.
        public override IEnumerable<object> Parts(object node) => ((GameObject)node).GetComponents<Component>().Where(component => component != null);

        public override Facts Describe(object node)
        {
            var (subject, facts) = ((GameObject)node, new Facts());
            subject.GetComponents(components);
            foreach (var component in components)
            {
                if (component == null) continue;
                if (component is TextMesh mesh) facts.Text = mesh.text;
                else if (component is SpriteRenderer renderer) facts.Texture = Facts.NameOf(renderer.sprite);
                DescribeUgui(component, ref facts);
                DescribeTextMeshPro(component, ref facts);
            }
            foreach (var custom in GameLink.Operators)
            {
                if (custom.Value.Fits(subject)) (facts.Operators ??= new List<string>()).Add(custom.Key);
            }
            if (GameLink.Interactable != null) AskTheGame(ref facts);
            return facts;
        }

        // One refusal is enough to disable the object.
        private void AskTheGame(ref Facts facts)
        {
            var verdicts = components.Where(component => component != null).Select(GameLink.Interactable).ToList();
            if (verdicts.Contains(false)) facts.Disabled = OwnVerdict;
            else if (verdicts.Contains(true)) facts.Disabled = null;
        }

        public override void Probe(object node, Map row)
        {
            var subject = (GameObject)node;
            var (camera, overlay, hasEvents) = (Camera.main, false, false);
            FindView(subject, ref camera, ref overlay, ref hasEvents);
            Vector2? Project(Vector3 world) => overlay ? (Vector2)world : camera != null && camera.WorldToScreenPoint(world) is { z: > 0 } seen ? (Vector2)seen : (Vector2?)null;

            var centre = subject.transform.position;
            var outline = new List<Vector3>();
            if (subject.transform is RectTransform frame)
            {
                frame.GetWorldCorners(corners);
                outline.AddRange(corners);
                centre = (corners[0] + corners[2]) / 2;
            }
            else if (subject.TryGetComponent<Renderer>(out var renderer) && renderer.enabled)
            {
                var (low, high) = (renderer.bounds.min, renderer.bounds.max);
                for (var bits = 0; bits < 8; bits++) outline.Add(new Vector3((bits & 1) == 0 ? low.x : high.x, (bits & 2) == 0 ? low.y : high.y, (bits & 4) == 0 ? low.z : high.z));
                centre = renderer.bounds.center;
            }
            WritePlace(node, row, Around(outline.ConvertAll(Project)), GameLink.Aim?.Invoke(subject) ?? Project(centre));
            if (!hasEvents) row["no_events"] = true;
            if (GameLink.Reachable?.Invoke(subject) is { } verdict) row["reachable"] = verdict;
        }

        private static Rect? Around(List<Vector2?> points)
        {
            if (points.Count == 0 || points.Exists(point => !point.HasValue)) return null;
            return Rect.MinMaxRect(points.Min(each => each.Value.x), points.Min(each => each.Value.y), points.Max(each => each.Value.x), points.Max(each => each.Value.y));
        }

        /// <summary>Null if nothing is there, or a panel of UI Toolkit is on top.</summary>
        public object TopObject(Vector2 point)
        {
            GameObject top = null;
            Raycast(point, ref top);
            return top;
        }

        public override Pointer Enter(object node, Vector2 point)
        {
            Pointer pointer = null;
            EnterUgui((GameObject)node, point, ref pointer);
            return pointer ?? throw LinkError.Unsupported("Pointer events on a GameObject need uGUI, and an EventSystem in the scene.");
        }

        public override bool SetText(object node, string text)
        {
            var done = false;
            SetUguiText((GameObject)node, text, ref done);
            if (!done) SetTextMeshProText((GameObject)node, text, ref done);
            return done;
        }

        partial void DescribeUgui(Component component, ref Facts facts);
        partial void DescribeTextMeshPro(Component component, ref Facts facts);
        partial void FindView(GameObject subject, ref Camera camera, ref bool overlay, ref bool hasEvents);
        partial void Raycast(Vector2 point, ref GameObject top);
        partial void EnterUgui(GameObject subject, Vector2 point, ref Pointer pointer);
        partial void SetUguiText(GameObject subject, string text, ref bool done);
        partial void SetTextMeshProText(GameObject subject, string text, ref bool done);
    }
}
