use crate::sandbox::{ARENA, Sandbox, items};
use fillrate::{Chip, Log, Options};
use serde_json::json;

#[test]
fn the_last_fragment_leaves_the_colour_of_the_frame() {
    let sandbox = Sandbox::new();
    for flags in ["--chip radeon-ddr", "--chip tnt --color-bits 16"] {
        sandbox.ok(&format!("replay {ARENA} {flags} --png out"));
        let frame = sandbox.picture("out/frame-0002.png");
        for (x, y) in [(0, 0), (80, 60), (37, 91), (159, 119)] {
            let report = sandbox.json(&format!("inspect {ARENA} {flags} --frame 2 --pixel {x},{y}"));
            let last = items(&report["fragments"]).last().unwrap();
            assert_eq!(json!(items(&last["color_after"])[..3]), json!(frame[(x, y)].0), "{flags} at {x},{y}");
        }
    }
}

#[test]
fn a_transparent_fragment_writes_depth_and_hides_a_visible_one() {
    let sandbox = Sandbox::new();
    let command = "inspect scene:munsell --frame 0 --pixel 380,150";
    let report = sandbox.json(command);
    let fragments = items(&report["fragments"]);
    let transparent = fragments.iter().position(|it| it["color"][3] == 0 && it["fate"] == "written").unwrap();
    assert_eq!(fragments[transparent]["depth_after"], fragments[transparent]["depth"]);
    assert!(fragments[transparent..].iter().any(|it| it["color"][3] == 255 && it["fate"] == "depth"));
    assert!(sandbox.ok(command).contains("is transparent, yet it writes depth"));

    let cured = sandbox.ok(&command.replace("munsell", "munsell,alpha_test=true"));
    assert!(cured.contains("failed the alpha test") && !cured.contains("is transparent"), "{cured}");
}

/// Two frames. In the second, draw 0 clears, 1 is a red square on the left, 2 uploads, and 3 is a textured, fogged and
/// blended square over the whole window. A texel is four pixels wide.
pub const LAYERS: &str = r#"Log(commands: [
    Window(width: 8, height: 8),
    Texture(id: 5, format: Rgba8888, image: (rows: ["000000 c80000", "00c800 0000c8"])),
    Texture(id: 6, size: (4, 4)),
    Present(),
    Call(10), Clear(color: (0, 0, 0.4, 1), depth: 1),
    Call(20), Draw(primitive: Quads, space: Window, vertices: (position: [(0, 0), (0, 8), (2, 8), (2, 0)], color: [(1, 0, 0)])),
    Call(30), Upload(to: (texture: 6), image: (rows: ["ffffff"])),
    Stages([(texture: 5)]), Blend(color: (One, One, Add)), Fog(color: (1, 1, 1, 1), source: Factor),
    ModelView((2, 0, 0, 0), (0, 2, 0, 0), (0, 0, 1, 0), (0, 0, 0.25, 1)),
    Call(40), Draw(indices: [0, 1, 2, 0, 2, 3], vertices: (
        position: [(-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5), (0.5, 0.5)],
        color: [(0.6, 1, 1)], fog: [0.8], texcoords: [[(0, 0), (0, 1), (1, 1), (1, 0)]],
    )),
    Call(50), Present(),
])"#;

