//! Filling in an HTML page, so that users' text stays text.

use std::io::{self, Write};

use minijinja::Value;
use serde::Serialize;

/// Markup of our own, which is not escaped.
pub(crate) fn trusted(text: impl Into<String>) -> Value {
    Value::from_safe_string(text.into())
}

/// JSON for a script element, inside which only `<` can end the text or begin markup.
pub(crate) fn embedded(data: &impl Serialize) -> io::Result<Value> {
    Ok(trusted(serde_json::to_string(data)?.replace('<', "\\u003c")))
}

/// Writes the template, with all else in the `context` escaped.
pub(crate) fn write(out: &mut dyn Write, template: &str, context: Value) -> io::Result<()> {
    // The name's extension turns escaping on.
    let page = minijinja::Environment::new().render_named_str("page.html", template, context);
    out.write_all(page.map_err(io::Error::other)?.as_bytes())
}
