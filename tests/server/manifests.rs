//! Objects to send.

use serde_json::{Value, json};

pub const VALID: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";

/// Its name, on line 4, has a capital.
pub const INVALID: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: Settings\n";

/// A valid ConfigMap of a little more than this size.
pub fn of_size(bytes: usize) -> String {
    format!("{VALID}data:\n  text: {}\n", "x".repeat(bytes))
}

/// Valid ConfigMaps with distinct names.
pub fn many(count: usize) -> String {
    (0..count).map(|index| VALID.replace("settings", &format!("settings-{index}")) + "---\n").collect()
}

/// A request for `Validate`, or an item for `ValidateStream`.
pub fn request(manifest: &str) -> Value {
    json!({"resource": {"manifest": manifest}})
}

pub fn bundle(text: &str) -> Value {
    json!({"sources": [{"name": "all.yaml", "text": text}]})
}
