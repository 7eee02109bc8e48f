package org.hcasim.hca.device.format;

import org.hcasim.hca.verbs.QpType;
import org.jspecify.annotations.Nullable;

/**
 * What a driver tells the device about a new QP.
 *
 * @param handle the driver's own name for the QP, which some families put in CQEs
 * @param srqn the SRQ that it takes receives from, or {@link Completion#NO_SRQ}
 * @param signalAll whether the device makes a CQE for every send, whatever its WQE says
 * @param receiveScatterBytes a message received goes in its CQE up to this size
 * @param sendScatterBytes the result of a signalled read or atomic goes in its CQE up to this size
 */
public record QpContext(
    int qpn,
    QpType type,
    int portIndex,
    long handle,
    int sendCqn,
    int receiveCqn,
    @Nullable SendQueueReader sendQueue,
    @Nullable ReceiveQueueReader receiveQueue,
    int srqn,
    boolean signalAll,
    int receiveScatterBytes,
    int sendScatterBytes) {}
