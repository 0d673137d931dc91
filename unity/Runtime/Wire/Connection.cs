#if UNITY_EDITOR || DEVELOPMENT_BUILD || SCENEWRIGHT_IN_RELEASE
using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading;
using UnityEngine;

namespace Scenewright
{
    internal sealed class Request
    {
        public long Id;
        public string Op;
        public Map Args;
        public int Linger;
        public bool Watch;
        public Line Line;
        public IEnumerator Job;
        public string LastResult;
        public volatile bool Cancelled;
    }

    /// <summary>Dials the hub from a thread of its own, again after every loss, and queues the requests that arrive.</summary>
    internal sealed class Connection : IDisposable
    {
        public const string PackageVersion = "0.1.0";
        private const int ProtocolVersion = 1;
        private const int MaxOpenRequests = 1024;
        private readonly ManualResetEventSlim stopping = new ManualResetEventSlim();
        // `waiting` is the lock for itself and for `open`, which also has the requests that have started.
        private readonly List<Request> waiting = new List<Request>();
        private readonly Dictionary<long, Request> open = new Dictionary<long, Request>();
        private readonly Func<Hub> findHub;
        private readonly Func<Map> ping;
        private readonly Map hello;
        private volatile Line dialled, joined;
        private volatile string refusal;

        /// <summary>Make it on the main thread. Both functions are called on the connection's thread.</summary>
        public Connection(string role, string run, Func<Hub> findHub, Func<Map> ping)
        {
            this.findHub = findHub;
            this.ping = ping;
            hello = new Map
            {
                ["hello"] = ProtocolVersion, ["role"] = role, ["run"] = run, ["package"] = PackageVersion,
                ["unity"] = Application.unityVersion, ["product"] = Application.productName,
                ["platform"] = Application.platform.ToString(), ["device"] = SystemInfo.deviceName,
                ["project"] = Application.isEditor ? Application.dataPath : null,
            };
            new Thread(DialForever) { IsBackground = true, Name = "Scenewright reader" }.Start();
        }

        /// <summary>The line on which the hub has welcomed us, or null.</summary>
        public Line Joined => joined;

        /// <summary>Why the hub last turned us away, or null.</summary>
        public string Refusal => refusal;

        /// <summary>An event is dropped while there is no connection.</summary>
        public void SendEvent(string name, Map data = null) => joined?.Send(Json.Write(new Map { ["event"] = name, ["data"] = data ?? new Map() }));

        /// <summary>The oldest request, which counts as started from now on. Null if none comes in time.</summary>
        public Request Take(int milliseconds)
        {
            lock (waiting)
            {
                if (waiting.Count == 0 && milliseconds > 0) Monitor.Wait(waiting, milliseconds);
                if (waiting.Count == 0) return null;
                var request = waiting[0];
                waiting.RemoveAt(0);
                return request;
            }
        }

        public void Forget(Request request)
        {
            lock (waiting)
            {
                if (!request.Line.Closed) open.Remove(request.Id);
            }
        }

        public void Dispose()
        {
            stopping.Set();
            joined?.Flush();
            dialled?.Close();
        }

        private void DialForever()
        {
            for (var pause = 0; !stopping.Wait(pause);)
            {
                pause = 250;
                try
                {
                    var hub = findHub();
                    if (hub == null) continue;
                    var line = dialled = new Line(hub);
                    if (stopping.IsSet) return;
                    if (!Join(line, hub)) pause = 5000;
                    while (joined != null) Accept(line, (Map)Json.Parse(line.Receive()));
                }
                catch (Exception)
                {
                    // A hub that is absent, gone or talking nonsense is dialled again. None of it may reach the game.
                }
                finally
                {
                    HangUp();
                }
            }
        }

        private bool Join(Line line, Hub hub)
        {
            line.Connect();
            hello["token"] = hub.Token;
            line.Send(Json.Write(hello));
            var answer = (Map)Json.Parse(line.Receive());
            string problem = null;
            if (answer.Get("refused") != null) problem = answer.Text("message") ?? answer.Text("refused");
            else if (hub.Proof != null && answer.Text("proof") != hub.Proof) problem = $"The program on port {hub.Port} is not the Scenewright that left its address here.";
            else if (answer.Number("welcome") != ProtocolVersion) problem = $"The package speaks version {ProtocolVersion} of the protocol, and Scenewright version {answer.Number("welcome")}. Install the package again with `scenewright setup --unity-package`.";
            if (problem != null && problem != refusal) Debug.LogWarning("Scenewright did not connect. " + problem);
            refusal = problem;
            if (problem == null) joined = line;
            return problem == null;
        }

        private void HangUp()
        {
            lock (waiting)
            {
                joined = null;
                dialled?.Close();
                dialled = null;
                waiting.Clear();
                open.Clear();
            }
        }

        private void Accept(Line line, Map message)
        {
            if (message.Get("cancel") is double cancelled) Cancel((long)cancelled);
            if (message.Get("id") is not double number) return;
            var id = (long)number;
            try
            {
                var request = new Request
                {
                    Id = id, Line = line, Op = message.Required("op"), Args = message.Child("args") ?? new Map(),
                    Linger = (int)Math.Clamp(message.Number("linger"), 0, 50), Watch = message.Flag("watch"),
                };
                if (request.Op == "ping") line.Send($"{{\"id\":{id},\"result\":{Json.Write(ping())}}}");
                else Enqueue(request);
            }
            catch (LinkError error)
            {
                Refuse(line, id, error);
            }
        }

        private void Enqueue(Request request)
        {
            lock (waiting)
            {
                if (open.Count >= MaxOpenRequests) throw new LinkError("not_started", $"{MaxOpenRequests} requests are open already.");
                if (!open.TryAdd(request.Id, request)) return;
                waiting.Add(request);
                Monitor.Pulse(waiting);
            }
        }

        private void Cancel(long id)
        {
            lock (waiting)
            {
                if (!open.TryGetValue(id, out var request)) return;
                request.Cancelled = true;
                if (!waiting.Remove(request)) return;
                open.Remove(id);
                Refuse(request.Line, id, new LinkError("not_started", "The request was cancelled before it started."));
            }
        }

        private static void Refuse(Line line, long id, LinkError error) => line.Send($"{{\"id\":{id},\"error\":{Json.Write(error.Body)}}}");
    }
}
#endif
