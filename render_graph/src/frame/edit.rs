//! Changing a frame that is already running.

use patchlight_files::suggestion;

use super::{Frame, Handle, Member, Origin};
use crate::renderable::{Entry, fresh_stamp};
use crate::{Error, Renderable, Result, Source};

impl Frame {
    /// Changes the frame as one transaction, which ends with a [check](Self::check).
    ///
    /// If `change` or the check fails, the frame is exactly as it was, and the handles made on the way are stale.
    ///
    /// ```
    /// # use patchlight_render::*;
    /// let mut frame = Frame::new();
    /// frame.add(Canvas::new("world"));
    /// frame.output("world");
    /// let refused = frame.edit(|frame| {
    ///     frame.output("scene");
    ///     Ok(frame.add(Composite::new("scene").layer("wrold")))
    /// });
    /// assert!(refused.unwrap_err().message().ends_with("did you mean `world`?"));
    /// assert_eq!(frame.plan()?.len(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Frame) -> Result<T>) -> Result<T> {
        let mut draft = self.clone();
        let outcome = change(&mut draft)?;
        draft.check()?;
        *self = draft;
        Ok(outcome)
    }

    /// Whether a renderable or a parameter has this name.
    pub fn contains(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Removes a renderable or a parameter. Whatever reads it has to be rewired or removed as well.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        let (index, _) = self.editable(name)?;
        self.members[index] = None;
        let is_within = |other: &String| {
            other.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
        };
        self.overlays.retain(|overlay| !is_within(overlay));
        self.exports.retain(|export| !is_within(export));
        self.off.retain(|off| !is_within(off));
        self.vacant.push(index);
        self.edition = fresh_stamp();
        Ok(())
    }

    /// Puts a renderable in the place of the one with its name.
    ///
    /// If they are of one type, the old one's handles lead to the new, and its previous frame is kept.
    pub fn replace<R: Renderable>(&mut self, renderable: R) -> Result<Handle<R>> {
        let entry = renderable.into_entry();
        let (index, member) = self.editable(entry.name())?;
        if member.entry.get::<R>().is_none() {
            member.stamp = fresh_stamp();
        }
        member.entry = entry;
        Ok(Handle::new(index, member.stamp))
    }

    /// Makes `reader` read `new` wherever it reads `old`. In a shader, the input keeps its name.
    pub fn rewire(&mut self, reader: &str, old: impl Into<Source>, new: impl Into<Source>) -> Result<()> {
        let (old, new) = (old.into(), new.into());
        let declaration = self.editable(reader)?.1.entry.declaration_mut();
        let sources = || declaration.reads.iter().map(|(_, source)| source);
        if !sources().any(|source| *source == old) {
            let hint = match sources().find(|source| source.name == old.name) {
                Some(source) if source.previous => "; it reads its `Source::previous`".into(),
                Some(_) => " from the previous frame".into(),
                None => suggestion(&old.name, sources().map(|source| &source.name)),
            };
            return Err(declaration.error(format!("it does not read `{}`{hint}", old.name)));
        }
        for (_, source) in declaration.revise().reads.iter_mut().filter(|(_, source)| *source == old) {
            *source = new.clone();
        }
        Ok(())
    }

    /// What a renderable from code reads, each after the name of its input.
    pub fn sources(&self, reader: &str) -> Vec<(String, Source)> {
        self.position(reader).map(|(_, member)| member.entry.declaration().reads.clone()).unwrap_or_default()
    }

    /// [Rewires](Self::rewire) only one of those [inputs](Self::sources).
    pub fn feed(&mut self, reader: &str, input: &str, source: impl Into<Source>) -> Result<()> {
        let declaration = self.editable(reader)?.1.entry.declaration_mut();
        let Some(index) = declaration.reads.iter().rposition(|read| read.0 == input) else {
            let hint = suggestion(input, declaration.reads.iter().map(|read| &read.0));
            return Err(declaration.error(format!("it has no input `{input}`{hint}")));
        };
        declaration.revise().reads[index].1 = source.into();
        Ok(())
    }

    fn position(&self, name: &str) -> Option<(usize, &Member)> {
        let mut members =
            self.members.iter().enumerate().filter_map(|(at, member)| Some((at, member.as_ref()?)));
        members.find(|(_, member)| !name.is_empty() && member.entry.name() == name)
    }

    pub(super) fn member(&self, name: &str) -> Result<(usize, &Member)> {
        self.position(name).ok_or_else(|| self.unknown(name))
    }

    pub(super) fn editable(&mut self, name: &str) -> Result<(usize, &mut Member)> {
        let (index, _) = self.member(name)?;
        let member = self.members[index].as_mut().filter(|member| member.origin == Origin::Code);
        let from_file =
            || Error::invalid(format!("`{name}` comes from a file; change it there, and load it anew"));
        Ok((index, member.ok_or_else(from_file)?))
    }

    pub(super) fn unknown(&self, name: &str) -> Error {
        let names = self.entries().map(Entry::name).filter(|name| !name.is_empty());
        Error::invalid(format!("no node is named `{name}`{}", suggestion(name, names)))
    }
}
