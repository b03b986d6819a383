//! What every renderable says about its target and about the names that it reads.

use std::sync::atomic::{AtomicU64, Ordering};

use patchlight_files::suggestion;
use patchlight_graph::{Chains, Class, Input, NodeRef, NodeType, Output, Step};

use super::param::ParamType;
use crate::pass::Work;
use crate::target::{BUFFER, Holding, Layout, PICTURE, SAMPLES, Size, TESTED};
use crate::{Error, Result, TargetFormat};

/// The input at which a renderable takes the target that it continues.
pub(crate) const ONTO: &str = Chains::ONTO;

/// The name of the first target of a node.
pub(crate) const OUT: &str = "out";

/// Before the name of a target, it names the output that holds its samples.
pub(crate) const SAMPLES_OF: &str = "samples of ";

/// Counts for the whole process, so that nothing from one frame is mistaken for part of another.
pub(crate) fn fresh_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A target to read. A plain name such as `"world"` or `"bloom.glow"` converts into one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) previous: bool,
}

impl Source {
    /// The target as it was one frame ago, and transparent at the start. Such a read may close a loop.
    pub fn previous(name: &str) -> Self {
        Self { name: name.into(), previous: true }
    }

    /// What an input that reads it is called, unless it is given a name.
    pub(crate) fn input_name(&self) -> String {
        format!("{}{}", if self.previous { "previous_" } else { "" }, self.name)
    }
}

impl<S: AsRef<str>> From<S> for Source {
    fn from(name: S) -> Self {
        Self { name: name.as_ref().into(), previous: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum More {
    Picture(TargetFormat),
    Buffer(u64),
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub name: String,
    /// Changes with anything about the renderable that needs a new plan.
    pub edition: u64,
    pub checked: Checked,
    pub size: Option<Size>,
    /// The input whose size stands in for the frame's.
    pub size_of: Option<String>,
    pub format: Option<TargetFormat>,
    /// The most that its first target has.
    pub mip_levels: Option<u32>,
    /// The input at which it reads the level before, if it draws the smaller levels itself.
    pub reduces: Option<String>,
    /// If it has a number of bytes, its first target is a buffer.
    pub bytes: Option<u64>,
    /// Its targets after the first. Pictures have the first one's size.
    pub more: Vec<(String, More)>,
    pub multisampled: bool,
    /// It does not write the depth that it shares, so others can read that while it draws.
    pub only_tests_depth: bool,
    /// It is a file's `canvas`, whose content is not the file's to replace.
    pub is_filled_by_code: bool,
    pub work: Work,
    pub onto: Option<String>,
    pub order: f64,
    /// How often it runs, and which inputs read which outputs of the turn before. A file's are in its graph.
    pub turns: Option<u32>,
    pub carries: Vec<(String, Option<String>)>,
    /// Each with the name of its input. Empty for a node from a file, which the loader has wired.
    pub reads: Vec<(String, Source)>,
    /// The type of the numbers that it works out in each frame, if it gives those.
    pub numbers: Option<ParamType>,
    /// It is in the plan even if nothing reads it.
    pub is_root: bool,
}

/// What checking has found out about one edition of a renderable, so that an edit elsewhere need not repeat it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checked {
    /// Its files have been read, and these are its ports.
    pub ports: Option<NodeType>,
    /// Its program is up to date, as long as the parameters that it follows keep their types.
    pub has_program: bool,
}

impl Declaration {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            edition: fresh_stamp(),
            checked: Checked::default(),
            size: None,
            size_of: None,
            format: None,
            mip_levels: None,
            reduces: None,
            bytes: None,
            more: Vec::new(),
            multisampled: false,
            only_tests_depth: false,
            is_filled_by_code: false,
            work: Work::Draws,
            onto: None,
            order: 0.0,
            turns: None,
            carries: Vec::new(),
            reads: Vec::new(),
            numbers: None,
            is_root: false,
        }
    }

    /// Every change goes through here.
    pub fn revise(&mut self) -> &mut Self {
        self.edition = fresh_stamp();
        self.checked = Checked::default();
        self
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::invalid(format!("`{}`: {message}", self.name))
    }

