//! What a device function writes: through its parameters, and into the copies that its variables make.

use super::Lowered;
use crate::diagnostic::Diagnostic;
use crate::ir::{
    CoreOp, FuncId, Function, GpuOp, Inst, JavaOp, Layout, LayoutId, Op, Pointee, Region, Table, Type, Value, Var,
};
use crate::span::Span;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// For each parameter, the first place that writes through it.
pub(super) type Writes = Vec<Option<Span>>;

/// The private memory into which a function's variables copy elements.
#[derive(Default)]
pub(super) struct Copies {
    pub storage: Vec<Value>,
    /// The index of each store that makes a copy of an F16 or BF16, which tells it from the user's own stores.
    pub making: Vec<Value>,
}

/// A parameter or a copy, and the member of it if that is known.
#[derive(Clone, Copy, PartialEq)]
struct Root {
    value: Value,
    member: Option<u32>,
}

/// Fails if nothing reads a write to one of `copies`, since it was surely meant for the element.
pub(super) fn writes(
    function: &Function,
    copies: &Copies,
    callees: &Table<FuncId, Writes>,
    layouts: &Table<LayoutId, Layout>,
) -> Lowered<Writes> {
    let mut search = Search {
        roots: roots(function, &copies.storage, layouts),
        function,
        copies,
        callees,
        writes: function.params.iter().map(|_| None).collect(),
        unread: Vec::new(),
        reads: Vec::new(),
    };
    function.region().into_iter().for_each(|body| search.region(body));
    let Some(&(root, span)) = search.unread.first() else { return Ok(search.writes) };
    let name = function.values[root.value].name.as_deref().unwrap_or("_");
    let name = name.strip_suffix("_copy").unwrap_or(name);
    let mut error = Diagnostic::error(span, format!("this writes to `{name}`, a copy that is never read again"));
    function.walk(&mut |inst| {
        if inst.result == Some(root.value) {
            error = error.clone().with_label(inst.loc.span, "a variable copies an element of local or private memory");
        }
    });
    Err(error.with_help("write to the element itself, as in `tile.array(i).value(bits)`").into())
}

pub(super) fn read_only_warning(function: &Function, param: usize, write: Span) -> Diagnostic {
    let name = function.values[function.params[param]].name.as_deref().unwrap_or("_");
    Diagnostic::warning(write, format!("`{name}` is marked `@RO`, but is written here"))
        .with_label(function.span, format!("`{name}` is a parameter of this method"))
        .with_note("Milliner works out access from the code and keeps the write, but HAT may lose it")
        .with_help("mark it `@RW`, or drop the annotation")
}

/// What each pointer may point into, wherever in the function it is.
fn roots(function: &Function, copies: &[Value], layouts: &Table<LayoutId, Layout>) -> HashMap<Value, Vec<Root>> {
    fn add(known: &mut Vec<Root>, new: impl IntoIterator<Item = Root>) -> bool {
        let before = known.len();
        for root in new {
            if !known.contains(&root) {
                known.push(root);
            }
        }
        known.len() > before
    }
    let holds_pointer = |value: Value| matches!(function.type_of(value), Type::Ptr { .. } | Type::Tuple { .. });
    let is_union = |ty| matches!(ty, Type::Ptr { pointee: Pointee::Struct { layout }, .. } if layouts[layout].is_union);
    let starts = function.params.iter().chain(copies).filter(|&&value| holds_pointer(value));
    let mut values: HashMap<_, _> = starts.map(|&value| (value, Vec::from([Root { value, member: None }]))).collect();
    let mut vars = HashMap::<Var, Vec<Root>>::new();
    let mut grew = true;
    while core::mem::take(&mut grew) {
        function.walk(&mut |inst| {
            let of = |value: &Value| values.get(value).cloned().unwrap_or_default();
            let found = match (inst.result, &inst.op) {
                (_, Op::Core(CoreOp::Declare { var, init: Some(value) } | CoreOp::Write { var, value })) => {
                    return grew |= holds_pointer(*value) && add(vars.entry(*var).or_default(), of(value));
                }
                (result, _) if !result.is_some_and(holds_pointer) => return,
                (_, Op::Core(CoreOp::Read { var })) => vars.get(var).cloned().unwrap_or_default(),
                (_, Op::Gpu(GpuOp::Member { base, member })) if !is_union(function.type_of(*base)) => {
                    let is_whole = |root: &Root| function.type_of(root.value) == function.type_of(*base);
                    of(base)
                        .into_iter()
                        .map(|root| if is_whole(&root) { Root { member: Some(*member), ..root } } else { root })
                        .collect()
                }
                (_, op) => {
                    let yields = op.regions().into_iter().filter_map(|region| region.result);
                    op.operands().into_iter().chain(yields).flat_map(|value| of(&value)).collect()
                }
            };
            grew |= inst.result.is_some_and(|result| add(values.entry(result).or_default(), found));
        });
    }
    values
}

