//! Nested figures as one level of dotted paths, such as `bytes.texture`.

use serde::Serialize;
use serde_json::{Map, Value};

/// Values by path, in the order of the JSON report.
pub type Flat = Map<String, Value>;

/// The leaves of anything that serializes as a JSON object.
pub fn flatten(value: impl Serialize) -> Flat {
    fn walk(path: String, value: Value, leaves: &mut Flat) {
        match value {
            Value::Object(members) => {
                for (name, member) in members {
                    walk(if path.is_empty() { name } else { format!("{path}.{name}") }, member, leaves);
                }
            }
            leaf => _ = leaves.insert(path, leaf),
        }
    }
    let mut leaves = Flat::new();
    walk(String::new(), serde_json::to_value(value).expect("every key is a string"), &mut leaves);
    leaves
}

/// A value without the quotes that JSON gives a string.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
