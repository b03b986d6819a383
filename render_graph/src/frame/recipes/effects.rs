//! The effects. Each setting is a value, or the name of a parameter to follow.

use patchlight_files::Result;
use patchlight_graph::{Node, Recipe, Registry, Subgraph};

use super::{Keys, Payload, SharedAssets, declare, node, param_value};
use crate::renderable::effect::{Effect, INPUT, Parts};
use crate::renderable::shader::Setting;
use crate::renderable::{Entry, Kind};
use crate::{Bloom, Blur, Fxaa, Grade, ToneCurve, ToneMap, Vignette};

pub(super) fn register(registry: &mut Registry<Payload>, assets: &SharedAssets) {
    let assets = assets.clone();
    // Each has WGSL of its own in every pass, which weighs as much as a few plain nodes.
    registry.add(Recipe::subgraph("blur", |keys| several_passes(Blur::new(keys.name()), keys)).counts_as(16));
    registry.add(Recipe::subgraph("bloom", bloom).counts_as(100));
    registry.add(Recipe::new("tonemap", tone_map));
    registry.add(Recipe::new("grade", move |keys| grade(keys, &assets)));
    registry.add(Recipe::new("fxaa", |keys| one_pass(Fxaa::new(keys.name()), keys)));
    registry.add(Recipe::new("vignette", |keys| one_pass(Vignette::new(keys.name()), keys)));
}

fn bloom(keys: Keys<'_, '_>) -> Result<Subgraph<Payload>> {
    let mut bloom = Bloom::new(keys.name());
    if let Some(levels) = keys.get("levels") {
        bloom = bloom
            .levels(levels.whole((*Bloom::LEVELS.start()).into()..=(*Bloom::LEVELS.end()).into())? as u32);
    }
    several_passes(bloom, keys)
}

fn tone_map(keys: Keys<'_, '_>) -> Result<Node<Payload>> {
    let curve = keys.get("curve").map(|curve| curve.choice(ToneCurve::NAMED)).transpose()?;
    one_pass(ToneMap::new(keys.name()).curve(curve.unwrap_or_default()), keys)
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
