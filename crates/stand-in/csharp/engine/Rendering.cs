using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine;

namespace StandIn
{
    /// <summary>Whatever shows on the screen is a rectangle of one colour. Text is not drawn.</summary>
    internal interface IDrawn
    {
        /// <summary>Lower layers come first. The world's is the lowest.</summary>
        int Layer { get; }

        IEnumerable<(Rect Area, Color Color)> Draw();
    }
}

namespace UnityEngine
{
    public sealed partial class Camera : Behaviour
    {
        public static Camera main => Cameras.Find(camera => camera != null && camera.isActiveAndEnabled && camera.CompareTag("MainCamera"));
        private static readonly List<Camera> Cameras = new List<Camera>();

        public Camera() => Cameras.Add(this);

        public float fieldOfView { get; set; } = 60;
        public Color backgroundColor { get; set; } = new Color(0.2f, 0.2f, 0.2f);
        private float FocalLength => Screen.height / 2f / MathF.Tan(fieldOfView * Mathf.Deg2Rad / 2);

        public Vector3 WorldToScreenPoint(Vector3 position)
        {
            var seen = Quaternion.Inverse(transform.rotation) * (position - transform.position);
            return new Vector3(Screen.width / 2f + seen.x / seen.z * FocalLength, Screen.height / 2f + seen.y / seen.z * FocalLength, seen.z);
        }

        public Ray ScreenPointToRay(Vector3 pos) =>
            new Ray(transform.position, transform.rotation * new Vector3(pos.x - Screen.width / 2f, pos.y - Screen.height / 2f, FocalLength));
    }

    public partial class Material : Object
    {
        public Color color { get; set; } = Color.white;
    }

    /// <summary>Its shape is a cube of the transform's size.</summary>
    public partial class Renderer : Component, IDrawn
    {
        public bool enabled { get; set; } = true;
        public Bounds bounds => new Bounds(transform.position, transform.lossyScale);
        public Material sharedMaterial { get; set; }

        /// <summary>As in Unity, asking replaces the shared material with a copy.</summary>
        public Material material => sharedMaterial = new Material { name = sharedMaterial?.name + " (Instance)", color = sharedMaterial?.color ?? Color.white };

        int IDrawn.Layer => int.MinValue;

        IEnumerable<(Rect, Color)> IDrawn.Draw()
        {
            if (!enabled || Camera.main is not { } camera) yield break;
            Vector3 low = camera.WorldToScreenPoint(bounds.min), high = camera.WorldToScreenPoint(bounds.max);
            if (low.z > 0 && high.z > 0) yield return (Rect.MinMaxRect(low.x, low.y, high.x, high.y), sharedMaterial?.color ?? Color.white);
        }
    }

    public partial class MeshRenderer : Renderer { }

    public sealed partial class Sprite : Object { }

    public sealed class SpriteRenderer : Renderer
    {
        public Sprite sprite { get; set; }
    }

    public sealed class TextMesh : Component
    {
        public string text { get; set; } = "";
    }

    public enum TextureFormat { RGB24 = 3 }

    public enum FilterMode { Point, Bilinear, Trilinear }

    public enum TextureWrapMode { Repeat, Clamp }

    public partial class Texture : Object
    {
        /// <summary>Red, green and blue, from the bottom row up.</summary>
        internal byte[] Pixels;

        /// <summary>What the graphics card has of them.</summary>
        internal byte[] Uploaded;

        internal Texture(int width, int height) => (this.width, this.height, Pixels, Uploaded) = (width, height, new byte[width * height * 3], new byte[width * height * 3]);

        public int width { get; }
        public int height { get; }
        public FilterMode filterMode { get; set; }
        public TextureWrapMode wrapMode { get; set; }
    }

    public sealed partial class RenderTexture : Texture
    {
        private RenderTexture(int width, int height) : base(width, height) { }

        public static RenderTexture active { get; set; }
        public static RenderTexture GetTemporary(int width, int height) => new RenderTexture(width, height);
        public static void ReleaseTemporary(RenderTexture temp) => DestroyImmediate(temp);
    }

    public sealed partial class Texture2D : Texture
    {
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain) : base(width, height) { }

        public void Apply() => Pixels.CopyTo(Uploaded, 0);

        public void ReadPixels(Rect source, int destX, int destY)
        {
            var (fromWidth, fromHeight) = RenderTexture.active is { } from ? (from.width, from.height) : (Screen.width, Screen.height);
            if (destX != 0 || destY != 0 || source.width != width || source.height != height || (fromWidth, fromHeight) != (width, height))
                throw new NotSupportedException("The stand-in reads only whole pictures.");
            if (RenderTexture.active != null) RenderTexture.active.Pixels.CopyTo(Pixels, 0);
            else if (Loop.AtEndOfFrame) DrawScreen();
            else Debug.LogError("The screen can be read only at the end of a frame.");
        }

        private void DrawScreen()
        {
            Fill(new Rect(0, 0, width, height), Camera.main?.backgroundColor ?? Color.black);
            var roots = SceneManagement.SceneManager.Open.Append(SceneManagement.SceneManager.Lasting).SelectMany(scene => scene.GetRootGameObjects());
            var drawn = roots.SelectMany(root => root.Subtree()).Where(each => each.activeInHierarchy).SelectMany(each => each.GetComponents<IDrawn>());
            foreach (var (area, color) in drawn.OrderBy(each => each.Layer).SelectMany(each => each.Draw())) Fill(area, color);
        }

        private void Fill(Rect area, Color color)
        {
            var channels = new[] { color.r, color.g, color.b };
            for (var y = Math.Max(0, (int)area.yMin); y < Math.Min(height, (int)area.yMax); y++)
            {
                for (int at = (y * width + Math.Max(0, (int)area.xMin)) * 3, end = (y * width + Math.Min(width, (int)area.xMax)) * 3; at < end; at++)
                    Pixels[at] = (byte)(Pixels[at] * (1 - color.a) + channels[at % 3] * color.a * 255);
            }
        }
    }

    public partial class Graphics
    {
        public static void Blit(Texture source, RenderTexture dest)
        {
            RenderTexture.active = dest;
            for (var at = 0; at < dest.width * dest.height; at++)
            {
                var (x, y) = (at % dest.width * source.width / dest.width, at / dest.width * source.height / dest.height);
                Array.Copy(source.Uploaded, (y * source.width + x) * 3, dest.Pixels, at * 3, 3);
            }
        }
    }
}
