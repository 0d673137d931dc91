using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.InputSystem;

/// <summary>What a game that polls its devices sees.</summary>
public class DeviceWatcher : MonoBehaviour
{
    /// <summary>The buttons and keys that are down now, and those that ever went down, in order.</summary>
    public List<string> down = new List<string>(), pressed = new List<string>();

    /// <summary>For how many frames each was down.</summary>
    public Dictionary<string, int> frames = new Dictionary<string, int>();

    public Dictionary<int, string> fingers = new Dictionary<int, string>();
    public Vector2 mouse, scrolled, stick, travelled;
    public string typed = "";

    public int Count => InputSystem.devices.Count;
    public string Focus => InputSystem.settings.backgroundBehavior.ToString();

    private void OnEnable() => Keyboard.current.onTextInput += Type;
    private void OnDisable() => Keyboard.current.onTextInput -= Type;
    private void Type(char letter) => typed += letter;

    private void Update()
    {
        var buttons = InputSystem.devices.SelectMany(device => device.allControls).OfType<AxisControl>().Where(axis => axis.parent is not Vector2Control).ToList();
        down = buttons.Where(button => button.isPressed).Select(button => button.name).ToList();
        pressed.AddRange(buttons.Where(button => button.wasPressedThisFrame).Select(button => button.name));
        foreach (var button in down) frames[button] = frames.GetValueOrDefault(button) + 1;
        mouse = Mouse.current.position.ReadValue();
        scrolled += Mouse.current.scroll.ReadValue();
        travelled += stick = Gamepad.current?.leftStick.ReadValue() ?? Vector2.zero;
        if (Touchscreen.current is { } screen) fingers = screen.Fingers.ToDictionary(finger => finger.Key, finger => $"{finger.Value.phase} {finger.Value.position}");
    }
}
