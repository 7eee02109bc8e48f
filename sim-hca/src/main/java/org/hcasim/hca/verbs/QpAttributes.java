package org.hcasim.hca.verbs;

/**
 * {@code ibv_qp_attr}. Each move between states reads the fields that libibverbs requires for it.
 */
public final class QpAttributes {
  // Read on the way to INIT.
  public int qkey;
  public int remoteAccess = Access.ALL;

  // Read on the way to RTR. A path MTU of 0 takes the port's.
  public int destinationLid;
  public int destinationQpn;
  public int serviceLevel;
  public int pathMtuBytes;
  public int receivePsn;
  public int maxDestRdAtomic = 1;
  public int minRnrTimer = 12;

  // Read on the way from RTR to RTS.
  public int sendPsn;
  public int maxRdAtomic = 1;
  public int timeout = 14;
  public int retryCount = 7;
  public int rnrRetry = 7;
}
