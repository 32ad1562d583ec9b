//! A host module as it is loaded: register code, statics and class tables, each made when it is first needed.

use super::classes;
use super::heap::Heap;
use super::lower;
use crate::exec::code::{Code, Kind, Sites};
use crate::ir::{ClassId, Const, FuncId, GlobalId, Module, Scalar, SelectorId, Table};
use alloc::rc::Rc;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

pub struct Program {
    pub module: Rc<Module>,
    pub heap: Heap,
    pub sites: Sites,
    /// String constants and messages.
    pub(super) texts: Vec<Vec<u16>>,
    pub(super) changing_fields: HashSet<(ClassId, u32)>,
    pub(super) char_array: Option<ClassId>,
    code: Table<FuncId, Option<Rc<Code>>>,
    statics: HashMap<Static, u64>,
    /// Whether a static found no room, so that code made since must not run.
    is_full: bool,
}

/// What the runtime keeps at a fixed address.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Static {
    Global(GlobalId),
    /// The [`Initialization`] of a class, as a byte.
    Initialization(ClassId),
    String(Vec<u16>),
    ClassLiteral(ClassId),
    /// For each class, a `boolean` that says whether it is a subtype of this one.
    Subtypes(ClassId),
    /// For each class, the function that it runs as an `int`, or -1.
    Methods(SelectorId),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Initialization {
    Due,
    Started,
    Done,
}

impl Program {
    pub(super) fn new(module: Rc<Module>, heap_bytes: u64) -> Self {
        let heap = Heap::new(classes::shapes(&module), heap_bytes);
        let code = module.functions.side(None);
        let char_array = module.classes.ids().find(|&class| module.classes[class].element == Some(Scalar::Char.into()));
        let changing_fields = classes::changing_fields(&module);
        let (sites, texts, statics) = Default::default();
        Self { module, heap, sites, texts, changing_fields, char_array, code, statics, is_full: false }
    }

    /// `None` if the heap has no room for what the code needs.
    pub fn code(&mut self, function: FuncId) -> Option<Rc<Code>> {
        if self.code[function].is_none() {
            let code = self.fresh_code(function)?;
            self.code[function] = Some(Rc::new(code));
        }
        self.code[function].clone()
    }

    /// As `code`, but made now, so that it takes the constants and the classes that have been initialised since as
    /// they are. Its blocks and registers are numbered differently.
    pub fn fresh_code(&mut self, function: FuncId) -> Option<Code> {
        let code = lower::function(self, function);
        (!core::mem::take(&mut self.is_full)).then_some(code)
    }

    pub(super) fn text(&mut self, text: Vec<u16>) -> u32 {
        self.texts.push(text);
        self.texts.len() as u32 - 1
    }

    pub(super) fn is_initialized(&mut self, class: ClassId) -> bool {
        self.module.classes[class].initializer.is_none() || {
            let address = self.address(Static::Initialization(class));
            self.heap.load(Scalar::Byte, address) == Initialization::Done as u64
        }
    }

    /// The value of a `static final` primitive whose class has been initialised.
    pub(super) fn final_scalar(&self, global: GlobalId) -> Option<Const> {
        let declared = &self.module.globals[global];
        let ty = declared.ty.scalar().filter(|_| declared.is_final)?;
        let load = |ty, place| self.statics.get(&place).map(|&address| self.heap.load(ty, address));
        load(Scalar::Byte, Static::Initialization(declared.class))
            .filter(|&state| state == Initialization::Done as u64)?;
        Some(Const::from_bits(ty, load(ty, Static::Global(global))?))
    }

    pub(super) fn address(&mut self, wanted: Static) -> u64 {
        if let Some(&address) = self.statics.get(&wanted) {
            return address;
        }
        let module = &*self.module;
        let (kind, values): (Kind, Vec<u64>) = match wanted {
            Static::Global(global) => (classes::kind_of(module, module.globals[global].ty), [0].into()),
            Static::Initialization(_) => (Kind::Scalar(Scalar::Byte), [Initialization::Due as u64].into()),
            Static::String(_) | Static::ClassLiteral(_) => (Kind::Object, [0].into()),
            Static::Subtypes(class) => {
                (Kind::BOOL, classes::subtypes(module, class).values().map(|&is| is.into()).collect())
            }
            Static::Methods(selector) => {
                let number = |class| implementation(module, class, selector).map_or(u64::MAX, |found| found.0.into());
                (Kind::INT, module.classes.ids().map(number).collect())
            }
        };
        let Some(address) = self.heap.allocate_static(kind, values.len()) else {
            self.is_full = true;
            return self.heap.origin();
        };
        for (place, value) in (address..).step_by(kind.scalar().size() as usize).zip(values) {
            self.heap.store(kind.scalar(), place, value);
        }
        self.statics.insert(wanted, address);
        address
    }
}

pub(super) fn implementation(module: &Module, class: ClassId, selector: SelectorId) -> Option<FuncId> {
    module.classes[class].methods.iter().find(|method| method.selector == selector).map(|method| method.function)
}
