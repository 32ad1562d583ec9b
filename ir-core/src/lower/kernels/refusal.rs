//! What a kernel cannot do, in the user's terms.

use super::form::Form;
use super::translator::Translator;
use crate::diagnostic::Diagnostic;
use crate::ir::{ClassId, CoreOp, FuncId, Function, JavaOp, Module, Op, Type, Value, text};
use crate::span::Span;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// Of the calls that lead to an error, the innermost are shown.
const SHOWN_CALLS: usize = 8;

pub(super) fn called_from(error: Box<Diagnostic>, callee: &Function, at: Span) -> Box<Diagnostic> {
    if error.labels.len() >= SHOWN_CALLS {
        return error;
    }
    error.with_label(at, format!("`{}` is called here", callee.name)).into()
}

pub(super) fn bad_parameter(java: &Module, kernel: &Function, param: Value) -> Box<Diagnostic> {
    let name = kernel.values[param].name.as_deref().unwrap_or("_");
    let (ty, is_array) = match kernel.type_of(param) {
        Type::Object { class } => (class_name(java, class).into(), java.classes[class].element.is_some()),
        ty => (text::type_name(java, ty), false),
    };
    let (message, help) = match name {
        "this" => ("a kernel cannot be an instance method".into(), "make it `static`, and pass in what it needs"),
        _ if is_array => (
            format!("a kernel cannot take the array `{ty} {name}`"),
            "copy it into a buffer, as `F32Array.createFrom(accelerator, array)` does",
        ),
        _ => (format!("a kernel cannot take `{ty} {name}`"), "a kernel's arguments are buffers and primitives"),
    };
    Diagnostic::error(kernel.span, message).with_help(help).into()
}

fn simple_name(binary_name: &str) -> &str {
    binary_name.rsplit(['.', '$']).next().unwrap_or(binary_name)
}

fn class_name(java: &Module, class: ClassId) -> &str {
    simple_name(&java.classes[class].name)
}

fn method_name(method: &Function) -> String {
    format!("{}.{}", simple_name(&method.owner), method.name)
}

fn inherits(java: &Module, class: ClassId, ancestor: &str) -> bool {
    core::iter::successors(Some(class), |&class| java.classes[class].superclass)
        .any(|class| java.classes[class].name == ancestor)
}

impl Translator<'_, '_> {
    /// "A kernel cannot `action`". Inside a library method, the user's call takes the blame.
    pub(super) fn refuse(&self, action: &str) -> Box<Diagnostic> {
        match self.library_call {
            Some(method) => self.refuse_method(&self.lowering.java.functions[method], &format!("it would {action}")),
            None => Diagnostic::error(self.build.loc.span, format!("a kernel cannot {action}")).into(),
        }
    }

    pub(super) fn refuse_with_help(&self, action: &str, help: &str) -> Box<Diagnostic> {
        let refusal = self.refuse(action);
        if self.library_call.is_some() { refusal } else { refusal.with_help(help).into() }
    }

    pub(super) fn refuse_method(&self, method: &Function, reason: &str) -> Box<Diagnostic> {
        let method = self.library_call.map_or(method, |called| &self.lowering.java.functions[called]);
        let span = self.build.loc.span;
        Diagnostic::error(span, format!("a kernel cannot call `{}`", method_name(method)))
            .with_label(span, reason)
            .into()
    }

    pub(super) fn too_large(&self, verb: &str, limit: usize, unit: &str) -> Box<Diagnostic> {
        Diagnostic::error(self.build.loc.span, format!("a kernel cannot {verb} more than {limit} {unit}")).into()
    }

    pub(super) fn array_of_objects(&self) -> Box<Diagnostic> {
        self.refuse_with_help(
            "make or change this array of objects or of arrays",
            "use primitives in one or two dimensions, an initialiser that stays as it is, or a type in private memory",
        )
    }

    pub(super) fn not_a_value(&self, form: &Form) -> Box<Diagnostic> {
        match form {
            Form::Text(_) => self.refuse("do anything with a string but print it"),
            Form::Either(_) => self.refuse("choose here between values of different kinds or memories"),
            _ => self.refuse("use this object as a value"),
        }
    }

    /// A method without a body, or one that is already being called.
    pub(super) fn cannot_call(&self, callee: FuncId) -> Box<Diagnostic> {
        let (functions, active) = (&self.lowering.java.functions, &self.lowering.active);
        let Some(start) = active.iter().position(|&method| method == callee) else {
            return self.refuse_method(&functions[callee], "it has no body, and no meaning on a device");
        };
        let cycle = active[start..].iter().chain([&callee]).map(|&method| format!("`{}`", functions[method].name));
        let refusal =
            self.refuse_with_help("use recursion", "use a loop, with a fixed-size array as its stack if need be");
        refusal.with_note(format!("the cycle is {}", cycle.collect::<Vec<_>>().join(" -> "))).into()
    }

    pub(super) fn host_only(&self, op: &Op) -> Box<Diagnostic> {
        const FLAG: &str = "write a flag to a buffer, and test it on the host";
        const STRUCTS: &str = "use local variables, or a type with a `DeviceSchema` and `createPrivate()`";
        let java = self.lowering.java;
        let (action, help) = match *op {
            Op::Java(JavaOp::Unsupported { ref message }) if self.library_call.is_none() => {
                return Diagnostic::error(self.build.loc.span, message).into();
            }
            Op::Java(JavaOp::New { class }) if inherits(java, class, "java.lang.Throwable") => {
                ("throw an exception".into(), FLAG)
            }
            Op::Java(JavaOp::Throw { .. }) => ("throw an exception".into(), FLAG),
            Op::Java(JavaOp::Try { .. }) => {
                ("use `try`".into(), "test the condition with `if`: a fault in a kernel ends the run")
            }
            Op::Java(JavaOp::New { class }) => {
                (format!("create an object of the class `{}`", class_name(java, class)), STRUCTS)
            }
            Op::Java(JavaOp::GetField { class, field, .. } | JavaOp::SetField { class, field, .. }) => {
                let field = &java.classes[class].fields[field as usize].name;
                (format!("use the field `{field}` of a `{}`", class_name(java, class)), "pass the value as an argument")
            }
            Op::Java(JavaOp::SetStatic { global, .. }) => {
                (format!("assign the static field `{}`", java.globals[global].name), "write the value to a buffer")
            }
            Op::Java(JavaOp::InvokeVirtual { selector, .. }) => (
                format!("call `{}` on an object", java.selectors[selector].name),
                "a kernel calls static methods, and the methods of buffers and of HAT's types",
            ),
            Op::Java(JavaOp::InstanceOf { .. }) => {
                ("test an object's class".into(), "pass a number that tells the cases apart")
            }
            Op::Core(CoreOp::Closure { .. }) => ("use a lambda or a method reference".into(), "call a static method"),
            _ => ("do what only the host can".into(), "move this to the compute method"),
        };
        self.refuse_with_help(&action, help)
    }
}
