//! Actions that mean a state, which is read back, and the game's own operators.

use scenewright_files::{Code, Error, Result};
use scenewright_ops::{Effect, Info};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::pointer::{Aimed, Target};
use crate::operation::info;
use crate::perform::Performed;
use crate::verdict::Need;
use crate::world::{Object, cut};
use crate::{Answer, GameOperation, Play};

/// The target as it is after the action, if that ended well and it is still there.
fn afterwards<'a>(aimed: &Aimed, performed: &'a Performed) -> Option<&'a Object> {
    let after = performed.after.as_ref().filter(|_| !performed.answer.is_negative)?;
    after.place_of(aimed.before.objects[aimed.target].id).map(|at| &after.objects[at])
}

/// Sets a toggle by clicking it, unless it has that state already. It fails if the toggle does not take the state.
#[derive(Deserialize, JsonSchema)]
pub struct Toggle {
    #[serde(flatten)]
    target: Target,
    /// Default: the opposite of its state.
    on: Option<bool>,
}

impl GameOperation for Toggle {
    const INFO: Info =
        info("toggle", Effect::Act, "Set a toggle in the running game", r#"{"name": "Music", "on": false}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let aimed = self.target.aim(play, Need::Toggle)?;
        let is_on = aimed.before.objects[aimed.target].value() == true;
        let wanted = self.on.unwrap_or(!is_on);
        let performed = aimed.act(play.game()?, if wanted == is_on { Vec::new() } else { aimed.click(1, 0.0) })?;
        let Some(now) = afterwards(&aimed, &performed).map(|toggle| toggle.value() == true) else {
            return Ok(performed.answer);
        };
        let mut answer = performed.answer;
        answer.json["value"] = now.into();
        let message = format!("The toggle is {} after the click.", if now { "on" } else { "off" });
        let error = Error::new(Code::NotDone, message).next_step("Its group or the game's code may hold it so.");
        Ok(if now == wanted { answer } else { answer.failed(&error) })
    }
}

/// Replaces the text of an input field and submits it. The answer's `value` is what the field then holds, which its
/// validation or the game may have changed.
#[derive(Deserialize, JsonSchema)]
pub struct EnterText {
    #[serde(flatten)]
    target: Target,
    /// The new text.
    value: String,
}

impl GameOperation for EnterText {
    const INFO: Info = info(
        "enter_text",
        Effect::Act,
        "Fill in an input field of the running game",
        r#"{"name": "Name", "value": "Kit"}"#,
    );

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let aimed = self.target.aim(play, Need::Text)?;
        let performed = aimed.act(play.game()?, vec![json!({"do": "text", "text": self.value})])?;
        let now = afterwards(&aimed, &performed).map(|field| field.text.clone().unwrap_or_default());
        let mut answer = performed.answer;
        if let Some(now) = now {
            answer.json["value"] = cut(&now).into();
            if now != self.value {
                answer.json["warnings"] = json!(["The field holds other text than was entered."]);
            }
        }
        Ok(answer)
    }
}

/// Runs one of the game's own operators on an object. `actions` lists those that fit each.
#[derive(Deserialize, JsonSchema)]
pub struct Operate {
    #[serde(flatten)]
    target: Target,
    /// Its name.
    operator: String,
    /// Its arguments.
    #[serde(default)]
    args: Map<String, Json>,
}

impl GameOperation for Operate {
    const INFO: Info =
        info("operate", Effect::Act, "Run one of the game's own operators", r#"{"name": "Door", "operator": "Knock"}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let aimed = self.target.aim(play, Need::Operator(&self.operator))?;
        let step = json!({"do": "operator", "name": self.operator, "args": self.args});
        Ok(aimed.act(play.game()?, vec![step])?.answer)
    }
}
