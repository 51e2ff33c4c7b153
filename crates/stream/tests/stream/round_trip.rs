//! What is written is read back, and what was stored in each version still is.

use crate::{assert_same, decode, encode, random, read};
use fillrate_stream::log::{self, Format};
use fillrate_stream::*;

fn fixture(name: &str) -> Vec<Command> {
    read(format!("{}/tests/fixtures/version-1/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn random_commands_come_back_to_the_bit() {
    for (seed, frames) in [(0, 0), (1, 1), (2, 200)] {
        let commands = random::frames(seed, frames);
        for format in [Format::Ron, Format::Binary, Format::JsonLines] {
            let bytes = encode(&commands, format);
            assert_eq!(log::format_of(&bytes[..bytes.len().min(16)]), Some(format));
            assert_same(&decode(bytes).unwrap(), &commands);
        }
    }
}

#[test]
fn the_defaults_of_version_1_hold() {
    let lines: Vec<_> = fixture("defaults.ron").iter().map(Command::to_string).collect();
    let spelled: Vec<_> = lines.iter().filter(|line| !line.contains("()") || line.contains(':')).collect();
    assert_eq!(
        spelled,
        [
            "Scissor(x: 0, y: 0, width: 0, height: 0)",
            "Draw(primitive: Triangles) with 0 vertices (position)",
            "Lighting(lights: [()])",
            "Lighting(lights: [(spot: ())])",
            "Lines(stipple: (pattern: 65535, repeat: 1))",
            "Stages([(bump: ())])",
        ]
    );
    assert!(fixture("defaults.ron").contains(&Command::Draw(Draw::default())));
}

#[test]
fn both_fixtures_of_version_1_hold_the_same_commands() {
    let commands = fixture("every-command.frlog");
    assert_same(&commands, &fixture("every-command.ron"));
    let Some(Command::Draw(draw)) = commands.iter().rfind(|command| matches!(command, Command::Draw(_))) else {
        panic!("the fixture has a draw");
    };
    assert_eq!(draw.vertices.position.get(2), Some([0.0, 1.0, 0.5, 1.0]));
    assert_eq!(draw.indices.as_deref(), Some(&[0, 1, 2][..]));
}

#[test]
fn all_three_fixtures_of_version_2_hold_the_same_commands() {
    let fixture =
        |extension| read(format!("{}/tests/fixtures/version-2/every-command.{extension}", env!("CARGO_MANIFEST_DIR")));
    let [text, binary, lines] = ["ron", "frlog", "jsonl"].map(|extension| fixture(extension).unwrap());
    assert_same(&binary, &text);
    assert_same(&lines, &text);
    let far = Fog::default().with_curve(FogCurve::Linear(0.0, f32::INFINITY)).with_source(FogSource::W);
    assert!([Command::DrawNumber(12), Command::EndGroup, Command::Fog(Some(far))].iter().all(|it| text.contains(it)));
}

#[test]
fn a_listing_gives_the_size_of_bulk_data() {
    let listed = crate::commands(
        r#"Texture(id: 3, image: (rows: ["000000 ffffff"])), Depth(write: false), Depth(None),
        Draw(space: Window, vertices: (position: [1, 2, 3], color: [1], texcoords: [[], [1]]), indices: [0, 1, 2, 0])"#,
    );
    assert_eq!(
        listed.iter().map(Command::to_string).collect::<Vec<_>>(),
        [
            "Texture(id: 3) with 2x1 pixels",
            "Depth(write: false)",
            "Depth(None)",
            "Draw(primitive: Triangles, space: Window) with 3 vertices (position, color, texcoords[1]) and 4 indices",
        ]
    );
    assert!(random::frames(3, 10).iter().all(|command| !command.to_string().contains('\n')));
}
