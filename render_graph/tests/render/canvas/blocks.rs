//! The expected widths come from the font files. In thousandths of an em, Noto Sans advances 741 for H, 260 for a
//! space, 572 for 0, 602 for the ligature fi and 791 for an ellipsis. Noto Sans Hebrew has א 632, ב 572 and ג 374.

use glam::{Vec2, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::text::{ARABIC, CJK, EMOJI, ink, noto};
use super::*;

const HEBREW: &str = "truetype/noto/NotoSansHebrew-Regular.ttf";
const LARGE: f32 = 1000.0;
const LINE: f32 = 1250.0;

fn fonts(files: &[&str]) -> Fonts {
    let fonts = Fonts::new();
    files.iter().for_each(|file| _ = noto(&fonts, file));
    fonts
}

fn block(text: &str, style: TextStyle) -> TextBlock {
    fonts(&[HEBREW]).block(&text.into(), style)
}

fn large() -> TextStyle {
    TextStyle::new(LARGE)
}

fn carets<const N: usize>(block: &TextBlock, indices: [usize; N]) -> [f32; N] {
    indices.map(|index| block.caret(index).0.x.round())
}

fn lines<'a>(block: &TextBlock, text: &'a str) -> Vec<&'a str> {
    let mut ranges: Vec<_> = (0..=text.len()).map(|index| block.line_at(index)).collect();
    ranges.dedup();
    ranges.into_iter().map(|range| &text[range]).collect()
}

fn show(block: &TextBlock, opacity: f32) -> Picture {
    let draw = |it: &mut Canvas| _ = it.text_block(block, [0.0; 2], Color::WHITE).opacity(opacity);
    paint_with(&mut renderer(200, 130), Canvas::new("world"), draw)
}

#[test]
fn a_block_measures_its_lines_and_its_longest_word() {
    let mut block = block("HH HHH H", large());
    assert_eq!((block.natural_width(), block.least_width()), (6.0 * 741.0 + 2.0 * 260.0, 3.0 * 741.0));
    let heights = [4966.0, 4965.0, 2223.0, 0.0, f32::NAN].map(|width| block.height_at(width) / LINE);
    assert_eq!(heights, [1.0, 2.0, 3.0, 6.0, 1.0]);
    assert_eq!(block.size(), vec2(4966.0, LINE), "measuring left it as it was");
    block.set_width(4000.0);
    assert_eq!((block.size(), lines(&block, "HH HHH H")), (vec2(3965.0, 2.0 * LINE), vec!["HH HHH ", "H"]));
    block.set_width(f32::INFINITY);
    assert_eq!(block.size(), vec2(4966.0, LINE));
}

#[test]
fn empty_lines_have_a_height_and_a_caret() {
    assert_eq!(block("", large()).size(), vec2(0.0, LINE));
    let block = block("H\r\n\nH\n", large());
    assert_eq!(
        [1, 2, 3, 4, 6, 99].map(|index| block.caret(index).0.y / LINE),
        [0.0, 0.0, 1.0, 2.0, 3.0, 3.0]
    );
    assert_eq!([-9.0, 1.5, 2.5, 9.0].map(|row| block.index_at([5000.0, row * LINE])), [1, 3, 5, 6]);
    assert_eq!(block.selection(0..6).len(), 3, "the empty line shows its selected break");
}

#[test]
fn a_caret_halves_a_ligature_and_a_line_does_not() {
    assert_eq!(carets(&block("fi", large()), [0, 1, 2]), [0.0, 301.0, 602.0]);
    assert_eq!(lines(&block("HfiH", large().wrap(1100.0)), "HfiH"), ["H", "fi", "H"]);
}

#[test]
fn carets_and_selections_follow_both_directions() {
    // On the screen: H, ג, ב, א, H.
    let block = block("HאבגH", large());
    assert_eq!(carets(&block, [0, 1, 5, 3, 7, 8]), [0.0, 741.0, 1115.0, 1687.0, 2319.0, 3060.0]);
    assert_eq!([0, 1, 5, 3, 7, 8].map(|index| block.right_of(index)), [1, 5, 3, 7, 8, 8]);
    let spans: Vec<_> = block.selection(0..3).iter().map(|it| (it.0.x.round(), it.1.x.round())).collect();
    assert_eq!(spans, [(0.0, 741.0), (1687.0, 632.0)]);
}

#[test]
fn a_right_to_left_paragraph_starts_on_the_right_and_keeps_its_numbers_in_order() {
    let block = block("א00ב", large().wrap(5000.0));
    assert_eq!(carets(&block, [0, 2, 3, 4, 6]), [5000.0, 4368.0, 3796.0, 3224.0, 2652.0]);
    assert_eq!((block.left_of(0), block.index_at([0.0, 0.0])), (2, 6));
    assert!(block.is_rtl_at(3));
}