#[test]
fn a_fragment_is_followed_from_its_triangle_to_the_blend() {
    let sandbox = Sandbox::with("a.ron", LAYERS);
    let command = "inspect a.ron --frame 1 --pixel 4,2 --chip reference";
    let report = sandbox.json(command);
    let fragment = items(&report["fragments"]).last().unwrap();
    assert_eq!(
        [&fragment["draw"], &fragment["triangle"], &fragment["vertices"]],
        [&json!(3), &json!(1), &json!([0, 2, 3])]
    );

    // The centre is 5/8 of the way from the first texel's to the next across, and 1/8 of the way down.
    let stage = &fragment["stages"][0];
    assert_eq!([&stage["texture"], &stage["coordinates"]], [&json!(5), &json!([4.5 / 8.0, 2.5 / 8.0])]);
    let texels: Vec<_> = items(&stage["texels"]).iter().map(|it| json!([it["x"], it["y"], it["weight"]])).collect();
    assert_eq!(
        json!(texels),
        json!([[0, 0, 21.0 / 64.0], [1, 0, 35.0 / 64.0], [0, 1, 3.0 / 64.0], [1, 1, 5.0 / 64.0]])
    );
    assert_eq!([&stage["filtered"], &stage["result"]], [&json!([109, 9, 16, 255]), &json!([65, 9, 16, 255])]);
    assert_eq!(fragment["fog"]["result"], json!([103, 58, 64, 255]));
    let blend = &fragment["blend"];
    assert_eq!([&blend["destination"], &blend["result"]], [&json!([0, 0, 102, 255]), &json!([103, 58, 166, 255])]);

    let text = sandbox.ok(command);
    assert!(
        text.contains("Draw 3, triangle 1 (vertices 0 2 3), written") && text.contains("texel 1,0 of level 0"),
        "{text}"
    );
}

#[test]
fn the_listed_texels_add_up_to_what_the_filter_gave() {
    let mut random = fastrand::Rng::with_seed(18);
    let mut pixel = || format!("{:08x}", random.u32(..));
    let rows: Vec<_> = (0..16).map(|_| (0..12).map(|_| pixel()).collect::<Vec<_>>().join(" ")).collect();
    let samplers = [
        "mipmap: Linear",
        "mipmap: Linear, anisotropy: 4, wrap: (Mirror, Clamp)",
        "mipmap: Nearest, minify: Nearest, wrap: (Border, Edge), border: (1, 0, 1, 1)",
        "mipmap: Nearest, levels: (1, 2), magnify: Nearest",
    ];
    let floor =
        "Draw(primitive: Quads, vertices: (position: [(-1, -1, 0, 1), (1, -1, 0, 1), (6, 6, 0, 6), (-6, 6, 0, 6)],
        texcoords: [[(-0.3, 0), (0.5, 0), (3, 4), (-2, 4)]]))";
    let draws = samplers.map(|sampler| format!("Stages([(texture: 0, sampler: ({sampler}))]), {floor}")).join(",");
    let texture = format!("Texture(format: Rgba8888, image: (rows: {rows:?})), Mipmaps()");
    let log = format!("Log(commands: [Window(width: 24, height: 24), {texture}, {draws}, Present()])");
    let (log, chip) = (Log::from_bytes("floor", log.as_bytes()), Chip::preset("reference").unwrap());

    let mut most_texels = 0;
    for pixel in (0..24).map(|row| (random.u32(..24), row)) {
        let report = json!(log.inspect(&chip, 0, pixel, &Options::default()).unwrap());
        assert_eq!(items(&report["fragments"]).len(), samplers.len());
        for stage in items(&report["fragments"]).iter().map(|fragment| &fragment["stages"][0]) {
            most_texels = most_texels.max(items(&stage["texels"]).len());
            for channel in 0..4 {
                let number = |value: &serde_json::Value| value.as_f64().unwrap();
                let sum: f64 = items(&stage["texels"])
                    .iter()
                    .map(|it| number(&it["weight"]) * number(&it["color"][channel]))
                    .sum();
                // The chip rounds after each of its four steps.
                assert!((sum - number(&stage["filtered"][channel])).abs() <= 2.0, "{pixel:?}: {stage}");
            }
        }
    }
    assert!(most_texels > 8, "no pixel was filtered anisotropically");
}

