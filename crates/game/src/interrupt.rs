//! How a caller who has stopped waiting ends a long wait or action.

use std::sync::Arc;

use scenewright_files::{Code, Error, Result};

/// By default it never comes.
#[derive(Clone, Default)]
pub struct Interrupt(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl Interrupt {
    pub fn when(has_come: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(has_come)))
    }

    pub fn check(&self) -> Result<()> {
        match &self.0 {
            Some(has_come) if has_come() => Err(Error::new(Code::NotDone, "The call was cancelled.")),
            _ => Ok(()),
        }
    }
}
