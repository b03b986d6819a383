mod array;
mod element;
mod value;

use patchlight_files::Files;
use patchlight_graph::{NodeType, Output, Read};

pub(crate) use self::array::{Array, Contents};
pub use self::element::ArrayElement;
pub use self::value::ParamValue;
pub(crate) use self::value::{Number, ParamType};
use super::live::LivePass;
use super::{Declaration, Kind, renderable};
use crate::Result;
use crate::pass::{Prepare, Setup};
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

/// The numbers that a read leads to in this frame: those of a parameter, or of a live node.
pub(crate) fn followed(cx: &Prepare<'_>, read: Read<'_>) -> Option<ParamValue> {
    let (kind, pass) = (cx.peers)(read.value().step().index())?;
    kind.downcast_ref::<Param>()
        .map(|param| param.value)
        .or_else(|| pass.downcast_ref::<LivePass>()?.numbers())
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