    /// A type with these inputs, and the declared targets as its first outputs.
    ///
    /// A multisampled pass draws on further outputs, one for each picture, and resolves all but depth.
    pub fn node_type(&self, name: &str, inputs: impl IntoIterator<Item = Input>) -> Result<NodeType> {
        let mut inputs = Vec::from_iter(inputs);
        self.check().and_then(|()| self.check_inputs(&inputs)).map_err(|why| self.error(why))?;
        let first = self.bytes.map_or(More::Picture(self.format.unwrap_or_default()), More::Buffer);
        let (mut outputs, mut samples) = (Vec::new(), Vec::new());
        for (name, target) in
            [(OUT, first)].into_iter().chain(self.more.iter().map(|(name, more)| (&**name, *more)))
        {
            if let (More::Picture(format), true) = (target, self.multisampled) {
                samples.push(self.output(name, target, true));
                if format == TargetFormat::Depth32Float {
                    continue;
                }
            }
            let output = self.output(name, target, false);
            let under = Input::new(&under(name), if let More::Buffer(_) = target { BUFFER } else { PICTURE });
            let is_resolved = self.multisampled && output.port_type() == PICTURE;
            outputs.push(if self.onto.is_none() || is_resolved {
                output
            } else {
                output.continues(under.name())
            });
            match &self.onto {
                None => {}
                // As the first input, the chain runs from its start, and what goes onto it lives only briefly.
                Some(_) if name == OUT => inputs.insert(0, under),
                Some(_) => inputs.push(under.optional()),
            }
        }
        Ok(NodeType::new(name, inputs, outputs.into_iter().chain(samples)))
    }

    fn output(&self, name: &str, target: More, multisampled: bool) -> Output {
        let has_levels = name == OUT && !multisampled;
        let (port_type, holding) = match target {
            More::Buffer(bytes) => (BUFFER, Holding::Buffer(bytes.next_multiple_of(4))),
            More::Picture(format) => {
                let (size, storage) = (self.size.unwrap_or(Size::Scaled(1.0)), self.work == Work::Records);
                let is_reduced = has_levels && self.reduces.is_some();
                let levels = self.mip_levels.or(is_reduced.then_some(Layout::MOST_LEVELS));
                let levels = levels.filter(|_| has_levels).unwrap_or(1);
                let is_tested =
                    self.only_tests_depth && self.onto.is_some() && format == TargetFormat::Depth32Float;
                (
                    if multisampled {
                        SAMPLES
                    } else if is_tested {
                        TESTED
                    } else {
                        PICTURE
                    },
                    Holding::Picture(Layout { size, format, multisampled, storage, levels, is_reduced }),
                )
            }
        };
        let mips = if has_levels { Layout::MIP_BITS } else { 0 };
        let inherited = match (&self.onto, target, name) {
            (None, More::Picture(_), _) if self.size_of.is_some() => Layout::SIZE_BITS,
            (None, ..) => 0,
            (_, More::Buffer(_), OUT) => u64::MAX,
            (_, More::Buffer(_), _) => 0,
            (.., OUT) if multisampled || self.work == Work::Records => {
                Layout::SIZE_BITS | Layout::FORMAT_BITS | mips
            }
            (.., OUT) => Layout::SIZE_BITS | Layout::FORMAT_BITS | Layout::STORAGE_BIT | mips,
            _ => Layout::SIZE_BITS,
        };
        let name = if multisampled { &format!("{SAMPLES_OF}{name}") } else { name };
        let output = Output::new(name, port_type).class(Class(holding.class().0 & !inherited));
        match (&self.size_of, self.size) {
            _ if inherited == 0 => output,
            (Some(input), size) => {
                let scale = if let Some(Size::Scaled(scale)) = size { scale } else { 1.0 };
                let output = output.widened_by([input.as_str()]).widened_in(inherited);
                output.widened_through(Layout::scaled_class, scale.to_bits().into())
            }
            (None, _) => output.widened_by([ONTO]).widened_in(inherited),
        }
    }

