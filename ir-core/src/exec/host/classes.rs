//! The shapes of objects, and which classes are subtypes of which.

use super::object::{HEADER, MAPPED_BUFFER, MAPPED_BYTES};
use crate::exec::code::{Kind, kinds};
use crate::ir::{Builtin, ClassId, CoreOp, FuncId, JavaOp, Module, Op, Table, Type};
use crate::limits::MAX_NESTING;
use alloc::vec;
use alloc::vec::Vec;
use hashbrown::HashSet;

#[derive(Clone, Debug, Default)]
pub(super) struct Shape {
    /// The header and the fields, inherited ones too.
    pub(super) bytes: u32,
    /// The offsets of the fields that the class itself declares.
    pub(super) fields: Vec<u32>,
    /// The offsets of all the fields that hold objects.
    pub(super) references: Vec<u32>,
    pub(super) element: Option<Kind>,
    /// A buffer has elements too, which are the runtime's.
    pub(super) is_array: bool,
}

impl Shape {
    /// The bytes of an object with `length` elements.
    pub(super) fn size(&self, length: u64) -> u64 {
        let element = self.element.map_or(0, |kind| kind.scalar().size());
        (u64::from(self.bytes) + length * u64::from(element)).next_multiple_of(HEADER.into())
    }
}

pub(super) fn shapes(module: &Module) -> Table<ClassId, Shape> {
    let mut is_mapped: Table<ClassId, bool> = module.classes.values().map(|class| class.layout.is_some()).collect();
    for function in module.functions.values() {
        if let (Some(Builtin::Get { .. }), Type::Object { class }) = (&function.builtin, function.result) {
            is_mapped[class] = true;
        }
    }
    let shape = |class| {
        let mut shape = Shape { bytes: HEADER, ..Shape::default() };
        for ancestor in superclasses(module, class).collect::<Vec<_>>().into_iter().rev() {
            if is_mapped[ancestor] && shape.element.is_none() {
                shape =
                    Shape { bytes: MAPPED_BYTES, references: vec![MAPPED_BUFFER], element: Some(Kind::LONG), ..shape };
            }
            shape.fields.clear();
            for field in &module.classes[ancestor].fields {
                let kind = kind_of(module, field.ty);
                let offset = shape.bytes.next_multiple_of(kind.scalar().size());
                shape.bytes = offset + kind.scalar().size();
                shape.fields.push(offset);
                shape.references.extend((kind == Kind::Object).then_some(offset));
            }
        }
        let element = module.classes[class].element.map(|ty| kind_of(module, ty));
        Shape { element: element.or(shape.element), is_array: element.is_some(), ..shape }
    };
    module.classes.ids().map(shape).collect()
}

/// The fields, by class and position, that may be written after other code has seen their object. The rest are written
/// only by constructors that keep `this` to themselves, and have no loop at which native code could take over.
pub(super) fn changing_fields(module: &Module) -> HashSet<(ClassId, u32)> {
    let mut is_private = module.functions.side(None);
    let mut changing = HashSet::new();
    for (id, function) in module.functions.iter() {
        let this = function.params.first().filter(|_| keeps_this(module, id, &mut is_private, MAX_NESTING));
        function.walk(&mut |inst| match inst.op {
            Op::Java(JavaOp::SetField { object, class, field, .. }) if this != Some(&object) => {
                _ = changing.insert((class, field))
            }
            _ => {}
        });
    }
    changing
}

fn keeps_this(module: &Module, id: FuncId, known: &mut Table<FuncId, Option<bool>>, depth: u32) -> bool {
    if let Some(answer) = known[id] {
        return answer;
    }
    let function = &module.functions[id];
    let Some(&this) = function.params.first().filter(|_| function.name == "<init>" && depth > 0) else { return false };
    let mut keeps = true;
    function.walk(&mut |inst| {
        keeps &= match inst.op {
            Op::Java(JavaOp::For { .. } | JavaOp::While { .. } | JavaOp::Do { .. })
            | Op::Core(CoreOp::For { .. } | CoreOp::While { .. }) => false,
            Op::Java(JavaOp::SetField { value, .. }) => value != this,
            Op::Java(JavaOp::GetField { .. }) => true,
            Op::Java(JavaOp::Invoke { callee, ref args, .. }) if args.first() == Some(&this) => {
                !args[1..].contains(&this) && keeps_this(module, callee, known, depth - 1)
            }
            ref op => !op.operands().contains(&this) && op.regions().iter().all(|region| region.result != Some(this)),
        };
    });
    *known[id].insert(keeps)
}

/// What a field, an element or a static of type `ty` holds.
pub(super) fn kind_of(module: &Module, ty: Type) -> Kind {
    kinds(module, ty).first().copied().unwrap_or(Kind::Object)
}

/// `class`, then its superclass, and so on.
pub(super) fn superclasses(module: &Module, class: ClassId) -> impl Iterator<Item = ClassId> {
    core::iter::successors(Some(class), |&class| module.classes[class].superclass).take(module.classes.len())
}

/// Which classes are `target` or a subtype of it.
pub(super) fn subtypes(module: &Module, target: ClassId) -> Table<ClassId, bool> {
    let mut found = module.classes.side(module.classes[target].name == "java.lang.Object");
    let mut pending = vec![target];
    if let Some(element) = module.classes[target].element {
        let elements = object_class(element).map(|class| subtypes(module, class));
        let fits = |ty| ty == element || elements.as_ref().zip(object_class(ty)).is_some_and(|(fit, class)| fit[class]);
        pending.extend(module.classes.iter().filter(|(_, class)| class.element.is_some_and(fits)).map(|(id, _)| id));
    }
    while let Some(parent) = pending.pop() {
        if !core::mem::replace(&mut found[parent], true) {
            let children = module
                .classes
                .iter()
                .filter(|(_, it)| it.superclass == Some(parent) || it.interfaces.contains(&parent));
            pending.extend(children.map(|(id, _)| id));
        }
    }
    found
}

pub(super) fn object_class(ty: Type) -> Option<ClassId> {
    match ty {
        Type::Object { class } => Some(class),
        _ => None,
    }
}
