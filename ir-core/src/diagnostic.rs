//! Errors and warnings about a program, and their rendering beside the source.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use crate::source::{Source, Sources, line_start};
use crate::span::{FileId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// `Span::default()` when the message concerns no place in the source.
    pub span: Span,
    /// Other places that explain it. A label on `span` itself is shown beside the carets.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Diagnostic { severity, message: message.into(), span, labels: Vec::new(), notes: Vec::new(), help: None }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, span, message)
    }

    pub fn with_label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Keeps any help that the diagnostic has.
    pub(crate) fn or_help(self, help: Option<String>) -> Self {
        Diagnostic { help: self.help.or(help), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message, `File.java:LINE:COLUMN` and the marked lines, with no final newline.
    pub fn render(&self, sources: &Sources) -> String {
        Renderer::plain().render(&[self.group(sources)])
    }

    /// As [`Self::render`], with a terminal's colours.
    pub fn render_colored(&self, sources: &Sources) -> String {
        Renderer::styled().render(&[self.group(sources)])
    }

    fn group<'a>(&'a self, sources: &'a Sources) -> Group<'a> {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if self.span.line > 0 && !can_show(self.span, sources) {
            let name = sources.get(self.span.file).map_or("<source>", |source| &source.name);
            group = group.element(Origin::path(name.to_string()).line(self.span.line as usize));
        }
        group = group.elements(self.files(sources).into_iter().map(|file| self.snippet(file, sources)));
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note.as_str()));
        group.elements(notes).elements(self.help.as_deref().map(|help| Level::HELP.message(help)))
    }

    /// Only the marked lines are handed over, so that a message costs no more in a large file.
    fn snippet<'a>(&'a self, file: FileId, sources: &'a Sources) -> Snippet<'a, Annotation<'a>> {
        let marks: Vec<_> = self.marks(sources).filter(|(span, _)| span.file == file).collect();
        let first = marks.iter().map(|(span, _)| *span).min().unwrap_or_default();
        let last_byte = marks.iter().map(|(span, _)| span.end as usize).max().unwrap_or_default();
        let Source { name, text, .. } = &sources[file];
        let start = line_start(&text[..first.start as usize]);
        let end = text[last_byte..].find(['\n', '\r']).map_or(text.len(), |distance| last_byte + distance);
        let annotations = marks.into_iter().map(|(span, label)| {
            let kind = if span == self.span { AnnotationKind::Primary } else { AnnotationKind::Context };
            kind.span(span.start as usize - start..span.end as usize - start).label(label)
        });
        Snippet::source(&text[start..end]).line_start(first.line as usize).path(name).annotations(annotations)
    }

    /// The places that can be shown, the main one first.
    fn marks(&self, sources: &Sources) -> impl Iterator<Item = (Span, Option<&str>)> {
        let labels = self.labels.iter().map(|label| (label.span, Some(label.message.as_str())));
        let main = labels.clone().find(|(span, _)| *span == self.span).unwrap_or((self.span, None));
        let marks = [main].into_iter().chain(labels.filter(|(span, _)| *span != self.span));
        marks.filter(|(span, _)| can_show(*span, sources))
    }

    fn files(&self, sources: &Sources) -> Vec<FileId> {
        let mut files = Vec::new();
        for (span, _) in self.marks(sources) {
            if !files.contains(&span.file) {
                files.push(span.file);
            }
        }
        files
    }
}

fn can_show(span: Span, sources: &Sources) -> bool {
    span.line > 0 && sources.text(span).is_some()
}
