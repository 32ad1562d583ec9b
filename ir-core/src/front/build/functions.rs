//! One function: its signature, its parameters, and the body that each kind of callee gets.

use alloc::format;
use alloc::string::String;

use super::classes::{Slot, Static};
use super::*;
use crate::front::symbols::{Local, Nesting};
use crate::ir::{Builder, CompareOp, Region};

pub(super) struct FunctionBuilder<'b, 'p> {
    pub module: &'b mut ModuleBuilder<'p>,
    pub ir: Builder<'b>,
    /// The class, or the lambda, whose code this is.
    pub class: ClassId,
    /// Whether that class's initialisation has begun whenever this code runs.
    pub is_initialized: bool,
    pub locals: HashMap<LocalId, Binding>,
    pub enclosing: Vec<jumps::Enclosing>,
    /// What the places of the updates in progress held.
    pub current: Vec<Value>,
}

#[derive(Clone, Copy)]
pub(super) enum Binding {
    Value(Value),
    Variable(ir::Var),
}

pub(super) fn build(module: &mut ModuleBuilder, callee: Callee) -> ir::Function {
    let program = &*module.program;
    let (class, name, span) = match callee {
        Callee::Method(method)
        | Callee::Mapped(_, method)
        | Callee::Bridge(_, method, _)
        | Callee::Entry { method, .. } => {
            let method = &program[method];
            (method.class, if method.is_constructor { "<init>" } else { &method.name }, method.span)
        }
        Callee::Getter(field) => (program[field].class, &*program[field].name, program[field].span),
        Callee::Initializer(class) => (class, "<clinit>", program[class].span),
    };
    let owner = String::from(&*program[class].binary);
    let mut function = ir::Function { name: name.into(), owner, span, ..Default::default() };
    let mut builder = FunctionBuilder {
        module,
        ir: Builder::new(&mut function, span.into()),
        class,
        is_initialized: !matches!(callee, Callee::Entry { .. }),
        locals: HashMap::new(),
        enclosing: Vec::new(),
        current: Vec::new(),
    };
    let mut has_body = true;
    match callee {
        Callee::Method(method) => has_body = builder.method(method, None),
        Callee::Mapped(receiver, method) => has_body = builder.method(method, Some(receiver)),
        Callee::Getter(field) => has_body = builder.getter(field),
        Callee::Bridge(called, method, target) => builder.bridge(called, method, target),
        Callee::Initializer(class) => builder.initializer(class),
        Callee::Entry { class, method, is_main } => builder.entry(class, method, is_main),
    }
    if has_body {
        if builder.ir.function.result != ir::Type::Void && !builder.has_left() {
            builder.ir.effect(CoreOp::Unreachable);
        }
        function.body = ir::Body::Nested(builder.ir.finish());
    }
    function
}

impl FunctionBuilder<'_, '_> {
    /// Whether the method gets a body.
    fn method(&mut self, method: MethodId, mapped: Option<ClassId>) -> bool {
        let span = self.module.program[method].span;
        self.signature(method, mapped.unwrap_or(self.class));
        let accessor = self.module.program.accessor(mapped.unwrap_or(self.class), method);
        let declared = self.module.program.declared_builtin(method);
        self.ir.function.builtin = declared.or(accessor.clone().ok().flatten());
        if self.ir.function.builtin.is_some() {
            // Callers do not initialise the class of a builtin, since device code never needs that.
            self.is_initialized = !self.module.program[method].is_static;
            if !self.module.has_host {
                return false;
            }
        }
        match (self.module.program.body(method), accessor) {
            (_, Err(fault)) => self.fail(&fault.into(), span),
            (Some(body), _) => self.body(method, &body),
            (None, _) if self.ir.function.builtin.is_some() => return false,
            (None, _) => {
                let message = format!("the method `{}` has no Java body", self.module.program[method].name);
                self.fail(&Failure::unsupported(Diagnostic::error(span, message)), span);
            }
        }
        true
    }

    fn signature(&mut self, method: MethodId, receiver: ClassId) {
        if !self.module.program[method].is_static {
            let ty = self.module.ty(&Type::raw(receiver));
            let this = self.ir.function.new_param("this", ty);
            self.locals.insert(self.module.program[self.class].this, Binding::Value(this));
        }
        let (signature, written) =
            (self.module.program.signature(method), self.module.program.written_parameters(method));
        for (position, ty) in signature.parameters.iter().enumerate() {
            let written = written.get(position);
            if written.is_some_and(|parameter| parameter.modifiers.annotation("RO").is_some()) {
                self.ir.function.read_only.push(self.ir.function.params.len() as u32);
            }
            let ty = self.present_type(ty, written.map_or(self.ir.function.span, |parameter| parameter.ty.span));
            self.ir.function.new_param(written.map_or("argument", |parameter| &parameter.name.name), ty);
        }
        self.ir.function.result = self.present_type(&signature.result, self.ir.function.span);
    }

