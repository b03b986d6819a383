use patchlight::files::Text;

use super::*;

fn play(frame_rate: u32) -> Result<Headless<Game>> {
    let mut test = app().headless()?;
    test.set_frame_rate(frame_rate)?;
    test.replay(&Trace::parse(&Text::new("run.txt", include_str!("run.txt")))?);
    test.step(39 * frame_rate).map(|()| test)
}

#[test]
fn a_recorded_match_has_returns_and_the_same_winner_at_two_frame_rates() -> Result<()> {
    let (one, other) = (play(4)?, play(5)?);
    let Game { score, returns, .. } = *one.game();
    assert!(one.game().winner().is_some() && returns > 0, "{score:?} after {returns} returns");
    assert_eq!((other.game().score, other.game().returns), (score, returns));
    assert!(one.sound().iter().any(|sample| sample.abs() > 0.1));
    Ok(())
}

#[test]
fn the_cheat_code_serves_three_balls_and_a_pause_holds_them() -> Result<()> {
    let mut test = app().size(112, 70).headless()?;
    test.set_frame_rate(4)?;
    for key in "Up Up Down Down Left Right Left Right B A Enter Escape".split(' ') {
        test.tap(key.parse::<Button>()?);
        test.step(1)?;
    }
    test.step(20)?;
    assert_eq!(test.game().score, [0, 0]);
    test.tap(Button::ESCAPE);
    test.step(1)?;
    test.press(Button::W);
    test.step(9)?;
    assert_eq!(test.game().score[1] + test.game().returns, 3);
    Ok(())
}
