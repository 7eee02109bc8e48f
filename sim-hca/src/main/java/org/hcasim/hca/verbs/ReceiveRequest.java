package org.hcasim.hca.verbs;

/** {@code ibv_recv_wr}. The driver copies what it needs, so one object can be posted again. */
public final class ReceiveRequest {
  public long wrId;
  public final SgList sges = new SgList();
}
