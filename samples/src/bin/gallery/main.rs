//! Every widget, on five pages. All of it works by mouse, by keyboard and by gamepad.

mod controls;
mod layout;
mod lists;
mod paint;
#[cfg(test)]
mod tests;
mod text;

use patchlight::prelude::*;

const PAGES: [&str; 5] = ["Controls", "Text", "Layout", "Paint", "Lists"];

#[derive(Default)]
struct Gallery {
    page: usize,
    is_light: bool,
    controls: controls::Controls,
    text: text::Text,
    lists: lists::Lists,
    art: Option<paint::Art>,
}

impl Layer for Gallery {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        self.art = Some(paint::Art::new(cx.frame)?);
        controls::bind(cx.input)
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let theme = if self.is_light { Theme::light() } else { Theme::dark() };
        cx.ui.set_theme(theme);
        cx.ui.column().grow().fill(theme.sunken).padding([0.0, 20.0, 0.0, 0.0]).gap(16.0).show(|ui| {
            ui.row().padding([28.0, 0.0]).gap(24.0).show(|ui| {
                ui.heading("Patchlight UI").no_wrap();
                ui.tabs(&mut self.page, &PAGES).width(Size::GROW).autofocus();
                ui.checkbox("Light theme", &mut self.is_light);
            });
            let columns = if ui.size().x < 840.0 { 1 } else { 2 };
            ui.key(self.page)
                .grid(&[Size::GROW; 2][..columns])
                .scrolls(Along::Y)
                .grow()
                .gap(20.0)
                .padding([28.0, 4.0, 28.0, 20.0])
                .show(|ui| match (self.page, &self.art) {
                    (0, _) => self.controls.show(ui, cx.input, cx.time.seconds()),
                    (1, _) => self.text.show(ui),
                    (2, _) => layout::show(ui),
                    (3, Some(art)) => art.show(ui),
                    _ => self.lists.show(ui),
                });
        });
        Ok(())
    }
}

/// A panel with a title, in one cell of the page.
fn card<'ui>(ui: &'ui mut Ui, title: &str, content: impl FnOnce(&mut Ui)) -> Element<'ui> {
    ui.key(title).panel().shadow([0.0; 2], 0.0, Color::TRANSPARENT).show(|ui| {
        ui.note(title.to_uppercase()).bold().text_size(12.0);
        content(ui);
    })
}

fn app() -> App {
    App::new("Gallery", ()).layer("gallery", Gallery::default())
}

fn main() -> Result<()> {
    app().run()
}

#[cfg(all(test, feature = "inspector"))]
#[path = "../../../tests/monkey/mod.rs"]
mod monkey;
