//! Draft 7 of JSON Schema, as far as ours use it. Any other keyword is a panic.

use serde_json::Value;

pub fn is_valid(root: &Value, data: &Value) -> bool {
    fits(root, root, data)
}

fn fits(root: &Value, schema: &Value, data: &Value) -> bool {
    let Some(keywords) = schema.as_object() else { return schema.as_bool().unwrap() };
    let fits = |schema: &Value, data: &Value| fits(root, schema, data);
    let entries = || data.as_object().into_iter().flatten();
    keywords.iter().all(|(keyword, rule)| {
        let rules = || rule.as_array().unwrap().iter();
        let holds = |size: Option<f64>, compare: fn(&f64, &f64) -> bool| {
            size.is_none_or(|size| compare(&size, &rule.as_f64().unwrap()))
        };
        let items = data.as_array().map(|items| items.len() as f64);
        let keys = data.as_object().map(|keys| keys.len() as f64);
        match keyword.as_str() {
            "$schema" | "title" | "description" | "default" | "definitions" | "then" | "else" => true,
            "$ref" => fits(root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), data),
            "type" => match rule.as_str().unwrap() {
                "object" => data.is_object(),
                "array" => data.is_array(),
                "string" => data.is_string(),
                "boolean" => data.is_boolean(),
                "number" => data.is_number(),
                "integer" => data.as_f64().is_some_and(|number| number.fract() == 0.0),
                other => panic!("the type {other}"),
            },
            "const" => rule == data,
            "enum" => rules().any(|option| option == data),
            "minimum" => holds(data.as_f64(), f64::ge),
            "exclusiveMinimum" => holds(data.as_f64(), f64::gt),
            "maximum" => holds(data.as_f64(), f64::le),
            "minLength" => holds(data.as_str().map(|text| text.len() as f64), f64::ge),
            "minItems" => holds(items, f64::ge),
            "maxItems" => holds(items, f64::le),
            "minProperties" => holds(keys, f64::ge),
            "maxProperties" => holds(keys, f64::le),
            "pattern" => data.as_str().is_none_or(|text| matches(rule.as_str().unwrap(), text)),
            "items" => data.as_array().into_iter().flatten().all(|item| fits(rule, item)),
            "required" => !data.is_object() || rules().all(|key| data.get(key.as_str().unwrap()).is_some()),
            "properties" => entries().all(|(key, value)| rule.get(key).is_none_or(|rule| fits(rule, value))),
            "additionalProperties" => {
                entries().all(|(key, value)| schema["properties"].get(key).is_some() || fits(rule, value))
            }
            "propertyNames" => entries().all(|(key, _)| fits(rule, &key.as_str().into())),
            "dependencies" => entries().all(|(key, _)| rule.get(key).is_none_or(|rule| fits(rule, data))),
            "allOf" => rules().all(|rule| fits(rule, data)),
            "anyOf" => rules().any(|rule| fits(rule, data)),
            "not" => !fits(rule, data),
            "if" => {
                schema.get(if fits(rule, data) { "then" } else { "else" }).is_none_or(|it| fits(it, data))
            }
            other => panic!("the keyword {other}"),
        }
    })
}

/// Knows the pattern for a node's name, and `^(a|b)$` whose alternatives are letters and classes such as `[aA]`.
fn matches(pattern: &str, text: &str) -> bool {
    if pattern == "^[^./]+$" {
        return !text.is_empty() && !text.contains(['.', '/']);
    }
    pattern.strip_prefix("^(").unwrap().strip_suffix(")$").unwrap().split('|').any(|mut rest| {
        let is_start = text.chars().all(|letter| {
            let length = if rest.starts_with('[') { rest.find(']').unwrap() + 1 } else { rest.len().min(1) };
            let class;
            (class, rest) = rest.split_at(length);
            class.trim_matches(['[', ']']).contains(letter)
        });
        is_start && rest.is_empty()
    })
}
