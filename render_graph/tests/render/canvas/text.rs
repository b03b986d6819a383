use patchlight_files::Files;

use super::*;

const WHITE: Color = Color::WHITE;
pub(super) const ARABIC: &str = "truetype/noto/NotoSansArabic-Regular.ttf";
pub(super) const CJK: &str = "opentype/noto/NotoSansCJK-Regular.ttc";
pub(super) const EMOJI: &str = "truetype/noto/NotoColorEmoji.ttf";

pub(super) fn noto(fonts: &Fonts, file: &str) -> Font {
    fonts.load(&Files::folder("/usr/share/fonts"), file).expect("scripts/test installs the Noto fonts")
}

/// The least and the greatest corner of the pixels that are over half covered.
pub(super) fn ink(picture: &Picture) -> [[u32; 2]; 2] {
    let all = (0..picture.width()).flat_map(|x| (0..picture.height()).map(move |y| glam::uvec2(x, y)));
    let inked = all.filter(|at| picture.pixel(at.x, at.y).is_some_and(|pixel| pixel[3] > 127));
    let bounds =
        [inked.clone().reduce(glam::UVec2::min), inked.reduce(glam::UVec2::max).map(|most| most + 1)];
    bounds.map(|corner| corner.expect("something was drawn").into())
}

#[test]
fn a_letter_has_the_measures_that_its_font_file_gives() {
    // In thousandths of an em, Noto Sans's H advances 741, has bearings of 97 and is 714 high. The ascent is 1069
    // and the descent 293, centred on the line.
    assert_eq!(Fonts::new().measure("HH\nH", 100.0), glam::vec2(149.0, 250.0));
    let mut renderer = renderer(400, 520);
    for size in [100.0, 500.0] {
        let got = ink(&paint_with(&mut renderer, Canvas::new("world"), |it| {
            _ = it.text("H", [0.0; 2], size, WHITE)
        }));
        let baseline = 0.625 + (1.069 - 0.293) / 2.0;
        for (got, want) in got.as_flattened().iter().zip([0.097, baseline - 0.714, 0.644, baseline]) {
            assert!(
                (*got as f32 / size - want).abs() < 0.015,
                "{got} at size {size}, and wanted {want} of that"
            );
        }
    }
}

#[test]
fn a_text_does_not_wrap_in_its_measured_width() {
    let fonts = Fonts::new();
    for size in (80..400).map(|tenths| tenths as f32 / 10.0) {
        let (text, style) = ("Wrap the very last word", TextStyle::new(size));
        let measured = fonts.measure(text, style);
        assert_eq!(measured, measured.ceil());
        assert_eq!(fonts.measure(text, style.wrap(measured.x)), measured);
        assert!(fonts.measure(text, style.wrap(measured.x - 1.1)).y > 1.8 * measured.y);
    }
}

#[test]
fn text_at_a_fractional_scale_is_as_sharp_as_at_its_own_size() {
    let draw = |scale: f32, zoom: f32, y: f32| {
        let mut renderer = renderer(120, 48);
        renderer.set_scale_factor(scale);
        paint_with(&mut renderer, Canvas::new("world"), |canvas| {
            canvas.set_camera(Camera2d::new([0.0, 0.0], [120.0 / scale, 48.0 / scale]).zoom(zoom));
            canvas.text("Hill EFT", glam::vec2(-50.0, y) / (scale * zoom), 20.0 / (scale * zoom), WHITE);
        })
    };
    let plain = draw(1.0, 1.0, -20.0);
    assert!(plain.rgba().chunks(4).filter(|pixel| pixel[3] == 255).count() > 80);
    for (scale, zoom, y) in [(1.25, 1.0, -20.0), (1.5, 1.0, -20.4), (1.0, 0.7, -20.3)] {
        assert!(draw(scale, zoom, y).rgba() == plain.rgba(), "at scale {scale} and zoom {zoom}");
    }
}