#[test]
fn what_exceeds_the_lines_gives_way_to_an_ellipsis() {
    let mut one = block("HH HHHH", large().max_lines(1));
    assert_eq!((one.is_cut(), one.least_width()), (false, 791.0));
    for (width, shown) in [(3274.0, "HH H"), (3273.0, "HH"), (0.0, "")] {
        one.set_width(width);
        assert_eq!((one.is_cut(), lines(&one, "HH HHHH"), one.size().y), (true, vec![shown], LINE));
    }
    let two = block("H\nHH\nH", large().max_lines(2));
    assert_eq!((two.is_cut(), two.size()), (true, vec2(2.0 * 741.0 + 791.0, 2.0 * LINE)));
    assert_eq!(Fonts::new().measure("H\nHH\nH", large().max_lines(2)), two.size());
}

#[test]
fn the_ellipsis_of_a_right_to_left_line_is_on_its_left() {
    let block = block("אבגאבג", TextStyle::new(100.0).max_lines(1).wrap(200.0));
    assert_eq!(carets(&block, [0, 4]), [200.0, 80.0]);
    let picture = show(&block, 1.0);
    let inked = |y| (0..75).filter(|&x| picture.pixel(x, y).unwrap()[3] > 127).count();
    assert!(inked(95) > 20 && inked(70) == 0, "there are only dots, on the baseline");
}

#[test]
fn han_wraps_anywhere_but_before_a_full_stop_and_emoji_stay_whole() {
    let (fonts, text) = (fonts(&[CJK, EMOJI]), "日本語。です");
    assert_eq!(lines(&fonts.block(&text.into(), large().wrap(3000.0)), text), ["日本", "語。で", "す"]);
    let text = "👩‍🚀🇯🇵👍🏽";
    assert_eq!(lines(&fonts.block(&text.into(), large().wrap(10.0)), text), ["👩‍🚀", "🇯🇵", "👍🏽"]);
    assert_eq!(lines(&fonts.block(&text.into(), large().wrap(3000.0).max_lines(1)), text), ["👩‍🚀"]);
}

#[test]
fn bold_and_italic_are_real_faces_where_the_family_has_them() {
    let fonts = Fonts::new();
    let width = |style: TextStyle| fonts.block(&"H".into(), style).natural_width();
    assert_eq!([large().bold(), large().italic()].map(width), [765.0, 741.0]);
    let serif = large().font(noto(&fonts, "truetype/noto/NotoSerif-Regular.ttf"));
    let sans = large().font(noto(&fonts, "truetype/noto/NotoSans-Regular.ttf"));
    let edition = fonts.edition();
    noto(&fonts, "truetype/noto/NotoSerif-Bold.ttf");
    noto(&fonts, "truetype/noto/NotoSans-Italic.ttf");
    assert_ne!(fonts.edition(), edition);
    assert_eq!([serif, serif.bold(), sans, sans.italic()].map(width), [793.0, 819.0, 741.0, 680.0]);
}

#[test]
fn a_lone_face_is_thickened_and_slanted() {
    let style = TextStyle::new(100.0);
    assert!(area(&show(&block("א", style.bold()), 1.0)) > 1.3 * area(&show(&block("א", style), 1.0)));
    let [upright, slanted] = [style, style.italic()].map(|style| ink(&show(&block("H", style), 1.0)));
    // The top of an H, 71 pixels up, leans by 12 degrees.
    assert!((slanted[1][0] - upright[1][0]).abs_diff(15) <= 1);
}

#[test]
fn a_span_has_its_own_size_and_colour_and_fades_with_the_rest() {
    let red = SpanStyle::new().color(Color::hex(0xff0000)).size(100.0);
    let block = Fonts::new().block(&RichText::new().span("H", red).plain("H"), 50.0);
    assert_eq!(block.size(), vec2((74.1_f32 + 37.05).ceil(), 125.0));
    let stems = |opacity| [14, 81].map(|x| show(&block, opacity).pixel(x, 95).unwrap());
    assert_eq!(stems(1.0), [[255, 0, 0, 255], [255; 4]]);
    assert!(stems(0.5).iter().all(|pixel| pixel[3].abs_diff(128) <= 1));
}

#[test]
fn a_canvas_refuses_a_block_of_other_fonts_until_it_is_given_them() {
    let (mut scene, fonts) = (Scene::new(Canvas::with_fonts("world", &Fonts::new()), 32, 32), Fonts::new());
    let block = fonts.block(&"H".into(), 20.0);
    scene.canvas().text_block(&block, [0.0; 2], Color::WHITE);
    assert_says(scene.renderer.draw(&mut scene.frame, 0.0), &["set_fonts"]);
    scene.canvas().set_fonts(&fonts);
    scene.canvas().text_block(&block, [0.0; 2], Color::WHITE);
    assert!(scene.shoot().rgba() == paint(32, |it| _ = it.text("H", [0.0; 2], 20.0, Color::WHITE)).rgba());
}

