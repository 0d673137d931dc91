using UnityEngine;
#if SCENEWRIGHT_INPUT && ENABLE_INPUT_SYSTEM
using System;
using System.Collections.Generic;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.LowLevel;
using TouchPhase = UnityEngine.InputSystem.TouchPhase;

namespace Scenewright
{
    /// <summary>The device input of one <c>act</c>, as events for the Input System.</summary>
    internal sealed class Devices
    {
        public const bool Available = true;
        // An event carries a device's whole state, copied from before the events that still wait. So each repeats all that we set.
        private static readonly List<(InputControl Control, object Value)> Written = new List<(InputControl, object)>();
        private static readonly List<InputDevice> Added = new List<InputDevice>();
        private static readonly HashSet<InputDevice> Used = new HashSet<InputDevice>();
        private static Action restoreSettings;
        private readonly HashSet<InputControl> held = new HashSet<InputControl>();
        private readonly Dictionary<int, Vector2> fingers = new Dictionary<int, Vector2>();

        public void Set(string path, object value)
        {
            var end = path.IndexOf(">/", StringComparison.Ordinal);
            var control = path.StartsWith("<", StringComparison.Ordinal) && end > 1 ? Device(path.Substring(1, end - 1)).TryGetChildControl(path.Substring(end + 2)) : null;
            if (control == null) throw LinkError.Invalid($"There is no control `{path}`.");
            if (control.synthetic) throw LinkError.Invalid($"`{path}` is derived from other controls. Set one of those.");
            if (control.valueType != value.GetType()) throw LinkError.Invalid($"`{path}` takes a {control.valueType.Name}, not a {value.GetType().Name}.");
            Write(control, value);
            if (!IsMotion(control) && !IsPart(control, "position")) held.Add(control);
        }

        public void Type(string text)
        {
            var keyboard = Device("Keyboard");
            foreach (var letter in text) InputSystem.QueueTextEvent(keyboard, letter);
        }

        public void Touch(int finger, string phase, Vector2 at)
        {
            var wanted = phase switch { "began" => TouchPhase.Began, "moved" => TouchPhase.Moved, "ended" => TouchPhase.Ended, _ => TouchPhase.None };
            if (wanted == TouchPhase.None || finger < 1) throw LinkError.Invalid("A touch has a finger from 1, and the phase began, moved or ended.");
            if (fingers.ContainsKey(finger) == (wanted == TouchPhase.Began)) throw LinkError.Invalid($"Finger {finger} is {(fingers.ContainsKey(finger) ? "down already" : "not down")}.");
            QueueTouch(finger, wanted, at);
            if (wanted == TouchPhase.Ended) fingers.Remove(finger);
            else fingers[finger] = at;
        }

        public void Release()
        {
            foreach (var control in held) if (control.device.added) Write(control, Activator.CreateInstance(control.valueType));
            foreach (var finger in fingers) QueueTouch(finger.Key, TouchPhase.Canceled, finger.Value);
        }

        /// <summary>Removes the devices that we added, and puts the project's settings back.</summary>
        public static void Restore()
        {
            foreach (var device in Added) if (device.added) InputSystem.RemoveDevice(device);
            // With the settings back, an editor without the focus would keep our last releases from the game.
            foreach (var device in Used) if (device.added) InputSystem.ResetDevice(device);
            Added.Clear();
            Used.Clear();
            Written.Clear();
            restoreSettings?.Invoke();
            restoreSettings = null;
        }

        private static void QueueTouch(int finger, TouchPhase phase, Vector2 at) =>
            InputSystem.QueueStateEvent(Device("Touchscreen"), new TouchState { touchId = finger, phase = phase, position = at, pressure = 1 });

        private static void Write(InputControl control, object value)
        {
            var device = control.device;
            using (StateEvent.From(device, out var change))
            {
                // Motion adds up, so the copy must not bring this frame's again.
                foreach (var each in device.children) if (IsMotion(each)) each.WriteValueFromObjectIntoEvent(change, Vector2.zero);
                foreach (var earlier in Written) if (earlier.Control.device == device) earlier.Control.WriteValueFromObjectIntoEvent(change, earlier.Value);
                control.WriteValueFromObjectIntoEvent(change, value);
                InputSystem.QueueEvent(change);
            }
            Written.RemoveAll(earlier => earlier.Control == control);
            if (!IsMotion(control)) Written.Add((control, value));
        }

        private static bool IsMotion(InputControl control) => IsPart(control, "delta") || IsPart(control, "scroll");

        private static bool IsPart(InputControl control, string name) => control.name == name || control.parent?.name == name;

        private static InputDevice Device(string layout)
        {
            IgnoreFocus();
            // A real gamepad reports all the time, which would undo what we set.
            var device = Added.Find(each => each.added && each.layout.Equals(layout, StringComparison.OrdinalIgnoreCase));
            if (device == null && !layout.Equals("Gamepad", StringComparison.OrdinalIgnoreCase)) device = InputSystem.GetDevice(layout);
            if (device == null)
            {
                if (InputSystem.LoadLayout(layout) is not { isDeviceLayout: true }) throw LinkError.Invalid($"There is no kind of device `{layout}`.");
                Added.Add(device = InputSystem.AddDevice(layout));
            }
            if (!device.enabled) InputSystem.EnableDevice(device);
            Used.Add(device);
            return device;
        }

        // The agent's window has the focus, and by default the Input System then drops keys and pointers.
        private static void IgnoreFocus()
        {
            if (restoreSettings != null) return;
            var settings = InputSystem.settings;
            var before = (settings.backgroundBehavior, settings.editorInputBehaviorInPlayMode);
            restoreSettings = () => (settings.backgroundBehavior, settings.editorInputBehaviorInPlayMode) = before;
            settings.backgroundBehavior = InputSettings.BackgroundBehavior.IgnoreFocus;
            settings.editorInputBehaviorInPlayMode = InputSettings.EditorInputBehaviorInPlayMode.AllDeviceInputAlwaysGoesToGameView;
        }
    }
}
#else

namespace Scenewright
{
    internal sealed class Devices
    {
        public const bool Available = false;

        public void Set(string path, object value) => throw Missing();
        public void Type(string text) => throw Missing();
        public void Touch(int finger, string phase, Vector2 at) => throw Missing();
        public void Release() { }
        public static void Restore() { }

        private static LinkError Missing() =>
            LinkError.Unsupported("Device input needs the Input System package, switched on under Active Input Handling. The old Input Manager cannot be fed.");
    }
}
#endif
