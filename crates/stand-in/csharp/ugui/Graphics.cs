using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine.EventSystems;

namespace UnityEngine.UI
{
    [RequireComponent(typeof(RectTransform))]
    public abstract partial class Graphic : UIBehaviour, IDrawn
    {
        public Color color { get; set; } = Color.white;
        public bool raycastTarget { get; set; } = true;
        public RectTransform rectTransform => (RectTransform)transform;
        public Canvas canvas => GetComponentInParent<Canvas>();
        int IDrawn.Layer => canvas?.sortingOrder ?? 0;

        IEnumerable<(Rect, Color)> IDrawn.Draw()
        {
            if (enabled && canvas != null && this is Image or RawImage) yield return (OnScreen(rectTransform), color);
        }

        internal bool Blocks(Vector2 point)
        {
            if (!raycastTarget || !isActiveAndEnabled || !OnScreen(rectTransform).Contains(point)) return false;
            for (var above = transform; above != null; above = above.parent)
            {
                if (above.GetComponent<CanvasGroup>() is { blocksRaycasts: false }) return false;
                if (above.GetComponent<RectMask2D>() != null && !OnScreen((RectTransform)above).Contains(point)) return false;
            }
            return true;
        }

        private Rect OnScreen(RectTransform frame)
        {
            var corners = new Vector3[4];
            frame.GetWorldCorners(corners);
            var root = canvas.rootCanvas;
            if (root.renderMode == RenderMode.WorldSpace) corners = corners.Select((root.worldCamera ?? Camera.main).WorldToScreenPoint).ToArray();
            return Rect.MinMaxRect(corners[0].x, corners[0].y, corners[2].x, corners[2].y);
        }
    }

    public partial class Image : Graphic
    {
        public Sprite sprite { get; set; }
        public Sprite overrideSprite => sprite;
    }

    public class RawImage : Graphic
    {
        public Texture texture { get; set; }
    }

    public partial class Text : Graphic
    {
        public string text { get; set; } = "";
    }

    [RequireComponent(typeof(RectTransform))]
    public class RectMask2D : UIBehaviour { }

    [RequireComponent(typeof(Canvas))]
    public partial class GraphicRaycaster : BaseRaycaster
    {
        public override int sortOrderPriority => GetComponent<Canvas>() is { renderMode: RenderMode.ScreenSpaceOverlay } canvas ? canvas.sortingOrder : int.MinValue;

        public override void Raycast(PointerEventData eventData, List<RaycastResult> resultAppendList)
        {
            var (canvas, depth) = (GetComponent<Canvas>(), 0);
            foreach (var below in gameObject.Subtree())
            {
                if (!below.TryGetComponent<Graphic>(out var graphic) || graphic.canvas != canvas || !graphic.Blocks(eventData.position)) continue;
                resultAppendList.Add(new RaycastResult { gameObject = below, module = this, depth = ++depth, screenPosition = eventData.position });
            }
        }
    }
}

namespace TMPro
{
    public abstract class TMP_Text : UnityEngine.UI.Graphic
    {
        public string text { get; set; } = "";
    }

    public class TextMeshProUGUI : TMP_Text { }
}
