//! A request's body. A repeated key is refused, since either value may be the one that was meant.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value as Json};

use crate::failure::{ErrorCode, Failure};
use crate::wire::Answer;

pub type Object = Map<String, Json>;

/// No body is an empty object.
pub fn object(body: &[u8]) -> Answer<Object> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body).trim_ascii();
    let invalid = |cause: &dyn fmt::Display| {
        Failure::new(ErrorCode::InvalidJson, format!("The body must be one JSON object in UTF-8: {cause}."))
    };
    match serde_json::from_slice(if body.is_empty() { b"{}" } else { body }) {
        Ok(Strict(Json::Object(object))) => Ok(object),
        Ok(_) => Err(invalid(&"it is another kind of value")),
        Err(error) => Err(invalid(&error)),
    }
}

/// In any letter case. A null counts as not given.
pub fn field<'a>(object: &'a Object, name: &str) -> Option<&'a Json> {
    object.iter().find(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_null()).map(|(_, value)| value)
}

/// For the protocol's own bodies, where a misspelt key would quietly change what runs.
pub fn expect_only(object: &Object, names: &[&str]) -> Answer<()> {
    let mut left = names.to_vec();
    for key in object.keys() {
        let Some(place) = left.iter().position(|name| name.eq_ignore_ascii_case(key)) else {
            let message = format!("The key `{key:.80}` is unknown or repeated. The keys are: {}.", names.join(", "));
            return Err(Failure::new(ErrorCode::UnknownParam, message).status(400));
        };
        left.remove(place);
    }
    Ok(())
}

struct Strict(Json);

impl<'de> Deserialize<'de> for Strict {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Builder).map(Self)
    }
}

struct Builder;

impl<'de> Visitor<'de> for Builder {
    type Value = Json;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut given: A) -> Result<Json, A::Error> {
        let mut items = Vec::new();
        while let Some(Strict(item)) = given.next_element()? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut given: A) -> Result<Json, A::Error> {
        let mut object = Object::new();
        while let Some(key) = given.next_key::<String>()? {
            if object.contains_key(&key) {
                return Err(A::Error::custom(format!("the key `{key:.80}` is given twice")));
            }
            object.insert(key, given.next_value::<Strict>()?.0);
        }
        Ok(object.into())
    }
}
