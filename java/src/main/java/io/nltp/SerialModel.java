package io.nltp;

import java.io.Serial;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.UUID;

/**
 * An {@link LTP} as it is serialised. Spark sends one with every task, so the receiver keeps the last few open.
 *
 * @param id new for each model and each state of its dictionary
 * @param revision of its dictionary
 * @param dictionary its entries, as JSON
 */
record SerialModel(Options options, UUID id, long revision, String dictionary) implements Serializable {
  private static final int KEPT = 4;
  private static final SequencedMap<UUID, LTP> OPENED = new LinkedHashMap<>();

  @Serial
  private Object readResolve() {
    synchronized (OPENED) {
      LTP kept = OPENED.get(id);
      if (kept == null) {
        kept = new LTP(options);
        kept.addSerialEntries(dictionary);
      }
      OPENED.putLast(id, kept);
      if (OPENED.size() > KEPT) {
        OPENED.pollFirstEntry().getValue().close();
      }
      return kept.copy();
    }
  }
}
