package org.hcasim.hca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.RefusedException;

/** Checks how a driver refuses a call. */
public final class Refused {
  private Refused() {}

  public static void assertRefused(ThrowingCallable call, Errno errno, String... words) {
    assertThatThrownBy(call)
        .hasMessageContainingAll(words)
        .isInstanceOfSatisfying(
            RefusedException.class, refusal -> assertThat(refusal.errno()).isEqualTo(errno));
  }
}
