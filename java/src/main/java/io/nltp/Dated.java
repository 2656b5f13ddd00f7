package io.nltp;

import java.time.temporal.Temporal;
import java.util.Objects;

/**
 * A text with the time at which it was written, which gives 昨天 its value in the scheme {@code detailed}.
 *
 * @param text what to analyse
 * @param now a {@code LocalDate}, {@code LocalDateTime}, {@code OffsetDateTime} or {@code ZonedDateTime} on the
 *     writer's clock, or null if it is unknown
 */
public record Dated(String text, Temporal now) {
  /** Refuses a null text. */
  public Dated {
    Objects.requireNonNull(text, "the text is null");
  }
}
