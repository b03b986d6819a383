//! Parses every included file once, and refuses endless or huge expansions before any node is made.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use patchlight_files::{Error, Files, Result, Table, Value};

use super::{FORMAT, NESTING_LIMIT, NODE_LIMIT, Registry};

#[derive(Default)]
pub(super) struct Survey {
    /// By [`Files::identify`].
    documents: HashMap<PathBuf, (Table, Extent)>,
}

/// How large a file is once everything in it is expanded.
#[derive(Clone, Copy)]
struct Extent {
    nodes: usize,
    depth: usize,
}

impl Survey {
    pub fn take<N>(registry: &Registry<N>, files: &Files, path: &Path) -> Result<Self> {
        let mut survey = Self::default();
        survey.visit(registry, files, path, &mut Vec::new())?;
        Ok(survey)
    }

    pub fn document(&self, files: &Files, path: &Path) -> Result<&Table> {
        let found = self.documents.get(&files.identify(path)).map(|(document, _)| document);
        found.ok_or_else(|| Error::in_file(path, "its node type does not declare that it includes a file"))
    }

    /// `including` holds the files on the way here, so this recurses no deeper than [`NESTING_LIMIT`].
    fn visit<N>(
        &mut self,
        registry: &Registry<N>,
        files: &Files,
        path: &Path,
        including: &mut Vec<PathBuf>,
    ) -> Result<Extent> {
        let identity = files.identify(path);
        if let Some(start) = including.iter().position(|outer| files.identify(outer) == identity) {
            let chain: Vec<_> = including[start..].iter().map(|path| path.display().to_string()).collect();
            return Err(Error::new(format!(
                "a file includes itself: {} -> {}",
                chain.join(" -> "),
                chain[0]
            )));
        }
        let known = self.documents.get(&identity).map(|(_, extent)| *extent);
        if including.len() + known.map_or(0, |extent| extent.depth) > NESTING_LIMIT {
            return Err(Error::new(format!("files are included more than {NESTING_LIMIT} deep")));
        }
        if let Some(extent) = known {
            return Ok(extent);
        }

        let document = files.read_toml(path)?;
        document.expect_kind(registry.kind, FORMAT)?;
        document.allow_only(&["format", "kind", "output", "outputs", "inputs", "params", "nodes"])?;
        let mut extent =
            Extent { nodes: document.section("inputs")?.len() + document.section("params")?.len(), depth: 0 };
        including.push(path.to_owned());
        for node in document.section("nodes")? {
            if let Some(key) = included_by(registry, node.value.table()?)? {
                let inner = self.visit(registry, files, &key.path()?, including);
                let inner = inner.map_err(|error| error.or_at(key.location()))?;
                extent =
                    Extent { nodes: extent.nodes + inner.nodes, depth: extent.depth.max(inner.depth + 1) };
            }
            extent.nodes += 1;
            if extent.nodes > NODE_LIMIT {
                return Err(node
                    .location
                    .error(format!("here the graph grows past the limit of {NODE_LIMIT} nodes")));
            }
        }
        including.pop();
        self.documents.insert(identity, (document, extent));
        Ok(extent)
    }
}

fn included_by<'a, N>(registry: &Registry<N>, node: &'a Table) -> Result<Option<&'a Value>> {
    let key = registry.recipe(node.require("type")?)?.map_or(Some("path"), |recipe| recipe.includes);
    key.map(|key| node.require(key)).transpose()
}
