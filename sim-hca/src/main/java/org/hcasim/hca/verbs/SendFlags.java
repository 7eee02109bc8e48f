package org.hcasim.hca.verbs;

/** Bits of {@link SendRequest#flags}, with the values of libibverbs. */
public final class SendFlags {
  public static final int FENCE = 1;
  public static final int SIGNALED = 2;
  public static final int SOLICITED = 4;
  public static final int INLINE = 8;
  public static final int IP_CSUM = 16;

  private SendFlags() {}
}
