//! Enters files and classes, and then the members of a class when they are first needed.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::*;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Member, MethodKind, Modifier};
use crate::{library, syntax};

impl Program {
    /// Parses a file and enters its classes.
    pub(in crate::front) fn enter_file(&mut self, file: FileId) {
        let (unit, diagnostics) = syntax::parse(&self.sources, file);
        self.diagnostics.extend(diagnostics);
        let imports = Rc::new(imports::Imports::of(&unit));
        self.symbols.files.insert(file, File { imports: imports.clone(), resolved: HashMap::new() });
        // A folder may hold HAT's own source, whose classes mean something only to HAT's compiler.
        let is_user_file = !self.sources.is_bundled(file);
        for decl in &unit.types {
            if !is_user_file || library::find(&names::qualify(&imports.package, &decl.name.name)).is_none() {
                self.enter_top_level(&imports.package, decl);
            }
        }
    }

    fn enter_top_level(&mut self, package: &str, decl: &Rc<ast::TypeDecl>) {
        let qualified = names::qualify(package, &decl.name.name);
        let taken = self.symbols.top_level.get(&qualified).copied().flatten();
        // A folder often holds several programs that reuse a class's name. Each file then sees its own.
        let binary = match taken {
            Some(_) => format!("{qualified}${}", decl.span.file.0).into(),
            None => qualified.clone(),
        };
        let class = self.enter_class(decl, qualified.clone(), binary, None, Nesting::Static);
        if taken.is_none() {
            self.symbols.top_level.insert(qualified, Some(class));
        }
        let file = self.symbols.files.get_mut(&decl.span.file);
        if let Some(first) = file.and_then(|file| file.resolved.insert(decl.name.name.clone(), class)) {
            self.report_duplicate("class", &decl.name, self[first].span);
        }
    }

    /// The top-level class of that name: the user's, or else the library's, which is read now.
    pub(crate) fn top_level_class(&mut self, qualified: &str) -> Option<ClassId> {
        if let Some(&class) = self.symbols.top_level.get(qualified) {
            return class;
        }
        let class = library::find(qualified).and_then(|bundled| {
            if !self.symbols.top_level.contains_key(bundled.name) {
                let file = self.sources.add_bundled(format!("{}.java", bundled.name.replace('.', "/")), bundled.text);
                self.enter_file(file);
            }
            self.symbols.top_level.get(bundled.name).copied().flatten()
        });
        let class = class.or_else(|| self.renamed_class(qualified));
        self.symbols.top_level.insert(qualified.into(), class);
        class
    }

    /// The class that an older generation of HAT knew by this name.
    pub(super) fn renamed_class(&mut self, qualified: &str) -> Option<ClassId> {
        let newest = library::renamed(qualified)?;
        self.top_level_class(newest).or_else(|| {
            let (outer, name) = newest.rsplit_once('.')?;
            let outer = self.top_level_class(outer)?;
            self.member_type(outer, name)
        })
    }

    fn enter_class(
        &mut self,
        decl: &Rc<ast::TypeDecl>,
        qualified: Name,
        binary: Name,
        outer: Option<ClassId>,
        nesting: Nesting,
    ) -> ClassId {
        let span = if decl.name.span.line > 0 { decl.name.span } else { decl.span };
        let class = self.new_class(decl.name.name.clone(), binary, span, outer, nesting);
        self[class].qualified = qualified;
        self[class].decl = Some(decl.clone());
        let own = self.enter_type_parameters(&decl.type_parameters, class, None);
        let inherited =
            outer.filter(|_| nesting == Nesting::Inner).map_or(&[][..], |outer| &self[outer].type_parameters);
        self[class].type_parameters = [&own, inherited].concat().into();
        let this = self[class].this;
        self[this].ty = Type::generic(class, self[class].type_parameters.iter().copied().map(Type::Variable).collect());
        for member in &decl.members {
            let Member::Type(nested) = member else { continue };
            let name = &nested.name;
            let is_inner = nested.kind == TypeDeclKind::Class
                && !nested.modifiers.has(Modifier::Static)
                && !self[class].is_interface();
            let qualified = names::qualify(&self[class].qualified, &name.name);
            let binary = format!("{}${}", self[class].binary, name.name).into();
            let nesting = if is_inner { Nesting::Inner } else { Nesting::Static };
            let nested = self.enter_class(nested, qualified, binary, Some(class), nesting);
            if let Some(first) = self[class].nested.insert(name.name.clone(), nested) {
                self.report_duplicate("class", name, self[first].span);
            }
        }
        class
    }

    fn new_class(&mut self, name: Name, binary: Name, span: Span, outer: Option<ClassId>, nesting: Nesting) -> ClassId {
        let id = ClassId(self.symbols.classes.len() as u32);
        let this = Local::new("this".into(), Type::raw(id), span, id).add_to(self);
        let class = Class {
            name,
            qualified: binary.clone(),
            binary,
            decl: None,
            span,
            nesting,
            outer,
            parent: outer,
            block: None,
            this,
            type_parameters: Rc::default(),
            nested: HashMap::new(),
            supertypes: Lazy::Pending,
            members: None,
            uses: Vec::new(),
            creates: Vec::new(),
            functional_method: None,
            is_checked: false,
            constants_swept: false,
            numbered: 0,
        };
        class.add_to(self)
    }

