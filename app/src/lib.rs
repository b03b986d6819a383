//! Layered games on one graph: a window, a frame graph, a synth and input.