#[test]
fn a_draw_gives_its_state_vertices_counters_and_pictures() {
    let sandbox = Sandbox::with("a.ron", LAYERS);
    let draw = sandbox.json("inspect a.ron --frame 1 --draw 3 --png out");
    assert_eq!([&draw["call"], &draw["counters"]["fragments"]["rasterized"]], [40, 64]);
    assert_eq!(draw["state"]["stages"][0]["sampler"]["wrap"], json!(["Repeat", "Repeat"]));
    let vertex = &draw["vertices"][2];
    assert_eq!(vertex["before"]["position"], json!([0.5, -0.5]));
    assert_eq!(
        [&vertex["after"]["clip"], &vertex["after"]["window"]],
        [&json!([1.0, -1.0, 0.25, 1.0]), &json!([8.0, 8.0, 0.25, 1.0])]
    );

    sandbox.ok("replay a.ron --frames 1 --png frames");
    assert_eq!(sandbox.picture("out/draw-0003-color-after.png"), sandbox.picture("frames/frame-0001.png"));
    let before = sandbox.picture("out/draw-0003-color-before.png");
    assert_eq!([before[(1, 1)].0, before[(2, 1)].0], [[255, 0, 0], [0, 0, 102]]);
    let wireframe = sandbox.picture("out/draw-0003-wireframe.png");
    assert!(wireframe[(3, 3)].0 == [255, 230, 0] && wireframe[(5, 2)] != wireframe[(3, 3)]);
    let texture = image::open(sandbox.path("out/draw-0003-texture-stage0-level0.png")).unwrap().into_rgba8();
    assert_eq!(texture[(1, 0)].0, [200, 0, 0, 255]);

    for (number, kind) in ["clear", "draw", "upload", "draw", "present"].into_iter().enumerate() {
        assert_eq!(sandbox.json(&format!("inspect a.ron --frame 1 --draw {number}"))["kind"], kind);
    }
    assert!(sandbox.ok("inspect a.ron --frame 1 --draw 3").contains("Vertices after transform"));
    sandbox.refuses("inspect a.ron --frame 1 --draw 5", "frame 1 has no draw 5: it has draws 0-4");
    sandbox.refuses("inspect a.ron --frame 2 --draw 0", "its frames are 0 to 1");
}

#[test]
fn a_cut_of_draws_keeps_their_numbers_and_only_what_they_need() {
    let sandbox = Sandbox::with("a.ron", LAYERS);
    sandbox.ok("convert a.ron b.frlog --frames 1 --draws 3");
    sandbox.ok("convert b.frlog c.jsonl --frames 0 --draws 3");
    for cut in ["b.frlog", "c.jsonl"] {
        let listed = sandbox.json(&format!("inspect {cut}"));
        let draws: Vec<_> = items(&listed["draws"]).iter().map(|it| json!([it["index"], it["call"]])).collect();
        assert_eq!(json!(draws[1..]), json!([[0, 10], [3, 40], [4, 50]]), "{cut}");
        let last = |log: &str| sandbox.json(&format!("inspect {log} --pixel 4,2"))["fragments"][1].take();
        assert_eq!(last(cut), last("a.ron --frame 1"));
    }
    let listing = sandbox.ok("dump b.frlog");
    assert!(
        listing.lines().any(|line| line.trim().starts_with("40  Draw") && line.ends_with("// draw 3")),
        "{listing}"
    );
    assert!(!listing.contains("Quads") && !listing.contains("id: 6"), "{listing}");
    sandbox.refuses("convert a.ron d.ron --frames 0-1 --draws 3", "one frame");
    sandbox.refuses("convert a.ron d.ron --frames 1 --draws 9", "frame 1 has no draw 9: its last is 4");
}

#[test]
fn a_cut_draw_brings_the_drawing_that_its_texture_was_copied_from() {
    let copy = "Copy(rect: (width: 2, height: 2), to: Texture(texture: 5)), Clear(color: (0, 0, 0, 1)), Stages(";
    let sandbox = Sandbox::with("a.ron", LAYERS.replace("Stages(", copy));
    sandbox.ok("convert a.ron b.ron --frames 1 --draws 5");
    let shown = |log: &str| sandbox.json(&format!("inspect {log} --pixel 4,2"))["color"].take();
    assert_eq!([shown("a.ron --frame 1"), shown("b.ron")], [json!([173, 51, 51, 255]), json!([173, 51, 51, 255])]);
}

#[test]
fn the_frame_page_names_no_folder_and_keeps_text_as_text() {
    let sandbox = Sandbox::with("private/<b>.ron", LAYERS.replace("Call(10),", "Notice(message: \"</script>\"),"));
    assert!(sandbox.ok("inspect private/<b>.ron --frame 1 --html a.html").contains("5 draws"));
    let page = sandbox.read("a.html");
    assert!(!page.contains("private") && !page.contains("<b>") && page.matches("</script>").count() == 2);
}

