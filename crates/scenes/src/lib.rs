//! The built-in scenes of fillrate: command streams that are generated, and so need no file.
//!
//! ```
//! let scene = fillrate_scenes::open("overdraw,layers=3,frames=2")?;
//! let presents = scene.filter(|command| matches!(command, fillrate_stream::Command::Present(_)));
//! assert_eq!(presents.count(), 2);
//! # Ok::<(), fillrate_scenes::Error>(())
//! ```
//!
//! A scene gives the same commands on every machine: its arithmetic is IEEE and `libm`, its randomness a fixed hash.

mod arena;
mod calibration;
mod definition;
mod depth;
mod error;
mod kit;
mod offices;
mod parameter;
mod scene;
mod settings;
mod stencil;

pub use definition::{Definition, Key};
pub use error::Error;
pub use parameter::Parameter;
pub use scene::Scene;

/// Every scene, in the order in which it is listed.
static SCENES: &[&Definition] = &[
    &arena::SCENE,
    &depth::village::SCENE,
    &offices::SCENE,
    &depth::overdraw::SCENE,
    &depth::picket_fence::SCENE,
    &depth::z_order::SCENE,
    &depth::munsell::SCENE,
    &stencil::mark::SCENE,
    &stencil::fade::SCENE,
    &stencil::shadow_volumes::SCENE,
    &calibration::fill::SINGLE,
    &calibration::fill::MULTI,
    &calibration::serious_sam::SCENE,
    &calibration::triangle_rate::SCENE,
    &calibration::high_polygon::SCENE,
];

/// The built-in scenes.
pub fn list() -> impl Iterator<Item = &'static Definition> {
    SCENES.iter().copied()
}

/// Starts the scene that `spec` describes, as `NAME[,key=value…]`.
pub fn open(spec: &str) -> Result<Scene, Error> {
    spec.parse().map(Scene::new)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fillrate_stream::Command;

    #[test]
    fn every_scene_gives_the_same_whole_frames_twice() {
        for definition in list() {
            let spec = format!("{},frames=2", definition.name());
            let commands: Vec<_> = open(&spec).unwrap().collect();
            assert!(open(&spec).unwrap().eq(commands.iter().cloned()), "{spec}");
            assert!(matches!(commands.last(), Some(Command::Present(_))), "{spec}");
            assert_eq!(commands.iter().filter(|command| matches!(command, Command::Present(_))).count(), 2, "{spec}");
        }
    }

    #[test]
    fn every_default_is_a_value_that_could_be_typed() {
        for definition in list() {
            for parameter in definition.parameters() {
                let spec = format!("{},{}={}", definition.name(), parameter.name(), parameter.default());
                assert_eq!(spec.parse::<settings::Settings>().unwrap().to_string(), definition.name());
            }
        }
    }

    #[test]
    fn every_key_changes_a_parameter_of_its_scene() {
        for definition in list() {
            let typed = |spec: &str, key: &Key| open(spec).unwrap().after_key(key.character()).unwrap();
            // A number may start at the end of its range, so each key is also tried after each other.
            let mut starts: Vec<_> = definition.keys().iter().map(|key| typed(definition.name(), key)).collect();
            starts.push(definition.name().to_owned());
            for key in definition.keys() {
                assert!(starts.iter().any(|spec| typed(spec, key) != *spec), "{}: {key:?}", definition.name());
            }
        }
    }
}
