import io.nltp.LTP;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;

/** Ends while a daemon thread keeps the workers in libtorch, whose globals are then destroyed. */
public class ExitDuringCall {
  public static void main(String[] arguments) throws InterruptedException {
    var ltp = new LTP();
    var texts = Collections.nCopies(100, "他叫汤姆去拿外衣。");
    var underWay = new CountDownLatch(2);
    for (int index = 0; index < 3; index++) {
      var caller =
          new Thread(
              () -> {
                while (true) {
                  ltp.analyze(texts);
                  underWay.countDown();
                }
              });
      caller.setDaemon(true);
      caller.start();
    }
    underWay.await();
    System.out.println("leaving");
  }
}