#[test]
fn text_keeps_its_place_and_weight_under_a_zoom_and_is_sharp_again_at_rest() {
    let draw = |canvas: &mut Canvas, zoom: f32| {
        canvas.set_camera(Camera2d::new([0.0, 0.0], [160.0, 60.0]).zoom(zoom));
        canvas.text("Hill EFT", [-40.0, -14.0], 20.0, WHITE);
    };
    let (mut scene, mut fresh) = (Scene::new(Canvas::new("world"), 160, 60), renderer(160, 60));
    let mut sharp = |zoom: f32| paint_with(&mut fresh, Canvas::new("world"), |canvas| draw(canvas, zoom));
    let mut shoot = |zoom: f32| {
        draw(scene.canvas(), zoom);
        let before = scene.renderer.stats().passes;
        (scene.draw().passes - before, scene.renderer.screenshot().unwrap())
    };
    // A single step is no zoom.
    assert!([1.0, 1.03].into_iter().all(|zoom| shoot(zoom).1 == sharp(zoom)));
    for zoom in [1.06, 1.1, 1.1, 1.2, 1.27, 1.4, 1.6, 1.55] {
        let (got, want) = (shoot(zoom).1, sharp(zoom));
        assert!(got != want, "at {zoom} its glyphs were drawn for one frame");
        let edges = ink(&got).into_iter().flatten().zip(ink(&want).into_iter().flatten());
        assert!(edges.into_iter().all(|(got, want)| got.abs_diff(want) <= 1), "at {zoom}");
        assert!((area(&got) / area(&want) - 1.0).abs() < 0.1, "at {zoom}");
    }
    let resting = [(); 5].map(|()| shoot(1.55));
    assert_eq!(resting.each_ref().map(|it| it.0), [0, 0, 0, 1, 0]);
    assert!(resting[3].1 == sharp(1.55));
    // Nor is a cut.
    assert!([1.0, 1.6, 0.9].into_iter().all(|zoom| shoot(zoom).1 == sharp(zoom)));
}

#[test]
fn small_text_keeps_its_weight_as_a_zoom_starts_and_ends() {
    for size in [6.0, 8.0, 10.0, 12.0] {
        let mut scene = Scene::new(Canvas::new("world"), 120, 30);
        let weights = [0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8, 8, 8].map(|step| {
            let zoom = 1.03_f32.powi(step);
            scene.canvas().set_camera(Camera2d::new([42.0, 7.0], [120.0, 30.0]).zoom(zoom));
            scene.canvas().text("Hilg Wm score", [0.0; 2], size, WHITE);
            scene.draw();
            area(&scene.renderer.screenshot().unwrap()) / (zoom * zoom)
        });
        // At rest, a size is rounded to a quarter of a pixel.
        let is_steady = weights.iter().all(|weight| (weight / weights[0] - 1.0).abs() < 0.04);
        assert!(is_steady, "at size {size}: {weights:?}");
    }
}

#[test]
fn an_animated_size_takes_no_more_room_as_it_goes_on() {
    let mut scene = Scene::new(Canvas::new("world"), 64, 64);
    // These glyphs would fill about ten pages.
    let mut counts = (0..200).map(|step| {
        scene.canvas().text("ABCDEF", [0.0, -50.0], 100.0 + step as f32 / 4.0, WHITE);
        scene.draw().textures
    });
    let first = counts.next();
    assert_eq!(counts.last(), first);
    let fresh = paint(64, |it| _ = it.text("ABCDEF", [0.0, -50.0], 149.75, WHITE));
    assert!(scene.renderer.screenshot().unwrap().rgba() == fresh.rgba());
}

#[test]
fn a_full_atlas_grows_and_keeps_the_glyphs_of_a_still_canvas() {
    let mut scene = Scene::new(Canvas::new("world"), 64, 32);
    let busy = scene.frame.add(Canvas::new("busy").onto("world"));
    let mut pictures = [0, 1, 2, 3, 0].into_iter().map(|crowd| {
        scene.canvas().text("Still", [0.0, 0.0], 14.0, WHITE);
        scene.frame[busy].text("Early", [32.0, 0.0], 12.0, WHITE);
        for size in 0..2 * crowd {
            scene.frame[busy].text(
                "ABCDEFGHKMNOQRSUVW",
                [100.0, 0.0],
                (230 + 10 * crowd + size) as f32,
                WHITE,
            );
        }
        scene.frame[busy].text("Late", [32.0, 16.0], 13.0, WHITE);
        scene.shoot()
    });
    let first = pictures.next().unwrap();
    assert!(area(&first) > 100.0 && pictures.all(|picture| picture.rgba() == first.rgba()));
}

#[test]
fn lines_are_aligned_in_their_box() {
    let mut renderer = renderer(100, 40);
    let mut middle = |text: &str, style: TextStyle, origin: f32| {
        let draw =
            |it: &mut Canvas| _ = it.text(text, [100.0 * origin, 0.0], style, WHITE).origin([origin, 0.0]);
        let [least, most] = ink(&paint_with(&mut renderer, Canvas::new("world"), draw));
        (least[0] + most[0]) as f32 / 2.0
    };
    let (style, half) = (TextStyle::new(20.0), 7.41);
    for (align, want) in [(Align::Start, half), (Align::Center, 50.0), (Align::Right, 100.0 - half)] {
        assert!((middle("H", style.wrap(100.0).align(align), 0.0) - want).abs() <= 1.0);
    }
    assert!((middle("H", style, 1.0) - (100.0 - half)).abs() <= 1.0);
    assert!((middle("H\n\nHHH", style.align(Align::Right), 0.0) - 5.0 * half).abs() <= 1.0);
}

