package hat.test.annotation;

/** A method that `milliner test` runs. */
public @interface HatTest {}
