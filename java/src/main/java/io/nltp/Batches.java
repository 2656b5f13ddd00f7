package io.nltp;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** The documents of a stream of texts, analysed a batch at a time. */
final class Batches<T> extends Spliterators.AbstractSpliterator<Document> {
  private static final int BYTES_PER_CHINESE_CHARACTER = 3;

  private final Iterator<T> texts;
  private final ToIntFunction<T> length;
  private final long batchBytes;
  private final Function<List<T>, List<Document>> analyze;
  private Iterator<Document> ready = Collections.emptyIterator();
  private long taken;
  /** A huge text may be refused, and must not take others with it, so it waits for a batch of its own. */
  private T huge;
  /** What ended the source, to be thrown after the documents of the texts before it. */
  private Exception fault;

  Batches(Iterator<T> texts, ToIntFunction<T> length, long batchBytes, Function<List<T>, List<Document>> analyze) {
    super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
    this.texts = texts;
    this.length = length;
    this.batchBytes = batchBytes;
    this.analyze = analyze;
  }

  @Override
  public boolean tryAdvance(Consumer<? super Document> take) {
    if (!ready.hasNext()) {
      List<T> batch = fault == null ? nextBatch() : List.of();
      if (batch.isEmpty()) {
        return fault != null && Batches.<RuntimeException>rethrow(fault);
      }
      ready = analyze.apply(batch).iterator();
    }
    take.accept(ready.next());
    return true;
  }

  private List<T> nextBatch() {
    var batch = new ArrayList<T>();
    try {
      for (long bytes = 0; huge == null && bytes < batchBytes && texts.hasNext(); taken++) {
        T text = Objects.requireNonNull(texts.next(), () -> "text " + taken + " is null");
        if (length.applyAsInt(text) < batchBytes) {
          batch.add(text);
        } else {
          huge = text;
        }
        // Empty texts take room too.
        bytes += BYTES_PER_CHINESE_CHARACTER * (2L + length.applyAsInt(text));
      }
    } catch (Exception error) {
      fault = error;
    }
    if (batch.isEmpty() && huge != null) {
      batch.add(huge);
      huge = null;
    }
    return batch;
  }

  /** A source written in Scala or Kotlin may throw a checked exception. */
  @SuppressWarnings("unchecked")
  private static <E extends Exception> boolean rethrow(Exception error) throws E {
    throw (E) error;
  }
}
