//! Measures constants before naga sees them.
//!
//! While it parses, naga spells out zero values such as `array<f32, 400000000>()`, and copies a whole constant
//! wherever one is used. Constants that are built from constants double at each step. naga has no limit on that, and
//! its syntax tree is private, so the tokens are walked here. This finds an upper bound, and leaves mistakes to naga.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;
use naga::{ArraySize, TypeInner};
use patchlight_files::{Error, Result, Text};

use super::extent::Extent;
use super::tokens::{is_word, offset, tokens};

/// The most tokens in one text. naga's time grows with the square of a function's length.
const TOKEN_LIMIT: usize = 1 << 19;
/// The most tokens and copied numbers in one text. The compiler holds about 100 bytes for each.
const LIMIT: u64 = 1 << 21;
/// The most declarations in a row that each use the next. naga recurses along them.
const CHAIN_LIMIT: usize = 512;
/// The most levels of arrays and structs in a type or a constant, and of brackets of all kinds around a token.
const NESTING_LIMIT: usize = 255;
/// The most members in a struct, with those of inner structs. naga visits them all, again and again.
const MEMBER_LIMIT: u64 = 4096;
/// What it costs to start the compiler, in tokens.
const PARSE_COST: u64 = 64;

const KEYWORDS: [&str; 7] = ["const", "const_assert", "alias", "struct", "fn", "var", "override"];

/// An item of the module, or a `const` in a function.
struct Declaration<'a> {
    keyword: &'a str,
    tokens: Range<usize>,
    /// The index of the token that names it.
    name: usize,
    /// Unknown until it is measured.
    extent: Extent,
    /// The part of [`Survey::spent`] that it caused.
    cost: u64,
    /// How many declarations in a row it rests on. There is none until it is visited.
    chain: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Context {
    Value,
    /// A struct or an alias.
    Type,
    /// Between `<` and `>`.
    Template,
}

/// What stands between two brackets, parted by commas or semicolons.
struct List {
    /// The sum of the parts' sizes.
    total: u64,
    /// The sum of their members.
    members: u64,
    largest: Extent,
    /// The tokens of the second part, which in `array<..>` is the length.
    second: Range<usize>,
}

struct Survey<'a> {
    text: &'a Text,
    tokens: Vec<&'a str>,
    /// By token: the declaration that it names.
    meanings: Vec<Option<usize>>,
    declarations: Vec<Declaration<'a>>,
    /// The declarations of each name that are in scope, with the innermost last.
    names: HashMap<&'a str, Vec<usize>>,
    /// The names that the open blocks have declared.
    locals: Vec<&'a str>,
    /// The tokens of the current item that are still to be read.
    rest: Range<usize>,
    nesting: usize,
    spent: u64,
}

/// Returns the sum of the tokens and the copied numbers.
pub(super) fn check(text: &Text) -> Result<u64> {
    let tokens: Vec<&str> = tokens(text.as_str()).take(TOKEN_LIMIT + 1).collect();
    let mut survey = Survey {
        text,
        meanings: vec![None; tokens.len()],
        spent: tokens.len() as u64,
        tokens,
        declarations: Vec::new(),
        names: HashMap::default(),
        locals: Vec::new(),
        rest: 0..0,
        nesting: 0,
    };
    if survey.tokens.len() > TOKEN_LIMIT {
        return Err(survey.error(TOKEN_LIMIT, format!("a shader may have {TOKEN_LIMIT} words and signs")));
    }
    survey.find_items();
    for item in 0..survey.declarations.len() {
        survey.visit(item, 0)?;
    }
    Ok(survey.spent)
}

