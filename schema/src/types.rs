//! What a schema's names and types are in Rust.

use std::collections::BTreeMap;

use heck::{ToSnakeCase, ToUpperCamelCase};
use planus_types::intermediate::{
    DeclarationIndex, DeclarationKind, Declarations, Literal, SimpleType, Type, TypeKind,
};

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield";

pub(crate) struct Types<'a> {
    pub schema: &'a Declarations,
    names: Vec<String>,
}

impl<'a> Types<'a> {
    pub fn new(schema: &'a Declarations) -> Result<Self, String> {
        let (mut names, mut taken) = (Vec::new(), BTreeMap::new());
        for path in schema.declarations.keys() {
            let name = type_name(path.0.last().map_or("", String::as_str));
            if let Some(other) = taken.insert(name.clone(), path) {
                return Err(format!("`{other}` and `{path}` would both be `{name}`; rename one"));
            }
            names.push(name);
        }
        Ok(Self { schema, names })
    }

    pub fn name(&self, index: DeclarationIndex) -> &str {
        &self.names[index.0]
    }

    pub fn simple(&self, kind: &SimpleType) -> String {
        match kind {
            SimpleType::Struct(index) | SimpleType::Enum(index) => self.name(*index).into(),
            SimpleType::Bool => "bool".into(),
            SimpleType::Integer(integer) => format!("{integer:?}").to_lowercase(),
            SimpleType::Float(float) => format!("{float:?}").to_lowercase(),
        }
    }

    /// The type of a field or a member of `holder`, or with `None` of a vector's item.
    pub fn rust(&self, of: &Type, holder: Option<DeclarationIndex>) -> Result<String, String> {
        Ok(match &of.kind {
            TypeKind::Union(_) if holder.is_none() => {
                return Err(
                    "is a vector of unions; put the union in a table, and make a vector of that".into()
                );
            }
            TypeKind::Table(index) if holder.is_some_and(|holder| self.holds(*index, holder)) => {
                format!("codec::Box<{}>", self.name(*index))
            }
            TypeKind::Table(index) | TypeKind::Union(index) => self.name(*index).into(),
            TypeKind::Vector(item) => format!("codec::Vec<{}>", self.rust(item, None)?),
            TypeKind::Array(..) => return Err("is a fixed array; use a vector".into()),
            TypeKind::SimpleType(kind) => self.simple(kind),
            TypeKind::String => "codec::String".into(),
        })
    }

    pub fn literal(&self, of: &Type, literal: &Literal) -> String {
        match (literal, &of.kind) {
            (Literal::Bool(value), _) => value.to_string(),
            (Literal::Int(value), _) => value.to_string(),
            (Literal::Float(value), _) => value.to_string(),
            (Literal::String(text), _) if !text.is_empty() => format!("{text:?}.into()"),
            (Literal::EnumTag { variant_index, .. }, &TypeKind::SimpleType(SimpleType::Enum(index))) => {
                let DeclarationKind::Enum(declared) = self.kind(index) else {
                    unreachable!("the parser checks it")
                };
                format!("{}::{}", self.name(index), type_name(&declared.variants[*variant_index].name))
            }
            _ => "codec::default()".into(),
        }
    }

    fn kind(&self, index: DeclarationIndex) -> &DeclarationKind {
        &self.schema.get_declaration(index).1.kind
    }

    /// Whether a value of `outer` is, or has in it outside any vector, one of `inner`.
    fn holds(&self, outer: DeclarationIndex, inner: DeclarationIndex) -> bool {
        let (mut seen, mut waiting) = (Vec::new(), vec![outer]);
        while let Some(index) = waiting.pop() {
            let parts: Vec<&Type> = match self.kind(index) {
                _ if seen.contains(&index) => continue,
                DeclarationKind::Table(table) => table.fields.values().map(|field| &field.type_).collect(),
                DeclarationKind::Union(union) => {
                    union.variants.values().map(|member| &member.type_).collect()
                }
                _ => Vec::new(),
            };
            seen.push(index);
            waiting.extend(parts.iter().filter_map(|part| match part.kind {
                TypeKind::Table(index) | TypeKind::Union(index) => Some(index),
                _ => None,
            }));
        }
        seen.contains(&inner)
    }
}

pub(crate) fn type_name(name: &str) -> String {
    unreserved(name.to_upper_camel_case())
}

pub(crate) fn field_name(name: &str) -> String {
    unreserved(name.to_snake_case())
}

fn unreserved(name: String) -> String {
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { name + "_" } else { name }
}
