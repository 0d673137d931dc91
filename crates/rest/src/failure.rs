//! The error envelope, and its codes.

use scenewright_engine::{Code, Error};
use serde_json::{Value as Json, json};

use crate::Response;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorCode {
    SkillNotFound,
    UnknownParam,
    MissingParam,
    TypeMismatch,
    SemanticInvalid,
    InvalidJson,
    SkillError,
    Internal,
    ModeRestricted,
    ModeForbidden,
    ConfirmationRequired,
    InvalidToken,
    GrantPendingApproval,
    InvalidMode,
    InvalidSkillName,
    NotFound,
    BodyTooLarge,
    RateLimit,
    Timeout,
    Compiling,
    QueueFull,
    ServerStopped,
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub code: ErrorCode,
    status: u16,
    pub envelope: Box<Json>,
}

impl ErrorCode {
    /// Its name, its usual status and its retry strategy.
    fn row(self) -> (&'static str, u16, &'static str) {
        const FIX: &str = "fix_and_retry";
        const WAIT: &str = "wait_and_retry";
        match self {
            Self::SkillNotFound => ("SKILL_NOT_FOUND", 200, FIX),
            Self::UnknownParam => ("UNKNOWN_PARAM", 200, FIX),
            Self::MissingParam => ("MISSING_PARAM", 200, FIX),
            Self::TypeMismatch => ("TYPE_MISMATCH", 200, FIX),
            Self::SemanticInvalid => ("SEMANTIC_INVALID", 200, FIX),
            Self::InvalidJson => ("INVALID_JSON", 200, FIX),
            Self::SkillError => ("SKILL_ERROR", 200, FIX),
            Self::Internal => ("INTERNAL", 200, "abort"),
            Self::ModeRestricted => ("MODE_RESTRICTED", 200, "ask_user_and_grant"),
            Self::ModeForbidden => ("MODE_FORBIDDEN", 200, "abort"),
            Self::ConfirmationRequired => ("CONFIRMATION_REQUIRED", 200, "confirm_and_retry"),
            Self::InvalidToken => ("INVALID_TOKEN", 200, FIX),
            Self::GrantPendingApproval => ("GRANT_PENDING_APPROVAL", 200, "ask_user_and_grant"),
            Self::InvalidMode => ("INVALID_MODE", 400, FIX),
            Self::InvalidSkillName => ("INVALID_SKILL_NAME", 400, FIX),
            Self::NotFound => ("NOT_FOUND", 404, "abort"),
            Self::BodyTooLarge => ("BODY_TOO_LARGE", 413, FIX),
            Self::RateLimit => ("RATE_LIMIT", 429, WAIT),
            Self::Timeout => ("TIMEOUT", 504, WAIT),
            Self::Compiling => ("COMPILING", 503, WAIT),
            Self::QueueFull => ("QUEUE_FULL", 503, WAIT),
            Self::ServerStopped => ("SERVER_STOPPED", 503, WAIT),
            Self::Unknown => ("UNKNOWN", 400, "abort"),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }
}

impl Failure {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        let (name, status, strategy) = code.row();
        let envelope =
            json!({"status": "error", "errorCode": name, "error": message.into(), "retryStrategy": strategy});
        let failure = Self { code, status, envelope: envelope.into() };
        if strategy == "wait_and_retry" { failure.with("retryAfterSeconds", 1) } else { failure }
    }

    /// `code`, with all that the engine's error says.
    pub fn of(code: ErrorCode, error: &Error) -> Self {
        let failure = Self::new(code, error.to_string()).with("details", json!(error));
        match error.code {
            Code::NotFound | Code::Ambiguous => failure.with("retryStrategy", "find_target_and_retry"),
            Code::Stale | Code::GameBusy => failure.with("retryStrategy", "wait_and_retry"),
            Code::NotDone | Code::Unknown | Code::NeedsEditor | Code::Io => failure.with("retryStrategy", "abort"),
            _ => failure,
        }
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn with(mut self, key: &str, value: impl Into<Json>) -> Self {
        self.envelope[key] = value.into();
        self
    }

    pub fn message(&self) -> &str {
        self.envelope["error"].as_str().unwrap_or_default()
    }
}

/// Of the server's own books, and not of a skill.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::of(ErrorCode::Internal, &error).status(500)
    }
}

impl From<Failure> for Response {
    fn from(Failure { status, envelope, .. }: Failure) -> Self {
        let response = Self::new(status, &envelope.to_string());
        match envelope["retryAfterSeconds"].as_u64() {
            Some(seconds) => response.header("retry-after", seconds),
            None => response,
        }
    }
}

/// The envelope for a request that the HTTP server turns away by itself.
pub fn refusal(status: u16, message: &str) -> Response {
    let code = match status {
        404 => ErrorCode::NotFound,
        413 => ErrorCode::BodyTooLarge,
        429 => ErrorCode::RateLimit,
        500 => ErrorCode::Internal,
        503 => ErrorCode::QueueFull,
        408 | 504 => ErrorCode::Timeout,
        _ => ErrorCode::Unknown,
    };
    Failure::new(code, message).status(status).into()
}
