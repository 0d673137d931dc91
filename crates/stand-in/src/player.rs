//! A running stand-in, and its log.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Log {
    lines: Vec<String>,
    ended: bool,
}

/// Dropping it kills the process.
pub struct Player {
    child: Child,
    log: Arc<(Mutex<Log>, Condvar)>,
}

impl Player {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("`dotnet` starts");
        let output = BufReader::new(child.stdout.take().expect("the output is piped"));
        let log = Arc::<(Mutex<Log>, Condvar)>::default();
        let shared = log.clone();
        thread::spawn(move || {
            for line in output.split(b'\n').map_while(Result::ok) {
                shared.0.lock().unwrap().lines.push(String::from_utf8_lossy(&line).trim_end().to_owned());
                shared.1.notify_all();
            }
            shared.0.lock().unwrap().ended = true;
            shared.1.notify_all();
        });
        Self { child, log }
    }

    /// The lines so far, such as `Log: clicked 1` and `Exception: InvalidOperationException: the button broke`.
    pub fn log(&self) -> Vec<String> {
        self.log.0.lock().unwrap().lines.clone()
    }

    /// The first line that contains `text`. Panics if the player ends, or a minute passes, without one.
    pub fn wait_for_log(&self, text: &str) -> String {
        let find = |log: &Log| log.lines.iter().find(|line| line.contains(text)).cloned();
        let waiting = |log: &mut Log| !log.ended && find(log).is_none();
        drop(self.log.1.wait_timeout_while(self.log.0.lock().unwrap(), PATIENCE, waiting).unwrap());
        let found = find(&self.log.0.lock().unwrap());
        found.unwrap_or_else(|| panic!("the player never logged {text:?}, only {:#?}", self.log()))
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Ends the play in good order, as closing the window does.
    pub fn quit(&mut self) -> ExitStatus {
        drop(self.child.stdin.take());
        self.child.wait().expect("the player can be waited for")
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
