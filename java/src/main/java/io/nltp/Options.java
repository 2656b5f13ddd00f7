package io.nltp;

import java.io.Serial;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Objects;

/**
 * How to open a model: {@code new Options().withScheme("ud").withThreads(4)}.
 *
 * @param model {@code small}, which is in the jar, or a model folder. On a GPU a model is a program: open only
 *     those that you trust
 * @param scheme {@code ltp}, {@code pku} or {@code ud}
 * @param device {@code auto}, {@code cpu}, {@code cuda} or {@code cuda:N}
 * @param threads how many workers, or 0 for one for each CPU that the process may use
 * @param libtorch the folder that holds libtorch's {@code lib}, or null to search. A process opens one libtorch
 */
public record Options(String model, String scheme, String device, int threads, Path libtorch)
    implements Serializable {
  /** Refuses null names and a negative thread count. */
  public Options {
    Objects.requireNonNull(model, "model is null");
    Objects.requireNonNull(scheme, "scheme is null");
    Objects.requireNonNull(device, "device is null");
    if (threads < 0) {
      throw new IllegalArgumentException("threads must not be negative, but is " + threads);
    }
  }

  /** The defaults: the {@code small} model and the {@code ltp} scheme, on a GPU if there is one. */
  public Options() {
    this("builtin:small", "ltp", "auto", 0, null);
  }

  /** These options with another model. */
  public Options withModel(String model) {
    return new Options(model, scheme, device, threads, libtorch);
  }

  /** These options with another scheme. */
  public Options withScheme(String scheme) {
    return new Options(model, scheme, device, threads, libtorch);
  }

  /** These options with another device. */
  public Options withDevice(String device) {
    return new Options(model, scheme, device, threads, libtorch);
  }

  /** These options with another number of workers. */
  public Options withThreads(int threads) {
    return new Options(model, scheme, device, threads, libtorch);
  }

  /** These options with an explicit libtorch. */
  public Options withLibtorch(Path libtorch) {
    return new Options(model, scheme, device, threads, libtorch);
  }

  @Serial
  private Object writeReplace() {
    return new SerialForm(model, scheme, device, threads, libtorch == null ? null : libtorch.toString());
  }

  /** A {@link Path} is not serialisable. */
  private record SerialForm(String model, String scheme, String device, int threads, String libtorch)
      implements Serializable {
    @Serial
    private Object readResolve() {
      return new Options(model, scheme, device, threads, libtorch == null ? null : Path.of(libtorch));
    }
  }
}