#[test]
fn other_scripts_and_emoji_come_from_added_fonts() {
    let fonts = Fonts::new();
    let lacking = fonts.measure("漢字", 20.0);
    for file in [ARABIC, CJK, EMOJI] {
        noto(&fonts, file);
    }
    assert_eq!((lacking.x, fonts.measure("漢字", 20.0).x), (24.0, 40.0), "two boxes, and then two full ems");
    let canvas = Canvas::with_fonts("world", &fonts).clear(Color::hex(0x182030));
    let picture = paint_with(&mut renderer(160, 128), canvas, |canvas| {
        let style = TextStyle::new(16.0).wrap(152.0);
        canvas.text(
            "Grüße, Ωμέγα, мир: a line that wraps.\nمرحبا 123 بالعالم\n漢字かな 한글",
            [4.0, 0.0],
            style,
            WHITE,
        );
        canvas.text("Hi 😀👩‍🚀❤️🇯🇵", [4.0, 90.0], 20.0, Color::hex(0x66ccff));
    });
    assert_snapshot("text_scripts", &picture);
}

#[test]
fn a_chosen_font_is_preferred_and_a_damaged_one_is_refused() {
    let fonts = Fonts::new();
    let serif = noto(&fonts, "opentype/noto/NotoSerifCJK-Bold.ttc");
    assert_ne!(fonts.measure("HHH", TextStyle::new(100.0).font(serif)).x, 223.0);
    assert_eq!(fonts.measure("HHH", 100.0).x, 223.0);
    assert_says(fonts.load(&Files::embedded([("bad.ttf", b"no font")]), "bad.ttf"), &["bad.ttf", "TrueType"]);
}

#[test]
fn system_fonts_are_used_only_when_asked_and_give_emoji_in_colour() {
    let fonts = Fonts::new();
    let yellow = |fonts: &Fonts| {
        let canvas = Canvas::with_fonts("world", fonts);
        let picture =
            paint_with(&mut renderer(32, 32), canvas, |it| _ = it.text("😀", [0.0; 2], 24.0, WHITE));
        picture.rgba().chunks(4).filter(|pixel| pixel[0] > 200 && pixel[2] < 100).count()
    };
    assert_eq!(yellow(&fonts), 0);
    fonts.add_system_fonts();
    assert!(yellow(&fonts) > 200);
}

#[test]
fn any_string_can_be_written() {
    let pieces = [
        "a", "א", "ب", " ", "\n", "\r", "\t", "\0", "\u{2029}", "\u{1c}", "\u{202e}", "\u{2067}", "\u{301}",
        "😀", "\u{200d}", "\u{fe0f}",
    ];
    let (mut random, fonts) = (fastrand::Rng::with_seed(1), Fonts::new());
    noto(&fonts, EMOJI);
    for _ in 0..2000 {
        let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let style =
            TextStyle::new(10.0).wrap([0.0, 15.0, f32::INFINITY][random.usize(..3)]).align(Align::Justify);
        assert!(fonts.measure(&text, style).is_finite(), "{text:?}");
    }
}

#[test]
fn a_font_with_damaged_bytes_is_refused_or_harmless() {
    let whole = std::fs::read("/usr/share/fonts/truetype/noto/NotoSansHebrew-Regular.ttf").unwrap();
    let (mut random, mut renderer, mut drawn) = (fastrand::Rng::with_seed(2), renderer(8, 8), 0);
    for _ in 0..300 {
        let (mut bytes, fonts) = (whole.clone(), Fonts::new());
        let reach = [600, whole.len()][random.usize(..2)];
        (0..reach / 100).for_each(|_| bytes[random.usize(..reach)] = random.u8(..));
        if let Ok(font) = fonts.add(bytes) {
            let style = TextStyle::new(14.0).font(font).wrap(50.0);
            let draw = |it: &mut Canvas| _ = it.text("שָׁלוֹם עולם abc", [0.0; 2], style, WHITE);
            paint_with(&mut renderer, Canvas::with_fonts("world", &fonts), draw);
            drawn += 1;
        }
    }
    assert!(drawn > 100, "only {drawn} were accepted");
}

#[test]
fn a_font_that_is_loaded_again_is_the_same_font() -> Result<()> {
    let fonts = Fonts::new();
    let add = |name: &str| fonts.load(&Files::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/fonts")), name);
    let [regular, bold] = ["NotoSans-Subset.ttf", "NotoSans-Bold-Subset.ttf"];
    assert_eq!(add(regular)?, add(regular)?);
    assert_ne!(add(regular)?, add(bold)?);
    Ok(())
}
