package jdk.incubator.code.dialect.java;

import milliner.Value;

/** Names the type of a tile's elements. */
@Value("void")
public final class JavaType {
    public static final JavaType FLOAT = new JavaType();

    private JavaType() {}
}
