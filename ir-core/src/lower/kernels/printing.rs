//! Strings in kernels: pieces of text and scalars that end in one `gpu.print`.

use super::Lowered;
use super::form::{Form, Operand, Piece};
use super::translator::Translator;
use crate::ir::{Builtin, Function, GpuOp, Scalar, Type, Value};
use alloc::string::String;
use alloc::vec::Vec;

pub(super) fn literal(text: String) -> Operand {
    Operand::new(Form::Text([Piece::Literal(text)].into()), &[])
}

impl Translator<'_, '_> {
    pub(super) fn printing(&mut self, method: &Function, builtin: &Builtin, args: &[Operand]) -> Lowered<Operand> {
        let classes = &self.lowering.java.classes;
        let is_own = |&param: &Value| matches!(method.type_of(param), Type::Object { class } if classes[class].name == method.owner);
        let args = match args {
            [stream, rest @ ..] if stream.form == Form::Erased && method.params.first().is_some_and(is_own) => rest,
            _ => args,
        };
        let (format, values) = match (builtin, args) {
            (Builtin::Printf, [format, list]) => self.formatted(format, list)?,
            (Builtin::Printf, _) => {
                return Err(self.refuse_method(method, "only `printf(format, values..)` works there"));
            }
            (&Builtin::Print { newline }, _) => {
                let (pieces, values) = self.pieces(args)?;
                (as_format(&pieces) + if newline { "\n" } else { "" }, values)
            }
            _ => return self.pieces(args).map(|(pieces, values)| Operand::new(Form::Text(pieces), &values)),
        };
        Ok(self.compute(GpuOp::Print { format, args: values }.into(), Type::Void))
    }

    /// The operands as one text.
    fn pieces(&self, operands: &[Operand]) -> Lowered<(Vec<Piece>, Vec<Value>)> {
        let (mut pieces, mut values) = (Vec::new(), Vec::new());
        for operand in operands {
            match &operand.form {
                Form::Text(text) => pieces.extend_from_slice(text),
                Form::Null | Form::Unset => pieces.push(Piece::Literal("null".into())),
                form => pieces.push(Piece::Value(self.printable(form)?)),
            }
            values.extend_from_slice(&operand.parts);
        }
        if pieces.len() > crate::limits::MAX_PRINTED_PIECES {
            return Err(self.too_large("join", crate::limits::MAX_PRINTED_PIECES, "pieces of text"));
        }
        Ok((pieces, values))
    }

    fn printable(&self, form: &Form) -> Lowered<Scalar> {
        match *form {
            Form::Plain(Type::Scalar { scalar }) if !matches!(scalar, Scalar::F16 | Scalar::BF16) => Ok(scalar),
            _ => {
                Err(self.refuse_with_help("turn an object into text", "print its numbers, such as `F16.f16ToFloat(h)`"))
            }
        }
    }

    /// The format with its string arguments written into it, and the arguments that are left.
    fn formatted(&self, format: &Operand, list: &Operand) -> Lowered<(String, Vec<Value>)> {
        let (pieces, values) = self.pieces(core::slice::from_ref(format))?;
        let (Form::List(forms), []) = (&list.form, &values[..]) else {
            return Err(
                self.refuse_with_help("compute a format", "use a constant format, and list its values in the call")
            );
        };
        let text = pieces
            .iter()
            .map(|piece| if let Piece::Literal(text) = piece { &text[..] } else { "" })
            .collect::<String>();
        let (mut args, mut rest) = (list.split(forms, 0).into_iter(), &text[..]);
        let (mut format, mut values) = (String::new(), Vec::new());
        while let Some(start) = rest.find('%') {
            let length = rest[start + 1..].find(|c: char| c.is_ascii_alphabetic() || c == '%');
            let end =
                start + 2 + length.ok_or_else(|| self.refuse("print by a format that ends inside a specifier"))?;
            let specifier = &rest[start..end];
            format += &rest[..start];
            rest = &rest[end..];
            if specifier.ends_with(['%', 'n']) {
                format += specifier;
                continue;
            }
            if specifier.contains(['$', '<']) {
                return Err(self.refuse_with_help("number the arguments of a format", "list the values in their order"));
            }
            let arg =
                args.next().ok_or_else(|| self.refuse("print by a format that has more specifiers than values"))?;
            match &arg.form {
                Form::Text(pieces) if specifier == "%s" => format += &as_format(pieces),
                Form::Text(_) => return Err(self.refuse_with_help("format a string", "use a plain `%s`")),
                form => self.printable(form).map(|_| format += specifier)?,
            }
            values.extend(arg.parts);
        }
        Ok((format + rest, values))
    }
}

fn as_format(pieces: &[Piece]) -> String {
    let format = |piece: &Piece| if let Piece::Literal(text) = piece { text.replace('%', "%%") } else { "%s".into() };
    pieces.iter().map(format).collect()
}
