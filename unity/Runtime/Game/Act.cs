using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Scenewright
{
    /// <summary>Runs the steps of one <c>act</c>.</summary>
    internal sealed class Act
    {
        private readonly List<object> steps;
        private readonly object target;
        private readonly Devices devices = new Devices();
        private Pointer pointer;
        private Map result = new Map();

        public Act(Map args)
        {
            steps = args.Items("steps") ?? throw LinkError.Invalid("`steps` is missing.");
            if (args.Get("target") != null) target = Ids.Find(args.Get("target")) ?? throw LinkError.Gone();
        }

        public IEnumerable Run()
        {
            IEnumerator frames = null;
            try
            {
                for (var index = 0; index < steps.Count; index++)
                {
                    frames = Frames(steps[index] as Map ?? new Map()).GetEnumerator();
                    while (Advance(frames, index)) yield return null;
                }
                yield return result;
            }
            finally
            {
                // The game's code runs in the last two, and may throw.
                devices.Release();
                pointer?.Abandon();
                (frames as IDisposable)?.Dispose();
            }
        }

        private static bool Advance(IEnumerator frames, int step)
        {
            try
            {
                return frames.MoveNext();
            }
            catch (Exception thrown)
            {
                var error = LinkError.From(thrown);
                error.Body["step"] = step;
                throw error;
            }
        }

        private IEnumerable Frames(Map step)
        {
            switch (step.Required("do"))
            {
                case "wait":
                    var end = Time.unscaledTimeAsDouble + step.Number("seconds");
                    for (var frame = 0; frame < step.Number("frames") || Time.unscaledTimeAsDouble < end; frame++) yield return null;
                    break;
                case "press":
                    Enter(Point(step, "at")).Press((int)step.Number("count", 1));
                    break;
                case "move":
                    var (from, to) = (Pressed().Position, Point(step, "to"));
                    foreach (var done in Progress(step))
                    {
                        Pressed().Move(Vector2.Lerp(from, to, done));
                        yield return null;
                    }
                    break;
                case "release":
                    Pressed().Release(step.Flag("click"));
                    pointer = null;
                    break;
                case "scroll":
                    var (by, before) = (Point(step, "by"), 0f);
                    Enter(Point(step, "at"));
                    foreach (var done in Progress(step))
                    {
                        Active(pointer.Target);
                        pointer.Scroll(by * (done - before));
                        before = done;
                        yield return null;
                    }
                    pointer.Abandon();
                    pointer = null;
                    break;
                case "text":
                    if (!Ui.Of(Active(target)).SetText(target, step.Text("text") ?? "")) throw LinkError.Invalid("The object is not a text field.");
                    break;
                case "operator":
                    foreach (var outcome in Operate(step))
                    {
                        if (outcome is Map value) result = value;
                        else yield return null;
                    }
                    break;
                case "set": devices.Set(step.Required("control"), step.Get("value") is List<object> ? Point(step, "value") : (object)(float)step.Number("value")); break;
                case "type": devices.Type(step.Text("text") ?? ""); break;
                case "touch": devices.Touch((int)step.Number("finger", 1), step.Required("phase"), Point(step, "at")); break;
                default: throw LinkError.Invalid($"There is no step `{step.Text("do")}`.");
            }
        }

        private IEnumerable Operate(Map step)
        {
            var name = step.Required("name");
            if (!GameLink.Operators.TryGetValue(name, out var custom)) throw LinkError.Invalid($"The game has no operator `{name}`.");
            if (Active(target) is not GameObject operand || !custom.Fits(operand)) throw LinkError.Invalid($"The operator `{name}` does not fit the object.");
            return ToolCall.Run(call => custom.Run(operand, call), step.Child("args"));
        }

        // For each frame, how much of the step is done. The last is 1.
        private static IEnumerable<float> Progress(Map step)
        {
            var (start, seconds) = (Time.unscaledTimeAsDouble - Time.unscaledDeltaTime, step.Number("seconds"));
            for (var done = 0f; done < 1;) yield return done = seconds > 0 ? (float)Math.Min(1, (Time.unscaledTimeAsDouble - start) / seconds) : 1;
        }

        private Pointer Enter(Vector2 at)
        {
            if (pointer != null) throw LinkError.Invalid("The pointer is down already.");
            var node = target == null ? Ui.Top(at) ?? throw LinkError.Invalid($"Nothing takes a pointer at [{(int)at.x}, {(int)at.y}].") : Active(target);
            return pointer = Ui.Of(node).Enter(node, at);
        }

        private Pointer Pressed()
        {
            Active((pointer ?? throw LinkError.Invalid("The pointer is not down.")).Target);
            return pointer;
        }

        private static object Active(object node)
        {
            if (node == null) throw LinkError.Invalid("The step needs a `target`.");
            return Ui.Of(node).Exists(node) && Ui.Lineage(node).All(each => Ui.Of(each).IsOn(each)) ? node : throw LinkError.Gone();
        }

        public static Vector2 Point(Map step, string key) =>
            step.Items(key) is { Count: 2 } pair && pair[0] is double x and > -1e7 and < 1e7 && pair[1] is double y and > -1e7 and < 1e7
                ? new Vector2((float)x, (float)y)
                : throw LinkError.Invalid($"`{key}` must be [x, y].");
    }
}
