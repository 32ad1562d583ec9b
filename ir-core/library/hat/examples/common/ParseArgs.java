package hat.examples.common;

import java.util.Arrays;
import java.util.List;

/** The command line of HAT's examples. */
public class ParseArgs {
    public record Options(boolean verbose, int size, int iterations, boolean skipSequential, boolean checkResult) {
        public void printOptions() {
            System.out.printf("Options:%n%-15s: %d%n%-15s: %d%n", "Size", size, "Iterations", iterations);
            System.out.printf("%-15s: %b%n%-15s: %b%n", "Verbose", verbose, "Skip Sequential", skipSequential);
            System.out.printf("%-15s: %b%n", "Check Result", checkResult);
        }
    }

    private final List<String> arguments;

    public ParseArgs(String[] arguments) { this.arguments = Arrays.asList(arguments); }

    public Options parseWithDefaults(int size, int iterations) {
        if (arguments.contains("--help")) {
            System.out.println("Options: --size=N --iterations=N --skip-sequential --check --verbose --help");
            System.exit(0);
        }
        return new Options(arguments.contains("--verbose"), number("--size=", size),
                number("--iterations=", iterations), arguments.contains("--skip-sequential"),
                arguments.contains("--check"));
    }

    /** As in HAT, the last flag counts, and one with no number is passed over. */
    private int number(String flag, int otherwise) {
        for (String argument : arguments.reversed()) {
            if (!argument.startsWith(flag)) continue;
            try {
                return Integer.parseInt(argument.substring(flag.length()));
            } catch (NumberFormatException malformed) {
                break;
            }
        }
        return otherwise;
    }
}
