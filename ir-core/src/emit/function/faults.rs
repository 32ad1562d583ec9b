//! Checks, barriers and printing, as [`safety`](crate::safety) plans them.

use super::super::Target;
use super::super::expression::{Expr, Form};
use super::super::statement::{Line, Statement};
use super::Printer;
use super::arithmetic::is_half;
use super::folding::Writes;
use crate::ir::{Check, CompareOp, Inst, Region, Scalar, Value};
use crate::safety::report::RECORD_WORDS;
use crate::safety::{self, Barriers, ReportLayout, Site};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use ecow::{EcoString, eco_format};

/// The state of a kernel that takes a report buffer, or has a [`Meeting`].
pub(super) struct Faults {
    report: Expr,
    layout: ReportLayout,
    barriers: Barriers,
    barriers_printed: u32,
    meeting: Option<Meeting>,
}

/// OpenCL wants all of a group at the same barrier, and lets nothing return while others wait. So the kernel gets one
/// barrier, at its end. A work-item goes there to wait, to return or after a fault, and jumps back if all agree.
struct Meeting {
    /// The variable that holds the number of the barrier: its site if it is checked, negative if not, and 0 for none.
    waiting: EcoString,
    votes: EcoString,
    /// The statement that goes there.
    goto: EcoString,
    label: EcoString,
    resumes: Vec<Statement>,
    /// The label of the `switch` that resumes, once a loop needs it.
    dispatch: Option<EcoString>,
}

