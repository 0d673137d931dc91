using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;

namespace Scenewright.Editor
{
    /// <summary>
    /// Runs the <c>scenewright</c> program on this project. Its reply comes by a file: a thread that waits on a pipe can
    /// hold up a reload, and an undo waits for that very reload.
    /// </summary>
    internal static class Command
    {
        private const int MaxSecondsToStart = 10;

        /// <summary>Blocks, so call it off the main thread if the command needs the editor.</summary>
        /// <exception cref="FileNotFoundException">The program is not installed.</exception>
        public static (int ExitCode, string Output) Run(params string[] arguments)
        {
            var reply = NewReplyFile();
            using var process = Start(reply, arguments);
            while (!process.HasExited) Thread.Sleep(20);
            return (process.ExitCode, TakeReply(reply));
        }

        public static string NewReplyFile() => Path.GetFullPath($"Temp/Scenewright-{Guid.NewGuid():N}.txt");

        /// <summary>Empty if there is none.</summary>
        public static string TakeReply(string file)
        {
            if (!File.Exists(file)) return "";
            var text = File.ReadAllText(file);
            File.Delete(file);
            return text;
        }

        /// <summary>Unity's working folder is the project. With no terminal, the program asks nothing.</summary>
        public static Process Start(string replyFile, params string[] arguments)
        {
            var start = new ProcessStartInfo(Program()) { UseShellExecute = false, CreateNoWindow = true, RedirectStandardInput = true, RedirectStandardOutput = true };
            if (replyFile != null) start.ArgumentList.Add("--reply-to=" + replyFile);
            foreach (var argument in arguments) start.ArgumentList.Add(argument);
            var process = Process.Start(start);
            process.StandardInput.Close();
            return process;
        }

        /// <summary>Null if it has ended. An id may be another program's by now, so its start must agree too.</summary>
        public static Process Find(Map known)
        {
            try
            {
                var process = Process.GetProcessById((int)known.Number("id"));
                if (!process.HasExited && Math.Abs(new DateTimeOffset(process.StartTime).ToUnixTimeSeconds() - known.Number("started")) <= MaxSecondsToStart) return process;
                process.Dispose();
            }
            catch (SystemException)
            {
                // There is no such process, or it is not ours to look at.
            }
            return null;
        }

        /// <summary>Of a process that was just started, for <see cref="Find"/>.</summary>
        public static Map Describe(Process process) => new Map { ["id"] = process.Id, ["started"] = DateTimeOffset.UtcNow.ToUnixTimeSeconds() };

        private static string Program()
        {
            var name = Path.DirectorySeparatorChar == '\\' ? "scenewright.exe" : "scenewright";
            // Unity Hub does not pass on a shell's PATH.
            var cargo = Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.UserProfile), ".cargo", "bin");
            var folders = (Environment.GetEnvironmentVariable("PATH") ?? "").Split(Path.PathSeparator).Select(folder => folder.Trim('"')).Append(cargo);
            var places = folders.Where(folder => folder.IndexOfAny(Path.GetInvalidPathChars()) < 0 && Path.IsPathRooted(folder)).Select(folder => Path.Combine(folder, name));
            return places.Prepend(Noted()).Prepend(Hub.Local()?.Program).FirstOrDefault(File.Exists)
                ?? throw new FileNotFoundException("The scenewright program was not found. Run `scenewright setup --unity-package` in this project.");
        }

        private static string Noted()
        {
            try
            {
                return (Json.Parse(File.ReadAllText(Path.Combine(Hub.Home(), "program.json"))) as Map)?.Text("program");
            }
            catch (Exception error) when (error is SystemException or LinkError)
            {
                return null;
            }
        }
    }
}
