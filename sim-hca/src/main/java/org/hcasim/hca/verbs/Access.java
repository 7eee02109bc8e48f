package org.hcasim.hca.verbs;

/** Bits that say what a memory key allows, with the values of libibverbs. */
public final class Access {
  /** Every valid key allows the local adapter to read. */
  public static final int LOCAL_READ = 0;

  public static final int LOCAL_WRITE = 1;
  public static final int REMOTE_WRITE = 2;
  public static final int REMOTE_READ = 4;
  public static final int REMOTE_ATOMIC = 8;
  public static final int MW_BIND = 16;
  public static final int ZERO_BASED = 32;

  public static final int ALL = LOCAL_WRITE | REMOTE_WRITE | REMOTE_READ | REMOTE_ATOMIC | MW_BIND;

  private Access() {}
}
