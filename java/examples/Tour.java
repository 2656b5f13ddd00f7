import io.nltp.LTP;
import io.nltp.Options;
import io.nltp.Task;
import java.util.List;

/** The main calls, one after another. Run with --enable-native-access=ALL-UNNAMED. */
public class Tour {
  public static void main(String[] arguments) {
    try (var ltp = new LTP(new Options().withThreads(2))) {
      ltp.addWord("东西快线", "ns", "Ns");

      // Every task, on text of any length.
      String text = "他叫汤姆去拿外衣。东西快线开通了。";
      for (var entity : ltp.analyze(text).entities()) {
        System.out.println(entity.label() + " " + text.substring(entity.start(), entity.end()));
      }

      // Some tasks, on a batch or on given words.
      System.out.println(ltp.analyze(List.of("北京下雪了。", "明天放假。"), Task.POS).get(1).toJson());
      System.out.print(ltp.analyzeWords(List.of(List.of("他", "叫", "汤姆")), Task.DEP).get(0).toConllu());

      // In stages, which share one run of the encoder.
      try (var hidden = ltp.seg(List.of("他叫汤姆去拿外衣。"))) {
        System.out.println(hidden.words().get(0) + " " + ltp.pos(hidden).get(0));
      }
    }
  }
}
