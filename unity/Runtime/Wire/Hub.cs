using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Scenewright
{
    /// <summary>Where Scenewright listens, and what it must be told.</summary>
    internal sealed class Hub
    {
        public string Host, Token, Proof, Program;
        public int Port;

        /// <exception cref="ArgumentException">The address is not <c>host:port</c>, or there is no token.</exception>
        public static Hub At(string address, string token)
        {
            var valid = Uri.TryCreate("tcp://" + address?.Trim(), UriKind.Absolute, out var uri) && uri.Port > 0;
            if (!valid) throw new ArgumentException($"Scenewright's address must be host:port, and \"{address}\" is not.");
            if (string.IsNullOrWhiteSpace(token)) throw new ArgumentException("Scenewright's address needs a token with it.");
            return new Hub { Host = uri.DnsSafeHost, Port = uri.Port, Token = token.Trim() };
        }

        /// <summary>The hub on this computer, or null while there is none. Any thread may ask.</summary>
        public static Hub Local()
        {
            try
            {
                var path = Path.Combine(Home(), "link", "package.json");
                if (!File.Exists(path)) return null;
                // On Windows, the hub must stay free to replace or delete the file.
                using var reader = new StreamReader(new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete));
                if (Json.Parse(reader.ReadToEnd()) is not Map file) return null;
                return new Hub { Host = "127.0.0.1", Port = (int)file.Number("port"), Token = file.Required("token"), Proof = file.Required("proof"), Program = file.Text("program") };
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException or FormatException or LinkError)
            {
                return null;
            }
        }

        public static string Home() => Variable("SCENEWRIGHT_HOME") ?? Path.Combine(DataFolder(), "scenewright");

        private static string DataFolder()
        {
            if (RuntimeInformation.IsOSPlatform(OSPlatform.Windows)) return Environment.GetFolderPath(Environment.SpecialFolder.LocalApplicationData);
            var user = Variable("HOME") ?? "/";
            if (RuntimeInformation.IsOSPlatform(OSPlatform.OSX)) return Path.Combine(user, "Library", "Application Support");
            return Variable("XDG_DATA_HOME") ?? Path.Combine(user, ".local", "share");
        }

        private static string Variable(string name) => Environment.GetEnvironmentVariable(name) is { Length: > 0 } value ? value : null;
    }
}
