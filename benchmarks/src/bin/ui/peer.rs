//! The same buttons in egui, with our font as its only one.

use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, Primitive};
use egui::{Context, FontData, FontDefinitions, FontFamily, FontId, Pos2, RawInput, Rect, Shape, TextStyle};

use crate::SCREEN;
use crate::buttons::{COLUMNS, TEXT_SIZE};

const FONT: &[u8] = include_bytes!("../../../../render_graph/fonts/NotoSans-Subset.ttf");

pub struct Peer(Context);

impl Peer {
    pub fn new() -> Self {
        let (context, mut fonts) = (Context::default(), FontDefinitions::empty());
        fonts.font_data.insert("noto".into(), Arc::new(FontData::from_static(FONT)));
        fonts.families.insert(FontFamily::Proportional, vec!["noto".into()]);
        context.set_fonts(fonts);
        context.all_styles_mut(|style| {
            style.text_styles.insert(TextStyle::Button, FontId::proportional(TEXT_SIZE));
        });
        Self(context)
    }

    pub fn show(&self, labels: &[String]) -> Vec<ClippedPrimitive> {
        self.0.tessellate(self.declare(labels), 1.0)
    }

    /// Each label is there once, whole and on the screen, and each of its glyphs becomes a quad.
    pub fn check(&self, labels: &[String]) {
        let shapes = self.declare(labels);
        let texts = shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) if screen().contains_rect(text.visual_bounding_rect()) => {
                Some(text.galley.text())
            }
            _ => None,
        });
        assert!(texts.eq(labels), "egui does not show every label");
        let vertices = self.0.tessellate(shapes, 1.0).into_iter().map(|clipped| match clipped.primitive {
            Primitive::Mesh(mesh) => mesh.vertices.len(),
            _ => 0,
        });
        let glyphs = labels.iter().flat_map(|label| label.chars()).filter(|&letter| letter != ' ').count();
        assert!(vertices.sum::<usize>() >= 4 * (glyphs + labels.len()));
    }

    fn declare(&self, labels: &[String]) -> Vec<egui::epaint::ClippedShape> {
        let input = RawInput { screen_rect: Some(screen()), ..Default::default() };
        let mut output = self.0.run_ui(input, |ui| {
            for row in labels.chunks(COLUMNS) {
                ui.horizontal(|ui| row.iter().for_each(|label| assert!(!ui.button(label).clicked())));
            }
        });
        output.textures_delta.clear();
        output.shapes
    }
}

fn screen() -> Rect {
    Rect::from_min_size(Pos2::ZERO, SCREEN.into())
}
