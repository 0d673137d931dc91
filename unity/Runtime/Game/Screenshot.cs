using System;
using System.Collections;
using UnityEngine;
using UnityEngine.Rendering;

namespace Scenewright
{
    internal sealed class Screenshot
    {
        // The end of a frame never comes where nothing is drawn.
        private const int MaxFrames = 10;
        private readonly bool png;
        private readonly int maxPixels, quality;
        private LinkError failure;
        private Map picture;

        public Screenshot(Map args)
        {
            png = args.Text("format") == "png";
            maxPixels = (int)Math.Clamp(args.Number("max_pixels", 16384), 1, 16384);
            quality = (int)Math.Clamp(args.Number("quality", 75), 1, 100);
        }

        public IEnumerable Take(MonoBehaviour host)
        {
            if (SystemInfo.graphicsDeviceType == GraphicsDeviceType.Null) throw LinkError.Unsupported("The game runs with no graphics.");
            var capture = host.StartCoroutine(AtEndOfFrame());
            try
            {
                for (var frame = 0; frame < MaxFrames && picture == null && failure == null; frame++) yield return null;
                yield return picture ?? throw failure ?? LinkError.Unsupported("No frame was drawn. In the editor, the Game view must be showing.");
            }
            finally
            {
                if (host != null && capture != null) host.StopCoroutine(capture);
            }
        }

        private IEnumerator AtEndOfFrame()
        {
            yield return new WaitForEndOfFrame();
            try
            {
                picture = Capture();
            }
            catch (Exception thrown)
            {
                failure = LinkError.From(thrown);
            }
        }

        private Map Capture()
        {
            var scale = Math.Min(1, (double)maxPixels / Math.Max(Screen.width, Screen.height));
            var (width, height) = (Math.Max(1, (int)Math.Round(Screen.width * scale)), Math.Max(1, (int)Math.Round(Screen.height * scale)));
            var before = RenderTexture.active;
            Texture2D whole = null, small = null;
            RenderTexture scaled = null;
            try
            {
                RenderTexture.active = null;
                whole = Read(Screen.width, Screen.height, scale < 1);
                if (scale < 1)
                {
                    // Mipmaps keep thin lines that plain sampling would skip.
                    whole.filterMode = FilterMode.Trilinear;
                    whole.wrapMode = TextureWrapMode.Clamp;
                    whole.Apply();
                    scaled = RenderTexture.GetTemporary(width, height);
                    Graphics.Blit(whole, scaled);
                    RenderTexture.active = scaled;
                    small = Read(width, height, false);
                }
                var data = Convert.ToBase64String(Encode(scale < 1 ? small : whole));
                return new Map { ["data"] = data, ["size"] = new[] { width, height }, ["screen"] = Ui.ScreenSize() };
            }
            finally
            {
                RenderTexture.active = before;
                if (scaled != null) RenderTexture.ReleaseTemporary(scaled);
                if (whole != null) UnityEngine.Object.Destroy(whole);
                if (small != null) UnityEngine.Object.Destroy(small);
            }
        }

        // With no alpha, as the screen's is whatever the shaders left there.
        private static Texture2D Read(int width, int height, bool mipmaps)
        {
            var texture = new Texture2D(width, height, TextureFormat.RGB24, mipmaps);
            texture.ReadPixels(new Rect(0, 0, width, height), 0, 0);
            return texture;
        }

        private byte[] Encode(Texture2D texture) =>
#if SCENEWRIGHT_IMAGES
            png ? texture.EncodeToPNG() : texture.EncodeToJPG(quality);
#else
            throw LinkError.Unsupported("Screenshots need Unity's built-in module Image Conversion, which this project has switched off.");
#endif
    }
}
