//! Turns Java names into C names. A name is respelled only when a target, or another name in scope, forces it.

use alloc::string::String;
use alloc::vec::Vec;
use ecow::{EcoString, eco_format};
use hashbrown::{HashMap, HashSet};

/// What no name may be: keywords, types, macros, and what the printer itself calls.
const KEYWORDS: &str = include_str!("names/keywords.txt");
/// What the targets declare at file scope, which a local name may hide. Each also has forms that end in `f` and `l`.
const LIBRARY: &str = include_str!("names/library.txt");

/// Words from a list, in which a word that ends in `*` stands for all that start so.
struct Words {
    whole: HashSet<&'static str>,
    starts: Vec<&'static str>,
}

/// The names of one translation unit. Both targets get the same ones.
pub(super) struct Namer {
    keywords: Words,
    library: Words,
    /// The names at file scope and in the open scopes of the current function. Nothing is ever shadowed.
    taken: HashSet<EcoString>,
    kernels: HashSet<EcoString>,
    /// The user's names in the open scopes, which later scopes may take again.
    scoped: Vec<EcoString>,
    /// The names that last to the end of the current function.
    lasting: Vec<EcoString>,
    /// The Java names of the current function, which invented names avoid.
    wanted: HashSet<EcoString>,
    numbers: HashMap<EcoString, u32>,
}

/// Where a scope starts.
#[derive(Clone, Copy)]
pub(super) struct Scope(usize);

impl Words {
    fn new(list: &'static str) -> Self {
        let mut words = Self { whole: HashSet::with_capacity(list.len() / 4), starts: Vec::new() };
        for word in list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace) {
            match word.strip_suffix('*') {
                Some(start) => words.starts.push(start),
                None => _ = words.whole.insert(word),
            }
        }
        words
    }

    /// No reserved name ends in `_`, which is why respelling adds one.
    fn contains(&self, name: &str) -> bool {
        let begins = |start: &&str| start.as_bytes().first() == name.as_bytes().first() && name.starts_with(start);
        self.whole.contains(name) || !name.ends_with('_') && self.starts.iter().any(begins)
    }
}

impl Namer {
    pub(super) fn new(prelude: impl Iterator<Item = &'static str>) -> Self {
        let mut keywords = Words::new(KEYWORDS);
        keywords.whole.extend(prelude);
        Self {
            keywords,
            library: Words::new(LIBRARY),
            taken: HashSet::new(),
            kernels: HashSet::new(),
            scoped: Vec::new(),
            lasting: Vec::new(),
            wanted: HashSet::new(),
            numbers: HashMap::new(),
        }
    }

    /// A kernel's symbol. Nothing calls a kernel, so local names may hide it.
    pub(super) fn kernel(&mut self, java: &str) -> EcoString {
        let name = self.at_file_scope(java);
        self.kernels.insert(name.clone());
        name
    }

    /// The name of a type or a function.
    pub(super) fn global(&mut self, java: &str) -> EcoString {
        let name = self.at_file_scope(java);
        self.taken.insert(name.clone());
        name
    }

    /// Forgets the names of the last function or struct, and notes those that the next one would like.
    pub(super) fn begin<'a>(&mut self, wanted: impl Iterator<Item = &'a str>) {
        self.close(Scope(0));
        for name in self.lasting.drain(..) {
            self.taken.remove(&name);
        }
        self.wanted = wanted.map(EcoString::from).collect();
        self.numbers = HashMap::new();
    }

    /// A user's name, until its scope closes.
    pub(super) fn local(&mut self, java: &str) -> EcoString {
        let name = self.fresh(java, &|_, _| false);
        self.taken.insert(name.clone());
        self.scoped.push(name.clone());
        name
    }

    /// A user's name, until the function ends.
    pub(super) fn lasting(&mut self, java: &str) -> EcoString {
        let name = self.local(java);
        self.lasting.extend(self.scoped.pop());
        name
    }

    /// A name that the Java does not have, until the function ends.
    pub(super) fn invent(&mut self, hint: &str) -> EcoString {
        let name = self.fresh(hint, &|namer, name| namer.wanted.contains(name));
        self.taken.insert(name.clone());
        self.lasting.push(name.clone());
        name
    }

    pub(super) fn open(&self) -> Scope {
        Scope(self.scoped.len())
    }

    pub(super) fn close(&mut self, scope: Scope) {
        for name in self.scoped.drain(scope.0..) {
            self.taken.remove(&name);
        }
    }

    fn at_file_scope(&mut self, java: &str) -> EcoString {
        let mut stem = identifier(java);
        if self.is_in_library(&stem) {
            stem.push('_');
        }
        self.fresh(&stem, &|namer, name| namer.kernels.contains(name) || namer.is_in_library(name))
    }

    fn is_in_library(&self, name: &str) -> bool {
        self.library.contains(name)
            || name.strip_suffix(['f', 'l']).is_some_and(|plain| self.library.whole.contains(plain))
    }

    fn fresh(&mut self, java: &str, clashes: &dyn Fn(&Self, &str) -> bool) -> EcoString {
        let is_free = |namer: &Self, name: &str| !namer.taken.contains(name) && !clashes(namer, name);
        let mut stem = identifier(java);
        if self.is_reserved(&stem) {
            stem.push('_');
        }
        if is_free(self, &stem) {
            return stem;
        }
        if stem.ends_with(|last: char| last.is_ascii_digit()) {
            stem.push('_');
        }
        loop {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            let mut name = eco_format!("{stem}{number}");
            if self.is_reserved(&name) || self.library.contains(&name) {
                name.push('_');
            }
            if is_free(self, &name) && !self.wanted.contains(&name) {
                return name;
            }
        }
    }

    fn is_reserved(&self, name: &str) -> bool {
        let element = name.trim_end_matches(|last: char| last.is_ascii_digit());
        let is_vector = matches!(&name[element.len()..], "1" | "2" | "3" | "4" | "8" | "16")
            && matches!(
                element.strip_prefix('u').unwrap_or(element),
                "bool" | "char" | "short" | "int" | "long" | "longlong" | "half" | "float" | "double" | "quad"
            );
        is_vector || self.keywords.contains(name)
    }
}

/// ASCII letters, digits and `_`, starting with a letter: C keeps names that start with `_` for itself.
fn identifier(java: &str) -> EcoString {
    let mut name = EcoString::new();
    for character in java.chars() {
        match character {
            'a'..='z' | 'A'..='Z' | '0'..='9' => name.push(character),
            _ if character.is_ascii() => name.push('_'),
            _ => name.push_str(&eco_format!("u{:04x}", u32::from(character))),
        }
    }
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return eco_format!("j{name}");
    }
    name
}

/// A user's text as it may stand in a `//` comment: nothing in it ends the line or continues it.
pub(super) fn comment(text: &str) -> String {
    let is_safe = |character: char| matches!(character, ' '..='~') && !matches!(character, '\\' | '?');
    text.chars().map(|character| if is_safe(character) { character } else { '_' }).collect()
}
