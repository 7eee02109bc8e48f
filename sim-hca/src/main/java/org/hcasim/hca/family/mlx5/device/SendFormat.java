package org.hcasim.hca.family.mlx5.device;

import org.hcasim.hca.verbs.QpType;

/**
 * What the adapter must know of a QP to tell the segments of its WQEs apart.
 *
 * @param lso whether each WQE has an Ethernet segment
 * @param signed whether each WQE has a signature
 */
public record SendFormat(int qpn, QpType type, boolean roce, boolean lso, boolean signed) {}
