//! Errors and warnings about a program, and their rendering beside the source.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use crate::source::Sources;
use crate::span::{FileId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
        for file in self.files(sources) {
            let mut snippet = Snippet::source(sources[file].text.as_ref()).path(sources[file].name.as_str());
            if self.span.file == file && can_show(self.span, sources) {
                let label = self.labels.iter().find(|label| label.span == self.span);
                let mark = AnnotationKind::Primary.span(self.span.start as usize..self.span.end as usize);
                snippet = snippet.annotation(mark.label(label.map(|label| label.message.as_str())));
            }
            for Label { span, message } in &self.labels {
                if span.file == file && *span != self.span && can_show(*span, sources) {
                    let mark = AnnotationKind::Context.span(span.start as usize..span.end as usize);
                    snippet = snippet.annotation(mark.label(message.as_str()));
                }
            }
            group = group.element(snippet);
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note.as_str()));
        group.elements(notes).elements(self.help.as_deref().map(|help| Level::HELP.message(help)))
    }

    /// The files with something to show, the main one first.
    fn files(&self, sources: &Sources) -> Vec<FileId> {
        let mut files = Vec::new();
        for span in [self.span].into_iter().chain(self.labels.iter().map(|label| label.span)) {
            if can_show(span, sources) && !files.contains(&span.file) {
                files.push(span.file);
            }
        }
        files
    }
}

fn can_show(span: Span, sources: &Sources) -> bool {
    span.line > 0 && sources.text(span).is_some()
}
