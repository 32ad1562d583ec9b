//! Arguments as a JSON object of texts. Data has no such form.

use super::Input;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use serde::de::{MapAccess, Visitor};
use serde::{Deserializer, Serializer};

/// What JavaScript may write. It turns each into text.
#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) enum Value {
    Text(String),
    Number(f64),
    Truth(bool),
}

pub(super) fn serialize<S: Serializer>(arguments: &[(String, Input)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(arguments.iter().filter_map(|(name, input)| match input {
        Input::Text(text) => Some((name, text)),
        Input::Data(_) => None,
    }))
}

pub(super) fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<(String, Input)>, D::Error> {
    deserializer.deserialize_map(Entries)
}

struct Entries;

impl<'a> Visitor<'a> for Entries {
    type Value = Vec<(String, Input)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("arguments by name")
    }

    fn visit_map<Map: MapAccess<'a>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
        let mut arguments = Vec::new();
        while let Some((name, text)) = map.next_entry()? {
            arguments.push((name, Input::Text(text)));
        }
        Ok(arguments)
    }
}
