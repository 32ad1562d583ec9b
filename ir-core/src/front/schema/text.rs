//! `DeviceSchema.toText()`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::diagnostic::Diagnostic;
use crate::front::Program;
use crate::front::symbols::ClassId;
use crate::ir::{Extent, Pointee, Scalar};
use crate::span::FileId;
use crate::syntax::ast::Call;

impl Program {
    /// HAT's text for the schema that `call` makes in `owner`: `<class:members>` for each type, dependencies first.
    pub(in crate::front) fn schema_text(&mut self, owner: ClassId, call: &Call) -> Result<String, Diagnostic> {
        let description = self.describe(owner, call)?;
        let layout = self.place(&description)?;
        let mut writer = Writer { program: self, file: call.name.span.file, written: Vec::new(), text: String::new() };
        writer.write(Pointee::Struct { layout });
        Ok(writer.text)
    }
}

struct Writer<'a> {
    program: &'a Program,
    file: FileId,
    written: Vec<Pointee>,
    text: String,
}

impl Writer<'_> {
    fn write(&mut self, ty: Pointee) {
        if self.written.contains(&ty) {
            return;
        }
        self.written.push(ty);
        let members: String = match ty {
            Pointee::Scalar { scalar: Scalar::F16 } => "s:half:value;".into(),
            Pointee::Scalar { scalar: Scalar::BF16 } => "s:short:value;".into(),
            Pointee::Scalar { .. } => return,
            Pointee::Struct { layout } => {
                let members = self.program.schemas.layouts[layout].members.iter().map(|member| {
                    self.write(member.ty);
                    let (ty, name) = (self.name(member.ty), &member.name);
                    match member.extent {
                        Extent::Fixed { length } => format!("[:{ty}:{name}:{length};"),
                        _ => format!("s:{ty}:{name};"),
                    }
                });
                members.collect()
            }
        };
        self.text += &format!("<{}:{members}>", self.name(ty));
    }

    fn name(&self, ty: Pointee) -> String {
        match ty {
            Pointee::Scalar { scalar: Scalar::F16 } => self.imported_name("F16"),
            Pointee::Scalar { scalar: Scalar::BF16 } => self.imported_name("BF16"),
            Pointee::Scalar { scalar } => scalar.word().into(),
            Pointee::Struct { layout } => (*self.program[self.program.schemas.classes[layout]].binary).into(),
        }
    }

    /// The halves have moved between packages, and a file expects the one of its own generation.
    fn imported_name(&self, simple: &str) -> String {
        self.program.imported_name(self.file, simple).unwrap_or_else(|| format!("hat.types.{simple}"))
    }
}
