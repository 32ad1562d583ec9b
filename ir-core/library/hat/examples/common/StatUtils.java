package hat.examples.common;

import java.util.List;
import java.util.StringJoiner;
import milliner.Host;

/** Timing statistics for HAT's examples. */
public class StatUtils {
    public static double computeAverage(List<Long> times, int skip) {
        long sum = 0;
        for (int i = skip; i < times.size(); i++) sum += times.get(i);
        return (double) sum / (times.size() - skip);
    }

    public static double computeSpeedup(double before, double after) { return Math.ceil(before / after * 100) / 100; }

    public static void printCheckResult(boolean isCorrect, String name) {
        System.out.println(name + " is " + (isCorrect ? "correct" : "wrong"));
    }

    public static void dumpStatsToCSVFile(List<List<Long>> columns, List<String> headers, String path) {
        int rows = columns.getFirst().size();
        if (columns.size() != headers.size() || columns.stream().anyMatch(column -> column.size() != rows)) {
            throw new HATExampleException("each header needs one column, and all columns the same length");
        }
        StringJoiner lines = new StringJoiner("\n", "", "\n\n").add(String.join(",", headers));
        for (int row = 0; row < rows; row++) {
            StringJoiner line = new StringJoiner(",");
            for (List<Long> column : columns) line.add(String.valueOf(column.get(row)));
            lines.add(line.toString());
        }
        System.out.println("[INFO] Saving results into file: " + path);
        char[] failure = Host.writeFile(path.toCharArray(), lines.toString().toCharArray());
        if (failure != null) throw new HATExampleException(new String(failure));
    }
}
