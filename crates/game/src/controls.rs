//! The Input System's names for keys and buttons, and what people call them.

use scenewright_files::{Error, Result};

pub struct Device {
    layout: &'static str,
    /// Apart by spaces.
    controls: &'static str,
    aliases: &'static [(&'static str, &'static str)],
}

pub const KEYBOARD: Device = Device {
    layout: "Keyboard",
    controls: "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 space enter escape tab backspace \
        delete insert home end pageUp pageDown leftArrow rightArrow upArrow downArrow leftShift rightShift leftCtrl rightCtrl \
        leftAlt rightAlt leftMeta rightMeta contextMenu capsLock numLock scrollLock printScreen pause backquote quote \
        semicolon comma period slash backslash leftBracket rightBracket minus equals f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 \
        numpad0 numpad1 numpad2 numpad3 numpad4 numpad5 numpad6 numpad7 numpad8 numpad9 numpadEnter numpadDivide \
        numpadMultiply numpadPlus numpadMinus numpadPeriod numpadEquals OEM1 OEM2 OEM3 OEM4 OEM5",
    aliases: &[
        ("left", "leftArrow"),
        ("right", "rightArrow"),
        ("up", "upArrow"),
        ("down", "downArrow"),
        ("shift", "leftShift"),
        ("ctrl", "leftCtrl"),
        ("control", "leftCtrl"),
        ("alt", "leftAlt"),
        ("cmd", "leftMeta"),
        ("esc", "escape"),
        ("return", "enter"),
    ],
};

pub const MOUSE: Device = Device {
    layout: "Mouse",
    controls: "leftButton rightButton middleButton forwardButton backButton",
    aliases: &[
        ("left", "leftButton"),
        ("right", "rightButton"),
        ("middle", "middleButton"),
        ("forward", "forwardButton"),
        ("back", "backButton"),
    ],
};

pub const GAMEPAD: Device = Device {
    layout: "Gamepad",
    controls: "leftStick rightStick leftTrigger rightTrigger leftShoulder rightShoulder leftStickPress rightStickPress \
        buttonSouth buttonEast buttonWest buttonNorth start select dpad/up dpad/down dpad/left dpad/right",
    aliases: &[("a", "buttonSouth"), ("b", "buttonEast"), ("x", "buttonWest"), ("y", "buttonNorth")],
};

impl Device {
    /// Such as `<Keyboard>/leftShift`, however the name is cased or spaced.
    pub fn path(&self, typed: &str) -> Result<String> {
        let plain = |name: &str| name.replace([' ', '_', '-', '/', '.'], "").to_ascii_lowercase();
        let (wanted, layout) = (plain(typed), self.layout);
        let alias = self.aliases.iter().find(|(alias, _)| *alias == wanted).map(|(_, control)| *control);
        match alias.or_else(|| self.controls.split(' ').find(|control| plain(control) == wanted)) {
            Some(control) => Ok(format!("<{layout}>/{control}")),
            None => Err(Error::not_found(format!("A {} has no control `{typed:.80}`.", layout.to_lowercase()))
                .closest(typed, self.controls.split(' '))
                .next_step("Use one of the accepted names.")),
        }
    }
}
