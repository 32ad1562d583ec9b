//! Prints one function.

mod arithmetic;
mod control;
mod faults;
mod folding;
mod memory;
mod tensor;
mod usage;
mod vector;

use super::expression::{Expr, Form, Level, concat};
use super::kernel::{DynamicMemory, Entry};
use super::names::Namer;
use super::statement::{Line, Origin, Statement};
use super::target::Spelling;
use super::types::{declaration, tuple_field};
use super::{Target, Unit};
use crate::analysis::access::Holder;
use crate::diagnostic::Diagnostic;
use crate::ir::{
    AddedParam, CoreOp, FuncId, Function, GpuOp, Inst, JavaOp, Loc, Op, Table, TileOp, Type, Value, Var, text,
};
use crate::safety::ReportLayout;
use crate::span::Span;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use control::Exit;
use ecow::EcoString;
use faults::Faults;
use folding::{Folding, Reads, Writes};
use usage::Usage;

pub(super) struct Printed {
    pub definition: Statement,
    pub report: Option<ReportLayout>,
}

struct Printer<'a> {
    unit: &'a Unit<'a>,
    target: Target,
    spelling: &'static Spelling,
    namer: &'a mut Namer,
    id: FuncId,
    function: &'a Function,
    usage: Usage,
    vars: Table<Var, EcoString>,
    folding: Folding,
    /// The enclosing loops, switches and blocks, outermost first.
    exits: Vec<Exit>,
    faults: Option<Faults>,
    /// The name of the block of dynamic local memory, and its parts.
    dynamic: Option<(EcoString, &'a DynamicMemory)>,
    /// The statements of the region that is being printed.
    out: Vec<Statement>,
    /// Declarations that go to the top of the function, and whether new ones do.
    hoisted: Vec<Statement>,
    hoists: bool,
    loc: Loc,
    error: Option<Diagnostic>,
}

/// The definition of a kernel, or with no `entry` of a called function.
pub(super) fn print(unit: &Unit, namer: &mut Namer, id: FuncId, entry: Option<&Entry>) -> Result<Printed, Diagnostic> {
    let function = &unit.module.functions[id];
    let Some(region) = function.region() else {
        return Err(Diagnostic::error(function.span, format!("`{}` has no nested body to print as C", function.name)));
    };
    namer.begin(function.values.values().chain(function.vars.values()).filter_map(|slot| slot.name.as_deref()));
    let mut printer = Printer {
        unit,
        target: unit.target,
        spelling: unit.target.spelling(),
        namer,
        id,
        function,
        usage: Usage::of(function, region),
        vars: function.vars.side(EcoString::new()),
        folding: Folding::new(function),
        exits: Vec::new(),
        faults: None,
        dynamic: None,
        out: Vec::new(),
        hoisted: Vec::new(),
        hoists: false,
        loc: function.span.into(),
        error: None,
    };
    let head = Line { text: printer.signature(entry).into(), origin: Origin::of(function.span) };
    if let Some(dynamic) = entry.and_then(|entry| entry.dynamic.as_ref()) {
        let name = printer.namer.lasting("sharedMemory");
        printer.hoisted.push(Statement::Line(Line::bare(format!("extern __shared__ __align__(1024) char {name}[];"))));
        printer.dynamic = Some((name, dynamic));
    }
    let insts = match region.insts.split_last() {
        Some((Inst { op: Op::Java(JavaOp::Return { value: None }), .. }, before)) => before,
        _ => &region.insts,
    };
    printer.insts(insts);
    let report = printer.end_faults();
    printer.hoisted.append(&mut printer.out);
    printer.error.map_or(Ok(Printed { definition: Statement::braces(head, printer.hoisted), report }), Err)
}

