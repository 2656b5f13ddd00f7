import io.nltp.Edge;
import io.nltp.Entry;
import io.nltp.Frame;
import io.nltp.LTP;
import io.nltp.Options;
import io.nltp.Request;
import io.nltp.Sentence;
import io.nltp.Span;
import io.nltp.Task;
import io.nltp.Word;
import java.util.List;
import java.util.Set;

/** A program written for 0.1.0: its manual's tour, with each record's full constructor. Never adapt it. */
public class Released {
  public static void main(String[] arguments) {
    try (var ltp = new LTP(new Options("small", "ltp", "auto", 0, null).withThreads(2))) {
      ltp.addWord("东西快线", "ns", "Ns");
      ltp.addWords(List.of(new Entry("外衣"), new Entry("汤姆", "nh", null)));

      String text = "他叫汤姆去拿外衣。东西快线开通了。";
      for (var entity : ltp.analyze(text).entities()) {
        System.out.println(entity.label() + " " + text.substring(entity.start(), entity.end()));
      }

      var tags = new Request(Set.of(Task.POS), true);
      System.out.println(ltp.analyze(List.of("北京下雪了。", "明天放假。"), tags).get(1).toJson());
      System.out.print(ltp.analyzeWords(List.of(List.of("他", "叫", "汤姆")), Task.DEP).get(0).toConllu());

      try (var hidden = ltp.seg(List.of("他叫汤姆去拿外衣。"))) {
        System.out.println(hidden.words().get(0) + " " + ltp.pos(hidden).get(0));
      }
    }

    var words = List.of(new Word("汤姆", 0, 2, "nh", Word.NO_HEAD, "HED"));
    var spans = List.of(new Span("Nh", "汤姆", 0, 2, 0, 1));
    var edges = List.of(new Edge(0, Word.NO_HEAD, "Root"));
    System.out.println(new Sentence(0, 2, words, spans, List.of(new Frame(0, List.of())), edges));
  }
}