#[test]
fn a_clip_shows_its_part_of_a_long_block() {
    let text: String = (0..500).map(|line| format!("Äg {line}\n")).collect();
    let block = Fonts::new().block(&text.into(), 16.0);
    let draw = |it: &mut Canvas| _ = it.text_block(&block, [0.0, -4010.0], Color::WHITE);
    let clipped = paint(64, |it| it.clipped([0.0; 2], [64.0; 2], draw));
    assert!(area(&clipped) > 100.0 && clipped.rgba() == paint(64, draw).rgba());
}

#[test]
fn every_boundary_has_a_caret_that_a_click_finds_and_the_arrows_reach() {
    let pieces = ["H", "fi", "e\u{301}", " ", " ", "\n", "אב", "سلام", "12", "-", "日", "👩‍🚀", "\t"];
    let (mut random, fonts) = (fastrand::Rng::with_seed(3), fonts(&[HEBREW, ARABIC, CJK, EMOJI]));
    for _ in 0..1500 {
        let text: String = (0..random.usize(..10)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let align = [Align::Start, Align::Center, Align::Justify][random.usize(..3)];
        let width = [40.0, 90.0, f32::INFINITY][random.usize(..3)];
        let block = fonts.block(&text.as_str().into(), TextStyle::new(20.0).wrap(width).align(align));
        let boundaries: Vec<usize> = text.grapheme_indices(true).map(|it| it.0).chain([text.len()]).collect();
        for &index in &boundaries {
            let (top, height) = block.caret(index);
            let found = block.index_at(top + Vec2::Y * height / 2.0);
            let hangs = text[..index].ends_with([' ', '\t']) && width.is_finite();
            assert!(found == index || hangs && boundaries.contains(&found), "{text:?} in {width} at {index}");
            let steps = [TextBlock::left_of, TextBlock::right_of];
            let is_reached = boundaries
                .iter()
                .any(|&from| from != index && steps.iter().any(|step| step(&block, from) == index));
            assert!(is_reached || text.is_empty(), "{text:?} in {width} at {index}");
        }
    }
}

#[test]
fn any_text_size_width_and_index_are_harmless() {
    let pieces = [
        "a", "א", " ", "\r", "\n", "\0", "\u{2028}", "\u{202e}", "\u{2067}", "\u{301}", "\u{200d}", "\u{600}",
    ];
    let numbers = [0.0, -1.0, 1e-30, 14.0, 14.0, 50.0, 1e30, f32::INFINITY, f32::NAN];
    let (mut random, mut canvas) = (fastrand::Rng::with_seed(4), Canvas::new("world"));
    for _ in 0..5000 {
        let [size, other, width, x] = [(); 4].map(|()| numbers[random.usize(..numbers.len())]);
        let [plain, marked] = [(); 2].map(|()| -> String {
            (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect()
        });
        let text = RichText::from(plain).span(marked, SpanStyle::new().size(other).bold().underline());
        let style = TextStyle::new(size).align(Align::Justify).max_lines(random.usize(..9));
        let mut block = canvas.fonts().block(&text, style);
        let height = block.height_at(width);
        block.set_width(width);
        assert_eq!(height, block.size().y, "{text:?} in {width}");
        let (from, to) = (random.usize(..30), random.usize(..30));
        assert!(
            block.caret(from).0.is_finite() && block.selection(from..to).iter().all(|it| it.1.is_finite())
        );
        for index in
            [block.index_at([x, other]), block.left_of(from), block.right_of(from), block.line_at(to).end]
        {
            assert!(text.as_str().is_char_boundary(index), "{text:?} at {index}");
        }
        canvas.text_block(&block, [0.0; 2], Color::WHITE).opacity(x);
    }
}

#[test]
fn rich_text_in_several_scripts_looks_as_it_did() {
    let (fonts, span, style) =
        (fonts(&[ARABIC, CJK, EMOJI]), SpanStyle::new(), TextStyle::new(16.0).wrap(232.0));
    let rich = RichText::from("Plain, ")
        .span("bold, ", span.bold())
        .span("italic, ", span.italic())
        .span("large, ", span.size(26.0).color(Color::hex(0xffcc66)))
        .span("a link that wraps", span.underline().color(Color::hex(0x66ccff)))
        .plain(", ")
        .span("gone", span.strikethrough())
        .span(" 太字 غامق", span.bold());
    let cut = [
        "The quick brown fox jumps over the dog",
        "نص عربي طويل لا يتسع له هذا السطر الضيق أبدا",
        "これは一行に収まらない長い日本語の文です",
        &"😀👩‍🚀🇯🇵".repeat(6),
    ];
    let canvas = Canvas::new("world").clear(Color::hex(0x182030));
    let picture = paint_with(&mut renderer(240, 168), canvas, |canvas| {
        canvas.text_block(&fonts.block(&rich, style), [4.0, 0.0], Color::WHITE);
        for (row, text) in cut.into_iter().enumerate() {
            let corner = [4.0, 80.0 + 21.0 * row as f32];
            canvas.text_block(&fonts.block(&text.into(), style.max_lines(1)), corner, Color::WHITE);
        }
    });
    assert_snapshot("text_blocks", &picture);
}
