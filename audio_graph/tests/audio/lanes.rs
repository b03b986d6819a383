//! The lane functions, through a node of the kind that a user would write.

use patchlight_audio::*;

use crate::listen::*;

struct Function<const WHICH: usize>;

impl<const WHICH: usize> LaneNode<2> for Function<WHICH> {
    const INLETS: [Inlet; 2] = [Inlet::sound("from"), Inlet::signal("step", 0.0)];
    type Coefficients<L: Lanes> = ();
    type State<L: Lanes> = L;

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("function")
    }

    fn prepare<L: Lanes>(&self, _: [L; 2], _: &LaneContext<L>) {}

    fn tick<L: Lanes>(&self, [from, step]: [L; 2], _: &(), count: &mut L) -> L {
        let x = from + step * std::mem::replace(count, *count + 1.0);
        match WHICH {
            0 => x.sin_turns(),
            1 => x.exp2(),
            2 => x.log2(),
            3 => x.tanh(),
            5 => x.sqrt().clamp(0.25, 2.0),
            6 => x.sqrt().min(2.0),
            _ => x.tan_fraction().0 / x.tan_fraction().1,
        }
    }
}

/// The function at 4,096 points, as pairs of an argument and a result.
fn table<const WHICH: usize>(from: f32, step: f32) -> impl Iterator<Item = (f64, f64)> {
    let results = render(4096, |patch| patch.signal(from).through(Function::<WHICH>).with("step", step));
    results.into_iter().enumerate().map(move |(at, result)| ((from + step * at as f32).into(), result.into()))
}

#[test]
fn the_elementary_functions_are_as_exact_as_they_say() {
    let worst = |errors: &mut dyn Iterator<Item = f64>| errors.map(f64::abs).fold(0.0, f64::max);
    let errors = [
        (worst(&mut table::<0>(-2.0, 0.001).map(|(x, y)| y - (x * std::f64::consts::TAU).sin())), 3e-7),
        (worst(&mut table::<1>(-20.0, 0.01).map(|(x, y)| y / x.exp2() - 1.0)), 2e-7),
        (worst(&mut table::<2>(0.004, 0.06).map(|(x, y)| y - x.log2())), 1e-6),
        (worst(&mut table::<3>(-20.0, 0.01).map(|(x, y)| y - x.tanh())), 2e-7),
        (worst(&mut table::<4>(0.0, 0.000_383).map(|(x, y)| y.atan() - x)), 2e-5),
    ];
    assert!(errors.iter().all(|(error, limit)| error < limit), "{errors:?}");
}

#[test]
fn a_clamp_and_a_minimum_leave_no_nan_on_any_processor() {
    for ((x, clamped), (_, least)) in table::<5>(-16.0, 0.007_812_5).zip(table::<6>(-16.0, 0.007_812_5)) {
        let root = f64::from((x as f32).sqrt());
        let expected = if x < 0.0 { (0.25, 2.0) } else { (root.clamp(0.25, 2.0), root.min(2.0)) };
        assert_eq!((clamped, least), expected, "at {x}");
    }
}
