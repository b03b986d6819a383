//! Weighs the arithmetic of a valid module, with every call inlined and short loops unrolled.
//!
//! A driver's compile time grows with about the square of a shader's arithmetic, and it recurses along a chain of
//! results that each need the one before. The weights and limits were measured on Mesa's software drivers.

use naga::valid::FunctionInfo;
use naga::{
    BinaryOperator, Block, Expression, Function, Handle, Literal, Module, Span, Statement, TypeInner,
};
use patchlight_files::{Result, Text};

use super::own_offset;
use super::weights::{Weight, operands, weigh};

/// The most work in a function and all that it calls. Adding two numbers is one.
const WORK_LIMIT: u64 = 100_000;
/// The most steps in one chain. 12,000 fit in a stack of 2 MiB, and 24,000 do not.
const CHAIN_LIMIT: u64 = 8192;
/// Mesa unrolls a loop of this many turns at most, and only if that gives no more than this many instructions.
const UNROLLED_TURNS: u64 = 32;
const UNROLLED_INSTRUCTIONS: u64 = 832;

/// What one call of a function adds to its caller.
#[derive(Clone, Copy, Default)]
pub(super) struct Arithmetic {
    work: u64,
    instructions: u64,
    longest_chain: u64,
    writes_globals: bool,
}

struct Walk<'a> {
    text: &'a Text,
    module: &'a Module,
    function: &'a Function,
    info: &'a FunctionInfo,
    callees: &'a [Arithmetic],
    total: Arithmetic,
    /// By expression: the length of the chain that ends in it. For a variable or a pointer argument, in its contents.
    chains: Vec<u64>,
    /// The same for all global variables together.
    globals_chain: u64,
    /// The chain of the returns so far. A driver nests all that follows a return inside its branch.
    returns_chain: u64,
}

/// `callees` has the results for the functions before this one.
pub(super) fn measure(
    text: &Text,
    module: &Module,
    function: &Function,
    info: &FunctionInfo,
    callees: &[Arithmetic],
) -> Result<Arithmetic> {
    let (total, chains) = (Arithmetic::default(), vec![0; function.expressions.len()]);
    let mut walk =
        Walk { text, module, function, info, callees, total, chains, globals_chain: 0, returns_chain: 0 };
    walk.block(&function.body, 0)?;
    Ok(walk.total)
}

