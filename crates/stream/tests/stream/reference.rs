//! Generates the manual's reference of log commands from the types, their comments and their defaults.

use fillrate_stream::*;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

const INTRODUCTION: &str = "# Log commands

Every command of a [log](log-format.md), then every type that they use. Defaults are spelled in
[JSON](log-format.md#json-lines), and a field that has one may be left out. `T?` may be `null`, `[T; n]` is a list of `n`,
and `[T]` a list of any length. A `Color` is red, green, blue and alpha from 0 to 1; an `Attribute` is
[a list of vertices](log-format.md#writing-a-log-by-hand); an `Image` is [rows or a file](log-format.md#images); and
`Channels` is a string such as `\"RGB\"`.

This page is generated from the types: `FILLRATE_BLESS=1 cargo test --test stream reference` rewrites it.
";
/// These are not spelled as they are declared, so the introduction explains them.
const OWN_NOTATION: [&str; 3] = ["Attribute", "Image", "Channels"];

/// Each struct that has a default, in full.
fn defaults() -> BTreeMap<&'static str, Value> {
    macro_rules! defaults {
        ($($name:ident)*) => { [$((stringify!($name), serde_json::to_string(&InFull($name::default())).unwrap())),*] };
    }
    let texts = defaults! {
        AlphaTest Blend Blit BlitEffects Bump Clear Coordinates CopyRect Depth DepthBias Draw Fog Group Light Lighting LineStipple Lines Material
        Materials Mipmaps Notice Output Pixels Points Polygons Present ReadBack Rect Sampler Spot Stage Stencil StencilFace
        Surface Target TestBox Texture TextureLevel Upload Vertices Viewport Window
    };
    texts.into_iter().map(|(name, text)| (name, serde_json::from_str(&text).unwrap())).collect()
}

/// A struct or an enum, or one of its fields or variants.
#[derive(Default)]
struct Item {
    name: String,
    /// A field's type, or what a variant or a tuple struct holds.
    holds: String,
    meaning: String,
    members: Vec<Item>,
    is_enum: bool,
    /// It is a field whose default is that of its type.
    inherits_default: bool,
}

fn read_sources(folder: &Path, types: &mut BTreeMap<String, Item>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.ends_with("state") {
            read_sources(&path, types);
        } else if path.is_file() {
            let source = std::fs::read_to_string(path).unwrap();
            let mut lines = source.lines().map(str::trim);
            while let Some(item) = next_item(&mut lines, true) {
                types.insert(item.name.clone(), item);
            }
        }
    }
}

