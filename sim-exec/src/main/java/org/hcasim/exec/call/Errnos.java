package org.hcasim.exec.call;

import org.hcasim.hca.verbs.Errno;

/** Linux's error numbers. A call returns one negated. */
public final class Errnos {
  public static final int ENOENT = 2;
  public static final int EBADF = 9;
  public static final int EAGAIN = 11;
  public static final int ENOMEM = 12;
  public static final int EFAULT = 14;
  public static final int ENODEV = 19;
  public static final int EINVAL = 22;
  public static final int ENODATA = 61;
  public static final int EADDRINUSE = 98;
  public static final int EADDRNOTAVAIL = 99;
  public static final int ENETUNREACH = 101;
  public static final int EISCONN = 106;
  public static final int ETIMEDOUT = 110;

  private Errnos() {}

  public static int of(Errno errno) {
    return switch (errno) {
      case ENOMEM -> ENOMEM;
      case EBUSY -> 16;
      case EINVAL -> EINVAL;
      case ENOSYS -> 38;
      case EOPNOTSUPP -> 95;
    };
  }
}
