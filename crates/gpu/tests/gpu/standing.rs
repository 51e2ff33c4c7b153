//! Frames whose figures cannot be trusted say so.

use crate::harness::*;
use fillrate_gpu::{ColorBits, WarningKind};
use fillrate_stream::*;

#[test]
fn a_feature_that_the_chip_lacks_makes_the_frames_that_use_it_unsound() {
    let texel = Operand::Color(Input::Texture);
    let stage = || Stage::default().with_texture(Some(TextureId(0)));
    let subtract = BlendFormula(BlendFactor::One, BlendFactor::One, BlendOp::Subtract);
    let back = StencilFace::default().with_pass(StencilOp::Invert);
    for (state, words) in [
        (Command::Stages(vec![stage().with_color(Combine::Dot3(texel, texel))]), "dot3"),
        (Command::Stages(vec![stage().with_bump(Some(Bump::default())), stage()]), "bump"),
        (Command::Blend(Some(Blend::default().with_color(subtract))), "subtract"),
        (Command::Stencil(Some(Stencil::default().with_back(Some(back)))), "two-sided"),
        (stages([1]), "powers of two"),
    ] {
        let textures = [texture(0, 4, TextureFormat::Rgba), texture(1, 6, TextureFormat::Rgba)];
        let commands = || textures.iter().cloned().chain([layer(0.5), present(), state.clone(), layer(0.5), present()]);
        let run = Run::window("tnt", commands());
        assert_eq!(run.frames.iter().map(|frame| frame.unsound).collect::<Vec<_>>(), [false, true], "{words}");
        assert!(run.warned(words) && run.warnings[0].kind == WarningKind::MissingFeature);
        assert_eq!(Run::window("reference", commands()).warnings, []);
    }
}

#[test]
fn every_frame_of_a_mode_that_does_not_fit_is_unsound() {
    let run = Run::scene("tnt", "z-order,frames=3,width=1600,height=1200", ColorBits::ThirtyTwo);
    assert!(run.frames.iter().all(|frame| frame.unsound));
    assert_eq!((run.warnings[0].kind, run.warnings[0].count), (WarningKind::DoesNotFit, 3));
}

#[test]
fn a_host_that_transforms_is_no_warning() {
    assert_eq!(Run::scene("tnt", "triangle-rate,frames=1,strips=2", ColorBits::ThirtyTwo).warnings, []);
}
