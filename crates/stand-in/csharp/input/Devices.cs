using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.InputSystem.LowLevel;

namespace UnityEngine.InputSystem
{
    public abstract class InputControl
    {
        internal readonly List<InputControl> Parts = new List<InputControl>();

        protected InputControl(InputControl parent, string name)
        {
            (this.parent, this.name) = (parent, name);
            parent?.Parts.Add(this);
        }

        public string name { get; }
        public InputControl parent { get; }
        public InputDevice device => parent?.device ?? (InputDevice)this;
        public IReadOnlyList<InputControl> children => Parts;
        public abstract Type valueType { get; }
        public bool synthetic { get; internal set; }

        public InputControl TryGetChildControl(string path) =>
            path.Split('/').Aggregate(this, (control, part) => control?.Parts.Find(each => each.name.Equals(part, StringComparison.OrdinalIgnoreCase)));

        internal virtual void Write(InputEventPtr into, object value) => throw new NotSupportedException($"The control {name} cannot be written.");
    }

    public static class InputControlExtensions
    {
        public static bool IsPressed(this InputControl control) => ((AxisControl)control).isPressed;
        public static void WriteValueFromObjectIntoEvent(this InputControl control, InputEventPtr eventPtr, object value) => control.Write(eventPtr, value);
    }

    /// <summary>Also a button or a key.</summary>
    public class AxisControl : InputControl
    {
        private readonly bool addsUp;
        private float value;

        internal AxisControl(InputControl parent, string name, bool addsUp = false) : base(parent, name)
        {
            this.addsUp = addsUp;
            device.Axes.Add(this);
        }

        public override Type valueType => typeof(float);
        public bool isPressed => value >= 0.5f;
        public bool wasPressedThisFrame { get; private set; }

        public float ReadValue() => value;
        internal override void Write(InputEventPtr into, object written) => into.State[this] = (float)written;
        internal void BeginFrame() => (wasPressedThisFrame, value) = (false, addsUp ? 0 : value);
        internal void Receive(float sent) => (wasPressedThisFrame, value) = (wasPressedThisFrame || !isPressed && sent >= 0.5f, addsUp ? value + sent : sent);
    }

    public class Vector2Control : InputControl
    {
        internal Vector2Control(InputControl parent, string name, bool addsUp = false) : base(parent, name) => (x, y) = (new AxisControl(this, "x", addsUp), new AxisControl(this, "y", addsUp));

        public AxisControl x { get; }
        public AxisControl y { get; }
        public override Type valueType => typeof(Vector2);

        public Vector2 ReadValue() => new Vector2(x.ReadValue(), y.ReadValue());
        internal override void Write(InputEventPtr into, object value) => (into.State[x], into.State[y]) = (((Vector2)value).x, ((Vector2)value).y);
    }

    internal sealed class TouchControl : InputControl
    {
        public TouchControl(InputControl parent) : base(parent, "primaryTouch") { }

        public override Type valueType => typeof(TouchState);
    }

    internal sealed class DpadControl : InputControl
    {
        public DpadControl(InputControl parent) : base(parent, "dpad") { }

        public override Type valueType => typeof(Vector2);

        internal override void Write(InputEventPtr into, object value)
        {
            var way = (Vector2)value;
            foreach (var (button, amount) in Parts.Zip(new[] { way.y, -way.y, -way.x, way.x }, ValueTuple.Create)) button.Write(into, amount >= 0.5f ? 1f : 0f);
        }
    }

    public abstract class InputDevice : InputControl
    {
        internal readonly List<AxisControl> Axes = new List<AxisControl>();

        protected InputDevice(string buttons) : base(null, "") => AddButtons(this, buttons);

        public string layout => GetType().Name;
        public bool added { get; internal set; } = true;
        public bool enabled { get; internal set; } = true;
        public override Type valueType => typeof(byte[]);
        public IReadOnlyList<InputControl> allControls => Axes;
        public InputControl this[string path] => TryGetChildControl(path);

        internal static void AddButtons(InputControl parent, string names)
        {
            foreach (var name in names.Split(' ', StringSplitOptions.RemoveEmptyEntries)) _ = new AxisControl(parent, name);
        }
    }

    public class Keyboard : InputDevice
    {
        private const string Keys = "space enter tab escape backspace delete insert home end pageUp pageDown upArrow downArrow leftArrow rightArrow "
            + "leftShift rightShift leftCtrl rightCtrl leftAlt rightAlt leftMeta rightMeta minus equals comma period slash backquote "
            + "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 0 1 2 3 4 5 6 7 8 9 a b c d e f g h i j k l m n o p q r s t u v w x y z";

        public Keyboard() : base(Keys) => _ = new AxisControl(this, "anyKey") { synthetic = true };

        public event Action<char> onTextInput;

        public static Keyboard current => InputSystem.Current<Keyboard>();

        internal void Receive(char character) => onTextInput?.Invoke(character);
    }

    public class Mouse : InputDevice
    {
        public Mouse() : base("leftButton rightButton middleButton forwardButton backButton") =>
            (position, delta, scroll) = (new Vector2Control(this, "position"), new Vector2Control(this, "delta", true), new Vector2Control(this, "scroll", true));

        public static Mouse current => InputSystem.Current<Mouse>();
        public Vector2Control position { get; }
        public Vector2Control delta { get; }
        public Vector2Control scroll { get; }
    }

    public class Gamepad : InputDevice
    {
        public Gamepad() : base("buttonSouth buttonEast buttonWest buttonNorth start select leftShoulder rightShoulder leftTrigger rightTrigger leftStickPress rightStickPress")
        {
            (leftStick, rightStick) = (new Vector2Control(this, "leftStick"), new Vector2Control(this, "rightStick"));
            AddButtons(new DpadControl(this), "up down left right");
        }

        public static Gamepad current => InputSystem.Current<Gamepad>();
        public Vector2Control leftStick { get; }
        public Vector2Control rightStick { get; }
    }

    public class Touchscreen : InputDevice
    {
        private readonly AxisControl press;

        public Touchscreen() : base("") => press = new AxisControl(new TouchControl(this), "press");

        public static Touchscreen current => InputSystem.Current<Touchscreen>();

        /// <summary>Each finger's last state. Not in the Input System, which has a control for each.</summary>
        public Dictionary<int, TouchState> Fingers { get; } = new Dictionary<int, TouchState>();

        internal void Receive(TouchState state)
        {
            Fingers[state.touchId] = state;
            press.Receive(Fingers.Values.Any(finger => finger.phase is TouchPhase.Began or TouchPhase.Moved) ? 1 : 0);
        }
    }
}
