package io.nltp;

import java.lang.ref.Cleaner;

/** Names a native object. Closing is safe at any time, and happens at the latest when the handle is collected. */
final class Handle {
  private static final Cleaner CLEANER = Cleaner.create();

  // Native code reads this field, and calls reportClosed.
  private final long id;
  private final String owner;
  private final Cleaner.Cleanable cleanable;

  Handle(long id, String owner) {
    this.id = id;
    this.owner = owner;
    this.cleanable = CLEANER.register(this, () -> Native.release(id));
  }

  void close() {
    cleanable.clean();
  }

  private void reportClosed() {
    throw new IllegalStateException("this " + owner + " is closed");
  }
}
