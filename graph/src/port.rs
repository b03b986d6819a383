use std::fmt;

use smol_str::SmolStr;

/// What flows through a port. An edge joins two ports of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PortType(&'static str);

impl PortType {
    /// Fits every type.
    pub const ANY: Self = Self("anything");

    /// A type that is told apart from others by `name`.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    pub(crate) fn fits(self, other: Self) -> bool {
        self == other || self == Self::ANY || other == Self::ANY
    }
}

impl fmt::Display for PortType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// The kind of storage that a value needs. Only values of one class share a slot.
///
/// The number means what the domain wants it to. The graph only compares it: a greater class is *wider*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Class(pub u64);

/// An input port of a [`NodeType`](crate::NodeType).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Input {
    pub(crate) name: SmolStr,
    #[cfg_attr(feature = "serde", serde(skip, default = "any_type"))]
    pub(crate) port_type: PortType,
    pub(crate) required: bool,
    pub(crate) many: bool,
    pub(crate) auxiliary: bool,
    pub(crate) least_delay: u32,
}

impl Input {
    /// An input that needs exactly one edge.
    pub fn new(name: &str, port_type: PortType) -> Self {
        Self { name: name.into(), port_type, required: true, many: false, auxiliary: false, least_delay: 0 }
    }

    /// Lets the node run with no edge here.
    #[must_use]
    pub fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    /// Allows fan-in: any number of edges, kept in the order in which they were connected.
    #[must_use]
    pub fn many(self) -> Self {
        Self { many: true, ..self }
    }

    /// Says that the node only consults what arrives here, and does not make its result out of it. So it never
    /// [stands in](crate::Graph::stand_ins) for that result.
    #[must_use]
    pub fn auxiliary(self) -> Self {
        Self { auxiliary: true, ..self }
    }

    /// Promises that what arrives here takes at least `ticks` to affect the node's outputs.
    ///
    /// Such an input may close a loop with no delayed edge. It is then [read late](crate::Read::is_late).
    #[must_use]
    pub fn least_delay(self, ticks: u32) -> Self {
        Self { least_delay: ticks, ..self }
    }

    /// The port's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The port's type.
    pub fn port_type(&self) -> PortType {
        self.port_type
    }

    /// Whether the node cannot run without an edge here.
    pub fn is_required(&self) -> bool {
        self.required
    }
}

/// An output port of a [`NodeType`](crate::NodeType). Any number of edges may leave it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Output {
    pub(crate) name: SmolStr,
    #[cfg_attr(feature = "serde", serde(skip, default = "any_type"))]
    pub(crate) port_type: PortType,
    pub(crate) class: Class,
    pub(crate) external: bool,
    pub(crate) continues: Option<SmolStr>,
    pub(crate) widened_by: Vec<SmolStr>,
    pub(crate) widened_bits: u64,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) conversion: Option<Conversion>,
}

/// A function of a class, and its second argument.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conversion(pub fn(Class, u64) -> Class, pub u64);

impl PartialEq for Conversion {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::fn_addr_eq(self.0, other.0) && self.1 == other.1
    }
}

impl Output {
    /// An output whose value gets a slot of the default class.
    pub fn new(name: &str, port_type: PortType) -> Self {
        let (name, class, widened_by) = (name.into(), Class::default(), Vec::new());
        Self {
            name,
            port_type,
            class,
            external: false,
            continues: None,
            widened_by,
            widened_bits: u64::MAX,
            conversion: None,
        }
    }

    /// Sets the class of the value's storage.
    #[must_use]
    pub fn class(self, class: Class) -> Self {
        Self { class, ..self }
    }

    /// Raises the class to the widest that arrives at any of the named inputs.
    #[must_use]
    pub fn widened_by<'a>(self, inputs: impl IntoIterator<Item = &'a str>) -> Self {
        Self { widened_by: inputs.into_iter().map(SmolStr::new).collect(), ..self }
    }

    /// For a class that has several parts: only these bits of it are [widened](Self::widened_by), and the rest stay.
    #[must_use]
    pub fn widened_in(self, bits: u64) -> Self {
        Self { widened_bits: bits, ..self }
    }

    /// [Widens](Self::widened_by) it by the first edge alone, whose class passes through `convert` with `argument`.
    ///
    /// That has to keep the order of classes, and to come to rest round a loop.
    #[must_use]
    pub fn widened_through(self, convert: fn(Class, u64) -> Class, argument: u64) -> Self {
        Self { conversion: Some(Conversion(convert, argument)), ..self }
    }

    /// Says that the node makes this value by working on the first value at `input`.
    ///
    /// The two share one place whenever nothing else still needs the earlier value.
    #[must_use]
    pub fn continues(self, input: &str) -> Self {
        Self { continues: Some(input.into()), ..self }
    }

    /// Says that the node keeps this value in storage of its own, so that it needs no slot.
    #[must_use]
    pub fn external(self) -> Self {
        Self { external: true, ..self }
    }

    /// The port's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The port's type.
    pub fn port_type(&self) -> PortType {
        self.port_type
    }

    /// The class that was set, before any widening.
    pub fn least_class(&self) -> Class {
        self.class
    }
}

/// A plan that has been read is only run, and needs no types.
#[cfg(feature = "serde")]
fn any_type() -> PortType {
    PortType::ANY
}
