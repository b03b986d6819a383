use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use patchlight_render::glam::{DVec2, Vec2};
use patchlight_render::{Color, Texture};
use taffy::NodeId;

use super::text::Text;
use super::{Position, ROOT, Slot, Spec};
use crate::painter::Drawing;
use crate::{Fill, Rect, Role, Size, State, WidgetEvent};

pub(crate) struct Node {
    pub id: u64,
    pub role: Role,
    pub label: String,
    pub layout: NodeId,
    /// The frames in which it was first and last declared.
    pub born: u64,
    pub seen: u64,

    pub parent: Slot,
    /// Among its parent's children.
    pub position: usize,
    pub children: Vec<Slot>,
    pub earlier_children: Vec<Slot>,
    pub is_keyed: bool,
    /// How many more elements have had its id in this frame.
    pub twins: u32,

    pub spec: Spec,
    pub earlier: Spec,
    pub text: Text,
    pub picture: Option<Picture>,
    pub drawing: Option<Box<dyn Drawing>>,
    pub tracks: Vec<Size>,
    /// Something outside its spec has changed.
    pub needs_layout: bool,
    pub value: String,
    pub checked: Option<bool>,
    pub has_changed: bool,
    pub is_submitted: bool,

    pub rect: Rect,
    /// What those above it leave of the screen.
    pub clip: Rect,
    pub scroll: DVec2,
    /// Where this frame has asked it to scroll to, which may be beyond what the last frame allowed.
    pub wanted_scroll: Option<DVec2>,
    /// How far it can scroll.
    pub range: DVec2,
    /// It and all in it, in the order of drawing.
    pub span: Range<usize>,
    /// These have those of the elements above it in them.
    pub is_disabled: bool,
    pub is_passive: bool,
    pub is_focusable: bool,

    /// The pointer or the focus is on it, or in it.
    pub is_hovered: bool,
    pub has_focus: bool,
    pub state: State,
    pub age: f32,
    pub events: Vec<WidgetEvent>,
    pub animations: Vec<(&'static str, f32)>,
    pub memory: Vec<Box<dyn Any>>,
}

#[derive(Clone)]
pub(crate) enum Picture {
    /// With the borders of a nine-slice.
    Texture(Texture, [f32; 4]),
    Target(Arc<str>),
    /// The part of a target that lies behind the element.
    Backdrop(Arc<str>),
}

impl Node {
    pub fn new(id: u64, role: Role, label: &str, layout: NodeId, frame: u64) -> Self {
        Self {
            id,
            role,
            label: label.into(),
            layout,
            born: frame,
            seen: 0,
            parent: ROOT,
            position: 0,
            children: Vec::new(),
            earlier_children: Vec::new(),
            is_keyed: false,
            twins: 0,
            spec: Spec::default(),
            earlier: Spec::default(),
            text: Text::default(),
            picture: None,
            drawing: None,
            tracks: Vec::new(),
            needs_layout: true,
            value: String::new(),
            checked: None,
            has_changed: false,
            is_submitted: false,
            rect: Rect::default(),
            clip: Rect::default(),
            scroll: DVec2::ZERO,
            wanted_scroll: None,
            range: DVec2::ZERO,
            span: 0..0,
            is_disabled: false,
            is_passive: false,
            is_focusable: false,
            is_hovered: false,
            has_focus: false,
            state: State::default(),
            age: 0.0,
            events: Vec::new(),
            animations: Vec::new(),
            memory: Vec::new(),
        }
    }

    /// Makes it ready to be declared again.
    pub fn renew(&mut self, frame: u64) {
        self.earlier = std::mem::take(&mut self.spec);
        std::mem::swap(&mut self.children, &mut self.earlier_children);
        self.children.clear();
        self.value.clear();
        self.is_submitted = false;
        (self.seen, self.twins, self.checked, self.has_changed) = (frame, 0, None, false);
    }

    pub fn floats(&self) -> bool {
        self.spec.floats()
    }

    pub fn visible(&self) -> Rect {
        self.rect.overlap(self.clip)
    }

    /// Whether it keeps the pointer from what lies under it.
    pub fn is_solid(&self) -> bool {
        let Spec { behaviour, geometry, look, .. } = &self.spec;
        let is_skinned = self.spec.has_picture && self.role != Role::Image;
        behaviour.is_interactive
            || behaviour.is_trap
            || geometry.scrolls.any()
            || is_skinned
            || look.fill != Fill::Plain(Color::TRANSPARENT)
    }

    /// The target that it shows.
    pub fn target(&self) -> Option<&Arc<str>> {
        match self.picture.as_ref().filter(|_| self.spec.has_picture)? {
            Picture::Target(name) | Picture::Backdrop(name) => Some(name),
            Picture::Texture(..) => None,
        }
    }

    /// The size that its picture asks for.
    pub fn picture_size(&self) -> Option<Vec2> {
        match self.picture.as_ref().filter(|_| self.spec.has_picture)? {
            Picture::Texture(texture, [0.0, 0.0, 0.0, 0.0]) => Some(texture.size()),
            _ => None,
        }
    }
}

impl Spec {
    pub fn floats(&self) -> bool {
        matches!(self.geometry.position, Position::Beside(_) | Position::OnScreen(_))
    }
}