    /// Enters a class that a block or an expression of `parent`, a class or a lambda in `outer`, declares.
    pub(in crate::front) fn enter_local_class(
        &mut self,
        decl: &Rc<ast::TypeDecl>,
        outer: ClassId,
        parent: ClassId,
    ) -> ClassId {
        self[outer].numbered += 1;
        let binary: Name = format!("{}${}{}", self[outer].binary, self[outer].numbered, decl.name.name).into();
        let captures = matches!(decl.kind, TypeDeclKind::Class | TypeDeclKind::Anonymous);
        let nesting = if captures { Nesting::Capturing } else { Nesting::Static };
        let class = self.enter_class(decl, binary.clone(), binary, Some(outer), nesting);
        self[class].parent = Some(parent);
        class
    }

    /// Enters the class of a lambda. [`Self::define_lambda`] completes it, once its types are inferred.
    pub(in crate::front) fn enter_lambda(&mut self, span: Span, outer: ClassId, parent: ClassId) -> ClassId {
        let binary = format!("{}$$Lambda{}", self[outer].binary, self.symbols.classes.len()).into();
        let class = self.new_class("".into(), binary, span, Some(outer), Nesting::Capturing);
        self[class].parent = Some(parent);
        class
    }

    pub(in crate::front) fn define_lambda(&mut self, class: ClassId, method: MethodId) {
        let mut members = Members::default();
        self.add_method(&mut members, method);
        self[class].members = Some(Rc::new(members));
    }

    /// A method that no declaration stands behind.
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

    fn enter_type_parameters(
        &mut self,
        parameters: &[ast::TypeParameter],
        class: ClassId,
        method: Option<MethodId>,
    ) -> Rc<[TypeVariableId]> {
        let enter = |(position, parameter): (usize, &ast::TypeParameter)| {
            let declared = Some((class, method, position));
            TypeVariable { name: parameter.name.name.clone(), declared, bounds: Lazy::Pending }.add_to(self)
        };
        parameters.iter().enumerate().map(enter).collect()
    }

    pub(crate) fn members(&mut self, class: ClassId) -> Rc<Members> {
        if let Some(members) = &self[class].members {
            return members.clone();
        }
        let mut members = Members::default();
        if let Some(decl) = self[class].decl.clone() {
            self.enter_fields(class, &decl, &mut members);
            let has_instance = members.fields.iter().any(|&field| !self[field].is_static)
                || decl.members.iter().any(|member| matches!(member, Member::Method(it) if &*it.name.name == "main"));
            for member in &decl.members {
                if let Member::Method(method) = member {
                    let method = self.enter_method(class, method, has_instance);
                    self.add_method(&mut members, method);
                }
            }
            self.enter_initializers(class, &decl, &mut members);
            self.enter_implied_methods(class, &decl, &mut members);
        }
        self[class].members.insert(Rc::new(members)).clone()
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

    fn enter_method(&mut self, class: ClassId, decl: &Rc<ast::MethodDecl>, has_instance: bool) -> MethodId {
        let id = self.new_method(class, decl.name.name.clone(), decl.name.span, MethodOrigin::Declared(decl.clone()));
        self[id].type_parameters = self.enter_type_parameters(&decl.type_parameters, class, Some(id));
        // Bare methods are often written without `static`. With no fields and no `main`, they need no object.
        let is_bare = self[class].kind() == TypeDeclKind::Implicit && !has_instance;
        let access = Access::of(&decl.modifiers, self[class].is_interface());
        let method = &mut self[id];
        method.is_static = is_bare || decl.modifiers.has(Modifier::Static);
        method.access = access;
        method.is_abstract = decl.body.is_none() && !decl.modifiers.has(Modifier::Native) && !method.is_static;
        method.is_constructor = decl.kind != MethodKind::Method;
        id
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

    fn add_method(&self, members: &mut Members, method: MethodId) {
        if self[method].is_constructor {
            members.constructors.push(method);
        } else {
            members.methods.push(method);
            members.method_names.entry(self[method].name.clone()).or_default().push(method);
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
                Member::Method(_) | Member::Type(_) => false,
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

    fn enter_implied_methods(&mut self, class: ClassId, decl: &ast::TypeDecl, members: &mut Members) {
        let mut implied = Vec::new();
        let needs_constructor = match decl.kind {
            TypeDeclKind::Record => !members.constructors.iter().any(|&method| self.is_canonical(method, decl)),
            TypeDeclKind::Class | TypeDeclKind::Enum | TypeDeclKind::Implicit => members.constructors.is_empty(),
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
                let written = members.method_names.get(name).map_or(&[][..], Vec::as_slice);
                !written
                    .iter()
                    .filter_map(|&method| self[method].decl())
                    .any(|written| written.parameters.iter().map(|it| spelling(&it.ty)).eq(parameters.iter().copied()))
            }));
        }
        for (name, origin) in implied {
            let method = self.new_method(class, name, self[class].span, origin);
            self.add_method(members, method);
        }
    }

    fn is_canonical(&self, constructor: MethodId, record: &ast::TypeDecl) -> bool {
        self[constructor].decl().is_some_and(|decl| {
            let spell = |parameter: &ast::Parameter| spelling(&parameter.ty);
            decl.kind == MethodKind::CompactConstructor
                || decl.parameters.iter().map(spell).eq(record.components.iter().map(spell))
        })
    }

    pub(in crate::front) fn report_duplicate(&mut self, what: &str, name: &ast::Ident, first: Span) {
        let error = Diagnostic::error(name.span, format!("the {what} `{}` is already defined", name.name));
        self.diagnostics.push(error.with_label(first, "first defined here"));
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
