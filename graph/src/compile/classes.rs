//! Raises the class of each output that is widened by its inputs.

use crate::port::Conversion;
use crate::{Class, Plan};

pub(super) fn widen(plan: &mut Plan) {
    // If no value is wider than another, there is nothing to pass on.
    if plan.values.windows(2).all(|pair| pair[0].class == pair[1].class) {
        return;
    }
    let mut flows = Vec::new();
    for group in 0..plan.groups.len() {
        let group = plan.group(group);
        flows.clear();
        for step in group.steps() {
            for (output, rule) in step.outputs().zip(&step.node().node_type().0.rules) {
                let reads = step.reads().filter(|read| rule.widened_by.contains(&read.input()));
                let port = output.port();
                let reads = reads.take(if port.conversion.is_some() { 1 } else { usize::MAX });
                flows.extend(
                    reads.map(|read| {
                        (read.value().index(), output.index(), port.widened_bits, port.conversion)
                    }),
                );
            }
        }
        let is_loop = group.stride().is_some();
        let mut raise = |(from, to, bits, conversion): (usize, usize, u64, Option<Conversion>)| {
            let given = plan.values[from].class;
            let given = conversion.map_or(given, |Conversion(convert, argument)| convert(given, argument));
            let class = Class(given.0 & bits | plan.values[to].class.0 & !bits);
            let raised = plan.values[to].class < class;
            plan.values[to].class = plan.values[to].class.max(class);
            raised.then_some(to)
        };
        let mut raised: Vec<usize> = flows.iter().copied().filter_map(&mut raise).collect();
        if is_loop {
            // A cut edge points backwards, so what it brings has to be passed on again.
            flows.sort_unstable_by_key(|flow| (flow.0, flow.1));
            while let Some(value) = raised.pop() {
                let onward = flows[flows.partition_point(|flow| flow.0 < value)..].iter().copied();
                raised.extend(onward.take_while(|flow| flow.0 == value).filter_map(&mut raise));
            }
        }
    }
}
