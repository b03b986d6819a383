//! Walks a Lua pattern just as Lua 5.4 will, to count the steps that it takes.
//!
//! Lua's own matcher cannot be interrupted, and a short pattern can keep it busy for years. So each search is tried here
//! first, where it can be given up. Lua then does the search itself: results and errors are always its own.

use std::ops::Range;

use smallvec::SmallVec;

/// Lua's `MAXCCALLS` and `LUA_MAXCAPTURES`.
const DEEPEST: usize = 200;
const MOST_CAPTURES: usize = 32;
/// How many steps are paid for at a time.
const BATCH: usize = 1 << 14;

/// Why a search has no outcome.
#[derive(Debug, PartialEq)]
pub enum Halt {
    /// Lua will raise an error here.
    Malformed,
    /// The steps were not paid for.
    Unpaid,
}

#[derive(Clone, Copy)]
enum Capture {
    Open(usize),
    Closed(usize, usize),
    Position,
}

/// One pattern against one text. Places count from 0.
pub struct Search<'a> {
    text: &'a [u8],
    pattern: &'a [u8],
    captures: SmallVec<[Capture; MOST_CAPTURES]>,
    unpaid: usize,
    /// Is given steps, and says whether the search may go on.
    pay: &'a mut dyn FnMut(usize) -> bool,
}

/// The end of a match, if there is one.
type Outcome = Result<Option<usize>, Halt>;

impl<'a> Search<'a> {
    pub fn new(text: &'a [u8], pattern: &'a [u8], pay: &'a mut dyn FnMut(usize) -> bool) -> Self {
        Self { text, pattern, captures: SmallVec::new(), unpaid: 0, pay }
    }

    /// Pays for the last steps.
    pub fn finish(self) -> bool {
        (self.pay)(self.unpaid)
    }

    /// The search of `string.find`, which takes a pattern with no special characters as plain text.
    pub fn find(&mut self, from: usize, is_plain: bool) -> Result<Option<Range<usize>>, Halt> {
        self.step(self.pattern.len())?;
        if !is_plain && self.pattern.iter().any(|byte| b"^$*+?.([%-".contains(byte)) {
            return self.first(from);
        }
        let Some(last) = self.text.len().checked_sub(self.pattern.len()).filter(|&last| from <= last) else {
            return Ok(None);
        };
        let Some(&initial) = self.pattern.first() else { return Ok(Some(from..from)) };
        let mut passed = from;
        for start in memchr::memchr_iter(initial, &self.text[from..=last]).map(|offset| from + offset) {
            self.step(2 + (start - passed + self.pattern.len()) / 64)?;
            passed = start;
            if self.text[start..].starts_with(self.pattern) {
                return Ok(Some(start..start + self.pattern.len()));
            }
        }
        self.step((last - passed) / 64).map(|()| None)
    }

    /// The search of `string.match`.
    pub fn first(&mut self, from: usize) -> Result<Option<Range<usize>>, Halt> {
        if !self.is_anchored() {
            return self.next(from, None);
        } else if from > self.text.len() {
            return Ok(None);
        }
        self.captures.clear();
        Ok(self.rest(from, 1, 1)?.map(|end| from..end))
    }

    /// One round of `string.gmatch`, in which `^` is no anchor. No match ends where the last one did.
    pub fn next(&mut self, from: usize, last_end: Option<usize>) -> Result<Option<Range<usize>>, Halt> {
        for start in from..=self.text.len() {
            self.captures.clear();
            if let Some(end) = self.rest(start, 0, 1)?.filter(|&end| Some(end) != last_end) {
                return Ok(Some(start..end));
            }
        }
        Ok(None)
    }

    /// How many matches `string.gsub` replaces, counted into `count` so that it is known after a halt too.
    pub fn count(&mut self, most: usize, count: &mut usize) -> Result<(), Halt> {
        if most > 0 && self.is_anchored() {
            *count = usize::from(self.first(0)?.is_some());
            return Ok(());
        }
        let mut last_end = None;
        while *count < most
            && let Some(found) = self.next(last_end.unwrap_or(0), last_end)?
        {
            *count += 1;
            last_end = Some(found.end);
        }
        Ok(())
    }

    fn is_anchored(&self) -> bool {
        self.pattern.starts_with(b"^")
    }

    fn step(&mut self, steps: usize) -> Result<(), Halt> {
        self.unpaid += steps;
        if self.unpaid < BATCH || (self.pay)(std::mem::take(&mut self.unpaid)) {
            Ok(())
        } else {
            Err(Halt::Unpaid)
        }
    }

    /// Matches the pattern from `item` on against the text from `at` on. It recurses exactly where Lua does, so that
    /// the two give up at the same depth.
    fn rest(&mut self, mut at: usize, mut item: usize, depth: usize) -> Outcome {
        if depth > DEEPEST {
            return Err(Halt::Malformed);
        }
        let (text, pattern, deeper) = (self.text, self.pattern, depth + 1);
        loop {
            self.step(1)?;
            let (reached, length) = match pattern[item..] {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok(Some(at).filter(|&at| at == text.len())),
                [b'(', b')', ..] => return self.open(Capture::Position, at, item + 2, deeper),
                [b'(', ..] => return self.open(Capture::Open(at), at, item + 1, deeper),
                [b')', ..] => return self.close(at, item + 1, deeper),
                [b'%', b'b', open, close, ..] => (self.balanced(at, open, close)?, 4),
                [b'%', b'f', b'[', ..] => {
                    let set = self.class(item + 2)?;
                    let has = |place: Option<usize>| {
                        is_in(place.and_then(|place| text.get(place)).copied().unwrap_or(0), set)
                    };
                    (Some(at).filter(|_| !has(at.checked_sub(1)) && has(Some(at))), 2 + set.len())
                }
                [b'%', b'b' | b'f', ..] => return Err(Halt::Malformed),
                [b'%', digit @ b'0'..=b'9', ..] => (self.repeated(at, digit)?, 2),
                _ => {
                    let class = self.class(item)?;
                    let (fits, after) = (self.fits(at, class)?, item + class.len() + 1);
                    match (pattern.get(after - 1), fits) {
                        (Some(b'*' | b'-' | b'?'), false) => (Some(at), class.len() + 1),
                        (_, false) => return Ok(None),
                        (Some(b'*'), true) => return self.longest(at, class, after, deeper),
                        (Some(b'+'), true) => return self.longest(at + 1, class, after, deeper),
                        (Some(b'-'), true) => return self.shortest(at, class, after, deeper),
                        (Some(b'?'), true) => match self.rest(at + 1, after, deeper)? {
                            None => (Some(at), class.len() + 1),
                            found => return Ok(found),
                        },
                        (_, true) => (Some(at + 1), class.len()),
                    }
                }
            };
            let Some(reached) = reached else { return Ok(None) };
            at = reached;
            item += length;
        }
    }

