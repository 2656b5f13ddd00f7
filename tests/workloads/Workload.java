import io.nltp.Document;
import io.nltp.LTP;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Scanner;

/** The Java side of __init__.py. */
public class Workload {
  public static void main(String[] arguments) throws IOException {
    List<String> texts = Files.readAllLines(Path.of(arguments[0]));
    try (var ltp = new LTP();
        var commands = new Scanner(System.in)) {
      while (commands.hasNext()) {
        String work = commands.next();
        int count = commands.nextInt();
        long start = System.nanoTime();
        long words = 0;
        for (int index = 0; index < count; index++) {
          String text = texts.get(index % texts.size());
          words +=
              switch (work) {
                case "batch" -> ltp.analyze(texts).stream().mapToInt(Workload::countWords).sum();
                case "single" -> countWords(ltp.analyze(text));
                case "json" -> ltp.analyze(text).toJson().split("\"deprel\":").length - 1;
                default -> reopen(text);
              };
        }
        System.out.println((System.nanoTime() - start) / 1e9 + " " + words);
      }
    }
  }

  private static int countWords(Document document) {
    return document.sentences().stream().mapToInt(sentence -> sentence.words().size()).sum();
  }

  private static int reopen(String text) {
    try (var other = new LTP();
        var hidden = other.seg(List.of(text))) {
      return other.pos(hidden).get(0).size();
    }
  }
}