impl<'a> Survey<'a> {
    fn token(&self, index: usize) -> &'a str {
        self.tokens.get(index).copied().unwrap_or_default()
    }

    fn peek(&self) -> Option<&'a str> {
        self.rest.clone().next().map(|index| self.tokens[index])
    }

    fn error(&self, token: usize, message: String) -> Error {
        let start = self.tokens.get(token).map_or(usize::MAX, |token| offset(self.text.as_str(), token));
        self.text.locate(start).error(message)
    }

    fn spend(&mut self, token: usize, amount: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(amount);
        if self.spent <= LIMIT {
            return Ok(());
        }
        let message = match amount {
            u64::MAX => {
                "this value is too large for any memory, or a length in its type is no valid constant".into()
            }
            _ => format!(
                "with the {amount} numbers here, the shader's constants expand past the limit of {LIMIT}, which \
                counts every use; keep large data in a buffer or a texture"
            ),
        };
        Err(self.error(token, message))
    }

    fn find_items(&mut self) {
        let (mut start, mut depth) = (0, 0_usize);
        for index in 0..self.tokens.len() {
            let token = self.tokens[index];
            depth = (depth + usize::from(token == "{")).saturating_sub(usize::from(token == "}"));
            if depth == 0 && ["}", ";"].contains(&token) {
                // Attributes may come first.
                if let Some(keyword) = (start..index).find(|&at| KEYWORDS.contains(&self.tokens[at])) {
                    self.declare(start..index + 1, keyword, Extent::UNKNOWN);
                }
                start = index + 1;
            }
        }
    }

    fn declare(&mut self, tokens: Range<usize>, keyword: usize, extent: Extent) -> usize {
        let (index, name, keyword) = (self.declarations.len(), keyword + 1, self.token(keyword));
        if keyword != "const_assert" && is_word(self.token(name)) {
            self.meanings[name] = Some(index);
            self.names.entry(self.token(name)).or_default().push(index);
        }
        self.declarations.push(Declaration { keyword, tokens, name, extent, cost: 0, chain: None });
        index
    }

    /// The declaration that a token uses. A `let`, a `var` or an argument is taken for the constant that it hides,
    /// which only raises the bound.
    fn look_up(&self, token: usize) -> Option<usize> {
        let found = *self.names.get(self.token(token))?.last()?;
        let (before, after) = (self.token(token.wrapping_sub(1)), self.token(token + 1));
        let declaration = &self.declarations[found];
        let is_use = declaration.name != token && ![".", "@"].contains(&before) && after != ":";
        (is_use && (declaration.keyword != "fn" || after == "(")).then_some(found)
    }

    /// Measures an item after all that it uses, since items may stand in any order. Returns its chain's length.
    fn visit(&mut self, item: usize, users: usize) -> Result<usize> {
        if let Some(chain) = self.declarations[item].chain {
            return Ok(chain);
        }
        // This ends a cycle, which naga refuses before it evaluates anything.
        self.declarations[item].chain = Some(0);
        let Declaration { keyword, ref tokens, name, .. } = self.declarations[item];
        let (tokens, mut chain) = (tokens.clone(), 1);
        for token in tokens.clone() {
            if let Some(used) = self.look_up(token).filter(|_| users + chain <= CHAIN_LIMIT) {
                chain = chain.max(1 + self.visit(used, users + 1)?);
            }
        }
        if users + chain > CHAIN_LIMIT {
            let message =
                format!("functions, constants and types may use each other {CHAIN_LIMIT} deep at most");
            return Err(self.error(name, message));
        }
        let context = if ["struct", "alias"].contains(&keyword) { Context::Type } else { Context::Value };
        let (before, mut extent) = (self.spent, Extent::SCALAR);
        // Attributes hold constants too. The word `const` is left out, since it starts a local one.
        self.rest = if keyword == "const" { name..tokens.end } else { tokens };
        while !self.rest.is_empty() {
            extent.widen(&self.list(context)?.largest);
        }
        let declaration = &mut self.declarations[item];
        declaration.extent = extent;
        declaration.cost = self.spent - before;
        declaration.chain = Some(chain);
        Ok(chain)
    }

    /// Reads up to a closing bracket, and takes that too.
    fn list(&mut self, context: Context) -> Result<List> {
        self.enter()?;
        let mut list = List { total: 0, members: 0, largest: Extent::SCALAR, second: 0..0 };
        for index in 0.. {
            let start = self.rest.start;
            let part = self.part(context)?;
            list.total = list.total.saturating_add(part.size());
            list.members += part.members;
            list.largest.widen(&part);
            if index == 1 {
                list.second = start..self.rest.start;
            }
            if !self.rest.next().is_some_and(|end| [",", ";"].contains(&self.tokens[end])) {
                break;
            }
        }
        self.nesting -= 1;
        Ok(list)
    }

    fn enter(&mut self) -> Result<()> {
        self.nesting += 1;
        if self.nesting > NESTING_LIMIT { Err(self.too_deep(self.rest.start)) } else { Ok(()) }
    }

    fn too_deep(&self, token: usize) -> Error {
        self.error(token, format!("arrays and structs nest {NESTING_LIMIT} deep at most"))
    }

    /// Reads an expression or a statement. No operator gives more than its largest operand, but each may copy that.
    fn part(&mut self, context: Context) -> Result<Extent> {
        let (start, mut extent, mut terms) = (self.rest.start, Extent::SCALAR, 0_u64);
        while let Some(token) = self.peek() {
            if [",", ";", ")", "]", "}"].contains(&token) || (token == ">" && context == Context::Template) {
                break;
            }
            extent.widen(&self.term(context)?);
            terms += u64::from(!is_word(token) && !["(", "=", ":"].contains(&token));
        }
        if context == Context::Value && extent.levels() > 1 {
            self.spend(start, terms.saturating_mul(extent.size()))?;
        }
        Ok(extent)
    }

    /// Reads a sign, a word or a bracket, with the indices and fields that follow it.
    fn term(&mut self, context: Context) -> Result<Extent> {
        let Some(index) = self.rest.next() else { return Ok(Extent::SCALAR) };
        let mut extent = match self.tokens[index] {
            "(" | "[" => self.list(Context::Value)?.largest,
            "{" if context == Context::Type => {
                let List { total, members, mut largest, .. } = self.list(context)?;
                if members > MEMBER_LIMIT {
                    let message =
                        format!("a struct may have {MEMBER_LIMIT} members, with those of inner structs");
                    return Err(self.error(index, message));
                }
                largest.members = members;
                Extent::around(total, largest)
            }
            "{" | "for" => return self.scope(index),
            "const" => return self.local(index),
            token if is_word(token) => self.word(index, context)?,
            _ => return Ok(Extent::SCALAR),
        };
        if extent.levels() > NESTING_LIMIT {
            return Err(self.too_deep(index));
        }
        while let Some(step @ ("[" | ".")) = self.peek() {
            self.rest.next();
            if step == "[" {
                self.list(Context::Value)?;
            } else if self.peek().is_some_and(is_word) {
                self.rest.next();
            }
            extent.narrow();
        }
        Ok(extent)
    }

    /// Reads a block, or a `for` with its block, and forgets the constants that it declared.
    fn scope(&mut self, first: usize) -> Result<Extent> {
        let outer = self.locals.len();
        if self.tokens[first] == "for" {
            while let Some(bracket @ ("(" | "{")) = self.peek() {
                self.rest.next();
                self.list(Context::Value)?;
                if bracket == "{" {
                    break;
                }
            }
        } else {
            self.list(Context::Value)?;
        }
        for name in self.locals.drain(outer..) {
            self.names.get_mut(name).and_then(Vec::pop);
        }
        Ok(Extent::SCALAR)
    }

    fn local(&mut self, keyword: usize) -> Result<Extent> {
        let Some(name) = self.peek().filter(|name| is_word(name)) else { return Ok(Extent::SCALAR) };
        let before = self.spent;
        self.rest.next();
        self.enter()?;
        let extent = self.part(Context::Value)?;
        self.nesting -= 1;
        let local = self.declare(keyword..self.tokens.len().min(self.rest.start + 1), keyword, extent);
        self.declarations[local].cost = self.spent - before;
        self.locals.push(name);
        Ok(Extent::SCALAR)
    }

    fn word(&mut self, index: usize, context: Context) -> Result<Extent> {
        let (word, meaning) = (self.tokens[index], self.look_up(index));
        self.meanings[index] = self.meanings[index].or(meaning);
        let opens_template = self.peek() == Some("<") && !["<", "="].contains(&self.token(index + 2));
        let ty = match meaning.map(|found| &self.declarations[found]) {
            Some(Declaration { keyword: "const", extent, .. }) if *extent != Extent::UNKNOWN => {
                let extent = extent.clone();
                return self.spend(index, extent.size()).map(|()| extent);
            }
            Some(Declaration { keyword: "struct" | "alias", extent, .. }) => extent.clone(),
            Some(_) => return Ok(Extent::SCALAR),
            None if word == "array" && opens_template => {
                self.rest.next();
                let template = self.list(Context::Template)?;
                let length = self.length(template.second)?;
                Extent::around(length.saturating_mul(template.largest.size()), template.largest)
            }
            None if word == "array" => Extent::SCALAR,
            None => {
                if context == Context::Template && opens_template {
                    self.rest.next();
                    self.list(Context::Template)?;
                }
                return Ok(Extent::of_built_in(word));
            }
        };
        if self.peek() != Some("(") {
            // Only values cost anything. A buffer's type may be as large as it likes.
            return Ok(if context == Context::Value && ty.levels() <= NESTING_LIMIT {
                Extent::SCALAR
            } else {
                ty
            });
        }
        self.rest.next();
        let is_zero = self.peek() == Some(")");
        let arguments = self.list(Context::Value)?;
        let value = if is_zero { ty } else { Extent::around(arguments.total, arguments.largest) };
        self.spend(index, value.size()).map(|()| value)
    }

    /// The length of an array, or `u64::MAX` if it is unknown.
    ///
    /// It can be any constant expression. So naga evaluates it, from only those declarations that it needs, all of
    /// which have been measured by now.
    fn length(&mut self, length: Range<usize>) -> Result<u64> {
        if length.len() == 1
            && let Ok(length) = self.token(length.start).trim_end_matches(['u', 'i']).parse()
        {
            return Ok(length);
        }
        if length.is_empty() {
            return Ok(u64::MAX);
        }
        let mut wgsl = format!("alias Probe = array<f32, {}>;", self.spell(length.clone()));
        let (mut pending, mut needed) = (vec![length.clone()], BTreeSet::new());
        self.spend(length.start, PARSE_COST)?;
        while let Some(tokens) = pending.pop() {
            for token in tokens {
                let Some(used) = self.meanings[token].filter(|&used| needed.insert(used)) else { continue };
                let Declaration { keyword, ref tokens, cost, chain, .. } = self.declarations[used];
                if chain == Some(0) || ["fn", "var"].contains(&keyword) {
                    return Ok(u64::MAX);
                }
                let tokens = tokens.clone();
                self.spend(length.start, cost + tokens.len() as u64)?;
                wgsl += &self.spell(tokens.clone());
                pending.push(tokens);
            }
        }
        // Constants in a function can rest on each other with no limit, and are items here.
        let module =
            (needed.len() <= CHAIN_LIMIT).then(|| naga::front::wgsl::parse_str(&wgsl).ok()).flatten();
        let mut types = module.iter().flat_map(|module| module.types.iter());
        Ok(match types.find(|(_, ty)| ty.name.as_deref() == Some("Probe")).map(|(_, ty)| &ty.inner) {
            Some(TypeInner::Array { size: ArraySize::Constant(length), .. }) => length.get().into(),
            _ => u64::MAX,
        })
    }

    /// Some tokens as text, with each declaration named by its index, since a constant may hide another of its name.
    fn spell(&self, tokens: Range<usize>) -> String {
        let (mut wgsl, mut end) = (String::new(), 0);
        for index in tokens {
            let (token, start) = (self.tokens[index], offset(self.text.as_str(), self.tokens[index]));
            wgsl += if start > end { " " } else { "" };
            match self.meanings[index] {
                Some(declaration) => wgsl += &format!("declaration_{declaration}"),
                None => wgsl += token,
            }
            end = start + token.len();
        }
        wgsl
    }
}
