package jdk.incubator.code;

/** Marks a kernel, what it calls, or a compute method. */
public @interface Reflect {}
