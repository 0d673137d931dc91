//! `$param` and `$ref` in a step's arguments.

use serde_json::Value as Json;

use crate::failure::{ErrorCode, Failure};
use crate::strict_json::Object;
use crate::wire::Answer;

/// What the values that are put into one step may add up to.
const MAX_BYTES: usize = 10 << 20;

pub struct Reference {
    pub text: String,
    step: usize,
    /// A JSON pointer.
    pointer: String,
}

/// The result of an earlier step, if it succeeded.
pub type Results<'a> = &'a dyn Fn(usize) -> Option<&'a Json>;

fn invalid(message: String) -> Failure {
    Failure::new(ErrorCode::SemanticInvalid, message)
}

impl Reference {
    /// `None` if the value is no reference. `own` is the number of the step that has it.
    pub fn of(value: &Json, own: usize) -> Option<Answer<Self>> {
        let typed = value.as_object().filter(|object| object.len() == 1)?.get("$ref")?;
        let malformed = || format!("{:.80} is no reference. One looks like \"$0.items[0].path\".", typed.to_string());
        Some(match typed.as_str().and_then(Self::parse) {
            Some(reference) if reference.step < own => Ok(reference),
            Some(Self { text, .. }) => {
                Err(invalid(format!("`{text:.80}` must name a step before this one, step {own}.")))
            }
            None => Err(invalid(malformed())),
        })
    }

    fn parse(text: &str) -> Option<Self> {
        let rest = text.trim().strip_prefix('$')?;
        let (step, mut rest) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        let mut pointer = String::new();
        while !rest.is_empty() {
            let key;
            (key, rest) = match rest.strip_prefix('.') {
                Some(named) => named.split_at(named.find(['.', '[']).unwrap_or(named.len())),
                None if rest.starts_with("['") => rest[2..].split_once("']")?,
                None => rest.strip_prefix('[')?.split_once(']').filter(|(index, _)| index.parse::<usize>().is_ok())?,
            };
            pointer += &format!("/{}", Some(key).filter(|key| !key.is_empty())?.replace('~', "~0").replace('/', "~1"));
        }
        Some(Self { text: text.into(), step: step.parse().ok()?, pointer })
    }

    pub fn resolve<'a>(&self, results: Results<'a>) -> Answer<&'a Json> {
        let Self { text, step, pointer } = self;
        let result =
            results(*step).ok_or_else(|| invalid(format!("`{text:.80}` names a step that did not succeed.")))?;
        result.pointer(pointer).ok_or_else(|| {
            let keys = result.as_object().map(|object| Vec::from_iter(object.keys().map(String::as_str)).join(", "));
            invalid(format!(
                "`{text:.80}` is not in the result of step {step}, which has: {:.300}.",
                keys.unwrap_or_default()
            ))
        })
    }
}

/// Puts what `replacement` gives in place of each value for which it gives something.
fn replace(value: &mut Json, left: &mut usize, replacement: &mut dyn FnMut(&Json) -> Option<Answer>) -> Answer<()> {
    if let Some(new) = replacement(value) {
        *value = new?;
        let too_much = || invalid(format!("This step's references come to over {} MB.", MAX_BYTES >> 20));
        *left = left.checked_sub(value.to_string().len()).ok_or_else(too_much)?;
        return Ok(());
    }
    match value {
        Json::Array(items) => items.iter_mut().try_for_each(|item| replace(item, left, replacement)),
        Json::Object(fields) => fields.values_mut().try_for_each(|field| replace(field, left, replacement)),
        _ => Ok(()),
    }
}

pub fn with_params(args: &Json, params: &Object) -> Answer {
    let mut filled = args.clone();
    let mut fill = |value: &Json| {
        let object = value.as_object().filter(|it| it.keys().all(|key| key == "$param" || key == "default"))?;
        let name = object.get("$param")?;
        let given = name.as_str().and_then(|name| params.get(name).or(object.get("default")));
        Some(
            given
                .cloned()
                .ok_or_else(|| invalid(format!("`params` has no {:.80}, and it has no default.", name.to_string()))),
        )
    };
    replace(&mut filled, &mut { MAX_BYTES }, &mut fill).map(|()| filled)
}

/// `resolve` gives the value of each reference that is well formed.
pub fn with_references(args: &Json, own: usize, resolve: &mut dyn FnMut(Reference) -> Answer) -> Answer {
    let mut filled = args.clone();
    let mut fill = |value: &Json| Some(Reference::of(value, own)?.and_then(&mut *resolve));
    replace(&mut filled, &mut { MAX_BYTES }, &mut fill).map(|()| filled)
}
