//! Nodes that the CPU fills before each frame, such as a meter on a sound or the reading of a sensor.

use std::any::Any;
use std::fmt::{self, Debug};

use glam::{UVec2, UVec3};
use half::f16;
use patchlight_files::Files;
use patchlight_graph::{Input, NodeType, Output, PortType};

use super::image::Shown;
use super::param::{Number, ParamType};
use super::{Declaration, Declared, Entry, Kind, Renderable, Sealed, Source};
use crate::gpu::Target;
use crate::pass::{Pass, Prepare, Recording, Setup};
use crate::target::{Layout, NUMBERS, PICTURE, Size};
use crate::{Blend, ParamValue, Result};

/// A node that works out numbers or a small picture on the CPU, before each frame in which something reads it.
///
/// Shaders and effects [follow](crate::Shader::param_from) its numbers as they would a parameter, and read its picture
/// as any target. They are skipped for as long as it gives the same.
///
/// ```
/// # use patchlight_render::*;
/// /// Counts the seconds in which it has been read.
/// #[derive(Clone, Debug)]
/// struct Stopwatch(LiveNode);
///
/// impl Live for Stopwatch {
///     type State = f32;
///     const TYPE: &str = "stopwatch";
///
///     fn node(&self) -> &LiveNode { &self.0 }
///     fn node_mut(&mut self) -> &mut LiveNode { &mut self.0 }
///     fn gives(&mut self, _: &Files) -> Result<Gives> { Ok(Gives::Numbers(1)) }
///
///     fn update(&self, seconds: &mut f32, cx: &mut LiveContext) {
///         *seconds += cx.delta();
///         cx.set_numbers(&[*seconds]);
///     }
/// }
///
/// let mut frame = Frame::new();
/// frame.add(Stopwatch(LiveNode::new("age")));
/// frame.add(Canvas::new("world"));
/// frame.add(Blur::new("soft").reads("world").radius_from("age"));
/// frame.output("soft");
/// frame.check()?;
/// # Ok::<(), Error>(())
/// ```
pub trait Live: Clone + Debug + Send + Sync + 'static {
    /// What it remembers between frames. That lasts through edits and reloads, as previous frames do.
    type State: Clone + Default + 'static;

    /// The name of its type in plans.
    const TYPE: &str;

    /// Its name and its wiring.
    fn node(&self) -> &LiveNode;

    /// The same, to change.
    fn node_mut(&mut self) -> &mut LiveNode;

    /// Checks its settings, reads any file that is still unread, and says what it gives.
    fn gives(&mut self, files: &Files) -> Result<Gives>;

    /// Its inputs, which other live nodes feed, or parameters if their type is [`LiveNode::NUMBERS`].
    fn inputs(&self) -> Vec<Input> {
        Vec::new()
    }

    /// Sets its numbers or its picture. Otherwise they stay as they were, and they start at zero.
    fn update(&self, state: &mut Self::State, cx: &mut LiveContext<'_>);

    /// Makes the next [`gives`](Self::gives) read its files again.
    fn forget_files(&mut self) {}
}

/// What a [`Live`] node gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gives {
    /// One to four numbers: an `f32` or a `vecNf`.
    Numbers(u8),
    /// A picture of half floats, with this width and height.
    Picture(u32, u32),
    /// Outputs of these names, for other live nodes. Such a node is never culled.
    Ports(PortType, Vec<String>),
}

/// The name and the wiring of a [`Live`] node.
#[derive(Clone, Debug)]
pub struct LiveNode {
    declaration: Declaration,
}

impl LiveNode {
    /// The type of an input that a parameter feeds.
    pub const NUMBERS: PortType = NUMBERS;

    /// A node that reads nothing yet.
    pub fn new(name: &str) -> Self {
        Self { declaration: Declaration::new(name) }
    }

    /// Its name in its frame.
    pub fn name(&self) -> &str {
        &self.declaration.name
    }

    /// Feeds one of its [inputs](Live::inputs).
    pub fn feed(&mut self, input: &str, source: impl Into<Source>) {
        self.declaration.revise().reads.push((input.into(), source.into()));
    }

    /// Says that what it [gives](Live::gives), or its inputs, may have changed, which takes a new plan.
    pub fn revise(&mut self) {
        self.declaration.revise();
    }

    /// An error that names it.
    pub fn error(&self, message: impl fmt::Display) -> crate::Error {
        self.declaration.error(message)
    }
}

/// What a [`Live`] node is given before a frame.
pub struct LiveContext<'a> {
    delta: f32,
    source: &'a dyn Fn(&str) -> Option<Feeder<'a>>,
    reading: &'a mut Reading,
    has_changed: bool,
}

impl<'a> LiveContext<'a> {
    /// The seconds since the frame before, as shaders see them in `frame.delta`.
    pub fn delta(&self) -> f32 {
        self.delta
    }

    /// The node that feeds an input, and the index of its output, if it is of this type.
    pub fn source<L: Live>(&self, input: &str) -> Option<(&'a L, usize)> {
        let (node, output) = (self.source)(input)?;
        Some((node.downcast_ref()?, output))
    }

    /// Gives its numbers. Those beyond what it has declared are left out.
    pub fn set_numbers(&mut self, numbers: &[f32]) {
        let words = self.reading.numbers.iter_mut().zip(numbers);
        words.for_each(|(word, number)| *word = number.to_bits());
    }

