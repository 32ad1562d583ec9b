package java.util;

/** A binary heap. */
public class PriorityQueue<E> extends AbstractCollection<E> implements Queue<E> {
    private final ArrayList<E> heap = new ArrayList<E>();
    private final Comparator<? super E> order;

    public PriorityQueue() { this(null); }
    public PriorityQueue(Comparator<? super E> order) { this.order = order; }

    public int size() { return heap.size(); }
    public Iterator<E> iterator() { return Collections.unmodifiableList(heap).iterator(); }
    public void clear() { heap.clear(); }
    public E element() { return heap.getFirst(); }

    public boolean add(E element) {
        heap.add(element);
        for (int i = size() - 1; i > 0 && precedes(i, (i - 1) / 2); i = (i - 1) / 2) {
            Collections.swap(heap, i, (i - 1) / 2);
        }
        return true;
    }

    public E remove() {
        E least = element();
        Collections.swap(heap, 0, size() - 1);
        heap.removeLast();
        for (int parent = 0, child = 1; child < size(); parent = child, child = 2 * child + 1) {
            if (child + 1 < size() && precedes(child + 1, child)) child++;
            if (!precedes(child, parent)) break;
            Collections.swap(heap, parent, child);
        }
        return least;
    }

    private boolean precedes(int a, int b) { return Arrays.compareBy(order, heap.get(a), heap.get(b)) < 0; }
}
