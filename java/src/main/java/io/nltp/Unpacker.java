package io.nltp;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Reads the layout that {@code jni/src/packing.rs} describes. It relies on arguments being evaluated in order. */
final class Unpacker {
  private final int[] numbers;
  private final String text;
  private final List<String> labels;
  private int position;

  Unpacker(int[] numbers) {
    this.numbers = numbers;
    this.text = string();
    this.labels = list(this::string);
  }

  String text() {
    return text;
  }

  List<Sentence> sentences() {
    return list(this::sentence);
  }

  private int next() {
    return numbers[position++];
  }

  private <T> List<T> list(Supplier<T> item) {
    int count = next();
    if (count <= 0) {
      return List.of();
    }
    var items = new ArrayList<T>(count);
    while (items.size() < count) {
      items.add(item.get());
    }
    return Collections.unmodifiableList(items);
  }

  private String string() {
    int count = next();
    position += count;
    return new String(numbers, position - count, count);
  }

  private String label() {
    int index = next();
    return index < 0 ? null : labels.get(index);
  }

  private Sentence sentence() {
    return new Sentence(next(), next(), list(this::word), list(this::span), list(this::frame), list(this::edge));
  }

  private Word word() {
    int start = next();
    int end = next();
    return new Word(text.substring(start, end), start, end, label(), next(), label());
  }

  private Span span() {
    String label = label();
    int start = next();
    int end = next();
    return new Span(label, text.substring(start, end), start, end, next(), next(), reading());
  }

  private Reading reading() {
    int approximate = next();
    return approximate < 0
        ? Reading.NONE
        : new Reading(value(), value(), value(), label(), label(), label(), approximate == 1);
  }

  private Serializable value() {
    return switch (next()) {
      case 0 -> string();
      case 1 -> new BigDecimal(string());
      default -> null;
    };
  }

  private Frame frame() {
    return new Frame(next(), list(this::span));
  }

  private Edge edge() {
    return new Edge(next(), next(), label());
  }
}
