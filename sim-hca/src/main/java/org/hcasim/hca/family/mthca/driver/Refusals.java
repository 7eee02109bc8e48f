package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.RefusedException;

/** The wording of what the InfiniHost's drivers will not create. */
public final class Refusals {
  private Refusals() {}

  public static void checkRange(String key, long asked, long least, long most, String who) {
    if (asked < least || asked > most) {
      throw invalid(key + " is " + asked + ", but " + who + " takes " + least + " to " + most);
    }
  }

  public static RefusedException invalid(String message) {
    return new RefusedException(Errno.EINVAL, message);
  }

  public static RefusedException lacks(String who, String feature) {
    return new RefusedException(Errno.EOPNOTSUPP, who + " has no " + feature);
  }

  /** The queue as this driver's own kind, which it is unless another context made it. */
  public static <T> T own(Class<T> kind, Object queue) {
    if (!kind.isInstance(queue)) {
      throw invalid("a QP's CQs and SRQ must come from its own context");
    }
    return kind.cast(queue);
  }
}
