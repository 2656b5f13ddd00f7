package io.nltp;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CancellationException;

/** The functions of {@code jni/src/lib.rs}, and those that it calls back. */
final class Native {
  static final int SCHEME_TASKS = -1;
  static final int DEFAULT = -1;

  private Native() {}

  static native void lookForLibtorchBeside(char[] jar);

  static native long open(char[] model, char[] scheme, char[] device, int threads, char[] libtorch);

  static native long copy(Handle ltp);

  static native void release(long id);

  /** The name, scheme, device, tasks, threads, and bytes in a stream's batch. */
  static native char[][] describe(Handle ltp);

  static native int[][] analyze(Handle ltp, char[][] texts, int tasks, boolean split);

  static native int[][] analyzeDated(Handle ltp, char[][] texts, char[][] nows, int tasks, boolean split);

  static native int[][] analyzeWords(Handle ltp, char[][][] sentences, int tasks);

  static native long seg(Handle ltp, char[][] sentences);

  static native long segWords(Handle ltp, char[][][] sentences);

  static native char[][][] words(Handle hidden);

  static native int[][] finish(Handle ltp, Handle hidden, int tasks);

  static native char[] render(int[] packed, int format);

  static native int[] parse(char[] json);

  /** Each sentence's start and end. */
  static native int[] sentences(char[] text, int maxLength, boolean hardWrapped);

  /** An entry is a word, a tag or null, an entity label or null, and an effect. */
  static native void addWords(Handle ltp, char[][][] entries);

  /** The dictionary as JSON. */
  static native char[] entries(Handle ltp);

  static native void addEntries(Handle ltp, char[] json);

  static native long revision(Handle ltp);

  static native void initDict(Handle ltp, char[] path);

  static native void initDictFrom(Handle ltp, byte[] content, char[] name);

  static native boolean removeWord(Handle ltp, char[] word);

  private static boolean isInterrupted() {
    return Thread.currentThread().isInterrupted();
  }

  private static void throwInvalidInput(char[] message) {
    throw new IllegalArgumentException(new String(message));
  }

  private static void throwNotFound(char[] message) {
    throw new UncheckedIOException(new String(message), new FileNotFoundException(new String(message)));
  }

  private static void throwIo(char[] message) {
    throw new UncheckedIOException(new String(message), new IOException(new String(message)));
  }

  private static void throwInvalidModel(char[] message) {
    throw new ModelException(new String(message));
  }

  private static void throwRuntime(char[] message) {
    throw new NltpException(new String(message), null);
  }

  private static void throwInterrupted(char[] message) {
    throw new CancellationException(new String(message));
  }
}
