use patchlight::audio::*;
use patchlight::prelude::{Duration, Vec3};

use crate::{Outcome, any};

pub fn audio() -> Outcome {
    given! { audio: Audio; lead: Poly; }
    include!(page!("audio"))
}

pub fn devices() -> Outcome {
    given! { patch: Patch; }
    include!(page!("devices"))
}

pub fn midi() -> Outcome {
    given! { audio: Audio; files: Files; }
    include!(page!("midi"))
}

pub fn sounds() -> Outcome {
    given! { files: Files; ship, bullet: Vec3; }
    include!(page!("sounds"))
}

pub fn show() -> Outcome {
    use patchlight::prelude::*;
    use patchlight::render::Renderer;
    use patchlight::show;

    given! { cx: &mut Context; audio: Audio; frame: Frame; renderer: Renderer; time: f32; }
    include!(page!("show"))
}
