package hat;

/** Asks for code specialised on a parameter, which every launch gets anyway. */
public @interface Constant {}
