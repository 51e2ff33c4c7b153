//! A folder to run the program in.

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_fillrate");

/// A small game-like log.
pub const ARENA: &str = "scene:arena,frames=3,width=160,height=120";

/// Two frames with call numbers: red at call 10 and green at 20, then blue at 40.
pub const NUMBERED: &str = "Log(commands: [
    Call(5), Window(width: 16, height: 8),
    Call(10), Clear(color: (1, 0, 0, 1)),
    Call(20), Clear(color: (0, 1, 0, 1)),
    Call(30), Present(),
    Call(40), Clear(color: (0, 0, 1, 1)),
    Call(50), Present(),
])";

pub struct Sandbox(tempfile::TempDir);

/// How a run ended.
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, contents);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A file's permission bits.
    pub fn mode(&self, name: &str) -> u32 {
        std::os::unix::fs::MetadataExt::mode(&self.path(name).metadata().unwrap()) & 0o777
    }

    /// Saves a file again as Windows PowerShell would.
    pub fn save_as_utf16(&self, name: &str) {
        let text = format!("\u{feff}{}", self.read(name).replace('\n', "\r\n"));
        self.write(name, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }

    pub fn picture(&self, name: &str) -> image::RgbImage {
        image::open(self.path(name)).unwrap().as_rgb8().expect("pictures are RGB").clone()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program, with arguments that spaces separate.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(&self.0).env_remove("RUST_LOG").args(arguments.split_whitespace());
        command
    }

    /// Runs a bash script that finds the program on its path.
    pub fn shell(&self, script: &str) -> Outcome {
        let folders = [self.path("bin"), Path::new(PROGRAM).parent().unwrap().to_owned()];
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&inherited))).unwrap();
        let mut bash = Command::new("bash");
        bash.current_dir(&self.0).env("PATH", path).args(["-e", "-o", "pipefail", "-c", script]);
        bash.output().unwrap().into()
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(0), "{arguments}: {}", outcome.stderr);
        outcome.stdout
    }

    /// The same with `--json -`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json -"))).unwrap()
    }

    /// Checks that a run exits with 2, prints no result, and says this.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, saying: &str) {
        let Outcome { status, stdout, stderr } = self.run(arguments);
        assert_eq!((status, &stdout[..]), (Some(2), ""), "{arguments}: {stderr}");
        assert!(stderr.contains(saying), "{arguments}: expected `{saying}` in: {stderr}");
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// The member at a dotted path.
pub fn member<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(value, |value, name| &value[name])
}

/// The rows of a CSV file, as objects of text.
pub fn csv_rows(text: &str) -> Vec<std::collections::BTreeMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>().unwrap()
}
