mod array;
mod element;
mod value;

use patchlight_files::Files;
use patchlight_graph::{NodeType, Output};

pub(crate) use self::array::{Array, Contents};
pub use self::element::ArrayElement;
pub use self::value::ParamValue;
pub(crate) use self::value::{Number, ParamType};
use super::{Declaration, Kind, renderable};
use crate::Result;
use crate::pass::Setup;
use crate::target::NUMBERS;

/// Numbers with a name in a frame, which any of its shaders can read.
#[derive(Clone, Debug)]
pub(crate) struct Param {
    pub(crate) declaration: Declaration,
    pub(crate) value: ParamValue,
}

impl Param {
    pub(crate) fn new(name: &str, value: ParamValue) -> Self {
        Self { declaration: Declaration::new(name), value }
    }

    pub(crate) fn ports() -> NodeType {
        NodeType::new("param", [], [Output::new("out", NUMBERS).external()])
    }
}

renderable!(Param);

impl Kind for Param {
    type Pass = ();

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        Ok(Self::ports())
    }

    fn setup(&self, _: &mut Setup<'_>, _: Option<&()>) -> Result<()> {
        Ok(())
    }
}
