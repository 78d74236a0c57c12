//! The keys of a report, gathered from several `json!` objects.

use serde_json::{Map, Value};

/// The keys of an object, in their order. Any other value has none.
pub fn keys_of(value: Value) -> Map<String, Value> {
    if let Value::Object(keys) = value { keys } else { Map::new() }
}

/// One object with the keys of all. A repeated key keeps its first place and takes its last value.
pub fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    Value::Object(objects.into_iter().flat_map(keys_of).collect())
}
