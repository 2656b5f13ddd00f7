package io.nltp;

import java.io.Serializable;

/**
 * What a time or an amount means, in the scheme {@code detailed}. Each of {@code value}, {@code low} and {@code high}
 * is a {@link java.math.BigDecimal}, a {@link String} in ISO 8601, or null. So is any other part that is absent.
 *
 * @param value the one time or amount that is named
 * @param low the start of a range, or a lower bound
 * @param high the end of a range, which it includes, or an upper bound
 * @param unit a currency's ISO 4217 code, or a quantity's measure
 * @param per what the amount is for each of
 * @param date the likeliest date on which a time starts
 * @param approximate whether the text says "about"
 */
public record Reading(
    Serializable value, Serializable low, Serializable high, String unit, String per, String date, boolean approximate)
    implements Serializable {
  /** That of a name, an argument or a vague time. */
  public static final Reading NONE = new Reading(null, null, null, null, null, null, false);
}
