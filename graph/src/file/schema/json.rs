//! Writes a value as JSON.

use patchlight_files::Value;

/// What fits in this many bytes stays on one line.
const LINE: usize = 160;

pub(super) fn write(value: &Value) -> String {
    text(value, 0) + "\n"
}

fn text(value: &Value, depth: usize) -> String {
    let (open, parts, close): (_, Vec<String>, _) = if let Ok(table) = value.table() {
        let entries = table.entries().iter();
        let entries =
            entries.map(|it| format!("{}: {}", Value::from(it.key.as_str()), text(&it.value, depth + 1)));
        ('{', entries.collect(), '}')
    } else if value.is_list() {
        ('[', value.items().iter().map(|item| text(item, depth + 1)).collect(), ']')
    } else {
        return value.to_string();
    };
    if parts.iter().map(String::len).sum::<usize>() <= LINE {
        return format!("{open}{}{close}", parts.join(", "));
    }
    let indent = "\t".repeat(depth);
    format!("{open}\n{indent}\t{}\n{indent}{close}", parts.join(&format!(",\n{indent}\t")))
}
