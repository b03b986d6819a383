use super::parts::{Part, Parts, Settings, several_passes};
use super::settings::settings;
use super::{Effect, INPUT};
use crate::Frame;
use crate::renderable::Declaration;

/// A Gaussian blur, whose cost does not grow with its radius. Beyond the edges, it sees the outermost pixels.
///
/// ```
/// # use patchlight_render::*;
/// let mut frame = Frame::new();
/// let backdrop = frame.add(Blur::new("backdrop").reads("below").radius(12.0));
/// frame[backdrop].set_radius(4.0);
/// frame.check()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blur {
    declaration: Declaration,
    settings: Settings,
    frame: Box<Frame>,
}

several_passes!(Blur);

impl Blur {
    /// A blur that has yet to be told what it [reads](Self::reads).
    pub fn new(name: &str) -> Self {
        let settings = Settings::new(&Self::default_settings());
        Self { declaration: Declaration::new(name), settings, frame: Box::default() }.with(|_| {})
    }

    settings! {
        radius, set_radius, radius_from: f32 = 8.0, 0.0..=64.0,
            "the standard deviation in logical pixels, as in CSS; light spreads about three times as far";
    }

    fn build(&self, frame: &mut Frame) {
        let part = |name: &str, input: &str| {
            let main =
                format!("@fragment fn main(pixel: Pixel) -> @location(0) vec4f {{ return {name}(pixel); }}");
            Part::new(name, &format!("{}{main}", include_str!("blur.wgsl")), input, &[]).follows(&["radius"])
        };
        frame.add(part("across", INPUT).sized(&self.declaration, 0));
        frame.add(part("down", "across").sized(&self.declaration, 0));
        frame.add(part("spread", "down").last(&self.declaration));
        frame.output("spread");
    }
}
