use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use patchlight_graph::{Edit, Node, Plan, Read, Request, Step};

use super::latches::Latches;
use crate::patch::Draft;
use crate::unit::{Instrument, POLY_INLETS, Sheet, Unit, retime, retype, types};
use crate::{Error, Inlet, Outlet, Result};

/// An instrument's channels can depend on its inputs, and those on other instruments. This many rounds settle
/// any patch in which instruments do not feed each other in a ring.
const FITTING_ROUNDS: usize = 32;

/// A plan, with the payload of each step and the blueprint of each instrument's voice.
pub(crate) struct Blueprint {
    pub plan: Arc<Plan>,
    /// By step.
    pub units: Vec<Unit>,
    /// By step.
    pub voices: HashMap<usize, Arc<Blueprint>>,
    latches: OnceLock<Latches>,
}

impl Blueprint {
    pub fn new(plan: Plan, units: Vec<Unit>, voices: HashMap<usize, Arc<Self>>) -> Self {
        Self { plan: Arc::new(plan), units, voices, latches: OnceLock::new() }
    }

    /// The output is the first root. The node of each of `taps` runs even if it is not heard.
    pub fn compile(draft: &mut Draft, rate: u32, taps: &[Outlet]) -> Result<Self> {
        Self::compile_with(draft, rate, taps, true)
    }

    /// The plan as the user wrote it, with unplugged parameters culled like any other node.
    pub fn plan_of(draft: &mut Draft, rate: u32) -> Result<Plan> {
        Ok(Arc::unwrap_or_clone(Self::compile_with(draft, rate, &[], false)?.plan))
    }

    fn compile_with(draft: &mut Draft, rate: u32, taps: &[Outlet], keep_params: bool) -> Result<Self> {
        if let Some(error) = &draft.error {
            return Err(error.clone());
        }
        if std::mem::replace(&mut draft.rate, rate) != rate {
            retime(&mut draft.outer.graph, rate)?;
        }
        let tapped = Vec::from_iter(taps.iter().map(|outlet| draft.locate(outlet).ok()));
        let Sheet { graph, output } = &mut draft.outer;
        let request = Request::new().root(*output).roots(tapped.iter().flatten().map(|source| source.0));
        // A tap whose node is gone looks at the output's number in vain, and so keeps the others' numbers right.
        let request =
            tapped.iter().fold(request, |request, source| request.tap(source.unwrap_or((*output, 0))));

        for round in 1.. {
            let mut blueprint = Self::of(graph, &request, keep_params)?;
            let mut fitted = true;
            for (step, unit) in blueprint.plan.steps().zip(&blueprint.units) {
                if let Unit::Poly(instrument) = unit {
                    let voice = Self::of_voice(instrument, step, rate)?;
                    fitted &= !refit(graph, step, instrument, &voice.plan)?;
                    blueprint.voices.insert(step.index(), Arc::new(voice));
                }
            }
            if fitted || round == FITTING_ROUNDS {
                return blueprint.check_memory(rate, 1).map(|()| blueprint);
            }
        }
        unreachable!("the last round returns")
    }

    pub fn is_dial(&self, step: Step<'_>) -> bool {
        matches!(self.units[step.index()], Unit::Number(_) | Unit::Param(_) | Unit::BeatLength)
    }

    /// An instrument has none for the signals that its voices take from outside.
    pub fn inlet(&self, step: Step<'_>, input: usize) -> Option<&Inlet> {
        self.units[step.index()].inlets().get(input)
    }

    /// They depend on the voices, so all of those must be in place before the first call.
    #[inline]
    pub(super) fn latches(&self) -> &Latches {
        self.latches.get_or_init(|| Latches::find(self, &self.plan, None))
    }

    /// For how many frames a step's read is held back. A number has no time to be lined up with, except at a latch:
    /// there a gate must not arrive before the pitch that was set with it.
    #[inline]
    pub fn wait(&self, step: Step<'_>, read: Read<'_>) -> u64 {
        let is_latched = || self.inlet(step, read.input()).is_some_and(|inlet| inlet.is_latched);
        Some(read.wait())
            .filter(|&wait| wait > 0 && (!self.is_dial(read.value().step()) || is_latched()))
            .unwrap_or(0)
    }

    /// A parameter that nothing reads must still hold what the game sets, for when an edit plugs it in. Only those
    /// are made roots, since a root keeps a slot to itself.
    fn of(graph: &mut Edit<Unit>, request: &Request<'_>, keep_params: bool) -> Result<Self> {
        let mut plan = graph.compile(request)?;
        let mut unplugged: Vec<_> =
            plan.culled().filter(|node| keep_params && matches!(graph[node.id()], Unit::Param(_))).collect();
        if !unplugged.is_empty() {
            unplugged.sort_by_key(|node| node.name());
            let request = request.clone().roots(unplugged.into_iter().map(|node| node.id()));
            plan = graph.compile(&request)?;
        }
        let units = plan.steps().map(|step| graph[step.node().id()].clone()).collect();
        Ok(Self::new(plan, units, HashMap::default()))
    }

    fn of_voice(instrument: &Instrument, poly: Step<'_>, rate: u32) -> Result<Self> {
        let Sheet { mut graph, output } = instrument.voice.clone();
        retime(&mut graph, rate)?;
        for (index, input) in poly.node().node_type().inputs().iter().enumerate().skip(POLY_INLETS.len()) {
            let channels = poly.reads_at(index).map(|read| read.value().class().0).max().unwrap_or(1);
            graph.replace(
                graph.find(input.name())?,
                Node::new(&types::import(channels as usize), Unit::Import),
            )?;
        }
        let voice = Self::of(&mut graph, &Request::new().root(output), true)?;
        let stray =
            voice.plan.steps().find(|step| matches!(voice.units[step.index()], Unit::Poly(_) | Unit::Bus));
        match stray {
            Some(step) => Err(misplaced(step, &format!("cannot be inside a voice of {}", poly.node()))),
            None => Ok(voice),
        }
    }
}

/// An error about a step's node, at its place in a file if it has one.
pub(super) fn misplaced(step: Step<'_>, complaint: &str) -> Error {
    let message = format!("{} {complaint}", step.node());
    step.node().location().map_or_else(|| Error::Invalid(message.clone()), |at| at.error(&message).into())
}

/// Gives an instrument's node the channels and latency of its voice. Returns whether they changed.
fn refit(graph: &mut Edit<Unit>, poly: Step<'_>, instrument: &Arc<Instrument>, voice: &Plan) -> Result<bool> {
    let (node, Some(sink)) = (poly.node(), voice.roots().next()) else { return Ok(false) };
    let imports = node.node_type().inputs()[POLY_INLETS.len()..].iter().map(|input| input.name());
    let latency = sink.arrival().try_into().unwrap_or(u32::MAX);
    let fitting = types::poly(instrument.voicing, imports, sink.output(0).class().0 as usize, latency);
    if fitting == *node.node_type() {
        return Ok(false);
    }
    retype(graph, node.id(), Node::new(&fitting, Unit::Poly(instrument.clone())))?;
    Ok(true)
}
