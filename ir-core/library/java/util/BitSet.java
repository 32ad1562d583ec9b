package java.util;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class BitSet {
    private long[] words = new long[0];

    public BitSet() {}
    public BitSet(int capacity) { words = new long[Math.ceilDiv(capacity, 64)]; }

    public boolean get(int index) { return word(index) < words.length && (words[word(index)] >>> index & 1) != 0; }
    public void set(int index) { set(index, true); }
    public void clear(int index) { set(index, false); }
    public void clear() { Arrays.fill(words, 0); }
    public void flip(int index) { set(index, !get(index)); }
    public void set(int start, int end) { IntStream.range(start, end).forEach(index -> set(index)); }
    public void or(BitSet other) { other.stream().forEach(index -> set(index)); }
    public void xor(BitSet other) { other.stream().forEach(index -> flip(index)); }
    public void and(BitSet other) { stream().forEach(index -> set(index, other.get(index))); }
    public void andNot(BitSet other) { other.stream().forEach(index -> clear(index)); }
    public boolean isEmpty() { return nextSetBit(0) < 0; }
    public int cardinality() { return Arrays.stream(words).mapToInt(word -> Long.bitCount(word)).sum(); }
    public int length() { return stream().max().orElse(-1) + 1; }
    public IntStream stream() { return IntStream.iterate(nextSetBit(0), i -> i >= 0, i -> nextSetBit(i + 1)); }
    public String toString() { return stream().mapToObj(i -> "" + i).collect(Collectors.joining(", ", "{", "}")); }
    public boolean equals(Object other) { return other instanceof BitSet that && Arrays.equals(used(), that.used()); }

    public int hashCode() {
        long hash = 1234;
        for (int i = 0; i < words.length; i++) hash ^= words[i] * (i + 1);
        return Long.hashCode(hash);
    }

    public void set(int index, boolean value) {
        if (value == get(index)) return;
        if (word(index) >= words.length) words = Arrays.copyOf(words, Math.max(word(index) + 1, 2 * words.length));
        words[word(index)] ^= 1L << index;
    }

    public int nextSetBit(int from) {
        for (int i = word(from); i < words.length; i++) {
            long bits = i == word(from) ? words[i] & -1L << from : words[i];
            if (bits != 0) return 64 * i + Long.numberOfTrailingZeros(bits);
        }
        return -1;
    }

    public int nextClearBit(int from) {
        while (get(from)) from++;
        return from;
    }

    private long[] used() { return Arrays.copyOf(words, Math.ceilDiv(length(), 64)); }

    private static int word(int index) {
        if (index < 0) throw new IndexOutOfBoundsException("bitIndex < 0: " + index);
        return index >> 6;
    }
}