    /// The part of the pattern that stands for one character: itself, `.`, `%a` or a set in brackets.
    fn class(&mut self, item: usize) -> Result<&'a [u8], Halt> {
        let rest = &self.pattern[item..];
        let length = match rest[0] {
            b'%' => 2,
            b'[' => {
                // The first member may be a closing bracket.
                let first = if rest.get(1) == Some(&b'^') { 2 } else { 1 };
                let mut end = first;
                while end < rest.len() && (end == first || rest[end] != b']') {
                    end += if rest[end] == b'%' { 2 } else { 1 };
                }
                self.step(end)?;
                end + 1
            }
            _ => 1,
        };
        rest.get(..length).ok_or(Halt::Malformed)
    }

    fn fits(&mut self, at: usize, class: &[u8]) -> Result<bool, Halt> {
        self.step(class.len().div_ceil(2))?;
        Ok(self.text.get(at).is_some_and(|&byte| is_in(byte, class)))
    }

    fn longest(&mut self, least: usize, class: &[u8], item: usize, depth: usize) -> Outcome {
        let mut most = least;
        while self.fits(most, class)? {
            most += 1;
        }
        for at in (least..=most).rev() {
            if let Some(end) = self.rest(at, item, depth)? {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    fn shortest(&mut self, mut at: usize, class: &[u8], item: usize, depth: usize) -> Outcome {
        loop {
            let found = self.rest(at, item, depth)?;
            if found.is_some() || !self.fits(at, class)? {
                return Ok(found);
            }
            at += 1;
        }
    }

    fn open(&mut self, capture: Capture, at: usize, item: usize, depth: usize) -> Outcome {
        if self.captures.len() == MOST_CAPTURES {
            return Err(Halt::Malformed);
        }
        self.captures.push(capture);
        let found = self.rest(at, item, depth)?;
        if found.is_none() {
            self.captures.pop();
        }
        Ok(found)
    }

    fn close(&mut self, at: usize, item: usize, depth: usize) -> Outcome {
        let innermost = self.captures.iter().enumerate().rev().find_map(|(index, capture)| match *capture {
            Capture::Open(start) => Some((index, start)),
            _ => None,
        });
        let (index, start) = innermost.ok_or(Halt::Malformed)?;
        self.captures[index] = Capture::Closed(start, at);
        let found = self.rest(at, item, depth)?;
        if found.is_none() {
            self.captures[index] = Capture::Open(start);
        }
        Ok(found)
    }

    /// `%1` to `%9`.
    fn repeated(&mut self, at: usize, digit: u8) -> Outcome {
        match digit.checked_sub(b'1').and_then(|index| self.captures.get(usize::from(index))).copied() {
            None | Some(Capture::Open(_)) => Err(Halt::Malformed),
            Some(Capture::Position) => Ok(None),
            Some(Capture::Closed(start, end)) => {
                self.step((end - start) / 64)?;
                Ok(self.text[at..].starts_with(&self.text[start..end]).then_some(at + end - start))
            }
        }
    }

    /// `%b()`.
    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Outcome {
        if self.text.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut unclosed = 1_usize;
        let offset = self.text[at + 1..].iter().position(|&byte| {
            unclosed = if byte == close { unclosed - 1 } else { unclosed + usize::from(byte == open) };
            unclosed == 0
        });
        self.step(offset.unwrap_or(self.text.len() - at))?;
        Ok(offset.map(|offset| at + offset + 2))
    }
}

fn is_in(byte: u8, class: &[u8]) -> bool {
    match class {
        [b'.'] => true,
        [b'%', letter] => is_of_kind(byte, *letter),
        [b'[', b'^', members @ ..] => !is_member(byte, members),
        [b'[', members @ ..] => is_member(byte, members),
        _ => class == [byte],
    }
}

/// `members` ends with the closing bracket.
fn is_member(byte: u8, mut members: &[u8]) -> bool {
    loop {
        let (is_it, length) = match *members {
            [] | [_] => return false,
            [b'%', letter, ..] => (is_of_kind(byte, letter), 2),
            [low, b'-', high, _, ..] => ((low..=high).contains(&byte), 3),
            [one, ..] => (one == byte, 1),
        };
        if is_it {
            return true;
        }
        members = &members[length..];
    }
}

/// `%a`, `%D`, `%.` and so on.
fn is_of_kind(byte: u8, letter: u8) -> bool {
    let is_it = match letter.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        // Unlike Rust, C takes the vertical tab for a space.
        b's' => matches!(byte, b' ' | b'\t'..=b'\r'),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == letter,
    };
    is_it == letter.is_ascii_lowercase()
}
