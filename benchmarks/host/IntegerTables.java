/** Arrays of integers: a sieve, a checksum by table, and edit distances. */
public class IntegerTables {
    static int countPrimes(int limit) {
        var isComposite = new boolean[limit];
        int count = 0;
        for (int i = 2; i < limit; i++) {
            if (!isComposite[i]) {
                count++;
                for (int multiple = 2 * i; multiple < limit; multiple += i) {
                    isComposite[multiple] = true;
                }
            }
        }
        return count;
    }

    static int checksum(byte[] data, int start) {
        var table = new int[256];
        for (int i = 0; i < table.length; i++) {
            int entry = i;
            for (int bit = 0; bit < 8; bit++) {
                entry = (entry & 1) == 0 ? entry >>> 1 : entry >>> 1 ^ 0xEDB88320;
            }
            table[i] = entry;
        }
        int sum = start;
        for (byte value : data) {
            sum = table[(sum ^ value) & 255] ^ sum >>> 8;
        }
        return sum;
    }

    static int distance(byte[] data, int from, int to, int[][] costs) {
        int n = costs.length - 1;
        for (int i = 0; i <= n; i++) {
            costs[i][0] = costs[0][i] = i;
        }
        for (int i = 1; i <= n; i++) {
            for (int j = 1; j <= n; j++) {
                int change = costs[i - 1][j - 1] + (data[from + i] == data[to + j] ? 0 : 1);
                costs[i][j] = Math.min(change, Math.min(costs[i - 1][j], costs[i][j - 1]) + 1);
            }
        }
        return costs[n][n];
    }

    public static void main(String[] args) {
        var data = new byte[1 << 20];
        for (int i = 0, state = 1; i < data.length; i++) {
            state = state * 1103515245 + 12345;
            data[i] = (byte) (state >>> 24);
        }
        var costs = new int[1201][1201];
        int result = 0;
        for (int round = 0; round < 200; round++) {
            result = checksum(data, result + countPrimes(1_000_000 + round) + distance(data, round, 5000 + 2 * round, costs));
        }
        System.out.println(result);
    }
}
