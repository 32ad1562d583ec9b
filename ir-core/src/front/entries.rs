//! Where host code can start: `main` methods and tests.

use alloc::string::String;
use alloc::vec::Vec;

use super::Program;
use super::symbols::{Access, ClassId, MethodId, known};
use super::types::Type;
use crate::span::Span;

#[derive(Clone, Debug)]
pub struct HostEntry {
    /// `package.Class` for a `main`, and `package.Class#method` for a test.
    pub name: String,
    pub span: Span,
    pub(super) class: ClassId,
    pub(super) method: MethodId,
    pub(super) is_main: bool,
}

impl Program {
    /// Each class's `main`: the one with a `String[]` if it has both forms.
    pub fn mains(&mut self) -> Vec<HostEntry> {
        let mut entries = Vec::new();
        for class in self.user_classes.clone() {
            let mut methods = self.declared_methods(class, "main");
            methods.retain(|&mut method| self.is_main(method));
            entries.extend(methods.into_iter().max_by_key(|&method| self.signature(method).parameters.len()).map(
                |method| HostEntry {
                    name: String::from(&*self[class].qualified),
                    span: self[method].span,
                    class,
                    method,
                    is_main: true,
                },
            ));
        }
        entries
    }

    fn is_main(&mut self, method: MethodId) -> bool {
        let signature = self.signature(method);
        let takes_arguments = match &signature.parameters[..] {
            [] => true,
            [Type::Array(element)] => self.is_known(element, known::STRING),
            _ => false,
        };
        takes_arguments && signature.result == Type::Void && self[method].access != Access::Private
    }

    /// The `@HatTest` methods, in the order written.
    pub fn tests(&mut self) -> Vec<HostEntry> {
        let mut entries = Vec::new();
        for class in self.user_classes.clone() {
            for method in self.methods(class) {
                if self[method].annotation("HatTest").is_some() && self.takes(method, 0) {
                    let (name, span) = (self.entry_name(method), self[method].span);
                    entries.push(HostEntry { name, span, class, method, is_main: false });
                }
            }
        }
        entries
    }
}
