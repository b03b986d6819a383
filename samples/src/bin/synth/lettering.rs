//! Just enough of a stroke font for the keys and the title.

use patchlight::prelude::*;

/// Strokes, parted by spaces. Each pair of digits is a point: x from 0 to 6, and y from 0 down to 8.
fn strokes(letter: char) -> &'static str {
    match letter {
        'A' => "083068 1555",
        'C' => "6140201103051728486867",
        'D' => "003051636557380800",
        'E' => "60101868 1454",
        'F' => "601018 1454",
        'G' => "614020110305172848676434",
        'H' => "0008 6068 0464",
        'I' => "3038",
        'J' => "5056473828170706",
        'K' => "1018 6015 2468",
        'L' => "101868",
        'O' => "20405163655748281705031120",
        'P' => "181040516263544515",
        'S' => "514020111223445557482817",
        'T' => "0060 3038",
        'U' => "0005172848576560",
        'W' => "0018325860",
        'Y' => "003460 3438",
        ';' => "3232 3628",
        _ => "",
    }
}

/// Draws `text` around `center`.
pub fn write(canvas: &mut Canvas, text: &str, center: Vec2, height: f32, color: Color) {
    let advance = |letter| height * if letter == 'I' { 0.75 } else { 1.35 };
    let mut left = center.x - text.chars().map(advance).sum::<f32>() / 2.0;
    for letter in text.chars() {
        let middle = vec2(left + advance(letter) / 2.0, center.y);
        left += advance(letter);
        let point = |digits: &[u8]| {
            let grid = vec2(f32::from(digits[0] - b'0'), f32::from(digits[1] - b'0'));
            middle + (grid - vec2(3.0, 4.0)) * height / 8.0
        };
        for stroke in strokes(letter).split(' ') {
            for ends in stroke.as_bytes().windows(4).step_by(2) {
                canvas.line(point(&ends[..2]), point(&ends[2..]), 1.5, color);
            }
        }
    }
}