impl Printer<'_> {
    fn signature(&mut self, entry: Option<&Entry>) -> String {
        let mut params = Vec::new();
        for (index, &param) in self.function.params.iter().enumerate() {
            let name = self.name_value(param, "parameter");
            let mut ty = self.type_name(Holder::Value(param));
            match entry {
                Some(entry) if matches!(entry.added(self.function, index), Some(AddedParam::TensorMap { .. })) => {
                    ty = "const __grid_constant__ TensorMap".into();
                }
                Some(entry) if entry.is_restrict[index] => ty.push_str(self.spelling.restrict),
                Some(_) if self.type_of(param) == Type::BOOL => ty = self.spelling.stored_bool.into(),
                _ => {}
            }
            params.push(String::from(declaration(&ty, &name)));
            self.bind(param, Expr::name(name));
        }
        params.extend(entry.and_then(|entry| self.begin_faults(entry.barriers)));
        let params = if params.is_empty() && self.target == Target::OpenCl { "void".into() } else { params.join(", ") };
        let Some(entry) = entry else {
            let result = declaration(&self.type_name(Holder::Result), &self.unit.functions[self.id]);
            return format!("{} {result}({params})", self.spelling.function);
        };
        let attribute = entry.attribute(self.target).map(|attribute| attribute + " ").unwrap_or_default();
        format!("{} {attribute}void {}({params})", self.spelling.kernel, entry.symbol)
    }

    fn insts(&mut self, insts: &[Inst]) {
        for (index, inst) in insts.iter().enumerate() {
            self.begin(inst.loc);
            match &inst.op {
                Op::Core(
                    op @ (CoreOp::If { .. }
                    | CoreOp::While { .. }
                    | CoreOp::For { .. }
                    | CoreOp::Switch { .. }
                    | CoreOp::Block { .. }),
                ) => self.control(inst, op, insts[..index].last()),
                _ => self.simple(inst),
            }
        }
    }

    /// Kept apart from the recursion through regions, for the size of its frame.
    #[inline(never)]
    fn simple(&mut self, inst: &Inst) {
        match &inst.op {
            Op::Core(op) => self.core(inst, op),
            Op::Java(JavaOp::Return { value }) => self.leave(*value),
            Op::Java(op) => self.arithmetic(inst, op),
            Op::Gpu(GpuOp::Check { value, check, item }) => self.check(inst, *value, *check, item),
            Op::Gpu(GpuOp::Print { args, .. }) => self.print(inst, args),
            Op::Gpu(GpuOp::Barrier { checked }) => self.barrier(inst, *checked),
            Op::Gpu(op) => self.gpu(inst, op),
            Op::Tile(TileOp::Cuda { op }) if self.target == Target::Cuda => self.cuda(inst, op),
            Op::Tile(_) | Op::Host(_) => self.unprintable(inst),
        }
    }

    fn core(&mut self, inst: &Inst, op: &CoreOp) {
        match *op {
            CoreOp::Constant { value } => self.define_cheap(inst, self.constant(value)),
            CoreOp::Null => {
                let ty = inst.result.map(|result| self.type_name(Holder::Value(result))).unwrap_or_default();
                self.define_cheap(inst, Expr::name(self.spelling.null).soft_cast(&ty, Form::Widened));
            }
            CoreOp::Declare { var, init: Some(init) } if self.is_assigned_parameter(var, init) => {
                self.vars[var] = self.operand(init).text;
            }
            CoreOp::Declare { var, init } => {
                let init = init.map(|init| self.operand(init));
                self.vars[var] = self.name(self.function.vars[var].name.as_deref(), "t");
                let (ty, name) = (self.type_name(Holder::Var(var)), self.vars[var].clone());
                self.declare(&ty, &name, init.as_ref());
            }
            CoreOp::Read { var } => {
                self.folding.note(Reads::var(var));
                self.define_cheap(inst, Expr::name(&self.vars[var]));
            }
            CoreOp::Write { var, value } => {
                let value = self.operand(value);
                self.flush(&Writes::var(var));
                self.statement(Expr::name(&self.vars[var]).assignment(&value));
            }
            CoreOp::Tuple { ref elements } => self.tuple(inst, elements),
            CoreOp::Element { tuple, index } => {
                let element = self.operand(tuple).suffixed(&format!(".{}", tuple_field(index)));
                self.define_cheap(inst, element);
            }
            CoreOp::Select { test, then, otherwise } => {
                // A load stays unconditional, so that the C compiler is free to issue it early.
                let (test, then, otherwise) = (self.operand(test), self.loaded(then), self.loaded(otherwise));
                self.define(inst, Expr::conditional(&test, &then, &otherwise));
            }
            CoreOp::Call { callee, ref args } => {
                let args: Vec<_> = args.iter().map(|&arg| self.operand(arg).assigned().clone()).collect();
                let call = Expr::call(&self.unit.functions[callee], &args);
                if self.unit.calls.effects[callee].any {
                    self.define_effect(inst, call);
                } else {
                    self.folding.note(Reads::memory());
                    self.define(inst, call);
                }
            }
            CoreOp::Break { label } => self.jump(label, control::Jump::Break),
            CoreOp::Continue { label } => self.jump(label, control::Jump::Continue),
            CoreOp::Unreachable => {}
            _ => self.unprintable(inst),
        }
    }

    /// Whether `var` is a parameter that the Java assigns to, so that the C can do the same.
    fn is_assigned_parameter(&self, var: Var, init: Value) -> bool {
        let slot = &self.function.vars[var];
        let is_same = *slot == self.function.values[init] && slot.ty.scalar().is_some();
        let uses = self.usage.values[init];
        is_same && uses.count == 1 && !uses.is_nested && self.function.params.contains(&init)
    }

    fn tuple(&mut self, inst: &Inst, elements: &[Value]) {
        let field = |&element: &Value| match self.type_of(element) {
            // A tuple's type does not say whether its pointers are written through.
            ty @ Type::Ptr { .. } => self.operand(element).cast(&self.unit.types.name(ty, false)),
            Type::Scalar { scalar } => self.operand(element).cast(self.spelling.scalar(scalar)),
            _ => self.operand(element),
        };
        let fields = super::expression::list(&elements.iter().map(field).collect::<Vec<_>>());
        let ty = self.unit.types.name(self.result_type(inst), false);
        let text =
            if self.target == Target::Cuda { format!("{ty}{{{fields}}}") } else { format!("({ty}){{{fields}}}") };
        self.define(inst, Expr::new(text, Level::Prefix));
    }

    fn leave(&mut self, value: Option<Value>) {
        let text = match value {
            Some(value) => format!("return {};", self.operand(value).assigned()),
            None => self.stop().into(),
        };
        self.jump_statement(text);
    }

    fn type_of(&self, value: Value) -> Type {
        self.function.type_of(value)
    }

    fn result_type(&self, inst: &Inst) -> Type {
        inst.result.map_or(Type::Void, |result| self.type_of(result))
    }

    fn type_name(&self, holder: Holder) -> EcoString {
        let ty = match holder {
            Holder::Value(value) => self.type_of(value),
            Holder::Var(var) => self.function.vars[var].ty,
            Holder::Result => self.function.result,
        };
        self.unit.types.name(ty, !self.unit.accesses.through(self.id, holder).writes)
    }

    fn name(&mut self, java: Option<&str>, hint: &str) -> EcoString {
        match java {
            Some(java) if self.hoists => self.namer.lasting(java),
            Some(java) => self.namer.local(java),
            None => self.namer.invent(hint),
        }
    }

    fn name_value(&mut self, value: Value, hint: &str) -> EcoString {
        self.name(self.function.values[value].name.as_deref(), hint)
    }

    fn declare(&mut self, ty: &str, name: &str, init: Option<&Expr>) {
        match init {
            Some(init) if self.hoists => {
                self.declare(ty, name, None);
                self.statement(format!("{name} = {}", init.assigned()));
            }
            Some(init) => self.line(concat(&[&declaration(ty, name), " = ", &init.assigned().text, ";"])),
            // The jumps to barriers make paths on which it looks unset, and NVIDIA's OpenCL miscompiles those.
            None if self.hoists => {
                let zero = if self.unit.types.is_tuple(ty) { "{0}" } else { "0" };
                self.declare_storage(format!("{} = {zero};", declaration(ty, name)));
            }
            None => self.declare_storage(declaration(ty, name) + ";"),
        }
    }

    fn declare_storage(&mut self, text: impl Into<EcoString>) {
        let line = Statement::Line(self.located(text));
        if self.hoists { self.hoisted.push(line) } else { self.out.push(line) }
    }

    /// `text`, as coming from the current instruction and what was folded into it.
    fn located(&self, text: impl Into<EcoString>) -> Line {
        Line { text: text.into(), origin: self.folding.origin().clone() }
    }

    fn statement(&mut self, text: impl Into<EcoString>) {
        self.out.push(Statement::Expression(self.located(text)));
    }

    fn jump_statement(&mut self, text: impl Into<EcoString>) {
        self.out.push(Statement::Jump(self.located(text)));
    }

    fn line(&mut self, text: impl Into<EcoString>) {
        self.out.push(Statement::Line(self.located(text)));
    }

    fn unprintable(&mut self, inst: &Inst) {
        self.refuse(inst.loc.span, &format!("this `{}`", text::op_name(&inst.op)));
    }

    fn refuse(&mut self, span: Span, what: &str) {
        let message = format!("{what} has no form in {}", self.spelling.language);
        self.error.get_or_insert(Diagnostic::error(span, message));
    }
}