impl Walk<'_> {
    /// `condition` is the chain that decides whether the block runs. Recurses only as deep as blocks may nest.
    fn block(&mut self, block: &Block, condition: u64) -> Result<()> {
        for (statement, &span) in block.span_iter() {
            match *statement {
                Statement::Emit(ref range) => range.clone().try_for_each(|handle| self.expression(handle))?,
                Statement::Block(ref inner) => self.block(inner, condition)?,
                Statement::If { condition: own, ref accept, ref reject } => {
                    let chain = self.add(Weight::BRANCH, condition.max(self.chain(own)), span)?;
                    self.block(accept, chain)?;
                    self.block(reject, chain)?;
                }
                Statement::Switch { selector, ref cases } => {
                    for case in cases {
                        let chain = self.add(Weight::BRANCH, condition.max(self.chain(selector)), span)?;
                        self.block(&case.body, chain)?;
                    }
                }
                Statement::Loop { ref body, ref continuing, .. } => {
                    let before = self.total.instructions;
                    self.add(Weight::LOOP, condition, span)?;
                    let turns = self.turns(body).unwrap_or(UNROLLED_TURNS).clamp(1, UNROLLED_TURNS);
                    for turn in 1..=turns {
                        self.block(body, condition)?;
                        self.block(continuing, condition)?;
                        if (self.total.instructions - before) / turn * (turn + 1) > UNROLLED_INSTRUCTIONS {
                            break;
                        }
                    }
                }
                Statement::Store { pointer, value } => {
                    let mut chain = condition.max(self.chain(value));
                    // In a branch, a store chooses between the old contents and the new.
                    if condition > 0 {
                        chain = self.add(Weight::PLAIN, chain.max(self.chain(pointer)), span)?;
                    }
                    self.store(pointer, chain);
                }
                Statement::Call { function, ref arguments, result } => {
                    let callee = self.callees.get(function.index()).copied().unwrap_or_default();
                    let start = arguments.iter().map(|&it| self.chain(it)).fold(self.globals_chain, u64::max);
                    self.total.instructions += callee.instructions;
                    let weight = Weight { work: callee.work + 1, steps: callee.longest_chain };
                    let chain = self.add(weight, start.max(condition).max(self.returns_chain), span)?;
                    for &argument in arguments {
                        if self.ty(argument).pointer_space().is_some() {
                            self.store(argument, chain);
                        }
                    }
                    if let Some(result) = result {
                        self.chains[result.index()] = chain;
                    }
                    if callee.writes_globals {
                        self.store_global(chain);
                    }
                }
                Statement::Return { .. } if condition > 0 => {
                    self.returns_chain = self.add(Weight::EARLY_RETURN, self.returns_chain, span)?;
                }
                Statement::Return { .. } | Statement::Break | Statement::Continue => {}
                // What is left reaches beyond the thread, as an atomic or a store to a texture does.
                _ => {
                    let chain = self.add(Weight::MEMORY, self.total.longest_chain, span)?;
                    if let Statement::Atomic { result: Some(result), .. } = *statement {
                        self.chains[result.index()] = chain;
                    }
                }
            }
        }
        Ok(())
    }

    fn expression(&mut self, handle: Handle<Expression>) -> Result<()> {
        let expressions = &self.function.expressions;
        let start = operands(&expressions[handle]).into_iter().map(|it| self.chain(it)).max().unwrap_or(0);
        let weight = weigh(expressions, handle, |it| self.ty(it));
        self.chains[handle.index()] = self.add(weight, start, expressions.get_span(handle))?;
        Ok(())
    }

    /// The bound of a loop that starts as `for (..; i < 5; ..)` does.
    fn turns(&self, body: &Block) -> Option<u64> {
        let first = body.iter().find(|statement| !matches!(statement, Statement::Emit(_)))?;
        let Statement::If { condition, .. } = *first else { return None };
        let Expression::Binary { op, right, .. } = self.function.expressions[condition] else { return None };
        let bound = match self.function.expressions[right] {
            Expression::Constant(it) => &self.module.global_expressions[self.module.constants[it].init],
            ref other => other,
        };
        let bound = match *bound {
            Expression::Literal(Literal::I32(bound)) => u64::try_from(bound).ok()?,
            Expression::Literal(Literal::U32(bound)) => bound.into(),
            Expression::Literal(Literal::F32(bound)) => bound.ceil() as u64,
            _ => return None,
        };
        match op {
            BinaryOperator::Less => Some(bound),
            // Such a loop often starts at minus its bound.
            BinaryOperator::LessEqual => Some(bound.saturating_mul(2).saturating_add(1)),
            _ => None,
        }
    }

    fn ty(&self, handle: Handle<Expression>) -> &TypeInner {
        self.info[handle].ty.inner_with(&self.module.types)
    }

    /// The variable or argument that a pointer leads into, or `None` for a global.
    fn root(&self, mut pointer: Handle<Expression>) -> Option<usize> {
        loop {
            match self.function.expressions[pointer] {
                Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => pointer = base,
                Expression::GlobalVariable(_) => return None,
                _ => return Some(pointer.index()),
            }
        }
    }

    fn chain(&self, handle: Handle<Expression>) -> u64 {
        let own = self.chains[handle.index()];
        if self.ty(handle).pointer_space().is_none() {
            return own;
        }
        own.max(self.root(handle).map_or(self.globals_chain, |root| self.chains[root]))
    }

    fn store(&mut self, pointer: Handle<Expression>, chain: u64) {
        match self.root(pointer) {
            Some(root) => self.chains[root] = self.chains[root].max(chain),
            None => self.store_global(chain),
        }
    }

    fn store_global(&mut self, chain: u64) {
        self.globals_chain = self.globals_chain.max(chain);
        self.total.writes_globals = true;
    }

    /// Counts an operation whose operands end a chain of `start` steps. Returns the length of its own.
    fn add(&mut self, weight: Weight, start: u64, span: Span) -> Result<u64> {
        let chain = start + weight.steps;
        self.total.work += weight.work;
        self.total.instructions += u64::from(weight.work > 0);
        self.total.longest_chain = self.total.longest_chain.max(chain);
        let limit = if self.total.work > WORK_LIMIT {
            format!("the function's arithmetic grows past the limit of {WORK_LIMIT} additions' worth")
        } else if chain > CHAIN_LIMIT {
            format!(
                "a chain of results that each need the one before grows past the limit of {CHAIN_LIMIT} steps"
            )
        } else {
            return Ok(chain);
        };
        let message = format!(
            "with every call inlined and short loops unrolled, {limit} here; repeat work in one loop, or \
            split it between passes"
        );
        Err(self.text.locate(own_offset(self.text, span).unwrap_or(0)).error(message))
    }
}
