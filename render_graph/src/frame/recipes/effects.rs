//! The effects. Each setting is a value, or the name of a parameter to follow.

use patchlight_files::Result;
use patchlight_graph::{Description, Key, KeyKind, Node, Recipe, Registry, Subgraph};

use super::keys::{mip_keys, shared_keys, size_of_key};
use super::{Keys, Payload, SharedAssets, declare, node, param_value};
use crate::renderable::effect::{Effect, INPUT, Parts};
use crate::renderable::shader::Setting;
use crate::renderable::{Entry, Kind};
use crate::{Bloom, Blur, Fxaa, Grade, ToneCurve, ToneMap, Vignette};

pub(super) fn register(registry: &mut Registry<Payload>, assets: &SharedAssets) {
    let assets = assets.clone();
    // Each has WGSL of its own in every pass, which weighs as much as a few plain nodes.
    let blur = describe::<Blur>("blur", "a Gaussian blur", None);
    registry.add(Recipe::subgraph(blur, |keys| several_passes(Blur::new(keys.name()), keys)).counts_as(16));

    let levels = KeyKind::Whole((*Bloom::LEVELS.start()).into()..=(*Bloom::LEVELS.end()).into());
    let levels = Key::new("levels", levels, "how often the picture is halved; each doubles the glow's reach");
    let levels = levels.default(i64::from(Bloom::USUAL_LEVELS));
    let glow = describe::<Bloom>("bloom", "its input, with a glow around all that is bright", Some(levels));
    registry.add(Recipe::subgraph(glow, bloom).counts_as(100));

    let curve =
        Key::new("curve", KeyKind::choice(ToneCurve::NAMED), "how light is compressed").default("aces");
    let tone = describe::<ToneMap>("tonemap", "brings bright light into the range of a screen", Some(curve));
    registry.add(Recipe::new(of_one_pass(tone), tone_map));

    let path = Key::new("path", KeyKind::Path, "a `.cube` file or a PNG strip").required();
    let look = describe::<Grade>("grade", "colour grading by a look-up table", Some(path));
    registry.add(Recipe::new(of_one_pass(look), move |keys| grade(keys, &assets)));

    let fxaa = describe::<Fxaa>("fxaa", "smooths jagged edges", None);
    registry.add(Recipe::new(of_one_pass(fxaa), |keys| one_pass(Fxaa::new(keys.name()), keys)));

    let vignette = describe::<Vignette>("vignette", "fades the picture towards its corners", None);
    registry.add(Recipe::new(of_one_pass(vignette), |keys| one_pass(Vignette::new(keys.name()), keys)));
}

/// `fixed` is a key that cannot follow a parameter.
fn describe<E: Effect>(name: &str, summary: &'static str, fixed: Option<Key>) -> Description {
    let input = Key::new(INPUT, KeyKind::Source, "the target that it works on").required();
    Description::new(name, summary).key(input).keys(fixed).keys(E::keys()).keys(shared_keys())
}

fn of_one_pass(description: Description) -> Description {
    description.key(size_of_key()).keys(mip_keys())
}

fn bloom(keys: Keys<'_, '_>) -> Result<Subgraph<Payload>> {
    let levels = keys.value("levels")?.number()? as u32;
    several_passes(Bloom::new(keys.name()).levels(levels), keys)
}

fn tone_map(keys: Keys<'_, '_>) -> Result<Node<Payload>> {
    let curve = keys.value("curve")?.choice(ToneCurve::NAMED)?;
    one_pass(ToneMap::new(keys.name()).curve(curve), keys)
}

fn grade(keys: Keys<'_, '_>, assets: &SharedAssets) -> Result<Node<Payload>> {
    let (files, path) = (keys.files(), keys.require("path")?);
    let lut = assets.lock().table(files, path)?;
    Ok(one_pass(Grade::from_lut(keys.name(), &lut), keys)?.detail(path.text()?))
}

fn one_pass(mut effect: impl Effect + Kind, keys: Keys<'_, '_>) -> Result<Node<Payload>> {
    read_settings(&mut effect, keys)?;
    node(keys, Entry::new(effect))
}

fn several_passes(mut effect: impl Parts, keys: Keys<'_, '_>) -> Result<Subgraph<Payload>> {
    read_settings(&mut effect, keys)?;
    declare(keys, effect.declaration_mut())?;
    effect.rebuild();
    Ok(effect.into_frame().into_file_part(keys.location())?)
}

fn read_settings<E: Effect>(effect: &mut E, keys: Keys<'_, '_>) -> Result<()> {
    let input = keys.require(INPUT)?;
    if input.is_list() {
        return Err(input.error("an effect reads one target; stack several in a `composite`"));
    }
    keys.wire(INPUT, input);
    for &name in E::SETTINGS {
        let Some(value) = keys.get(name) else { continue };
        if value.is_text() {
            keys.wire(&effect.open(name), value);
        } else if let Some(Setting::Own(own)) = effect.setting_mut(name) {
            own.assign(name, param_value(value)?).map_err(|error| value.error(error.message()))?;
        }
    }
    Ok(())
}
