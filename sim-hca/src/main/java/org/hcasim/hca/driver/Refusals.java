package org.hcasim.hca.driver;

import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.RefusedException;

/** Builds the exceptions with which drivers refuse to create something. */
public final class Refusals {
  private Refusals() {}

  public static void checkRange(String key, long asked, long least, long most, String who) {
    if (asked < least || asked > most) {
      throw invalid(key + " is " + asked + "; " + who + " allows " + least + " to " + most);
    }
  }

  public static void checkRange(String key, long asked, long least, long most) {
    checkRange(key, asked, least, most, "this adapter");
  }

  public static RefusedException invalid(String message) {
    return new RefusedException(Errno.EINVAL, message);
  }

  public static RefusedException unsupported(String message) {
    return new RefusedException(Errno.EOPNOTSUPP, message);
  }

  public static RefusedException lacks(String who, String feature) {
    return unsupported(who + " has no " + feature);
  }
}