    /// Host code may hold a value of an unknown class, which can only be null. A kernel may not.
    pub(super) fn present_type(&mut self, ty: &Type, span: Span) -> ir::Type {
        if let Some(name) = ty.unknown().filter(|name| !self.module.has_host && !name.is_empty()) {
            let failure = self.module.program.unknown_type(self.class, name, span);
            self.module.failures.push(failure);
        }
        self.module.ty(ty)
    }

    fn body(&mut self, method: MethodId, body: &Body) {
        self.ir.function.labels = body.labels.iter().map(|name| name.as_deref().map(String::from)).collect();
        let receivers = usize::from(!self.module.program[method].is_static);
        for (position, &local) in body.parameters.iter().enumerate() {
            let (value, parameter) = (self.ir.function.params[receivers + position], &self.module.program[local]);
            let (ty, is_assigned) = (parameter.ty.clone(), parameter.is_assigned);
            if !parameter.name.is_empty() {
                self.ir.named(&parameter.name, value);
            }
            // A setter of a vector's lane, or of a tensor, changes the variable that holds it.
            if is_assigned || matches!(self.module.device_type(&ty), Some(ir::Type::Vector { .. } | ir::Type::Tile)) {
                self.declare(local, Some(value));
            } else {
                self.locals.insert(local, Binding::Value(value));
            }
        }
        if self.module.program[self.class].decl.is_none() {
            for &local in self.module.captures(self.class).iter() {
                let value = self.local(local);
                self.locals.insert(local, Binding::Value(value));
            }
        }
        body.bindings.iter().for_each(|&local| self.declare(local, None));
        self.statements(&body.statements);
    }

    fn getter(&mut self, field: FieldId) -> bool {
        let ty = self.module.program.field_type(field);
        self.ir.function.result = self.module.ty(&ty);
        self.ir.function.builtin = self.module.program.field_builtin(field);
        let receiver = (!self.module.program[field].is_static).then(|| self.module.ty(&Type::raw(self.class)));
        let object = receiver.map(|ty| self.ir.function.new_param("this", ty));
        if self.module.has_host {
            self.is_initialized = false;
            let value = Some(self.load(&places::Location::Field(object, field)));
            self.ir.effect(JavaOp::Return { value });
        }
        self.module.has_host
    }

    fn bridge(&mut self, called: MethodId, method: MethodId, callee: FuncId) {
        self.signature(called, self.class);
        let (given, taken) = (self.module.program.signature(called), self.module.program.signature(method));
        let mut args = self.ir.function.params.clone();
        for ((value, from), to) in args[1..].iter_mut().zip(given.parameters.iter()).zip(taken.parameters.iter()) {
            *value = self.cast(*value, from, to);
        }
        let value = self.produce(JavaOp::Invoke { callee, args, checks_receiver: false }, &taken.result);
        let value = value.map(|value| self.cast(value, &taken.result, &given.result));
        self.ir.effect(JavaOp::Return { value });
    }

    fn initializer(&mut self, class: ClassId) {
        for parent in self.module.initialized_first(class) {
            if let Some(class) = self.module.initializer(parent).filter(|_| self.module.has_host) {
                self.ir.effect(JavaOp::Initialize { class });
            }
        }
        let Some(method) = self.module.program.members(class).static_initializer else { return };
        if let Some(body) = self.module.program.body(method) {
            self.body(method, &body);
        }
    }

    fn entry(&mut self, class: ClassId, method: MethodId, is_main: bool) {
        let mut args = Vec::new();
        if is_main {
            let strings = self.module.program.known(known::STRING).array();
            let strings = self.module.ty(&strings);
            args.push(self.ir.function.new_param("args", strings));
            args.truncate(self.module.program.signature(method).parameters.len());
        }
        self.initialize(class);
        if !self.module.program[method].is_static {
            args.insert(0, self.instance(class));
        }
        let (callee, result) =
            (self.module.function(Callee::Method(method)), self.module.program.signature(method).result.clone());
        self.produce(JavaOp::Invoke { callee, args, checks_receiver: false }, &result);
    }

