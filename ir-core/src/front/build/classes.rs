//! The module's classes. Each gets only the fields that are used and the virtual methods that are called.

use alloc::string::String;

use super::*;
use crate::front::symbols::{Access, FieldOrigin, MethodOrigin};
use crate::ir::Table;
use crate::syntax::ast::Modifier;

#[derive(Default)]
pub(super) struct Classes {
    /// By erased type.
    ids: HashMap<Type, ir::ClassId>,
    /// The class behind each id: `Object` for an array, and `None` for an unknown class.
    origins: Table<ir::ClassId, Option<ClassId>>,
    fields: HashMap<Slot, u32>,
    globals: HashMap<Static, ir::GlobalId>,
    facts: Table<ClassId, Facts>,
    selectors: Table<MethodId, Option<ir::SelectorId>>,
    instantiated: Table<ir::ClassId, bool>,
    unimplemented: Vec<(ir::ClassId, MethodId)>,
}

/// What has been worked out about a class.
#[derive(Default)]
struct Facts {
    captures: Option<Rc<[LocalId]>>,
    needs_initializing: Option<bool>,
    /// Its instantiated subtypes.
    instances: Vec<ir::ClassId>,
    /// Those of its methods that are called virtually.
    virtuals: Vec<MethodId>,
}

/// A field of an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Field(FieldId),
    Capture(ClassId, LocalId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Static {
    Field(FieldId),
    /// The one instance on which a class's tests run.
    TestInstance(ClassId),
}

impl ModuleBuilder<'_> {
    pub(super) fn ty(&mut self, ty: &Type) -> ir::Type {
        match ty {
            Type::Void => ir::Type::Void,
            Type::Primitive(primitive) => scalar(*primitive).into(),
            _ => ir::Type::Object { class: self.class(ty) },
        }
    }

    pub(super) fn class(&mut self, ty: &Type) -> ir::ClassId {
        let erased = self.program.erasure(if *ty == Type::Null { &Type::Any } else { ty });
        if let Some(&id) = self.classes.ids.get(&erased) {
            return id;
        }
        let (class, origin) = match &erased {
            Type::Class(class, _) => (self.declared_class(*class), Some(*class)),
            _ => (self.implied_class(&erased), erased.element().and(self.program.known(known::OBJECT).class())),
        };
        let is_made_by_runtime = class.layout.is_some() || class.element.is_some();
        let id = self.module.classes.push(class);
        self.classes.origins.push(origin);
        self.classes.ids.insert(erased, id);
        if is_made_by_runtime {
            self.instantiate(id);
        }
        id
    }

    fn declared_class(&mut self, class: ClassId) -> ir::Class {
        let supertypes = self.program.supertypes(class);
        let superclass = supertypes.superclass.map(|parent| self.class(&Type::raw(parent)));
        let interfaces = supertypes.interfaces.iter().map(|&interface| self.class(&Type::raw(interface))).collect();
        let layout = self.program.layout_of(class).map_err(|fault| self.failures.push(fault.into())).ok().flatten();
        let (name, device_type) = (String::from(&*self.program[class].binary), self.program.device_type(class));
        ir::Class { name, superclass, interfaces, layout, device_type, ..Default::default() }
    }

    /// An array, an unknown class, or the class of a primitive type's literal.
    fn implied_class(&mut self, ty: &Type) -> ir::Class {
        let mut class = ir::Class { name: self.program.show(ty), ..Default::default() };
        if ty.is_reference() && !matches!(ty, Type::Unknown(name) if &**name == known::OBJECT) {
            class.superclass = Some(self.class(&Type::Any));
        }
        if let Some(element) = ty.element() {
            class.element = Some(self.ty(element));
            if let Some(ir::Type::Object { class: element }) = class.element {
                class.name = self.module.classes[element].name.clone() + "[]";
            }
            let cloneable = self.has_host.then(|| self.program.known(known::CLONEABLE));
            class.interfaces.extend(cloneable.map(|cloneable| self.class(&cloneable)));
        }
        class
    }

    /// The interface with a layout that a value of this type is.
    pub(super) fn mapped_class(&self, ty: ir::Type) -> Option<ClassId> {
        let ir::Type::Object { class } = ty else { return None };
        self.module.classes[class].layout.and(self.classes.origins[class])
    }

    pub(super) fn device_type(&mut self, ty: &Type) -> Option<ir::Type> {
        let class = ty.is_reference().then(|| self.class(ty))?;
        self.module.classes[class].device_type
    }

    pub(super) fn slot(&mut self, slot: Slot) -> (ir::ClassId, u32, ir::Type) {
        let (owner, name, ty) = match slot {
            Slot::Field(id) => (self.program[id].class, self.program[id].name.clone(), self.program.field_type(id)),
            Slot::Capture(class, local) => (class, self.program[local].name.clone(), self.program[local].ty.clone()),
        };
        let (class, ty) = (self.class(&Type::raw(owner)), self.ty(&ty));
        let index = *self.classes.fields.entry(slot).or_insert_with(|| {
            let fields = &mut self.module.classes[class].fields;
            fields.push(ir::Field { name: String::from(if name.is_empty() { "receiver" } else { &name }), ty });
            fields.len() as u32 - 1
        });
        (class, index, ty)
    }

    pub(super) fn global(&mut self, wanted: Static) -> ir::GlobalId {
        if let Some(&global) = self.classes.globals.get(&wanted) {
            return global;
        }
        let (owner, name, ty, is_final) = match wanted {
            Static::Field(id) => (
                self.program[id].class,
                self.program[id].name.clone(),
                self.program.field_type(id),
                self.program[id].is_final,
            ),
            Static::TestInstance(class) => (class, "instance".into(), Type::raw(class), false),
        };
        if !self.has_host && is_final && !self.program.is_bundled(owner) {
            self.read_statics.push(owner);
        }
        let global =
            ir::Global { name: String::from(&*name), class: self.class(&Type::raw(owner)), ty: self.ty(&ty), is_final };
        let global = self.module.globals.push(global);
        self.classes.globals.insert(wanted, global);
        global
    }

    /// What the class captures. Its first fields hold that, in this order.
    pub(super) fn captures(&mut self, class: ClassId) -> Rc<[LocalId]> {
        if let Some(captures) = &self.classes.facts.entry(class).captures {
            return captures.clone();
        }
        let captures: Rc<[LocalId]> = self.program.captures(class).into();
        captures.iter().for_each(|&local| _ = self.slot(Slot::Capture(class, local)));
        self.classes.facts[class].captures.insert(captures).clone()
    }

    /// The class's id, if initialising it does anything.
    pub(super) fn initializer(&mut self, class: ClassId) -> Option<ir::ClassId> {
        if !self.needs_initializing(class) {
            return None;
        }
        let id = self.class(&Type::raw(class));
        self.module.classes[id].initializer = Some(self.function(Callee::Initializer(class)));
        Some(id)
    }

    /// A class's superclass, then those of its interfaces that have default methods, each after its own.
    pub(super) fn initialized_first(&mut self, class: ClassId) -> Vec<ClassId> {
        if self.program[class].is_interface() {
            return Vec::new();
        }
        let mut interfaces = Vec::new();
        self.collect_interfaces(class, &mut interfaces);
        interfaces.retain(|&interface| {
            let methods = self.program.methods(interface);
            methods.iter().any(|&method| !self.program[method].is_static && !self.program[method].is_abstract)
        });
        self.program.supertypes(class).superclass.into_iter().chain(interfaces).collect()
    }

    fn collect_interfaces(&mut self, class: ClassId, found: &mut Vec<ClassId>) {
        for &interface in &self.program.supertypes(class).interfaces {
            if !found.contains(&interface) {
                self.collect_interfaces(interface, found);
                found.push(interface);
            }
        }
    }

    fn needs_initializing(&mut self, class: ClassId) -> bool {
        if let Some(known) = self.classes.facts.entry(class).needs_initializing {
            return known;
        }
        let has_block = self.program[class].has_initializer_block(true);
        let computes_field =
            self.program.members(class).fields.iter().any(|&field| match &self.program[field].origin {
                FieldOrigin::Declared(variable) if variable.initializer.is_none() => false,
                _ => self.program[field].is_static && self.program.field_constant(field).is_none(),
            });
        let needs = has_block
            || computes_field
            || self.initialized_first(class).into_iter().any(|parent| self.needs_initializing(parent));
        *self.classes.facts[class].needs_initializing.insert(needs)
    }

    pub(super) fn instantiate(&mut self, id: ir::ClassId) {
        let is_new = self.has_host && !core::mem::replace(self.classes.instantiated.entry(id), true);
        let Some(class) = self.classes.origins[id].filter(|_| is_new) else { return };
        for ancestor in self.program.lineage(class) {
            let Facts { instances, virtuals, .. } = self.classes.facts.entry(ancestor);
            instances.push(id);
            self.classes.unimplemented.extend(virtuals.iter().map(|&method| (id, method)));
        }
    }

    pub(super) fn selector(&mut self, method: MethodId) -> ir::SelectorId {
        if let Some(selector) = *self.classes.selectors.entry(method) {
            return selector;
        }
        let (class, signature) = (self.program[method].class, self.program.signature(method));
        let params = [&Type::raw(class)].into_iter().chain(signature.parameters.iter()).map(|ty| self.ty(ty)).collect();
        let selector = ir::Selector {
            name: String::from(&*self.program[method].name),
            params,
            result: self.ty(&signature.result),
        };
        let selector = self.module.selectors.push(selector);
        self.classes.selectors[method] = Some(selector);
        let Facts { instances, virtuals, .. } = self.classes.facts.entry(class);
        virtuals.push(method);
        self.classes.unimplemented.extend(instances.iter().map(|&instance| (instance, method)));
        selector
    }

    /// Gives each instantiated class its version of each method that is called virtually.
    pub(super) fn implement_selectors(&mut self) {
        while let Some((id, called)) = self.classes.unimplemented.pop() {
            let Some(class) = self.classes.origins[id] else { continue };
            let method = self.program.implementation(class, called);
            let is_mapped =
                self.module.classes[id].layout.is_some() && self.program[self.program[method].class].is_interface();
            let mut function =
                self.function(if is_mapped { Callee::Mapped(class, method) } else { Callee::Method(method) });
            if self.needs_bridge(called, method) {
                function = self.function(Callee::Bridge(called, method, function));
            }
            let selector = self.selector(called);
            self.module.classes[id].methods.push(ir::Implementation { selector, function });
        }
    }

    fn needs_bridge(&mut self, called: MethodId, method: MethodId) -> bool {
        let (given, taken) = (self.program.signature(called), self.program.signature(method));
        let mut flows = given.parameters.iter().zip(taken.parameters.iter()).chain([(&taken.result, &given.result)]);
        flows.any(|(from, to)| self.needs_cast(from, to))
    }

    pub(super) fn needs_cast(&mut self, from: &Type, to: &Type) -> bool {
        let (from, to) = (self.program.erasure(from), self.program.erasure(to));
        !self.program.is_subtype(&from, &to)
    }

    /// Whether no override can replace the method.
    pub(super) fn is_settled(&mut self, id: MethodId, receiver: &Type) -> bool {
        let method = &self.program[id];
        let class = method.class;
        if method.access == Access::Private
            || method.is_constructor
            || matches!(method.origin, MethodOrigin::Initializer)
            || method.decl().is_some_and(|decl| decl.modifiers.has(Modifier::Final))
            || method.annotation("Op").is_some() && self.program.is_bundled(class)
        {
            return true;
        }
        let is_leaf = |class: ClassId| {
            let has_subclasses =
                self.program[class].decl.iter().flat_map(|it| &it.constants).any(|it| it.body.is_some());
            self.program.is_final(class) && !has_subclasses
        };
        !method.is_abstract
            && (is_leaf(class)
                || receiver.class().is_some_and(is_leaf)
                || self.device_type(&Type::raw(class)).is_some())
    }
}
