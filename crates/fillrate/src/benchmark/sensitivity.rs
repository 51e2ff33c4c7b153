//! Runs each assumed constant of each chip at both ends of its plausible range, one constant at a time.

use super::rerun::Rerun;
use crate::Result;
use fillrate_chip::{Chip, Constant, Definition, Group, Key, Origin, Value};
use fillrate_report::{Effect, Run, Sensitivity};

/// A constant matters if it can change the frame rate by this share.
const NOTICEABLE: f64 = 0.01;

/// The sensitivity of each run.
pub(super) fn measure(runs: &[Run], rerun: &Rerun) -> Result<Vec<Sensitivity>> {
    let effects = runs.iter().map(|run| effects(run, rerun)).collect::<Result<Vec<_>>>()?;
    let judge = |index: usize| {
        let mut sensitivity = Sensitivity::default();
        for (key, effect) in &effects[index] {
            let mut effect = effect.clone();
            for (rival, rival_effects) in runs.iter().zip(&effects).filter(|(run, _)| run.label != runs[index].label) {
                // The chips share a PC, so its constants move for the rival too.
                let shared = rival_effects.iter().find(|(other, _)| key.group() == Group::Host && other == key);
                let rival_fps = shared.map_or([Some(rival.speed().fps); 2], |(_, effect)| effect.fps);
                let lead = runs[index].speed().fps - rival.speed().fps;
                let mut ends = effect.fps.into_iter().zip(rival_fps).filter_map(|(ours, theirs)| Some(ours? - theirs?));
                if ends.any(|lead_at_end| lead_at_end * lead < 0.0) {
                    effect.flips.push(rival.label.clone());
                }
            }
            effect.matters = effect.change >= NOTICEABLE || !effect.flips.is_empty();
            sensitivity.constants.push(effect);
        }
        sensitivity.constants.sort_by(|a, b| b.change.total_cmp(&a.change));
        sensitivity
    };
    Ok((0..runs.len()).map(judge).collect())
}

/// What each assumed constant does to one run, without regard to its rivals.
fn effects(run: &Run, rerun: &Rerun) -> Result<Vec<(&'static Key, Effect)>> {
    let (mut effects, mut chips, mut places) = (Vec::new(), Vec::new(), Vec::new());
    let fps = run.speed().fps;
    for Constant { key, value, origin, .. } in Definition::of(&run.chip).constants() {
        let (Origin::Assumed, Value::Number(value), Some(range)) = (origin, value, key.plausible()) else { continue };
        let mut effect = Effect::default();
        (effect.key, effect.value, effect.range) = (key.path(), value, range.into());
        for (end, limit) in effect.range.into_iter().enumerate() {
            if limit == value {
                effect.fps[end] = Some(fps);
            } else if let Some(chip) = with_key(&run.chip, key, limit) {
                chips.push(chip);
                places.push((effects.len(), end));
            }
        }
        effects.push((key, effect));
    }
    for ((index, end), seconds) in places.into_iter().zip(rerun.frame_seconds(&chips)?) {
        let (_, effect) = &mut effects[index];
        effect.fps[end] = Some(1.0 / seconds);
        effect.change = effect.change.max((run.rated.frame_seconds() / seconds - 1.0).abs());
    }
    Ok(effects)
}

/// The chip with one key changed, unless that is impossible.
fn with_key(chip: &Chip, key: &Key, value: f64) -> Option<Chip> {
    let mut chip = chip.clone();
    chip.set(key.path(), &value.to_string()).and_then(|()| chip.validate()).ok()?;
    Some(chip)
}
