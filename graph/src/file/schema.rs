//! A catalog as a JSON Schema, with which editors complete and check graph files.
//!
//! It has two halves. The one in this file checks, through `if` and `then`, so that only the mistakes against a node's
//! own type are reported. Editors complete from neither of those words, so the [`hints`] are apart.

mod hints;
mod json;

use patchlight_files::Value;

use super::{Catalog, Description, FILE_KEYS, FORMAT, Key, KeyKind};

/// The keywords of one schema. JSON has nothing here that a TOML value lacks.
type Schema = Vec<(&'static str, Value)>;

impl Catalog {
    /// A JSON Schema (draft 7) for the files of these domains, each of which is known by its `kind`.
    ///
    /// It refuses what is wrong by the [descriptions](Description). It cannot see whether a reference names a node, or a
    /// path a file. With several domains, a file of any other kind passes, so that one schema can serve a whole folder.
    pub fn json_schema(catalogs: &[Self]) -> String {
        let kinds = Vec::from_iter(catalogs.iter().map(|catalog| catalog.kind));
        let title = format!("Patchlight graph file: {}", kinds.join(" or "));
        let mut root = vec![("$schema", "http://json-schema.org/draft-07/schema#".into())];
        root.push(("title", title.as_str().into()));
        root.extend(open_table(Vec::new()));
        root.extend(match catalogs {
            [only] => vec![("allOf", [object(reference(only.kind))].into())],
            _ => chosen_by("kind", kinds.iter().map(|&kind| (kind, kind.to_owned()))),
        });
        root.extend(hints::for_files(catalogs));
        let mut definitions = Vec::new();
        for catalog in catalogs {
            definitions.push((catalog.kind.to_owned(), object(catalog.file())));
            definitions.push((catalog.definition("feed"), object(catalog.feed())));
            for description in &catalog.types {
                let node =
                    catalog.table(&description.keys, vec![("type", object(Vec::new()))], description.is_open);
                definitions.push((catalog.type_definition(description), object(node)));
            }
        }
        root.push(("definitions", Value::from_entries(definitions)));
        json::write(&object(root))
    }

    fn definition(&self, name: &str) -> String {
        format!("{}-{name}", self.kind)
    }

    /// A `$ref` is a URI, so whatever is odd in a name is spelled out.
    fn type_definition(&self, description: &Description) -> String {
        let spell = |letter: char| match letter.is_ascii_alphanumeric() || letter == '_' {
            true => letter.to_string(),
            false => format!("-{:x}-", letter as u32),
        };
        self.definition(&format!("node-{}", String::from_iter(description.name.chars().map(spell))))
    }

    /// Those at the top of a file, but for `nodes`.
    fn file_keys(&self) -> Vec<Key> {
        let key = |name: &'static str| match name {
            "format" => Key::new(name, KeyKind::Whole(1..=FORMAT.into()), "the version of the file form"),
            "kind" => Key::new(name, KeyKind::Choice(vec![self.kind]), "what the file holds").required(),
            "output" => Key::new(name, KeyKind::Reference, "the node whose value is the file's result"),
            "outputs" => {
                Key::new(name, KeyKind::map(KeyKind::Reference), "named results, in place of `output`")
            }
            "inputs" => {
                let help = "what an including file feeds: `{}` if it must, or else a default";
                Key::new(name, KeyKind::map(numbers().or(KeyKind::Table(Vec::new()))), help)
            }
            _ => Key::new(name, KeyKind::map(numbers()), "numbers that can change while the graph runs"),
        };
        FILE_KEYS.into_iter().filter(|&name| name != "nodes").map(key).collect()
    }

    fn file(&self) -> Schema {
        let mut file = self.table(&self.file_keys(), vec![("nodes", object(self.nodes()))], false);
        let some = Value::from_entries([("outputs", object(vec![("minProperties", 1.into())]))]);
        let named = vec![("required", ["outputs"].into()), ("properties", some)];
        file.push(("if", object(named)));
        file.push(("then", object(vec![("not", object(vec![("required", ["output"].into())]))])));
        file.push(("else", object(vec![("required", ["output"].into())])));
        file
    }

    fn nodes(&self) -> Schema {
        let mut node =
            open_table(vec![("type", object(choice(self.types.iter().map(|it| it.name.as_str()))))]);
        node.push(("required", ["type"].into()));
        node.extend(chosen_by(
            "type",
            self.types.iter().map(|it| (it.name.as_str(), self.type_definition(it))),
        ));
        vec![
            ("type", "object".into()),
            ("propertyNames", object(vec![("pattern", "^[^./]+$".into())])),
            ("additionalProperties", object(node)),
        ]
    }

    /// `properties` are those that it has beside its keys.
    fn table(&self, keys: &[Key], mut properties: Schema, is_open: bool) -> Schema {
        properties.extend(keys.iter().map(|key| (key.name, object(self.value(&key.kind)))));
        let mut table = vec![("type", "object".into()), ("properties", object(properties))];
        table.push(("additionalProperties", is_open.into()));
        let required = Value::from_iter(keys.iter().filter(|key| key.is_required).map(|key| key.name));
        table.extend((!required.items().is_empty()).then_some(("required", required)));
        let rules = Vec::from_iter(keys.iter().filter_map(|key| Some((key.name, company(key)?))));
        table.extend((!rules.is_empty()).then(|| ("dependencies", object(rules))));
        table
    }

    fn value(&self, kind: &KeyKind) -> Schema {
        let of_type = |name: &str| vec![("type", Value::from(name))];
        match kind {
            KeyKind::Flag => of_type("boolean"),
            _ if *kind == KeyKind::POSITIVE => {
                [of_type("number"), vec![("exclusiveMinimum", 0.into())]].concat()
            }
            KeyKind::Number(range) => {
                let ends = [("minimum", *range.start()), ("maximum", *range.end())].into_iter();
                let ends = ends.filter(|end| end.1.is_finite()).map(|(name, end)| (name, end.into()));
                of_type("number").into_iter().chain(ends).collect()
            }
            KeyKind::Whole(range) => {
                let ends = vec![("minimum", (*range.start()).into()), ("maximum", (*range.end()).into())];
                [of_type("integer"), ends].concat()
            }
            KeyKind::Text => of_type("string"),
            KeyKind::Path | KeyKind::Reference => [of_type("string"), vec![("minLength", 1.into())]].concat(),
            KeyKind::Choice(names) => choice(names.iter().copied()),
            KeyKind::Source => {
                self.value(&KeyKind::Reference.or(KeyKind::Table(vec![previous().required()])))
            }
            KeyKind::Feed => reference(&self.definition("feed")),
            KeyKind::List(item, counts) => {
                let mut list = [of_type("array"), vec![("items", object(self.value(item)))]].concat();
                let ends = [("minItems", *counts.start()), ("maxItems", *counts.end())].into_iter();
                let ends = ends.filter(|end| (1..usize::MAX).contains(&end.1));
                list.extend(ends.map(|(name, end)| (name, (end as i64).into())));
                if counts.contains(&1) { any_of([list, self.value(item)]) } else { list }
            }
            KeyKind::Table(keys) => self.table(keys, Vec::new(), false),
            KeyKind::Map(value) => {
                [of_type("object"), vec![("additionalProperties", object(self.value(value)))]].concat()
            }
            KeyKind::Either(kinds) => any_of(kinds.iter().map(|kind| self.value(kind))),
        }
    }

    fn feed(&self) -> Schema {
        let keys = Vec::from_iter([previous()].into_iter().chain(self.units.iter().cloned()));
        let mut table = self.table(&keys, Vec::new(), false);
        table.extend([("minProperties", 1.into()), ("maxProperties", 1.into())]);
        let one = [self.value(&numbers()), self.value(&KeyKind::Reference), table];
        let list = vec![("type", "array".into()), ("items", object(any_of(one.clone())))];
        any_of(one.into_iter().chain([list]))
    }
}

