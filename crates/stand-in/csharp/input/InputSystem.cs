using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine.InputSystem.LowLevel;

namespace UnityEngine.InputSystem
{
    public class InputSettings : ScriptableObject
    {
        public enum BackgroundBehavior { ResetAndDisableNonBackgroundDevices, ResetAndDisableAllDevices, IgnoreFocus }

        public enum EditorInputBehaviorInPlayMode { PointersAndKeyboardsRespectGameViewFocus, AllDevicesRespectGameViewFocus, AllDeviceInputAlwaysGoesToGameView }

        public BackgroundBehavior backgroundBehavior { get; set; }
        public EditorInputBehaviorInPlayMode editorInputBehaviorInPlayMode { get; set; }
    }

    /// <summary>Events wait for the start of the next frame. There is a keyboard and a mouse, which are off in a player that starts without the focus.</summary>
    public static class InputSystem
    {
        private static readonly Type[] Kinds = { typeof(Keyboard), typeof(Mouse), typeof(Gamepad), typeof(Touchscreen) };
        private static readonly List<InputDevice> Devices = new List<InputDevice> { new Keyboard { enabled = !Loop.Unfocused }, new Mouse { enabled = !Loop.Unfocused } };
        private static readonly Queue<(InputDevice Device, Action Apply)> Events = new Queue<(InputDevice, Action)>();

        static InputSystem() => Loop.BeforeFrame += Update;

        public static InputSettings settings { get; } = new InputSettings();
        public static IReadOnlyList<InputDevice> devices => Devices;

        public static InputDevice GetDevice(string nameOrLayout) => Devices.Find(device => device.GetType() == Layout(nameOrLayout));
        public static Layouts.InputControlLayout LoadLayout(string name) => Layout(name) == null ? null : new Layouts.InputControlLayout();
        public static void EnableDevice(InputDevice device) => device.enabled = true;
        public static void ResetDevice(InputDevice device) => device.Axes.ForEach(axis => axis.Receive(0));
        public static void RemoveDevice(InputDevice device) => device.added = !Devices.Remove(device);
        public static void QueueTextEvent(InputDevice device, char character) => Events.Enqueue((device, () => ((Keyboard)device).Receive(character)));
        public static void QueueStateEvent(InputDevice device, TouchState state) => Events.Enqueue((device, () => ((Touchscreen)device).Receive(state)));

        public static InputDevice AddDevice(string layout)
        {
            Devices.Add((InputDevice)Activator.CreateInstance(Layout(layout)));
            return Devices[^1];
        }

        public static void QueueEvent(InputEventPtr eventPtr)
        {
            var state = eventPtr.State.ToList();
            Events.Enqueue((eventPtr.Device, () => state.ForEach(pair => pair.Key.Receive(pair.Value))));
        }

        internal static T Current<T>() where T : InputDevice
        {
            for (var index = Devices.Count - 1; index >= 0; index--) if (Devices[index] is T device) return device;
            return null;
        }

        private static Type Layout(string name) => Array.Find(Kinds, type => type.Name.Equals(name, StringComparison.OrdinalIgnoreCase));

        private static void Update()
        {
            foreach (var device in Devices) foreach (var axis in device.Axes) axis.BeginFrame();
            while (Events.TryDequeue(out var next)) if (next.Device.added && next.Device.enabled) next.Apply();
        }
    }

    public enum TouchPhase { None, Began, Moved, Ended, Canceled, Stationary }
}

namespace UnityEngine.InputSystem.Layouts
{
    public class InputControlLayout
    {
        public bool isDeviceLayout => true;
    }
}

namespace UnityEngine.InputSystem.LowLevel
{
    public struct TouchState
    {
        public int touchId;
        public Vector2 position;
        public float pressure;

        public TouchPhase phase { get; set; }
    }

    public struct InputEventPtr
    {
        internal InputDevice Device;
        internal Dictionary<AxisControl, float> State;
    }

    public static class StateEvent
    {
        /// <summary>As in the Input System, it copies the state of now, which events that still wait have not changed.</summary>
        public static IDisposable From(InputDevice device, out InputEventPtr eventPtr)
        {
            if (!device.added) throw new ArgumentException("The device has not been added.");
            eventPtr = new InputEventPtr { Device = device, State = device.Axes.ToDictionary(axis => axis, axis => axis.ReadValue()) };
            return System.IO.Stream.Null;
        }
    }
}
