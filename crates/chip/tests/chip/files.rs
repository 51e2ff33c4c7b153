use fillrate_chip::{Chip, Definition, Origin, Preset};

const VERSION_1: &str = include_str!("../fixtures/version-1.ron");

fn load_as(file: &str, text: impl AsRef<[u8]>, overrides: &str) -> Result<Definition, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file);
    std::fs::write(&path, text).unwrap();
    Definition::load(&format!("{}{overrides}", path.display())).map_err(|error| error.to_string())
}

fn load(text: &str) -> Result<Chip, String> {
    load_as("mine.ron", text, "").map(|definition| definition.chip().clone())
}

#[test]
fn version_1_keeps_its_meaning_however_an_editor_saved_it() {
    let expected = Chip::load(
        "tnt2,name=TNT2 with HyperZ,core_mhz=137.5,memory.mhz=166,memory.bus_bits=256,hyperz.hier_z.enabled=true,\
         hyperz.hier_z.bound=Block,hyperz.fast_clear.enabled=true",
    );
    let expected = expected.unwrap();
    for text in [VERSION_1, &format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")), &VERSION_1.replace("tnt2", "TNT2")]
    {
        assert_eq!(load(text).unwrap(), expected);
    }
}

#[test]
fn utf16_is_read_in_either_byte_order() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let text: Vec<u8> = "\u{feff}(name: \"café\", core_mhz: 99)".encode_utf16().flat_map(bytes).collect();
        assert_eq!(load_as("a.ron", text, "").unwrap().chip(), &Chip::load("tnt,name=café,core_mhz=99").unwrap());
    }
}

#[test]
fn keys_and_words_take_any_letter_case() {
    let text = r#"(Version: 1, EXTENDS: "tnt2", Name: "Mine", Memory: (MHz: 166),
        HyperZ: (Hier_Z: (Enabled: True, Bound: block)))"#;
    let expected = Chip::load("tnt2,name=Mine,memory.mhz=166,hyperz.hier_z.enabled=true,hyperz.hier_z.bound=Block");
    assert_eq!(load(text).unwrap(), expected.unwrap());
    for twice in ["(core_mhz: 1, Core_MHz: 2)", r#"(name: "a", NAME: "b")"#] {
        assert!(load(twice).unwrap_err().contains("given twice"), "{twice}");
    }
    assert!(load("(VERSION: 3)").unwrap_err().contains("has version 3"));
}

#[test]
fn a_file_is_named_after_itself_and_extends_the_default() {
    let definition = load_as("my, café.ron", "Chip(core_mhz: 100)", ",memory.mhz=125").unwrap();
    let mut expected = Chip::load("tnt,core_mhz=100,memory.mhz=125").unwrap();
    expected.name = "my, café".into();
    assert_eq!(definition.chip(), &expected);
    let set = definition.constants().filter(|constant| constant.origin == Origin::Set);
    assert_eq!(set.map(|constant| constant.key.path()).collect::<Vec<_>>(), ["core_mhz", "memory.mhz"]);
}

#[test]
fn a_written_chip_reads_back() {
    for preset in Preset::all() {
        let mut chip = Chip::preset(preset.name()).unwrap();
        chip.name = "\"quoted\" \\ \u{1}é\n".into();
        assert_eq!(load(&chip.to_ron()).unwrap(), chip);
    }
}

#[test]
fn a_mistake_shows_its_line_and_its_remedy() {
    let cases = [
        ("memory: (mzh: 1),", "did you mean `memory.mhz`?"),
        ("memory: (bus_bits: 7),", "`memory.bus_bits` cannot be 7: it must be a power of two"),
        ("core_mhz: \"fast\",", "`core_mhz` must be a number"),
        ("core_mhz: NaN,", "`core_mhz` cannot be NaN"),
        ("early_z: 1,", "`early_z` must be true or false"),
        ("core_mhz: 1, core_mhz: 2,", "given twice"),
        ("extends: \"tnt3\",", "did you mean `tnt"),
        ("flux: 1, version: 3,", "has version 3"),
        ("core_mhz = 100,", "Expected colon"),
    ];
    for (line, expected) in cases {
        let message = load(&format!("(\n  {line}\n)")).unwrap_err();
        assert!([expected, "mine.ron:2:", line].iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn endless_and_deep_files_are_refused() {
    assert!(load(&" ".repeat(2 << 20)).unwrap_err().contains("limit of 1 MiB"));
    assert!(load(&"(a: ".repeat(100_000)).unwrap_err().contains("recursion limit"));
}

#[test]
fn a_name_has_at_most_255_characters() {
    let [longest, too_long] = [255, 256].map(|length| "é".repeat(length));
    assert_eq!(load(&format!("(name: {longest:?})")).unwrap().name, longest);
    let in_file = load(&format!("(\n  name: {too_long:?},\n)")).unwrap_err();
    assert!(in_file.contains("mine.ron:2:"), "{in_file}");
    for message in [in_file, Chip::load(&format!("tnt,name={too_long}")).unwrap_err().to_string()] {
        assert!(message.contains("256 characters long: the limit is 255"), "{message}");
    }
}

#[test]
fn a_damaged_file_gives_a_possible_chip_or_an_error() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..500 {
        let mut text: Vec<char> = VERSION_1.chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            text[at] = random.choice("(),:\"-.09e/* \né#r".chars().collect::<Vec<_>>()).unwrap();
        }
        match load(&String::from_iter(text)) {
            Ok(chip) => chip.validate().unwrap(),
            Err(message) => assert!(message.contains("mine.ron:") || message.contains("cannot be"), "{message}"),
        }
    }
}

#[test]
fn a_pc_yields_to_what_a_chip_file_or_an_override_spells_out() {
    let host = |text, overrides| load_as("a.ron", text, overrides).unwrap().chip().host.clone();
    let slow = host("()", ",host=pentium-166");
    assert_eq!((slow.mhz, slow.work_per_clock), (166.0, 0.68));
    let own = host("(host: (mhz: 200))", ",host.work_per_clock=2,host=Pentium-166");
    assert_eq!((own.mhz, own.work_per_clock), (200.0, 2.0));
    assert_eq!(host("()", &format!(",host={}", fillrate_chip::DEFAULT_PC)), Chip::default().host);
    assert!(load_as("a.ron", "()", ",host=486").unwrap_err().contains("one of pentium-166, "));
}

#[test]
fn a_whole_chip_of_version_1_takes_newer_keys_from_the_preset_that_it_resembles() {
    let chip = load(include_str!("../fixtures/version-1-whole.ron")).unwrap();
    assert_eq!((chip.core_mhz, chip.host.vertex_ns, chip.texture.bump_maps), (200.0, 80.0, true));
}

#[test]
fn version_2_keeps_its_meaning() {
    let expected = "geforce2-mx,name=MX,host.mhz=600,host.frame_clocks=3e6,pixel.clear_in_pipes=true";
    assert_eq!(load(include_str!("../fixtures/version-2.ron")).unwrap(), Chip::load(expected).unwrap());
}
