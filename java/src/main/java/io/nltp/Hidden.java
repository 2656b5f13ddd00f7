package io.nltp;

import java.util.Arrays;
import java.util.List;

/**
 * The encoder's output for a batch of sentences, which the other stages take. Close it: it holds about a kilobyte of
 * native memory a character, which the garbage collector does not see.
 */
public final class Hidden implements AutoCloseable {
  final Handle handle;
  private final List<List<String>> words;

  Hidden(long id) {
    handle = new Handle(id, "Hidden");
    words = Arrays.stream(Native.words(handle)).map(Chars::strings).toList();
  }

  /** Each sentence's words. They remain after closing. */
  public List<List<String>> words() {
    return words;
  }

  /** Frees the native memory. Closing again does nothing. */
  @Override
  public void close() {
    handle.close();
  }
}
