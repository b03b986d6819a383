use super::*;

const NOTO: &[u8] = include_bytes!("../../../fonts/NotoSans-Subset.ttf");

fn words(numbers: impl IntoIterator<Item = u16>) -> Vec<u8> {
    numbers.into_iter().flat_map(u16::to_be_bytes).collect()
}

/// Where the directory has a table's offset and length.
fn record(tag: &[u8]) -> usize {
    (12..).step_by(16).find(|&at| &NOTO[at..at + 4] == tag).expect("the font has that table") + 8
}

fn table(tag: &[u8]) -> usize {
    u32::from_be_bytes(std::array::from_fn(|byte| NOTO[record(tag) + byte])) as usize
}

/// The built-in font with other tables in the place of its own.
fn noto_with(tables: &[(&[u8], Vec<u8>)]) -> Vec<u8> {
    let mut font = NOTO.to_vec();
    for (tag, table) in tables {
        let place = [font.len(), table.len()].map(|number| (number as u32).to_be_bytes());
        font[record(tag)..][..8].copy_from_slice(place.as_flattened());
        font.extend(table);
    }
    font
}

fn load(font: Vec<u8>) -> Result<Font> {
    Fonts::new().load(&Files::embedded([("a.ttf", font)]), "a.ttf")
}

#[test]
fn a_collection_that_claims_billions_of_fonts_is_refused() {
    let mut header = b"ttcf\0\x01\0\0\x0f\xff\xff\xff".to_vec();
    header.resize(64, 0);
    assert_says(load(header), &["a.ttf", "268435455 fonts"]);
}

#[test]
fn names_that_share_their_bytes_count_each_time() {
    // 5,000 family names, which are all the same 60,000 bytes.
    let records = [3, 1, 0x409, 1, 60_000, 0].repeat(5000);
    let table = words([0, 5000, 60_006].into_iter().chain(records).chain([0x41; 30_000]));
    assert_says(load(noto_with(&[(b"name", table)])), &["a.ttf", "names", "limit of 64 MiB"]);
}

#[test]
fn glyphs_that_double_are_refused() {
    // Each has a box, and then the next glyph twice. All flags say that the offsets are bytes.
    let glyph = |next: u16| [u16::MAX, 0, 0, 9, 9, 0x22, next, 0, 0x02, next, 0];
    let places = words((0..=30).map(|glyph| 11 * glyph));
    let mut font = noto_with(&[(b"glyf", words((1..=30).flat_map(glyph))), (b"loca", places)]);
    font[table(b"head") + 50..][..2].fill(0);
    assert_says(load(font), &["a.ttf", "glyph 0", "too many other glyphs"]);
}

#[test]
fn an_emoji_whose_picture_claims_to_be_huge_is_left_out() {
    // One strike of 20 pixels to the em, in which every glyph is the start of a PNG of 500,000 by 500,000.
    let glyphs = u16::from_be_bytes([NOTO[table(b"maxp") + 4], NOTO[table(b"maxp") + 5]]) as u32;
    let side = 500_000_u32.to_be_bytes();
    let picture = [&b"\0\0\0\0png \x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"[..], &side, &side].concat();
    let offsets = (0..=glyphs).map(|glyph| 8 + 4 * glyphs + glyph * picture.len() as u32);
    let mut strikes = words([1, 1, 0, 1, 0, 12, 20, 72]);
    strikes.extend(offsets.flat_map(u32::to_be_bytes).chain(picture.repeat(glyphs as usize)));
    // The directory is sorted, and this table's name sorts as that of the last.
    let mut font = NOTO.to_vec();
    let last = 12 + 16 * (usize::from(NOTO[5]) - 1);
    let place = [font.len(), strikes.len()].map(|number| (number as u32).to_be_bytes());
    font[last..][..4].copy_from_slice(b"sbix");
    font[last + 8..][..8].copy_from_slice(place.as_flattened());
    font.extend(strikes);
    assert_text_is_left_out(font, 20.0);
}

#[test]
fn a_glyph_of_many_ems_is_left_out_and_the_rest_is_drawn() {
    // With 16 units to the em in place of 1,000, a letter at this size has 300 million pixels.
    let mut font = NOTO.to_vec();
    font[table(b"head") + 18..][..2].copy_from_slice(&16_u16.to_be_bytes());
    assert_text_is_left_out(font, 384.0);
}

#[track_caller]
fn assert_text_is_left_out(font: Vec<u8>, size: f32) {
    let mut frame = Frame::new();
    let world = frame.add(Canvas::new("world").clear(Color::BLACK));
    frame.output("world");
    let style = TextStyle::new(size).font(frame[world].fonts().add(font).expect("only its glyphs are wrong"));
    frame[world].text("WM@%#&QGOD", [0.0, 0.0], style, Color::WHITE);
    frame[world].rect([0.0, 0.0], [2.0, 4.0], Color::WHITE);
    let picture = shoot(&mut renderer(32, 32), &mut frame);
    assert_pixel(&picture, 0, 0, [1.0; 4]);
    assert_eq!(picture.rgba().chunks(4).filter(|pixel| pixel[0] > 0).count(), 2 * 4);
}
