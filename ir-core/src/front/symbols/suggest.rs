//! "Did you mean": the known name that is nearest to a misspelt one.

use alloc::format;
use alloc::vec::Vec;

use crate::diagnostic::Diagnostic;
use crate::front::Program;
use crate::syntax::ast::Name;

/// Longer names are not compared, since the cost is the product of the lengths.
const LONGEST_NAME: usize = 64;

/// A search for a suggestion reads every name in sight, so only the first diagnostics get one.
const MOST_SUGGESTIONS: usize = 100;

/// The classes whose static members programs import.
const STATIC_SOURCES: [&str; 4] = ["hat.KernelContext", "hat.TileContext", "java.lang.Math", "hat.HATMath"];

impl Program {
    pub(in crate::front) fn may_suggest(&self) -> bool {
        self.diagnostics.len() < MOST_SUGGESTIONS
    }

    pub(in crate::front) fn suggest_static_import(&mut self, error: Diagnostic, name: &str) -> Diagnostic {
        let source = STATIC_SOURCES.into_iter().find(|source| {
            let methods = self.top_level_class(source).map(|class| self.declared_methods(class, name));
            methods.into_iter().flatten().any(|method| self[method].is_static)
        });
        match source {
            Some(source) => error.with_help(format!("add `import static {source}.{name};`")),
            None => error,
        }
    }
}

pub(crate) fn did_you_mean(error: Diagnostic, name: &str, candidates: impl IntoIterator<Item = Name>) -> Diagnostic {
    let fold = |text: &str| text.chars().map(|letter| letter.to_ascii_lowercase()).collect::<Vec<_>>();
    let wanted = fold(name);
    let nearest = candidates
        .into_iter()
        .filter(|candidate| &**candidate != name && candidate.len().max(name.len()) <= LONGEST_NAME)
        .map(|candidate| (distance(&wanted, &fold(&candidate)), candidate))
        .filter(|(distance, _)| *distance <= wanted.len() / 3)
        .min();
    match nearest {
        Some((_, candidate)) => error.with_help(format!("did you mean `{candidate}`?")),
        None => error,
    }
}

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn one name into the other.
fn distance(a: &[char], b: &[char]) -> usize {
    let mut rows = [[0; LONGEST_NAME + 1]; 3];
    for i in 0..=a.len() {
        rows.rotate_right(1);
        for j in 0..=b.len() {
            rows[0][j] = if i == 0 || j == 0 {
                i + j
            } else {
                let replaced = rows[1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                let best = replaced.min(rows[1][j] + 1).min(rows[0][j - 1] + 1);
                let swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                if swapped { best.min(rows[2][j - 2] + 1) } else { best }
            };
        }
    }
    rows[0][b.len()]
}