    /// The one instance on which a class's entries run.
    fn instance(&mut self, class: ClassId) -> Value {
        let (global, span) = (self.module.global(Static::TestInstance(class)), self.ir.function.span);
        let ty = self.module.module.globals[global].ty;
        let (known, null) = (self.ir.value(JavaOp::GetStatic { global }, ty), self.ir.value(CoreOp::Null, ty));
        let test = self.ir.compare(CompareOp::Eq, known, null);
        let then = self.region(|builder| {
            let program = &mut *builder.module.program;
            let constructors = program.constructors(class);
            let constructor = constructors.into_iter().find(|&it| program.signature(it).parameters.is_empty());
            if constructor.is_none() || program[class].nesting != Nesting::Static {
                let message = format!("`{}` needs a constructor with no parameters", program[class].name);
                return builder.fail(&Diagnostic::error(span, message).into(), span);
            }
            let value = builder.new_object(&New { class, outer: None, constructor, arguments: Vec::new() }, span);
            builder.ir.effect(JavaOp::SetStatic { global, value });
        });
        self.ir.effect(JavaOp::If { test, then, otherwise: Region::default() });
        self.ir.value(JavaOp::GetStatic { global }, ty)
    }

    pub(super) fn declare(&mut self, local: LocalId, init: Option<Value>) {
        let Local { name, ty, span, .. } = &self.module.program[local];
        let (name, ty, span) = (name.clone(), ty.clone(), *span);
        let ty = self.present_type(&ty, span);
        let var = self.ir.function.new_var(Some(&*name).filter(|name| !name.is_empty()), ty);
        self.ir.effect(CoreOp::Declare { var, init });
        self.locals.insert(local, Binding::Variable(var));
    }

    /// A variable's value: this function's own, or one that `this` or an object around it has captured.
    pub(super) fn local(&mut self, local: LocalId) -> Value {
        match self.locals.get(&local) {
            Some(Binding::Value(value)) => return *value,
            Some(Binding::Variable(var)) => return self.ir.read(*var),
            None => {}
        }
        let mut holder = match self.locals.get(&self.module.program[self.class].this) {
            Some(Binding::Value(this)) => Some((self.class, *this)),
            _ => None,
        };
        while let Some((class, object)) = holder {
            let captures = self.module.captures(class);
            if captures.binary_search(&local).is_ok() {
                return self.get(object, Slot::Capture(class, local));
            }
            let outer = self.module.program[class].outer.filter(|&it| captures.contains(&self.module.program[it].this));
            holder =
                outer.map(|outer| (outer, self.get(object, Slot::Capture(class, self.module.program[outer].this))));
        }
        let (span, ty) = (self.ir.loc.span, self.module.program[local].ty.clone());
        let message = format!("static code cannot reach `{}`", self.module.program[local].name);
        self.fail(&Diagnostic::error(span, message).into(), span);
        self.placeholder(&ty)
    }

    /// Code that cannot run. Reaching it ends the program.
    pub(super) fn fail(&mut self, failure: &Failure, span: Span) {
        let Diagnostic { message, help, span: at, .. } = &*failure.diagnostic;
        let message = help.as_ref().map_or_else(|| message.clone(), |help| format!("{message}: {help}"));
        self.ir.loc = if at.file == span.file { *at } else { span }.into();
        self.ir.effect(JavaOp::Unsupported { message });
        self.module.failures.push(failure.clone());
    }

    /// A value for the code after a failure, which never runs.
    pub(super) fn placeholder(&mut self, ty: &Type) -> Value {
        match self.module.ty(ty) {
            ir::Type::Scalar { scalar } => self.ir.constant(ir::Const::zero(scalar)),
            ir::Type::Void => self.ir.constant(0),
            ty => self.ir.value(CoreOp::Null, ty),
        }
    }

    /// An op that has a result unless its type is `void`.
    pub(super) fn produce(&mut self, op: JavaOp, ty: &Type) -> Option<Value> {
        match self.module.ty(ty) {
            ir::Type::Void => {
                self.ir.effect(op);
                None
            }
            ty => Some(self.ir.value(op, ty)),
        }
    }

    pub(super) fn region(&mut self, fill: impl FnOnce(&mut Self)) -> Region {
        let (outer, loc) = (core::mem::take(&mut self.ir.insts), self.ir.loc);
        fill(self);
        self.ir.loc = loc;
        core::mem::replace(&mut self.ir.insts, outer).into()
    }

    pub(super) fn yielding(&mut self, expr: &Expr) -> Region {
        let mut result = None;
        let region = self.region(|builder| result = Some(builder.value(expr)));
        Region { result, ..region }
    }

    pub(super) fn has_left(&self) -> bool {
        self.ir.insts.last().is_some_and(|last| last.op.leaves())
    }
}
