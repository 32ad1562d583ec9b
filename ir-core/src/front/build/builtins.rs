//! The library's `@Op` and `@Value` annotations.

use super::*;
use crate::front::annotation_text;
use crate::ir::{Builtin, text};
use crate::syntax::ast::Annotation;

impl Program {
    pub(in crate::front) fn declared_builtin(&mut self, method: MethodId) -> Option<Builtin> {
        let decl = self[method].decl().filter(|_| self.is_bundled(self[method].class))?.clone();
        let annotation = decl.modifiers.annotation("Op")?;
        let receiver = Some("this").filter(|_| !self[method].is_static);
        let names: Vec<&str> = receiver.into_iter().chain(decl.parameters.iter().map(|it| &*it.name.name)).collect();
        self.parse_builtin(annotation, &names)
    }

    pub(in crate::front) fn field_builtin(&mut self, field: FieldId) -> Option<Builtin> {
        let variable = self[field].variable().filter(|_| self.is_bundled(self[field].class))?.clone();
        self.parse_builtin(variable.modifiers.annotation("Op")?, &["this"])
    }

    pub(in crate::front) fn field_has_builtin(&self, field: FieldId) -> bool {
        self.is_bundled(self[field].class)
            && self[field].variable().is_some_and(|it| it.modifiers.annotation("Op").is_some())
    }

    fn parse_builtin(&mut self, annotation: &Annotation, parameters: &[&str]) -> Option<Builtin> {
        let builtin = annotation_text(annotation).and_then(|text| text::parse_builtin(&text, parameters).ok());
        if builtin.is_none() {
            self.diagnostics.push(Diagnostic::error(annotation.span, "this is not the text of a builtin"));
        }
        builtin
    }

    /// What instances of the class are in device code.
    pub(super) fn device_type(&mut self, class: ClassId) -> Option<ir::Type> {
        self.lineage(class).into_iter().find_map(|it| {
            let annotation = self[it].annotation("Value").filter(|_| self.is_bundled(it))?;
            text::parse_type(&annotation_text(annotation)?).ok()
        })
    }
}
