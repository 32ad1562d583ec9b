package java.lang;

public final class Void {}
