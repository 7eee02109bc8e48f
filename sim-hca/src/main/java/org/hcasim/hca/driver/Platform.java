package org.hcasim.hca.driver;

import org.hcasim.hca.device.format.Firmware;
import org.hcasim.hca.host.AddressSpace;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.cpu.Processor;

/**
 * Everything that a driver can use: the host's memory and CPU, and the adapter's firmware.
 *
 * @param process the memory that the addresses in requests refer to, when the CPU copies payload
 */
public record Platform(HostMemory memory, AddressSpace process, Processor cpu, Firmware firmware) {}
