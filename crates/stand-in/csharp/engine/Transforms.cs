using System.Collections;
using System.Collections.Generic;

namespace UnityEngine
{
    public partial class Transform : Component, IEnumerable
    {
        internal readonly List<Transform> Children = new List<Transform>();
        private Transform above;

        public virtual Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = Quaternion.identity;
        public virtual Vector3 localScale { get; set; } = Vector3.one;
        public int childCount => Live(this).Children.Count;
        public Vector3 forward => rotation * Vector3.forward;
        public Vector3 lossyScale => above is null ? localScale : Vector3.Scale(above.lossyScale, localScale);

        public Transform parent
        {
            get => Live(this).above;
            set => SetParent(value);
        }

        public Transform root
        {
            get
            {
                var top = this;
                while (top.above is not null) top = top.above;
                return top;
            }
        }

        public Vector3 position
        {
            get => TransformPoint(Vector3.zero);
            set => localPosition = above is null ? value : above.InverseTransformPoint(value);
        }

        public Quaternion rotation
        {
            get => above is null ? localRotation : above.rotation * localRotation;
            set => localRotation = above is null ? value : Quaternion.Inverse(above.rotation) * value;
        }

        public Transform GetChild(int index) => Live(this).Children[index];
        public IEnumerator GetEnumerator() => Children.GetEnumerator();

        public Vector3 TransformPoint(Vector3 point)
        {
            for (var each = Live(this); each is not null; each = each.above) point = each.localPosition + each.localRotation * Vector3.Scale(each.localScale, point);
            return point;
        }

        public Vector3 InverseTransformPoint(Vector3 point)
        {
            var local = Quaternion.Inverse(localRotation) * ((above is null ? point : above.InverseTransformPoint(point)) - localPosition);
            return new Vector3(local.x / localScale.x, local.y / localScale.y, local.z / localScale.z);
        }

        public void SetParent(Transform parent, bool worldPositionStays = true)
        {
            var (scene, place) = (gameObject.scene, worldPositionStays ? position : default);
            Leave();
            above = parent;
            if (parent is null) (Owner.RootScene = scene).Data.Roots.Add(Owner);
            else parent.Children.Add(this);
            if (worldPositionStays) position = place;
            Owner.Refresh();
        }

        // From the end, where a new object is.
        internal void Leave()
        {
            if (above is null) Owner.RootScene.Data.Roots.RemoveAt(Owner.RootScene.Data.Roots.LastIndexOf(Owner));
            else above.Children.RemoveAt(above.Children.LastIndexOf(this));
        }

        internal Transform HandOver(Transform heir)
        {
            (heir.above, heir.localRotation, heir.localScale) = (above, localRotation, localScale);
            heir.Children.AddRange(Children);
            foreach (var child in Children) child.above = heir;
            if (above is not null) above.Children[above.Children.LastIndexOf(this)] = heir;
            DestroyImmediate(this);
            return heir;
        }
    }

    public sealed partial class RectTransform : Transform
    {
        public Vector2 anchorMin { get; set; } = Vector2.one / 2;
        public Vector2 anchorMax { get; set; } = Vector2.one / 2;
        public Vector2 pivot { get; set; } = Vector2.one / 2;
        public Vector2 sizeDelta { get; set; } = Vector2.one * 100;
        public Vector2 anchoredPosition { get; set; }

        public Rect rect
        {
            get
            {
                if (ScreenCanvas is { } canvas) return new Rect(ScreenSize / (-2 * canvas.scaleFactor), ScreenSize / canvas.scaleFactor);
                var size = Room.size * (anchorMax - anchorMin) + sizeDelta;
                return new Rect(size * pivot * -1, size);
            }
        }

        public override Vector3 localPosition
        {
            get => ScreenCanvas is null ? Anchor + anchoredPosition : ScreenSize / 2;
            set => anchoredPosition = (Vector2)value - Anchor;
        }

        public override Vector3 localScale
        {
            get => ScreenCanvas is { } canvas ? Vector3.one * canvas.scaleFactor : base.localScale;
            set => base.localScale = value;
        }

        private static Vector2 ScreenSize => new Vector2(Screen.width, Screen.height);
        private Canvas ScreenCanvas => TryGetComponent<Canvas>(out var canvas) && canvas.rootCanvas == canvas && canvas.renderMode != RenderMode.WorldSpace ? canvas : null;
        private Rect Room => parent is RectTransform outer ? outer.rect : default;
        private Vector2 Anchor => Room.position + Room.size * (anchorMin + (anchorMax - anchorMin) * pivot);

        public void GetWorldCorners(Vector3[] fourCornersArray)
        {
            var own = rect;
            for (var index = 0; index < 4; index++) fourCornersArray[index] = TransformPoint(new Vector3(index < 2 ? own.xMin : own.xMax, index is 1 or 2 ? own.yMax : own.yMin));
        }
    }

    public enum RenderMode { ScreenSpaceOverlay, ScreenSpaceCamera, WorldSpace }

    /// <summary>A canvas in camera space is laid out as an overlay, so give it no camera.</summary>
    [RequireComponent(typeof(RectTransform))]
    public sealed partial class Canvas : Behaviour
    {
        public RenderMode renderMode { get; set; }
        public Camera worldCamera { get; set; }
        public int sortingOrder { get; set; }
        public float scaleFactor { get; set; } = 1;
        public Canvas rootCanvas => transform.parent?.GetComponentInParent<Canvas>()?.rootCanvas ?? this;
    }

    public sealed partial class CanvasGroup : Behaviour
    {
        public float alpha { get; set; } = 1;
        public bool interactable { get; set; } = true;
        public bool blocksRaycasts { get; set; } = true;
    }
}
