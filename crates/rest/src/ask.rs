//! A skill with the arguments that a client gave it.

use scenewright_skills::{Faults, Request, Skill};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::Server;
use crate::failure::{ErrorCode, Failure};
use crate::manifest::Row;
use crate::strict_json::{Object, field};
use crate::wire::Answer;

const MAX_WHOLE_LIST: usize = 10;
const SHOWN_ITEMS: usize = 5;
/// Each unknown parameter costs a search for what it may have meant.
const MAX_ARGUMENTS: usize = 200;

/// Stands for a skill and its arguments, in any order of keys.
pub type Identity = [u8; 32];

#[derive(Clone)]
pub struct Ask {
    pub row: Row,
    /// Without `_confirm` and `verbose`.
    pub args: Object,
    pub confirm: Option<String>,
    is_verbose: bool,
}

pub fn identity(skill: &str, args: &Object) -> Identity {
    let is_own = |(key, _): &(&String, &Json)| !["_confirm", "verbose"].iter().any(|it| it.eq_ignore_ascii_case(key));
    let mut own: Json = args.iter().filter(is_own).map(|(key, value)| (key, value.clone())).collect();
    own.sort_all_objects();
    Sha256::digest(format!("{} {own}", skill.to_ascii_lowercase())).into()
}

impl Server {
    pub(crate) fn row(&self, name: &str) -> Answer<Row> {
        self.host.row(name).ok_or_else(|| {
            let absent = self.settings.catalogue.absent().into_iter().find(|it| it.name.eq_ignore_ascii_case(name));
            let (message, related) = match &absent {
                Some(absent) => {
                    let reason = absent.reason();
                    let words = reason.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
                    let named = words.filter_map(|word| Some(self.host.skill(word)?.name)).collect();
                    (format!("{} is left out. {reason}", absent.name), named)
                }
                None => {
                    (format!("There is no skill `{name:.80}`. GET /skills?brief=1 lists them."), self.related(name))
                }
            };
            let fix = |skill: &&str| json!({"action": "use_skill", "skill": skill, "reason": "It is the nearest."});
            Failure::new(ErrorCode::SkillNotFound, message)
                .with("skill", format!("{name:.80}"))
                .with("suggestedFixes", Json::from_iter(related.first().map(fix)))
                .with("relatedSkills", related)
        })
    }
}

impl Ask {
    pub fn new(row: Row, mut args: Object) -> Answer<Self> {
        let refuse = |code, message: String| Failure::new(code, message).with("skill", row.1.name);
        if args.len() > MAX_ARGUMENTS {
            return Err(refuse(ErrorCode::UnknownParam, format!("No skill has over {MAX_ARGUMENTS} parameters.")));
        }
        let confirm = field(&args, "_confirm").map(|token| token.as_str().unwrap_or_default().to_owned());
        let verbose = field(&args, "verbose").map(|given| given.to_string().trim_matches('"').to_ascii_lowercase());
        let is_verbose = match verbose.as_deref() {
            None | Some("true" | "1") => true,
            Some("false" | "0") => false,
            Some(_) => {
                let message = "`verbose` takes true or false.";
                let fault = json!({"parameter": "verbose", "expectedType": "boolean", "error": message});
                return Err(
                    refuse(ErrorCode::TypeMismatch, message.into()).with("details", json!({"typeErrors": [fault]}))
                );
            }
        };
        args.retain(|key, _| !key.eq_ignore_ascii_case("_confirm") && !key.eq_ignore_ascii_case("verbose"));
        Ok(Self { row, args, confirm, is_verbose })
    }

    pub fn skill(&self) -> &'static Skill {
        self.row.1
    }

    pub fn identity(&self) -> Identity {
        identity(self.skill().name, &self.args)
    }

    pub fn check(&self) -> Result<Request, Faults> {
        self.skill().check(&self.args).map(|args| Request { skill: self.skill(), args })
    }

    /// The lists that a dry run and an error both give. An empty one is null.
    pub fn validation(&self, faults: &Faults) -> Json {
        let parameters = self.skill().parameters();
        let mistyped = faults.mistyped.iter().map(|(name, error)| {
            let expected = parameters.iter().find(|it| it.name == *name).map(|it| it.ty.name());
            json!({"parameter": name, "expectedType": expected, "error": error})
        });
        let unknown = faults.unknown.iter().map(|(name, close)| json!({"parameter": name, "suggestions": close}));
        json!({
            "missingParams": list_or_null(faults.missing.iter().map(|name| json!(name))),
            "unknownParams": list_or_null(unknown), "typeErrors": list_or_null(mistyped),
        })
    }

    pub fn refusal(&self, faults: &Faults) -> Failure {
        let code = match (faults.unknown.is_empty(), faults.missing.is_empty()) {
            (false, _) => ErrorCode::UnknownParam,
            (true, false) => ErrorCode::MissingParam,
            (true, true) => ErrorCode::TypeMismatch,
        };
        let (name, mut details) = (self.skill().name, self.validation(faults));
        details["allowedParams"] = self.skill().parameters().iter().map(|parameter| parameter.name).collect();
        let fixes = faults.unknown.iter().filter_map(|(typed, close)| {
            let (meant, reason) = (close.first()?, format!("Give this in place of `{typed:.80}`."));
            Some(
                json!({"action": "fix_param", "skill": name, "args": {*meant: self.args.get(typed)}, "reason": reason}),
            )
        });
        let failure = Failure::new(code, faults.message()).with("skill", name).with("details", details);
        failure.with("suggestedFixes", Json::from_iter(fixes))
    }

    /// The result as the client wants it.
    pub fn shaped(&self, result: Json) -> Json {
        match result {
            Json::Array(items) if !self.is_verbose && items.len() > MAX_WHOLE_LIST => json!({
                "isTruncated": true, "totalCount": items.len(), "showing": SHOWN_ITEMS, "items": items[..SHOWN_ITEMS],
                "hint": "Pass verbose=true for all of them.",
            }),
            result => result,
        }
    }
}

pub fn list_or_null(items: impl IntoIterator<Item = Json>) -> Json {
    let items = Vec::from_iter(items);
    if items.is_empty() { Json::Null } else { items.into() }
}
