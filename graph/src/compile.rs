//! From a graph's shape to a plan, in passes that are each linear and none recursive.

mod classes;
mod latency;
pub(crate) mod order;
mod slots;
mod staying;
mod steps;
pub(crate) mod wiring;

use std::sync::Arc;

use self::wiring::Wiring;
use crate::shape::Shape;
use crate::{Error, ErrorKind, NodeRef, Plan, Port, Request, Result};

pub(crate) fn compile(shape: Arc<Shape>, request: &Request<'_>) -> Result<Plan> {
    let roots = root_nodes(&shape, request)?;
    let wiring = Wiring::gather(&shape);
    let order = order::sort(&shape, &wiring, &roots)?;
    let (mut plan, uses) = steps::lay_out(shape, &wiring, &order)?;

    plan.roots = roots.iter().map(|&node| plan.step_of[node as usize]).collect();
    plan.pins = live_values(&plan, &request.pins)?.into_iter().map(|(value, _)| value).collect();
    plan.taps = live_values(&plan, &request.taps)?;
    plan.taps.sort_unstable();

    if uses.widening {
        classes::widen(&mut plan);
    }
    if uses.lag {
        latency::line_up(&mut plan);
    }
    slots::pack(&mut plan, uses, request.model);
    Ok(plan)
}

fn root_nodes(shape: &Shape, request: &Request<'_>) -> Result<Vec<u32>> {
    let mut roots = Vec::with_capacity(request.roots.len());
    for &id in &request.roots {
        let node = shape.get(id)?;
        if node.vertex.role != crate::shape::Role::Subgraph {
            roots.push(not_a_relay(node)?.index);
            continue;
        }
        for output in 0..node.node_type().outputs().len() {
            roots.push(not_a_relay(shape.output((id, output).into())?.0)?.index);
        }
    }
    Ok(roots)
}

/// The value at each port that was not culled, with the port's position in the list.
fn live_values(plan: &Plan, ports: &[Port<'_>]) -> Result<Vec<(u32, u32)>> {
    let mut values = Vec::new();
    for (position, &port) in (0..).zip(ports) {
        not_a_relay(plan.shape.output(port)?.0)?;
        values.extend(plan.value(port).map(|value| (value.index() as u32, position)));
    }
    Ok(values)
}

fn not_a_relay(node: NodeRef<'_>) -> Result<NodeRef<'_>> {
    if node.is_relay() {
        let message = format!("{node} only passes values on, so it cannot be a root, a pin or a tap");
        return Err(Error::about(node, ErrorKind::Unsupported, message));
    }
    Ok(node)
}
