//! One UI: its settings, and the course of its frame.

mod declaring;
mod drawing;
mod inspecting;
mod routing;
mod screen;

use std::fmt;

use patchlight_render::Fonts;
use patchlight_render::glam::Vec2;

use self::drawing::Output;
pub use self::inspecting::WidgetInfo;
use self::screen::Framing;
use crate::hand::Hand;
use crate::layout::{self, Damage, Screen};
use crate::paint::{Marks, caret};
use crate::tree::{ROOT, Slot, Tree};
use crate::{Clipboard, DrawCommand, Error, Place, Result, Theme};

/// The caret is on for this many seconds and off as long, and stays on once it has rested for some time.
const BLINK: f32 = 0.55;
const BLINKS: f32 = 10.0;

/// A user interface: declare it between [`Ui::begin`] and [`Ui::finish`], and [draw](Ui::draw) it into a frame.
///
/// What is declared at the top lies in a column from the top left of the screen, unless it is [anchored](crate::Element::anchor).
pub struct Ui {
    pub(crate) tree: Tree,
    pub(crate) hand: Hand,
    theme: Theme,
    fonts: Fonts,
    clipboard: Box<dyn Clipboard>,
    framing: Framing,

    /// The elements whose children are being declared. It is empty outside a frame.
    pub(crate) parents: Vec<Slot>,
    next_key: Option<u64>,
    pub(crate) mistake: Option<Error>,
    warnings: Vec<String>,
    delta: f32,

    /// The first element sets it, so a game that declares none has no layout and no text in its program.
    show: Option<fn(&mut Self, bool)>,
    pub(crate) damage: Damage,
    /// What the elements were last laid out with.
    laid_out: (Screen, u64),
    /// What they were last painted with.
    painted: (Theme, Marks),
    caret_age: f32,
    output: Output,
}

impl Ui {
    /// How deep elements can be nested. Most widgets take one to four levels.
    pub const DEPTH_LIMIT: usize = 64;

    /// An empty UI, with the dark theme and the built-in font.
    pub fn new() -> Self {
        Self::with_fonts(&Fonts::new())
    }

    /// The same, with fonts that others share.
    pub fn with_fonts(fonts: &Fonts) -> Self {
        let (theme, framing) = (Theme::default(), Framing::default());
        Self {
            tree: Tree::new(),
            hand: Hand::default(),
            theme,
            fonts: fonts.clone(),
            clipboard: Box::new(String::new()),
            laid_out: (framing.screen(), fonts.edition()),
            framing,
            parents: Vec::new(),
            next_key: None,
            mistake: None,
            warnings: Vec::new(),
            delta: 0.0,
            show: None,
            damage: Damage::Layout,
            painted: (theme, Marks::default()),
            caret_age: 0.0,
            output: Output::default(),
        }
    }

    /// The look of its widgets.
    pub fn theme(&self) -> &Theme {
        &self.theme
    }

    /// Changes the look of the widgets that are declared from now on.
    pub fn set_theme(&mut self, theme: Theme) {
        self.theme = theme;
    }

