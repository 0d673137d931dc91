using System;
using UnityEngine;

namespace Scenewright
{
    internal static class LaunchSettings
    {
        /// <summary>The hub that the launch arguments or the build name, or null.</summary>
        public static Hub Hub()
        {
            if (Argument("-scenewrightAddress") is { } address) return Scenewright.Hub.At(address, Argument("-scenewrightToken"));
            // The build's settings are for other devices. Play mode finds the hub beside it.
            var asset = Application.isEditor ? null : Resources.Load<TextAsset>("ScenewrightLink");
            if (asset == null) return null;
            try
            {
                var settings = Json.Parse(asset.text.TrimStart('\uFEFF')) as Map ?? throw new FormatException("It is not a JSON object.");
                if (settings.Number("version", 1) != 1) throw new FormatException("It is of a newer version than this package.");
                return Scenewright.Hub.At(settings.Required("address"), settings.Required("token"));
            }
            catch (Exception error) when (error is FormatException or LinkError)
            {
                throw new ArgumentException("Resources/ScenewrightLink.json cannot be used. " + error.Message);
            }
        }

        private static string Argument(string name)
        {
            var arguments = Environment.GetCommandLineArgs();
            var index = Array.FindIndex(arguments, each => each.Equals(name, StringComparison.OrdinalIgnoreCase));
            return index < 0 ? null : index + 1 < arguments.Length ? arguments[index + 1] : "";
        }
    }
}
