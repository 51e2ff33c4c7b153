//! Sorts a sweep's runs by what is drawn, since only runs of one log in one mode can share a reading.

use super::Sweep;
use super::vary::{self, Setting, Step};
use crate::runner::distinct_labels;
use crate::{Log, Result};
use fillrate_chip::{Chip, ChipSpec};
use fillrate_gpu::{Gpu, Options};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

/// The logs in one mode and with one set of scene parameters, and the chips that run them so.
pub(super) struct Workload {
    pub logs: Vec<Log>,
    pub options: Options,
    pub variants: Vec<Variant>,
}

/// A chip at one combination of the varied values.
pub(super) struct Variant {
    pub label: String,
    pub varied: Vec<(String, String)>,
    pub chip: Chip,
}

/// Every run of a sweep, checked.
pub(super) fn workloads(sweep: &Sweep) -> Result<Vec<Workload>> {
    let load = |spec: &ChipSpec| {
        let chip = spec.load_unvalidated(&sweep.settings)?;
        Ok((spec.label(&chip), chip))
    };
    let bases = sweep.chips.iter().map(load).collect::<Result<Vec<_>>>()?;
    let combinations = vary::combinations(&sweep.vary);

    let (mut workloads, mut places) = (Vec::new(), HashMap::new());
    for ((spec, (_, base)), label) in sweep.chips.iter().zip(&bases).zip(distinct_labels(&bases)) {
        let mut in_host = HashMap::from([(None, base.clone())]);
        for steps in &combinations {
            // A PC lies below what a chip file spells out, so the chip is loaded afresh for each.
            let host = settings(steps).find(|setting| matches!(setting, Setting::Host(_))).map(Setting::value);
            let mut chip = match in_host.entry(host) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => {
                    let spec = spec.clone().with_override("host", new.key().as_deref().unwrap_or_default());
                    new.insert(spec.load_unvalidated(&sweep.settings)?).clone()
                }
            };
            for setting in settings(steps) {
                if let Setting::Key { name, value } = setting {
                    chip.set(name, value)?;
                }
            }
            chip.validate()?;

            let drawn: Vec<_> = settings(steps).filter(|setting| !setting.is_of_chip()).map(Setting::value).collect();
            let place = *places.entry(drawn).or_insert(workloads.len());
            if place == workloads.len() {
                workloads.push(Workload::new(sweep, steps, &chip)?);
            }
            let varied = sweep.vary.iter().zip(steps).map(|(vary, step)| vary.describe(step)).collect();
            workloads[place].variants.push(Variant { label: label.clone(), varied, chip });
        }
    }
    Ok(workloads)
}

fn settings<'a>(steps: &[&'a Step]) -> impl Iterator<Item = &'a Setting> {
    steps.iter().flat_map(|step| &step.0)
}

impl Workload {
    fn new(sweep: &Sweep, steps: &[&Step], chip: &Chip) -> Result<Self> {
        let (mut logs, mut options) = (sweep.logs.clone(), sweep.options.clone());
        for setting in settings(steps) {
            match setting {
                &Setting::Size(width, height) => options.size = Some((width, height)),
                &Setting::ColorBits(bits) => options.color_bits = Some(bits),
                &Setting::TextureBits(bits) => options.texture_bits = Some(bits),
                Setting::Scene { parameter, value } => {
                    logs = logs.into_iter().map(|log| log.with_parameter(parameter, value)).collect::<Result<_>>()?;
                }
                Setting::Key { .. } | Setting::Host(_) => {}
            }
        }
        // A size past the limit is refused now, and not after the runs before it.
        let mut trial = options.clone();
        trial.threads = 1;
        Gpu::new(chip, &trial)?;
        Ok(Self { logs, options, variants: Vec::new() })
    }
}
