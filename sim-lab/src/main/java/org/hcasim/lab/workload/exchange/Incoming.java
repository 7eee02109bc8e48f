package org.hcasim.lab.workload.exchange;

import org.hcasim.lab.workload.meter.CriticalPath;
import org.jspecify.annotations.Nullable;

/**
 * A send, or a write with immediate, that has just been polled.
 *
 * @param end the receiver's end of the connection, on which it can answer
 * @param header what the sender gave to {@link Outgoing#carrying}
 * @param path the sender's path, continued until now
 */
public record Incoming(Duplex end, @Nullable Record header, CriticalPath path) {}
