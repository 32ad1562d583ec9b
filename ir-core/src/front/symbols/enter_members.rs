//! Enters the members of a class when they are first needed, and a library's method only when it is named.

use alloc::string::String;
use alloc::vec;

use super::*;
use crate::syntax::ast::{Member, MethodKind, Modifier};
use crate::syntax::parse_unread;

impl Program {
    pub(crate) fn members(&mut self, class: ClassId) -> Rc<Members> {
        if let Some(members) = &self[class].members {
            return members.clone();
        }
        let Some(decl) = self[class].decl.clone() else { return self[class].members.insert(Rc::default()).clone() };
        let mut members = Members::default();
        self.enter_fields(class, &decl, &mut members);
        // Bare methods are often written without `static`. With no fields and no `main`, they need no object.
        let are_static = decl.kind == TypeDeclKind::Implicit
            && members.fields.iter().all(|&field| self[field].is_static)
            && !decl.members.iter().any(|member| matches!(member, Member::Method(it) if &*it.name.name == "main"));
        for member in &decl.members {
            match member {
                Member::Method(method) => self.enter_method(class, method, are_static),
                Member::Unread(method) => self[class].methods.unread.push(method.clone()),
                _ => {}
            }
        }
        self.enter_initializers(class, &decl, &mut members);
        self.enter_implied_methods(class, &decl, &members);
        self[class].members.insert(Rc::new(members)).clone()
    }

    /// The class's methods, once the unread ones that are `wanted` have joined them.
    pub(super) fn read_methods(&mut self, class: ClassId, wanted: &dyn Fn(&str) -> bool) -> &Methods {
        self.members(class);
        let unread: Vec<_> = self[class].methods.unread.extract_if(.., |method| wanted(&method.name)).collect();
        for method in unread {
            let owner = self[class].decl.as_ref().map(|decl| &decl.name);
            if let Some(method) = owner.and_then(|owner| parse_unread(&self.sources, owner, method.span)) {
                self.enter_method(class, &method, false);
            }
        }
        &self[class].methods
    }

    /// A method that no declaration stands behind. No name finds it until it is [listed](Self::list_method).
    pub(in crate::front) fn define_method(
        &mut self,
        class: ClassId,
        name: Name,
        signature: Signature,
        body: Body,
    ) -> MethodId {
        let method = self.new_method(class, name, self[class].span, MethodOrigin::Expression);
        self[method].signature = Some(Rc::new(signature));
        self[method].body = Some(Rc::new(body));
        method
    }

    fn enter_fields(&mut self, class: ClassId, decl: &ast::TypeDecl, members: &mut Members) {
        let in_interface = self[class].is_interface();
        let mut enter = |name: &ast::Ident, origin, is_static, is_final, access| {
            let (span, constant) = (name.span, Lazy::Pending);
            let field =
                Field { class, name: name.name.clone(), span, origin, is_static, is_final, access, ty: None, constant };
            let field = field.add_to(self);
            members.fields.push(field);
            if let Some(first) = members.field_names.insert(name.name.clone(), field) {
                self.report_duplicate("field", name, self[first].span);
            }
        };
        for (position, component) in decl.components.iter().enumerate() {
            enter(&component.name, FieldOrigin::Component(position), false, true, Access::Private);
        }
        for (ordinal, constant) in decl.constants.iter().enumerate() {
            enter(&constant.name, FieldOrigin::EnumConstant(ordinal), true, true, Access::Public);
        }
        for member in &decl.members {
            let Member::Field(field) = member else { continue };
            let has = |modifier| field.modifiers.has(modifier);
            let (is_static, is_final) = (in_interface || has(Modifier::Static), in_interface || has(Modifier::Final));
            enter(
                &field.name,
                FieldOrigin::Declared(field.clone()),
                is_static,
                is_final,
                Access::of(&field.modifiers, in_interface),
            );
        }
    }

    fn enter_method(&mut self, class: ClassId, decl: &Rc<ast::MethodDecl>, is_static: bool) {
        let id = self.new_method(class, decl.name.name.clone(), decl.name.span, MethodOrigin::Declared(decl.clone()));
        self[id].type_parameters = self.enter_type_parameters(&decl.type_parameters, class, Some(id));
        let access = Access::of(&decl.modifiers, self[class].is_interface());
        let method = &mut self[id];
        method.is_static = is_static || decl.modifiers.has(Modifier::Static);
        method.access = access;
        method.is_abstract = decl.body.is_none() && !decl.modifiers.has(Modifier::Native) && !method.is_static;
        method.is_constructor = decl.kind != MethodKind::Method;
        self.list_method(id);
    }