    /// Declares some widgets in another theme.
    pub fn themed<T>(&mut self, theme: Theme, declare: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.theme, theme);
        let outcome = declare(self);
        self.theme = outer;
        outcome
    }

    /// Its fonts. Add to them for scripts that the built-in one lacks.
    pub fn fonts(&self) -> &Fonts {
        &self.fonts
    }

    /// Where its text fields cut, copy and paste.
    pub fn clipboard_mut(&mut self) -> &mut dyn Clipboard {
        &mut *self.clipboard
    }

    /// Gives it the system's clipboard. The app does so.
    pub fn set_clipboard(&mut self, clipboard: impl Clipboard + 'static) {
        self.clipboard = Box::new(clipboard);
    }

    /// How many seconds this frame covers.
    pub fn delta(&self) -> f32 {
        self.delta
    }

    /// Starts a frame that covers `delta` seconds, in a window of this logical size and scale factor.
    pub fn begin(&mut self, window: impl Into<Vec2>, scale_factor: f32, delta: f32) {
        self.react();
        if !self.parents.is_empty() {
            self.mistake.get_or_insert(Error("`Ui::begin` was called twice with no `finish` between".into()));
            return;
        }
        self.framing.set_window(window.into(), scale_factor);
        self.delta = crate::sizing::length(delta);
        if self.hand.scroll_by_stick(&mut self.tree, self.laid_out.0, self.delta) {
            self.damage = self.damage.max(Damage::Paint);
        }
        self.warnings.clear();
        self.parents.push(ROOT);
    }

    /// Ends a frame: lays out what has changed, and drops the state of the widgets that were not declared.
    ///
    /// # Errors
    ///
    /// If elements were nested too deep, or declared outside a frame. The rest of the UI is shown all the same.
    pub fn finish(&mut self) -> Result<()> {
        self.open_tree();
        self.hold()
    }

    /// Ends a frame as [`Ui::finish`] does, but if nothing was declared in it, the last UI stays.
    pub fn hold(&mut self) -> Result<()> {
        let is_declared = self.tree.is_open;
        if !is_declared {
            self.tree.reopen();
        }
        match self.show {
            Some(show) => show(self, is_declared),
            None => {
                self.tree.close();
                self.laid_out.0 = self.framing.screen();
                self.tune_input();
            }
        }
        self.next_key = None;
        self.parents.clear();
        self.mistake.take().map_or(Ok(()), Err)
    }

    fn lay_out_and_paint(&mut self, is_declared: bool) {
        let (screen, edition) = (self.framing.screen(), self.fonts.edition());
        let has_new_fonts = self.laid_out.1 != edition;
        let root = &mut self.tree[ROOT].spec.geometry;
        (root.size, root.across) = (screen.size.to_array().map(Into::into), Some(Place::Start));

        let mut damage = self.damage.max(layout::commit(&mut self.tree, &self.fonts, has_new_fonts));
        let lost = is_declared.then(|| self.hand.mourn(&mut self.tree)).flatten();
        if self.tree.close() || self.laid_out.0 != screen || self.hand.wanted_focus.is_some() {
            damage = Damage::Layout;
        }
        if damage == Damage::Layout {
            // They share the text, which would be copied to lay it out again.
            self.output.commands.clear();
            layout::place(&mut self.tree, screen);
            self.hand.place = Some(layout::place);
            self.hand.refocus(&mut self.tree, lost);
            self.follow_caret();
            self.hand.settle(&mut self.tree, screen);
            self.hand.hover(&mut self.tree);
        }
        self.tree.forget_scroll_wishes();
        self.tune_input();
        self.caret_age += self.delta;

        let now = (self.theme, self.marks());
        if damage > Damage::None || std::mem::replace(&mut self.painted, now) != now {
            self.painted = now;
            self.paint(screen);
        }
        (self.laid_out, self.damage) = ((screen, edition), Damage::None);
    }

    fn tune_input(&mut self) {
        self.hand.tune_input(&self.tree, self.framing.zoom(), true);
        self.hand.claim_pointer(&self.tree, self.hand.pointer);
    }

    /// What was wrong with the last frame, though not enough to refuse it: widgets that share an id.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The last frame as a flat list.
    pub fn commands(&self) -> &[DrawCommand] {
        &self.output.commands
    }

    /// The share of the way that a transition goes in this frame.
    pub(crate) fn easing(&self) -> f32 {
        if self.theme.transition > 0.0 {
            1.0 - (-3.5 * self.delta / self.theme.transition).exp()
        } else {
            1.0
        }
    }

    fn follow_caret(&mut self) {
        let Some(slot) = self.tree.moved_caret.take() else { return };
        self.caret_age = 0.0;
        if let Some(rect) = caret(&self.tree[slot]) {
            self.hand.has_scrolled |= layout::reveal(&mut self.tree, slot, rect);
        }
    }

    fn marks(&self) -> Marks {
        let is_typing = self.hand.focus.is_some_and(|slot| self.tree[slot].spec.behaviour.takes_text);
        let blinks = (self.caret_age / BLINK).min(BLINKS) as u32;
        Marks {
            ring: self.hand.focus.filter(|_| !self.hand.hides_focus),
            shows_caret: !is_typing || blinks.is_multiple_of(2),
            bar: self.hand.bar(&self.tree),
        }
    }
}

impl Default for Ui {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Ui {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ui").field("elements", &self.tree.len()).finish_non_exhaustive()
    }
}
