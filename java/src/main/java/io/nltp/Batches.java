package io.nltp;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;

/** The documents of a stream of texts, analysed a batch at a time. */
final class Batches extends Spliterators.AbstractSpliterator<Document> {
  private static final int BYTES_PER_CHINESE_CHARACTER = 3;

  private final Iterator<String> texts;
  private final long batchBytes;
  private final Function<List<String>, List<Document>> analyze;
  private Iterator<Document> ready = Collections.emptyIterator();

  Batches(Iterator<String> texts, long batchBytes, Function<List<String>, List<Document>> analyze) {
    super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
    this.texts = texts;
    this.batchBytes = batchBytes;
    this.analyze = analyze;
  }

  @Override
  public boolean tryAdvance(Consumer<? super Document> take) {
    if (!ready.hasNext()) {
      if (!texts.hasNext()) {
        return false;
      }
      ready = analyze.apply(nextBatch()).iterator();
    }
    take.accept(ready.next());
    return true;
  }

  private List<String> nextBatch() {
    var batch = new ArrayList<String>();
    for (long bytes = 0; bytes < batchBytes && texts.hasNext(); ) {
      String text = texts.next();
      batch.add(text);
      // Empty texts take room too, and analysis names a null one.
      bytes += BYTES_PER_CHINESE_CHARACTER * (2L + (text == null ? 0 : text.length()));
    }
    return batch;
  }
}
