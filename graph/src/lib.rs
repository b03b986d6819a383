//! A domain-free graph that compiles into a plan: order, culling, slots, loops and differences.
