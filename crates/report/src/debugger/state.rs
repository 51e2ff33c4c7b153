//! A draw's state in the words of a `.ron` log, with no field left out.

use fillrate_stream::{InFull, State};
use serde::Serialize;
use serde_json::Value;

/// A name and a value for each group of the state. Lists of stages and lights, and what else nests deeply, take a line
/// for each part.
pub(super) fn lines(state: &State) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    for (name, group) in tree(state).as_object().into_iter().flatten() {
        add_lines(name.clone(), group, &mut lines);
    }
    lines
}

fn add_lines(name: String, value: &Value, lines: &mut Vec<(String, String)>) {
    /// A longer value is split into its parts.
    const WIDTH: usize = 150;
    let whole = spell(value);
    match value {
        Value::Null => lines.push((name, "off".to_owned())),
        Value::Array(items) if items.first().is_some_and(Value::is_object) => {
            items.iter().enumerate().for_each(|(index, item)| add_lines(format!("{name}[{index}]"), item, lines));
        }
        Value::Object(fields) if whole.len() > WIDTH && variant(value).is_none() => {
            let (long, short): (Vec<_>, Vec<_>) = fields.iter().partition(|(_, field)| spell(field).len() > WIDTH / 4);
            lines.extend((!short.is_empty()).then(|| (name.clone(), spell_fields(short))));
            long.into_iter().for_each(|(field, value)| add_lines(format!("{name}.{field}"), value, lines));
        }
        Value::Object(fields) if variant(value).is_none() => lines.push((name, spell_fields(fields))),
        _ => lines.push((name, whole)),
    }
}

/// Any part of the state on one line.
pub(super) fn spelled(value: &impl Serialize) -> String {
    spell(&tree(value))
}

fn tree(value: &impl Serialize) -> Value {
    serde_json::to_value(InFull(value)).expect("every key is a string")
}

/// The name and the contents of an enum's variant, which unlike a field has a capital.
fn variant(value: &Value) -> Option<(&String, &Value)> {
    value.as_object()?.iter().next().filter(|(name, _)| name.starts_with(char::is_uppercase))
}

fn spell(value: &Value) -> String {
    match (value, variant(value)) {
        (_, Some((name, contents))) if contents.is_array() => format!("{name}{}", spell(contents)),
        (_, Some((name, contents))) => format!("{name}({})", spell(contents)),
        (Value::Object(fields), _) => format!("({})", spell_fields(fields)),
        (Value::Array(items), _) if items.is_empty() => "[]".to_owned(),
        (Value::Array(items), _) => format!("({})", items.iter().map(spell).collect::<Vec<_>>().join(", ")),
        (Value::Number(number), _) if number.is_f64() => (number.as_f64().unwrap_or_default() as f32).to_string(),
        (Value::String(word), _) if !word.is_empty() => word.clone(),
        (Value::Null, _) => "None".to_owned(),
        (other, _) => other.to_string(),
    }
}

fn spell_fields<'a>(fields: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
    fields.into_iter().map(|(name, value)| format!("{name}: {}", spell(value))).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use fillrate_stream::{Depth, Stage};

    #[test]
    fn defaults_are_spelled_out() {
        let mut state = State::default();
        (state.depth, state.stages) = (Some(Depth::default().with_w_range(Some([0.1, 9.0]))), vec![Stage::default()]);
        let lines = lines(&state);
        let line = |wanted: &str| &lines.iter().find(|(name, _)| name == wanted).unwrap().1;
        assert_eq!(line("depth"), "compare: Less, write: true, w_range: (0.1, 9)");
        assert_eq!(line("stages[0].color"), "Multiply(Color(Texture), Color(Previous))");
        assert_eq!(line("blend"), "off");
    }
}