struct Search<'a> {
    function: &'a Function,
    copies: &'a Copies,
    callees: &'a Table<FuncId, Writes>,
    roots: HashMap<Value, Vec<Root>>,
    writes: Writes,
    unread: Vec<(Root, Span)>,
    /// Every read of a copy so far.
    reads: Vec<Root>,
}

impl Search<'_> {
    fn region(&mut self, region: &Region) {
        for inst in &region.insts {
            let first_read = self.reads.len();
            inst.op.regions().into_iter().for_each(|inner| self.region(inner));
            if matches!(inst.op, Op::Core(CoreOp::While { .. } | CoreOp::For { .. })) && !self.unread.is_empty() {
                // The next round reads again, unless it makes the copy anew.
                for index in first_read..self.reads.len() {
                    let root = self.reads[index];
                    if !inst.any(&mut |inner| inner.result == Some(root.value)) {
                        self.forget(root);
                    }
                }
            }
            self.access(inst);
        }
    }

    fn access(&mut self, inst: &Inst) {
        let span = inst.loc.span;
        match &inst.op {
            Op::Gpu(GpuOp::Store { index, .. }) if self.copies.making.contains(index) => {}
            Op::Gpu(GpuOp::Copy { to, from }) if self.copies.storage.contains(to) => self.read(*from),
            Op::Gpu(GpuOp::Store { base, .. } | GpuOp::Atomic { base, .. }) => self.write(*base, span),
            Op::Gpu(GpuOp::Copy { to, from }) => {
                self.read(*from);
                self.write(*to, span);
            }
            Op::Gpu(GpuOp::Load { base: pointer, .. }) | Op::Java(JavaOp::Return { value: Some(pointer) }) => {
                self.read(*pointer)
            }
            Op::Tile(op) => op.writes().into_iter().for_each(|buffer| self.write(buffer, span)),
            Op::Core(CoreOp::Call { callee, args }) => {
                for (&arg, write) in args.iter().zip(&self.callees[*callee]) {
                    self.read(arg);
                    write.iter().for_each(|&span| self.write(arg, span));
                }
            }
            _ => {}
        }
    }

    fn read(&mut self, pointer: Value) {
        for root in self.roots.get(&pointer).cloned().unwrap_or_default() {
            if self.copies.storage.contains(&root.value) {
                self.reads.push(root);
                self.forget(root);
            }
        }
    }

    fn forget(&mut self, read: Root) {
        let overlaps = |written: Root| written.member.zip(read.member).is_none_or(|(first, second)| first == second);
        self.unread.retain(|&(written, _)| written.value != read.value || !overlaps(written));
    }

    fn write(&mut self, pointer: Value, span: Span) {
        let roots = self.roots.get(&pointer).map_or(&[][..], Vec::as_slice);
        for root in roots {
            match self.function.params.iter().position(|&param| param == root.value) {
                Some(position) => self.writes[position] = self.writes[position].or(Some(span)),
                None if roots.len() == 1 => self.unread.push((*root, span)),
                None => {}
            }
        }
    }
}
