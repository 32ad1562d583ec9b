//! Finds a program's kernels, checking as little host code as it can.

use crate::sort;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

use super::symbols::{ClassId, MethodId, Qualifier, Scope};
use super::types::Type;
use super::{Program, scan};
use crate::ir::{Builtin, GpuOp, KernelKind, Op};
use crate::span::Span;
use crate::syntax::ast::{self, ExprKind, LambdaBody, Member, StmtKind};

const COMPUTE_CONTEXT: &str = "hat.ComputeContext";
const KERNEL_CONTEXT: &str = "hat.KernelContext";
const TILE_CONTEXT: &str = "hat.TileContext";

#[derive(Clone, Debug)]
pub struct KernelEntry {
    /// `package.Class#method`, with the parameter types if several kernels share that.
    pub name: String,
    pub span: Span,
    pub kind: KernelKind,
    pub(super) method: MethodId,
}

impl Program {
    /// The targets of dispatch lambdas, and the `@Reflect` methods that use ids and that no other calls.
    pub fn kernels(&mut self) -> Vec<KernelEntry> {
        let mut found: HashMap<MethodId, KernelKind> = HashMap::new();
        let mut candidates = Vec::new();
        for class in self.user_classes.clone() {
            self.search_class(class, &mut found, &mut candidates);
        }
        found.extend(self.dispatches.values().copied());
        candidates.retain(|method| !found.contains_key(method));
        if !candidates.is_empty() {
            let undispatched = self.undispatched(found.keys().copied().collect(), candidates);
            found.extend(undispatched);
        }
        let mut found: Vec<(MethodId, KernelKind)> = found.into_iter().collect();
        sort::by_key(&mut found, |&(method, _)| self[method].span);
        let names = self.kernel_names(&found.iter().map(|&(method, _)| method).collect::<Vec<_>>());
        let entry = |((method, kind), name): ((MethodId, KernelKind), String)| KernelEntry {
            name,
            span: self[method].span,
            kind,
            method,
        };
        found.into_iter().zip(names).map(entry).collect()
    }

    pub(super) fn kernel_names(&mut self, kernels: &[MethodId]) -> Vec<String> {
        let mut uses: HashMap<String, usize> = HashMap::new();
        kernels.iter().for_each(|&kernel| *uses.entry(self.entry_name(kernel)).or_default() += 1);
        let name = |&kernel: &MethodId| match self.entry_name(kernel) {
            name if uses[&name] == 1 => name,
            name => {
                let signature = self.signature(kernel);
                format!("{name}({})", self.show_all(&signature.parameters).replace(' ', ""))
            }
        };
        kernels.iter().map(name).collect()
    }

    pub(super) fn is_context(&self, class: ClassId) -> bool {
        [KERNEL_CONTEXT, TILE_CONTEXT].contains(&&*self[class].qualified)
    }

    pub(super) fn entry_name(&self, method: MethodId) -> String {
        format!("{}#{}", self[self[method].class].qualified, self[method].name)
    }

    /// Checks the members that dispatch, and notes the methods that might be kernels with no dispatch.
    fn search_class(
        &mut self,
        class: ClassId,
        found: &mut HashMap<MethodId, KernelKind>,
        candidates: &mut Vec<MethodId>,
    ) {
        let (Some(decl), members) = (self[class].decl.clone(), self.members(class)) else { return };
        let mut methods = [self.methods(class), self.constructors(class)].concat();
        methods.retain(|&method| self[method].decl().is_some());
        sort::ascending(&mut methods);
        let mut methods = methods.into_iter();
        for member in &decl.members {
            let (mut lambdas, mut is_host_code) = (Vec::new(), false);
            scan::calls_in_member(member, &mut |call| {
                is_host_code |=
                    &*call.name.name == "compute" && call.arguments.iter().any(|it| function_in(it).is_some());
                lambdas.extend(dispatch_in(call));
            });
            let owners = match member {
                Member::Method(_) => [methods.next(), None],
                _ => [members.static_initializer, members.instance_initializer],
            };
            for owner in owners.into_iter().flatten() {
                if !lambdas.is_empty() {
                    self.body(owner);
                } else if !is_host_code && self.may_be_kernel(owner) && self[owner].is_reflected() {
                    candidates.push(owner);
                }
            }
            for (lambda, kind) in lambdas {
                let was_checked = self.dispatches.contains_key(&lambda.span);
                let named = if was_checked { Vec::new() } else { self.kernels_named_by(class, lambda) };
                found.extend(named.into_iter().map(|method| (method, kind)));
            }
        }
    }

    fn may_be_kernel(&mut self, method: MethodId) -> bool {
        let is_void = self[method].decl().is_some_and(|decl| matches!(decl.result.kind, ast::TypeKind::Void));
        let takes_host_types = |program: &mut Program| {
            program.signature(method).parameters.iter().any(|ty| program.is_known(ty, COMPUTE_CONTEXT))
        };
        is_void && !self[method].is_constructor && !takes_host_types(self)
    }