#[test]
fn a_skipped_group_has_no_draw_numbers() {
    let group = "Depth(), TestBox(least: (2, 2, 0.5), most: (3, 3, 0.6)), BeginGroup(), Clear(depth: 0), EndGroup, Depth(None),";
    let sandbox = Sandbox::with("a.ron", LAYERS.replace("Call(30),", &format!("{group} Call(30),")));
    let listed = sandbox.json("inspect a.ron --frame 1 --chip radeon-ddr");
    let number = &items(&listed["draws"]).iter().find(|draw| draw["call"] == 40).unwrap()["index"];
    let listing = sandbox.ok("dump a.ron --frames 1 --chip radeon-ddr");
    assert!(
        listing.contains("Clear(depth: 0.0)\n") && listing.contains(&format!("6 indices  // draw {number}\n")),
        "{listing}"
    );
}

#[test]
fn a_value_that_does_not_exist_is_not_shown_as_zero() {
    let quad = |z: f32| {
        format!(
            "Draw(primitive: Quads, vertices: (position: [(-1, -1, {z}), (1, -1, {z}), (1, 1, {z}), (-1, 1, {z})]))"
        )
    };
    // Black and a depth of 0 do exist. The second draw is hidden, and the third tests no depth.
    let [near, far] = [0.25, 0.5].map(quad);
    let commands = format!(
        "Clear(color: (0, 0, 0, 0), depth: 0), Clear(depth: 1), Clear(color: (0, 0, 0, 0)),
        Depth(), {near}, {far}, Depth(None), {far}, Present()"
    );
    let inspect = |window: &str, chip: &str| {
        let sandbox =
            Sandbox::with("a.ron", format!("Log(commands: [Window(width: 8, height: 8, {window}), {commands}])"));
        let command = format!("inspect a.ron --pixel 4,2 --chip {chip}");
        (sandbox.json(&command)["fragments"].take(), sandbox.ok(&command))
    };
    let absent = |fragments: &serde_json::Value| json!(Vec::from_iter(items(fragments).iter().map(|it| &it["absent"])));
    let has_row =
        |text: &str, row: &str| text.lines().any(|line| Vec::from_iter(line.split_whitespace()).join(" ") == row);

    for (chip, hidden) in [("tnt", json!([])), ("tnt,early_z=true", json!(["color"])), ("radeon-ddr", json!(["color"]))]
    {
        let (fragments, text) = inspect("", chip);
        assert_eq!(absent(&fragments), json!([[], ["color"], ["depth"], [], hidden, ["depth"]]), "{chip}");
        assert_eq!([&fragments[1]["color"], &fragments[2]["depth"]], [&json!([0, 0, 0, 0]), &json!(0)]);
        assert!(has_row(&text, "1 - - 1.00000000 cleared 0 0 0 0 1.00000000 0"), "{text}");
    }
    let (fragments, text) = inspect("depth: None", "tnt");
    assert!(items(&fragments).iter().all(|it| it["absent"] == json!(["depth", "depth_after", "stencil_after"])));
    assert!(has_row(&text, "0 - 0 0 0 0 - cleared 0 0 0 0 - -"), "{text}");
}

#[test]
fn a_tiler_says_where_the_time_of_its_draws_is() {
    let sandbox = Sandbox::with("a.ron", LAYERS);
    for (chip, is_tiler) in [("kyro", true), ("tnt", false)] {
        let list = sandbox.ok(&format!("inspect a.ron --frame 1 --chip {chip} --html frame.html"));
        let draw = sandbox.ok(&format!("inspect a.ron --frame 1 --chip {chip} --draw 3"));
        sandbox.ok(&format!("replay a.ron --chip {chip} --html report.html"));
        for text in [&list, &draw, &sandbox.read("frame.html"), &sandbox.read("report.html")] {
            assert_eq!(text.contains("paid when its scene is rendered"), is_tiler, "{chip}");
        }
        // Draw 3 has 64 fragments, and draw 1 has 16.
        let place = |draw| list.lines().position(|line| line.split_whitespace().next() == Some(draw)).unwrap();
        assert!(!is_tiler || place("3") < place("1"), "{list}");
    }
}
