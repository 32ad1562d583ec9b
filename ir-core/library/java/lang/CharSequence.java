package java.lang;

import java.util.stream.IntStream;

public interface CharSequence {
    int length();
    char charAt(int index);

    default boolean isEmpty() { return length() == 0; }
    default IntStream chars() { return IntStream.range(0, length()).map(index -> charAt(index)); }

    default CharSequence subSequence(int start, int end) { return toString().substring(start, end); }
}
