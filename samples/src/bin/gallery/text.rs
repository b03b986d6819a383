use patchlight::prelude::*;

use crate::card;

const STORY: &str =
    "The lighthouse keeper counted the ships each night, and each night there was one more than had left.";
const SCRIPTS: [&str; 3] = [
    "كان حارس المنارة يعد السفن كل ليلة، وفي كل ليلة كان يجد سفينة واحدة أكثر مما غادر الميناء منذ عام 1912.",
    "灯台守は毎晩船を数えた。そして毎晩、港を出た数よりも一隻だけ多い船が戻ってきた。",
    "Ships seen tonight: ⛵🚢🛶🚤 and aboard them 👩‍🚀🧜‍♀️👨‍👩‍👧👍🏽🐙🦀🐳🦜, under the flags 🇯🇵🇧🇷🇳🇴🇰🇪🇨🇦🇮🇸",
];

#[derive(Default)]
pub struct Text {
    name: String,
    password: String,
    notes: String,
    draft: String,
    said: String,
}

impl Text {
    pub fn show(&mut self, ui: &mut Ui) {
        // Only the first call looks for them. A game would rather ship the fonts that it needs.
        ui.fonts().add_system_fonts();
        card(ui, "Fields", |ui| {
            ui.add(TextField::new("Name", &mut self.name).placeholder("Up to 24 letters").max_chars(24));
            ui.password("Password", &mut self.password);
            ui.text_area("Notes", &mut self.notes);
        });
        card(ui, "Rich text", |ui| self.show_rich_text(ui));
        card(ui, "Wrapping", |ui| [STORY].iter().chain(&SCRIPTS).for_each(|text| _ = ui.label(text)));
        card(ui, "Ellipsis", |ui| {
            [STORY].iter().chain(&SCRIPTS).for_each(|text| _ = ui.label(text).max_lines(1));
            ui.separator();
            ui.label([STORY; 3].join(" ")).max_lines(2);
        });
    }

    fn show_rich_text(&mut self, ui: &mut Ui) {
        let (theme, span) = (*ui.theme(), SpanStyle::new());
        let styles = RichText::from("A span can be ")
            .span("bold", span.bold())
            .plain(", ")
            .span("italic", span.italic())
            .plain(", ")
            .span("large", span.size(24.0))
            .plain(", ")
            .span("coloured", span.color(theme.warning))
            .plain(", ")
            .span("underlined", span.underline())
            .plain(" or ")
            .span("struck out", span.strikethrough())
            .plain(". What a player writes is only ever text, <b>whatever</b> it looks like.");
        ui.rich_label(&styles);
        ui.spacer();
        if !self.said.is_empty() {
            let name = if self.name.is_empty() { "You" } else { &self.name };
            let line =
                RichText::new().span(name, span.bold().color(theme.accent)).plain("  ").plain(&self.said);
            ui.rich_label(&line).max_lines(2);
        }
        let chat =
            TextField::new("Say", &mut self.draft).hide_label().placeholder("Say something, and press Enter");
        if ui.add(chat).submitted() {
            self.said = std::mem::take(&mut self.draft);
        }
    }
}