impl Printer<'_> {
    /// The declaration of the report buffer, if the kernel needs one.
    pub(super) fn begin_faults(&mut self, barriers: Barriers) -> Option<String> {
        let effects = self.unit.calls.effects[self.id];
        let meets = self.target == Target::OpenCl && barriers != Barriers::Plain;
        let report = Expr::name((effects.reports || meets).then(|| self.namer.invent("report"))?);
        let meeting = meets.then(|| {
            let [waiting, votes, label] = ["waiting", "votes", "meet"].map(|hint| self.namer.invent(hint));
            self.hoists = true;
            self.declare_storage(format!("volatile __local int {votes}[2];"));
            self.declare_storage(format!("int {waiting} = 0;"));
            Meeting { waiting, votes, goto: eco_format!("goto {label};"), label, resumes: Vec::new(), dispatch: None }
        });
        let declaration = format!("{}int *{report}", self.spelling.spaces[0]);
        let layout = ReportLayout { sites: Vec::new(), is_ordered: effects.barriers || effects.tickets };
        self.faults = Some(Faults { report, layout, barriers, barriers_printed: 0, meeting });
        effects.reports.then_some(declaration)
    }

    pub(super) fn end_faults(&mut self) -> Option<ReportLayout> {
        if let Some(meeting) = self.faults.as_mut()?.meeting.take() {
            self.meet(meeting);
        }
        self.faults.take().map(|faults| faults.layout).filter(|_| self.unit.calls.effects[self.id].reports)
    }

    /// The barrier ends a loop around the whole kernel. PoCL cannot compile one in a cycle that has several entries.
    fn meet(&mut self, Meeting { waiting, votes, label, resumes, dispatch, .. }: Meeting) {
        let line = |text: String| Statement::Line(Line::bare(text));
        let mut body = core::mem::take(&mut self.out);
        let dispatch = dispatch.map(|label| label + ": ").unwrap_or_default();
        body.insert(0, Statement::braces(Line::bare(format!("{dispatch}switch ({waiting})")), resumes));
        body.push(line(format!("{label}:;")));
        let tail = Some(Line::bare(format!("while (all_wait_at({waiting}, {votes}) && {waiting});")));
        self.out.extend([line(format!("{votes}[1] = 1;")), Statement::Braces { head: Line::bare("do"), body, tail }]);
        if self.unit.calls.effects[self.id].reports {
            let record = self.record_fault(Expr::name(&waiting), Vec::new(), None);
            self.out.push(line(format!("if ({waiting} > 0) {record};")));
        }
    }

    /// What starts the body of a loop that a meeting jumps into, if an iteration can miss every barrier. Going round by
    /// way of the `switch` leaves no cycle with several entries, on which PoCL's compiler recurses for ever.
    pub(super) fn reentry(&mut self, body: &Region) -> Option<Statement> {
        let faults = self.faults.as_mut().filter(|_| safety::may_miss_its_barriers(body))?;
        let meeting = faults.meeting.as_mut()?;
        faults.barriers_printed += 1;
        let (number, resume) = (faults.barriers_printed, self.namer.invent("resume"));
        meeting.resumes.push(Statement::Line(Line::bare(format!("case -{number}: goto {resume};"))));
        let (waiting, dispatch) =
            (&meeting.waiting, meeting.dispatch.get_or_insert_with(|| self.namer.invent("again")));
        Some(Statement::Line(Line::bare(format!("{waiting} = -{number}; goto {dispatch}; {resume}: {waiting} = 0;"))))
    }

    /// The statement that ends this work-item, or returns from a `void` function.
    pub(super) fn stop(&self) -> &str {
        self.faults.as_ref().and_then(|faults| faults.meeting.as_ref()).map_or("return;", |meeting| &meeting.goto)
    }

    pub(super) fn check(&mut self, inst: &Inst, value: Value, check: Check, item: &[Value]) {
        let ty = self.type_of(value).scalar().unwrap_or(Scalar::Long);
        let checked = self.repeatable(value);
        let source = self.folding.suspend();
        self.begin(inst.loc);
        let (failed, values) = match check {
            Check::Index { length } => {
                let length = self.repeatable(length);
                (self.is_outside(&checked, &length, ty), Some([&checked, &length].map(|side| side.unwidened().clone())))
            }
            Check::Divisor | Check::NotNull => (self.compare(CompareOp::Eq, ty, &checked, &Expr::name("0")), None),
        };
        let item = item.iter().map(|&id| self.operand(id)).collect();
        let site = self.site(inst);
        let record = self.record_fault(site, item, values);
        let test = match self.target {
            Target::Cuda => eco_format!("__builtin_expect({failed}, 0)"),
            Target::OpenCl => failed.text,
        };
        self.line(format!("if ({test}) {{ {record}; {} }}", self.stop()));
        self.folding.suspend();
        self.folding.absorb(source);
        self.define_cheap(inst, checked);
    }

    /// One unsigned comparison, in 32 bits if both sides came from `int`s.
    fn is_outside(&self, index: &Expr, length: &Expr, ty: Scalar) -> Expr {
        let as_int = |side: &Expr| match &side.form {
            Form::Widened(int) => Some((**int).clone()),
            _ => i32::try_from(side.integer()?).ok().map(|int| self.constant(int.into())),
        };
        let (index, length, ty) = match (as_int(index), as_int(length)) {
            (Some(index), Some(length)) => (index, length, Scalar::Int),
            _ => (index.clone(), length.clone(), ty),
        };
        Expr::binary(&self.unsigned(&index, ty), ">=", &self.unsigned(&length, ty))
    }

    pub(super) fn barrier(&mut self, inst: &Inst, checked: bool) {
        self.flush(&Writes::memory());
        let site = checked.then(|| self.site(inst));
        let Some(faults) = self.faults.as_mut().filter(|faults| faults.barriers != Barriers::Plain) else {
            return self.statement(self.spelling.barrier);
        };
        faults.barriers_printed += 1;
        let number = faults.barriers_printed;
        if let Some(meeting) = &mut faults.meeting {
            let number = site.map_or(eco_format!("-{number}"), |site| site.text);
            let resume = self.namer.invent("resume");
            meeting.resumes.push(Statement::Line(Line::bare(format!("case {number}: goto {resume};"))));
            let Meeting { waiting, goto, .. } = meeting;
            let text = format!("{waiting} = {number}; {goto} {resume}: {waiting} = 0; // barrier");
            return self.line(text);
        }
        let text = match (faults.barriers, site) {
            (Barriers::Compared { count }, site) => {
                let record = site.map(|site| format!("{{ {}; return; }}", self.record_fault(site, Vec::new(), None)));
                format!("if (!all_wait_at({number}, {})) {}", count.ilog2() + 1, record.as_deref().unwrap_or("return;"))
            }
            _ => "if (!all_arrive()) return;".into(),
        };
        self.line(text);
    }

    pub(super) fn print(&mut self, inst: &Inst, args: &[Value]) {
        let record = self.namer.invent("record");
        let mut stores = Vec::new();
        for (&arg, word) in args.iter().zip((RECORD_WORDS..).step_by(2)) {
            let (ty, value) = (self.type_of(arg).scalar().unwrap_or(Scalar::Long), self.operand(arg));
            let bits = match ty {
                _ if is_half(ty) || !ty.is_floating() => value,
                Scalar::Float => self.reinterpret(value, ty, Scalar::Int),
                _ => self.reinterpret(value, ty, Scalar::Long),
            };
            stores.push(Statement::Expression(self.located(format!("report_long({record} + {word}, {bits})"))));
        }
        let words = Expr::name((RECORD_WORDS + 2 * args.len()).to_string());
        let site = self.site(inst);
        let start = self.report_call("report_record", site, Vec::new(), &[words]);
        self.declare(&format!("{}int *", self.spelling.spaces[0]), &record, Some(&start));
        if !stores.is_empty() {
            self.out.push(Statement::If { test: self.located(record), then: stores, otherwise: Vec::new() });
        }
    }

    /// Gives `inst` the next number.
    fn site(&mut self, inst: &Inst) -> Expr {
        let Some(Faults { layout, .. }) = &mut self.faults else {
            self.refuse(inst.loc.span, "a check outside a kernel's own function");
            return Expr::name("0");
        };
        layout.sites.push(Site::of(self.unit.module, self.function, inst));
        Expr::name(layout.sites.len().to_string())
    }

    fn record_fault(&self, site: Expr, item: Vec<Expr>, values: Option<[Expr; 2]>) -> Expr {
        self.report_call("report_fault", site, item, &values.unwrap_or_else(|| ["0", "0"].map(Expr::name)))
    }

    /// Without an `item`, the call names the thread's own ids.
    fn report_call(&self, function: &str, site: Expr, item: Vec<Expr>, rest: &[Expr]) -> Expr {
        let report = self.faults.as_ref().map(|faults| faults.report.clone());
        let item = if item.is_empty() { Expr::call("own_item", &[]) } else { Expr::call("work_item", &item) };
        Expr::call(function, &report.into_iter().chain([site, item]).chain(rest.iter().cloned()).collect::<Vec<_>>())
    }
}
