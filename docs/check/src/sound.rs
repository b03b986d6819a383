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
