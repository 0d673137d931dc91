//! REST skills for the editor, jobs and workflows.

mod batch;
mod console;
mod debug;
mod editor;
mod jobs;
mod profiler;
mod test;
mod workflow;

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[
    workflow::MODULE,
    batch::MODULE,
    batch::VALIDATION,
    jobs::MODULE,
    editor::MODULE,
    console::MODULE,
    debug::MODULE,
    profiler::MODULE,
    test::MODULE,
];

const NO_SWITCH: &str = "The Console window's switches are private to Unity, and its editor package has no command for \
    them. Set it in that window's toolbar. `console_start_capture` shows only what is logged from now on.";

pub const LEFT_OUT: &[(&str, &str)] = &[
    ("console_set_clear_on_play", NO_SWITCH),
    ("console_set_collapse", NO_SWITCH),
    ("console_set_pause_on_error", NO_SWITCH),
    (
        "test_cancel",
        "The editor package has no command that stops a test run. Stop it in the Test Runner window, or wait with `job_wait`.",
    ),
];

/// For a task, a session, a preview or a report.
fn new_id() -> String {
    format!("{:012x}", fastrand::u64(..1 << 48))
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

/// In UTC.
fn date(seconds: i64) -> Option<String> {
    jiff::Timestamp::from_second(seconds).ok().map(|time| time.to_string())
}
