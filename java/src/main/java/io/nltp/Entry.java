package io.nltp;

import java.util.Objects;

/**
 * A dictionary entry.
 *
 * @param word what comes out as one word
 * @param pos its tag, or null for the model's
 * @param entity its entity label, or null
 */
public record Entry(String word, String pos, String entity) {
  /** Refuses a null word. */
  public Entry {
    Objects.requireNonNull(word, "word is null");
  }

  /** A word without labels. */
  public Entry(String word) {
    this(word, null, null);
  }
}
