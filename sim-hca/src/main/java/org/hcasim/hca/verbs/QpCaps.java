package org.hcasim.hca.verbs;

/** {@code ibv_qp_cap}: the sizes asked for, or granted. */
public record QpCaps(
    int maxSendWr, int maxRecvWr, int maxSendSge, int maxRecvSge, int maxInlineData) {}
