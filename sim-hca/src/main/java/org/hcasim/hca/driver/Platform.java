package org.hcasim.hca.driver;

import org.hcasim.hca.device.format.Firmware;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.Processor;

/** All that a driver can touch. */
public record Platform(HostMemory memory, Processor cpu, Firmware firmware) {}
