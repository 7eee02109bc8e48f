package org.hcasim.hca.verbs;

/** The driver or adapter will not create or change a resource. The message says what would fit. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Errno errno;

  public RefusedException(Errno errno, String message) {
    super(message);
    this.errno = errno;
  }

  public Errno errno() {
    return errno;
  }
}
