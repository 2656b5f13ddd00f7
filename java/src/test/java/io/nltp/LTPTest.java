package io.nltp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to Java. tests/ at the top checks that the results match the other languages'. */
class LTPTest {
  private static final String TEXT = "𠮷田叫汤姆去拿外衣😀。北京下雪了。";
  private static final LTP ltp = new LTP();

  @AfterAll
  static void close() {
    ltp.close();
  }

  private static void assertFails(Class<? extends Exception> kind, String message, Executable call) {
    assertEquals(message, assertThrows(kind, call).getMessage());
  }

  @Test
  void offsetsAreUtf16() {
    var slices = ltp.analyze(TEXT).words().stream().map(word -> TEXT.substring(word.start(), word.end())).toList();
    assertEquals(TEXT, String.join("", slices));
    assertEquals(ltp.cut(TEXT), slices);
    assertEquals(new SentenceSpan("北京下雪了。", 13, 19), LTP.sentences(TEXT).get(1));
  }

  @Test
  void aLoneSurrogateKeepsOffsetsTrue() {
    assertEquals(ltp.analyze("好\ufffd的\ufffd。"), ltp.analyze("好\ud83d的\ude00。"));
  }

  @Test
  void nullIsNamed() {
    var kind = NullPointerException.class;
    assertFails(kind, "the text is null", () -> ltp.analyze((String) null));
    assertFails(kind, "text 1 is null", () -> ltp.analyze(Arrays.asList(TEXT, null)));
    assertFails(kind, "word 0 of sentence 0 is null", () -> ltp.analyzeWords(List.of(Arrays.asList(null, "好"))));
    assertFails(kind, "sentence 0 is null", () -> ltp.segWords(Collections.singletonList(null)));
    assertFails(kind, "hidden is null", () -> ltp.pos(null));
    assertFails(kind, "word is null", () -> ltp.addWord(null));
    assertFails(kind, "path is null", () -> ltp.initDict(null));
    assertFails(kind, "options is null", () -> new LTP(null));
  }

  @Test
  void aDictionaryMayBeInAJarOrAStream(@TempDir Path folder) throws IOException {
    try (var own = new LTP();
        var jar = FileSystems.newFileSystem(folder.resolve("app.jar"), Map.of("create", "true"))) {
      own.initDict(Files.writeString(jar.getPath("/words.txt"), "叫汤 nz force\n"));
      assertTrue(own.cut(TEXT).contains("叫汤"));
      assertThrows(UncheckedIOException.class, () -> own.initDict(jar.getPath("/absent.txt")));

      own.initDictFrom(new ByteArrayInputStream("拿外 force".getBytes("UTF-8")), "a.txt");
      assertTrue(own.cut(TEXT).contains("拿外"));
      var legacy = new ByteArrayInputStream("外衣".getBytes("GB18030"));
      String cause = "b.txt, line 1: the file is not UTF-8; save it in that encoding";
      assertFails(IllegalArgumentException.class, cause, () -> own.initDictFrom(legacy, "b.txt"));
      assertFails(NullPointerException.class, "the stream of c.txt is null", () -> own.initDictFrom(null, "c.txt"));
    }
  }

  @Test
  void closingTwiceIsSafeAndResultsRemain() {
    var other = new LTP();
    var document = other.analyze(TEXT);
    other.close();
    other.close();
    assertFails(IllegalStateException.class, "this LTP is closed", () -> other.analyze(TEXT));
    assertEquals(ltp.analyze(TEXT).toJson(), document.toJson());

    var hidden = ltp.seg(List.of(TEXT));
    hidden.close();
    hidden.close();
    assertFails(IllegalStateException.class, "this Hidden is closed", () -> ltp.pos(hidden));
    assertEquals(TEXT, String.join("", hidden.words().get(0)));
  }

  @Test
  void closingDuringCallsLetsThemFinish() throws InterruptedException {
    var shared = new LTP();
    var texts = Collections.nCopies(20, TEXT);
    var expected = ltp.analyze(texts);
    var started = new CountDownLatch(3);
    Runnable untilClosed =
        () -> {
          while (true) {
            var documents = shared.analyze(texts);
            started.countDown();
            assertEquals(expected, documents);
          }
        };
    var callers =
        Stream.generate(() -> CompletableFuture.runAsync(untilClosed, work -> new Thread(work).start()))
            .limit(3)
            .map(caller -> caller.whenComplete((done, error) -> started.countDown()))
            .toList();
    started.await();
    shared.close();
    for (var caller : callers) {
      assertInstanceOf(IllegalStateException.class, assertThrows(CompletionException.class, caller::join).getCause());
    }
  }

  @Test
  void anInterruptStopsALongCall() {
    Thread.currentThread().interrupt();
    assertThrows(CancellationException.class, () -> ltp.analyze(Collections.nCopies(200_000, TEXT)));
    assertTrue(Thread.interrupted());
  }

  @Test
  void aStreamIsLazy() {
    String blank = " ".repeat(1000);
    assertEquals(blank, ltp.stream(Stream.generate(() -> blank)).skip(500).findFirst().orElseThrow().text());
  }

  @Test
  void aStreamDeliversWhatCameBeforeAFault() {
    var found = new ArrayList<String>();
    var numbers = Stream.of("1", "2", "x", "4").map(digits -> "第" + Integer.parseInt(digits) + "句");
    assertThrows(NumberFormatException.class, () -> ltp.stream(numbers).forEach(next -> found.add(next.text())));
    var withNull = ltp.stream(Stream.of("好", null));
    assertFails(NullPointerException.class, "text 1 is null", () -> withNull.forEach(next -> found.add(next.text())));
    var tooLong = ltp.stream(Stream.of("短", " ".repeat((128 << 20) + 1)));
    assertThrows(IllegalArgumentException.class, () -> tooLong.forEach(next -> found.add(next.text())));
    assertEquals(List.of("第1句", "第2句", "好", "短"), found);
  }

  private static <T> T sent(T value, Class<T> kind) throws IOException, ClassNotFoundException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return kind.cast(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
  }

  @Test
  void optionsAndResultsAreSerializable() throws Exception {
    var options = new Options().withScheme("ud").withThreads(3).withLibtorch(Path.of("some", "where"));
    assertEquals(options, sent(options, Options.class));
    assertEquals(Request.of(Task.NER), sent(Request.of(Task.NER), Request.class));
    for (var document : List.of(ltp.analyze(TEXT), ltp.analyze(TEXT, Task.SEG))) {
      assertEquals(document, sent(document, Document.class));
      assertEquals(document.sentences().getFirst(), sent(document.sentences().getFirst(), Sentence.class));
    }
  }

  @Test
  void eachDeserializedModelHasItsOwnDictionaryAndLife() throws Exception {
    try (var own = new LTP(new Options().withScheme("pku"))) {
      own.addWords(List.of(new Entry("叫汤", "x", "Soup", Effect.FORCE), new Entry("北 京").withEffect(Effect.SPLIT)));
      try (var first = sent(own, LTP.class)) {
        assertEquals(own.analyze(TEXT), first.analyze(TEXT));
        assertTrue(first.removeWord("叫汤"));
      }
      assertEquals(own.analyze(TEXT), sent(own, LTP.class).analyze(TEXT));
      own.removeWord("北京");
      assertTrue(sent(own, LTP.class).cut(TEXT).contains("北京"));
    }
  }

  @Test
  void resultsAreImmutable() {
    assertThrows(UnsupportedOperationException.class, () -> ltp.analyze(TEXT).sentences().get(0).words().clear());
  }
}
