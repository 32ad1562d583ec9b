//! Seeded host programs that copy, share, drop and throw past objects, which is where native code takes its liberties.

use super::{Engine, run};
use fastrand::Rng;
use std::env;

const METHODS: usize = 4;

const CLASSES: &str = "
    interface Shape { int area(); }
    record Pair(int a, float b) implements Shape { public int area() { return a + (int) b; } }
    record Nest(Pair pair, long c) implements Shape { public int area() { return pair.a() ^ (int) c; } }
    static final class Cell implements Shape {
        int x; Pair pair; Cell next;
        Cell(int x, Pair pair) { this.x = x; this.pair = pair; }
        public int area() { return x++; }
    }
    static int count;
    static Pair kept = new Pair(1, 2f);
    static int[] table = new int[5];
    static Pair swap(Pair p, int i) { return i % 3 == 0 ? p : new Pair((int) p.b() + i, p.a()); }";

type Patterns = &'static [&'static str];

/// For each type, its variables, its simplest expressions and the others. `$` and a letter stand for one of a type.
const TYPES: [(char, Patterns, Patterns, Patterns); 4] = [
    (
        'i',
        &["i", "j", "count", "table[$i & 3]", "$c.x"],
        &["i", "j", "count", "3", "-7", "p.a()", "c.x"],
        &[
            "($i + $i)",
            "($i * $i)",
            "($i >> $i)",
            "($i / ($i % 9))",
            "table[$i % 6 & 7]",
            "$p.a()",
            "(int) $p.b()",
            "$c.x",
            "$s.area()",
            "($b ? $i : $i)",
            "(byte) $i",
            "new int[] {$i, $i}[$i & 1]",
            "Math.max($i, $i)",
            "count++",
        ],
    ),
    (
        'p',
        &["p", "q", "q", "kept", "$c.pair"],
        &["p", "q", "kept", "new Pair(i, j)"],
        &[
            "new Pair($i, $i / 3f)",
            "swap($p, $i)",
            "($b ? $p : $p)",
            "($i % 11 == 0 ? null : $p)",
            "$c.pair",
            "new Nest($p, 1).pair()",
        ],
    ),
    (
        'c',
        &["c", "d", "d", "$c.next"],
        &["c", "d", "d", "new Cell(j, q)"],
        &["new Cell($i, $p)", "($b ? $c : $c)", "(d.next == null ? $c : d.next)"],
    ),
    ('s', &["s"], &["s", "q", "d"], &["$p", "$c", "new Nest($p, $i)", "lambda($i, $p)", "($b ? $s : $s)"]),
];

const TESTS: [&str; 6] =
    ["$i < $i", "($i & 1) == 0", "$p == null", "$c == $c", "(Shape) $s instanceof Pair", "($i > 0 && $i % 3 != 0)"];

const STATEMENTS: [&str; 8] = [
    "if ($b) { # } else { # }",
    "for (int k@ = 0; k@ < 6; k@++) { j += k@; # }",
    "for (int k@ = 0; k@ < 9; k@++) { # if ($b) break; # }",
    "try { # } catch (RuntimeException e@) { j += e@.getClass() == ArithmeticException.class ? 1 : 2; # }",
    "try { # } finally { # }",
    "if ($i % 13 == 0) throw new IllegalStateException();",
    "if ($i % 4 == 0) j += new long[50_000].length;",
    "switch ($i & 3) { case 0: # case 1: # break; default: # }",
];

struct Generator {
    random: Rng,
    /// The method being written, which may call those before it.
    method: usize,
}

impl Generator {
    fn program(seed: u64) -> String {
        let (mut generator, mut methods) = (Self { random: Rng::with_seed(seed), method: 0 }, String::new());
        for method in 0..METHODS {
            generator.method = method;
            let body = generator.expand("# # # return i + j + $i;", 3);
            methods += &format!(
                "static int m{method}(int i, Pair p, Cell c) {{
                    int j = 1; Pair q = new Pair(2, i); Cell d = new Cell(i, q); Shape s = q;
                    {body}
                }}\n"
            );
        }
        let calls = (0..METHODS).map(|method| {
            format!("try {{ sum = 31 * sum + m{method}(round, new Pair(sum, 1f), cell); }} catch (RuntimeException e) {{ sum++; }}\n")
        });
        format!(
            "class Main {{ {CLASSES}
                static Shape lambda(int i, Pair p) {{ return () -> i + p.a(); }}
                {methods}
                public static void main(String[] args) {{
                    int sum = 0;
                    for (int round = 0; round < 24; round++) {{
                        Cell cell = new Cell(sum, kept = new Pair(round, 5f));
                        {}
                        sum += cell.x + count + table[round % 5];
                    }}
                    System.out.println(sum);
                }}
            }}",
            calls.collect::<String>()
        )
    }

    /// Fills in a pattern. `#` is a statement, and `@` makes a name unique among those around it.
    fn expand(&mut self, pattern: &str, depth: u32) -> String {
        let (mut text, mut letters) = (String::new(), pattern.chars());
        while let Some(letter) = letters.next() {
            match letter {
                '#' => text += &self.statement(depth),
                '@' => text += &depth.to_string(),
                '$' => text += &self.expression(letters.next().unwrap(), depth.min(2)),
                _ => text.push(letter),
            }
        }
        text
    }

    fn statement(&mut self, depth: u32) -> String {
        if depth > 0 && self.random.u32(..3) > 0 {
            let pattern = self.pick(&STATEMENTS).replace('#', if self.random.bool() { "#" } else { "# #" });
            return self.expand(&pattern, depth - 1);
        }
        if self.method > 0 && self.random.u32(..12) == 0 {
            let call = format!("j += m{}($i, $p, $c);", self.random.usize(..self.method));
            return self.expand(&call, 1);
        }
        let (letter, variables, ..) = TYPES[self.random.usize(..TYPES.len())];
        let variable = self.pick(variables);
        format!("{} = {};\n", self.expand(variable, 0), self.expression(letter, 2))
    }

    fn expression(&mut self, letter: char, depth: u32) -> String {
        let patterns = match TYPES.iter().find(|ty| ty.0 == letter) {
            Some(&(_, _, simple, others)) => {
                if depth == 0 || self.random.u32(..4) == 0 {
                    simple
                } else {
                    others
                }
            }
            None => &TESTS,
        };
        let pattern = self.pick(patterns);
        self.expand(pattern, depth.saturating_sub(1))
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }
}

/// `HOST_SEEDS` sets how many.
#[test]
fn native_code_agrees_with_the_interpreter() {
    for seed in 0..env::var("HOST_SEEDS").map_or(6, |count| count.parse().unwrap()) {
        let source = Generator::program(seed);
        let expected = run(Engine::Interpreter, &source, &[]);
        assert_eq!(expected.failure, None, "seed {seed}\n{source}");
        let engine = Engine::Native([0, 60, 400][seed as usize % 3]);
        assert_eq!(run(engine, &source, &[]), expected, "seed {seed}\n{source}");
    }
}