/// A constant.
fn numbers() -> KeyKind {
    KeyKind::list(KeyKind::NUMBER, 1..=usize::MAX)
}

fn previous() -> Key {
    Key::new("previous", KeyKind::Reference, "that node's value one sample or frame ago")
}

/// What must and must not stand beside a key.
fn company(key: &Key) -> Option<Value> {
    let has = |other: &str| vec![("required", Value::from([other]))];
    let mut rule = key.needs.map(has).unwrap_or_default();
    if !key.excludes.is_empty() {
        rule.push(("not", object(any_of(key.excludes.iter().map(|other| has(other))))));
    }
    (!rule.is_empty()).then(|| object(rule))
}

/// Holds a table to the definition that goes with the name under `key`. Unlike `oneOf`, that reports only its mistakes.
fn chosen_by<'a>(key: &'static str, cases: impl Iterator<Item = (&'a str, String)>) -> Schema {
    let case = |(name, definition): (&str, String)| {
        let named = object(vec![(key, object(any_case([name])))]);
        let condition = object(vec![("required", [key].into()), ("properties", named)]);
        object(vec![("if", condition), ("then", object(reference(&definition)))])
    };
    vec![("allOf", cases.map(case).collect())]
}

/// The pattern alone would do, but its error would not show the names.
fn choice<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Schema {
    vec![("if", object(any_case(names.clone()))), ("else", object(vec![("enum", names.collect())]))]
}

/// Tombi takes a table to have no other keys unless it is told so.
fn open_table(properties: Schema) -> Schema {
    vec![("type", "object".into()), ("properties", object(properties)), ("additionalProperties", true.into())]
}

/// JSON Schema's patterns have no flag for that.
fn any_case<'a>(names: impl IntoIterator<Item = &'a str>) -> Schema {
    let either = |letter: char| match letter {
        'a'..='z' | 'A'..='Z' => format!("[{}{}]", letter.to_ascii_lowercase(), letter.to_ascii_uppercase()),
        _ if "\\^$.|?*+()[]{}".contains(letter) => format!("\\{letter}"),
        _ => letter.into(),
    };
    let names = Vec::from_iter(names.into_iter().map(|name| String::from_iter(name.chars().map(either))));
    vec![("type", "string".into()), ("pattern", format!("^({})$", names.join("|")).as_str().into())]
}

fn any_of(schemas: impl IntoIterator<Item = Schema>) -> Schema {
    vec![("anyOf", schemas.into_iter().map(object).collect())]
}

fn reference(definition: &str) -> Schema {
    vec![("$ref", format!("#/definitions/{definition}").as_str().into())]
}

fn object(schema: Schema) -> Value {
    Value::from_entries(schema)
}
