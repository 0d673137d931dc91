//! Assembly text, heap values, serialized programs and the verifier.

mod serialized;
mod text;
mod variables;
mod verifier;
