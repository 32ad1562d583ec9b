//! All that the command itself writes. Colour follows the terminal and `NO_COLOR`, and a closed stream is no panic.

use super::{Outcome, output};
use anstream::ColorChoice;
use ir_core::diagnostic::Diagnostic;
use ir_core::driver::Refusal;
use ir_core::exec::{ExitStatus, Failure};
use ir_core::source::Sources;
use ir_core::span::Span;
use std::fmt::Display;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether the cursor stands after a line of progress, which any other text replaces.
static SHOWS_PROGRESS: AtomicBool = AtomicBool::new(false);

/// Writes to standard output, as it is.
pub(super) fn print(text: impl AsRef<str>) -> Outcome {
    print_soon(text.as_ref())?;
    output::flush().map_err(cannot_print)
}

/// As `print`, within a few milliseconds. An error may be that of earlier text.
pub(super) fn print_soon(text: &str) -> Outcome {
    clear_progress();
    output::write(text).map_err(cannot_print)
}

fn cannot_print(cause: io::Error) -> ExitStatus {
    match cause.kind() {
        io::ErrorKind::BrokenPipe => ExitStatus::OUTPUT_CLOSED,
        _ => error(ExitStatus::WRONG_CALL, format!("cannot write to standard output: {cause}")),
    }
}

pub(super) fn print_json(value: &impl serde::Serialize) -> Outcome {
    print(json(value))
}

pub(super) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("the keys are strings") + "\n"
}

/// Writes to standard error, as it is.
pub(super) fn tell(text: impl AsRef<str>) {
    output::send_pending();
    clear_progress();
    _ = io::stderr().write_all(text.as_ref().as_bytes());
}

pub(super) fn note(text: impl Display) {
    tell(format!("milliner: {text}\n"));
}

pub(super) fn save(path: &Path, text: &str) -> Outcome {
    if path == Path::new("-") { print(text) } else { fs::write(path, text).map_err(|cause| unwritable(path, &cause)) }
}

pub(super) fn unwritable(path: &Path, cause: &io::Error) -> ExitStatus {
    error(ExitStatus::WRONG_CALL, format!("cannot write `{}`: {cause}", path.display()))
}

/// Reports an error that concerns no place in the source.
pub(super) fn error(exit: ExitStatus, message: impl Display) -> ExitStatus {
    show([&Diagnostic::error(Span::default(), message.to_string())], &Sources::default());
    exit
}

pub(super) fn fail(failure: &Failure, sources: &Sources) -> ExitStatus {
    show(&failure.diagnostic(), sources);
    failure.status()
}

pub(super) fn refuse(refusal: Refusal, sources: &Sources) -> ExitStatus {
    show(&refusal.diagnostics, sources);
    refusal.status
}

pub(super) fn show<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, sources: &Sources) {
    let is_plain = anstream::stderr().current_choice() == ColorChoice::Never;
    for diagnostic in diagnostics {
        tell(if is_plain { diagnostic.render(sources) } else { diagnostic.render_colored(sources) } + "\n");
    }
}

/// Says what is under way, on a terminal only.
pub(super) fn progress(text: impl Display) {
    if io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb") {
        // Wrapping is off while it is written, so that it stays one line.
        tell(format!("\x1b[?7l{text}\x1b[?7h"));
        SHOWS_PROGRESS.store(true, Ordering::Relaxed);
    }
}

fn clear_progress() {
    if SHOWS_PROGRESS.swap(false, Ordering::Relaxed) {
        _ = io::stderr().write_all(b"\r\x1b[K");
    }
}

/// Aligned columns. Those from `first_number` on stand to the right.
pub(super) fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]], first_number: usize) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; COLUMNS] = std::array::from_fn(width);
    let cell = |(column, (text, width)): (usize, (&String, usize))| {
        if column < first_number { format!("{text:<width$}") } else { format!("{text:>width$}") }
    };
    let line = |row: &[String; COLUMNS]| row.iter().zip(widths).enumerate().map(cell).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

/// `1 test`, `2 tests`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
