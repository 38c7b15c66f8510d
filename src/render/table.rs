//! JSON rows as an aligned table.

use comfy_table::{Table, presets};
use gpumend_text::{Text, text};
use serde_json::Value;

use crate::terminal::Terminal;

/// A column that is empty in every row is left out.
pub fn render(terminal: &Terminal, columns: &[(&str, Text)], rows: &[Value]) -> String {
    let cell = |row: &Value, key: &str| match (key, &row[key]) {
        ("status", status) if status == "published" => String::new(),
        ("status", status) if status == "cpu-only" => terminal.say(&text!("status-cpu-only")),
        ("status", _) => terminal.say(&text!("status-unconfirmed")),
        ("cc", Value::Null) if row["status"] != "cpu-only" => {
            terminal.say(&text!("status-unknown"))
        }
        ("python", Value::Array(all)) if all.len() > 1 => {
            format!("{}-{}", plain(&all[0]), plain(&all[all.len() - 1]))
        }
        (_, value) => plain(value),
    };
    let columns: Vec<_> = columns
        .iter()
        .filter(|(key, _)| rows.iter().any(|row| !cell(row, key).is_empty()))
        .collect();
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(columns.iter().map(|(_, title)| terminal.say(title)));
    table.add_rows(
        rows.iter().map(|row| columns.iter().map(|(key, _)| cell(row, key)).collect::<Vec<_>>()),
    );
    table.column_iter_mut().for_each(|column| {
        column.set_padding((0, 2));
    });
    table.trim_fmt()
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
