package io.nltp;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Unpacks and loads the native library. It is not a static initialiser, so that a failure can be told and retried. */
final class Library {
  private static volatile boolean loaded;

  private Library() {}

  static void load() {
    if (!loaded) {
      loadOnce();
    }
  }

  private static synchronized void loadOnce() {
    if (loaded) {
      return;
    }
    String name = System.mapLibraryName("nltp_jni");
    String platform = system() + "-" + System.getProperty("os.arch");
    try (InputStream bytes = Library.class.getResourceAsStream("native/" + platform + "/" + name)) {
      if (bytes == null) {
        throw new NltpException("this nltp jar has no library for " + platform + ": build it on that platform", null);
      }
      loadCopy(bytes, name);
    } catch (IOException | UnsatisfiedLinkError error) {
      String advice = ". Set -Dnltp.tmpdir to a folder from which libraries can be written and run";
      throw new NltpException("cannot load nltp's native library: " + error + advice, error);
    }
    File jar = jar();
    if (jar != null) {
      Native.lookForLibtorchBeside(jar.getPath().toCharArray());
    }
    loaded = true;
  }

  private static String system() {
    String name = System.getProperty("os.name");
    return name.startsWith("Windows") ? "windows" : name.startsWith("Mac") ? "macos" : "linux";
  }

  @SuppressWarnings("restricted") // The application allows it, with --enable-native-access.
  private static void loadCopy(InputStream bytes, String name) throws IOException {
    Path parent = Path.of(System.getProperty("nltp.tmpdir", System.getProperty("java.io.tmpdir")));
    Path folder = Files.createTempDirectory(parent.toAbsolutePath(), "nltp");
    // libtorch is looked for one folder above the library, which must not be one that other users can write to.
    Path file = folder.resolve("lib").resolve(name);
    try {
      Files.createDirectory(file.getParent());
      Files.copy(bytes, file);
      System.load(file.toString());
    } finally {
      // Windows cannot delete a loaded library, and leaves it to the system's own clean-up.
      for (Path path : List.of(file, file.getParent(), folder)) {
        path.toFile().delete();
      }
    }
  }

  /** Null if the classes come from anything but a plain file or folder. */
  private static File jar() {
    var source = Library.class.getProtectionDomain().getCodeSource();
    try {
      return source == null || source.getLocation() == null ? null : new File(source.getLocation().toURI());
    } catch (URISyntaxException | IllegalArgumentException nested) {
      return null;
    }
  }
}