    /// Gives its picture, in rows from the top down. Pixels beyond its size are left out.
    pub fn set_pixels(&mut self, pixels: impl IntoIterator<Item = [f32; 4]>) {
        // As in any target, no NaN or infinity gets out to spoil what reads it.
        let finite = |part: f32| if part.is_nan() { 0.0 } else { part.clamp(-65_504.0, 65_504.0) };
        for (texel, pixel) in self.reading.texels.iter_mut().zip(pixels) {
            let new = pixel.map(|part| f16::from_f32(finite(part)).to_bits());
            self.has_changed |= std::mem::replace(texel, new) != new;
        }
    }
}

impl Debug for LiveContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LiveContext").field("delta", &self.delta()).finish_non_exhaustive()
    }
}

/// A renderable, and the index of one of its outputs.
type Feeder<'a> = (&'a dyn Any, usize);

/// What a node last gave.
#[derive(Clone, Default)]
struct Reading {
    numbers: [u32; 4],
    texels: Vec<[u16; 4]>,
}

pub(crate) struct LivePass {
    state: Box<dyn Any>,
    reading: Reading,
    number_type: Option<ParamType>,
    shown: Option<Shown>,
}

impl LivePass {
    pub fn numbers(&self) -> Option<ParamValue> {
        self.number_type.map(|ty| ParamValue::new(ty, &self.reading.numbers[..ty.words()]))
    }
}

impl Pass for LivePass {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        self.shown.iter().for_each(|shown| shown.draw(pass, cx));
    }

    fn picture(&self) -> Option<&Target> {
        self.shown.as_ref()?.picture()
    }

    /// A copy of its state goes on, so that a plan which fails takes none away.
    fn outlives_plan(&self) -> bool {
        false
    }
}

impl<L: Live> Declared for L {
    fn declaration(&self) -> &Declaration {
        &self.node().declaration
    }

    fn declaration_mut(&mut self) -> &mut Declaration {
        &mut self.node_mut().declaration
    }
}

impl<L: Live> Renderable for L {}

impl<L: Live> Sealed for L {
    fn into_entry(self) -> Entry {
        Entry::new(self)
    }
}

impl<L: Live> Kind for L {
    type Pass = LivePass;

    fn node_type(&mut self, files: &Files) -> Result<NodeType> {
        let gives = self.gives(files)?;
        let declaration = self.declaration_mut();
        (declaration.numbers, declaration.is_root) = (None, false);
        let outputs = match gives {
            Gives::Numbers(width @ 1..=4) => {
                declaration.numbers = Some(ParamType::Vector(Number::Float, width));
                vec![Output::new("out", NUMBERS).external()]
            }
            Gives::Numbers(width) => {
                return Err(declaration.error(format!("it can give 1 to 4 numbers, not {width}")));
            }
            Gives::Picture(width, height) => {
                let size = Size::Fixed(UVec2::new(width, height));
                let size = size.check().map_err(|why| declaration.error(why))?;
                vec![Output::new("out", PICTURE).class(Layout { size, ..Layout::FRAME }.class()).external()]
            }
            Gives::Ports(port_type, names) => {
                declaration.is_root = !names.is_empty();
                names.iter().map(|name| Output::new(name, port_type).external()).collect()
            }
        };
        Ok(NodeType::new(L::TYPE, self.inputs(), outputs))
    }

    fn setup(&self, cx: &mut Setup<'_>, old: Option<&LivePass>) -> Result<LivePass> {
        let state = old.and_then(|old| old.state.downcast_ref::<L::State>()).cloned().unwrap_or_default();
        let mut reading = old.map(|old| old.reading.clone()).unwrap_or_default();
        let picture = cx.step.outputs().find(|value| value.port().port_type() == PICTURE);
        let layout = picture.and_then(|value| crate::target::Holding::of(value.class()).layout());
        let mut shown = None;
        if let Some(Layout { size: Size::Fixed(size), .. }) = layout {
            cx.gpu.check_size(cx.step.node(), size)?;
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            let texture = cx.gpu.texture(size, wgpu::TextureFormat::Rgba16Float, usage);
            shown = Some(Shown::new(cx, Target::wrap(cx.gpu, &texture, &cx.gpu.linear), Blend::Normal)?);
            reading.texels.resize(size.element_product() as usize, [0; 4]);
        }
        Ok(LivePass { state: Box::new(state), reading, number_type: self.declaration().numbers, shown })
    }

    fn prepare(&self, pass: &mut LivePass, cx: &mut Prepare<'_>) -> Result<()> {
        let Some(state) = pass.state.downcast_mut() else { return Ok(()) };
        let (step, peers, delta) = (cx.step, cx.peers, cx.delta());
        let source = &|input: &str| {
            let value = step.reads_at(step.node().node_type().input_index(input)?).next()?.value();
            Some((peers(value.step().index())?.0, value.output()))
        };
        let mut context = LiveContext { delta, source, reading: &mut pass.reading, has_changed: cx.afresh };
        self.update(state, &mut context);
        if let (true, Some(picture)) = (context.has_changed, pass.picture()) {
            let bytes = bytemuck::cast_slice(&pass.reading.texels);
            cx.gpu.write_pixels(picture.view.texture(), 0, UVec3::ZERO, picture.size, bytes);
            cx.mark_changed();
        }
        Ok(())
    }

    fn forget_files(&mut self) {
        Live::forget_files(self);
    }
}