    /// Refuses what only the plan shows to be wrong with its size or its levels.
    pub fn check_step(&self, step: Step<'_>) -> Result<()> {
        let mut layouts = step.outputs().filter_map(|value| Holding::of(value.class()).layout());
        let node = step.node();
        let message = match &self.size_of {
            Some(input) if layouts.clone().any(|layout| layout.size.check().is_err()) => {
                format!(
                    "{node} takes its size from `{input}`, which leads round a loop to no size of its own"
                )
            }
            _ if node.node_type().input_index(ONTO).is_some()
                && layouts.next().is_some_and(|layout| layout.is_reduced) =>
            {
                format!(
                    "{node} cannot go onto a target whose levels are drawn by `reduce`; draw on its input"
                )
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(message))
    }

    fn check_inputs(&self, inputs: &[Input]) -> Result<(), String> {
        let pictures = || inputs.iter().filter(|input| input.port_type() == PICTURE).map(Input::name);
        for (setting, input) in [("size_of", &self.size_of), ("reduce", &self.reduces)] {
            if let Some(input) = input.as_ref().filter(|input| pictures().all(|name| name != *input)) {
                let hint = suggestion(input, pictures());
                return Err(format!(
                    "`{setting}` names an input that reads a picture, and it has no `{input}`{hint}"
                ));
            }
        }
        Ok(())
    }

    fn check_mips(&self) -> Result<(), String> {
        if self.mip_levels.is_none() && self.reduces.is_none() {
            return Ok(());
        }
        if let Some(levels) = self.mip_levels.filter(|levels| !(1..=Layout::MOST_LEVELS).contains(levels)) {
            return Err(format!("a target has 1 to {} mip levels, not {levels}", Layout::MOST_LEVELS));
        }
        Err(match &self.onto {
            Some(onto) => format!("it draws onto `{onto}`, so give its mip levels there"),
            None if self.bytes.is_some() => "its target is a buffer, which has no mip levels".into(),
            None if self.format == Some(TargetFormat::Depth32Float) => {
                "depth cannot have mip levels; copy it to a target of `R32Float` or `R16Float`".into()
            }
            None if self.reduces.is_some() && !self.more.is_empty() => {
                "with `reduce` it can have one target".into()
            }
            None => return Ok(()),
        })
    }

    fn check(&self) -> Result<(), String> {
        const MOST_BYTES: u64 = 1 << 48;
        self.size.map(Size::check).transpose()?;
        self.check_mips()?;
        if self.size_of.is_some() && matches!(self.size, Some(Size::Fixed(_))) {
            return Err("it has `size` or `size_of`, not both".into());
        }
        let has_layout = self.size.is_some() || self.size_of.is_some() || self.format.is_some();
        if let Some(onto) = self.onto.as_ref().filter(|_| has_layout) {
            return Err(format!("it draws onto `{onto}`, so give its size and format there"));
        }
        let targets = || {
            self.more
                .iter()
                .map(|more| more.1)
                .chain(self.format.map(More::Picture))
                .chain(self.bytes.map(More::Buffer))
        };
        if targets().filter(|&target| target == More::Picture(TargetFormat::Depth32Float)).count() > 1 {
            return Err("it can have one depth target".into());
        }
        if self.onto.is_some()
            && self.bytes.is_some()
            && self.more.iter().any(|more| matches!(more.1, More::Picture(_)))
        {
            return Err("it goes onto a buffer, which has no size for its pictures to take".into());
        }
        targets().try_for_each(|target| match target {
            More::Buffer(bytes @ (0 | MOST_BYTES..)) => Err(format!("a buffer cannot have {bytes} bytes")),
            More::Picture(TargetFormat::Depth32Float)
                if self.multisampled && self.format.map(More::Picture) == Some(target) =>
            {
                Err("multisampled depth cannot be read, so it cannot be the first target".into())
            }
            _ => Ok(()),
        })
    }
}

pub(crate) fn is_multisampled(node_type: &NodeType) -> bool {
    node_type.outputs().iter().any(|output| output.port_type() == SAMPLES)
}

/// Why a node has no target of this name.
pub(crate) fn no_output(node: NodeRef<'_>, port: &str) -> Error {
    let readable =
        node.node_type().outputs().iter().filter(|output| ![SAMPLES, TESTED].contains(&output.port_type()));
    let hint = match node.node_type().output_index(&format!("{SAMPLES_OF}{port}")) {
        Some(_) => ", since it is multisampled".into(),
        None => suggestion(port, readable.map(Output::name)),
    };
    Error::invalid(format!("{node} has no output `{port}`{hint}"))
}

/// The name of the input that brings what lies under a target.
pub(crate) fn under(target: &str) -> String {
    if target == OUT { ONTO.into() } else { format!("{ONTO} {target}") }
}

/// The builder methods of a renderable that has a target of its own.
macro_rules! target_settings {
    () => {
        /// Multiplies the size that the target would otherwise have, rounding up.
        #[must_use]
        pub fn scale(mut self, scale: f32) -> Self {
            self.declaration.revise().size = Some($crate::target::Size::Scaled(scale));
            self
        }

        /// Gives the target a fixed size in pixels.
        #[must_use]
        pub fn size(mut self, width: u32, height: u32) -> Self {
            self.declaration.revise().size = Some($crate::target::Size::Fixed((width, height).into()));
            self
        }

        /// Gives the target the size of what it reads at an input, times its [`scale`](Self::scale).
        ///
        /// An effect's is `"input"`, and a composite's first layer is at `"layers"`.
        #[must_use]
        pub fn size_of(mut self, input: &str) -> Self {
            self.declaration.revise().size_of = Some(input.into());
            self
        }

        /// Gives the target mip levels down to one pixel, each the average of the one before.
        #[must_use]
        pub fn mips(self) -> Self {
            self.mip_levels($crate::target::Layout::MOST_LEVELS)
        }

        /// The same as [`mips`](Self::mips), with at most this many levels, counting the full size.
        #[must_use]
        pub fn mip_levels(mut self, levels: u32) -> Self {
            self.declaration.revise().mip_levels = Some(levels);
            self
        }

        /// Sets how the target stores its colour.
        #[must_use]
        pub fn format(mut self, format: $crate::TargetFormat) -> Self {
            self.declaration.revise().format = Some(format);
            self
        }
    };
}

/// The builder methods of a renderable that can write several targets.
macro_rules! more_settings {
    () => {
        /// Adds a target of the same size, which others read as `"node.name"`. A shader writes it at the next location.
        ///
        /// If the renderable goes onto one that has a target of this name, it draws on that.
        #[must_use]
        pub fn target(mut self, name: &str, format: $crate::TargetFormat) -> Self {
            self.declaration
                .revise()
                .more
                .push((name.into(), $crate::renderable::declaration::More::Picture(format)));
            self
        }
    };
}

/// The builder methods of a renderable that can share another's target.
macro_rules! sharing_settings {
    () => {
        /// Draws on the target of another renderable, after it. Readers of that name see the end result.
        #[must_use]
        pub fn onto(mut self, target: &str) -> Self {
            self.declaration.revise().onto = Some(target.into());
            self
        }

        /// Its turn among those that draw onto one target: lowest first, then by name. The default is 0.
        #[must_use]
        pub fn order(mut self, order: impl Into<f64>) -> Self {
            self.declaration.revise().order = order.into();
            self
        }
    };
}

/// The builder methods of a renderable that can run several times.
macro_rules! repeat_settings {
    () => {
        /// Runs it 1 to 1,024 times in each frame. WGSL finds its turn in `frame.turn`, and others read the last.
        ///
        /// From the second turn on, its input reads the turn before. If it has several, [`carry`](Self::carry) says which.
        #[must_use]
        pub fn repeat(mut self, turns: u32) -> Self {
            self.declaration.revise().turns = Some(turns);
            self
        }

        /// Makes an input read the [turn](Self::repeat) before: its output of the same name, or else its first.
        #[must_use]
        pub fn carry(mut self, input: &str) -> Self {
            self.declaration.revise().carries.push((input.into(), None));
            self
        }

        /// Makes an input read the named output of the [turn](Self::repeat) before.
        #[must_use]
        pub fn carry_output(mut self, input: &str, output: &str) -> Self {
            self.declaration.revise().carries.push((input.into(), Some(output.into())));
            self
        }
    };
}

pub(crate) use {more_settings, repeat_settings, sharing_settings, target_settings};
