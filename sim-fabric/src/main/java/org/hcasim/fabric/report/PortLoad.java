package org.hcasim.fabric.report;

/** A host port's cable: {@code in} is blocked when the host itself pushes back. */
public record PortLoad(String port, LinkLoad out, LinkLoad in) {}
