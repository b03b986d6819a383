//! Knows a function by its code, and makes another like it.
//!
//! A save names a function that the game has made, such as `self.on_done = function() .. end`, by its file and a hash of its
//! code. It holds no code, which could not be trusted. All that is read here is what Lua has just dumped of our own files,
//! in the layout of Lua 5.4's `ldump.c`.

use std::ops::Range;

use foldhash::HashMap;
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua};

/// The compiled form of a function.
pub(super) struct Prototype<'a> {
    /// Of what it does, and not of where it stands in its file.
    pub hash: u64,
    line: usize,
    /// Where it is in the dump, and where its list of upvalues is, with three bytes for each.
    span: Range<usize>,
    upvalues: Range<usize>,
    pub upvalue_list: &'a [u8],
    pub is_vararg: bool,
    pub registers: usize,
    pub instructions: &'a [u8],
    /// Each with its name, and the instructions that are its scope.
    pub locals: Vec<(&'a [u8], Range<usize>)>,
    /// The texts among its constants.
    pub texts: Vec<&'a [u8]>,
    pub inner: Vec<Self>,
}

struct Cursor<'a> {
    dump: &'a [u8],
    at: usize,
}

/// FNV-1a, which is the same on every machine and in every version.
pub(super) fn mix(hash: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// It is nothing for a function that no script has written.
pub(super) fn dump_of_script(function: &Function) -> Option<Vec<u8>> {
    function.info().source.is_some_and(|source| source.starts_with('@')).then(|| function.dump(false))
}

pub(super) fn hash_of(function: &Function) -> Option<u64> {
    Some(Prototype::of_dump(&dump_of_script(function)?).ok()?.hash)
}

impl<'a> Cursor<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.at += count;
        self.dump.get(self.at - count..self.at)
    }

    /// Seven bits in each byte, of which the last has the eighth set.
    fn number(&mut self) -> Option<usize> {
        let mut number = 0;
        loop {
            let byte = self.bytes(1)?[0];
            number = number << 7 | usize::from(byte & 0x7f);
            if byte >= 0x80 {
                return Some(number);
            }
        }
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?.saturating_sub(1);
        self.bytes(length)
    }

    fn list(&mut self, bytes_each: usize) -> Option<&'a [u8]> {
        let count = self.number()?;
        self.bytes(count * bytes_each)
    }

    /// Lua nests functions 200 deep at most.
    fn prototype(&mut self) -> Option<Prototype<'a>> {
        const INTEGER: u8 = 3;
        const FLOAT: u8 = 19;
        const SHORT_TEXT: u8 = 4;
        const LONG_TEXT: u8 = 20;
        let start = self.at;
        let (_file, line, _last_line) = (self.text()?, self.number()?, self.number()?);
        let body = self.at;
        let (signature, instructions) = (self.bytes(3)?, self.list(4)?);
        let mut texts = Vec::new();
        for _ in 0..self.number()? {
            match self.bytes(1)?[0] {
                INTEGER | FLOAT => _ = self.bytes(8)?,
                SHORT_TEXT | LONG_TEXT => texts.push(self.text()?),
                _ => {}
            }
        }
        let mut hash = mix(0xcbf2_9ce4_8422_2325, &self.dump[body..self.at]);
        let upvalue_list = self.list(3)?;
        let upvalues = self.at - upvalue_list.len()..self.at;
        let inner: Vec<_> = (0..self.number()?).map(|_| self.prototype()).collect::<Option<_>>()?;
        for inner in &inner {
            hash = mix(mix(hash, &inner.hash.to_le_bytes()), inner.upvalue_list);
        }
        let _lines = self.list(1)?;
        for _ in 0..2 * self.number()? {
            self.number()?;
        }
        let locals = (0..self.number()?).map(|_| Some((self.text()?, self.number()?..self.number()?)));
        let locals = locals.collect::<Option<_>>()?;
        for _ in 0..self.number()? {
            hash = mix(mix(hash, self.text()?), b" ");
        }
        let (is_vararg, registers, span) = (signature[1] != 0, signature[2].into(), start..self.at);
        Some(Prototype {
            hash,
            line,
            span,
            upvalues,
            upvalue_list,
            is_vararg,
            registers,
            instructions,
            locals,
            texts,
            inner,
        })
    }
}

impl<'a> Prototype<'a> {
    pub fn of_dump(dump: &'a [u8]) -> mlua::Result<Self> {
        /// With the count of upvalues that follows it.
        const HEADER: usize = 32;
        let mut cursor = Cursor { dump, at: HEADER };
        let prototype = cursor.prototype().filter(|_| cursor.at == dump.len());
        prototype.ok_or_else(|| mlua::Error::runtime("this Lua does not dump functions as 5.4 does"))
    }
}

/// The functions of a file.
pub(super) struct Code {
    name: String,
    dump: Vec<u8>,
    /// By their hashes.
    functions: HashMap<u64, Vec<Entry>>,
}

/// Of a [`Prototype`].
struct Entry {
    line: usize,
    span: Range<usize>,
    upvalues: Range<usize>,
}

impl Code {
    pub fn compile(lua: &Lua, file: &str, text: &str) -> mlua::Result<Self> {
        let name = format!("@{file}");
        let dump = lua.load(text).set_name(&name).set_mode(ChunkMode::Text).into_function()?.dump(false);
        let (mut functions, mut unread) = (HashMap::<_, Vec<_>>::default(), Prototype::of_dump(&dump)?.inner);
        while let Some(Prototype { hash, line, span, upvalues, inner, .. }) = unread.pop() {
            functions.entry(hash).or_default().push(Entry { line, span, upvalues });
            unread.extend(inner);
        }
        Ok(Self { name, dump, functions })
    }

    /// A function that makes closures of this code, and how many upvalues they have. The caller must give them all of those.
    pub fn maker(&self, lua: &Lua, hash: u64, line: usize) -> mlua::Result<Option<(Function, usize)>> {
        let same = self.functions.get(&hash).into_iter().flatten();
        let Some(Entry { span, upvalues, .. }) = same.min_by_key(|function| function.line.abs_diff(line))
        else {
            return Ok(None);
        };
        // It takes the place of the empty function here, and until then each of its upvalues is this chunk's one.
        let frame = lua.load("return function() end").set_name(&self.name).set_mode(ChunkMode::Text);
        let mut maker = frame.into_function()?.dump(false);
        let place = Prototype::of_dump(&maker)?.inner[0].span.clone();
        let mut code = self.dump[span.clone()].to_vec();
        for upvalue in code[upvalues.start - span.start..upvalues.end - span.start].chunks_mut(3) {
            upvalue[..2].fill(0);
        }
        maker.splice(place, code);
        let maker = lua.load(maker).set_mode(ChunkMode::Binary).set_environment(lua.create_table()?);
        Ok(Some((maker.into_function()?, upvalues.len() / 3)))
    }
}