    fn new_method(&mut self, class: ClassId, name: Name, span: Span, origin: MethodOrigin) -> MethodId {
        let method = Method {
            class,
            name,
            span,
            is_static: matches!(origin, MethodOrigin::EnumValues | MethodOrigin::EnumValueOf),
            access: if matches!(origin, MethodOrigin::Initializer) { Access::Private } else { Access::Public },
            is_abstract: false,
            is_constructor: matches!(origin, MethodOrigin::DefaultConstructor),
            origin,
            type_parameters: Rc::default(),
            signature: None,
            body: None,
        };
        method.add_to(self)
    }

    pub(in crate::front) fn list_method(&mut self, method: MethodId) {
        let Method { class, ref name, is_constructor, .. } = self[method];
        let name = name.clone();
        let methods = &mut self[class].methods;
        if is_constructor {
            methods.constructors.push(method);
        } else {
            methods.in_order.push(method);
            methods.by_name.entry(name).or_default().push(method);
        }
    }

    fn enter_initializers(&mut self, class: ClassId, decl: &ast::TypeDecl, members: &mut Members) {
        let (span, in_interface) = (self[class].span, self[class].is_interface());
        let initializes = |wanted: bool| {
            decl.members.iter().any(|member| match member {
                Member::Field(field) => {
                    field.initializer.is_some() && (in_interface || field.modifiers.has(Modifier::Static)) == wanted
                }
                Member::Initializer { is_static, .. } => *is_static == wanted,
                _ => false,
            })
        };
        if initializes(true) || !decl.constants.is_empty() {
            let method = self.new_method(class, "<clinit>".into(), span, MethodOrigin::Initializer);
            self[method].is_static = true;
            members.static_initializer = Some(method);
        }
        if initializes(false) {
            let method = self.new_method(class, "<fields>".into(), span, MethodOrigin::Initializer);
            members.instance_initializer = Some(method);
        }
    }

    fn enter_implied_methods(&mut self, class: ClassId, decl: &ast::TypeDecl, members: &Members) {
        let (mut implied, methods) = (vec![], &self[class].methods);
        let needs_constructor = match decl.kind {
            TypeDeclKind::Record => !methods.constructors.iter().any(|&method| self.is_canonical(method, decl)),
            TypeDeclKind::Class | TypeDeclKind::Enum | TypeDeclKind::Implicit => {
                methods.constructors.is_empty() && methods.unread.iter().all(|method| method.name != decl.name.name)
            }
            TypeDeclKind::Interface | TypeDeclKind::Annotation | TypeDeclKind::Anonymous => false,
        };
        if needs_constructor {
            implied.push((decl.name.name.clone(), MethodOrigin::DefaultConstructor));
        }
        if decl.kind == TypeDeclKind::Enum {
            implied.push(("values".into(), MethodOrigin::EnumValues));
            implied.push(("valueOf".into(), MethodOrigin::EnumValueOf));
        }
        if decl.kind == TypeDeclKind::Record {
            let accessors = members.fields[..decl.components.len()].iter();
            let accessors = accessors.map(|&field| (self[field].name.clone(), MethodOrigin::RecordAccessor(field)));
            let from_object = [
                ("toString".into(), MethodOrigin::RecordToString),
                ("hashCode".into(), MethodOrigin::RecordHashCode),
                ("equals".into(), MethodOrigin::RecordEquals),
            ];
            implied.extend(accessors.chain(from_object).filter(|(name, origin)| {
                let parameters: &[&str] = if matches!(origin, MethodOrigin::RecordEquals) { &["Object"] } else { &[] };
                let written = methods.by_name.get(name).map_or(&[][..], |written| written);
                !written
                    .iter()
                    .filter_map(|&method| self[method].decl())
                    .any(|written| written.parameters.iter().map(|it| spelling(&it.ty)).eq(parameters.iter().copied()))
            }));
        }
        for (name, origin) in implied {
            let method = self.new_method(class, name, self[class].span, origin);
            self.list_method(method);
        }
    }

    fn is_canonical(&self, constructor: MethodId, record: &ast::TypeDecl) -> bool {
        self[constructor].decl().is_some_and(|decl| {
            let spell = |parameter: &ast::Parameter| spelling(&parameter.ty);
            decl.kind == MethodKind::CompactConstructor
                || decl.parameters.iter().map(spell).eq(record.components.iter().map(spell))
        })
    }
}

/// A type's erasure by simple name, which tells signatures apart before any name can be resolved.
fn spelling(ty: &ast::Type) -> String {
    match &ty.kind {
        ast::TypeKind::Primitive(primitive) => known::keyword(*primitive).into(),
        ast::TypeKind::Named(segments) => segments.last().map_or("", |segment| &segment.name.name).into(),
        ast::TypeKind::Array(element) => spelling(element) + "[]",
        _ => String::new(),
    }
}
