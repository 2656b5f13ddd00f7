import static java.nio.charset.StandardCharsets.UTF_8;

import io.nltp.LTP;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;

/** Reads lines on standard input, and prints one JSON document a line. Run with --enable-native-access=ALL-UNNAMED. */
public class Analyze {
  public static void main(String[] arguments) throws IOException {
    var out = new PrintStream(System.out, true, UTF_8);
    try (var ltp = new LTP()) {
      for (String line = readLine(); line != null; line = readLine()) {
        out.println(ltp.analyze(line).toJson());
      }
    }
  }

  /** BufferedReader would also end a line at a lone carriage return, and would hide bytes that are not UTF-8. */
  private static String readLine() throws IOException {
    var bytes = new ByteArrayOutputStream();
    int next;
    while ((next = System.in.read()) >= 0 && next != '\n') {
      bytes.write(next);
    }
    String line = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray())).toString();
    return next < 0 && line.isEmpty() ? null : line.replaceFirst("\r\\z", "");
  }
}
