//! How an element's own box is painted.

use std::any::Any;

use patchlight_render::glam::Vec2;
use patchlight_render::{Color, Texture};

use super::Element;
use crate::layout::Damage;
use crate::sizing::{distance, length};
use crate::tree::Picture;
use crate::{Fill, Painter};

impl Element<'_> {
    /// Fills its box with a colour or a gradient. What is filled keeps the pointer from the game under it.
    pub fn fill(self, fill: impl Into<Fill>) -> Self {
        self.with(|node| node.spec.look.fill = fill.into())
    }

    /// Draws a band inside its edge, which takes no room.
    pub fn border(self, width: f32, color: Color) -> Self {
        self.with(|node| node.spec.look.border = (length(width), color))
    }

    /// Rounds its corners. Its children are not cut to them.
    pub fn rounded(self, radius: f32) -> Self {
        self.corners([radius; 4])
    }

    /// The same for each, clockwise from the top left.
    pub fn corners(self, radii: [f32; 4]) -> Self {
        self.with(|node| node.spec.look.radii = radii.map(length))
    }

    /// Puts a soft copy of its box under it.
    pub fn shadow(self, offset: impl Into<Vec2>, blur: f32, color: Color) -> Self {
        self.with(|node| node.spec.look.shadow = Some((offset.into().map(distance), length(blur), color)))
    }

    /// Fades it and all in it, each part by itself.
    pub fn opacity(self, opacity: f32) -> Self {
        self.with(|node| node.spec.look.opacity = length(opacity).min(1.0))
    }

    /// Sets the colour of its text, or else the tint of its picture.
    pub fn color(self, color: Color) -> Self {
        self.with(|node| node.spec.look.color = color)
    }

    /// Draws no ring around it when it has the focus, since it shows that in its own way.
    pub fn hide_ring(self) -> Self {
        self.with(|node| node.spec.look.has_ring = false)
    }

    /// Stretches a texture over its box. With nothing else in it, it has the texture's size, or its proportions.
    pub fn image(self, texture: &Texture) -> Self {
        self.nine_slice(texture, [0.0; 4])
    }

    /// The same, with borders of so many pixels that keep their size: left, top, right and bottom.
    pub fn nine_slice(self, texture: &Texture, borders: [f32; 4]) -> Self {
        let borders = borders.map(length);
        let is_same = matches!(&self.node().picture, Some(Picture::Texture(old, own)) if (old, *own) == (texture, borders));
        self.set_picture((!is_same).then(|| Picture::Texture(texture.clone(), borders)))
    }

    /// Stretches a target of the frame over its box, such as a minimap.
    pub fn target(self, name: &str) -> Self {
        let is_same = matches!(&self.node().picture, Some(Picture::Target(old)) if &**old == name);
        self.set_picture((!is_same).then(|| Picture::Target(name.into())))
    }

    /// Shows, under its fill, the part of a target that lies behind it. With a blurred one, it is frosted glass.
    pub fn backdrop(self, name: &str) -> Self {
        let is_same = matches!(&self.node().picture, Some(Picture::Backdrop(old)) if &**old == name);
        self.set_picture((!is_same).then(|| Picture::Backdrop(name.into())))
    }

    /// Draws anything over its box and under its children, once that box is known.
    ///
    /// `draw` captures nothing: all that it needs goes in `data`, which is compared to learn whether to draw again.
    ///
    /// ```
    /// # use {patchlight_render::Color, patchlight_ui::*};
    /// # fn dot(ui: &mut Ui, color: Color) {
    /// ui.element(Role::Custom("dot"), "").size(20.0, 20.0).paint(color, |&color, painter| {
    ///     painter.circle(painter.bounds().center(), 10.0, color);
    /// });
    /// # }
    /// ```
    pub fn paint<T: PartialEq + 'static, F: Fn(&T, &mut Painter<'_>) + 'static>(
        mut self,
        data: T,
        draw: F,
    ) -> Self {
        const { assert!(size_of::<F>() == 0, "`draw` may capture nothing; pass what it needs as `data`") };
        let node = self.node_mut();
        node.spec.has_drawing = true;
        match node.drawing.as_deref_mut().and_then(|old| (old as &mut dyn Any).downcast_mut::<(T, F)>()) {
            Some(old) if old.0 == data => return self,
            Some(old) => old.0 = data,
            None => node.drawing = Some(Box::new((data, draw))),
        }
        self.ui.damage = self.ui.damage.max(Damage::Paint);
        self
    }

    fn set_picture(self, new: Option<Picture>) -> Self {
        self.with(|node| {
            (node.spec.has_picture, node.needs_layout) = (true, node.needs_layout || new.is_some());
            node.picture = new.or(node.picture.take());
        })
    }
}
