//! REST skills for uGUI, UI Toolkit, events, animators and scripts.

mod animator;
mod common;
mod event;
mod listener;
mod script;
mod script_text;
mod toolkit;
mod ui;

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[
    Module { name: "UI", skills: ui::SKILLS },
    Module { name: "UIToolkit", skills: toolkit::SKILLS },
    Module { name: "Event", skills: event::SKILLS },
    Module { name: "Animator", skills: animator::SKILLS },
    Module { name: "Script", skills: script::SKILLS },
];

pub const LEFT_OUT: &[(&str, &str)] = &[(
    "event_invoke",
    "No editor command raises a UnityEvent. `event_get_listeners` shows what it would call, and `unity_code execute` \
     can invoke it.",
)];
