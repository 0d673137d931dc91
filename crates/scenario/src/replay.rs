//! Plays a scenario to its end, or to its first failure.

use scenewright_files::Result;
use scenewright_game::Play;

use crate::driver::Driver;
use crate::{Failure, Scenario, Step};

/// `Err` if it could not begin.
pub fn replay(play: &mut Play<'_>, scenario: &Scenario) -> Result<Option<Failure>> {
    let mut driver = Driver::new(play, &scenario.allow_errors)?;
    let restart: Vec<Step> = scenario.scene.iter().flat_map(|scene| Driver::restart(scene)).collect();
    let numbered = scenario.steps.iter().enumerate().map(|(index, step)| (Some(index + 1), step));
    for (number, step) in restart.iter().map(|step| (None, step)).chain(numbered) {
        (driver.play.progress)(number.unwrap_or_default(), scenario.steps.len(), &step.op);
        if let Err(failure) = driver.replay(step) {
            return Ok(Some(Failure { step: number, line: step.line, doing: Some(step.words()), ..failure }));
        }
    }
    Ok(None)
}
