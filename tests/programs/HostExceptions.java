// try, catch, finally and resources, with every kind of jump through them.
public class HostExceptions {
    static StringBuilder log = new StringBuilder();

    static class Resource implements AutoCloseable {
        final String name;
        Resource(String name) { this.name = name; log.append("+").append(name); }
        public void close() {
            log.append("-").append(name);
            if (name.equals("bad")) throw new IllegalStateException("close");
        }
    }

    static class Refusal extends Exception {
        final int code;
        Refusal(int code) { super("refusal " + code); this.code = code; }
    }

    static int kept() {
        int value = 1;
        try {
            return value;
        } finally {
            value = 2;
            log.append(value);
        }
    }

    @SuppressWarnings("finally")
    static int replaced() {
        try {
            throw new IllegalStateException();
        } finally {
            return 5;
        }
    }

    static int jumps() {
        int total = 0;
        outer:
        for (int i = 0; ; i++) {
            for (int j = 0; j < 3; j++) {
                try {
                    try {
                        if (j == 1) continue outer;
                        if (i == 2) break outer;
                        if (i == 1) break;
                        total += 1;
                    } finally {
                        total += 10;
                        for (;;) break;
                    }
                } finally {
                    total += 100;
                }
            }
        }
        return total + switch (total) {
            default -> {
                try {
                    yield 10 / (total - total);
                } catch (ArithmeticException failed) {
                    yield 1000;
                } finally {
                    total = 0;
                }
            }
        };
    }

    static String attempt(int kind) {
        try {
            switch (kind) {
                case 0 -> throw new Refusal(7);
                case 1 -> new int[1].clone()[kind]++;
                case 2 -> ((String) null).length();
                case 3 -> log.append((Integer) (Object) "text");
                case 4 -> log.append(new int[-kind].length);
                case 5 -> { Integer missing = null; kind += missing; }
                case 6 -> throw null;
                default -> { return "fine"; }
            }
        } catch (Refusal refusal) {
            return refusal.getMessage() + "/" + refusal.code;
        } catch (IndexOutOfBoundsException | NegativeArraySizeException failed) {
            return failed.getMessage();
        } catch (RuntimeException failed) {
            return failed.getClass().getSimpleName();
        }
        return "unreached";
    }

    public static void main(String[] args) {
        System.out.println(kept() + " " + replaced() + " " + jumps());
        for (int kind = 0; kind < 8; kind++) System.out.println(attempt(kind));
        Resource shared = new Resource("shared");
        try (shared; Resource none = null; var bad = new Resource("bad")) {
            throw new Refusal(1);
        } catch (Refusal refusal) {
            log.append(" suppressed ").append(refusal.getSuppressed()[0].getMessage());
        } finally {
            log.append(" done");
        }
        try (var first = new Resource("a"); var second = new Resource("bad")) {
            log.append(" body");
        } catch (IllegalStateException failed) {
            log.append(" ").append(failed.getMessage());
        }
        System.out.println(log);
    }
}
