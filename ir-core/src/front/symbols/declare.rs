//! Enters files and classes.

use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::*;
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_TYPE_SIZE;
use crate::syntax::ast::{Member, Modifier};
use crate::{library, syntax};

impl Program {
    /// Parses a file and enters its classes.
    pub(in crate::front) fn enter_file(&mut self, file: FileId) {
        let is_user_file = !self.sources.is_bundled(file);
        let parse = if is_user_file { syntax::parse } else { syntax::parse_outline };
        let (mut unit, diagnostics) = parse(&self.sources, file);
        self.diagnostics.extend(diagnostics);
        let imports = Rc::new(imports::Imports::of(&mut unit));
        self.symbols.files.entry(file).imports = imports.clone();
        for decl in &unit.types {
            // A folder may hold HAT's own source, whose classes mean something only to HAT's compiler.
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
        if let Some(first) = self.symbols.files[decl.span.file].resolved.insert(decl.name.name.clone(), class) {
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
                let file = self.sources.add_bundled(bundled.name.replace('.', "/") + ".java", bundled.text);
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
            let binary = [&self[class].binary, "$", &name.name].concat().into();
            let nesting = if is_inner { Nesting::Inner } else { Nesting::Static };
            let nested = self.enter_class(nested, qualified, binary, Some(class), nesting);
            if let Some(first) = self[class].nested.insert(name.name.clone(), nested) {
                self.report_duplicate("class", name, self[first].span);
            }
        }
        class
    }

    fn new_class(&mut self, name: Name, binary: Name, span: Span, outer: Option<ClassId>, nesting: Nesting) -> ClassId {
        let id = self.symbols.classes.next_id();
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
            methods: Methods::default(),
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

    /// Enters the class of a lambda. It gets its method once its types are inferred.
    pub(in crate::front) fn enter_lambda(&mut self, span: Span, outer: ClassId, parent: ClassId) -> ClassId {
        let binary = format!("{}$$Lambda{}", self[outer].binary, self.symbols.classes.len()).into();
        let class = self.new_class("".into(), binary, span, Some(outer), Nesting::Capturing);
        self[class].parent = Some(parent);
        class
    }

    pub(super) fn enter_type_parameters(
        &mut self,
        parameters: &[ast::TypeParameter],
        class: ClassId,
        method: Option<MethodId>,
    ) -> Rc<[TypeVariableId]> {
        let enter = |(position, parameter): (usize, &ast::TypeParameter)| {
            if let Some(first) =
                parameters[..position].iter().take(MAX_TYPE_SIZE).find(|it| it.name.name == parameter.name.name)
            {
                self.report_duplicate("type variable", &parameter.name, first.name.span);
            }
            let declared = Some((class, method, position));
            TypeVariable { name: parameter.name.name.clone(), declared, bounds: Lazy::Pending }.add_to(self)
        };
        parameters.iter().enumerate().map(enter).collect()
    }

    pub(in crate::front) fn report_duplicate(&mut self, what: &str, name: &ast::Ident, first: Span) {
        let error = Diagnostic::error(name.span, format!("the {what} `{}` is already defined", name.name));
        self.diagnostics.push(error.with_label(first, "first defined here"));
    }
}
