use std::fmt::{Result, Write};

use foldhash::HashSet;

use super::diagram::Diagram;
use super::drawing::{Card, Drawing, PADDING};
use super::layout::Curve;

const MARGIN: f32 = 36.0;

const STYLE: &str = "text{font:12px 'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#c4cad9}\
.title{font-weight:bold;fill:#fff}.note{fill:#8790a8}.card rect{fill:#232838;stroke:#444d68}\
.loop rect{stroke:#f0a35e}.root rect{fill:#27405e}.culled{opacity:.45}circle{fill:#6cc5ff}\
path{fill:none;stroke:#6cc5ff;stroke-width:1.5}.back,.delayed{stroke:#f0a35e}.delayed{stroke-dasharray:5 4}";

pub(super) fn write(out: &mut String, diagram: &Diagram<'_>) -> Result {
    let drawing = Drawing::new(diagram, None);
    let [width, height] = drawing.size.map(|side| side + 2.0 * MARGIN);
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    writeln!(out, r#"viewBox="-{MARGIN} -{MARGIN} {width} {height}"><style>{STYLE}</style>"#)?;
    writeln!(out, r##"<rect x="-{MARGIN}" y="-{MARGIN}" width="100%" height="100%" fill="#14161f"/>"##)?;
    for cable in &drawing.cables {
        let is_culled = drawing.cards[cable.to.0].is_culled;
        let classes =
            [("delayed ", cable.is_delayed), ("back ", cable.from.0 >= cable.to.0), ("culled", is_culled)];
        write!(out, r#"<path class="{}" d=""#, class_list(&classes))?;
        write_route(out, drawing.start_of(cable), &cable.curves)?;
        writeln!(out, r#""/>"#)?;
    }
    let fed = HashSet::from_iter(drawing.cables.iter().map(|cable| cable.to));
    for (index, card) in drawing.cards.iter().enumerate() {
        write_card(out, card, |row| fed.contains(&(index, row)))?;
    }
    writeln!(out, "</svg>")
}

fn write_route(out: &mut String, [x, y]: [f32; 2], route: &[Curve]) -> Result {
    write!(out, "M{x} {y}")?;
    route.iter().try_for_each(|[[x0, y0], [x1, y1], [x2, y2], [x3, y3]]| {
        write!(out, "L{x0} {y0}C{x1} {y1} {x2} {y2} {x3} {y3}")
    })
}

fn write_card(out: &mut String, card: &Card, is_fed: impl Fn(usize) -> bool) -> Result {
    let ([x, y], [width, height]) = (card.corner, card.size);
    let class = class_list(&[
        ("card ", true),
        ("loop ", card.is_in_loop),
        ("root ", card.is_root),
        ("culled", card.is_culled),
    ]);
    write!(
        out,
        r#"<g class="{class}" transform="translate({x} {y})"><rect width="{width}" height="{height}" rx="6"/>"#
    )?;
    write!(out, r#"<text class="title" x="{PADDING}" y="18">{}</text>"#, escape(&card.title))?;
    write!(out, r#"<text class="note" x="{PADDING}" y="33">{}</text>"#, escape(&card.subtitle))?;
    for (row, input) in card.inputs.iter().enumerate() {
        let (y, text) = (input.y, &input.text);
        write!(out, r#"<text x="{PADDING}" y="{}">{}</text>"#, y + 4.0, escape(text))?;
        if is_fed(row) {
            write!(out, r#"<circle cy="{y}" r="3"/>"#)?;
        }
    }
    for output in &card.outputs {
        let (x, y, text) = (width - PADDING, output.y, &output.text);
        write!(
            out,
            r#"<text class="note" text-anchor="end" x="{x}" y="{}">{}</text>"#,
            y + 4.0,
            escape(text)
        )?;
        write!(out, r#"<circle cx="{width}" cy="{y}" r="3"/>"#)?;
    }
    writeln!(out, "</g>")
}

fn class_list(classes: &[(&str, bool)]) -> String {
    classes.iter().filter(|class| class.1).map(|class| class.0).collect::<String>().trim_end().into()
}

fn escape(text: &str) -> String {
    let not_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(not_xml, " ")
}
