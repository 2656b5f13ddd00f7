package io.nltp;

/** A model is damaged, or newer than this version of nltp. */
public final class ModelException extends NltpException {
  private static final long serialVersionUID = 1L;

  ModelException(String message) {
    super(message, null);
  }
}
