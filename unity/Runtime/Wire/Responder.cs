#if UNITY_EDITOR || DEVELOPMENT_BUILD || SCENEWRIGHT_IN_RELEASE
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Text;

namespace Scenewright
{
    /// <summary>Runs a connection's requests on the thread that calls <see cref="Pump"/>.</summary>
    internal sealed class Responder
    {
        // Requests that keep coming must not stop the game.
        private static readonly long MaxTicksPerPump = Stopwatch.Frequency / 4;
        private readonly List<Request> running = new List<Request>();
        private readonly Connection connection;
        private readonly Func<string, Map, object> answer;
        private readonly Func<long> logged;
        private Line served;
        private int linger;
        private bool pumping, stopped;

        /// <param name="answer">
        /// From an op and its arguments to the result, or to an iterator. That is stepped once in each pump: it yields null
        /// to wait, and then its result. It is disposed however the request ends, so its <c>finally</c> blocks run.
        /// </param>
        public Responder(Connection connection, Func<string, Map, object> answer, Func<long> logged)
        {
            this.connection = connection;
            this.answer = answer;
            this.logged = logged;
        }

        /// <summary>Called when the requests of a lost or stopped connection have ended, before any of the next one starts.</summary>
        public Action Lost { get; set; }

        public void Pump()
        {
            if (pumping) return;
            pumping = true;
            try
            {
                linger = 0;
                NoticeLoss();
                for (var index = 0; index < running.Count; index++)
                {
                    if (!Advance(running[index])) running.RemoveAt(index--);
                }
                var end = Stopwatch.GetTimestamp() + MaxTicksPerPump;
                while (!stopped && Stopwatch.GetTimestamp() < end && connection.Take(linger) is { } request)
                {
                    NoticeLoss();
                    (served, linger) = (request.Line, 0);
                    if (Advance(request)) running.Add(request);
                }
            }
            finally
            {
                pumping = false;
            }
            if (stopped) Stop();
        }

        /// <summary>Cancels what is running, and closes the connection. From inside a request, that follows its reply.</summary>
        public void Stop()
        {
            stopped = true;
            if (pumping) return;
            NoticeLoss();
            connection.Dispose();
        }

        private void NoticeLoss()
        {
            if (served == null || !served.Closed && !stopped) return;
            served = null;
            var unfinished = running.ToArray();
            running.Clear();
            foreach (var request in unfinished) Advance(request);
            Lost?.Invoke();
        }

        /// <returns>Whether the request goes on.</returns>
        private bool Advance(Request request)
        {
            StringBuilder outcome;
            try
            {
                if (stopped || request.Cancelled || request.Line.Closed) throw new LinkError("cancelled", "The request was cancelled.");
                var result = request.Job ?? answer(request.Op, request.Args);
                if (result is IEnumerator job)
                {
                    request.Job = job;
                    result = job.MoveNext() ? job.Current : new Map();
                    if (result == null) return true;
                }
                outcome = Outcome("result", result);
                if (request.Watch && request.Job == null)
                {
                    var text = outcome.ToString();
                    if (text != request.LastResult && !Reply(request, outcome, "\"more\":true,")) throw TooLong();
                    request.LastResult = text;
                    return true;
                }
            }
            catch (Exception thrown)
            {
                outcome = Failure(thrown);
            }
            Finish(request, outcome);
            return false;
        }

        private void Finish(Request request, StringBuilder outcome)
        {
            try
            {
                (request.Job as IDisposable)?.Dispose();
            }
            catch (Exception thrown)
            {
                outcome = Failure(thrown);
            }
            connection.Forget(request);
            if (!Reply(request, outcome)) Reply(request, Failure(TooLong()));
            if (!request.Line.Closed) linger = Math.Max(linger, request.Linger);
        }

        private bool Reply(Request request, StringBuilder outcome, string more = "") =>
            request.Line.Send($"{{\"id\":{request.Id},\"frame\":{UnityEngine.Time.frameCount},\"logged\":{logged()},{more}", outcome);

        // The reply's last key, and its end.
        private static StringBuilder Outcome(string key, object value)
        {
            var text = new StringBuilder($"\"{key}\":");
            Json.Write(text, value);
            return text.Append('}');
        }

        private static StringBuilder Failure(Exception thrown) => Outcome("error", LinkError.From(thrown).Body);

        private static LinkError TooLong() => LinkError.Unsupported($"The request ran, but its result is over {Line.MaxBytes >> 20} MiB.");
    }
}
#endif
