//! `milliner check`.

use super::arguments::{Check, Format};
use super::inputs::Need;
use super::{Outcome, terminal};
use ir_core::diagnostic::Diagnostic;
use ir_core::driver::{self, Found, Options, Output};
use ir_core::source::Sources;
use ir_core::span::Span;
use serde_json::{Value, json};

/// A change to what the JSON holds or means raises it.
const FORMAT_VERSION: u32 = 1;

pub(super) fn check(arguments: &Check) -> Outcome {
    let output = driver::check(arguments.source.read(Need::All)?.sources, &Options::default());
    let printed = match arguments.format {
        Format::Json => terminal::print_json(&as_json(&output)),
        Format::Text => {
            terminal::show(&output.diagnostics, &output.sources);
            let row = |Found { name, span, .. }: &Found| [name.clone(), location(*span, &output.sources)];
            terminal::print(terminal::table(&output.found.iter().map(row).collect::<Vec<_>>(), 2))
        }
    };
    output.status().and(printed)
}

fn location(span: Span, sources: &Sources) -> String {
    let position = sources.position(span);
    position.map_or_else(String::new, |at| format!("{}:{}:{}", sources[span.file].name, at.line, at.column))
}

fn as_json(Output { sources, diagnostics, found, .. }: &Output) -> Value {
    let placed = |mut object: Value, span: Span| {
        let position = sources.position(span);
        object["file"] = json!(position.map(|_| &sources[span.file].name));
        object["line"] = json!(position.map(|position| position.line));
        object["column"] = json!(position.map(|position| position.column));
        object
    };
    let diagnostic = |diagnostic: &Diagnostic| {
        let Diagnostic { severity, message, span, labels, notes, help } = diagnostic;
        let labels: Value =
            labels.iter().map(|label| placed(json!({ "message": label.message }), label.span)).collect();
        let rendered = diagnostic.render(sources);
        let object = json!({
            "severity": severity, "message": message, "labels": labels, "notes": notes, "help": help, "rendered": rendered,
        });
        placed(object, *span)
    };
    let kernels: Value = found.iter().map(|kernel| placed(json!({ "name": kernel.name }), kernel.span)).collect();
    json!({ "version": FORMAT_VERSION, "kernels": kernels, "diagnostics": diagnostics.iter().map(diagnostic).collect::<Value>() })
}
