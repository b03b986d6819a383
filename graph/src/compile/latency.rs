//! Works out how far behind its sources each step runs.

use crate::Plan;

pub(super) fn line_up(plan: &mut Plan) {
    let mut arrivals: Vec<u64> = Vec::with_capacity(plan.len());
    for step in plan.steps() {
        let sources = step.reads().filter(|read| read.carries_latency()).map(|read| read.value().step());
        let ready =
            sources.map(|source| arrivals[source.index()] + u64::from(source.node().node_type().0.lag));
        arrivals.push(ready.max().unwrap_or(0));
    }
    plan.arrivals = arrivals;
}
