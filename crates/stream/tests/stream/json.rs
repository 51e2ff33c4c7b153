//! JSON Lines, as other programs write them.

use crate::{assert_refused, assert_same, commands, decode, encode};
use fillrate_stream::log::Format;

const LINES: &str = r#"{"Window": {"width": 8, "depth": null}}

{"Depth": {}}
{"Depth": null}
{"Fog": {"curve": {"Linear": [-1, "inf"]}}}
{"Texture": {"id": 1, "image": {"rows": ["ff0000 00ff0080"]}}}
{"Draw": {"primitive": "Points", "vertices": {"position": [[0.5, "NaN"]], "fog": [2]}}}
{"Present": {}}"#;

#[test]
fn lines_mean_what_the_same_words_mean_in_ron() {
    let expected = commands(
        r#"Window(width: 8, depth: None), Depth(), Depth(None), Fog(curve: Linear(-1, inf)),
        Texture(id: 1, image: (rows: ["ff0000 00ff0080"])),
        Draw(primitive: Points, vertices: (position: [(0.5, NaN)], fog: [2])), Present()"#,
    );
    let from_windows = format!("\u{feff}{{\"version\": 2}}\n{LINES}\n").replace('\n', "\r\n");
    assert_same(&decode(LINES).unwrap(), &expected);
    assert_same(&decode(&from_windows).unwrap(), &expected);
    assert_same(
        &decode(from_windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap(),
        &expected,
    );
}

#[test]
fn every_written_line_is_strict_json() {
    let text = String::from_utf8(encode(&crate::random::frames(4, 20), Format::JsonLines)).unwrap();
    assert!(text.starts_with("{\"version\":2}\n") && text.contains("\"-inf\""));
    assert!(text.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
}

#[test]
fn a_mistake_is_shown_in_its_line() {
    let second = |line: &str| format!("{{\"Window\": {{}}}}\n{line}\n");
    assert_refused(second(r#"{"Clear": {"colour": 1}}"#), &["line 2, column 19", "unknown field `colour`", "^"]);
    assert_refused(second(r#""Present""#), &["line 2", "`Present` needs its fields", r#"write {"Present": {}}"#]);
    assert_refused(second(r#""Call""#), &["line 2", r#"write {"Call": value}"#]);
    assert_refused(second(r#"{"Fog": {"curve": "Exp"}}"#), &["line 2", r#"write {"Name": value}"#]);
    assert_refused(second(r#"{"Clean": {}}"#), &["line 2", "unknown variant `Clean`"]);
    assert_refused(second(r#"{"Clear": {"depth": NaN}}"#), &["line 2, column 21", "in quotes"]);
    assert_refused(second(r#"{"Clear": {"depth": "far"}}"#), &["expected a number"]);
    assert_refused(second(r#"{"Clear": {"#), &["line 2", "ends early"]);
    assert_refused(second(r#"{"Clear": {}} {"Present": {}}"#), &["line 2, column 15"]);
    assert_refused(second(r#"{"Texture": {"image": {"file": "../a.png"}}}"#), &["below its own folder"]);
    assert_refused("{\"version\": 99, \"novelty\": 1}\n", &["version 99"]);
}
