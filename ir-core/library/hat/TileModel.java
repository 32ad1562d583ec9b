package hat;

/** An IR dump in early tile tests. It has no effect. */
public @interface TileModel {
    String model() default "";
}
