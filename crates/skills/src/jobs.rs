//! Calls that go on after their reply.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use scenewright_files::{Error, Result};
use serde_json::Value as Json;

use crate::host::lock;

const MAX_JOBS: usize = 200;
const MAX_EVENTS: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JobStatus {
    Running,
    Completed,
    Failed,
}

#[derive(Debug, Clone)]
pub struct Job {
    pub id: String,
    pub kind: &'static str,
    pub status: JobStatus,
    pub started: Timestamp,
    pub updated: Timestamp,
    /// Each with its percentage and what was said, oldest first.
    pub events: Vec<(Timestamp, u8, String)>,
    /// Null until it has completed.
    pub result: Json,
    pub error: Option<Error>,
}

#[derive(Default)]
pub struct Jobs {
    all: Mutex<VecDeque<Job>>,
    ended: Condvar,
}

impl JobStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Completed => "completed",
            Self::Failed => "failed",
        }
    }
}

impl Jobs {
    /// Newest first.
    pub fn list(&self) -> Vec<Job> {
        lock(&self.all).iter().rev().cloned().collect()
    }

    pub fn get(&self, id: &str) -> Result<Job> {
        self.wait(id, Duration::ZERO)
    }

    /// The job once it has ended, or as it is after `time`.
    pub fn wait(&self, id: &str, time: Duration) -> Result<Job> {
        let is_running = |all: &mut VecDeque<Job>| all.iter().any(|it| it.id == id && it.status == JobStatus::Running);
        let waited = self.ended.wait_timeout_while(lock(&self.all), time, is_running);
        let (all, _) = waited.unwrap_or_else(PoisonError::into_inner);
        all.iter().find(|job| job.id == id).cloned().ok_or_else(|| {
            Error::not_found(format!("There is no job {id:.80}."))
                .next_step("`job_list` gives those of this server since it started.")
        })
    }

    pub(crate) fn start(&self, id: &str, kind: &'static str) {
        let (mut all, now) = (lock(&self.all), Timestamp::now());
        if let Some(oldest) =
            all.iter().position(|job| job.status != JobStatus::Running).filter(|_| all.len() >= MAX_JOBS)
        {
            all.remove(oldest);
        }
        let (status, events) = (JobStatus::Running, vec![(now, 0, "Started".to_owned())]);
        let id = id.to_owned();
        all.push_back(Job { id, kind, status, started: now, updated: now, events, result: Json::Null, error: None });
    }

    /// A job that has ended already, for a call whose change must be on the disk when it answers. Gives its id.
    pub fn record(&self, kind: &'static str, ending: Result<Json>) -> String {
        let id = format!("{:08x}", fastrand::u32(..));
        self.start(&id, kind);
        self.end(&id, ending);
        id
    }

    pub(crate) fn report(&self, id: &str, percent: u8, message: &str) {
        self.change(id, |job| {
            if job.events.len() < MAX_EVENTS && job.events.last().is_none_or(|(.., last)| last != message) {
                job.events.push((job.updated, percent, message.to_owned()));
            }
        });
    }

    pub(crate) fn end(&self, id: &str, ending: Result<Json>) {
        self.change(id, |job| {
            job.events.push((
                job.updated,
                100,
                ending.as_ref().map_or_else(Error::to_string, |_| "Completed".to_owned()),
            ));
            match ending {
                Ok(result) => (job.status, job.result) = (JobStatus::Completed, result),
                Err(error) => (job.status, job.error) = (JobStatus::Failed, Some(error)),
            }
        });
        self.ended.notify_all();
    }

    fn change(&self, id: &str, change: impl FnOnce(&mut Job)) {
        if let Some(job) = lock(&self.all).iter_mut().find(|job| job.id == id) {
            job.updated = Timestamp::now();
            change(job);
        }
    }
}
