//! `nodes`.

mod markdown;

use patchlight_files::suggestion;
use patchlight_graph::Catalog;

use crate::arguments::{GraphKind, Nodes, NodesFormat};
use crate::failure::{Failure, Outcome};
use crate::kind::frame_types;

pub fn nodes(arguments: &Nodes) -> Outcome<String> {
    let catalogs = catalogs(arguments.kind);
    match (arguments.format, &arguments.name) {
        (NodesFormat::Text, None) => Ok(Vec::from_iter(catalogs.iter().map(section)).join("\n")),
        (NodesFormat::Text, Some(name)) => entry(&catalogs, name),
        (NodesFormat::Schema, None) => Ok(Catalog::json_schema(&catalogs)),
        (NodesFormat::Markdown, None) => Ok(Vec::from_iter(catalogs.iter().map(markdown::page)).join("\n")),
        (_, Some(_)) => {
            Err(Failure::Usage("this format is for all types: leave TYPE out, or give --kind".into()))
        }
    }
}

/// What the command's graph files can say: those of one kind, or all.
pub fn catalogs(kind: Option<GraphKind>) -> Vec<Catalog> {
    let catalog = |kind| match kind {
        GraphKind::Audio => patchlight_audio::NodeTypes::new().catalog(),
        GraphKind::Render => frame_types().catalog(),
    };
    kind.map_or(vec![GraphKind::Audio, GraphKind::Render], |kind| vec![kind])
        .into_iter()
        .map(catalog)
        .collect()
}

fn section(catalog: &Catalog) -> String {
    let entries = catalog.types.iter().map(|description| format!("\n{description}\n"));
    format!("# In {} graphs\n{}", catalog.kind, String::from_iter(entries))
}

fn entry(catalogs: &[Catalog], name: &str) -> Outcome<String> {
    let found = catalogs.iter().find_map(|catalog| catalog.get(name));
    found.map(|description| format!("{description}\n")).ok_or_else(|| {
        let hint = suggestion(name, catalogs.iter().flat_map(|catalog| &catalog.types).map(|it| &it.name));
        let hint = if hint.is_empty() { "; `patchlight nodes` lists them all" } else { &hint };
        Failure::Input(format!("there is no node type `{name}`{hint}"))
    })
}
