package milliner;

/** Marks a method of ([start,] end): an enhanced for over a call of it counts from start to end, with no array. */
public @interface Counted {}
