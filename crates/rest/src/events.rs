//! The long poll of `/events`. The buffer is in this process, so a domain reload loses nothing of it.

use std::collections::{HashSet, VecDeque};
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::{Value as Json, json};

use crate::wire::{Answer, Query};
use crate::{Request, Server, jobs, lock};

const MAX_EVENTS: usize = 500;
const POLL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Events {
    /// Each with its number, which counts from 1.
    ring: Mutex<VecDeque<(u64, Json)>>,
    reported_jobs: Mutex<HashSet<String>>,
}

impl Events {
    pub fn publish(&self, kind: &str, payload: Json) {
        let mut ring = lock(&self.ring);
        let number = ring.back().map_or(1, |(last, _)| last + 1);
        if ring.len() == MAX_EVENTS {
            ring.pop_front();
        }
        let time = format!("{:.3}", Timestamp::now());
        ring.push_back((number, json!({"seq": number, "type": kind, "tsUtc": time, "payload": payload})));
    }

    fn newest(&self) -> u64 {
        lock(&self.ring).back().map_or(0, |(number, _)| *number)
    }

    fn after(&self, since: u64, kinds: &[&str]) -> Json {
        let ring = lock(&self.ring);
        let (oldest, newest) = ring.front().zip(ring.back()).map_or((1, 0), |(first, last)| (first.0, last.0));
        // A cursor from the future is of an earlier server.
        let (since, is_dropped) = if since > newest { (0, true) } else { (since, since + 1 < oldest) };
        let is_wanted = |event: &Json| kinds.is_empty() || kinds.iter().any(|kind| event["type"] == *kind);
        let events: Vec<_> =
            ring.iter().filter(|(number, event)| *number > since && is_wanted(event)).map(|it| &it.1).collect();
        json!({
            "status": "ok", "timedOut": events.is_empty() && !is_dropped, "events": events, "cursor": newest,
            "oldestSeq": oldest, "dropped": is_dropped,
        })
    }
}

impl Server {
    pub(crate) fn poll_events(&self, request: &Request, query: &Query) -> Answer {
        let end = Instant::now() + Duration::from_secs(query.count("timeout", 25, 1..=55)? as u64);
        let kinds = query.text("types")?.unwrap_or_default().to_lowercase();
        let kinds: Vec<_> = kinds.split(',').map(str::trim).filter(|kind| !kind.is_empty()).take(32).collect();
        let mut since = query.integer("since")?.map(|since| u64::try_from(since).unwrap_or_default());
        loop {
            self.follow_closely();
            self.report_jobs();
            let reply = self.events.after(*since.get_or_insert_with(|| self.events.newest()), &kinds);
            let is_over = Instant::now() >= end || request.is_abandoned.load(Ordering::Relaxed);
            if reply["timedOut"] == false || is_over {
                return Ok(reply);
            }
            self.expect_running()?;
            std::thread::sleep(POLL);
        }
    }

    fn report_jobs(&self) {
        let mut reported = lock(&self.events.reported_jobs);
        let ended: Vec<_> = self.host.jobs.list().into_iter().rev().filter(jobs::has_ended).collect();
        for job in ended.iter().filter(|job| !reported.contains(&job.id)) {
            let kind = if job.status.name() == "completed" { "job_completed" } else { "job_failed" };
            self.events.publish(kind, jobs::summary(job));
        }
        *reported = ended.into_iter().map(|job| job.id).collect();
    }
}
