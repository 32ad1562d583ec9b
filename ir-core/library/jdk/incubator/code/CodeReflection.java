package jdk.incubator.code;

/** The older name of {@link Reflect}. */
public @interface CodeReflection {}
