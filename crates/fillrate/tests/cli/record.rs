use crate::sandbox::{Outcome, Sandbox};

/// Runs `record` with a script in apitrace's place. Its fifth argument is the file to write.
fn record_with(sandbox: &Sandbox, script: &str, arguments: &str) -> Outcome {
    sandbox.write("script", format!("#!/bin/sh\n{script}"));
    sandbox.shell(&format!("mkdir -p bin; install script bin/apitrace; fillrate record {arguments}"))
}

#[test]
fn apitrace_gets_the_program_word_for_word_and_mesa_is_capped() {
    let sandbox = Sandbox::with("game.trace", "an older recording");
    let script = r#"printf '%s|' "$MESA_GL_VERSION_OVERRIDE" "$MESA_EXTENSION_MAX_YEAR" "$3" "$7" "$8" "$9" > "$5""#;
    assert_eq!(record_with(&sandbox, script, "--api egl -- game -o 'two $words'").status, Some(0));
    assert_eq!(sandbox.read("game.1.trace"), "1.3|2001|egl|game|-o|two $words|");
}

#[test]
fn a_program_that_does_not_start_leaves_an_older_recording_alone() {
    let sandbox = Sandbox::with("game.trace", "an older recording");
    let outcome = record_with(&sandbox, "exit 1", "-o game.trace -- game");
    assert!(outcome.status == Some(2) && outcome.stderr.contains("nothing was recorded"));
    assert_eq!(sandbox.read("game.trace"), "an older recording");
}

#[test]
fn without_apitrace_it_says_how_to_install_it() {
    let sandbox = Sandbox::new();
    let outcome = Outcome::from(sandbox.command("record -- game").env("PATH", sandbox.path("none")).output().unwrap());
    assert!(outcome.status == Some(2) && outcome.stderr.contains("apt install apitrace"));
}

#[test]
fn the_program_is_offered_the_extensions_of_its_year() {
    let sandbox = Sandbox::new();
    let offered = |flags: &str| {
        let outcome =
            record_with(&sandbox, r#"cat "${GLTRACE_CONF:-/dev/null}" > "$5""#, &format!("-o a {flags} -- game"));
        assert_eq!(outcome.status, Some(0));
        let names = ["ARB_multitexture", "filter_anisotropic", "compression_s3tc", "framebuffer", "FXT1"];
        names.map(|name| sandbox.read("a").contains(name))
    };
    assert_eq!(offered(""), [true, true, true, false, false]);
    assert_eq!(offered("--year 1998"), [true, false, false, false, false]);
    offered("--year 2005");
    assert_eq!(sandbox.read("a"), "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_in_the_background_is_recorded_to_its_end() {
    let sandbox = Sandbox::new();
    let launcher = r#"(sleep 0.3; exec > "$5"; echo start; sleep 0.3; echo end) > /dev/null 2>&1 &"#;
    assert_eq!(record_with(&sandbox, launcher, "-- game").status, Some(0));
    assert_eq!(sandbox.read("game.trace"), "start\nend\n");
}

#[test]
fn a_recording_keeps_the_mode_of_the_last_and_spares_one_that_is_read_only() {
    let sandbox = Sandbox::with("a.trace", "old");
    sandbox.shell("chmod 444 a.trace");
    assert!(record_with(&sandbox, r#"echo new > "$5""#, "-o a.trace -- game").stderr.contains("read-only"));
    assert_eq!(sandbox.read("a.trace"), "old");
    sandbox.shell("chmod 600 a.trace");
    record_with(&sandbox, r#"echo new > "$5""#, "-o a.trace -- game");
    assert_eq!((&sandbox.read("a.trace")[..], sandbox.mode("a.trace")), ("new\n", 0o600));
}
