package io.nltp;

import java.io.Serializable;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A dictionary entry.
 *
 * @param word the text that it is about
 * @param pos its tag, or null for the model's
 * @param entity its entity label, or null
 * @param effect what it does
 */
public record Entry(String word, String pos, String entity, Effect effect) implements Serializable {
  /** Refuses a null word or effect. */
  public Entry {
    Objects.requireNonNull(word, "word is null");
    Objects.requireNonNull(effect, "effect is null");
  }

  /** A preferred word, with the tag and the entity label unless they are null. */
  public Entry(String word, String pos, String entity) {
    this(word, pos, entity, Effect.PREFER);
  }

  /** A preferred word without labels. */
  public Entry(String word) {
    this(word, null, null);
  }

  /** This entry with another effect. */
  public Entry withEffect(Effect effect) {
    return new Entry(word, pos, entity, effect);
  }

  /** As native code takes it. */
  char[][] fields() {
    String name = effect.name().toLowerCase(Locale.ROOT);
    return Stream.of(word, pos, entity, name).map(Chars::optional).toArray(char[][]::new);
  }
}
