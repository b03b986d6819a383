//! What a function's instructions expect of its registers, so that no save can break Lua by resuming it.
//!
//! Lua checks the type of every value but the three that count a numeric `for`, and a table whose constructor is not finished.

use mlua::Value as LuaValue;

use super::code::Prototype;

/// From `lopcodes.h`.
const NEW_TABLE: u32 = 19;
const CALL: u32 = 68;
const FOR_PREPARE: u32 = 74;
const SET_LIST: u32 = 78;
const CLOSURE: u32 = 79;

#[derive(Clone, Copy)]
struct Instruction {
    operation: u32,
    register: usize,
    /// For a `for`, the length of its body. For a closure, which of the inner functions it is.
    operand: usize,
}

pub(super) struct Layout<'a> {
    prototype: &'a Prototype<'a>,
    instructions: Vec<Instruction>,
}

/// An instruction that makes a closure in a register, with a local as one of its upvalues. All count from 0.
pub(super) struct Capture {
    pub instruction: usize,
    pub register: usize,
    pub upvalue: usize,
}

impl<'a> Layout<'a> {
    pub fn new(prototype: &'a Prototype<'a>) -> Self {
        let words = prototype.instructions.as_chunks().0.iter().map(|&bytes| u32::from_ne_bytes(bytes));
        let instructions = words.map(|word| Instruction {
            operation: word & 0x7f,
            register: (word >> 7 & 0xff) as usize,
            operand: (word >> 15) as usize,
        });
        Self { prototype, instructions: instructions.collect() }
    }

    pub fn length(&self) -> usize {
        self.instructions.len()
    }

    /// The first instruction that a hook sees. One that takes `...` has moved those by then.
    pub fn first(&self) -> usize {
        self.prototype.is_vararg.into()
    }

    pub fn most_registers(&self) -> usize {
        self.prototype.registers
    }

    pub fn is_call(&self, instruction: usize) -> bool {
        self.instructions.get(instruction).is_some_and(|it| it.operation == CALL)
    }

    /// How many registers are in use during a call. It is nothing for any other instruction, or inside a list's constructor.
    pub fn registers_at(&self, call: usize) -> Option<usize> {
        let count = self.instructions.get(call).filter(|it| it.operation == CALL)?.register;
        let mut is_made_later = [false; 256];
        for &Instruction { operation, register, .. } in &self.instructions[call..] {
            is_made_later[register] |= operation == NEW_TABLE;
            if operation == SET_LIST && !is_made_later[register] {
                return None;
            }
        }
        Some(count)
    }

    pub fn admits(&self, call: usize, registers: &[LuaValue]) -> bool {
        let is_in_loop =
            |&(start, it): &(usize, &Instruction)| it.operation == FOR_PREPARE && call <= start + it.operand;
        self.registers_at(call) == Some(registers.len())
            && self.instructions[..call].iter().enumerate().filter(is_in_loop).all(|(_, it)| {
                registers.get(it.register..it.register + 3).is_some_and(|counters| {
                    counters.iter().all(LuaValue::is_integer) || counters.iter().all(LuaValue::is_number)
                })
            })
    }

    /// For the local that is in a register during a call. Since a closure in its scope uses it, the function lets go of the
    /// register when that scope ends.
    pub fn capture(&self, call: usize, register: usize) -> Option<Capture> {
        let scopes = self.prototype.locals.iter().map(|(_, scope)| scope);
        let scope = scopes.filter(|scope| scope.contains(&call)).nth(register)?;
        // A `local function` is made just before its scope.
        (scope.start.saturating_sub(1)..scope.end).find_map(|instruction| {
            let made = self.instructions.get(instruction).filter(|it| it.operation == CLOSURE)?;
            let upvalues = self.prototype.inner.get(made.operand)?.upvalue_list.as_chunks::<3>().0;
            let upvalue = upvalues
                .iter()
                .position(|&[is_register, own, _]| is_register == 1 && usize::from(own) == register)?;
            Some(Capture { instruction, register: made.register, upvalue })
        })
    }
}