    /// Where host code is beyond checking, a dispatch lambda still names its kernel.
    fn kernels_named_by(&mut self, class: ClassId, function: &ast::Expr) -> Vec<MethodId> {
        let (target, name, count) = match &function.kind {
            ExprKind::MethodRef { target, name } => (Some(&**target), name, None),
            ExprKind::Lambda(lambda) => match only_call(&lambda.body) {
                Some(call) => (call.target.as_ref(), &call.name, Some(call.arguments.len())),
                None => return Vec::new(),
            },
            _ => return Vec::new(),
        };
        let mut methods = match target.map(|target| self.dotted_type(class, target)) {
            None => self.methods_in_scope(class, &name.name).1.into_vec(),
            Some(Some(Qualifier::Type(Type::Class(owner, _)))) => self.methods_named(owner, &name.name).into_vec(),
            Some(_) => Vec::new(),
        };
        methods.retain(|&it| {
            !self.is_bundled(self[it].class)
                && count.is_none_or(|count| self.takes(it, count))
                && self[it].is_static
                && self.may_be_kernel(it)
        });
        methods
    }

    fn dotted_type(&mut self, class: ClassId, expr: &ast::Expr) -> Option<Qualifier> {
        match &expr.kind {
            ExprKind::Name(name) => Some(self.start_qualifier(&Scope::of(class), name)),
            ExprKind::Field { target, name } => {
                self.dotted_type(class, target).map(|it| self.select_type(it, &name.name))
            }
            _ => None,
        }
    }

    /// The candidates that no device code calls and that reach an id. One that reaches `TileContext` works on tiles.
    fn undispatched(&mut self, mut pending: Vec<MethodId>, candidates: Vec<MethodId>) -> Vec<(MethodId, KernelKind)> {
        pending.extend(&candidates);
        let mut callers: HashMap<MethodId, Vec<MethodId>> = HashMap::new();
        let (mut seen, mut uses_ids) = (HashSet::new(), Vec::new());
        while let Some(method) = pending.pop() {
            let class = self[method].class;
            let is_tiles = self.is_class(class, TILE_CONTEXT);
            if !seen.insert(method) || self.is_bundled(class) && !self[class].qualified.starts_with("hat.") {
                continue;
            }
            let builtin = self.declared_builtin(method);
            let body = if builtin.is_none() { self.body(method) } else { None };
            let fields = body.iter().flat_map(|body| &body.fields).map(|&field| self.field_builtin(field));
            let is_id =
                |builtin: &Builtin| matches!(builtin, Builtin::Op { op } if matches!(**op, Op::Gpu(GpuOp::Id { .. })));
            if is_tiles || fields.chain([builtin]).flatten().any(|builtin| is_id(&builtin)) {
                uses_ids.push((method, if is_tiles { KernelKind::Tiles } else { KernelKind::Items }));
            }
            for &callee in body.iter().flat_map(|body| &body.calls).filter(|&&callee| callee != method) {
                callers.entry(callee).or_default().push(method);
                pending.push(callee);
            }
        }
        sort::by_key(&mut uses_ids, |&(_, kind)| kind == KernelKind::Tiles);
        let mut kinds = HashMap::new();
        while let Some((method, kind)) = uses_ids.pop() {
            if !kinds.contains_key(&method) {
                kinds.insert(method, kind);
                uses_ids.extend(callers.get(&method).into_iter().flatten().map(|&caller| (caller, kind)));
            }
        }
        let uncalled = candidates.into_iter().filter(|method| !callers.contains_key(method));
        uncalled.filter_map(|method| Some((method, *kinds.get(&method)?))).collect()
    }
}

/// The lambda of a call that has the name of one of HAT's two dispatch methods.
fn dispatch_in(call: &ast::Call) -> Option<(&ast::Expr, KernelKind)> {
    let kind = match &*call.name.name {
        "dispatchKernel" => KernelKind::Items,
        "dispatchTile" => KernelKind::Tiles,
        _ => return None,
    };
    let last = call.arguments.last()?;
    Some((function_in(last).unwrap_or(last), kind))
}

fn function_in(expr: &ast::Expr) -> Option<&ast::Expr> {
    match &expr.kind {
        ExprKind::Lambda(_) | ExprKind::MethodRef { .. } => Some(expr),
        ExprKind::Cast { operand, .. } => function_in(operand),
        _ => None,
    }
}

fn only_call(body: &LambdaBody) -> Option<&ast::Call> {
    let expr = match body {
        LambdaBody::Expr(expr) => expr,
        LambdaBody::Block(block) => match &block.statements[..] {
            [ast::Stmt { kind: StmtKind::Expr(expr), .. }] => expr,
            _ => return None,
        },
    };
    if let ExprKind::Call(call) = &expr.kind { Some(call) } else { None }
}
