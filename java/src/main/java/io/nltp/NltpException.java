package io.nltp;

/** libtorch, the native library or a device is missing or failed. */
public class NltpException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  NltpException(String message, Throwable cause) {
    super(message, cause);
  }
}