/// The next public type, or within one the next member. rustfmt's layout gives each a line of its own.
fn next_item<'a>(lines: &mut impl Iterator<Item = &'a str>, is_type: bool) -> Option<Item> {
    let mut item = Item::default();
    let line = loop {
        let line = lines.next().filter(|line| is_type || !line.starts_with('}'))?;
        item.is_enum = line.starts_with("pub enum ");
        match (line.strip_prefix("///"), line.strip_prefix("pub struct ").or(line.strip_prefix("pub enum "))) {
            (Some(comment), _) => item.meaning += comment,
            (_, Some(declaration)) => break declaration,
            _ if line.starts_with("#[") || line.is_empty() => {}
            _ if is_type => item.meaning.clear(),
            _ => break line,
        }
    };
    let line = line.replace("pub ", "");
    let (name, rest) = line.split_at(line.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(line.len()));
    let declared = rest.trim_end_matches([',', ';']);
    // An attribute may hold an equals sign of its own.
    let (holds, default) =
        declared.split_once(" = ").filter(|(holds, _)| !holds.contains("#[")).unwrap_or((declared, ""));
    let holds = holds.strip_prefix(": ").or(holds.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')));
    (item.name, item.inherits_default) = (name.to_owned(), default.ends_with("::default()"));
    item.holds = holds.unwrap_or_default().rsplit(")] ").next().unwrap().replace("crate::", "");
    if rest.ends_with('{') {
        item.members = std::iter::from_fn(|| next_item(lines, false)).collect();
    }
    Some(item)
}

/// A Rust type as the introduction explains it.
fn notation(rust: &str) -> String {
    match rust.strip_suffix('>').and_then(|open| open.split_once('<')) {
        Some(("Option", inner)) => format!("{}?", notation(inner)),
        Some(("Vec", inner)) => format!("[{}]", notation(inner)),
        Some((_, inner)) => notation(inner),
        None => rust.to_owned(),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}

/// A doc comment without its links to Rust items.
fn prose(comment: &str) -> String {
    let mut text = comment.trim().replace("[`", "`").replace("`]", "`").replace('|', "\\|");
    while let Some((before, link)) = text.split_once("(crate::") {
        text = format!("{before}{}", link.split_once(')').unwrap().1);
    }
    text
}

struct Reference {
    types: BTreeMap<String, Item>,
    defaults: BTreeMap<&'static str, Value>,
}

impl Reference {
    /// A type, linked to its section if it has one.
    fn link(&self, rust: &str) -> String {
        match words(rust).find(|word| self.types.contains_key(*word)) {
            Some(name) => format!("[`{}`](#{})", notation(rust), name.to_lowercase()),
            None if rust.is_empty() => String::new(),
            None => format!("`{}`", notation(rust)),
        }
    }

    fn variants(&self, item: &Item, heading: &str) -> String {
        let mut table = format!("| {heading} | Holds | Meaning |\n|---|---|---|\n");
        for Item { name, holds, meaning, members, .. } in &item.members {
            // The one enum whose names differ in a log has them in snake case.
            let snake = |c: char| if c.is_uppercase() { format!("_{}", c.to_lowercase()) } else { c.to_string() };
            let name = if item.name == "WarningKind" {
                name.chars().map(snake).collect::<String>()[1..].into()
            } else {
                name.clone()
            };
            writeln!(table, "| `{name}` | {} | {} |", self.link(holds), prose(meaning)).unwrap();
            for field in members {
                writeln!(table, "| | `{}`: {} | {} |", field.name, self.link(&field.holds), prose(&field.meaning))
                    .unwrap();
            }
        }
        table
    }

    fn fields(&self, item: &Item) -> String {
        let defaults = self.defaults.get(&item.name[..]).unwrap_or_else(|| panic!("add {} to `defaults`", item.name));
        let mut table = "| Field | Type | Default | Meaning |\n|---|---|---|---|\n".to_owned();
        for Item { name, holds, meaning, inherits_default, .. } in &item.members {
            let is_empty_struct = *inherits_default && defaults[name].is_object();
            let default = if is_empty_struct { "{}".to_owned() } else { defaults[name].to_string() };
            writeln!(table, "| `{name}` | {} | `{default}` | {} |", self.link(holds), prose(meaning)).unwrap();
        }
        table
    }

    /// The names of the types that an item leads to.
    fn reach<'a>(&'a self, item: &'a Item, found: &mut BTreeMap<&'a str, &'a Item>) {
        for held in words(&item.holds).filter_map(|word| self.types.get(word)) {
            if found.insert(&held.name, held).is_none() {
                self.reach(held, found);
            }
        }
        item.members.iter().for_each(|member| self.reach(member, found));
    }

    fn generate() -> String {
        let mut types = BTreeMap::new();
        read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut types);
        types.retain(|name, _| !name.is_empty() && !OWN_NOTATION.contains(&&name[..]));
        let reference = Self { types, defaults: defaults() };

        let (commands, mut used) = (&reference.types["Command"], BTreeMap::new());
        reference.reach(commands, &mut used);
        let mut page =
            format!("{INTRODUCTION}\n## Commands\n\n{}\n## Types\n", reference.variants(commands, "Command"));
        for item in used.into_values() {
            let body = match &item.holds[..] {
                _ if item.is_enum => reference.variants(item, "Value"),
                "" => reference.fields(item),
                holds if holds.contains(',') && !holds.starts_with('[') => {
                    let parts: Vec<_> = holds.split(", ").map(|part| reference.link(part)).collect();
                    format!("It is written as a list: {}.\n", parts.join(", "))
                }
                holds => format!("It is written as {}.\n", reference.link(holds)),
            };
            write!(page, "\n### {}\n\n{}\n\n{body}", item.name, prose(&item.meaning)).unwrap();
        }
        page
    }
}

#[test]
fn the_reference_in_the_manual_is_that_of_the_types() {
    let (path, page) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/log-commands.md"), Reference::generate());
    if std::env::var_os("FILLRATE_BLESS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(stored == page, "docs/log-commands.md is out of date: run this test with FILLRATE_BLESS=1");

    // The parser's complaint about an unknown command lists all that it knows.
    let complaint = crate::decode("{\"?\": 0}").unwrap_err();
    let known: Vec<_> = complaint.split('`').skip(3).step_by(2).collect();
    assert!(known.contains(&"Present") && known.iter().all(|name| page.contains(&format!("\n| `{name}` |"))));
}
