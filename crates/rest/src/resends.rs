//! Keeps a request that is sent again from running twice.
//!
//! With an idempotency key the client says which requests are one. Without, a request is a resend if it equals one whose
//! client hung up unanswered. Equal requests whose clients both wait are two.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use crate::failure::{ErrorCode, Failure};
use crate::{Request, Response, lock};

const KEY_LIFE: Duration = Duration::from_secs(3600);
/// UnitySkills' client resends within 6 seconds.
const RESEND_TIME: Duration = Duration::from_secs(30);
const MAX_KEY_BYTES: usize = 255;
const MAX_KEPT: usize = 1_000;
const MAX_KEPT_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Resends(Mutex<VecDeque<Sent>>);

struct Sent {
    /// With its agent.
    key: Option<(String, String)>,
    content: [u8; 32],
    /// Of the latest client that asked.
    is_abandoned: Arc<AtomicBool>,
    ending: Arc<OnceLock<(Response, Instant)>>,
}

impl Sent {
    fn is_wanted(&self) -> bool {
        // A refusal that says "later" must not answer the retry.
        let life = if self.key.is_some() { KEY_LIFE } else { RESEND_TIME };
        self.ending.get().is_none_or(|(response, time)| response.status < 429 && time.elapsed() < life)
    }

    fn bytes(&self) -> usize {
        self.ending.get().map_or(0, |(response, _)| response.body.len())
    }
}

impl Resends {
    /// `run` must not panic.
    pub fn once(&self, request: &Request, agent: &str, run: impl FnOnce() -> Response) -> Response {
        let key = request.idempotency_key.as_ref().map(|key| (agent.to_owned(), key.clone()));
        let refuse = |message: String| Failure::new(ErrorCode::SemanticInvalid, message).status(400).into();
        if key.as_ref().is_some_and(|(_, key)| !(1..=MAX_KEY_BYTES).contains(&key.len())) {
            return refuse(format!("Nothing ran: an Idempotency-Key has 1 to {MAX_KEY_BYTES} bytes."));
        }
        let head = format!("{agent}\n{}\n", request.target);
        let content: [u8; 32] = Sha256::new().chain_update(head).chain_update(&request.body).finalize().into();
        let is_abandoned = Arc::clone(&request.is_abandoned);

        let mut all = lock(&self.0);
        all.retain(Sent::is_wanted);
        let is_lost = |sent: &Sent| sent.content == content && sent.is_abandoned.load(Ordering::Relaxed);
        if let Some(sent) = all.iter_mut().find(|sent| sent.key == key && (key.is_some() || is_lost(sent))) {
            if sent.content != content {
                return refuse(
                    "Nothing ran: this Idempotency-Key was used for another request. Take a new one.".into(),
                );
            }
            sent.is_abandoned = is_abandoned;
            let ending = Arc::clone(&sent.ending);
            drop(all);
            return ending.wait().0.clone().header("idempotent-replayed", true);
        }
        let ending = Arc::new(OnceLock::new());
        all.push_back(Sent { key, content, is_abandoned, ending: Arc::clone(&ending) });
        drop(all);

        let response = run();
        ending.get_or_init(|| (response.clone(), Instant::now()));
        self.make_room();
        response
    }

    /// A reply that reached a client with no key goes first.
    fn make_room(&self) {
        let mut all = lock(&self.0);
        // The flag is shared for as long as its request is being answered.
        let was_delivered =
            |sent: &Sent| Arc::strong_count(&sent.is_abandoned) == 1 && !sent.is_abandoned.load(Ordering::Relaxed);
        all.retain(|sent| sent.key.is_some() || sent.ending.get().is_none() || !was_delivered(sent));
        let (mut count, mut bytes) = (all.len(), all.iter().map(Sent::bytes).sum::<usize>());
        all.retain(|sent| {
            let goes = (count > MAX_KEPT || bytes > MAX_KEPT_BYTES) && sent.ending.get().is_some();
            if goes {
                (count, bytes) = (count - 1, bytes.saturating_sub(sent.bytes()));
            }
            !goes
        });
    }
}
