//! `unity_code`

pub mod custom;
pub mod execute;
pub mod history;
pub mod reflect;
mod tool_source;
